"""Gives a phrase points for each role by its own words alone. A point is a slight hint, and four are strong."""

import re
from enum import IntEnum
from functools import lru_cache

from site_builder.biblio import names
from site_builder.biblio.dates import MODERN_YEAR, MONTH
from site_builder.biblio.references.abbreviations import ABBREVIATIONS
from site_builder.ingest.shapes.looks import (
    AND_OTHERS,
    COUNTRY,
    DATE,
    HAN_NAME,
    NAME_MARKS,
    SPEAKS,
    has_shape_of_name,
    is_person,
    is_surname,
    word_count,
)
from site_builder.ingest.shapes.venues import INSTITUTION, LEAD_IN, NAMES_A_SOURCE, possible_venue
from site_builder.text.patterns import any_of

NEVER = -50.0


class Role(IntEnum):
    TITLE = 0
    NAMES = 1
    VENUE = 2
    NUMBERS = 3  # A date, a volume, pages.
    ASIDE = 4  # A tag, a place, an award.
    REMARK = 5  # Running text.


ABBREVIATION = any_of(*ABBREVIATIONS)
NICKNAME = re.compile(r"(?<=[a-z])\ [('‘“\"][A-Z][a-z]+[)'’”\"](?=\ [A-Z][a-z])")
NUMBERS = re.compile(
    rf"""(?: [\W_] | \d++(?:[a-zA-Z]|st|nd|rd|th)?\b
           | (?:[a-z]{{1,4}}|[A-Z]{{1,2}}(?!{MODERN_YEAR}\b))\d{{3,}}+\b | [eES]\d++
           | {MONTH}\b | p(?=\.\ ?\d) | (?i:pp|vol|volume|no|nr|number|issue|pages?|article|art|suppl)(?![a-z]) )++""",
    re.VERBOSE,
)
_BEFORE_NAMES = re.compile(r"^(?:(?:[Jj]oint(?:ly)? (?:work )?)?[Ww]ith|[Bb]y)(?: |$)")
AND = re.compile(rf"(?:^| ){names.AND}(?: |$)")
INITIALS = re.compile(rf"(?:{names.CAPITAL}(?:\.? ?-?|\.?-[a-z]\.?)){{1,4}}(?: {names.SMALL_WORD})?")
SURELY_SHORTENED = re.compile(rf"\b{ABBREVIATION}$")
_THESIS = re.compile(r"(?:Ph\.? ?D\.?|Doctoral|Master['’]?s|MSc) (?i:thesis|dissertation)")
_SMALL_WORDS = {*"of on in and for the at to a an de für y la".split(), *names.PARTICLES}
_MOST_WORDS_THAT_COUNT = 10
EVIDENT_VENUE = 4  # The fewest points of words that are a venue wherever they stand.
AS_INSTITUTION, AS_TOWN = 1.5, 1.4  # Their points as an aside.


@lru_cache(maxsize=4096)
def fits_of(text: str) -> tuple[float, ...]:
    """Give the points for a phrase's own words."""
    length = min(word_count(text), _MOST_WORDS_THAT_COUNT)
    lower = sum(word.islower() and word.isalpha() and word not in _SMALL_WORDS for word in text.split())
    aside, remark = -0.3 - 0.15 * length, 0.55 * length - 1.2
    if DATE.fullmatch(text) or (NUMBERS.fullmatch(text) and re.search(MONTH, text) and " " in text):
        return -2, NEVER, -1, 3, -1, 0
    if NUMBERS.fullmatch(text):
        return -0.5, -0.5 if len(text) < 3 else NEVER, -1.5, 1, -1, 0
    if text.startswith(("@", "ISBN", "ISSN")) or _THESIS.fullmatch(text):
        return -8, -8, -8, NEVER, 1.5, 0
    people, venue = _fit_as_names(text), _fit_as_venue(text, length, lower)
    title = 0.6 * length + bool(lower) - 0.4 * (length == 1)
    if people >= 2 and (venue < EVIDENT_VENUE or people >= 4):
        title = min(title, 2) - 0.9 * people + 0.3
        venue -= 3 * (people > 2.5)
    elif venue >= EVIDENT_VENUE:
        title, people = title - 2, people - 3
    elif venue > 2 and length < 4:
        title -= 1
    if COUNTRY.fullmatch(text) or (length < 8 and INSTITUTION.search(text)):
        title, venue, aside = title - 2.5, venue - 1, AS_INSTITUTION
    return title, people, venue, NEVER, aside, remark + 4 * bool(length > 4 and SPEAKS.match(text))


def _fit_as_names(text: str) -> float:
    listed = AND_OTHERS.sub("", _BEFORE_NAMES.sub("", NAME_MARKS.sub("", NICKNAME.sub("", text))))
    if word_count(listed) > 12 and " and " not in listed:
        return -20
    parts = [part.strip() for part in AND.split(listed) if part.strip()]
    if not text.isascii() and re.fullmatch(rf"{HAN_NAME}等?|等", listed):
        return 1
    points = sum(map(_fit_as_name, parts)) + (4 if AND_OTHERS.search(text) else 0)
    return points + 1.5 * (" & " in text) + (0.5 if AND.match(text) else 1.5 if _BEFORE_NAMES.match(text) else 0)


def _fit_as_name(text: str) -> float:
    if INITIALS.fullmatch(text) or names.SUFFIX.fullmatch(text):
        return 2 if len(text.replace("-", "")) < 3 or "." in text else -1
    if is_surname(text):
        return -1 if not is_person(f"Ada {text}") else 1.8 if " " in text else 0.5  # "Di Example" may be whole.
    if re.search(rf"\b{names.BODY}$", text) and possible_venue(text):
        return 2.6
    if is_person(text):
        return 3 if any((len(word) < 3 and word.isupper()) or "." in word for word in text.split()[1:]) else 2
    if word_count(text) == 5 and all(is_person(f"Ada {word}") for word in text.split()):
        return 0.5  # A long name, or a short title.
    if not has_shape_of_name(text):
        is_lower_name = word_count(text) < 4 and is_person(text.title())
        return -1.5 if is_lower_name else -3 if " " not in text else -5 - word_count(text)
    return -0.5


def _fit_as_venue(text: str, length: int, lower: int) -> float:
    lead = 2.5 * bool(LEAD_IN.match(f"{text} "))
    if text[:3].lower() == "in ":  # So may a title begin or go on.
        lead = 0 if lower else 2.5 if text[0] == "I" else 1
    if lower > 3 and not lead and not NAMES_A_SOURCE.search(text):
        return -lower
    venue = None if re.search(r"\w\.(?:com|org|net|io|[a-z]{2})$", text) else possible_venue(text)
    if venue and venue.is_evident:
        return EVIDENT_VENUE + 0.5 * length + lead
    if venue:
        return (
            0.3
            + 0.3 * min(length, 8 - length)
            + 1.5 * (text == "J")
            + lead
            + 1.5 * bool(venue.date)
            + 1.5 * bool(SURELY_SHORTENED.search(text))
        )
    if NAMES_A_SOURCE.search(text):
        return 2.5 + 0.5 * length + lead - 0.3 * lower
    return (
        lead
        + 0.3 * min(length, 7 - length)
        - 0.8 * lower
        - (0 if lead or (lower and text[0].isupper()) or names.is_east_asian(text) else 4)
    )
