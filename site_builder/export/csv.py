"""CSV, for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterator

from site_builder.export._request import Request
from site_builder.model.fields import FIELDS
from site_builder.model.own_fields import OwnField, OwnType
from site_builder.model.paper import Paper
from site_builder.store.papers.cited_facts import exported_facts
from site_builder.store.papers.own_values import as_line
from site_builder.view.citing.fields import cell, list_cell

_FORMULA_START = re.compile(r"'*[=+\-@\t\r]")


def write(request: Request) -> Iterator[str]:
    own = [field.name for field in request.digest.settings.fields]
    yield ",".join(("slug", *FIELDS, "topics", *own)) + "\r\n"
    for paper in request.papers:
        own_cells = (_own_cell(field, paper) for field in request.digest.settings.fields)
        line = io.StringIO()
        # All in quotes: a spreadsheet that splits at semicolons must not find a formula inside a cell.
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow([*map(_as_text, _row(paper)), *own_cells])
        yield line.getvalue()


def _row(paper: Paper) -> list[str]:
    facts = exported_facts(paper)._replace(author_count=paper.facts.head_count)
    cells = {name: cell(name, getattr(facts, name)) for name in FIELDS}
    if len(facts.former_titles) == 1:
        cells["former_titles"] = list_cell(facts.former_titles)
    return [paper.slug, *cells.values(), list_cell(paper.topic_slugs)]


def _own_cell(field: OwnField, paper: Paper) -> str:
    """A negative number is no formula, and stays a number."""
    text = as_line(field, paper.values_in(field.name))
    return text if field.type is OwnType.NUMBER else _as_text(text)


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if _FORMULA_START.match(cell) else cell
