"""CSV and TSV, from reference managers, databases and hand-made sheets."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from site_builder.ingest.readers import columns
from site_builder.ingest.readers.base import Reading, not_a_dump
from site_builder.model import limits
from site_builder.text.repair import strip_inline_tags

_ROWS_ABOVE_HEADER = 30
_GUARDED = re.compile(r"'(?='*[=+\-@])")  # What keeps a spreadsheet from running a cell as a formula.


class _Header(NamedTuple):
    known: int
    line: int
    delimiter: str
    names: list[str]


def _find_header(text: str) -> _Header | None:
    """The row, near the top, in which some delimiter gives the most known names."""
    best = None
    is_markdown = "|" in text[:200_000] and bool(re.search(r"\|[ :]*--|--[ :]*\|", text[:200_000]))
    for number, line in enumerate(text[:200_000].split("\n")[:_ROWS_ABOVE_HEADER]):
        for delimiter in "" if "](" in line or "://" in line else ",\t;|":
            names = next(csv.reader([line[:20_000].replace("\0", "")], delimiter=delimiter, skipinitialspace=True), [])
            known = len({found for name in names if len(name) < 60 and (found := columns.meaning(name))})
            is_prose = any(name.count(" ") > 15 for name in names) and 3 * known < len(names)
            if (
                not is_prose
                and columns.names_papers(name for name in names if len(name) < 60)
                and not (delimiter == "|" and is_markdown)
            ):
                alone = known == 1 and (number > 0 or line.startswith("#"))
                if not alone and (best is None or known > best.known):
                    best = _Header(known, number, delimiter, names)
    return best


def recognises(text: str) -> bool:
    return _find_header(text) is not None


def _rows(lines: list[str], start: int, delimiter: str, width: int) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its line. A quote that never closes costs its own row, and reading goes on at the next line."""
    csv.field_size_limit(2 * limits.AUTHORS_CHARS)
    while start < len(lines):
        first = start
        reader = csv.reader(
            (f"{lines[at]}\n" for at in range(first, len(lines))),
            delimiter=delimiter,
            strict=True,
            skipinitialspace=True,
        )
        try:
            for row in reader:
                yield start + 1, row
                start = first + reader.line_num
            return
        except csv.Error:
            yield start + 1, _lenient_row(lines[start], delimiter, width)
            start += 1


def _lenient_row(line: str, delimiter: str, width: int) -> list[str] | None:
    """A line whose quotes are part of its text, as in `"Why?" A study`."""
    if len(line) > limits.AUTHORS_CHARS or (line.count('"') % 2 and delimiter != "\t"):
        return None
    for row in (line.split(delimiter), next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))):
        if len(row) == width:
            return [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in row]
    return None


def read(text: str, reading: Reading) -> None:
    header = _find_header(text)
    if header is None:
        raise not_a_dump(reading.name, "No header row names a title column", "Add one that has `title` in it.")
    width = len(header.names)
    # In a Web of Science export, DA is the day of the export.
    names = ["" if name == "DA" and "PT" in header.names else name for name in header.names]
    for line, row in _rows(text.replace("\0", "").split("\n"), header.line + 1, header.delimiter, width):
        if row is None:
            reading.skip(
                line, f"a quote in it is not closed, or a cell is over the limit of {limits.FIELD_CHARS:,} characters"
            )
        elif not any(map(str.strip, row)) or row == header.names or _is_remark(row, width):
            continue
        elif width == 1:
            reading.add(line, columns.by_field([(header.names[0], _cell(header.delimiter.join(row)))]))
        elif any(map(str.strip, islice(row, width, None))):
            reading.skip(line, f"it has {len(row)} cells under {width} headers, so a `{header.delimiter}` needs quotes")
        elif (
            len(row) < width
            and not text.endswith("\n")
            and text.endswith(row[-1])
            and line == text.count("\n") + 1
            and 2 * len(row) < width
        ):
            reading.cut_within_entry(line)
        else:
            reading.add(line, columns.by_field(zip(names, map(_cell, row), strict=False)))


def _is_remark(row: list[str], width: int) -> bool:
    """A comment or a sum under the data."""
    alone = not any(map(str.strip, row[1:]))
    return (row[0].startswith("# ") and alone and width > 1) or row[0].strip().lower() in ("total", "totals", "sum")


def _cell(text: str) -> str:
    text = text.strip()
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1]
    return strip_inline_tags(text[1:] if _GUARDED.match(text) else text)
