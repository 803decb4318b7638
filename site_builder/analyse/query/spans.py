"""Spans are typed like `2025`, `2023-2025`, `2025-07-01..2025-07-18`, `>=2024`, `2020,2022` or `7d`, or `3.5..5`."""

import math
import re
from typing import NamedTuple

from site_builder.analyse.query.syntax import QueryError
from site_builder.biblio import dates
from site_builder.errors import excerpt

_DATE = r"(?:\d{4}(?:-\d\d(?!\d)){0,2}|today|yesterday)"
_FROM_TO = re.compile(rf"(?P<first>{_DATE})?(?:\.\.+|[-–—/+:]|to)(?P<last>{_DATE})?")
_COMPARISON = re.compile(rf"(?P<sign>[<>]=?|=?)(?P<date>{_DATE})")
_NUMBER = r"-?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)"
_NUMBER_COMPARISON = re.compile(rf"(?P<sign>[<>]=?|=?)(?P<number>{_NUMBER})")
_NUMBERS_FROM_TO = re.compile(rf"(?P<first>{_NUMBER})?(?:\.\.+|[-–—]|to)(?P<last>{_NUMBER})?")
_LAST_DAYS = re.compile(r"(?P<count>[1-9]\d{0,3})(?P<unit>[dw])")
_DECADE = re.compile(r"(?P<decade>\d{3})0s")
_SHORT_SPAN = re.compile(r"(?P<century>\d\d)(?P<first>\d\d)[-–—](?P<last>\d\d)")  # 2023-25
_IDLE_SIGNS = re.compile(r"[\[\]*]|(?<!\.)\.$")  # [2020 TO *], and the end of a sentence
_LAST_MONTH = "12"
_SIGNS = str.maketrans({" ": "", "≥": ">=", "≤": "<=", ";": ",", "|": ","})
_REMEDY = "Write it like 2025, 2025-07-18, 2025-07-01..2025-07-18, >=2024, today, or 7d for the last seven days."
_EVER, _FOREVER = "0000-01-01", "9999-12-31"


class Span(NamedTuple):
    first_day: str
    last_day: str

    def holds(self, date: str) -> bool:
        return bool(date) and self.first_day <= dates.first_day(date) <= self.last_day


def spans_in(text: str, *, of_years: bool) -> list[Span]:
    """Among years, `2008-10` is three of them. Otherwise it is a month."""
    try:
        return [_span(one, of_years) for one in _alternatives(text)]
    except ValueError:
        raise QueryError(f"{excerpt(text)} is no day and no span", _REMEDY) from None


def _alternatives(text: str) -> list[str]:
    plain = _IDLE_SIGNS.sub("", text.lower().translate(_SIGNS)).replace("=>", ">=").replace("=<", "<=")
    return plain.rstrip(",").split(",")


def ranges_in(text: str) -> list[tuple[float, float]]:
    """Return the least and the greatest number of each span."""
    try:
        return list(map(_range, _alternatives(text)))
    except ValueError:
        raise QueryError(f"{excerpt(text)} is no number and no span", "Write it like 4, >=3.5 or 2..4.") from None


def _range(text: str) -> tuple[float, float]:
    if found := _NUMBER_COMPARISON.fullmatch(text):
        number = float(found["number"])
        return {
            "<": (-math.inf, math.nextafter(number, -math.inf)),
            "<=": (-math.inf, number),
            ">": (math.nextafter(number, math.inf), math.inf),
            ">=": (number, math.inf),
        }.get(found["sign"], (number, number))
    found = _NUMBERS_FROM_TO.fullmatch(text)
    if not found or not (found["first"] or found["last"]):
        raise ValueError(text)
    ends = float(found["first"] or -math.inf), float(found["last"] or math.inf)
    return min(ends), max(ends)


def _span(text: str, of_years: bool) -> Span:
    if found := _DECADE.fullmatch(text):
        text = found.expand(r"\g<decade>0..\g<decade>9")
    found = _SHORT_SPAN.fullmatch(text)
    if found and found["first"] < found["last"] and (of_years or found["last"] > _LAST_MONTH):
        text = found.expand(r"\g<century>\g<first>..\g<century>\g<last>")
    if found := _LAST_DAYS.fullmatch(text):
        days = int(found["count"]) * (7 if found["unit"] == "w" else 1)
        return Span(dates.days_after(dates.today(), 1 - days), _FOREVER)
    if found := _COMPARISON.fullmatch(text):
        first, last = _whole(found["date"])
        return {
            "<": Span(_EVER, dates.days_after(first, -1)),
            "<=": Span(_EVER, last),
            ">": Span(dates.days_after(last, 1), _FOREVER),
            ">=": Span(first, _FOREVER),
        }.get(found["sign"], Span(first, last))
    found = _FROM_TO.fullmatch(text)
    if not found or not (found["first"] or found["last"]):
        raise ValueError(text)
    start = _whole(found["first"]) if found["first"] else Span(_EVER, _EVER)
    end = _whole(found["last"]) if found["last"] else Span(_FOREVER, _FOREVER)
    return Span(min(start.first_day, end.first_day), max(start.last_day, end.last_day))


def _whole(date: str) -> Span:
    """Return a year, a month or a day. Raises ValueError for one that does not exist."""
    date = {"today": dates.today(), "yesterday": dates.days_after(dates.today(), -1)}.get(date, date)
    if dates.parse(date) != date:
        raise ValueError(date)
    return Span(dates.first_day(date), dates.last_day(date))
