"""JSON Lines and CSV."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from site_builder.export.record import Exported, one_cell
from site_builder.model.paper import NO_FACTS

_FORMULA_START = re.compile(r"'*[=+\-@\t\r]")


def values(paper: Exported) -> dict[str, Any]:
    """The keys of a JSON Lines export; a text that is unknown is null."""
    facts = {key: None if value == "" and key != "abstract" else value for key, value in paper.facts._asdict().items()}
    sources = [source._asdict() for source in paper.sources]
    more = {"author_count": paper.facts.head_count, "topics": paper.topics, "sources": sources, "notes": paper.notes}
    return {"slug": paper.slug} | facts | more


def json_lines(papers: Sequence[Exported]) -> Iterator[str]:
    return (json.dumps(values(paper), ensure_ascii=False) + "\n" for paper in papers)


def _cell(key: str, value: object) -> str:
    if key == "former_titles" and isinstance(value, tuple) and len(value) > 1:
        value = json.dumps(value, ensure_ascii=False)
    elif isinstance(value, (tuple, list)):
        value = " ".join(value) if key in ("code", "links") else one_cell(value)
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    return f"'{text}" if _FORMULA_START.match(text) else text


def comma_separated(papers: Sequence[Exported]) -> Iterator[str]:
    keys = [key for key in values(Exported("", NO_FACTS)) if key not in ("sources", "notes")]
    yield ",".join(keys) + "\r\n"
    for paper in papers:
        line, row = io.StringIO(), values(paper)
        # All in quotes: a spreadsheet that splits at semicolons must not find a formula inside a cell.
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(_cell(key, row[key]) for key in keys)
        yield line.getvalue()
