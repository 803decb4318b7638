"""A reference as a bibliography prints it: in APA, Harvard, Vancouver, Chicago, MLA, IEEE or Nature style.

All of them give the authors, perhaps the year, the title, the source and the identifiers, in that order.
"""

import re
from collections.abc import Sequence
from typing import Any

from site_builder.ingest.readers._bibliography.authors import Byline, byline_of
from site_builder.ingest.readers._bibliography.identifiers import identifiers_in, without_identifiers
from site_builder.ingest.readers._bibliography.numbering import MONTH, YEAR
from site_builder.ingest.readers._bibliography.sources import source_of, title_and_source
from site_builder.ingest.readers._columns import known

LONGEST_REFERENCE = 5000

_YEAR_AFTER_AUTHORS = re.compile(
    rf"""(?: \( (?: (?P<bracketed>{YEAR})[a-z]? (?:,[ ](?P<day>{MONTH}(?:[ ]\d\d?)?))? [^()]{{0,20}}  # (2019a, May 4)
                  | n\.d\. | in[ ]press | forthcoming )
             \) [.,:]?
           | (?P<bare>{YEAR})[a-z]? [.,:]                                                            # 2019.
           | n\.d\.
         ) [ ]""",
    re.VERBOSE,
)
_YEAR_ALONE = re.compile(rf"[.;] {YEAR}\b")  # Vancouver's "Reef Lett. 1991."
_IN_DOUBLE_QUOTES = re.compile(r'["“](?P<title>.+?)(?:[.,]["”]|["”][.,]|(?<=[?!’])["”]|["”](?= [A-Z(]| in ))(?: |$)')
_IN_SINGLE_QUOTES = re.compile(r"['‘](?P<title>.+?)(?:[.,]['’]|['’][.,]|(?<=[?!])['’])(?: |$)")


def read_reference(text: str, italics: Sequence[str] = (), titles: Sequence[str] = ()) -> dict[str, Any] | None:
    """The fields, or None if the text is not plainly a reference.

    `italics` are its parts in italics, and `titles` those that may be its title since they are bold or linked.
    """
    if len(text) > LONGEST_REFERENCE:
        return None
    text = " ".join(text.split())
    byline = byline_of(text)
    if not byline:
        return None
    year = _YEAR_AFTER_AUTHORS.match(byline.rest)
    date = _date(year) if year else ""
    rest = without_identifiers(byline.rest[year.end() if year else 0 :])
    quoted = _IN_DOUBLE_QUOTES.match(rest) or _IN_SINGLE_QUOTES.match(rest)
    if quoted:
        work = {"title": quoted["title"]} | source_of(rest[quoted.end() :], date)
    else:
        work = title_and_source(rest, date, italics, titles)
    fields = known({byline.role: byline.names, "date": date}) | known(work) | identifiers_in(text)
    is_whole = (year or "date" in fields) and any(map(str.isalpha, fields.get("title", "")))
    if is_whole and (byline.is_unmistakable or _has_marks_of_style(byline, fields, bool(quoted))):
        return fields
    return None


def _has_marks_of_style(byline: Byline, fields: dict[str, Any], has_quotes: bool) -> bool:
    """A name such as "Wet Stones" or "Explainable AI" may be a title, so more must speak for the reference."""
    year = _YEAR_AFTER_AUTHORS.match(byline.rest)
    if year and year[0].endswith(", ") and not has_quotes:  # "Wet Stones (2016), A. Example"
        return False
    if fields.keys() & {"volume", "pages", "publisher", "school"}:
        return True
    if byline.has_initials and _YEAR_ALONE.search(byline.rest):
        return True
    has_marks = bool(has_quotes or year or len(byline.names) > 1)
    return has_marks and ("venue" in fields or byline.is_organisation)


def _date(year: re.Match[str]) -> str:
    return " ".join(filter(None, (year["bracketed"] or year["bare"], year["day"])))
