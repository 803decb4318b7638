"""Reads what the owner sets: the settings, topics, names, theme and language."""
