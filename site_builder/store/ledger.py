"""content/dumps/: what was ingested when. One JSON line an entry, with the paper that it became.

Each dump has files of its own, so that two git branches do not conflict, and a large one is cut into parts, so that
no file outgrows a git host and a merge rewrites little.
"""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from site_builder.model import limits
from site_builder.model.dump import Dump, Entry
from site_builder.model.errors import ShelfError, refusal
from site_builder.model.fields import LIST_FIELDS, Facts
from site_builder.runtime import files
from site_builder.store import config
from site_builder.store.config import FORMAT
from site_builder.text import dates
from site_builder.text.slugs import is_slug

FOLDER = "content/dumps"
PART_ENTRIES = 1000
_LINE_START = re.compile(rb'\{"entry": (\d{1,9}), "paper": "([a-z0-9_.-]+)"')
_DAY = re.compile(r"(?:\d{4}(?:-(?:0[1-9]|1[0-2])(?:-\d\d)?)?)?")
_encode = json.JSONEncoder(ensure_ascii=False).encode


class Row(NamedTuple):
    paper: str
    entry: Entry


def part_path(dump: Dump, number: int) -> str:
    """Parts count from 1."""
    return f"{FOLDER}/{dump.slug}.jsonl" if number == 1 else f"{FOLDER}/{dump.slug}.{number}.jsonl"


def part_paths(root: Path) -> list[str]:
    names = files.walk(root / FOLDER)
    return [f"{FOLDER}/{name}" for name in names if name.endswith(".jsonl") and not files.is_hidden(name)]


def render(dump: Dump, rows: Sequence[Row]) -> bytes:
    header = {"papershelf": FORMAT} | {key: value for key, value in dump._asdict().items() if value}
    return "".join(f"{_encode(line)}\n" for line in (header, *map(_row_values, rows))).encode()


def _row_values(row: Row) -> dict[str, object]:
    entry = row.entry
    own = {"version": entry.version, "as_of": entry.as_of, "year_omitted": bool(entry.yearless_day)}
    start = {"entry": entry.position, "paper": row.paper}
    return start | {key: value for key, value in own.items() if value} | entry.facts.known()


def _damaged(path: str, line: int) -> ShelfError:
    return refusal("This record of a dump is damaged", "Restore the file from git, or remove this line.", path, line)


def _parse_header(line: bytes, path: str) -> Dump:
    try:
        values = json.loads(line)
        config.check_format(values.pop("papershelf"), path, 1)
        dump = Dump(**values)
        sound = re.fullmatch(r"[0-9a-f]{8,64} \d{4}-\d\d-\d\dT[\d:.]+Z", f"{dump.id} {dump.added}")
        if sound and _DAY.fullmatch(dump.taken) and _DAY.fullmatch(dump.day_added) and isinstance(dump.name, str):
            return dump
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    raise _damaged(path, 1)


def read_header(root: Path, path: str) -> Dump:
    with open(root / path, "rb") as file:
        return _parse_header(file.readline(limits.MB), path)


class Part:
    """One file. Its lines are parsed only when they are asked for."""

    def __init__(self, root: Path, path: str) -> None:
        self.path = path
        self.data = files.read_bytes(root / path, limits.DUMP_BYTES, path)
        self._lines = self.data.split(b"\n")
        self.dump = _parse_header(self._lines[0], path)

    def members(self) -> Iterator[tuple[int, int, str]]:
        """The line, position and paper of each entry."""
        for index, line in enumerate(self._lines):
            if start := _LINE_START.match(line):
                yield index, int(start[1]), start[2].decode()
            elif index and line.strip():
                paper, entry = self.row(index)
                yield index, entry.position, paper

    def row(self, index: int) -> Row:
        try:
            values: dict[str, Any] = json.loads(self._lines[index])
            paper, position = values.pop("paper"), int(values.pop("entry"))
            own: dict[str, Any] = {key: values.pop(key) for key in ("version", "as_of") if key in values}
            if values.pop("year_omitted", False):
                own["yearless_day"] = dates.month_and_day(values["date"])
            values |= {key: tuple(values[key]) for key in LIST_FIELDS if key in values}
            facts = Facts(**values)
            if is_slug(paper) and _DAY.fullmatch(facts.date) and isinstance(facts.title + facts.abstract, str):
                return Row(paper, Entry(facts, self.dump.id, position, **own))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            pass
        raise _damaged(self.path, index + 1)

    def rows(self) -> list[Row]:
        return [self.row(index) for index, _, _ in self.members()]


class History(NamedTuple):
    """The dumps, oldest first, each with the position and paper of its entries."""

    dumps: list[Dump]
    members: dict[str, dict[int, str]]


def read_history(root: Path) -> History:
    dumps: dict[str, Dump] = {}
    members: dict[str, dict[int, str]] = {}
    for path in part_paths(root):
        part = Part(root, path)
        dumps.setdefault(part.dump.id, part.dump)  # Two branches may have ingested one text under two names.
        members.setdefault(part.dump.id, {}).update((position, paper) for _, position, paper in part.members())
    return History(sorted(dumps.values(), key=lambda dump: (dump.added, dump.id)), members)
