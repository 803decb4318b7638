"""RIS. Read line by line, so that a record without its `ER` or after a stray line is not lost."""

import re
from collections import defaultdict
from typing import Any

from site_builder.ingest.readers import _columns
from site_builder.ingest.readers.base import RawDump, Reader
from site_builder.model.fields import FIELDS
from site_builder.text.repair import strip_inline_tags

_DASH = r"\s{1,3}[-–—]"
_TAG = re.compile(rf"\s{{0,8}}([A-Z][A-Z0-9]){_DASH}(?:\s|$)")  # "TI  - "
_RECORD_START = re.compile(rf"(?m)^[ \t]{{0,8}}TY{_DASH}\s+[A-Za-z]")  # "TY  - JOUR"
_RECORD_END = re.compile(rf"(?m)^[ \t]{{0,8}}ER{_DASH}")
_LIST_TAGS = {"A1", "N1", *(field.ris for field in FIELDS.values() if field.is_list)}
_ONE_VALUE_A_LINE = ("KW", "UR")  # EndNote lists these on lines without a tag.
_OWN_NOTE_NAMES = [
    "Former title",
    "Topics",
    "Slug",
    *(name.replace("_", " ").capitalize() for name, field in FIELDS.items() if not field.ris),
]
_OWN_NOTE = re.compile(rf"({'|'.join(_OWN_NOTE_NAMES)}): (.*)")  # Our export has these for what RIS has no tag for.
# Tags that `_columns` does not know, or would take for something else.
_OTHER_MEANINGS = {
    "ID": "key",
    "DE": "",
    "BP": "",
    "L1": "url",
    "L2": "url",
    "AN": "extra",
    "N1": "extra",
    "CT": "name",
}

_Lines = list[str]  # One value, which may be wrapped.


def recognises(text: str) -> bool:
    return bool(_RECORD_START.search(text[:5000]))


def read(text: str, raw: RawDump) -> None:
    values: defaultdict[str, list[_Lines]] = defaultdict(list)  # Of the record that is open, by tag.
    first_line, tag = 0, ""
    for number, line in enumerate(text.split("\n"), 1):
        if found := _TAG.match(line):
            tag = found[1]
            if tag in ("TY", "ER") and values:
                raw.add(first_line, _fields(values))
                values.clear()
            if not values:
                first_line = number
            if tag != "ER":
                values[tag].append([line[found.end() :].strip()])
        elif values and line.strip():
            if tag in _ONE_VALUE_A_LINE:
                values[tag].append([])
            values[tag][-1].append(line.strip())
    if values and (text.endswith("\n") or not raw.records):
        raw.is_cut = bool(_RECORD_END.search(text))  # Some files end no record, and lack nothing.
        raw.add(first_line, _fields(values))
    elif values:
        raw.cut_within_entry(first_line)


def _fields(values: dict[str, list[_Lines]]) -> dict[str, Any]:
    pairs: list[tuple[str, object]] = []
    for tag, given in values.items():
        name = _OTHER_MEANINGS.get(tag, tag)
        texts = [strip_inline_tags(" ".join(lines)) for lines in given]
        if tag in _LIST_TAGS:
            pairs.append((name, texts))
        elif tag == "AB":
            pairs.append((name, " ".join(texts)))
        else:
            pairs.append((name, texts[0]))
    return _columns.by_field(pairs + _facts_in_notes(values.get("N1", [])))


def _facts_in_notes(notes: list[_Lines]) -> list[tuple[str, object]]:
    matches = (_OWN_NOTE.fullmatch(" ".join(lines)) for lines in notes)
    facts = [(found[1], found[2]) for found in matches if found]
    former_titles = [value for name, value in facts if name == "Former title"]
    return [*facts, ("former titles", former_titles)]


READER = Reader("ris", recognises, read, order=50)
