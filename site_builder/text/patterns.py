"""Putting regular expressions together."""


def any_of(*patterns: str) -> str:
    """Return a regular expression that tries these patterns in turn."""
    return f"(?:{'|'.join(patterns)})"
