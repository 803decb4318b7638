"""A list with one arXiv identifier or link a line."""

from site_builder.ingest.readers._list_lines import listed_lines, lone_identifier
from site_builder.ingest.readers.base import RawDump, Reader
from site_builder.model.errors import excerpt

_LONGEST_TYPO = 29  # A longer line that is no identifier is not meant as one.


def recognises(text: str) -> bool:
    lines = [line for _, line in listed_lines(text[:20_000]) if not line.startswith("#")]
    others = [line for line in lines if not lone_identifier(line)]
    identifiers = len(lines) - len(others)
    if identifiers == len(others):
        return identifiers > 0 and all(len(line) <= _LONGEST_TYPO for line in others)
    return identifiers > len(others)


def read(text: str, raw: RawDump) -> None:
    for number, line in listed_lines(text):
        if identifier := lone_identifier(line):
            raw.add(number, {"arxiv": identifier})
        elif not line.startswith("#"):
            raw.skip(number, f"{excerpt(line)} is not an arXiv identifier or link")


READER = Reader("ids", recognises, read, order=70)
