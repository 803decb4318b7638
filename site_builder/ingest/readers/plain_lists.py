"""Lists with one arXiv identifier, or one title, a line."""

import re
from collections.abc import Iterator

from site_builder.ingest.readers.base import Reading
from site_builder.model.errors import excerpt
from site_builder.text import ids


def _items(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        line = re.sub(r"^(?:[-*•]|\d{1,4}[.)])\s+", "", line.strip())
        if line and not line.startswith(("# ", "## ", "//")) and line != "#":
            yield number, line


def _identifier(line: str) -> str:
    token = re.sub(r"(?i)^arxiv:?\s+", "arXiv:", line[:500].partition(" #")[0]).strip(" \t,;<>\"'")
    return token if " " not in token and "](" not in token and ids.arxiv_in(token)[0] else ""


def recognises_identifiers(text: str) -> bool:
    lines = [line for _, line in _items(text[:20_000]) if line[0] != "#"]
    found = sum(bool(_identifier(line)) for line in lines)
    return (
        found > 0
        and 2 * found >= len(lines)
        and (2 * found > len(lines) or all(len(line) < 30 or _identifier(line) for line in lines))
    )


def read_identifiers(text: str, reading: Reading) -> None:
    for number, line in _items(text):
        if identifier := _identifier(line):
            reading.add(number, {"arxiv": identifier})
        elif line[0] != "#":
            reading.skip(number, f"{excerpt(line)} is not an arXiv identifier or link")


def read_titles(text: str, reading: Reading) -> None:
    for number, line in _items(text):
        reading.add(number, {"arxiv": line} if _identifier(line) else {"title": line})
