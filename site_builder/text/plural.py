"""Counts in words."""


def count_of(number: int, noun: str, plural: str = "") -> str:
    """Write a count such as "1 paper" or "1,200 papers"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"
