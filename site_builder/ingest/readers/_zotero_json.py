"""Replies of Zotero's API, and Better BibTeX JSON. Notes and collections may come before or after their items."""

import re
from typing import Any

from site_builder.ingest.readers import _json, _zotero
from site_builder.ingest.readers._columns import listed
from site_builder.ingest.readers.base import RawDump

_SIGN = re.compile(r'"(?:itemType|parentCollection)"\s*:|"label"\s*:\s*"BetterBibTeX JSON"')


def is_library(text: str) -> bool:
    return bool(_SIGN.search(text, 0, 200_000))


class Library:
    """Takes the values of a file one by one. `finish` then gives the papers their notes and collections."""

    def __init__(self, raw: RawDump) -> None:
        self.raw = raw
        self.papers: dict[str, dict[str, Any]] = {}  # Their fields, by each key or number that they go by.
        self.notes: list[tuple[int, str, str]] = []  # Line, the parent's key, and text.
        self.parent_of_attachment: dict[str, str] = {}
        self.collection_names: dict[str, object] = {}
        self.memberships: list[tuple[int, str, str]] = []  # Line, the collection's key, and the paper's.

    def add(self, value: object, line: int) -> None:
        if isinstance(value, list):
            for item in value:
                self.add(item, line)
        elif not isinstance(value, dict):
            _json.add_papers(value, line, self.raw)
        elif "itemType" in value:
            self._add_item(value, line)
        elif "parentCollection" in value:
            self._add_collection(value, line)
        elif isinstance(value.get("items"), list):
            collections = value.get("collections")
            for one in listed(list(collections.values()) if isinstance(collections, dict) else collections):
                if isinstance(one, dict):
                    self._add_collection(one.get("data") if isinstance(one.get("data"), dict) else one, line)
            self.add(value["items"], line)
        elif isinstance(value.get("data"), (dict, list)):
            self.add(value["data"], line)
        else:
            _json.add_papers(value, line, self.raw)

    def _add_collection(self, collection: Any, line: int) -> None:
        key = str(collection.get("key"))
        self.collection_names[key] = collection.get("name")
        self.memberships += [(line, key, str(item)) for item in listed(collection.get("items"))]

    def _add_item(self, item: dict[str, Any], line: int) -> None:
        key = str(item.get("key") or item.get("itemKey") or f"#{len(self.raw.records)}")
        parent = str(item.get("parentItem"))
        is_in_bin = item.get("deleted") in (True, "1")
        if item["itemType"] not in _zotero.NO_PAPERS:
            if is_in_bin:
                self.raw.warn(line, "Left out: an item that is in Zotero's bin", "Restore it there if you want it.")
                return
            fields = _zotero.fields_of(item)
            self.raw.add(line, fields)
            self.papers[key] = self.papers[str(item.get("itemID", key))] = fields
            self.memberships += [(line, str(one), key) for one in listed(item.get("collections"))]
        elif not is_in_bin:
            self.parent_of_attachment[key] = parent
            if text := _zotero.note_text(item.get("note") or item.get("annotationComment")):
                self.notes.append((line, parent, text))

    def finish(self) -> None:
        if self.parent_of_attachment and not self.raw.records:
            self.raw.warn(1, "The file has only attachments and notes", "Export the items that they belong to.")
        loose = []
        for line, parent, text in self.notes:
            paper = self.papers.get(self.parent_of_attachment.get(parent, parent))  # An annotation is a PDF's child.
            if paper is None:
                loose.append(line)
            else:
                paper.setdefault("source_notes", []).append(text)
        _zotero.report_loose_notes(loose, self.raw)
        nameless = []
        for line, collection, key in self.memberships:
            if collection not in self.collection_names:
                nameless.append(line)
            elif key in self.papers:
                self.papers[key].setdefault("tags", []).append(self.collection_names[collection])
        if nameless:
            cause = "This file gives collections by key and not by name, so they did not become tags"
            self.raw.warn(nameless[0], cause, "Add the reply of /collections to it, or export as Zotero RDF.")
