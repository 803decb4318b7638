"""CSV and TSV, from reference managers, databases and hand-made sheets."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from site_builder import limits
from site_builder.ingest.formats.base import RawDump, Reader, line_at, not_a_dump
from site_builder.ingest.shapes.data import sheets

_DELIMITERS = ",\t;"
_ROWS_ABOVE_HEADER = 30
_LONGEST_NAME = 59
_MOST_SPACES_IN_NAME = 15
_PLAIN_NAME = re.compile(r"(?:[^\W\d][\w()/-]{0,30}(?: [\w()/-]{1,20}){0,2})?")
_MARKDOWN_TABLE_RULE = re.compile(r"\|[ :]*--|--[ :]*\||\|[ :]*-[ :]*\|[ :]*-")  # |---|:--|, |-|-|
_QUOTED_CELL = re.compile(r'",(?! )|,"(?! )')
_FORMULA_GUARD = re.compile(r"'(?='*[=+\-@])")  # What keeps a spreadsheet from running a cell as a formula.
_UNREADABLE_ROW = f"a quote in it is not closed, or a cell is over the limit of {limits.FIELD_CHARS:,} characters"


class _Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    known: int  # How many of the names mean something to us.

    @property
    def width(self) -> int:
        return len(self.names)


def recognises(text: str) -> bool:
    return _find_header(text) is not None


def _find_header(text: str) -> _Header | None:
    """The row, near the top, in which some delimiter gives the most known names."""
    head = text[:200_000]
    headers = (header for header in _possible_headers(head) if not _only_speaks_of_columns(header, head))
    return max(headers, key=lambda header: header.known, default=None) or _no_header(head) or _unknown_header(head)


def _only_speaks_of_columns(header: _Header, head: str) -> bool:
    """A sentence such as "Each paper has: year, authors, title" stands above lines that are no rows."""
    if sheets.fields_under(header.names[:1]) != [""]:
        return False
    rows = islice(
        filter(None, (row for _, row in _rows(head.replace("\0", "").split("\n"), header))), _ROWS_ABOVE_HEADER
    )
    widths = list(map(len, rows))
    return header.width > 1 and 2 * widths.count(1) > len(widths)


def _no_header(head: str) -> _Header | None:
    """Rows whose cells are plainly titles and names need none. Commas alone could be those of references."""
    lines = head.replace("\0", "").split("\n", _ROWS_ABOVE_HEADER)[:_ROWS_ABOVE_HEADER]
    delimiter = "\t" if "\t" in lines[0] else "," if _QUOTED_CELL.search(lines[0]) else ""
    if not delimiter:
        return None
    header = _Header(0, delimiter, [""] * len(_split_line(lines[0][:20_000], delimiter)), 0)
    rows = [row for _, row in _rows(lines, header) if row]
    alike = [row for row in rows if len(row) == header.width]
    return header if len(alike) > max(1, 0.8 * len(rows)) and sheets.are_papers(alike) else None


def _unknown_header(head: str) -> _Header | None:
    """A first line of short names above rows as wide as it is, is a header too, whose slots the owner can map."""
    lines = head.replace("\0", "").split("\n", _ROWS_ABOVE_HEADER)[:_ROWS_ABOVE_HEADER]
    for delimiter in _DELIMITERS:
        header = _Header(1, delimiter, _split_line(lines[0][:20_000], delimiter), 0)
        if header.width > 1 and all(map(_PLAIN_NAME.fullmatch, header.names)):
            widths = [len(row) for _, row in _rows(lines, header) if row]
            if widths and widths.count(header.width) > 0.8 * len(widths):
                return header
    return None


def _possible_headers(head: str) -> Iterator[_Header]:
    is_markdown = "|" in head and _MARKDOWN_TABLE_RULE.search(head)
    delimiters = _DELIMITERS if is_markdown else f"{_DELIMITERS}|^"
    for number, line in enumerate(head.split("\n")[:_ROWS_ABOVE_HEADER], 1):
        if "](" in line or "://" in line or line.startswith(("- ", "* ")):  # A header has no links, and is no bullet.
            continue
        for delimiter in delimiters:
            if header := _as_header(number, line, delimiter):
                yield header


def _as_header(number: int, line: str, delimiter: str) -> _Header | None:
    names = _split_line(line[:20_000].replace("\0", ""), delimiter)
    short_names = [name for name in names if len(name) <= _LONGEST_NAME]
    known = sheets.known_columns(short_names)
    if not known:
        return None
    is_prose = any(name.count(" ") > _MOST_SPACES_IN_NAME for name in names) and known < len(names) / 3
    is_stray_word = known == 1 and (number > 1 or line.startswith("#"))
    return None if is_prose or is_stray_word else _Header(number, delimiter, names, known)


def _split_line(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def read(text: str, raw: RawDump) -> None:
    header = _find_header(text)
    if header is None:
        raise not_a_dump(raw.name, "No header row names a title column", "Add one that has `title` in it.")
    sheet, width = sheets.Sheet(header.names, raw), header.width
    for line, row in _rows(text.replace("\0", "").split("\n"), header):
        if row is None:
            sheet.raw.skip(line, _UNREADABLE_ROW)
        elif _is_empty(row) or row == header.names or (width > 1 and sheets.is_remark(row)):
            continue
        elif width == 1:  # A comma in a lone column of titles parts nothing.
            sheet.add(line, [_cell(header.delimiter.join(row))])
        elif not _is_empty(row[width:]):
            mark = "tab" if header.delimiter == "\t" else f"`{header.delimiter}`"
            sheet.raw.skip(line, f"it has {len(row)} cells under {width} headers, so a {mark} needs quotes")
        elif len(row) < width / 2 and _breaks_off(text, line, row):
            sheet.raw.cut_within_entry(line)
        else:
            sheet.add(line, [cell and _cell(cell) for cell in row])
    sheet.read()


def _rows(lines: list[str], header: _Header) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its line. A quote that never closes costs its own row, and reading goes on at the next line."""
    csv.field_size_limit(2 * limits.AUTHORS_CHARS)
    lines_done = header.line
    while lines_done < len(lines):
        start = lines_done
        rest = (f"{lines[index]}\n" for index in range(start, len(lines)))
        rows = csv.reader(rest, delimiter=header.delimiter, strict=True, skipinitialspace=True)
        try:
            for row in rows:
                yield lines_done + 1, row
                lines_done = start + rows.line_num
            return
        except csv.Error:
            yield lines_done + 1, _lenient_row(lines[lines_done], header)
            lines_done += 1


def _lenient_row(line: str, header: _Header) -> list[str] | None:
    """A line whose quotes are part of its text, as in `"Why?" A study`."""
    has_unpaired_quote = line.count('"') % 2 == 1
    if len(line) > limits.AUTHORS_CHARS or (has_unpaired_quote and header.delimiter != "\t"):
        return None
    for row in (line.split(header.delimiter), _split_line(line, header.delimiter)):
        if len(row) == header.width:
            return [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in row]
    return None


def _is_empty(cells: list[str]) -> bool:
    return not any(map(str.strip, cells))


def _breaks_off(text: str, line: int, row: list[str]) -> bool:
    """Whether the text ends in this row, without a line ending."""
    return not text.endswith("\n") and text.endswith(row[-1]) and line == line_at(text, len(text))


def _cell(text: str) -> str:
    text = text.strip()
    if text.startswith('="') and text.endswith('"'):  # ="0704.0001" keeps a spreadsheet from seeing a number.
        return text.removeprefix('="').removesuffix('"')
    if _FORMULA_GUARD.match(text):
        text = text.removeprefix("'")
    return text


READER = Reader("csv", recognises, read, order=80, other_names=("tsv",), may_be_empty=True)
