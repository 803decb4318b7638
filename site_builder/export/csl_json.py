"""CSL JSON, for reference managers and Pandoc. What it has no variable for goes under `custom`."""

import json
from collections.abc import Iterator
from typing import Any

from site_builder.export._cells import cell, urls
from site_builder.export._request import Request
from site_builder.model.fields import FIELDS
from site_builder.model.paper import Paper
from site_builder.text import names

_TYPES = {
    "article": "article-journal",
    "conference": "paper-conference",
    "chapter": "chapter",
    "book": "book",
    "thesis": "thesis",
    "report": "report",
}


def write(request: Request) -> Iterator[str]:
    separator = ""
    yield "["
    for paper in request.papers:
        yield f"{separator}\n  {json.dumps(_item(paper), ensure_ascii=False)}"
        separator = ","
    yield "\n]\n"


def _item(paper: Paper) -> dict[str, object]:
    facts = paper.facts
    item: dict[str, object] = {"id": paper.slug}
    custom: dict[str, object] = {}
    for name, value in facts.known().items():
        if variable := FIELDS[name].csl:
            item[variable] = _value(name, value)
        else:
            custom[name] = value
    item["type"] = _TYPES.get(facts.kind, "document" if facts.venue else "article")
    if links := urls(facts):
        item["URL"] = links[0]
    return item | {"custom": custom | {"slug": paper.slug, "topics": paper.topic_slugs}}


def _value(name: str, value: Any) -> object:
    if name == "authors":
        people = ((name.given, name.family) for name in map(names.parse, value))
        return [{"family": family, "given": given} if given else {"literal": family} for given, family in people]
    if name == "date":
        return {"date-parts": [[int(part) for part in value.split("-")]]}
    return cell(name, value)
