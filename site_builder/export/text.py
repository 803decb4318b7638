"""A formatted bibliography in plain text, with one reference a line."""

import re
from collections.abc import Iterator
from typing import Any

from site_builder.biblio import names, pages
from site_builder.biblio.tex.plain import readable
from site_builder.export._request import Request
from site_builder.export.csl_json import csl_item
from site_builder.model.paper import Paper
from site_builder.view import wording
from site_builder.view.citing import csl
from site_builder.view.citing.fields import address_of

_PARTICLES = re.compile(rf"(?P<particles>(?:{names.SMALL_WORD} )+)(?P<family>.+)")
_NOT_CITED = ("custom", "abstract", "keyword", "note", "citation-key", "title-short")


def write(request: Request) -> Iterator[str]:
    """A style that numbers its references has them in the order of the edition, or else of their authors."""
    digest = request.digest
    style = csl.load_style(request.style or "apa", digest.language.tag)
    items = {paper.slug: _item(paper) for paper in request.papers}
    papers = sorted(request.papers, key=lambda paper: _by_authors(items[paper.slug]))
    if request.edition:
        papers = [paper for number in request.edition.papers if (paper := digest.papers[number]).slug in items]
    standings = {paper.slug: wording.standing(paper.facts, digest.language) for paper in papers}
    for slug, reference in csl.bibliography(style, [items[slug] for slug in standings]):
        yield f"{reference} [{standings[slug]}]\n" if standings[slug] else f"{reference}\n"


def _item(paper: Paper) -> dict[str, Any]:
    facts = paper.facts
    item: dict[str, Any] = {key: value for key, value in csl_item(paper, paper.slug).items() if key not in _NOT_CITED}
    for key in item.keys() & {"title", "container-title", "collection-title"}:
        item[key] = readable(item[key])
    for role in item.keys() & {"author", "editor"}:
        item[role] = [_person(one) for one in item[role] if one != {"literal": "others"}]
    item[csl.HAS_MORE_AUTHORS] = facts.has_authors_beyond(len(facts.authors))
    if facts.pages:
        item["page"] = pages.in_full(facts.pages)
    if not facts.venue and (facts.kind == "preprint" or (facts.arxiv and facts.kind in ("", "article"))):
        item["type"] = "article"  # CSL calls a preprint so.
        if facts.arxiv:
            item |= {"publisher": "arXiv", "number": f"arXiv:{facts.arxiv}"}
    elif facts.kind == "preprint":
        item |= {"type": "article", "publisher": item.pop("container-title")}
    elif not facts.kind:
        item["type"] = "article-journal" if facts.venue else "document"
    if "URL" not in item and not facts.doi and facts.pmid:
        item["URL"] = address_of("pmid", facts.pmid)
    return item


def _person(parts: dict[str, str]) -> dict[str, str]:
    if "literal" in parts:
        return parts
    if names.is_east_asian(parts["family"]):  # Such a name has no initials.
        return {"literal": names.Name(**parts).spoken}
    found = _PARTICLES.fullmatch(parts["family"])
    return parts | {"non-dropping-particle": found["particles"].strip(), "family": found["family"]} if found else parts


def _by_authors(item: dict[str, Any]) -> list[str]:
    people = (" ".join(one.get(part, "") for part in ("literal", "family", "given")) for one in item.get("author", ()))
    return [csl.sort_key(text) for text in (*people, item["title"])]
