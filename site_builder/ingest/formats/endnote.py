"""Read EndNote's XML, which Mendeley, Zotero and review tools write too, and its tagged text (`.enw`, Refer).

Both have the same fields, many of which depend on the type of the reference.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

from site_builder.biblio.identifiers import ISSN
from site_builder.biblio.placeholders import known
from site_builder.ingest.formats._shared import left_over, managers, tagged, xml
from site_builder.ingest.formats._shared.columns import PERSONAL_KINDS, Joined, bare
from site_builder.ingest.formats._shared.tagged import Tagged
from site_builder.ingest.formats._shared.xml import marked_text
from site_builder.ingest.formats.base import RawDump, Reader
from site_builder.model.kinds import kind_named

Values = Mapping[str, list[str]]  # By the name of the field's XML element. A text may have several lines.

_LEFT_OVER = {
    "auth-address": "affiliations",
    "call-num": "call number",
    "subsidiary-authors": "translators",
    "tertiary-authors": "series editors",
    "translated-title": "translated title",
}
_PUBMED = re.compile(r"\b(?:NLM|PubMed|MEDLINE)\b", re.IGNORECASE)
_CITE_KEY = re.compile(r"[^\W\d][\w:-]*\d\d[\w:-]*")  # "example2020sorting", where a label is "to read".
_LONGEST_CITE_KEY = 200

_OWN_ELEMENT = re.compile(r"<(?:ref-type|rec-number|source-app|contributors|titles)[\s>]")
# Fields that are not children of the entry.
_PATHS = {
    "title": "titles/title",
    "secondary-title": "titles/secondary-title",
    "tertiary-title": "titles/tertiary-title",
    "short-title": "titles/short-title",
    "alt-title": "titles/alt-title",
    "full-title": "periodical/full-title",
    "authors": "contributors/authors/author",
    "secondary-authors": "contributors/secondary-authors/author",
    "tertiary-authors": "contributors/tertiary-authors/author",
    "subsidiary-authors": "contributors/subsidiary-authors/author",
    "translated-title": "titles/translated-title",
    "year": "dates/year",
    "date": "dates/pub-dates/date",
    "keywords": "keywords/keyword",
    "urls": "urls/*/url",
}
_TYPE_NUMBERS = {
    "5": "Book Section",
    "6": "Book",
    "10": "Conference Proceedings",
    "17": "Journal Article",
    "26": "Personal Communication",
    "27": "Report",
    "28": "Edited Book",
    "32": "Thesis",
    "47": "Conference Paper",
}

_TAG = re.compile(r"[\ufeff \t]{0,8}%([^\sa-z%])(?:\s|$)")
_SYNTAX = tagged.Syntax(_TAG, start="0", title="T")
_ELEMENT_OF_TAG = {
    "0": "ref-type",
    "7": "edition",
    "8": "date",
    "9": "work-type",
    "A": "authors",
    "B": "secondary-title",
    "C": "pub-location",
    "D": "year",
    "E": "secondary-authors",
    "F": "label",
    "I": "publisher",
    "J": "journal",
    "K": "keywords",
    "M": "accession-num",
    "N": "number",
    "P": "pages",
    "R": "electronic-resource-num",
    "S": "tertiary-title",
    "T": "title",
    "U": "urls",
    "V": "volume",
    "W": "remote-database-provider",
    "X": "abstract",
    "Z": "notes",
    "L": "call-num",
    "Q": "translated-title",
    "Y": "tertiary-authors",
    "!": "short-title",
    "+": "auth-address",
    "?": "subsidiary-authors",
    "@": "isbn",
    "<": "research-notes",
    "~": "remote-database-name",
}
_SENTENCE_ENDS = tuple(".!?。)]\"'”")


def _fields(values: Values) -> dict[str, Any]:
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
        "kind": reference_type if bare(reference_type) in PERSONAL_KINDS else kind,
        "archive": first("call-num", "remote-database-name"),
        "venue": "" if kind in ("book", "thesis", "report") else container,
        "series": container if kind in ("book", "report") and container else first("tertiary-title"),
        "volume": first("volume"),
        "issue": first("number", "issue"),
        "pages": "" if kind in ("book", "thesis") else first("pages"),  # There it is their number.
        "edition": first("edition") if kind in ("book", "chapter", "report") else "",  # Else the day it went online.
        "publisher": first("publisher"),
        "address": first("pub-location"),
        "work_type": first("work-type"),
        "isbn": next((line for line in _lines(values, "isbn") if not ISSN.match(line)), ""),
        "doi": first("electronic-resource-num"),
        "pmid": first("accession-num") if is_from_pubmed or "PMID" in first("accession-num") else "",
        "links": _lines(values, "urls"),
        "keywords": _keywords(_lines(values, "keywords")),
        "source_notes": [*values.get("research-notes", []), *values.get("notes", [])],
        "retracted": "Retracted Publication" in _lines(values, "notes"),
        "short_title": first("short-title"),
        **left_over.as_fields({what: _lines(values, name) for name, what in _LEFT_OVER.items()}),
    }
    return known(found | tagged.dated(first("year"), first("date")) | _label(first("label")))


def _lines(values: Values, name: str) -> list[str]:
    return [line.strip() for text in values.get(name, []) for line in text.splitlines() if line.strip()]


def _people(values: Values, name: str) -> list[object]:
    return list(map(tagged.marked_name, _lines(values, name)))


def _keywords(lines: list[str]) -> list[object]:
    """Commas part keywords only where all stand on one line, since a MeSH heading may hold one."""
    if len(lines) == 1 and "*" not in lines[0]:
        return [Joined(lines[0])]
    return [_without_mesh_marks(keyword.strip()) for line in lines for keyword in line.split(";")]


def _without_mesh_marks(keyword: str) -> str:
    """Only a star tells a heading with subheadings from "input/output"."""
    return tagged.mesh_heading(keyword) if keyword.startswith("*") or "/*" in keyword else keyword


def _label(label: str) -> dict[str, Any]:
    if len(label) <= _LONGEST_CITE_KEY and _CITE_KEY.fullmatch(label):
        return {"cite_key": label}
    return {"own_tags": [Joined(label)] if label else []}


def _recognises_xml(text: str) -> bool:
    return xml.root_name(text) in ("xml", "records") and bool(_OWN_ELEMENT.search(text[:10_000]))


def _read_xml(text: str, raw: RawDump) -> None:
    raw.has_tags_as_keywords = managers.endnote_xml_mixes_tags(text)
    for line, entry in xml.Entries(text, raw, ["record"]):
        raw.add(line, _fields(_xml_values(entry)))


def _xml_values(entry: Element) -> Values:
    values = {child.tag: [marked_text(child)] for child in entry if child.tag not in ("contributors", *_PATHS)}
    values |= {name: list(map(marked_text, entry.iterfind(path))) for name, path in _PATHS.items()}
    if (reference_type := entry.find("ref-type")) is not None:
        written = xml.text_of(reference_type)
        values["ref-type"] = [reference_type.get("name") or _TYPE_NUMBERS.get(written, written)]
    return values


def _recognises_tagged(text: str) -> bool:
    """The first lines must be tagged, since a comment in BibTeX starts with the same sign."""
    lines = list(filter(str.strip, text.lstrip()[:20_000].split("\n")))
    tags = [found[1] if found else "" for found in map(_TAG.match, lines)]
    return ("0" in tags[:5] and bool({"T", "A"} & {*tags})) or ("T" in tags and all(tags[:3]) and "A" in tags)


def _read_tagged(text: str, raw: RawDump) -> None:
    """Nothing closes an entry, so a cut shows only in how the file ends."""
    last_tags: set[str] = set()
    for entry in tagged.entries(text, raw, _SYNTAX):
        last = entry.values[-1]
        if entry.is_last and last_tags and not text.endswith("\n"):
            if last.tag == "X" and not last.text.endswith(_SENTENCE_ENDS):
                raw.cut_within_entry(entry.line)
                return
            if last.tag not in last_tags:
                cause = "The file may be cut off: its last entry ends as no other does"
                raw.warn(entry.line, cause, "Check that paper, or export again.")
        last_tags.add(last.tag)
        raw.add(entry.line, _fields(_tagged_values(entry)))


def _tagged_values(entry: Tagged) -> Values:
    values = defaultdict(list)
    for tag, lines in entry.values:
        if tag in _ELEMENT_OF_TAG:
            values[_ELEMENT_OF_TAG[tag]].append("\n".join(lines).strip())
    return values


XML_READER = Reader("endnote-xml", _recognises_xml, _read_xml, order=17)
TAGGED_READER = Reader("enw", _recognises_tagged, _read_tagged, order=48, other_names=("endnote", "refer"))
