"""Papers are turned into terms here: the stems of their words, and labels."""
