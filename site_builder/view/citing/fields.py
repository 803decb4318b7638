"""A paper's fields as the citation formats and CSV write them."""

import json
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from site_builder.model.fields import FIELDS, IDENTIFIERS, Facts, Holds
from site_builder.model.kinds import KINDS, NO_KIND, Kind
from site_builder.model.paper import Paper

_COULD_SEPARATE = re.compile(r"[;|,，、；()\[]| and | & ")
_USABLE_KEY = re.compile(r"[\w:./+!?&;<>()\[\]|*@'`^$-]+", re.ASCII)


def cell(name: str, value: Any) -> str:
    """Write a field's value as one text, for the formats that have no lists, numbers or flags."""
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
    """Join the items with semicolons, or write them as JSON where that could be read in two ways."""
    if any(_COULD_SEPARATE.search(item) for item in items):
        return json.dumps(list(items), ensure_ascii=False)
    return "; ".join(items)


def plain_list(items: Sequence[str]) -> str:
    """Join the items for a field that other tools show. A last semicolon keeps a lone item with commas whole."""
    if any(";" in item or item.startswith("[") for item in items):
        return list_cell(items)
    return "; ".join(items) + (";" if len(items) == 1 and re.search("[,|]", items[0]) else "")


def address_of(name: str, identifier: str) -> str:
    """Return the URL to which an identifier leads. `name` is its field, such as "doi"."""
    return IDENTIFIERS[name].url_start + quote(identifier)


def urls(facts: Facts) -> list[str]:
    """List the paper's page on arXiv and its other links, except those to code."""
    on_arxiv = [address_of("arxiv", facts.arxiv)] if facts.arxiv else []
    return [*on_arxiv, *facts.links]


def lacks_an_address(facts: Facts) -> bool:
    """Whether nothing in its citation would lead to it: no identifier, no link, and no place in print."""
    return not (facts.identifiers() or facts.links or facts.isbn or (facts.venue and (facts.volume or facts.pages)))


def cite_keys(papers: Sequence[Paper], wanted: str) -> dict[str, str]:
    """Map slugs to the cite keys that replace them. Of two papers with one key, the earlier keeps it."""
    if wanted != "source":
        return {}
    keys, taken = {}, {paper.slug for paper in papers}
    for paper in papers:
        key = paper.facts.cite_key
        if _USABLE_KEY.fullmatch(key) and key.lower() not in taken:  # BibTeX ignores their case.
            keys[paper.slug] = key
            taken.add(key.lower())
    return keys


def uncited_date(facts: Facts) -> str:
    """Return the paper's `date` if it is cited with another, so that an ingest of the export can restore it."""
    return "" if facts.as_cited().date == facts.date else facts.date or "n.d."


def issuer(facts: Facts) -> str:
    """RIS and CSL have one field for a book's publisher, a thesis's school and a report's institution."""
    issuers = {"thesis": facts.school, "report": facts.organization, "manual": facts.organization}
    return facts.publisher or issuers.get(facts.kind, "")


def kind_of(facts: Facts) -> Kind:
    return KINDS.get(facts.kind, NO_KIND)
