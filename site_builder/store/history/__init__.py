"""What Papershelf itself keeps in content/: the dumps, what became of them, and the decisions."""
