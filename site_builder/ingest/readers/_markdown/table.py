"""The papers in a Markdown table."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from site_builder.ingest.readers import _columns
from site_builder.ingest.readers._markdown.details import details
from site_builder.ingest.readers._markdown.items import Item, doubtful
from site_builder.ingest.readers._markdown.references import reference_in
from site_builder.ingest.readers._markdown.spans import (
    MOST_CHARS,
    Span,
    is_paper_url,
    line_of,
    plain,
    spans_of,
    urls_of,
)
from site_builder.ingest.readers._markdown.title import find_title
from site_builder.ingest.readers._markdown.venue_search import venue_of_badges
from site_builder.ingest.readers._markdown.venues import MOST_WORDS_IN_MARK, possible_venue, stated_venue
from site_builder.text import links

if TYPE_CHECKING:
    from markdown_it.token import Token

_VAGUE_FIELDS = ("kind", "code", "id")  # In such a table they hold tags, link texts and row numbers.
_COLUMN_WORDS = {  # For a heading that is more than a field's name: "Title & Authors", "Conf./Journal".
    "title": re.compile("title|paper", re.I),
    "venue": re.compile(r"venue|journal|\bconf(?:erence)?\b|^pub\.?$|^where$|会议|期刊", re.I),
    "date": re.compile(r"^(?:time|when|时间)$|\bdate\b", re.I),
}

_Cell = list[Span]


class _Row(NamedTuple):
    line: int
    cells: list[_Cell]


def papers_in_table(tokens: Sequence["Token"]) -> Iterator[Item]:
    header, *rows = _rows(tokens)
    names = [_column_name(plain(cell)) for cell in header.cells]
    title_columns = _title_columns(names)
    for row in rows:
        column = _column_with_title(row.cells, title_columns)
        cited = row.cells if column is None else [row.cells[column]]
        if reference := next(filter(None, map(reference_in, cited)), None):
            urls = [url for cell in row.cells for url in urls_of(cell)]
            yield Item(row.line, _stated(row.cells, names) | reference | {"links": urls})
        elif column is not None and (fields := _paper_in_row(row.cells, names, column)):
            yield Item(row.line, fields)
        else:
            title = "" if column is None else find_title(row.cells[column], whole_cell=True).title
            yield from doubtful(row.line, title, [span for cell in row.cells for span in cell])


def lists_papers(tokens: Sequence["Token"]) -> bool:
    """Whether a table is a list of papers, and not one paper's facts or results."""
    return any(item.is_paper for item in papers_in_table(tokens))


def _rows(tokens: Sequence["Token"]) -> list[_Row]:
    rows = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append(_Row(line_of(token), []))
        elif token.type == "inline":
            rows[-1].cells.append(spans_of(token))
    return rows


def _column_name(heading: str) -> str:
    if _columns.meaning(heading):
        return heading
    return next((field for field, words in _COLUMN_WORDS.items() if words.search(heading)), heading)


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
    return all(span.is_label or not span.text.strip(" []()/,|\n") for span in cell)


def _paper_in_row(cells: list[_Cell], names: list[str], title_column: int) -> dict[str, Any] | None:
    found = find_title(cells[title_column], whole_cell=True)
    if not re.search(r"[^\W\d]", found.title):
        return None
    fields = details(found.around, cells[title_column]) | _stated(cells, names)
    urls = [url for cell in cells for url in urls_of(cell)]
    has_details = names[title_column].lower() != "name" and len(fields) > 1
    links_beyond_code = not all(map(links.is_code, urls))
    if any(map(is_paper_url, urls)) or (_columns.names_papers(names) and (has_details or links_beyond_code)):
        return _venue_in_any(cells, names, fields) | fields | {"title": found.title, "links": urls}
    return None


def _stated(cells: list[_Cell], names: list[str]) -> dict[str, Any]:
    """What the columns with a field's name say."""
    fields = _columns.by_field((name, _cell_text(cell, name)) for name, cell in zip(names, cells, strict=True))
    return _with_plain_venue({name: value for name, value in fields.items() if name not in _VAGUE_FIELDS})


def _with_plain_venue(fields: dict[str, Any]) -> dict[str, Any]:
    """A venue's column may hold the year too, and a column such as "Published" the venue."""
    if "venue" in fields:
        venue = stated_venue(fields.pop("venue")[:MOST_CHARS])
        return _unless_dated(venue.fields(), fields) | fields
    for key in ("date", "year"):
        if (named := possible_venue(fields.get(key, ""))) and named.is_evident:
            del fields[key]
            return _unless_dated(named.fields(), fields) | fields
    return fields


def _venue_in_any(cells: list[_Cell], names: list[str], fields: dict[str, Any]) -> dict[str, str]:
    """A badge or a link such as "ICLR 2021" tells the venue in any column, and such a text in an unknown one."""
    marks = [span.badge or span.text for cell in cells for span in cell if span.badge or span.url]
    marks += [plain(cell) for cell, name in zip(cells, names, strict=True) if not _columns.meaning(name)]
    venue = venue_of_badges([mark for mark in marks if len(mark.split()) <= MOST_WORDS_IN_MARK])
    return _unless_dated(venue.fields(), fields) if venue else {}


def _unless_dated(found: dict[str, str], fields: dict[str, Any]) -> dict[str, str]:
    """A year of its own column counts before the venue's."""
    return {key: value for key, value in found.items() if key != "date" or "year" not in fields}


def _cell_text(cell: _Cell, column_name: str) -> str:
    """A link called "paper" or "arXiv" is neither a title nor a venue."""
    if _columns.field_under(column_name) in ("title", "venue") and _is_only_labels(cell):
        return ""
    return plain(cell)
