"""Tell what a venue's name says: its series, its year and meeting, its sort, and whether another name means the same.

static/search/venues.js finds a series and a meeting in the same way, and one table tests both.
"""

import re
from functools import lru_cache

from site_builder.biblio.dates import MODERN_YEAR, MONTH_NAMES
from site_builder.text.patterns import any_of
from site_builder.text.words import words

_MEETING = "Conference|Workshop|Symposium|Meeting|Congress"
_ORDINAL = r"\d{1,3}(?:st|nd|rd|th)"
_CHANGING = re.compile(
    rf"""^Proc(?:eedings|\.)[ ]of[ ](?:the[ ])? (?=.*(?:{_MEETING}|\b{MODERN_YEAR}))
       | (?<![\d/-]) {MODERN_YEAR} (?![\d/-]|\w)                                   # ICLR 2023, ICLR2023
       | \b{_ORDINAL}\b (?![ -]Centur)
       | (?:(?<=[A-Za-z])|(?<=[A-Z][ ])) ['’]\d\d\b                          # SOSP'23
       | (?<=[\d ]) \(? \b(?:[Oo]ral|[Ss]potlight|[Pp]oster) \)? $""",
    re.VERBOSE,
)
_DAYS = re.compile(rf"\b{any_of(*MONTH_NAMES)}\b")
_ACRONYM_AND_YEAR = re.compile(rf"[A-Z]\S* ?(?:{MODERN_YEAR}|['’]\d\d)$")
_YEAR_IN_REFERENCE = re.compile(
    rf"""(?P<number> \b(?:pp?|vol|volume|no|issue|pages?|article|paper|LN[A-Z]{{2}}) \.?[ ]? [\d–-]+   # pp. 2001
                   | (?<=\d): \d [\d–-]*+ (?![)])                                                   # 12:2001
                   | \d{{3,}}+ [–-]+ \d{{3,}}+ )                                                     # 1953-1982
      | (?<![\d/]) (?<!\d\.) (?P<year>{MODERN_YEAR}) (?![^\W_]|\.\d) (?P<closed>\))?                       # (2008)
      | (?<=[A-Z])[a-z]{{,9}}[ ]?['’] (?P<short>\d\d) \b                                             # SOSP'23""",
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST_REFERENCE = 500
_MOST_YEARS_LATER, _MOST_YEARS_EARLIER = 10, 40
_LEFTOVERS = re.compile(r"\( *\)|(?<=\() +| +(?=[),:])|(?<= ) +")

_PREPRINT_SERVER = re.compile(r"rxiv|preprint|ssrn|research square|eprint|\bcorr\b|working paper", re.IGNORECASE)
_ARXIV = re.compile(r"arxiv|corr\b", re.IGNORECASE)  # DBLP calls it CoRR.
_WORD_FOR_A_MEETING = re.compile(rf"\b(?:{_MEETING}|Proceedings|Conf\b)", re.IGNORECASE)
_YEAR_OF_MEETING = re.compile(r"(?<!\d)(?:19|20)(\d\d)(?!\d)|['’](\d\d)\b")  # ICLR 2023, SOSP'23
_ORDINAL_OF_MEETING = re.compile(rf"\b{_ORDINAL}\b")
_SHORTEST_ACRONYM = 3
_VENUE_FILLER = frozenset(
    ("proceedings proc conference conf international int intl annual journal j acm ieee symposium").split()
)


@lru_cache(maxsize=4096)
def series_name(venue: str) -> str:
    """Leave out what changes each year: "Proceedings of the 3rd Shore Workshop 2023" is "Shore Workshop"."""
    name = _LEFTOVERS.sub("", _CHANGING.sub("", _without_place_and_days(venue))).strip(" ,:-–")
    return name if words(name) else venue


def _without_place_and_days(venue: str) -> str:
    """DBLP writes "Shore Workshop, SHORE 2023, Kiel, Germany, June 5-7, 2023"."""
    parts = venue.split(", ")
    days_at = next((at for at, part in enumerate(parts) if at and _DAYS.search(part)), None)
    acronym_at = next((at for at, part in enumerate(parts[:days_at]) if _ACRONYM_AND_YEAR.search(part)), None)
    if days_at is None or acronym_at is None:
        return ", ".join(parts[:days_at])
    return ", ".join(parts[: acronym_at + 1])


@lru_cache(maxsize=4096)
def venue_key(venue: str) -> str:
    """Return a key that is the same for the spellings that are surely one venue."""
    found = [word for word in words(series_name(venue)) if word != "and"]
    return " ".join(found[1:] if len(found) > 1 and found[0] == "the" else found)


@lru_cache(maxsize=4096)
def year_named(venue: str, near: str) -> str:
    """Return the year in "ACL 2024" or "Sand Letters 12, 2001 (2008)", or "".

    `near` is the paper's date, if it has one.

    A volume or a page may look like a year, so one in brackets goes first, and then the nearest.
    """
    own = int(near[:4] or 0)
    for publication in venue[:_LONGEST_REFERENCE].split(";"):  # An erratum may follow.
        years = []
        for found in _YEAR_IN_REFERENCE.finditer(publication):
            if written := found["year"] or found["short"]:
                year = int(written) if found["year"] else 1970 + (int(written) - 70) % 100
                if not own or -_MOST_YEARS_EARLIER <= year - own <= _MOST_YEARS_LATER:
                    years.append((not found["closed"], abs(year - own) if own else -year, year))
        if years:
            return str(min(years)[-1])
    return ""


def is_preprint_server(venue: str) -> bool:
    return bool(_PREPRINT_SERVER.search(venue))


def is_arxiv(venue: str) -> bool:
    return bool(_ARXIV.match(venue))


def is_meeting(venue: str) -> bool:
    return bool(_WORD_FOR_A_MEETING.search(venue))


def meetings_of(venue: str, year: str) -> list[str]:
    """Return what tells one meeting of a series from the others. `year` stands in if the venue names none."""
    return list(filter(None, (_short_year_in(venue) or year[2:], _ordinal_in(venue))))


def meeting_asked_by(venue: str) -> str:
    return _short_year_in(venue) or _ordinal_in(venue)


def _short_year_in(venue: str) -> str:
    found = _YEAR_OF_MEETING.search(venue)
    return found[1] or found[2] if found else ""


def _ordinal_in(venue: str) -> str:
    found = _ORDINAL_OF_MEETING.search(venue)
    return found[0] if found else ""


def are_one_venue(a: list[str], b: list[str]) -> bool:
    """Whether one name is the other's acronym, as "VLDB" is, or its abbreviation, as "Mach. Learn." is."""
    fewer, more = sorted((_without_filler(a), _without_filler(b)), key=len)
    acronym = fewer[0]
    if len(acronym) >= _SHORTEST_ACRONYM:
        in_full = max(a, b, key=len)
        if acronym in _initials(more) or acronym in _initials(in_full):
            return True
    return all(any(other.startswith(word) or word.startswith(other) for other in more) for word in fewer)


def _without_filler(venue: list[str]) -> list[str]:
    return [word for word in venue if word not in _VENUE_FILLER] or venue


def _initials(venue: list[str]) -> str:
    return "".join(word[0] for word in venue)
