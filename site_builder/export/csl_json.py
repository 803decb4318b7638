"""CSL JSON, for reference managers and Pandoc. What it has no variable for goes under `custom`."""

import json
from collections.abc import Iterator
from typing import Any

from site_builder.export._cells import cell, cite_keys, issuer, urls
from site_builder.export._request import Request
from site_builder.model.fields import FIELDS, Facts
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
    keys = cite_keys(request.digest.papers, request.digest.settings.cite_keys)
    separator = ""
    yield "["
    for paper in request.papers:
        yield f"{separator}\n  {json.dumps(_item(paper, keys.get(paper.slug, paper.slug)), ensure_ascii=False)}"
        separator = ","
    yield "\n]\n"


def _item(paper: Paper, key: str) -> dict[str, object]:
    facts = paper.facts._replace(publisher=issuer(paper.facts))
    item: dict[str, object] = {"id": key}
    custom: dict[str, object] = {}
    for name, value in facts.known().items():
        if variable := FIELDS[name].csl or ("genre" if name == "degree" else ""):
            item[variable] = _value(name, value, facts)
        elif name != "cited_as":
            custom[name] = value
    item["type"] = _TYPES.get(facts.kind, "document" if facts.venue else "article")
    if links := urls(facts):
        item["URL"] = links[0]
    return item | {"custom": custom | {"slug": paper.slug, "topics": paper.topic_slugs}}


def _value(name: str, value: Any, facts: Facts) -> object:
    if name in ("authors", "editors"):
        return list(map(_person, names.with_parts(value, facts.cited_as)))
    if name == "date":
        date = {"date-parts": [[int(part) for part in value.split("-")]]}
        return date | {"circa": True} if facts.date_inferred else date
    return cell(name, value)


def _person(name: names.Name) -> dict[str, str]:
    return {part: text for part, text in name._asdict().items() if text} if name.given else {"literal": name.family}
