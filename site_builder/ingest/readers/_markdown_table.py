"""The papers in a Markdown table."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from site_builder.ingest.readers import _columns
from site_builder.ingest.readers._citation import details, split_title
from site_builder.ingest.readers._markdown_spans import Span, is_paper_url, line_of, plain, spans_of, urls_of
from site_builder.ingest.readers.base import Record
from site_builder.text import links

if TYPE_CHECKING:
    from markdown_it.token import Token

_VAGUE_FIELDS = ("kind", "code", "id")  # In such a table they hold tags, link texts and row numbers.

_Cell = list[Span]


class _Row(NamedTuple):
    line: int
    cells: list[_Cell]


def papers_in_table(tokens: Sequence["Token"]) -> Iterator[Record]:
    header, *rows = _rows(tokens)
    names = [_column_name(plain(cell)) for cell in header.cells]
    title_columns = _title_columns(names)
    for row in rows:
        column = _column_with_title(row.cells, title_columns)
        if column is None:
            continue
        if fields := _paper_in_row(row.cells, names, column):
            yield Record(row.line, fields)


def _rows(tokens: Sequence["Token"]) -> list[_Row]:
    rows = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append(_Row(line_of(token), []))
        elif token.type == "inline":
            rows[-1].cells.append(spans_of(token))
    return rows


def _column_name(heading: str) -> str:
    if not _columns.meaning(heading) and re.search("(?i)title|paper", heading):  # "Title & Authors"
        return "title"
    return heading


def _title_columns(names: list[str]) -> list[int]:
    """The one with the most telling name first."""
    ranks = {}
    for column, name in enumerate(names):
        meaning = _columns.meaning(name)
        if meaning and meaning.field == "title":
            ranks[column] = meaning.rank
    return sorted(ranks, key=lambda column: ranks[column])


def _column_with_title(cells: list[_Cell], title_columns: list[int]) -> int | None:
    """A title column that holds more than a [pdf] link, or else any in which several words link to a paper."""
    for column in title_columns:
        if not _is_only_labels(cells[column]):
            return column
    for column, cell in enumerate(cells):
        if any(span.url and is_paper_url(span.url) and span.text.count(" ") > 1 for span in cell):
            return column
    return None


def _is_only_labels(cell: _Cell) -> bool:
    return all(span.is_label for span in cell)


def _paper_in_row(cells: list[_Cell], names: list[str], title_column: int) -> dict[str, Any] | None:
    title, around = split_title(cells[title_column], whole_cell=True)
    if not re.search(r"\w", title):
        return None
    texts = [(name, _cell_text(cell, name)) for name, cell in zip(names, cells, strict=True)]
    fields = details(around) | _columns.by_field(texts)
    for vague in _VAGUE_FIELDS:
        fields.pop(vague, None)
    urls = [url for cell in cells for url in urls_of(cell)]
    has_details = names[title_column].lower() != "name" and len(fields) > 1
    links_beyond_code = not all(map(links.is_code, urls))
    if any(map(is_paper_url, urls)) or (_columns.names_papers(names) and (has_details or links_beyond_code)):
        return fields | {"title": title, "links": urls}
    return None


def _cell_text(cell: _Cell, column_name: str) -> str:
    """A link called "paper" or "arXiv" is neither a title nor a venue."""
    meaning = _columns.meaning(column_name)
    if meaning and meaning.field in ("title", "venue") and _is_only_labels(cell):
        return ""
    return plain(cell)
