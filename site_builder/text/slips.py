"""Finds what was meant by a name with a slip in it."""

from collections.abc import Collection
from difflib import get_close_matches

_LETTERS_COMPARED = 100


def nearest(name: str, known: Collection[str], likeness: float = 0.6) -> str:
    """Return the known name that was probably meant, or ""."""
    return next(iter(get_close_matches(name[:_LETTERS_COMPARED], list(known), n=1, cutoff=likeness)), "")
