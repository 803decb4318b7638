"""Web of Science's tab-separated text, whose header is a row of its tags."""

import re

from site_builder.ingest.readers import _web_of_science
from site_builder.ingest.readers._tagged import Tagged
from site_builder.ingest.readers.base import RawDump, Reader

_HEADER = re.compile(r'[\s\ufeff]*"?PT"?(?:\t"?[A-Z][A-Z0-9]"?){2}')
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def recognises(text: str) -> bool:
    return bool(_HEADER.match(text[:2000]))


def read(text: str, raw: RawDump) -> None:
    """Each line is a row. No quotation mark joins lines, since the service leaves those of a title unescaped."""
    header: list[str] = []
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        cells = list(map(_unquoted, line.split("\t")))
        if not header or _HEADER.match(line):  # Again where exports were joined.
            header = list(map(_unquoted, line.removeprefix("\ufeff").rstrip().split("\t")))
        elif _falls_short(cells, header) and number == len(lines):
            raw.cut_within_entry(number)
        elif _falls_short(cells, header) or any(cells[len(header) :]):
            raw.skip(number, f"it has {len(cells)} cells where the header has {len(header)}; a text may hold a break")
        elif len(cells[0]) > 1:
            raw.skip(number, "it does not start with the letter of its type; a text above may hold a break")
        else:
            raw.add(number, _web_of_science.fields(_record(number, header, cells)))


def _falls_short(cells: list[str], header: list[str]) -> bool:
    """An editor may trim a row's empty cells, but only back to UT, the number that every record has."""
    return len(cells) < len(header) and "UT" not in header[: len(cells)]


def _unquoted(cell: str) -> str:
    """As it was before a spreadsheet saved it."""
    found = _QUOTED.fullmatch(cell.strip())
    return found[1].replace('""', '"') if found else cell.strip()


def _record(line: int, header: list[str], cells: list[str]) -> Tagged:
    record = Tagged(line)
    for tag, cell in zip(header, cells, strict=False):
        record.add(tag, [name.strip() for name in cell.split(";")] if tag in _web_of_science.PEOPLE_TAGS else [cell])
    return record


READER = Reader("wos-tab", recognises, read, order=47)
