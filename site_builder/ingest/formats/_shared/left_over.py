"""What an entry has beyond the field table becomes own keys, unless it is a tool's bookkeeping or its owner's."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from site_builder.biblio.placeholders import is_blank
from site_builder.ingest.formats._shared import columns
from site_builder.model.fields import EXTRA

# A library's owner keeps their thoughts, marks and files under such names.
_PRIVATE = re.compile(
    r"""note | comment | annot | remark | (?<!p)review | memo | thought | opinion | todo | private | personal | confiden
      | ^my | ^user | ^custom | label | folder | path | local | (?<!pro)file | attach | ^pdf | call.?num | ^archive
      | ^read(?:status|ing.*)?$ | priority | ranking | relevance | printed | qualityassured | recipient""",
    re.VERBOSE | re.IGNORECASE,
)
# What a tool notes about its own entry, and what only says a kept field again.
_BOOKKEEPING = re.compile(
    r"""\d* | unnamed\d+ | no | nr | row | index | t | version | versions | source | database | schema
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


def names_among(pairs: Iterable[tuple[str, Any]], fields: dict[str, Any]) -> list[str]:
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


def among(pairs: Sequence[tuple[str, Any]], fields: dict[str, Any]) -> dict[str, Any]:
    """Return the values that did not reach `fields`."""
    values = dict(pairs)
    return {name: values[name] for name in names_among(pairs, fields) if values[name] != fields.get("summary")}


def as_fields(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the own keys as `extra`, and the names of the private values as `not_kept`."""
    given = {name: value for name, value in values.items() if not is_blank(value)}
    private = [name for name in given if _PRIVATE.search(name)]
    public = {name: value for name, value in given.items() if name not in private}
    return {EXTRA: public, "not_kept": [f"{name} (private)" for name in private]}
