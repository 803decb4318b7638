"""Read an item of CSL JSON or CSL YAML. The field table has most of its names; these are the ones that need care."""

import re
from typing import Any

from site_builder.ingest.formats._shared import columns, left_over, managers, zotero

_OWN_KEYS = ("issued", "container-title", "citation-key", "publisher-place", "collection-title")
_READ_APART = ("number", "genre", "event-title", "event", "event-place", "id", "note", "issued")
_DATABASE_ID = re.compile(r"\d+(?:/\w+)?|https?://.*")  # Zotero's 123 or 123/ABCD2345, which nobody cites by.


def is_csl(item: dict[str, Any]) -> bool:
    is_ours = isinstance(item.get("custom"), dict) and "type" in item
    return is_ours or any(key in item for key in _OWN_KEYS) or isinstance(item.get("author", item.get("editor")), list)


def fields_of(item: dict[str, Any], pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    pairs = [(key, value) for key, value in pairs if key not in _READ_APART]
    custom = item.get("custom")
    own = custom if isinstance(custom, dict) and "slug" in custom else {}  # Our export adds these.
    pairs = [(columns.SURELY_SUMMARY if own and key == "summary" else key, value) for key, value in pairs]
    usual = columns.by_field(pairs)
    note = item.get("note")  # Zotero writes its Extra here.
    if isinstance(note, str) and own.get(note.lower()) is True:  # "Retracted" only repeats that field.
        note = None
    fields = columns.merged(
        {"date": own.get("date") or item.get("issued")},
        usual,
        {"work_type": item.get("genre"), "venue": item.get("event-title") or item.get("event")},
        _number(item.get("number"), item.get("type")),
        zotero.fields_in_extra(note) if isinstance(note, str) else {"source_notes": note},
        left_over.as_fields(left_over.among(pairs, usual)),
    )
    id = item.get("id")
    if isinstance(id, str) and id != fields.get("slug"):
        fields.setdefault("key" if _DATABASE_ID.fullmatch(id) else "cite_key", id)
    if isinstance(item.get("custom"), dict) and "slug" in item["custom"]:  # Our export, which has no `note`.
        return fields | {"is_public": not note}
    own_keywords = fields.get("keywords", []) if managers.csl_mixes_tags(item) else []
    return columns.with_tags_as_own(fields) | {"own_keywords": own_keywords}


def _number(number: object, kind: object) -> dict[str, Any]:
    """CSL's `number` is a report's number, an article's in the place of its pages, or a preprint's identifier."""
    if "arxiv" in str(number).lower():
        return {"arxiv": number}
    if kind == "report":
        return {"issue": number}
    return {"article_number" if kind == "article-journal" else "links": number}
