"""content/dumps/: each dump's entries as they were read, one JSON line an entry.

A ledger is named by the dump's content and holds no clock, so two git branches write the same one. A large dump is cut
into parts, so that no file outgrows a git host and one entry is found without reading all.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from site_builder.errors import ShelfError, refusal
from site_builder.model.dump import Entry, Ref
from site_builder.model.fields import EXTRA, Facts
from site_builder.runtime import packing
from site_builder.store.content import Content
from site_builder.store.settings import config

FOLDER = "content/dumps"
_PART_ENTRIES = 1000
_PATH = re.compile(rf"{FOLDER}/(?P<dump>[0-9a-f]+)(?:\.\d+)?\.jsonl")
_POSITION = re.compile(rb'\{"entry": (\d{1,9})[,}]')
DATE = re.compile(r"(?:\d{4}(?:-(?:0[1-9]|1[0-2])(?:-\d\d)?)?)?")  # 2025-07-18, 2025-07, 2025 or nothing
_DAY_OF_YEAR = re.compile(r"(?:(?:0[1-9]|1[0-2])-\d\d)?")
_ABOUT_THE_ENTRY = ("version", "as_of", "yearless_day", "implied_date", "key", "listed_in", "own_values")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def path_of(ref: Ref) -> str:
    dump, position = ref
    part = 1 + (position - 1) // _PART_ENTRIES
    return f"{FOLDER}/{dump}.jsonl" if part == 1 else f"{FOLDER}/{dump}.{part}.jsonl"


def dump_of(path: str) -> str:
    """Return the id of the dump whose ledger this is, or ""."""
    found = _PATH.fullmatch(path)
    return found["dump"] if found else ""


def damaged(path: str, line: int) -> ShelfError:
    return refusal("This line of a dump is damaged", "Restore the file from git, or remove this line.", path, line)


def entry_from(values: dict[str, Any], dump: str) -> Entry:
    """Make an entry of the object on a line, or raise ValueError, TypeError or KeyError."""
    about = {key: values.pop(key) for key in _ABOUT_THE_ENTRY if key in values}
    if EXTRA in values:
        values[EXTRA] = list(values[EXTRA].items())
    entry = packing.checked(Entry(position=values.pop("entry"), facts=Facts(**values), dump=dump, **about), Entry)
    has_dates = DATE.fullmatch(entry.facts.date) and DATE.fullmatch(entry.implied_date)
    if not has_dates or not _DAY_OF_YEAR.fullmatch(entry.yearless_day):
        raise ValueError(entry)
    return entry


def _line(entry: Entry) -> str:
    about = {key: value for key in _ABOUT_THE_ENTRY if (value := getattr(entry, key))}
    own_keys = {EXTRA: dict(entry.facts.extra)} if entry.facts.extra else {}
    return _encode({"entry": entry.position} | about | entry.facts.known() | own_keys) + "\n"


class Part:
    """One file of a ledger. Its lines are parsed only when they are asked for."""

    def __init__(self, path: str, data: bytes) -> None:
        self._path, self._lines = path, data.split(b"\n")
        self._entries: dict[int, Entry] = {}
        self._line_of: dict[int, int] = {}
        for index, line in enumerate(self._lines[1:], 1):
            if line.strip():
                start = _POSITION.match(line)
                self._line_of[int(start[1]) if start else self._parse(index).position] = index

    def entry(self, position: int) -> Entry | None:
        if position not in self._entries and position in self._line_of:
            self._entries[position] = self._parse(self._line_of[position])
        return self._entries.get(position)

    def entries(self) -> Iterator[Entry]:
        return filter(None, map(self.entry, self._line_of))

    def _parse(self, index: int) -> Entry:
        try:
            return entry_from(json.loads(self._lines[index]), dump_of(self._path))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise damaged(self._path, index + 1) from None


class Ledger:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._parts: dict[str, Part] = {}
        self._new: dict[Ref, Entry] = {}
        self.paths: defaultdict[str, list[str]] = defaultdict(list)  # The keys are the dumps' ids.
        for path in filter(dump_of, content.paths(FOLDER)):
            self.paths[dump_of(path)].append(path)

    def entry(self, ref: Ref) -> Entry | None:
        """Return None if someone has deleted the entry's line."""
        if ref in self._new:
            return self._new[ref]
        return self._part(path_of(ref)).entry(ref[1])

    def entries(self, dump: str) -> list[Entry]:
        on_file = (entry for path in self.paths.get(dump, ()) for entry in self._part(path).entries())
        return sorted(on_file, key=lambda entry: entry.position)

    def _part(self, path: str) -> Part:
        if path not in self._parts:
            self._parts[path] = Part(path, self._content.read(path) or b"")
        return self._parts[path]

    def add(self, dump: str, entries: Sequence[Entry]) -> dict[str, list[Entry]]:
        """Write a dump's ledger, and return the entries of each of its files."""
        self.remove(dump)
        parts: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            parts[path_of(entry.ref)].append(entry)
            self._new[entry.ref] = entry
        header = _encode({"papershelf": config.FORMAT, "dump": dump}) + "\n"
        for path, own in parts.items():
            self._content.write(path, "".join([header, *map(_line, own)]).encode())
        self.paths[dump] = list(parts)
        return parts

    def remove(self, dump: str) -> None:
        for path in self.paths.pop(dump, ()):
            self._content.write(path, None)
            self._parts.pop(path, None)
