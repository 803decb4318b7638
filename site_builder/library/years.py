"""Find the year of a page that leaves it out of its dates.

It comes from the day given for the dump; else from a paper that another source dates in full; else from the years that
the page does print; else from the clock. The last two are guesses, which later evidence corrects.
"""

import calendar
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from site_builder.biblio import dates, identifiers
from site_builder.model.dump import Dump, Entry
from site_builder.model.fields import Facts

GUESSES = ("printed", "clock")
_DAYS_APART = 4  # Sources differ by a few days: one dates the submission, another the announcement.
_DAY_IN_NAME = re.compile(
    r"""(?= (?<![\da-fA-F]) (?:19|20)\d\d (?P<mark>[-_.]?) \d\d (?P=mark) \d\d (?![\da-fA-F])  # 20250718, not in a hash
          | (?<!\d) 20\d\d [-_.] \d\d [-_.] \d\d (?!\d)  # feed2025-07-18
        )
        (?P<year>\d{4}) [-_.]? (?P<month>\d\d) [-_.]? (?P<day>\d\d)""",
    re.VERBOSE,
)


def day_in_name(name: str) -> str:
    """Return the first day in a file's name that exists and is not in the future; or ""."""
    for found in _DAY_IN_NAME.finditer(name):
        try:
            day = dates.iso(int(found["year"]), int(found["month"]), int(found["day"]))
        except ValueError:
            continue
        if dates.is_day(day) and day <= _tomorrow():
            return day
    return ""


def _tomorrow() -> str:
    """Return the latest day that it can be anywhere on earth."""
    return dates.days_after(dates.today(), 1)


def with_own_year(dump: Dump, entries: Sequence[Entry]) -> Dump:
    """Give a dump the year that it tells by itself, if it leaves any out."""
    days = [entry.yearless_day for entry in entries if entry.yearless_day]
    if not days and not dump.heading_day:
        return dump
    if dump.taken:
        return in_year(dump, int(dump.taken[:4]), "given")
    printed = (int(entry.facts.year) for entry in entries if entry.facts.date and not entry.yearless_day)
    year, source = _guess([dump.heading_day, *days], printed)
    return in_year(dump, year, source)


def _guess(days: Sequence[str], printed_years: Iterable[int]) -> tuple[int, str]:
    """Return the year of a page with these "MM-DD" days, and where it comes from."""
    tomorrow = _tomorrow()
    latest_possible = dates.year_of(tomorrow)
    if max(days, default="") > dates.month_and_day(tomorrow):
        latest_possible -= 1
    printed = max(printed_years, default=None)
    if printed is None:
        return latest_possible, "clock"
    # A page prints only the years before its own.
    return (printed + 1 if printed < latest_possible else printed), "printed"


def in_year(dump: Dump, year: int, source: str) -> Dump:
    """`source` says where the year comes from: "given", "paper", or one of GUESSES."""
    if source == "given":
        taken = dump.taken
    elif source == "clock":
        taken = ""  # Such a guess says nothing about when the dump was taken.
    elif dump.heading_day:
        taken = f"{year}-{dump.heading_day}"
    else:
        taken = str(year)
    return dump._replace(taken=taken, year=year, year_from=source)


def _with_year(entry: Entry, dump: Dump) -> Entry:
    """Give an entry the year that its dump may have left out."""
    day = entry.yearless_day
    if not day:
        return entry._replace(as_of=dump.taken or entry.as_of)
    own_year = dump.year
    if dump.year_from == "given" and f"{dump.year}-{day}" > dates.days_after(dump.taken, 1):
        own_year -= 1  # No paper is newer than its dump.
    while day == "02-29" and not calendar.isleap(own_year):
        own_year -= 1
    is_guess = dump.year_from in GUESSES or own_year != dump.year
    facts = entry.facts._replace(date=f"{own_year}-{day}", date_inferred=is_guess)
    return entry._replace(facts=facts, as_of=dump.taken)


def proven_years(entry: Entry, others: Iterable[Facts]) -> Counter[int]:
    """Return the years that other entries of the same paper give to this entry's day."""
    day = entry.yearless_day
    month, _, _ = day.partition("-")
    votes: Counter[int] = Counter()
    for facts in others:
        if dates.is_day(facts.date) and not facts.date_inferred and _is_near(facts.date, day):
            votes[dates.year_of(facts.date)] += 1
        elif facts.arxiv:
            arxiv_year, _, arxiv_month = identifiers.arxiv_month(facts.arxiv).partition("-")
            if arxiv_month == month:
                votes[int(arxiv_year)] += 1
    return votes


def _is_near(date: str, yearless_day: str) -> bool:
    in_that_year = f"{dates.year_of(date)}-{yearless_day}"
    return dates.days_after(date, -_DAYS_APART) <= in_that_year <= dates.days_after(date, _DAYS_APART)


def dated(entry: Entry, dump: Dump) -> Entry:
    """Give an entry from a ledger its year, and the day as of which it speaks."""
    if not entry.as_of:
        entry = entry._replace(as_of=dump.taken or entry.facts.date)
    return _with_year(entry, dump) if dump.year else entry
