"""Read what a paper's own web page says of it for search engines: `citation_*` tags, Dublin Core or schema.org."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from site_builder.biblio import identifiers
from site_builder.ingest.formats._shared.columns import listed

# Only these parts of a page matter, so no tree is built of it.
_PART = re.compile(
    r"""<!-- .*? (?:-->|\Z)
      | <script\b (?P<script_attributes> [^<>]*+ ) > (?P<script> .*? ) (?:</script|\Z)
      | <meta\s (?P<attributes> (?: [^<>"']++ | "[^"]*+" | '[^']*+' ){1,40}+ ) >""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
_DAY_OR_MONTH_FIRST = re.compile(r"(?:(?:0?\d|1[0-2])[/-]){2}(?P<year>\d{4})")
_OTHER_PREFIX = re.compile(r"^(?:bepress_(?=citation_)|(?P<terms>dcterms[.:]|dc:))")

# The names of the tags for each field, the most telling first.
_CITATION = {
    "title": "title",
    "abstract": "abstract",
    "date": "publication_date date cover_date online_date year",
    "arxiv": "arxiv_id",
    "doi": "doi",
    "pmid": "pmid",
    "isbn": "isbn",
    "venue": "journal_title conference_title conference inbook_title book_title",
    "volume": "volume",
    "issue": "issue",
    "first_page": "firstpage",
    "last_page": "lastpage",
    "publisher": "publisher",
    "school": "dissertation_institution",
    "organization": "technical_report_institution",
}
_KINDS = {
    "conference_title": "conference",
    "conference": "conference",
    "inbook_title": "chapter",
    "dissertation_institution": "thesis",
    "technical_report_institution": "report",
    "journal_title": "article",
}
_DUBLIN_CORE = {
    "title": "dc.title",
    "abstract": "dc.abstract dc.description.abstract dc.description",
    "date": "dc.issued dc.date.issued prism.publicationdate dc.date",
    "venue": "prism.publicationname",
    "volume": "prism.volume",
    "issue": "prism.number",
    "first_page": "prism.startingpage",
    "last_page": "prism.endingpage",
}
_SCHOLARLY_TYPES = ("ScholarlyArticle", "MedicalScholarlyArticle", "Thesis", "Report")

_Tags = Mapping[str, list[str]]


def paper_on(page: str) -> dict[str, Any]:
    """Return the fields of the page's paper, or none. Any page has a title, so that alone never makes it a paper."""
    tags: defaultdict[str, list[str]] = defaultdict(list)
    scripts = []
    for part in _PART.finditer(page):
        if part["attributes"]:
            given = {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(part["attributes"])}
            name = (given.get("name") or given.get("property", "")).strip().lower()
            if content := html.unescape(given.get("content", "")).strip():
                tags[_OTHER_PREFIX.sub(lambda prefix: "dc." if prefix["terms"] else "", name)].append(content)
        elif "ld+json" in (part["script_attributes"] or ""):
            scripts.append(part["script"])
    of_citation, of_core = _citation(tags), _dublin_core(tags)
    if "title" in of_citation:
        return {name: of_core[name] for name in ("authors", "abstract", "date", "doi") if name in of_core} | of_citation
    if "title" in of_core and "authors" in of_core:
        return of_core | of_citation
    return _schema_org(scripts) or {name: of_citation[name] for name in ("doi", "arxiv", "pmid") if name in of_citation}


def _first_values(tags: _Tags, table: Mapping[str, str], prefix: str = "") -> dict[str, Any]:
    values = {
        field: [one for name in names.split() for one in tags.get(prefix + name, ())] for field, names in table.items()
    }
    fields = {field: found[0] for field, found in values.items() if found}
    if unclear := _DAY_OR_MONTH_FIRST.fullmatch(fields.get("date", "")):
        fields["date"] = unclear["year"]
    return fields


def _citation(tags: _Tags) -> dict[str, Any]:
    fields = _first_values(tags, _CITATION, "citation_")
    if authors := tags.get("citation_author") or "; ".join(tags.get("citation_authors", ())).strip("; "):
        fields["authors"] = authors
    if kind := next((kind for name, kind in _KINDS.items() if f"citation_{name}" in tags), ""):
        fields["kind"] = kind
    if keywords := "; ".join(tags.get("citation_keywords", ())):
        fields["keywords"] = keywords
    if pdf := tags.get("citation_pdf_url"):
        fields["links"] = pdf[:1]
    return fields


def _dublin_core(tags: _Tags) -> dict[str, Any]:
    fields = _first_values(tags, _DUBLIN_CORE)
    if authors := tags.get("dc.creator") or tags.get("dc.creator.personalname") or tags.get("dc.contributor.author"):
        fields["authors"] = authors
    named = (one for name in ("prism.doi", "dc.identifier.doi", "dc.identifier") for one in tags.get(name, ()))
    if doi := next(filter(identifiers.starts_with_doi, named), ""):
        fields["doi"] = doi
    return fields


def _schema_org(scripts: list[str]) -> dict[str, Any]:
    """A page that describes several papers is a list, and none of them is its own."""
    works = [one for one in _things(scripts) if any(kind in _SCHOLARLY_TYPES for kind in listed(one.get("@type")))]
    if len(works) != 1:
        return {}
    (work,) = works
    fields = {
        "title": work.get("headline") or work.get("name"),
        "authors": work.get("author"),
        "abstract": work.get("abstract") or work.get("description"),
        "date": work.get("datePublished"),
    }
    return {name: value for name, value in fields.items() if value} if fields["title"] else {}


def _things(scripts: list[str]) -> Iterator[dict[str, Any]]:
    for script in scripts:
        with suppress(ValueError, RecursionError):
            for top in listed(json.loads(script)):
                if isinstance(top, dict):
                    within = (*listed(top.get("@graph")), *listed(top.get("mainEntity")))
                    yield from (one for one in (top, *within) if isinstance(one, dict))
