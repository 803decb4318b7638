"""Read PubMed's line on where an article appeared: "Pebble Lett. 2024 Mar 4;7(2):10-9. doi: 10.5555/peb.1.".

Its CSV files, its feeds and its abstracts as text all have this line.
"""

import re

from site_builder.biblio import pages
from site_builder.biblio.placeholders import known

_SOURCE = re.compile(
    r"""(?P<venue> [^.]{1,200} ) \.[ ]
        (?P<date> \d{4} (?:[ /-] (?:[A-Z][a-z]{2,6}|\d\w{0,3}) ){0,5} )       # 2024 Mar 4, 1998 Dec-1999 Jan
        (?: ; (?P<volume>[^(:.]{0,30}) (?:\( (?P<issue>[^)]{1,30}) \))? )?    # ;7(2)
        (?: : (?: (?P<pages>[\w–-]{1,30}) (?:[,;][^.]{1,100}|\.e\d{1,3})?     # :10-9; discussion 20
                | \S{1,60}? ) )?                                              # A publisher's number is no page.
        (?: \.[ ] | \.?$ )""",
    re.VERBOSE,
)
_AFTER_SOURCE = ("doi:", "Epub", "Online", "eCollection", "Print")


def pubmed_source(text: str) -> dict[str, str]:
    """Return the venue, date, volume, issue and pages, or nothing if the text does not open with such a line."""
    found = _SOURCE.match(text)
    return known(found.groupdict() | {"pages": pages.in_full(found["pages"] or "")}) if found else {}


def is_only_pubmed_source(text: str) -> bool:
    found = _SOURCE.match(text)
    return found is not None and (found.end() == len(text) or text.startswith(_AFTER_SOURCE, found.end()))
