"""A field's value as one text, for the formats that have no lists, numbers or flags."""

import json
import re
from collections.abc import Sequence
from typing import Any

from site_builder.model.fields import FIELDS, IDENTIFIERS, Facts, Holds
from site_builder.model.kinds import KINDS, NO_KIND, Kind
from site_builder.model.paper import Paper

_COULD_SEPARATE = re.compile(r"[;|,，、；()\[]| and | & ")
_USABLE_KEY = re.compile(r"[\w:./+!?&;<>()\[\]|*@'`^$-]+", re.ASCII)


def cell(name: str, value: Any) -> str:
    if value is None:
        return ""
    if name in ("former_titles", "source_notes"):  # These may hold any separator.
        return json.dumps(value, ensure_ascii=False) if value else ""
    match FIELDS[name].holds:
        case Holds.LIST:
            return list_cell(value)
        case Holds.URLS:
            return " ".join(value)
        case Holds.FLAG:
            return "true" if value else "false"
        case _:
            return str(value)


def list_cell(items: Sequence[str]) -> str:
    """Separated by semicolons, or as JSON where that could be read in two ways."""
    if any(_COULD_SEPARATE.search(item) for item in items):
        return json.dumps(list(items), ensure_ascii=False)
    return "; ".join(items)


def plain_list(items: Sequence[str]) -> str:
    """For a field that other tools show. A last semicolon says that the commas of a lone item part nothing."""
    if any(";" in item or item.startswith("[") for item in items):
        return list_cell(items)
    return "; ".join(items) + (";" if len(items) == 1 and re.search("[,|]", items[0]) else "")


def urls(facts: Facts) -> list[str]:
    """The paper's page on arXiv, and its other links but those to code."""
    on_arxiv = [IDENTIFIERS["arxiv"].url_start + facts.arxiv] if facts.arxiv else []
    return [*on_arxiv, *facts.links]


def cite_keys(papers: Sequence[Paper], wanted: str) -> dict[str, str]:
    """By slug, those that are not the slug. Of two papers with one key, the one that came first keeps it."""
    if wanted != "source":
        return {}
    keys, taken = {}, {paper.slug for paper in papers}
    for paper in papers:
        key = paper.facts.cite_key
        if _USABLE_KEY.fullmatch(key) and key.lower() not in taken:  # BibTeX ignores their case.
            keys[paper.slug] = key
            taken.add(key.lower())
    return keys


def issuer(facts: Facts) -> str:
    """RIS and CSL have one field for a book's publisher, a thesis's school and a report's institution."""
    issuers = {"thesis": facts.school, "report": facts.organization, "manual": facts.organization}
    return facts.publisher or issuers.get(facts.kind, "")


def kind_of(facts: Facts) -> Kind:
    return KINDS.get(facts.kind, NO_KIND)
