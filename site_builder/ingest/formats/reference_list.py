"""Read a bibliography as plain text: a reference a line, or wrapped as in PubMed's "Summary (text)"."""

import re
from collections.abc import Iterator
from itertools import islice

from site_builder.biblio import links
from site_builder.biblio.dates import YEAR
from site_builder.biblio.references import LONGEST_REFERENCE, identifiers_in, read_reference, without_identifiers
from site_builder.biblio.references.authors import byline_of
from site_builder.errors import excerpt
from site_builder.ingest.formats._shared.list_lines import shown_lines
from site_builder.ingest.formats.base import RawDump, Reader

_HEAD_CHARS = 30_000
_ENTRIES_TO_JUDGE_BY = 20
_MARKDOWN = re.compile(r"^#{1,6} |\]\(http|\*[^\s*][^*\n]{0,300}\*|(?<!\S)_[^\s_][^_\n]{0,300}_|^\|", re.M)
_MARK = re.compile(rf"(?:[-*•]|(?!{YEAR}\.)\d{{1,5}}[.):])\s+|\[\d{{1,5}}\]\s*")  # "- ", "12. ", "12: ", "[12] "
_HEADING = re.compile(r"(?:references?|bibliography|works cited|literature(?: cited)?|further reading):?", re.I)
_SAME_AUTHORS = re.compile(r"[—–_-]{2,}[.,] ")
_UNFINISHED = re.compile(r"(?:[,;:&–-]|\band)$")


def recognises(text: str) -> bool:
    head = text[:_HEAD_CHARS]
    if _MARKDOWN.search(head):
        return False
    entries = [entry for _, entry in islice(_entries(head), _ENTRIES_TO_JUDGE_BY)]
    references = list(filter(read_reference, entries))
    return bool(references) and 2 * len(references) >= len(entries)


def read(text: str, raw: RawDump) -> None:
    for line, entry in _entries(text):
        if fields := read_reference(entry):
            raw.add(line, fields | {"links": links.find_urls(entry)})
        elif identifiers := identifiers_in(entry[:LONGEST_REFERENCE]):
            raw.add(line, identifiers)
            raw.warn(line, f"Of {excerpt(entry)} only the identifier could be read", "Run `enrich` for the rest.")
        else:
            raw.skip(line, f"{excerpt(entry)} is not a reference with authors, a title and a year")


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """Yield each reference on one line and without its number, with the line on which it starts."""
    start, entry, previous = 0, "", ""
    for number, written in enumerate([*shown_lines(text), ""], 1):
        line = " ".join(written.split())
        if entry and line and _continues(entry, line, is_indented=written[0].isspace()):
            entry += line if re.search(r"\w[-–]$", entry) else f" {line}"
            continue
        if entry and not _HEADING.fullmatch(entry):
            yield start, entry
            previous = entry
        if line:
            mark = _MARK.match(line)
            start, entry = number, _with_authors(line[mark.end() :] if mark else line, previous)
        else:
            entry = ""


def _with_authors(line: str, previous: str) -> str:
    """Chicago and MLA write "———." for the authors of the entry above."""
    dashes = _SAME_AUTHORS.match(line)
    byline = byline_of(previous[:LONGEST_REFERENCE]) if dashes else None
    if not dashes or not byline:
        return line
    return previous[:LONGEST_REFERENCE].removesuffix(byline.rest) + line[dashes.end() :]


def _continues(entry: str, line: str, is_indented: bool) -> bool:
    """Whether a line is more of the reference above it."""
    if len(entry) + len(line) > LONGEST_REFERENCE or _SAME_AUTHORS.match(line) or _HEADING.fullmatch(entry):
        return False
    is_only_identifiers = not without_identifiers(f". {line}").strip(". ")
    if _UNFINISHED.search(entry) or (is_only_identifiers and byline_of(entry)):
        return True
    if _MARK.match(line):
        return False
    if not re.search(YEAR, entry):  # The authors may run on, so that the line looks like a reference itself.
        return bool("," in entry or byline_of(entry)) and not (entry.endswith(".") and read_reference(line))
    byline = byline_of(line.rstrip(","))
    if read_reference(line) or (byline and byline.is_unmistakable and _is_closed(entry)):
        return False
    return is_indented or not _is_whole(entry)


def _is_closed(entry: str) -> bool:
    return entry.endswith((".", ")")) or without_identifiers(entry) != entry


def _is_whole(entry: str) -> bool:
    fields = read_reference(entry) or {}
    return _is_closed(entry) and bool(fields.keys() & {"pages", "publisher", "school", "doi", "pmid", "arxiv"})


READER = Reader("references", recognises, read, order=85, other_names=("pubmed-summary",))
