"""Find what an entry has that no field holds. A reader lists those names under `not_kept`, for the report."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from site_builder.biblio.placeholders import is_blank
from site_builder.ingest.formats._shared import columns

# What a tool notes about its own entry, and what only says a kept field again.
_BOOKKEEPING = re.compile(
    r"""\d* | unnamed\d+ | no | nr | row | index | t | version | versions | status | source | database | schema
      | (?:date)?(?:added|modified|accessed|ofexport) | (?:access|create|creation|modification|export|url)date
      | timestamp | created | owner | files? | (?:file|link)?attachments | bdsk.* | markedentry | sortkey | relations
      | bib(?:source|url) | ads(?:url|note) | archiveprefix | eprinttype | librarycatalog | publicationstage
      | (?:abbrev|short).* | .*(?:abbreviation|short) | e?issns? | coden | lang(?:uage|id)?(?:oforiginaldocument)?
      | (?:num|numberof)(?:pages|volumes|comments) | page(?:count|total) | .*(?:timescited|citedby|citationcount).*
      | (?:discussion|user|item|library|nihms|pmc|corpus|mag|unique|researcher|orc)ids? | ut(?:uniquewosid)? | uri
      | copyright | rights | licen[sc]e | openaccess | thumbnail | mediaurls | submitt(?:er|ed.*) | githubstars
      | la | db | st | inpublications | githubrepoaddedby
      | isauthorparticipating | draft | featured | image | layout | permalink | share""",
    re.VERBOSE,
)


@lru_cache(maxsize=4096)
def is_bookkeeping(name: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(columns.bare(name[:100])))


def among(pairs: Iterable[tuple[str, Any]], fields: dict[str, Any]) -> list[str]:
    """Return the names whose values did not reach `fields`."""
    return [name for name, value in pairs if _is_lost(name, value, fields) and not is_bookkeeping(name)]


def _is_lost(name: str, value: object, fields: dict[str, Any]) -> bool:
    if not value or is_blank(value):
        return False
    field = columns.field_under(name)
    if not field or field == "remarks":  # Those are only searched for identifiers and code.
        return True
    if field == "abstract":  # Under two names it is two texts, where a date or a venue is one fact in two forms.
        return fields.get(field, value) != value and not str(value).startswith("http")
    return False
