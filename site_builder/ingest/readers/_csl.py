"""An item of CSL JSON or CSL YAML. The field table has most of its names; these are the ones that need care."""

import re
from typing import Any

from site_builder.ingest.readers import _columns, _not_kept, _zotero

_OWN_KEYS = ("issued", "container-title", "citation-key", "publisher-place", "collection-title")
_READ_APART = ("number", "genre", "event-title", "event", "event-place", "id", "note", "issued")
_DATABASE_ID = re.compile(r"\d+(?:/\w+)?|https?://.*")  # Zotero's 123 or 123/ABCD2345, which nobody cites by.


def is_csl(item: dict[str, Any]) -> bool:
    is_ours = isinstance(item.get("custom"), dict) and "type" in item
    return is_ours or any(key in item for key in _OWN_KEYS) or isinstance(item.get("author", item.get("editor")), list)


def fields_of(item: dict[str, Any], pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    pairs = [(key, value) for key, value in pairs if key not in _READ_APART]
    usual = _columns.by_field(pairs)
    note = item.get("note")  # Zotero writes its Extra here.
    fields = _columns.merged(
        {"date": _date(item.get("issued"))},
        usual,
        {"work_type": item.get("genre"), "venue": item.get("event-title") or item.get("event")},
        _number(item.get("number"), item.get("type")),
        _zotero.fields_in_extra(note) if isinstance(note, str) else {"source_notes": note},
        {"not_kept": _not_kept.among(pairs, usual)},
    )
    id = item.get("id")
    if isinstance(id, str) and id != fields.get("slug"):
        fields.setdefault("key" if _DATABASE_ID.fullmatch(id) else "cite_key", id)
    return fields


def _number(number: object, kind: object) -> dict[str, Any]:
    """A report's, an article's in the place of its pages, or a preprint's identifier."""
    if "arxiv" in str(number).lower():
        return {"arxiv": number}
    if kind == "report":
        return {"issue": number}
    return {"article_number" if kind == "article-journal" else "links": number}


def _date(value: object) -> object:
    """CSL YAML has `- year: 2025` where JSON has `date-parts`."""
    first = value[0] if isinstance(value, list) and value else value
    if isinstance(first, dict) and "year" in first:
        return {"date-parts": [[first.get(part) for part in ("year", "month", "day")]]}
    return first
