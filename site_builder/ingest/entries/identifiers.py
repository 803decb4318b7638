"""A record's identifiers. Only fields that speak of this paper count: an abstract may name any other."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from site_builder.ingest.entries.remarks import Remarks
from site_builder.ingest.entries.values import text_at, text_of, urls_of
from site_builder.model.errors import excerpt
from site_builder.model.fields import IDENTIFIERS
from site_builder.text import ids
from site_builder.text.clean import clean

_GIVING_FIELDS = (*IDENTIFIERS, "id", "venue", "volume")
_LONGEST_ROW_NUMBER = 8  # An `id` no longer than this is the dump's own numbering.
# "arXiv preprint arXiv:2501.10000" at the start of a note, or Zotero's "_eprint: arXiv:2501.10000".
_OWN_ARXIV_IN_REMARKS = re.compile(r"(?:^|_eprint: ?)(?:arxiv(?: preprint)?[: ]+)+\S+", re.I | re.M)
_ISBN = re.compile(r"(?:\d[- ]?){9}[\dXx]")
_ISSN = re.compile(r"(?<![\d-])\d{4}-?\d{3}[\dXx](?![\d-])")
_NUMBER_LABEL = re.compile(r"\((?:IS[BS]N|Print|Electronic|Linking)\)|\bIS[BS]N(?:-1[03])?:?", re.I)


class Identifiers(NamedTuple):
    by_name: dict[str, str]  # Those that it has.
    version: int  # arXiv's.


def identifiers_of(fields: dict[str, Any], remarks: Remarks) -> Identifiers:
    given = {key: clean(text_of(fields[key], key)) for key in _GIVING_FIELDS if key in fields}
    urls = urls_of(fields.get("links", ()))
    doi_links = [url for url in (given.get("id", ""), *urls) if "doi.org/" in url]
    dois = list(filter(None, map(ids.doi_in, [given.get("doi", ""), *doi_links])))
    arxiv, version = _first_arxiv(_texts_naming_arxiv(given, dois, urls, remarks))
    found = {"arxiv": arxiv, "doi": next((doi for doi in dois if not ids.is_arxiv_doi(doi)), "")}
    for name, identifier in IDENTIFIERS.items():
        if name not in found:
            texts = [given.get(name, ""), *(url for url in urls if url.startswith(identifier.url_start))]
            texts += (remark for remark in remarks.of_source if name.upper() in remark)  # "PMID: 12345678"
            found[name] = next(filter(None, map(identifier.find, filter(None, texts))), "")
    return Identifiers({name: value for name, value in found.items() if value}, version)


def complaints_about_identifiers(fields: dict[str, Any], identifiers: Identifiers) -> list[str]:
    doi, arxiv, found = text_at(fields, "doi"), text_at(fields, "arxiv"), identifiers.by_name
    complaints = []
    if doi and "doi" not in found and "arxiv" not in found and not ids.doi_in(clean(doi)):
        complaints.append(f"{excerpt(doi)} is not a DOI like 10.1234/example, so the paper has none")
    if "arxiv" not in found and re.match(r"[\d.,]{4}", arxiv):
        complaints.append(f"{excerpt(arxiv)} is not an arXiv identifier like 2501.10000, so the paper has none")
    return complaints


def isbn_in(text: str) -> str:
    """Without the ISSNs, for which RIS has the same tag."""
    if not text:
        return ""
    parts = _NUMBER_LABEL.sub("", _ISSN.sub("", text)).split(";")
    return "; ".join(part.strip(" ,") for part in parts if _ISBN.search(part))


def _texts_naming_arxiv(given: dict[str, str], dois: list[str], urls: Sequence[str], remarks: Remarks) -> list[str]:
    """The most trusted first."""
    texts = [ids.arxiv_from_number(given.get("arxiv", "")), *dois, *urls]
    if len(given.get("id", "")) > _LONGEST_ROW_NUMBER:
        texts.append(given["id"])
    texts.append(given.get("venue", ""))
    if "abs/" in given.get("volume", ""):  # DBLP: "abs/2501.10000"
        texts.append(given["volume"])
    return texts + _OWN_ARXIV_IN_REMARKS.findall("\n".join((*remarks.of_source, *remarks.notes)))


def _first_arxiv(texts: list[str]) -> tuple[str, int]:
    """The first identifier, and the highest version that any of the texts gives it."""
    first, highest = "", 0
    for text in filter(None, texts):
        identifier, version = ids.arxiv_in(text)
        first = first or identifier
        if identifier and identifier == first:
            highest = max(highest, version)
    return first, highest
