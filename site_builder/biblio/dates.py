"""Dates are kept as "2025", "2025-07" or "2025-07-18", so that they sort as text."""

import calendar
import datetime as dt
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from site_builder.text.patterns import any_of

# English is spelt out, since loading Babel's lists would slow every command. They give the other languages.
MONTH_NAMES = "January February March April May June July August September October November December".split()
MONTHS = tuple(name[:3] for name in MONTH_NAMES)
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_OTHER_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")

# These patterns find the parts of a date in running text.
MONTH = any_of(*MONTH_NAMES, "Sept", *MONTHS)
YEAR = r"(?:1[5-9]|20)\d\d"
MODERN_YEAR = r"(?:19|20)\d\d"  # Outside a reference, an earlier year cannot be told from any other number.


_MONTHS_A_YEAR = 12
_EARLIEST_YEAR = 100
_LATEST_YEAR = 2200
_LONGEST_DATE = 100
_SPREADSHEET_EPOCH = dt.date(1899, 12, 30)
_MOST_UNIX_SECONDS = 1e11  # A larger number counts milliseconds.

_NO_DATE = re.compile(
    r"""n\.?[ ]?d\.?  # n.d.
      | no[ ](?:date|year) | undated | s\.[ ]?[ad]\. | o\.[ ]?J\. | unknown | tb[ad] | [0/-]+ | \?+
      | \D* \b (?: in[ -]?(?:press|print|prep\w*|review|revision) | to[ ](?:appear|be[ ]published) | forthcoming
                 | submitted | accepted | under[ ]review | unpublished | im[ ]druck | sous[ ]presse | en[ ]prensa
                 | ahead[ -]of[ -]print | early[ ](?:access|view) | online[ ]first | advance[ ]online
               ) \b \D*""",
    re.VERBOSE | re.IGNORECASE,
)
_ISO_DAY = re.compile(r"([12]\d{3})-(\d\d)-(\d\d)")
_TIME = re.compile(r"(?:T|,? (?:at )?)\d{1,2}:\d\d.*")  # "T09:30:00Z", ", at 9:30 pm"
# "2025-07-18", "2025/7", "2025年7月18日"
_YEAR_FIRST = re.compile(
    r"""(?P<year>\d{4})
        (?: [-/.年][ ]? (?P<month>\d{1,2}) (?: [-/.月][ ]? (?P<day>\d{1,2}) )? )?
        [-/.月日]*
        (?P<remark> /[^\d/].*             # RIS allows one: 2025/07/18/Summer
                  | (?<=/) / \d.*         # EBSCO: 2025///2025 Supplement
        )?""",
    re.VERBOSE,
)
# "2025-07-18/2025-07-20", "2025-07-18 to 2025-07-20", "2025/..", "2025-07-18/20"
_RANGE = re.compile(
    r"""(?P<start> \d{4} (?:-\d\d){0,2} ) (?: (?:[ ]?(?:/|--?|[–—]|to)[ ]?) \d{4} (?:-\d\d){0,2} | /\.\. )
      | (?P<first_day> \d{4}-\d\d-\d\d ) / \d\d (?:-\d\d)?""",
    re.VERBOSE,
)
_YEAR_AND_TWO_DIGITS = re.compile(r"(?P<year>\d{4})[-–/](?P<digits>\d\d)")
_SEASONS = range(21, 25)  # ISO 8601-2 and biblatex write the summer of 2025 as 2025-22.
_UNCERTAIN = re.compile(r"^[©~] ?(?=\d)|(?<=\d)(?:[?~%]|(?:-XX|-uu){1,2})$")  # "2025?", "2025-07-XX"
_ALL_DIGITS = re.compile(r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)")  # "20250718"
# "18.07.2025", "7/18/25"
_YEAR_LAST = re.compile(r"(?P<first>\d{1,2})(?P<mark>[-/.]) ?(?P<second>\d{1,2})(?P=mark) ?(?P<year>\d{4}|\d\d)")
_MONTH_AND_YEAR = re.compile(r"(?P<month>\d{1,2})[-/.](?P<year>\d{4})")  # "07/2025"
_YEAR_ALONE = re.compile(
    r"""(?P<thousands>[12]) [,. ’']? (?P<rest>\d{3})  # A spreadsheet may write 2,025
        (?: [.,]0+ | [a-z] | [-–/]\d{4} )?            # 2025.0, 2025a, 2025-2026""",
    re.VERBOSE,
)
_EARLY_YEAR = re.compile(r"(?:(?:c|ca|circa)\.? ?)?(?:AD )?(?P<year>\d{3})(?P<rest>(?:-\d\d?){0,2})(?: AD| CE)?")
_SPREADSHEET_DAY = re.compile(r"(?P<days>[2-5]\d{4})(?:[.,]\d+)?")  # "45856.5"
_UNIX_TIME = re.compile(r"\d{9,10}(?:\d{3}|\.\d+)?")
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"\d+")


class AmbiguousDateError(ValueError):
    """Day and month could stand in either order."""


def now() -> dt.datetime:
    fixed = os.environ.get("SOURCE_DATE_EPOCH", "")
    return dt.datetime.fromtimestamp(int(fixed), dt.UTC) if fixed.isdecimal() else dt.datetime.now(dt.UTC)


def timestamp(time: dt.datetime) -> str:
    """Format the time in RFC 3339, always as long, so that such times sort as text."""
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def today() -> str:
    return now().date().isoformat()


def days_after(day: str, days: int) -> str:
    return (dt.date.fromisoformat(day) + dt.timedelta(days)).isoformat()


def first_day(date: str) -> str:
    """Return the day on which a year or a month starts. A day stays as it is."""
    if "-" not in date:
        return f"{date}-01-01"
    return f"{date}-01" if date.count("-") == 1 else date


def is_day(date: str) -> bool:
    return len(date) == len("YYYY-MM-DD")


def year_of(date: str) -> int:
    return int(date[:4])


def last_day(date: str) -> str:
    """Return the day on which a year or a month ends. A day stays as it is."""
    year, month, *day = map(int, (date if "-" in date else f"{date}-12").split("-"))
    return date if day else f"{year:04}-{month:02}-{calendar.monthrange(year, month)[1]}"


def monday_of(day: str) -> str:
    return days_after(day, -dt.date.fromisoformat(day).weekday())


def week_of(day: str) -> str:
    """Return the ISO 8601 week, such as "2025-w29"."""
    year, week, _ = dt.date.fromisoformat(day).isocalendar()
    return f"{year}-w{week:02}"


def month_and_day(day: str) -> str:
    """Return "MM-DD"."""
    return day[5:]


def month_number(name: str) -> int | None:
    """Return the month that a word names in full or by its first three or four letters."""
    name = name.lower().rstrip(".")
    if number := _english_months().get(name):
        return number
    is_english = len(name) < len("Jan") or any(weekday.startswith(name) for weekday in _WEEKDAYS)
    return None if is_english else _other_months().get(name)


@cache
def _english_months() -> dict[str, int]:
    return _by_spelling(enumerate(MONTH_NAMES, 1))


@cache
def _other_months() -> dict[str, int]:
    from babel import Locale

    months = [month for code in _OTHER_LANGUAGES for month in Locale(code).months["format"]["wide"].items()]
    return _by_spelling(months) | {"mrz": 3}  # Windows and German BibTeX styles shorten "März" so.


def _by_spelling(months: Iterable[tuple[int, str]]) -> dict[str, int]:
    """A spelling that two months share, as "juin" and "juillet" do "jui", names neither."""
    numbers: dict[str, set[int]] = {}
    for number, name in months:
        for spelling in (name, name[:3], name[:4]):
            numbers.setdefault(spelling.lower(), set()).add(number)
    return {spelling: found.pop() for spelling, found in numbers.items() if len(found) == 1}


def month_in(text: str) -> int | None:
    """Return the first month that a text names."""
    return next(filter(None, map(month_number, _WORD.findall(text))), None)


def iso(year: int, month: int | None = None, day: int | None = None) -> str:
    """Join the parts into a date. Raise ValueError for a day that does not exist."""
    if not _EARLIEST_YEAR <= year <= _LATEST_YEAR:
        raise ValueError(year)
    checked = dt.date(year, month or 1, day or 1)
    if month and day:
        return checked.isoformat()
    return f"{year:04}-{month:02}" if month else f"{year:04}"


def spoken(date: str) -> str:
    """Format a date for a reader: "18 Jul 2025"."""
    if len(date) < len("YYYY-MM"):
        return date.lstrip("0")
    year, month, day = date[:4].lstrip("0"), date[5:7], date[8:10]
    return f"{day.lstrip('0')} {MONTHS[int(month) - 1]} {year}".lstrip()


def day_order(values: Iterable[str]) -> str:
    """Return the order, "dmy" or "mdy", that some of a file's dates prove and none contradicts; or ""."""
    orders = set()
    for value in values:
        if found := _YEAR_LAST.match(value.strip()):
            first, second = int(found["first"]), int(found["second"])
            if second <= _MONTHS_A_YEAR < first:
                orders.add("dmy")
            elif first <= _MONTHS_A_YEAR < second:
                orders.add("mdy")
    return orders.pop() if len(orders) == 1 else ""


def parse(text: str, order: str = "") -> str:
    """Read a date in any usual spelling. Return "" if the text says that there is none, or else raise ValueError."""
    if found := _ISO_DAY.fullmatch(text):  # As nearly all are.
        return iso(*map(int, found.groups()))
    if len(text) > _LONGEST_DATE:
        raise ValueError(text)
    text = _TIME.sub("", " ".join(text.split())).strip("()[]{}' ")
    if not text or _NO_DATE.fullmatch(text):
        return ""
    text = _start_of_span(_with_four_digits(_UNCERTAIN.sub("", text)))
    if found := _YEAR_FIRST.fullmatch(text) or _ALL_DIGITS.fullmatch(text):
        if not found["month"] and month_in(text):  # 2025/july
            return _from_words(text)
        return iso(int(found["year"]), int(found["month"] or 0), int(found["day"] or 0))
    if found := _YEAR_LAST.fullmatch(text):
        return _from_year_last(found, order)
    if found := _MONTH_AND_YEAR.fullmatch(text):
        return iso(int(found["year"]), int(found["month"]))
    if found := _YEAR_ALONE.fullmatch(text):
        return iso(int(found["thousands"] + found["rest"]))
    if found := _SPREADSHEET_DAY.fullmatch(text):
        return (_SPREADSHEET_EPOCH + dt.timedelta(int(found["days"]))).isoformat()
    if _UNIX_TIME.fullmatch(text):
        return _from_unix_time(float(text))
    return _from_words(text)


def _with_four_digits(text: str) -> str:
    """The year 987 is kept as "0987". A bare "202" is more likely a year that has lost a digit."""
    found = _EARLY_YEAR.fullmatch(text)
    if not found or (int(found["year"]) * 10 <= _LATEST_YEAR and not _WORD.search(text)):
        return text
    return f"0{found['year']}{found['rest']}"


def _start_of_span(text: str) -> str:
    """Return the start of a range, or the year of a season or of an academic year like 2015-16."""
    if found := _RANGE.fullmatch(text):
        return found["start"] or found["first_day"]
    if found := _YEAR_AND_TWO_DIGITS.fullmatch(text):
        number = int(found["digits"])
        if number in _SEASONS or (number > _MONTHS_A_YEAR and number == (int(found["year"]) + 1) % 100):
            return found["year"]
    return text


def _from_year_last(found: re.Match[str], order: str) -> str:
    first, second = int(found["first"]), int(found["second"])
    if first > _MONTHS_A_YEAR:
        order = "dmy"
    elif second > _MONTHS_A_YEAR:
        order = "mdy"
    elif not order and found["mark"] == ".":  # Those who write dots put the day first.
        order = "dmy"
    elif not order and first != second:
        raise AmbiguousDateError
    day, month = (first, second) if order == "dmy" else (second, first)
    return iso(_full_year(found["year"]), month, day)


def _from_unix_time(number: float) -> str:
    seconds = number / 1000 if number > _MOST_UNIX_SECONDS else number
    return dt.datetime.fromtimestamp(seconds, dt.UTC).date().isoformat()


def _from_words(text: str) -> str:
    """Read a date such as "July 18, 2025", "18-Jul-25" or "Summer 2025"."""
    words, numbers = _WORD.findall(text), _NUMBER.findall(text)
    months = list(filter(None, map(month_number, words)))
    month = months[0] if months else None
    years = [number for number in numbers if len(number) == len("YYYY")]
    if not years and month and len(numbers) == 2 and len(numbers[-1]) == len("YY"):
        years = [numbers.pop()]
    if not years or not words:
        raise ValueError(text)
    days = [int(number) for number in numbers if len(number) <= len("DD")]
    day = days[0] if month and days else None
    # In "30 Dec - 2 Jan 2025" the year is that of the end.
    starts_the_year_before = day and len(years) == 1 and months[0] > months[-1] and text.endswith(years[0])
    return iso(_full_year(years[0]) - bool(starts_the_year_before), month, day)


def _full_year(digits: str) -> int:
    """Two digits are of this century, unless that would be later than next year."""
    if len(digits) == len("YYYY"):
        return int(digits)
    year = 2000 + int(digits)
    return year if year <= now().year + 1 else year - 100


def check_day(value: str) -> None:
    """Raise ValueError for anything but a whole day as YYYY-MM-DD."""
    with suppress(ValueError):
        if first_day(parse(value)) == value:
            return
    raise ValueError(f"{value!r} is not a day like 2025-07-18")
