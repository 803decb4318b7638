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
_LEFTOVERS = re.compile(r"\( *\)|(?<=\() +| +(?=[),:])|(?<= ) +")


@lru_cache(maxsize=4096)
def series_name(venue: str) -> str:
    name = _LEFTOVERS.sub("", _CHANGING.sub("", venue)).strip(" ,:-–")
    return name if words(name) else venue


def venue_key(venue: str) -> str:
    """The same for the spellings that are surely one venue."""
    found = [word for word in words(series_name(venue)) if word != "and"]
    return " ".join(found[1:] if len(found) > 1 and found[0] == "the" else found)
