"""Checking a day that a user typed."""

from contextlib import suppress

from site_builder.text import dates


def check_day(value: str) -> None:
    """Raises ValueError for anything but a whole day as YYYY-MM-DD."""
    with suppress(ValueError):
        if dates.first_day(dates.parse(value)) == value:
            return
    raise ValueError(f"{value!r} is not a day like 2025-07-18")
