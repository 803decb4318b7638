"""RIS. Read line by line, so that a record without its `ER` or after a stray line is not lost."""

import re
from collections import defaultdict

from site_builder.ingest.readers import columns
from site_builder.ingest.readers.base import Reading
from site_builder.model.fields import FIELDS
from site_builder.text.repair import strip_inline_tags

_TAG = re.compile(r"\s{0,8}([A-Z][A-Z0-9])(?:\s{1,3}[-–—](?:\s|$))")
_LISTS = {"A1", "N1", *(field.ris for field in FIELDS.values() if field.is_list)}
_OWN_NOTE_NAMES = [
    "Former title",
    "Topics",
    *(name.replace("_", " ").capitalize() for name, field in FIELDS.items() if not field.ris),
]
_OWN_NOTE = re.compile(rf"({'|'.join(_OWN_NOTE_NAMES)}): (.*)")  # Our export has these for what RIS has no tag for.
_OTHER_MEANINGS = {"ID": "", "DE": "", "BP": "", "L1": "url", "L2": "url", "AN": "note", "CT": "name"}


def recognises(text: str) -> bool:
    return bool(re.search(r"(?m)^[ \t]{0,8}TY\s{1,3}[-–—]\s+[A-Za-z]", text[:5000]))


def read(text: str, reading: Reading) -> None:
    tags: defaultdict[str, list[list[str]]] = defaultdict(list)
    start, tag = 0, ""
    for number, line in enumerate(text.split("\n"), 1):
        found = _TAG.match(line)
        if not found:
            if tags and line.strip():
                if tag in ("KW", "UR"):  # EndNote lists these on lines without a tag.
                    tags[tag].append([])
                tags[tag][-1].append(line.strip())
            continue
        tag = found[1]
        if tag in ("TY", "ER") and tags:
            _add(tags, start, reading)
            tags = defaultdict(list)
        if tag != "ER":
            start = start if tags else number
            tags[tag].append([line[found.end() :].strip()])
    if tags and (text.endswith("\n") or not reading.records):
        _add(tags, start, reading)
    elif tags:
        reading.cut_within_entry(start)


def _add(tags: dict[str, list[list[str]]], line: int, reading: Reading) -> None:
    pairs: list[tuple[str, object]] = []
    for tag, values in tags.items():
        texts = [strip_inline_tags(" ".join(lines)) for lines in values]
        pairs.append(
            (_OTHER_MEANINGS.get(tag, tag), texts if tag in _LISTS else " ".join(texts) if tag == "AB" else texts[0])
        )
    notes = (_OWN_NOTE.fullmatch(" ".join(lines)) for lines in tags.get("N1", []))
    facts = [(note[1], note[2]) for note in notes if note]
    pairs += [*facts, ("former titles", [value for name, value in facts if name == "Former title"])]
    reading.add(line, columns.by_field(pairs))
