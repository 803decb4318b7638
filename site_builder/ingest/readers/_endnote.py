"""What EndNote's fields mean, in its XML and its tagged text. Many depend on the type of the reference."""

import re
from collections.abc import Mapping
from typing import Any

from site_builder.ingest.readers import _reference
from site_builder.ingest.readers._columns import Joined, known
from site_builder.model.kinds import kind_named

Values = Mapping[str, list[str]]  # By the name of the field's XML element. A text may have several lines.

_NOT_KEPT = {
    "auth-address": "author's address",
    "call-num": "call number",
    "subsidiary-authors": "translators",
    "tertiary-authors": "series editors",
    "translated-title": "translated title",
}
_PUBMED = re.compile(r"\b(?:NLM|PubMed|MEDLINE)\b", re.IGNORECASE)
_ISSN = re.compile(r"\d{4}-?\d{3}[\dXx](?![\d-])")
_CITE_KEY = re.compile(r"[^\W\d][\w:-]*\d\d[\w:-]*")  # "example2020sorting", where a label is "to read".
_LONGEST_CITE_KEY = 200


def fields(values: Values) -> dict[str, Any]:
    def first(*names: str) -> str:
        return next((text for name in names for text in values.get(name, []) if text), "")

    reference_type = first("ref-type").lower()
    kind = kind_named(reference_type)
    container = first("journal", "secondary-title", "full-title", "alt-title" if kind == "article" else "")
    authors, editors = _people(values, "authors"), _people(values, "secondary-authors")
    if reference_type == "conference proceedings" and not container and not authors:  # The volume, not a paper in it.
        kind = "book"
    if reference_type == "edited book" and authors:
        authors, editors = [], authors
    is_from_pubmed = _PUBMED.search(f"{first('remote-database-provider')} {first('remote-database-name')}")
    found = {
        "title": first("title"),
        "authors": authors,
        "editors": [] if kind == "thesis" else editors,
        "abstract": values.get("abstract"),
        "kind": kind,
        "venue": "" if kind in ("book", "thesis", "report") else container,
        "series": container if kind in ("book", "report") and container else first("tertiary-title"),
        "volume": first("volume"),
        "issue": first("number", "issue"),
        "pages": "" if kind in ("book", "thesis") else first("pages"),  # There it is their number.
        "edition": first("edition") if kind in ("book", "chapter", "report") else "",  # Else the day it went online.
        "publisher": first("publisher"),
        "address": first("pub-location"),
        "work_type": first("work-type"),
        "isbn": next((line for line in _lines(values, "isbn") if not _ISSN.match(line)), ""),
        "doi": first("electronic-resource-num"),
        "pmid": first("accession-num") if is_from_pubmed or "PMID" in first("accession-num") else "",
        "links": _lines(values, "urls"),
        "keywords": _keywords(_lines(values, "keywords")),
        "source_notes": [*values.get("research-notes", []), *values.get("notes", [])],
        "retracted": "Retracted Publication" in _lines(values, "notes"),
        "not_kept": [what for name, what in _NOT_KEPT.items() if first(name)],
    }
    return known(found | _reference.dated(first("year"), first("date")) | _label(first("label")))


def _lines(values: Values, name: str) -> list[str]:
    return [line.strip() for text in values.get(name, []) for line in text.splitlines() if line.strip()]


def _people(values: Values, name: str) -> list[object]:
    return list(map(_reference.marked_name, _lines(values, name)))


def _keywords(lines: list[str]) -> list[object]:
    """Commas part keywords only where all stand on one line, since a MeSH heading may hold one."""
    if len(lines) == 1 and "*" not in lines[0]:
        return [Joined(lines[0])]
    return [_without_mesh_marks(keyword.strip()) for line in lines for keyword in line.split(";")]


def _without_mesh_marks(keyword: str) -> str:
    """Only a star tells a heading with subheadings from "input/output"."""
    return _reference.mesh_heading(keyword) if keyword.startswith("*") or "/*" in keyword else keyword


def _label(label: str) -> dict[str, Any]:
    if len(label) <= _LONGEST_CITE_KEY and _CITE_KEY.fullmatch(label):
        return {"cite_key": label}
    return {"tags": [Joined(label)] if label else []}
