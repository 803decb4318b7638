"""What Web of Science's tags mean, in its plain and its tab-separated text."""

from typing import Any

from site_builder.ingest.readers import _reference
from site_builder.ingest.readers._columns import known
from site_builder.ingest.readers._tagged import Tagged
from site_builder.model.kinds import kind_named

PEOPLE_TAGS = ("AU", "AF", "BA", "BF", "BE", "ED", "CA", "GP")
_NOBODY = "[Anonymous]"
_NOT_KEPT = {"C1": "affiliations", "CR": "cited references", "FU": "grants", "SC": "research areas"}


def fields(record: Tagged) -> dict[str, Any]:
    types = _listed(record, "DT")
    kind = _kind(record.first("PT"), types)
    is_article = kind in ("article", "preprint")
    people = _people(record, "AF", "AU") + [{"literal": group} for group in record.lines("CA")]
    year, day = record.first("PY"), record.first("PD")
    if not year:  # Early access: it is in no issue yet.
        year, day = record.first("EY"), record.first("EA") or day
    found = {
        "title": record.first("TI"),
        "authors": people or (_people(record, "BF", "BA") if kind == "book" else []),
        "editors": _people(record, "BE", "ED"),
        "abstract": record.first("AB"),
        "kind": kind,
        "venue": "" if kind == "book" else record.first("SO", "CT"),
        "series": record.first("SE"),
        "volume": record.first("VL"),
        "issue": record.first("IS"),
        "first_page": record.first("BP"),
        "last_page": record.first("EP"),
        "article_number": record.first("AR"),
        "doi": record.first("DI") or (record.first("D2") if kind == "book" else ""),  # D2 is the whole book's.
        "pmid": record.first("PM"),
        "isbn": record.first("BN"),
        "publisher": record.first("PU"),
        "address": "" if is_article else record.first("PI"),
        "keywords": _listed(record, "DE") + _listed(record, "ID"),
        "retracted": "Retracted Publication" in types,
        "not_kept": [f"{what} ({tag})" for tag, what in _NOT_KEPT.items() if record.first(tag)],
    }
    return known(found | _reference.dated(year, day))


def _listed(record: Tagged, tag: str) -> list[str]:
    return [item.strip() for item in record.first(tag).split(";") if item.strip()]


def _people(record: Tagged, *tags: str) -> list[dict[str, str]]:
    """Under the first of the tags that has any."""
    names = next(filter(None, map(record.lines, tags)), [])
    return [{"person": name} for name in names if name != _NOBODY]


def _kind(publication_type: str, document_types: list[str]) -> str:
    named = kind_named(";".join(document_types))
    if named in ("chapter", "book", "preprint", "thesis"):
        return named
    if publication_type == "J":  # Also where the article was first a talk.
        return "article"
    return "conference" if publication_type == "C" or "Proceedings Paper" in document_types else ""
