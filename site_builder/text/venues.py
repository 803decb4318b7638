"""A venue's name without what changes from year to year: "Proceedings of the 3rd Shore Workshop 2023"."""

import re
from functools import lru_cache

from site_builder.text.words import words

_YEAR = r"(?:19|20)\d\d"
_ORDINAL = r"\d{1,3}(?:st|nd|rd|th)"
_CHANGING = re.compile(
    rf"""^Proc(?:eedings|\.)[ ]of[ ](?:the[ ])? (?=.*(?:Conference|Workshop|Symposium|Meeting|Congress|\b{_YEAR}))
       | (?<![\d/-]) {_YEAR} (?![\d/-]|\w)                                   # ICLR 2023, ICLR2023
       | \b{_ORDINAL}\b (?![ -]Centur)
       | (?:(?<=[A-Za-z])|(?<=[A-Z][ ])) ['’]\d\d\b                          # SOSP'23
       | (?<=[\d ]) \(? \b(?:[Oo]ral|[Ss]potlight|[Pp]oster) \)? $""",
    re.VERBOSE,
)
_DAYS = re.compile(r"\b(?:January|February|March|April|May|June|July|August|September|October|November|December)\b")
_ACRONYM_AND_YEAR = re.compile(rf"[A-Z]\S* ?(?:{_YEAR}|['’]\d\d)$")
_LEFTOVERS = re.compile(r"\( *\)|(?<=\() +| +(?=[),:])|(?<= ) +")


@lru_cache(maxsize=4096)
def series_name(venue: str) -> str:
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


def venue_key(venue: str) -> str:
    """The same for the spellings that are surely one venue."""
    found = [word for word in words(series_name(venue)) if word != "and"]
    return " ".join(found[1:] if len(found) > 1 and found[0] == "the" else found)
