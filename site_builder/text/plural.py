def count_of(number: int, noun: str) -> str:
    """As in "1 paper" and "1,200 papers"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
