"""Read an entry's date, which may stand in a `date` field, in `year`, `month` and `day`, or in both."""

import re
from typing import Any

from site_builder.biblio import dates
from site_builder.errors import excerpt
from site_builder.ingest.clean.values import text_of

_LEAP_YEAR = 2000
_MONTH_AND_DAY = re.compile(r"[^\W\d]+\.? ?(?P<day>\d{1,2})")  # "MAR 15"
_FIRST_OF_NUMBERS = re.compile(r"(\d{1,2})(?:\.0|[-–/]+\d{1,2})?")  # "3", "3-4"


def date_of(fields: dict[str, Any], order: str, complaints: list[str]) -> str:
    """A paper that is not yet in an issue has the date on which it went online. Raises dates.AmbiguousDateError."""
    return _date_of_issue(fields, order, complaints) or date_or_nothing(date_text(fields.get("early_access")), order)


def _date_of_issue(fields: dict[str, Any], order: str, complaints: list[str]) -> str:
    written = date_text(fields.get("date"))
    from_parts = _date_from_parts(fields, order)
    if written:
        return _better(_written_date(written, from_parts, order, complaints), from_parts)
    if from_parts:
        return from_parts
    unread_year = date_text(fields.get("year"))
    if re.search("[1-9]", unread_year):  # Read again as a date, so that the user is told what is wrong with it.
        return date_of({"date": unread_year}, order, complaints)
    return ""


def _date_from_parts(fields: dict[str, Any], order: str) -> str:
    year = date_or_nothing(date_text(fields.get("year")), order)
    if not year.isdigit():  # It is empty, or a fuller date.
        return year
    month = text_of(fields.get("month"), "month").strip()
    if not month:
        return year
    numbered, with_day = _FIRST_OF_NUMBERS.fullmatch(month), _MONTH_AND_DAY.fullmatch(month)
    number = numbered[1] if numbered else dates.month_in(month) or dates.month_number(month[:3])
    if not number:  # It may be a season.
        return year
    day = text_of(fields.get("day"), "day") or (with_day["day"] if with_day else "")
    return date_or_nothing(f"{year}-{number}-{day}") or date_or_nothing(f"{year}-{number}") or year


def _written_date(written: str, from_parts: str, order: str, complaints: list[str]) -> str:
    try:
        return dates.parse(written, order)
    except dates.AmbiguousDateError:
        raise
    except ValueError:
        if not from_parts:
            complaints.append(f"The date {excerpt(written)} is not a date like 2025-07-18, so the paper has none")
        elif not re.search(r"\d{4}", written):  # As in "MAR 15", with the year in a field of its own.
            return date_or_nothing(f"{written} {_year(from_parts)}", order)
        return ""


def _better(one: str, other: str) -> str:
    """Return the more exact date. Where their years differ, the later is a day of export or of a reprint."""
    if one and other and _year(one) != _year(other):
        return min(one, other)
    return max(one, other, key=len)


def _year(date: str) -> str:
    return date.partition("-")[0]


def date_text(value: object) -> str:
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, dict):  # CSL has {"date-parts": [[2025, 7, 18]]}, or in YAML {"year": 2025, "month": 7}.
        named = [[value.get(part) for part in ("year", "month", "day")]] if "year" in value else None
        parts = value.get("date-parts") or named
        if isinstance(parts, list) and parts and isinstance(parts[0], list):
            year_month_day = parts[0][:3]
            return "-".join(str(part).removesuffix(".0") for part in year_month_day if part)
        value = value.get("raw") or value.get("literal")
    return text_of(value, "date")


def date_or_nothing(text: str, order: str = "") -> str:
    try:
        return dates.parse(text, order) if text else ""
    except ValueError:
        return ""


def yearless_day(text: str) -> str:
    """Return the text if it is a day like "02-29" in some year, or ""."""
    if not text:
        return ""
    day = dates.month_and_day(date_or_nothing(f"{_LEAP_YEAR}-{text}"))
    return day if "-" in day else ""
