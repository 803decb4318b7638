"""What happens to the papers on file. Start at shelf.py, which opens them, and placing.py, which adds entries."""
