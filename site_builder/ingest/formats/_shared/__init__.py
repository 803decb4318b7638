"""The readers of several formats share these parts."""
