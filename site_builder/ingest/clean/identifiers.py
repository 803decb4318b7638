"""Find an entry's identifiers in the fields and remarks that speak of this paper. An abstract may name any other."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from site_builder.biblio import identifiers as ids
from site_builder.biblio import links
from site_builder.biblio.repair import repair
from site_builder.errors import excerpt
from site_builder.ingest.clean.values import Mend, labels_of, text_at, text_of, texts_of, urls_of
from site_builder.model.fields import IDENTIFIERS
from site_builder.text.clean import clean

_GIVING_FIELDS = (*IDENTIFIERS, "id", "venue", "volume")
_LONGEST_ROW_NUMBER = 8  # An `id` no longer than this is the dump's own numbering.
# "arXiv preprint arXiv:2501.10000" at the start of a note, or Zotero's "_eprint: arXiv:2501.10000".
_OWN_ARXIV_IN_REMARKS = re.compile(r"(?:^|_eprint: ?)(?:arxiv(?: preprint)?[: ]+)+\S+", re.I | re.M)

_ONLY_A_LINK = re.compile(r"(?:(?:Code|Project)[\w :]{0,30})?https?://\S+", re.I)


class Identifiers(NamedTuple):
    by_name: dict[str, str]  # Those that it has.
    version: int  # Only arXiv numbers its versions.


class Remarks(NamedTuple):
    of_source: tuple[str, ...]  # Such as arXiv's comments. They are public, and are not kept.
    notes: tuple[str, ...]  # A person's. They are private, and are kept as `source_notes`.

    @classmethod
    def of(cls, fields: dict[str, Any], mend: Mend) -> Self:
        of_source = tuple(map(repair, texts_of(fields.get("remarks", ()), "remarks")))
        return cls(of_source, labels_of(fields.get("source_notes"), "source_notes", separators="", mend=mend))

    def urls_with(self, abstract: str) -> list[str]:
        """Return the abstract's links, and the remarks' links to code or a project. A note must say nothing else."""
        public = " ".join((*self.of_source, *filter(_ONLY_A_LINK.fullmatch, self.notes)))
        return links.find_urls(abstract) + [url for url in links.find_urls(public) if _is_project(url)]


def identifiers_of(fields: dict[str, Any], remarks: Remarks) -> Identifiers:
    given = {key: clean(text_of(fields[key], key)) for key in _GIVING_FIELDS if key in fields}
    urls = urls_of(fields.get("links", ()))
    doi_links = [url for url in (given.get("id", ""), *urls) if ids.is_doi_link(url)]
    stated = ids.doi_in_link(given.get("doi", "")) if _is_publishers_link(given.get("doi", "")) else ""
    dois = list(filter(None, map(ids.doi_in, [stated or given.get("doi", ""), *doi_links])))
    if not dois and "backup" not in fields:  # In a backup, the owner may have removed it.
        dois = _sole_doi_in(urls)
    arxiv, version = _first_arxiv(_texts_naming_arxiv(given, dois, urls, remarks))
    found = {"arxiv": arxiv, "doi": next((doi for doi in dois if not ids.is_arxiv_doi(doi)), "")}
    for name, identifier in IDENTIFIERS.items():
        if name not in found:
            texts = [given.get(name, ""), *(url for url in urls if url.startswith(identifier.url_start))]
            texts += (remark for remark in remarks.of_source if name.upper() in remark)  # "PMID: 12345678"
            found[name] = next(filter(None, map(identifier.find, filter(None, texts))), "")
    return Identifiers({name: value for name, value in found.items() if value}, version)


def _is_publishers_link(text: str) -> bool:
    return links.is_web_url(text) and not ids.is_doi_link(text)


def _sole_doi_in(urls: Sequence[str]) -> list[str]:
    """Where publishers' links hold several, nothing tells which is this paper's. A preprint's gives way."""
    found = {ids.doi_in(doi) for url in urls if (doi := ids.doi_in_link(url))}
    own = {doi for doi in found if not ids.is_preprint_doi(doi)} or found
    return list(own) if len(own) == 1 else []


def complaints_about_identifiers(fields: dict[str, Any], identifiers: Identifiers) -> list[str]:
    doi, arxiv, found = text_at(fields, "doi"), text_at(fields, "arxiv"), identifiers.by_name
    complaints = []
    if doi and "doi" not in found and "arxiv" not in found and not ids.doi_in(clean(doi)):
        complaints.append(f"{excerpt(doi)} is not a DOI like 10.1234/example, so the paper has none")
    if "arxiv" not in found and re.match(r"[\d.,]{4}", arxiv):
        complaints.append(f"{excerpt(arxiv)} is not an arXiv identifier like 2501.10000, so the paper has none")
    return complaints


def _texts_naming_arxiv(given: dict[str, str], dois: list[str], urls: Sequence[str], remarks: Remarks) -> list[str]:
    texts = [ids.arxiv_from_number(given.get("arxiv", "")), *dois, *urls]
    if len(given.get("id", "")) > _LONGEST_ROW_NUMBER:
        texts.append(given["id"])
    texts.append(given.get("venue", ""))
    if "abs/" in given.get("volume", ""):  # DBLP: "abs/2501.10000"
        texts.append(given["volume"])
    return texts + _OWN_ARXIV_IN_REMARKS.findall("\n".join((*remarks.of_source, *remarks.notes)))


def _first_arxiv(texts: list[str]) -> tuple[str, int]:
    """Return the first identifier, and the highest version that any of the texts gives it."""
    first, highest = "", 0
    for text in filter(None, texts):
        identifier, version = ids.arxiv_in(text)
        first = first or identifier
        if identifier and identifier == first:
            highest = max(highest, version)
    return first, highest


def _is_project(url: str) -> bool:
    return links.is_code(url) or ".github.io" in url
