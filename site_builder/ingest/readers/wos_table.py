"""Web of Science's tab-separated text, whose header is a row of its tags."""

import re

from site_builder.ingest.readers import _web_of_science
from site_builder.ingest.readers._tagged import Tagged
from site_builder.ingest.readers.base import RawDump, Reader

_HEADER = re.compile(r'\s*"?PT"?(?:\t"?[A-Z][A-Z0-9]"?){2}')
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
        cells = list(map(_unquoted, line.removeprefix("\ufeff").split("\t")))
        if not header or _HEADER.match(line.removeprefix("\ufeff")):  # Again where exports were joined.
            header = list(filter(None, cells))
        elif len(cells) < len(header) and number == len(lines) and not _has_accession_number(header, cells):
            raw.cut_within_entry(number)
        elif any(cells[len(header) :]):
            raw.skip(number, "it has more cells than the header")
        else:
            raw.add(number, _web_of_science.fields(_record(number, header, cells)))


def _has_accession_number(header: list[str], cells: list[str]) -> bool:
    """All that we read comes before that, so a row that reaches it has lost only empty or unused cells."""
    return "UT" in header[: len(cells)]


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
