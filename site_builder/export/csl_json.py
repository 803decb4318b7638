"""CSL JSON, for reference managers and Pandoc. What it has no variable for goes under `custom`."""

import json
from collections.abc import Iterator
from typing import Any

from site_builder.biblio import names
from site_builder.export._request import Request
from site_builder.model.fields import FIELDS, Facts, Holds
from site_builder.model.paper import Paper
from site_builder.store.papers.cited_facts import exported_facts
from site_builder.view.citing.fields import cell, cite_keys, issuer, kind_of, plain_list, uncited_date, urls

_VARIABLES = {name: field.csl for name, field in FIELDS.items()} | {"degree": "genre", "work_type": "genre"}


def write(request: Request) -> Iterator[str]:
    keys = cite_keys(request.digest.papers, request.digest.settings.cite_keys)
    separator = ""
    yield "["
    for paper in request.papers:
        yield f"{separator}\n  {json.dumps(csl_item(paper, keys.get(paper.slug, paper.slug)), ensure_ascii=False)}"
        separator = ","
    yield "\n]\n"


def csl_item(paper: Paper, key: str) -> dict[str, object]:
    facts = exported_facts(paper)._replace(publisher=issuer(paper.facts))
    item: dict[str, object] = {"id": key}
    custom: dict[str, object] = {}
    cited = facts.as_cited()
    for name, value in facts._replace(date=cited.date).known().items():
        if variable := "number" if name == "issue" and facts.kind == "report" else _VARIABLES[name]:
            item[variable] = _value(name, value, cited)
        elif name != "cited_as":
            custom[name] = value
    item["type"] = kind_of(facts).csl if facts.kind or facts.venue else "article"
    if facts.kind == "manual":  # CSL has no type for it.
        custom["kind"] = facts.kind
    if date := uncited_date(facts):
        custom["date"] = date
    if facts.standing:  # Reference managers ignore `custom`.
        item["note"] = facts.standing.capitalize()
    custom |= _names_as_written(facts)
    if links := urls(facts):
        item["URL"] = links[0]
    return item | {"custom": custom | {"slug": paper.slug, "topics": paper.topic_slugs}}


def _value(name: str, value: Any, facts: Facts) -> object:
    if name in ("authors", "editors"):
        people = [_person(names.with_initials_apart(one)) for one in names.with_parts(value, facts.cited_as)]
        return [*people, {"literal": "others"}] if name == "authors" and facts.more_authors else people
    if name == "date":
        date = {"date-parts": [[int(part) for part in value.split("-")]]}
        return date | {"circa": True} if facts.date_inferred else date
    return plain_list(value) if FIELDS[name].holds is Holds.LIST else cell(name, value)


def _names_as_written(facts: Facts) -> dict[str, object]:
    """Keep the names as they were written, for each list in which initials had to be set apart."""
    lists = {role: names.with_parts(getattr(facts, role), facts.cited_as) for role in ("authors", "editors")}
    return {
        role: list(map(_person, people))
        for role, people in lists.items()
        if any(names.with_initials_apart(one) != one for one in people)
    }


def _person(name: names.Name) -> dict[str, str]:
    return {part: text for part, text in name._asdict().items() if text} if name.given else {"literal": name.family}
