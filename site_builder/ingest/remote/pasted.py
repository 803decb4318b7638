"""Finds the papers in what a colleague has pasted: links, identifiers, titles, references, or a message with links."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from site_builder.biblio import credentials, links
from site_builder.biblio.dates import YEAR
from site_builder.biblio.identifiers import DOI_START, YYMM
from site_builder.biblio.pasted_links import identifier_in_link, is_aside, plain_link
from site_builder.biblio.references import read_reference
from site_builder.errors import Problem, ShelfError, excerpt, refusal
from site_builder.ingest.clean import clean_entry
from site_builder.ingest.read.dump import ReadOptions, read_dump
from site_builder.model.dump import Entry
from site_builder.model.fields import WAITING_LINK
from site_builder.text.clean import clean

MOST_CHARS = 20_000
MOST_PAPERS = 100
_WHAT_TO_GIVE = "Give a paper's link, its arXiv identifier, DOI or PMID, or its title."

_IN_A_LINK = r"""(?: (?! [,;]https?:// | \]\( ) [^\s<>"|`“”‘’，。、；（）「」【】] )"""
_HOST = r"(?: www(?:\.[a-z\d-]++)++ | (?:[a-z\d-]++\.)++ (?:com|org|net|edu|gov|io|co|cc|ai|press) )"
_ARCHIVE = r"[a-z]{2,8} (?:-[a-z]{2,3})? (?:\.[A-Za-z-]{2,12})?"
_POINTER = re.compile(
    rf"""(?P<link> (?: (?i:https?://) | (?<![\w./@-]) {_HOST} / ) {_IN_A_LINK}++ )
       | (?<![\w.]) (?P<doi> {DOI_START} (?: <[^\s<>]*+>(?=\d) | (?![,;]10\.) {_IN_A_LINK} )++ )
       | \b (?P<pmid> (?i:PMID) [:=]?[ ]? \d{{1,9}} ) \b
       | (?<![a-zA-Z\d./-]) (?i:arxiv[:.]?)?
         (?P<arxiv> (?: {YYMM}\.\d{{4,5}} | {_ARCHIVE}/{YYMM}\d{{3}} ) (?:v\d{{1,3}})? ) (?!\d)""",
    re.VERBOSE,
)
# A link's label may be that link cut short, or name another paper.
_LABEL = re.compile(r"(?<=\S)\|[^<>|\n]*+(?=>)|\[[^\[\]\n]*+\](?=\(<?https?://)")
_MARKDOWN_ESCAPE = re.compile(r"\\(?=[_*()~#-])")
_BARE_PMIDS = re.compile(r"[1-9]\d{4,7}(?:[\s,;]+[1-9]\d{4,7})*")  # A shorter number is more likely a year.
_BETWEEN_ITEMS = re.compile(r"\n\s*\n|(?:^|\n)[ \t]*(?:[-*•]|\d{1,3}[.)]|\[\d{1,3}\])[ \t]+")
_WRAPPED_TITLE = re.compile(r"""["“„«'‘*_]{1,3}(?P<title>[^"“”«»]+?)[.,]?["”“»'’*_]{1,3}\.?""")
# These are too short to be read as references: "Example et al., Wet Stones, Reef 2020", "Wet Stones (Example, 2020)".
_AFTER_AUTHORS = re.compile(
    rf"""(?:[\w.'’-]+,?[ ]){{1,3}} et[ ]al\b [.,:]* [ ] (?:\(?{YEAR}\)?[.,:]?[ ])?
        (?P<title> [^a-z].*? ) (?: (?:[.,][ ]|[ ]\() [^.,:()]{{0,40}} (?:,[ ])? {YEAR} \)? )? \.?""",
    re.VERBOSE,
)
_BEFORE_AUTHORS = re.compile(rf"(?P<title>.+) \([^\W\d][^()]{{0,40}}(?:et al\.?|,) {YEAR}\)\.?")
_BIBTEX = re.compile(r"\s*@[A-Za-z]+\s*\{[^\s,]*,")
_FILE = re.compile(r"\S+\.(?:pdf|bib|ris|csv|tsv|txt|jsonl?|xml|html?|xlsx)", re.IGNORECASE)
_NO_TITLE = re.compile(
    r"\w+://|(?:arxiv|doi|pmid|mailto|javascript|data|file): ?\S*$|[\W\d_]*(?:v\d+)?$", re.IGNORECASE
)
_NAMES_ITS_PAPER = re.compile(r"doi\.org/|(?:bio|med)rxiv\.org/")


class Pasted(NamedTuple):
    ref: str  # The text in which it was found, without credentials.
    entry: Entry


def papers_in(refs: Sequence[str], warnings: list[Problem]) -> list[Pasted]:
    """Return each paper that the texts name, or refuse if one names none."""
    if sum(map(len, refs)) > MOST_CHARS:
        raise refusal(f"The text is over the limit of {MOST_CHARS:,} characters", "Save it, and `ingest` the file.")
    found = []
    for text, was_words in _texts(refs):
        ref = clean(credentials.out_of_text(text))
        entries, has_rest = _entries_in(text, was_words)
        found += [Pasted(ref, entry) for entry in entries]
        if has_rest:
            cause = f"Of {excerpt(ref)} only the links, identifiers and references were taken"
            warnings.append(Problem(cause, "If it also has a title, add that by itself."))
    if not found:
        raise refusal("There is nothing to add", _WHAT_TO_GIVE)
    if len({one.entry for one in found}) > MOST_PAPERS:
        raise refusal(f"These are over the limit of {MOST_PAPERS} papers", "Save them in a file, and `ingest` that.")
    return found


def _texts(refs: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """A shell hands over a title without quotes word by word. Yield each text, and whether it came so."""
    for are_words, run in groupby(filter(str.strip, refs), key=lambda ref: len(ref.split()) == 1):
        texts = list(run)
        are_pointers = all(_POINTER.search(word) or _BARE_PMIDS.fullmatch(word) for word in texts)
        yield from [(" ".join(texts), True)] if are_words and not are_pointers else [(text, False) for text in texts]


def _entries_in(text: str, was_words: bool) -> tuple[list[Entry], bool]:
    """The words around links and identifiers are chatter. Also return whether there may be a title among them."""
    if _BIBTEX.match(text):
        entries = read_dump(text.encode(errors="replace"), "The pasted BibTeX", ReadOptions("bibtex")).entries
        return [entry._replace(with_private=None) for entry in entries], False
    items = [item for item in map(clean, _items(text)) if item]
    by_item = list(map(_named_in, items))
    named = _without_asides([fields for found in by_item for fields in found])
    has_rest = bool(named) and (not all(by_item) or (was_words and "authors" not in named[0]))
    return [_entry(fields, text) for fields in named or map(_as_title, items)], has_rest


def _entry(fields: dict[str, Any], text: str) -> Entry:
    try:
        entry, _ = clean_entry(fields, date_order="")
    except ValueError as error:
        raise _no_paper(text, f": {error}") from None
    if fields.get("title", "").startswith(WAITING_LINK) and not entry.facts.waiting:  # It is a list at arXiv, say.
        raise _no_paper(text)
    return entry


def _items(text: str) -> Iterator[str]:
    """A title or a reference that was copied from a PDF runs over several lines."""
    for block in _BETWEEN_ITEMS.split("\n".join(text.splitlines())):
        lines = block.split("\n")
        yield from lines if all(map(read_reference, lines)) else [" ".join(lines)]


def _named_in(text: str) -> list[dict[str, Any]]:
    if _BARE_PMIDS.fullmatch(text):
        return [{"pmid": pmid} for pmid in re.findall(r"\d+", text)]
    bare = _LABEL.sub("", _MARKDOWN_ESCAPE.sub("", text))
    pointers = [_pointer(found, bare) for found in _POINTER.finditer(bare)]
    urls = [url for pointer in pointers for url in pointer.get("links", ())]
    reference = read_reference(text)
    is_sentence = bool(pointers and reference and reference["title"][:1].islower())  # Example, A. (2020) shows that…
    kinds = [next(iter(pointer)) for pointer in {repr(pointer).lower(): pointer for pointer in pointers}.values()]
    if not reference or is_sentence or len(set(kinds)) < len(kinds):  # A paper has one identifier of each kind.
        return pointers
    return [{name: value for one in pointers for name, value in one.items()} | reference | {"links": urls}]


def _without_asides(named: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A repository beside a single paper is that paper's code."""
    bare = [fields.get("title", "").removeprefix(WAITING_LINK) for fields in named]
    papers = [one for one, link in zip(named, bare, strict=True) if not is_aside(link)]
    if papers and all(one == papers[0] for one in papers):
        return [papers[0] | {"code": list(filter(links.is_code, bare))}]
    return papers or named


def _pointer(found: re.Match[str], text: str) -> dict[str, Any]:
    if not found["link"] and not found["doi"]:
        return {"pmid": found["pmid"]} if found["pmid"] else {"arxiv": found["arxiv"]}
    is_stressed = text[: found.start()].endswith(("_", "~"))
    written = links.trim(links.trim(found[0]).rstrip("_~") if is_stressed else found[0].rstrip("…"))
    if found["doi"]:
        return {"doi": written}
    link = plain_link(written)
    identifier = identifier_in_link(link)
    if identifier:
        is_publishers = "doi" in identifier and not _NAMES_ITS_PAPER.search(link)
        return identifier | ({"links": [link]} if is_publishers else {})
    return {"title": WAITING_LINK + link, "links": [link]}


def _as_title(text: str) -> dict[str, Any]:
    if _FILE.fullmatch(text):
        raise refusal(f"{excerpt(text)} seems to be a file", f"`papershelf ingest` takes lists. {_WHAT_TO_GIVE}")
    if _NO_TITLE.match(text):
        raise _no_paper(text)
    if cited := _AFTER_AUTHORS.fullmatch(text) or _BEFORE_AUTHORS.fullmatch(text):
        text = cited["title"]
    wrapped = _WRAPPED_TITLE.fullmatch(text)
    return {"title": wrapped["title"] if wrapped else text}


def _no_paper(text: str, why: str = "") -> ShelfError:
    return refusal(f"{excerpt(credentials.out_of_text(text))} names no paper{why}", _WHAT_TO_GIVE)
