"""RIS, for reference managers. What it has no tag for goes into notes, from which Papershelf reads it back."""

from collections.abc import Iterator
from typing import Any

from site_builder.export._cells import cell, cite_keys, issuer, kind_of, list_cell
from site_builder.export._request import Request
from site_builder.model.fields import FIELDS, IDENTIFIERS, Facts
from site_builder.text import names

_NOTE = "N1"


def write(request: Request) -> Iterator[str]:
    keys = cite_keys(request.digest.papers, request.digest.settings.cite_keys)
    for paper in request.papers:
        facts = paper.facts._replace(publisher=issuer(paper.facts))
        lines = [("TY", kind_of(facts).ris), ("ID", keys.get(paper.slug, paper.slug))]
        for name, value in facts.known().items():
            lines += _lines(name, value, facts)
        lines.append((_NOTE, f"Slug: {paper.slug}"))
        if paper.memberships:
            lines.append((_NOTE, f"Topics: {list_cell(paper.topic_slugs)}"))
        yield "".join(f"{tag}  - {text}\n" for tag, text in lines if text) + "ER  - \n\n"


def _lines(name: str, value: Any, facts: Facts) -> list[tuple[str, str]]:
    """The tags and texts that one field becomes."""
    field = FIELDS[name]
    match name:
        case "kind":  # It opens the record, unless RIS has no type for it.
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
            first, _, last = value.partition("-")
            return [(field.ris, first), ("EP", last)]
        case "arxiv":
            return [(field.ris, IDENTIFIERS[name].url_start + value)]
        case "former_titles":
            return [(_NOTE, f"Former title: {title}") for title in value]
        case "code":
            return [(_NOTE, f"Code: {url}") for url in value]
    if not field.ris:
        return [(_NOTE, f"{name.replace('_', ' ').capitalize()}: {cell(name, value)}")]
    return [(field.ris, item) for item in value] if field.is_list else [(field.ris, cell(name, value))]
