"""What `fetch` and `enrich` remember between runs. It is in content/, because CI keeps nothing else."""

import datetime as dt
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from site_builder.errors import refusal
from site_builder.runtime.decoding import decode
from site_builder.store.content import Content

FETCHED = "content/fetched.tsv"
FAILING = "content/failing.tsv"
LOOKED_UP = "content/looked-up.tsv"
_HEADERS = {
    FETCHED: "# source\tlast success\tsuccesses",
    FAILING: "# source\tlast failure\tdays failed in a row",
    LOOKED_UP: "# what enrich has asked for\tlast asked\ttimes asked",
}
_ROW = re.compile(r"(?P<key>.+)\t(?P<day>\d{4}-\d\d-\d\d)\t(?P<times>\d{1,6})\s*")  # "A name\t2025-07-18\t3"


class Visit(NamedTuple):
    """The last day on which something was asked for, and on how many days it has been."""

    day: str
    times: int


NEVER = Visit("", 0)


def read(root: Path, path: str) -> dict[str, Visit]:
    """After a merge of git branches a key may stand twice; the later day counts."""
    if not (root / path).exists():
        return {}
    visits: dict[str, Visit] = {}
    text = decode((root / path).read_bytes(), path).text
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.startswith("#"):
            continue
        try:
            key, visit = _row(line)
        except ValueError:
            raise refusal("This line is damaged", "Delete it.", path, number) from None
        visits[key] = max(visit, visits.get(key, visit))
    return visits


def _row(line: str) -> tuple[str, Visit]:
    """Raise ValueError for a damaged line."""
    row = _ROW.fullmatch(line)
    if not row:
        raise ValueError(line)
    day = dt.date.fromisoformat(row["day"])
    return row["key"], Visit(day.isoformat(), int(row["times"]))


def with_visits(visits: Mapping[str, Visit], days: Mapping[str, str]) -> dict[str, Visit]:
    """Add a visit to each key of `days`, on its day. A second one on that day does not count."""
    new = {key: day for key, day in days.items() if day != visits.get(key, NEVER).day}
    return {**visits, **{key: Visit(day, visits.get(key, NEVER).times + 1) for key, day in new.items()}}


def write(content: Content, path: str, visits: Mapping[str, Visit]) -> None:
    rows = [f"{key}\t{visit.day}\t{visit.times}" for key, visit in sorted(visits.items())]
    content.write(path, "".join(f"{line}\n" for line in (_HEADERS[path], *rows)).encode())
