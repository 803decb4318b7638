"""An item of CSL JSON or CSL YAML. The field table has most of its names; these are the ones that need care."""

import re
from typing import Any

from site_builder.ingest.readers import _columns, _zotero

_OWN_KEYS = ("issued", "container-title", "citation-key", "publisher-place", "collection-title")
_RENAMED = {
    "number": "url",  # A report's or a preprint's, and not an issue.
    "genre": "thesistype",
    "event-title": "conferencename",
    "event": "conferencename",
    "id": "",
    "note": "",
}
_DATABASE_ID = re.compile(r"\d+(?:/\w+)?|https?://.*")  # Zotero's 123 or 123/ABCD2345, which nobody cites by.
_ARXIV_LINE = re.compile(r"(?im)^(?:arxiv|_eprint): ?\S+(?: \[[\w., -]+\])?$")


def is_csl(item: dict[str, Any]) -> bool:
    is_ours = isinstance(item.get("custom"), dict) and "type" in item
    return is_ours or any(key in item for key in _OWN_KEYS) or isinstance(item.get("author", item.get("editor")), list)


def fields_of(item: dict[str, Any], pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    pairs = [(_RENAMED.get(key, key), _date(value) if key == "issued" else value) for key, value in pairs]
    if "arxiv" in str(item.get("number", "")).lower():
        pairs.append(("arxiv", item["number"]))
    fields = _columns.by_field([*pairs, *_pairs_in_note(item.get("note"))])
    id = item.get("id")
    if isinstance(id, str) and id != fields.get("slug"):
        fields.setdefault("key" if _DATABASE_ID.fullmatch(id) else "cite_key", id)
    return fields


def _pairs_in_note(note: object) -> list[tuple[str, Any]]:
    """Zotero writes its Extra field here, in which facts stand among the user's own lines."""
    if not isinstance(note, str):
        return [("note", note)]
    named, rest = _zotero.split_extra(note)
    return [*named, ("extra", _ARXIV_LINE.findall(rest)), ("note", _ARXIV_LINE.sub("", rest))]


def _date(value: object) -> object:
    """CSL YAML has `- year: 2025` where JSON has `date-parts`."""
    first = value[0] if isinstance(value, list) and value else value
    if isinstance(first, dict) and "year" in first:
        return {"date-parts": [[first.get(part) for part in ("year", "month", "day")]]}
    return first
