"""Dates, kept as "2025", "2025-07" or "2025-07-18", so that they sort as text."""

import datetime as dt
import os
import re
from collections.abc import Iterable

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro",
    "february februar février febrero febbraio fevereiro",
    "march märz mrz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTH_OF = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_NO_DATE = re.compile(
    r"n\.? ?d\.?|(?:in|to) (?:press|appear|prep\w*)|forthcoming|submitted|unknown|tb[ad]|0+|\?+", re.I
)
_TIME = re.compile(r"(?:T|,? (?:at )?)\d{1,2}:\d\d.*")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?(\d{1,2})(?:[-/.月] ?(\d{1,2}))?)?[-/.月日]*(?:/[^\d/].*|/\d{4}-.*)?")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)")
_SPREADSHEET_EPOCH = dt.date(1899, 12, 30)


class AmbiguousDateError(ValueError):
    """Day and month could stand in either order."""


def now() -> dt.datetime:
    fixed = os.environ.get("SOURCE_DATE_EPOCH", "")
    return dt.datetime.fromtimestamp(int(fixed), dt.UTC) if fixed.isdecimal() else dt.datetime.now(dt.UTC)


def today() -> str:
    return now().date().isoformat()


def days_after(day: str, days: int) -> str:
    return (dt.date.fromisoformat(day) + dt.timedelta(days)).isoformat()


def first_day(date: str) -> str:
    """The day on which a year or a month starts; a day itself."""
    year, month, day, *_ = *date.split("-"), "01", "01"
    return f"{year}-{month}-{day}"


def month_and_day(day: str) -> str:
    """As "MM-DD"."""
    return day[5:]


def month_number(name: str) -> int | None:
    return _MONTH_OF.get(name.lower().rstrip("."))


def iso(year: int, month: int | None = None, day: int | None = None) -> str:
    """Raises ValueError for a day that does not exist."""
    if not 1000 <= year <= 2200:
        raise ValueError(year)
    full = dt.date(year, month or 1, day or 1).isoformat()
    return full if month and day else full[:7] if month else full[:4]


def spoken(date: str) -> str:
    """As it is printed for a reader: "18 Jul 2025"."""
    if len(date) < 7:
        return date
    return f"{date[8:10].lstrip('0')} {MONTHS[int(date[5:7]) - 1]} {date[:4]}".lstrip()


def day_order(values: Iterable[str]) -> str:
    """The order, "dmy" or "mdy", that some of a file's dates prove and none contradicts; or ""."""
    orders = set()
    for value in values:
        if found := _YEAR_LAST.match(value.strip()):
            if int(found[1]) > 12 >= int(found[3]):
                orders.add("dmy")
            elif int(found[3]) > 12 >= int(found[1]):
                orders.add("mdy")
    return orders.pop() if len(orders) == 1 else ""


def parse(text: str, order: str = "") -> str:
    """A date in any usual spelling; "" where the text says that there is none. Raises ValueError otherwise."""
    if len(text) > 100:
        raise ValueError(text)
    text = _TIME.sub("", " ".join(text.split())).strip("()[]{}' ")
    if not text or _NO_DATE.fullmatch(text):
        return ""
    if found := _YEAR_FIRST.fullmatch(text) or re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)", text):
        return iso(int(found[1]), int(found[2] or 0), int(found[3] or 0))
    if found := _YEAR_LAST.fullmatch(text):
        return _numeric(int(found[1]), int(found[3]), found[4], order or ("dmy" if found[2] == "." else ""))
    if found := re.fullmatch(r"(\d{1,2})[-/.](\d{4})", text):
        return iso(int(found[2]), int(found[1]))
    if found := re.fullmatch(r"([12])[,. ’']?(\d{3})(?:[.,]0+|[a-z]|[-–/]\d{4})?", text):
        return iso(int(found[1] + found[2]))
    if found := re.fullmatch(r"([2-5]\d{4})(?:[.,]\d+)?", text):
        return (_SPREADSHEET_EPOCH + dt.timedelta(int(found[1]))).isoformat()
    if re.fullmatch(r"\d{9,10}(?:\d{3}|\.\d+)?", text):
        seconds = float(text)
        return dt.datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, dt.UTC).date().isoformat()
    return _worded(text)


def _full_year(digits: str) -> int:
    if len(digits) == 4:
        return int(digits)
    return 2000 + int(digits) if 2000 + int(digits) <= now().year + 1 else 1900 + int(digits)


def _numeric(first: int, second: int, year: str, order: str) -> str:
    if first > 12 or second > 12:
        order = "dmy" if first > 12 else "mdy"
    elif not order and first != second:
        raise AmbiguousDateError
    day, month = (first, second) if order == "dmy" else (second, first)
    return iso(_full_year(year), month, day)


def _worded(text: str) -> str:
    words = re.findall(r"[^\W\d_]+", text)
    month = next(filter(None, map(month_number, words)), None)
    numbers = re.findall(r"\d+", text)
    years = [number for number in numbers if len(number) == 4]
    if not years and month and len(numbers) == 2 and len(numbers[1]) == 2:
        years = [numbers.pop()]
    days = [int(number) for number in numbers if len(number) <= 2]
    if not years or not words:
        raise ValueError(text)
    return iso(_full_year(years[0]), month, days[0] if month and days else None)
