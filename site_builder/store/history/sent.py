"""Which edition has gone to which channel. It is in content/, because CI keeps nothing else."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from site_builder import limits
from site_builder.errors import refusal
from site_builder.runtime import files
from site_builder.store.content import Content

FILE = "content/sent.tsv"
ANY = "*"
"""The row (edition, ANY) says that `send --new` has seen that edition, and the row (ANY, ANY) that it has ever run."""

_HEADER = "# edition\tchannel\tday\tstate\tround\tmarks of what is done"
_ROW = re.compile(r"(\S+)\s+(\S+)\s+(\d{4}-\d\d-\d\d)\s+(seen|due|sent)\s+(\d{1,6})((?:\s+\S+)*)")
_CONFLICT_MARKER = re.compile(r"[<|=>]{7}")


class Key(NamedTuple):
    edition: str
    channel: str


class Sending(NamedTuple):
    day: str  # When it was completed, or else when it became due.
    state: str = "due"
    round: int = 1  # Each `--again` starts another.
    marks: frozenset[str] = frozenset()

    @property
    def is_sent(self) -> bool:
        return self.state == "sent"


def read(root: Path) -> dict[Key, Sending]:
    """After a merge of git branches a key may stand twice. Then what either has done counts."""
    record: dict[Key, Sending] = {}
    for key, row in _rows(Content(root).text(FILE, limits.DUMP_BYTES)):
        earlier, later = sorted((row, record.get(key, row)), key=lambda one: (one.round, one.is_sent, one.day))
        is_shared = earlier.round == later.round and not later.is_sent
        record[key] = later._replace(marks=later.marks | earlier.marks) if is_shared else later
    return record


def _rows(text: str) -> Iterator[tuple[Key, Sending]]:
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith("#") and not _CONFLICT_MARKER.match(line):
            yield _row(line, number)


def _row(line: str, number: int) -> tuple[Key, Sending]:
    if row := _ROW.fullmatch(line):
        edition, channel, day, state, round, marks = row.groups()
        with suppress(ValueError):
            day = dt.date.fromisoformat(day).isoformat()
            return Key(edition, channel), Sending(day, state, int(round), frozenset(marks.split()))
    raise refusal(
        "This line is damaged", "Restore it from git. Without it, an edition may be sent twice.", FILE, number
    )


def update(root: Path, changes: Mapping[Key, Sending | None]) -> None:
    """Save rows, or delete those that are None. Only `send` writes this file, so it need not wait for the site."""
    files.refuse_links(root, FILE)
    rows = (
        "\t".join((*key, row.day, row.state, str(row.round), " ".join(sorted(row.marks)))).rstrip()
        for key, row in sorted({**read(root), **changes}.items())
        if row
    )
    files.replace_file(root / FILE, "".join(f"{line}\n" for line in (_HEADER, *rows)).encode())
