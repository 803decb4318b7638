"""Read the numbers of volumes, issues and editions, in the many ways in which they are written."""

import re
from itertools import pairwise
from typing import NamedTuple

_VOLUME = re.compile(r"[^\d(]{0,10}(?P<number>\d{1,9}+)(?!\))")  # "Vol. 30", but not the "3)" left of "30 (Suppl 3)"
_ROMAN = re.compile(r"(?=.)c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})")  # It goes up to 399.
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


class Issues(NamedTuple):
    """This is empty for a supplement or the like, which databases number in ways that cannot be compared."""

    numbers: range = range(0)
    season: str = ""

    def are_apart_from(self, other: "Issues") -> bool:
        if self.numbers and other.numbers:
            return self.numbers[0] not in other.numbers and other.numbers[0] not in self.numbers
        return bool(self.season and other.season) and self.season != other.season


def roman(word: str) -> int | None:
    """Return the number that a word in lower case is."""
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
    """Return the edition's number. Both texts are words between spaces, with numbers in digits."""
    found = _BARE_EDITION.fullmatch(edition) or _EDITION.search(edition) or _EDITION.search(title)
    return int(found["number"]) if found else None
