"""RIS, for reference managers. What it has no tag for goes into notes, from which Papershelf reads it back."""

from collections.abc import Iterator
from typing import Any

from site_builder.biblio import names, pages
from site_builder.export._request import Request
from site_builder.model.fields import FIELDS, Facts
from site_builder.store.papers.cited_facts import exported_facts
from site_builder.view.citing.fields import address_of, cell, cite_keys, issuer, kind_of, list_cell, uncited_date

_NOTE = "N1"


def write(request: Request) -> Iterator[str]:
    keys = cite_keys(request.digest.papers, request.digest.settings.cite_keys)
    for paper in request.papers:
        facts = exported_facts(paper)._replace(publisher=issuer(paper.facts))
        lines = [("TY", kind_of(facts).ris), ("ID", keys.get(paper.slug, paper.slug))]
        for name, value in facts._replace(date=facts.as_cited().date).known().items():
            lines += _lines(name, value, facts)
        if date := uncited_date(facts):
            lines.append((_NOTE, f"Date: {date}"))
        lines.append((_NOTE, f"Slug: {paper.slug}"))
        if paper.memberships:
            lines.append((_NOTE, f"Topics: {list_cell(paper.topic_slugs)}"))
        yield "".join(f"{tag}  - {text}\n" for tag, text in lines if text) + "ER  - \n\n"


def _lines(name: str, value: Any, facts: Facts) -> list[tuple[str, str]]:
    """List the tags and texts that one field becomes."""
    field = FIELDS[name]
    match name:
        case "kind":  # It opens the entry, unless RIS has no type for it.
            return [(_NOTE, f"Kind: {value}")] if value == "manual" else []
        case "cited_as":  # It shows in the names.
            return []
        case "more_authors":
            return [(FIELDS["authors"].ris, "et al.")]
        case "authors" | "editors":
            return [(field.ris, person.family_first) for person in names.with_parts(value, facts.cited_as)]
        case "degree" | "work_type":
            return [("M3", value)]
        case "source_notes":
            return [("RN", note) for note in value]
        case "date":
            year, has_month, _ = value.partition("-")
            return [("PY", year), (field.ris, value.replace("-", "/") if has_month else "")]
        case "pages":
            first, last = pages.first_and_last(value)
            is_exact = value in (first, f"{first}-{last}")
            return [(field.ris, first), ("EP", last), (_NOTE, "" if is_exact else f"Pages: {value}")]
        case "arxiv":
            return [(field.ris, address_of(name, value))]
        case "former_titles":
            return [(_NOTE, f"Former title: {title}") for title in value]
        case "code":
            return [(_NOTE, f"Code: {url}") for url in value]
    if not field.ris:
        return [(_NOTE, f"{name.replace('_', ' ').capitalize()}: {cell(name, value)}")]
    return [(field.ris, item) for item in value] if field.is_list else [(field.ris, cell(name, value))]
