"""A bibliography as plain text: a reference a line, or wrapped as in PubMed's "Summary (text)"."""

import re
from collections.abc import Iterator
from itertools import islice

from site_builder.ingest.readers._bibliography import LONGEST_REFERENCE, read_reference
from site_builder.ingest.readers._bibliography.authors import byline_of
from site_builder.ingest.readers._bibliography.identifiers import identifiers_in, without_identifiers
from site_builder.ingest.readers._bibliography.numbering import YEAR
from site_builder.ingest.readers.base import RawDump, Reader
from site_builder.model.errors import excerpt
from site_builder.text import links

_HEAD_CHARS = 30_000
_ENTRIES_TO_JUDGE_BY = 20
_MARKDOWN = re.compile(r"^#{1,6} |\]\(http|\*[^\s*][^*\n]{0,300}\*|(?<!\S)_[^\s_][^_\n]{0,300}_|^\|", re.M)
_MARK = re.compile(rf"(?:[-*•]|(?!{YEAR}\.)\d{{1,5}}[.):])\s+|\[\d{{1,5}}\]\s*")  # "- ", "12. ", "12: ", "[12] "
_HEADING = re.compile(r"(?:references?|bibliography|works cited|literature(?: cited)?|further reading):?", re.I)
_SAME_AUTHORS = re.compile(r"[—–_-]{2,}(?=[.,])")  # Chicago's "———. 1986."
_UNFINISHED = re.compile(r"(?:[,;:&–-]|\band)$")


def recognises(text: str) -> bool:
    head = text[:_HEAD_CHARS]
    if _MARKDOWN.search(head):
        return False
    entries = [entry for _, entry in islice(_entries(head), _ENTRIES_TO_JUDGE_BY)]
    references = list(filter(read_reference, entries))
    return bool(references) and 2 * len(references) >= len(entries)


def read(text: str, raw: RawDump) -> None:
    last_byline = ""
    for line, entry in _entries(text):
        if dashes := _SAME_AUTHORS.match(entry):
            entry = last_byline + entry[dashes.end() :].lstrip(".," if last_byline.endswith((".", ",")) else "")
        byline = byline_of(entry[:LONGEST_REFERENCE])
        last_byline = entry[:LONGEST_REFERENCE].removesuffix(byline.rest).strip() if byline else ""
        if fields := read_reference(entry):
            raw.add(line, fields | {"links": links.find_urls(entry)})
        elif identifiers := identifiers_in(entry[:LONGEST_REFERENCE]):
            raw.add(line, identifiers)
            raw.warn(line, f"Of {excerpt(entry)} only the identifier could be read", "Run `enrich` for the rest.")
        else:
            raw.skip(line, f"{excerpt(entry)} is not a reference with authors, a title and a year")


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """Each on one line and without its number, with the line on which it starts."""
    start, entry = 0, ""
    for number, written in enumerate([*text.split("\n"), ""], 1):
        line = " ".join(written.split())
        if entry and line and _continues(entry, line, is_indented=written[0].isspace()):
            entry += line if re.search(r"\w[-–]$", entry) else f" {line}"
            continue
        if entry and not _HEADING.fullmatch(entry):
            yield start, entry
        mark = _MARK.match(line)
        start, entry = number, line[mark.end() :] if mark else line


def _continues(entry: str, line: str, is_indented: bool) -> bool:
    """Whether a line is more of the reference above it."""
    if len(entry) + len(line) > LONGEST_REFERENCE or _SAME_AUTHORS.match(line):
        return False
    if not byline_of(entry) and not _SAME_AUTHORS.match(entry) and not _UNFINISHED.search(entry):
        return not _HEADING.fullmatch(entry) and not _MARK.match(line) and not read_reference(line) and "," in entry
    if _UNFINISHED.search(entry) or not without_identifiers(f". {line}").strip(". "):
        return True
    if _MARK.match(line):
        return False
    if not re.search(YEAR, entry):
        return not (entry.endswith(".") and read_reference(line))
    byline = byline_of(line)
    if (byline and byline.is_unmistakable and entry[-1] in ".)") or read_reference(line):
        return False
    return is_indented or not _is_whole(entry)


def _is_whole(entry: str) -> bool:
    fields = read_reference(entry) or {}
    is_closed = entry.endswith(".") or without_identifiers(entry) != entry
    return is_closed and bool(fields.keys() & {"pages", "publisher", "school", "doi", "pmid", "arxiv"})


READER = Reader("references", recognises, read, order=85, other_names=("pubmed-summary",))
