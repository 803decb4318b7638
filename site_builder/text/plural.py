"""Counts in words."""


def count_of(number: int, noun: str, plural: str = "") -> str:
    """As in "1 paper" and "1,200 papers"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"
