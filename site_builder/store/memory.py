"""What `fetch` and `enrich` remember between runs. It is in content/, because CI keeps nothing else."""

import re
from pathlib import Path
from typing import NamedTuple

from site_builder.model.errors import refusal
from site_builder.text import dates
from site_builder.text.decoding import decode

FETCHED = "content/fetched.tsv"
LOOKED_UP = "content/looked-up.tsv"
_HEADERS = {
    FETCHED: "# source\tlast success\tsuccesses",
    LOOKED_UP: "# what enrich could not complete\tlast asked\ttimes asked",
}


class Visit(NamedTuple):
    day: str
    times: int


def read(root: Path, path: str) -> dict[str, Visit]:
    """After a merge of git branches a key may stand twice; the later day counts."""
    found: dict[str, Visit] = {}
    text = decode((root / path).read_bytes(), path).text if (root / path).exists() else ""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            row = re.fullmatch(r"(.+)\t(\d{4}-\d\d-\d\d)\t(\d{1,6})\s*", line)
            try:
                visit = Visit(dates.days_after(row[2] if row else "", 0), int(row[3] if row else ""))
            except ValueError:
                raise refusal("This line is damaged", "Delete it.", path, number) from None
            key = line.rsplit("\t", 2)[0]
            found[key] = max(visit, found.get(key, visit))
    return found


def with_visits(root: Path, path: str, keys: list[str]) -> bytes:
    """The file's new content, with today's visit to each key."""
    visits = read(root, path)
    for key in keys:
        last = visits.get(key, Visit("", 0))
        visits[key] = Visit(dates.today(), last.times + (last.day != dates.today()))
    rows = (f"{key}\t{day}\t{times}" for key, (day, times) in sorted(visits.items()))
    return "".join(f"{line}\n" for line in (_HEADERS[path], *rows)).encode()
