"""The numbers that place a record in a journal or book, read from the many ways in which they are written."""

import re
from itertools import pairwise
from typing import NamedTuple

_PAGES = re.compile(r"\D{0,4}(?P<first>\d{1,9})(?:[a-zA-Z]?-\D{0,4}(?P<last>\d{1,9}))?")  # "pp. 12-19", "S12-S19"
_VOLUME = re.compile(r"[^\d(]{0,10}(?P<number>\d{1,9}+)(?!\))")  # "Vol. 30", but not the "3)" left of "30 (Suppl 3)"
_ROMAN = re.compile(r"(?=.)c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})")  # Up to 399.
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_ROMAN_AT_START = re.compile(  # "XII", "Bd. II/1", but not the series in "C 12"
    r"(?:(?:vol(?:ume|umen)?|bd|band|t|tom[eo]|no|nr|heft)\b\.? ?)?(?P<numeral>[ivxlc]+)(?=$|[.,:/]| ?\()", re.I
)
_ISSUES = re.compile(
    r"""(?:(?:no|nr|issue|heft)\.?[ ]?)?
    (?P<first>\d{1,5}) (?:[ ]?[-–/]+[ ]?(?P<last>\d{1,5}))?  # A double issue: 3-4
    (?:,?[ ]\(?(?:pt|part|sp)\b.*)?                          # 5 Pt 2""",
    re.VERBOSE | re.IGNORECASE,
)
_SEASONS = ("spring", "summer", "autumn", "winter")
_EDITION = re.compile(r"\b(?P<number>\d{1,2})(?:st|nd|rd|th|e)? (?:\w+ )?(?:ed|edn|edition|aufl|auflage)\b")
_BARE_EDITION = re.compile(r"(?P<number>\d{1,2})(?:st|nd|rd|th|e)?")  # EndNote keeps an article's Epub date here.
_ISBN = re.compile(r"(?:97[89])?(?P<core>\d{9})[\dXx]")


class Pages(NamedTuple):
    first: int
    last: int

    @property
    def is_run(self) -> bool:
        """Whether there are three or more."""
        return self.last > self.first + 1

    def are_apart_from(self, other: "Pages") -> bool:
        """One may start on the page on which the other ends."""
        earlier, later = sorted((self, other))
        return earlier.first < later.first and earlier.last <= later.first


class Issues(NamedTuple):
    """Empty for a supplement or the like, which databases number in ways that cannot be compared."""

    numbers: range = range(0)
    season: str = ""

    def are_apart_from(self, other: "Issues") -> bool:
        if self.numbers and other.numbers:
            return self.numbers[0] not in other.numbers and other.numbers[0] not in self.numbers
        return bool(self.season and other.season) and self.season != other.season


def pages_in(text: str) -> Pages | None:
    found = _PAGES.match(text)
    if not found:
        return None
    first = found["first"]
    last = found["last"] or first
    left_out = max(0, len(first) - len(last))  # "1201-9" is 1201 to 1209.
    return Pages(int(first), int(first[:left_out] + last))


def roman(word: str) -> int | None:
    """The number that a word in lower case is."""
    if not _ROMAN.fullmatch(word):
        return None
    digits = [_ROMAN_DIGITS[letter] for letter in word]
    return sum(-digit if digit < following else digit for digit, following in pairwise([*digits, 0]))


def _in_digits(text: str) -> str:
    found = _ROMAN_AT_START.match(text)
    number = roman(found["numeral"].lower()) if found else None
    return f"{number}{text[found.end() :]}" if found and number else text


def volume_in(text: str) -> int | None:
    found = _VOLUME.match(_in_digits(text))
    return (int(found["number"]) or None) if found else None


def issues_in(text: str) -> Issues:
    found = _ISSUES.fullmatch(_in_digits(text))
    if not found:
        season = text.lower().replace("fall", "autumn")
        return Issues(season=season if season in _SEASONS else "")
    first = int(found["first"])
    last = max(first, int(found["last"] or first))
    return Issues(range(first, last + 1)) if first else Issues()  # Journals write 0 for "ahead of print".


def edition_in(edition: str, title: str) -> int | None:
    """Both are words between spaces, with numbers in digits."""
    found = _BARE_EDITION.fullmatch(edition) or _EDITION.search(edition) or _EDITION.search(title)
    return int(found["number"]) if found else None


def isbns_in(text: str) -> frozenset[str]:
    """The nine digits that an ISBN's short and long forms share."""
    return frozenset(_ISBN.findall(text.replace("-", "")))
