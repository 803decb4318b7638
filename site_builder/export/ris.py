"""RIS, for reference managers. What it has no tag for goes into notes, from which Papershelf reads it back."""

from collections.abc import Iterator
from typing import Any

from site_builder.export._cells import cell, list_cell
from site_builder.export._request import Request
from site_builder.model.fields import FIELDS, IDENTIFIERS
from site_builder.text import names

_TYPES = {
    "article": "JOUR",
    "conference": "CONF",
    "chapter": "CHAP",
    "book": "BOOK",
    "thesis": "THES",
    "report": "RPRT",
}
_NOTE = "N1"


def write(request: Request) -> Iterator[str]:
    for paper in request.papers:
        lines = [("TY", _TYPES.get(paper.facts.kind, "GEN")), ("ID", paper.slug)]
        for name, value in paper.facts.known().items():
            lines += _lines(name, value)
        if paper.memberships:
            lines.append((_NOTE, f"Topics: {list_cell(paper.topic_slugs)}"))
        yield "".join(f"{tag}  - {text}\n" for tag, text in lines if text) + "ER  - \n\n"


def _lines(name: str, value: Any) -> list[tuple[str, str]]:
    """The tags and texts that one field becomes."""
    field = FIELDS[name]
    match name:
        case "kind":  # It opens the record.
            return []
        case "authors":
            return [(field.ris, _family_first(author)) for author in value]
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


def _family_first(name: str) -> str:
    return names.parse(name).family_first
