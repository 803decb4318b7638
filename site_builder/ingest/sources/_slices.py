"""Catching up a fortnight at a time, so that however long the gap was, each run gets further."""

from collections.abc import Callable

from site_builder.ingest.sources._base import Pages, Reached, Wanted
from site_builder.text import dates

_SLICE_DAYS = 14


def in_slices(wanted: Wanted, listing: Callable[[str, str], Pages], overlap_days: int, first_days: int) -> Pages:
    """Asks `listing` for what came from one day to another, both included, and the oldest days first.

    It starts `overlap_days` before the last success, since services list some papers late; or, if there
    has been none, `first_days` before today.
    """
    today = dates.today()
    reached = min(wanted.since or today, today)
    first = dates.days_after(reached, -overlap_days if wanted.since else -first_days)
    while (reached := dates.days_after(reached, _SLICE_DAYS)) < today:
        yield from listing(first, reached)
        yield Reached(reached)
        first = dates.days_after(reached, 1)
    yield from listing(first, today)
