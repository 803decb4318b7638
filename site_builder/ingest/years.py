"""The year of a page that leaves it out of its dates.

It comes from the day given for the dump; else from a paper that another source dates in full; else from the years that
the page does print; else from the clock. The last two are guesses, which later evidence corrects.
"""

import calendar
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from site_builder.model.dump import Dump, Entry
from site_builder.model.fields import Facts
from site_builder.text import dates, ids

GUESSES = ("printed", "clock")
_DAY_IN_NAME = re.compile(
    r"(?<![\da-fA-F])((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?![\da-fA-F])|(?<!\d)(20\d\d)[-_.](\d\d)[-_.](\d\d)(?!\d)"
)


def day_in_name(name: str) -> str:
    for found in _DAY_IN_NAME.finditer(name):
        try:
            day = dates.iso(*(int(part) for part in found.groups() if part and part.isdigit()))
        except ValueError:
            continue
        if len(day) == 10 and day <= dates.days_after(dates.today(), 1):
            return day
    return ""


def guess(days: Sequence[str], printed_years: Iterable[int]) -> tuple[int, str]:
    """The year of a page with these "MM-DD" days, and where it comes from."""
    tomorrow = dates.days_after(dates.today(), 1)
    latest = int(tomorrow[:4]) - (max(days, default="") > tomorrow[5:])
    printed = max(printed_years, default=None)
    if printed is None:
        return latest, "clock"
    return min(printed + 1, max(latest, printed)), "printed"


def dump_in_year(dump: Dump, year: int, source: str) -> Dump:
    """A guess from the clock says nothing about when the dump was taken."""
    taken = dump.taken if source == "given" else "" if source == "clock" else f"{year}-{dump.heading_day}".rstrip("-")
    return dump._replace(taken=taken, year_from=source)


def entry_in_year(entry: Entry, year: int, dump: Dump) -> Entry:
    """An entry of that dump, with the year that it may have left out."""
    day = entry.yearless_day
    entry = entry._replace(as_of=dump.taken or ("" if day else entry.as_of))
    if not day:
        return entry
    is_guess = dump.year_from in GUESSES
    if dump.year_from == "given" and f"{year}-{day}" > dates.days_after(dump.taken, 1):
        year, is_guess = year - 1, True  # No paper is newer than its dump.
    while day == "02-29" and not calendar.isleap(year):
        year, is_guess = year - 1, True
    return entry._replace(facts=entry.facts._replace(date=f"{year}-{day}", date_inferred=is_guess))


def proven_years(entry: Entry, others: Iterable[Facts]) -> Counter[int]:
    """The years that other records of the same paper give to this entry's day."""
    day = entry.yearless_day
    votes: Counter[int] = Counter()
    for facts in others:
        if len(facts.date) == 10 and not facts.date_inferred and _is_near(facts.date, day):
            votes[int(facts.date[:4])] += 1
        elif facts.arxiv and (month := ids.arxiv_month(facts.arxiv))[5:] == day[:2]:
            votes[int(month[:4])] += 1
    return votes


def _is_near(date: str, day: str) -> bool:
    """Sources differ by a few days: one dates the submission, another the announcement."""
    return dates.days_after(date, -4) <= f"{date[:4]}-{day}" <= dates.days_after(date, 4)
