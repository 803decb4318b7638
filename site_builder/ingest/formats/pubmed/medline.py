"""Read MEDLINE: PubMed's "PubMed" format and its `.nbib` files for citation managers."""

import re
from typing import Any

from site_builder.biblio.identifiers import is_doi_link
from site_builder.biblio.placeholders import known
from site_builder.ingest.formats._shared import tagged
from site_builder.ingest.formats._shared.tagged import Tagged
from site_builder.ingest.formats.base import RawDump, Reader

_DASH = "[-–—]"  # A word processor may have made it longer.
_TAG = re.compile(
    rf"""\ufeff? \s{{0,3}}
         (?= [A-Z\s]{{4}}{_DASH} | [A-Z]{{2,4}}\s{_DASH}\s )  # Padded to four places, unless a web page ate the spaces.
         ([A-Z]{{2,4}}) \s* {_DASH} (?:\s|$)""",
    re.VERBOSE,
)
_SYNTAX = tagged.Syntax(_TAG, start="PMID", title="TI")
_ARTICLE_NUMBER = re.compile(r"[A-Za-z]{0,6}\d{1,8}")  # "e57443", but not Elsevier's "S0140-6736(20)30183-5".
# MEDLINE's other tags are the library's own bookkeeping.
_OWN_KEYS = {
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
    for entry in tagged.entries(text, raw, _SYNTAX):
        if "BTI" not in entry.tags:
            if entry.is_last and all_had_source and "SO" not in entry.tags:
                raw.cut_within_entry(entry.line)
                return
            all_had_source = all_had_source is not False and "SO" in entry.tags
        raw.add(entry.line, known(_fields(entry)))


def _fields(entry: Tagged) -> dict[str, Any]:
    title, book = title_of(entry.first("TI"), entry.first("TT")), entry.first("BTI")
    publication_types = entry.all("PT")
    fields = {
        "title": title,
        "authors": _people(entry, "FAU", "AU", group="CN"),
        "editors": _people(entry, "FED", "ED"),
        "abstract": entry.all("AB") or entry.first("OAB"),
        "date": entry.first("DP", "DEP"),
        "pmid": entry.first("PMID"),
        "doi": next((text for text in entry.all("LID", "AID") if text.endswith("[doi]") or is_doi_link(text)), ""),
        "venue": entry.first("JT", "TA"),
        "kind": kind_of(publication_types),
        "volume": entry.first("VI"),
        "issue": entry.first("IP"),
        "pages": entry.first("PG"),
        "article_number": article_number([text.removesuffix(" [pii]") for text in entry.all("LID")]),
        "extra": {what: entry.all(tag) for tag, what in _OWN_KEYS.items() if tag in entry.tags},
        "keywords": [*map(tagged.mesh_heading, entry.all("MH")), *(text.lstrip("*") for text in entry.all("OT"))],
        "retracted": "Retracted Publication" in publication_types or "RIN" in entry.tags,
    }
    if not book:
        return fields
    return fields | {
        "title": title or book,
        "venue": book if title else "",
        "kind": "chapter" if title else "book",
        "publisher": entry.first("PB"),
        "address": entry.first("PL"),
        "series": entry.first("CTI"),
        "edition": entry.first("EN"),
        "isbn": entry.first("ISBN"),
    }


def _people(entry: Tagged, full: str, short: str, group: str = "") -> list[dict[str, str]]:
    """Since 2002 each person stands twice, in full and with initials."""
    people, previous_tag = [], ""
    for value in entry.values:
        if value.tag == group:
            people.append({"literal": value.text})
        elif value.tag == full or (value.tag == short and previous_tag != full):
            people.append({"person": value.text})
        if value.tag in (full, short):
            previous_tag = value.tag
    return people


def title_of(english: str, original: str) -> str:
    return original if original and english.lower().strip("[].") in ("", "not available") else english


def kind_of(publication_types: list[str]) -> str:
    return "preprint" if "Preprint" in publication_types else "article"


def article_number(locations: list[str]) -> str:
    """Return the article number among PubMed's "pii" identifiers, or ""."""
    return next(filter(_ARTICLE_NUMBER.fullmatch, locations), "")


READER = Reader("medline", recognises, read, order=44, other_names=("nbib", "pubmed"))
