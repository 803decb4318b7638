"""Read a list of arXiv identifiers, DOIs, PMIDs and links to papers' pages, with one or more a line."""

import re
from itertools import pairwise, takewhile
from typing import Any

from site_builder.biblio import identifiers, links
from site_builder.biblio.pasted_links import identifier_in_link, is_aside, plain_link
from site_builder.errors import excerpt
from site_builder.ingest.formats._shared.list_lines import listed_lines, lone_identifier
from site_builder.ingest.formats.base import RawDump, Reader
from site_builder.model.fields import WAITING_LINK

_HEAD_CHARS = 20_000
_LONGEST_TYPO = 29  # A longer line that is no identifier is not meant as one.
_LONGEST_IDENTIFIER = 500
_HEADER = re.compile(r"[\"']?(?:(?P<pubmed>pmid|pubmed[ _]?id)|doi|arxiv(?:[ _]?id)?)s?[\"':]?", re.IGNORECASE)
_LABEL = re.compile(r"\b(arxiv|doi|pmid)(?::\s*|\s+)", re.IGNORECASE)
_BETWEEN = re.compile(r"[\s,]+|(?<!\.CO);", re.IGNORECASE)  # A DOI made of a SICI ends like "3.0.CO;2-E" or "2.0.CO;2".
_LINK = re.compile(r"<?https?://\S+")
_BARE_PMID = re.compile(r"[1-9][0-9]{4,7}")  # A shorter number is more likely a year or a row's.
_SHORTEST_TELLING_PMID = 6
_DAY = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])")

_Fields = dict[str, Any]


def recognises(text: str) -> bool:
    head = text if len(text) <= _HEAD_CHARS else re.sub(r"[^\s,]{1,200}\Z", "", text[:_HEAD_CHARS])
    lines = [line for _, line in listed_lines(head) if not line.startswith("#")]
    header = _HEADER.fullmatch(lines[0]) if lines else None
    of_pubmed = bool(header and header["pubmed"])
    if header:
        del lines[0]
    found = [_identifiers(line, of_pubmed) for line in lines]
    words = [word for line, papers in zip(lines, found, strict=True) if papers for word in _words(line)]
    if not words or (not of_pubmed and all(map(str.isdecimal, words)) and not (found[0] and _may_be_pmids(words))):
        return False
    others = [line for line, papers in zip(lines, found, strict=True) if not papers and not _LINK.fullmatch(line)]
    listed = sum(map(bool, found))
    return listed > len(others) or (listed == len(others) and all(len(line) <= _LONGEST_TYPO for line in others))


def _may_be_pmids(numbers: list[str]) -> bool:
    """Whether bare numbers are not rather postcodes, days or the numbers of rows."""
    if max(map(len, numbers)) < _SHORTEST_TELLING_PMID:
        return False
    counts_up = len(numbers) > 2 and all(int(after) - int(before) == 1 for before, after in pairwise(numbers))
    return not counts_up and not (len(numbers) > 1 and all(map(_DAY.fullmatch, numbers)))


def read(text: str, raw: RawDump) -> None:
    of_pubmed = False
    for number, line in listed_lines(text):
        if header := _HEADER.fullmatch(line):
            of_pubmed = bool(header["pubmed"])
        elif papers := _identifiers(line, of_pubmed):
            for fields in papers:
                raw.add(number, fields)
        elif line.isdecimal():
            raw.skip(number, f"{excerpt(line)} may be any number; write `PMID:` before it if it is one")
        elif not line.startswith("#"):
            raw.skip(number, f"{excerpt(line)} is not an arXiv identifier, a DOI, a PMID or a link to a paper")


def _words(line: str) -> list[str]:
    without_comment = _LABEL.sub(r"\1:", line.partition(" #")[0])
    return list(filter(None, (word.strip("<>\"'") for word in _BETWEEN.split(without_comment))))


def _identifiers(line: str, of_pubmed: bool) -> list[_Fields]:
    """Return the identifiers of a line that holds nothing else."""
    words = _words(line)
    papers = list(takewhile(bool, (_identifier(word, of_pubmed) for word in words)))
    if len(papers) == len(words):
        return papers
    is_one_link = links.is_web_url(line) and line.count("://") == 1 and papers and "title" in papers[0]
    return list(filter(None, [_identifier(line, of_pubmed)])) if is_one_link else []  # A link may have commas.


def _identifier(word: str, of_pubmed: bool) -> _Fields:
    if len(word) > _LONGEST_IDENTIFIER or "](" in word:
        return {}
    if arxiv := lone_identifier(word):
        return {"arxiv": arxiv}
    if doi := identifiers.doi_in_link(word):
        return {"doi": doi}
    if identifiers.starts_with_doi(word) and identifiers.doi_in(word):
        return {"doi": word}
    is_bare = word[0].isdecimal()
    if (pmid := identifiers.pmid_in(word)) and (of_pubmed or not is_bare or _BARE_PMID.fullmatch(word)):
        return {"pmid": pmid}
    return _page(plain_link(links.trim(word))) if links.is_web_url(word) else {}


def _page(link: str) -> _Fields:
    """A link without an identifier waits for `enrich` to read its page, unless that cannot be a paper's."""
    if identifier := identifier_in_link(link):
        return identifier
    return {} if is_aside(link) else {"title": WAITING_LINK + link, "links": [link]}


READER = Reader("ids", recognises, read, order=70, other_names=("dois", "pmids"))
