"""Read JSON and JSON Lines: our own export, Hugging Face, Zotero, CSL, the arXiv snapshot and the usual key names."""

import json
import re
from collections.abc import Iterator
from typing import Any

from site_builder import limits
from site_builder.ingest.formats._shared import json_papers, zotero
from site_builder.ingest.formats._shared.columns import listed
from site_builder.ingest.formats.base import LineCounter, RawDump, Reader, too_deep
from site_builder.text.patterns import any_of

_JSON_START = re.compile(
    any_of(
        r'\{\s*["}]',  # An object.
        r'\[\s*(?:\{|\]\s*\Z|")',  # A list of objects, of nothing or of texts; not a Markdown link.
    )
)
_GAP = re.compile(r"(?:[\s,]+|(?://|#)[^\n]*)*+")  # Spaces, commas and comments between values.
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'  # One that is not closed ends with its line.
_STRING_OR_BRACKET = re.compile(rf"{_STRING}|[\[\]{{}}]")
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_LIST_OF_PAPERS = re.compile(rf'"{any_of(*json_papers.LIST_KEYS)}"\s*:\s*(?P<bracket>\[)')  # "results": [

_SIGN_OF_ZOTERO = re.compile(r'"(?:itemType|parentCollection)"\s*:|"label"\s*:\s*"BetterBibTeX JSON"')


def recognises(text: str) -> bool:
    start = _after_gap(text, 0)
    return bool(_JSON_START.match(text[start : start + 2000]))


def read(text: str, raw: RawDump) -> None:
    if _is_zoteros_library(text):
        library = _ZoteroLibrary(raw)
        for line, value in values(text, raw):
            library.add(value, line)
        library.finish()
    else:
        json_papers.add_papers(values(text, raw), raw)


def values(text: str, raw: RawDump) -> Iterator[tuple[int, object]]:
    """Yield each JSON value with its line. The readers of one service's JSON start here too."""
    return _Scanner(text, raw).values()


def _after_gap(text: str, offset: int) -> int:
    found = _GAP.match(text, offset)
    return found.end() if found else offset


def _decode_leniently(text: str, name: str, line: int) -> Any:
    """Forgive the comma that hand editing leaves before a closing bracket."""
    try:
        return json_papers.decode(text, name, line)
    except json.JSONDecodeError:
        return json_papers.decode(_STRING_OR_LAST_COMMA.sub(r"\1", text), name, line)


class _Scanner:
    """A scanner yields values one at a time, also from within a list, so that a broken one costs only itself."""

    def __init__(self, text: str, raw: RawDump) -> None:
        self.text = text
        self.raw = raw
        self.lines = LineCounter(text)
        self.in_list = False

    def values(self) -> Iterator[tuple[int, object]]:
        text = self.text
        start = _after_gap(text, 0)
        while start < len(text):
            list_bracket = "]" if self.in_list else "["
            if text[start] == list_bracket:
                self.in_list = not self.in_list
                end = start + 1
            else:
                line = self.lines.at(start)
                end = self._end_as_line(start) or self._end_by_brackets(start, line)
                try:
                    yield line, _decode_leniently(text[start:end], self.raw.name, line)
                except json.JSONDecodeError as error:
                    end = self._recover(start, end, line, error)
            start = _after_gap(text, end)
        if self.in_list:
            self.raw.cut_off(self.lines.at(len(text.rstrip())))

    def _end_as_line(self, start: int) -> int | None:
        """Return the end of the line, if it is clear without counting brackets that the value ends there."""
        text = self.text
        if self.in_list:
            return None
        if text[start] != "{":
            return self._end_of_line(start)
        if not self._starts_line(start):
            return None
        end = self._end_of_line(start)
        is_one_of_json_lines = text.startswith("}\n{", end - 1) and "}{" not in text[start:end]
        return end if is_one_of_json_lines else None

    def _end_by_brackets(self, start: int, line: int) -> int:
        text, depth = self.text, 0
        for token in _STRING_OR_BRACKET.finditer(text, start):
            mark = text[token.start()]
            if mark == "{" and depth and self._is_next_json_line(start, token.start()):
                return token.start()
            if mark in "[{":
                depth += 1
            elif mark in "]}":
                depth -= 1
            if depth > limits.NESTING:
                raise too_deep(self.raw.name, line)
            if depth <= 0:
                is_part_of_value = token.start() == start or text[start] in "[{"  # Not so after a number, say.
                return token.end() if is_part_of_value else token.start()
        return len(text)

    def _starts_line(self, offset: int) -> bool:
        return offset == 0 or self.text[offset - 1] == "\n"

    def _end_of_line(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end

    def _is_next_json_line(self, start: int, brace: int) -> bool:
        """Whether a brace begins the next of JSON Lines, although the value from `start` was never closed."""
        if self.in_list or not self._starts_line(brace):
            return False
        return self.text.startswith('{"', start) and not _LIST_OF_PAPERS.search(self.text, start, start + 500)

    def _recover(self, start: int, end: int, line: int, error: json.JSONDecodeError) -> int:
        """Returns where to go on after a value that is not JSON. Unless papers are listed in it, it is reported."""
        broken = self.text[start:end]
        papers = _LIST_OF_PAPERS.search(broken, 0, 5000)
        if not self.in_list and papers and '"title"' not in broken[: papers.start()]:
            return start + papers.start("bracket")
        if end >= len(self.text.rstrip()) and not broken.rstrip().endswith(("}", "]")):
            self.raw.cut_within_entry(line)
            self.in_list = False
        elif broken.strip(" \n}]"):
            self.raw.skip(line + error.lineno - 1, f"it is not valid JSON ({error.msg.removesuffix(' at')})")
        return end


def _is_zoteros_library(text: str) -> bool:
    return bool(_SIGN_OF_ZOTERO.search(text, 0, 200_000))


class _ZoteroLibrary:
    """A library takes the values of a file one by one, since notes and collections may come before or after their
    items.
    """

    def __init__(self, raw: RawDump) -> None:
        self.raw = raw
        self.papers: dict[str, dict[str, Any]] = {}  # Their fields, by each key or number that they go by.
        self.read: list[tuple[dict[str, Any], dict[str, Any], int]] = []  # Each paper's fields, item and line.
        self.others: list[tuple[int, object]] = []  # What is not Zotero's.
        self.notes: list[tuple[int, str, str]] = []  # Line, the parent's key, and text.
        self.parent_of_attachment: dict[str, str] = {}
        self.collection_names: dict[str, object] = {}
        self.memberships: list[tuple[int, str, str]] = []  # Line, the collection's key, and the paper's.

    def add(self, value: object, line: int) -> None:
        if isinstance(value, list):
            for item in value:
                self.add(item, line)
        elif not isinstance(value, dict):
            self.others.append((line, value))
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
            self.others.append((line, value))

    def _add_collection(self, collection: Any, line: int) -> None:
        key = str(collection.get("key"))
        self.collection_names[key] = collection.get("name")
        self.memberships += [(line, key, str(item)) for item in listed(collection.get("items"))]

    def _add_item(self, item: dict[str, Any], line: int) -> None:
        key = str(item.get("key") or item.get("itemKey") or f"#{len(self.read)}")
        parent = str(item.get("parentItem"))
        is_in_bin = item.get("deleted") in (True, "1")
        if item["itemType"] not in zotero.NO_PAPERS:
            if is_in_bin:
                self.raw.warn(line, "Left out: an item that is in Zotero's bin", "Restore it there if you want it.")
                return
            fields = zotero.fields_of(item)
            self.read.append((fields, item, line))
            self.papers[key] = self.papers[str(item.get("itemID", key))] = fields
            self.memberships += [(line, str(one), key) for one in listed(item.get("collections"))]
        elif not is_in_bin:
            self.parent_of_attachment[key] = parent
            if text := zotero.note_text(item.get("note") or item.get("annotationComment")):
                self.notes.append((line, parent, text))

    def finish(self) -> None:
        if self.parent_of_attachment and not self.read:
            self.raw.warn(1, "The file has only attachments and notes", "Export the items that they belong to.")
        loose = []
        for line, parent, text in self.notes:
            paper = self.papers.get(self.parent_of_attachment.get(parent, parent))  # An annotation is a PDF's child.
            if paper is None:
                loose.append(line)
            else:
                paper.setdefault("source_notes", []).append(text)
        zotero.report_loose_notes(loose, self.raw)
        nameless = []
        for line, collection, key in self.memberships:
            if collection not in self.collection_names:
                nameless.append(line)
            elif key in self.papers:
                self.papers[key].setdefault("own_tags", []).append(self.collection_names[collection])
        if nameless:
            cause = "This file gives collections by key and not by name, so they did not become tags"
            self.raw.warn(nameless[0], cause, "Add the reply of /collections to it, or export as Zotero RDF.")
        json_papers.add_papers(self.others, self.raw, [json_papers.item_of(*paper) for paper in self.read])


READER = Reader("json", recognises, read, order=10, other_names=("jsonl", "csl-json", "hf-api-json"), may_be_empty=True)
