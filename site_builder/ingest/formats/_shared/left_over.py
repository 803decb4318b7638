"""What a format with a grammar has beyond the field table becomes own keys, unless it is its owner's."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from site_builder.biblio.placeholders import is_blank
from site_builder.ingest.formats._shared import lost_fields
from site_builder.model.fields import EXTRA

# A library's owner keeps their thoughts, marks and files under such names.
_PRIVATE = re.compile(
    r"""note | comment | annot | remark | (?<!p)review | memo | thought | opinion | todo | private | personal | confiden
      | ^my | ^user | ^custom | label | folder | path | local | (?<!pro)file | attach | ^pdf | call.?num | ^archive
      | ^read(?:status|ing.*)?$ | priority | ranking | relevance | printed | qualityassured | recipient""",
    re.VERBOSE | re.IGNORECASE,
)


def among(pairs: Sequence[tuple[str, Any]], fields: dict[str, Any]) -> dict[str, Any]:
    """Return the values that did not reach `fields`."""
    values = dict(pairs)
    return {name: values[name] for name in lost_fields.among(pairs, fields) if values[name] != fields.get("summary")}


def as_fields(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the own keys as `extra`, and the names of the private values as `not_kept`."""
    given = {name: value for name, value in values.items() if not is_blank(value)}
    private = [name for name in given if _PRIVATE.search(name)]
    public = {name: value for name, value in given.items() if name not in private}
    return {EXTRA: public, "not_kept": [f"{name} (private)" for name in private]}
