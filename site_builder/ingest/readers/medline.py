"""MEDLINE: PubMed's "PubMed" format and its `.nbib` files for citation managers."""

import re
from typing import Any

from site_builder.ingest.readers import _reference, _tagged
from site_builder.ingest.readers._columns import known
from site_builder.ingest.readers._tagged import Tagged
from site_builder.ingest.readers.base import RawDump, Reader

_DASH = "[-–—]"  # A word processor may have made it longer.
_TAG = re.compile(
    rf"""\ufeff? \s{{0,3}}
         (?= [A-Z\s]{{4}}{_DASH} | [A-Z]{{2,4}}\s{_DASH}\s )  # Padded to four places, unless a web page ate the spaces.
         ([A-Z]{{2,4}}) \s* {_DASH} (?:\s|$)""",
    re.VERBOSE,
)
_SYNTAX = _tagged.Syntax(_TAG, start="PMID", title="TI")
# MEDLINE's other tags are the library's own bookkeeping.
_NOT_KEPT = {
    "AD": "affiliations",
    "COIS": "conflicts of interest",
    "FIR": "investigators",
    "GN": "general notes",
    "GR": "grants",
    "RN": "substances",
    "TT": "original titles",
}


def recognises(text: str) -> bool:
    tags = {found[1] for found in map(_TAG.match, text.lstrip()[:5000].split("\n")) if found}
    return len(tags) > 1 and bool(tags & {"PMID", "OWN"}) and "TY" not in tags  # That is RIS.


def read(text: str, raw: RawDump) -> None:
    all_had_source = None  # PubMed ends each article with its source, so one that lacks it is cut.
    for record in _tagged.records(text, raw, _SYNTAX):
        if "BTI" not in record.tags:
            if record.is_last and all_had_source and "SO" not in record.tags:
                raw.cut_within_entry(record.line)
                return
            all_had_source = all_had_source is not False and "SO" in record.tags
        raw.add(record.line, known(_fields(record)))


def _fields(record: Tagged) -> dict[str, Any]:
    title, book = _reference.pubmed_title(record.first("TI"), record.first("TT")), record.first("BTI")
    publication_types = record.all("PT")
    fields = {
        "title": title,
        "authors": _people(record, "FAU", "AU", group="CN"),
        "editors": _people(record, "FED", "ED"),
        "abstract": record.all("AB") or record.first("OAB"),
        "date": record.first("DP", "DEP"),
        "pmid": record.first("PMID"),
        "doi": next((text for text in record.all("LID", "AID") if text.endswith("[doi]") or "doi.org/" in text), ""),
        "venue": record.first("JT", "TA"),
        "kind": _reference.pubmed_kind(publication_types),
        "volume": record.first("VI"),
        "issue": record.first("IP"),
        "pages": record.first("PG"),
        "article_number": _reference.pubmed_article_number([text.removesuffix(" [pii]") for text in record.all("LID")]),
        "not_kept": [f"{what} ({tag})" for tag, what in _NOT_KEPT.items() if tag in record.tags],
        "keywords": [*map(_reference.mesh_heading, record.all("MH")), *(text.lstrip("*") for text in record.all("OT"))],
        "retracted": "Retracted Publication" in publication_types or "RIN" in record.tags,
    }
    if not book:
        return fields
    return fields | {
        "title": title or book,
        "venue": book if title else "",
        "kind": "chapter" if title else "book",
        "publisher": record.first("PB"),
        "address": record.first("PL"),
        "series": record.first("CTI"),
        "edition": record.first("EN"),
        "isbn": record.first("ISBN"),
    }


def _people(record: Tagged, full: str, short: str, group: str = "") -> list[dict[str, str]]:
    """Since 2002 each person stands twice, in full and with initials."""
    people, previous_tag = [], ""
    for value in record.values:
        if value.tag == group:
            people.append({"literal": value.text})
        elif value.tag == full or (value.tag == short and previous_tag != full):
            people.append({"person": value.text})
        if value.tag in (full, short):
            previous_tag = value.tag
    return people


READER = Reader("medline", recognises, read, order=45, other_names=("nbib", "pubmed"))
