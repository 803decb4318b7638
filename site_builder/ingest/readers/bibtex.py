"""BibTeX and biblatex: what the fields mean. The `_bibtex_*` files have the syntax, strings, inheritance and names."""

import re
from collections.abc import Iterator
from typing import Any

from site_builder.ingest.readers import _bibtex_names, _columns, _notes
from site_builder.ingest.readers._bibtex_links import Strings, Values, with_inherited
from site_builder.ingest.readers._bibtex_syntax import ENTRY_START, Block, blocks
from site_builder.ingest.readers.base import RawDump, Reader, not_a_dump
from site_builder.model import limits
from site_builder.model.errors import Problem, excerpt
from site_builder.model.fields import FIELDS, Holds
from site_builder.text import tex_values
from site_builder.text.journals import JOURNALS

_MARKDOWN = re.compile(r"(?m)^ {0,3}(?:```|~~~)|\]\(http")  # A code fence or a link.
_VERBATIM = {"url", "pdf", "ee", "date", "slug"} | {
    field.bibtex or name.replace("_", "")
    for name, field in FIELDS.items()
    if field.holds in (Holds.URLS, Holds.IDENTIFIER)
}
# In BibTeX these name a sponsor, a file or a kind of thesis, and not what they name in a spreadsheet.
_NOT_AS_IN_A_SHEET = {"organization", "affiliation", "type", "id", "name", "abs", "created", "paper", "eid", "da"}
_NOT_PAPERS = ("xdata", "set", "control", "ieeetranbstctl")
_NOTES = ("note", "annote", "annotation", "comment", "review", "addendum")
_MAY_REPEAT = (*_NOTES, "keywords", "keyword", "url", "groups", "isbn")
_NEXT_NOTE = "\0"  # Between the values of a repeated field.
# Fields that count only where the entry has none of the usual name.
_FALLBACKS = {
    "location": "address",
    "organization": "publisher",
    "eventtitle": "venue",
    "shortjournal": "venue",
    "eid": "pages",
    "article-number": "pages",
}
_OTHER_NAMES = {"primaryclass": "categories", "eprintclass": "categories", "keywords-plus": "keywords"}
_URL = re.compile(r"https?://|www\.|\\url")
_MACRO_ALONE = re.compile(r"[{ ]*\\([a-zA-Z]+)[{} ]*")  # {\mnras}


def recognises(text: str) -> bool:
    head = text[:100_000]
    found = ENTRY_START.search(head)
    if not found or "=" not in head[found.end() :]:
        return False
    return not _MARKDOWN.search(head[: found.start()])  # A README's own citation.


def read(text: str, raw: RawDump) -> None:
    found = list(blocks(text, raw.name))
    entries = list(_entries(found, raw))
    if found and not entries:
        remedy = "Ingest it in one command with the file that uses them."
        raise not_a_dump(raw.name, "This holds only @string abbreviations, and no papers", remedy)
    by_key = {block.key.lower(): values for block, values in entries if block.key}
    for block, own_values in entries:
        if block.is_broken:
            raw.skip(block.line, "a brace, quote or comma is missing in it")
        elif block.kind not in _NOT_PAPERS:
            values, missing = with_inherited(block.kind, own_values, by_key)
            if missing and not own_values.keys() & {"booktitle", "journal", "journaltitle"}:
                cause = f"The entry {excerpt(missing[0])}, from which this one takes fields, is not in the file"
                _warn(raw, block, cause, "Copy it into the file and ingest it again.")
            raw.add(block.line, {"cite_key": block.key} | _fields(block.kind, values) | {"key": block.key})
    raw.is_cut = bool(found) and found[-1].is_broken and not text.rstrip().endswith(("}", ")"))


def _warn(raw: RawDump, block: Block, cause: str, remedy: str) -> None:
    raw.warnings.append(Problem(cause, remedy, raw.name, block.line))


def _entries(found: list[Block], raw: RawDump) -> Iterator[tuple[Block, Values]]:
    strings = Strings(raw.name, raw.strings)
    strings.define(found)  # So that a name may be used above its definition.
    reported: set[str] = set()
    for block in found:
        for stray in block.stray_texts[:1]:
            cause = f"The text {excerpt(stray)} is in no field of its entry, and was passed over"
            _warn(raw, block, cause, "Check the braces and commas around it, or put % before it.")
        if block.kind != "string":
            yield block, _values(block, strings, reported, raw)
        elif block.is_broken:
            _warn(raw, block, "This @string was passed over: a brace or quote is missing in it", "Mend it.")
        else:
            strings.define([block])


def _values(block: Block, strings: Strings, reported: set[str], raw: RawDump) -> Values:
    given: dict[str, list[str]] = {}
    for field in block.fields:
        value, undefined = strings.expand(field)
        if value.strip():
            given.setdefault(field.name, []).append(value)
        for name in undefined:
            if name not in reported and _is_read(field.name):
                reported.add(name)
                cause = f"No @string defines {excerpt(name)}, so it was left out of {field.name}, here and elsewhere"
                _warn(raw, block, cause, "Ingest the file that defines it in the same command, or put it in braces.")
    values = {}
    for name, texts in given.items():
        values[name] = (_NEXT_NOTE if name in _NOTES else ", ").join(texts) if name in _MAY_REPEAT else texts[0]
        if name not in _MAY_REPEAT and len(set(texts)) > 1 and _is_read(name):
            _warn(raw, block, f"This entry has more than one {name}, and only the first was read", "Keep one of them.")
    return values


def _is_read(name: str) -> bool:
    return name in _FALLBACKS or (name not in _NOT_AS_IN_A_SHEET and bool(_columns.meaning(name)))


def _fields(kind: str, values: Values) -> dict[str, Any]:
    pairs: list[tuple[str, Any]] = [("kind", kind)]
    if "slug" in values:  # Our own export.
        values = _as_before_the_export(values)
    for name, value in values.items():
        pairs += _pairs(kind, name, value, values)
    fallbacks = [(field, _plain_text(values[name])) for name, field in _FALLBACKS.items() if name in values]
    if kind == "misc" and not _URL.search(values.get("howpublished", "")):
        fallbacks.append(("venue", _plain_text(values.get("howpublished", ""))))
    return _columns.by_field(fallbacks) | _columns.by_field(pairs)


def _as_before_the_export(values: Values) -> Values:
    """Its `note` only repeats other fields, and one like `exacttitle` has what pdflatex cannot print."""
    exact = {name.removeprefix("exact"): value for name, value in values.items() if name.startswith("exact")}
    return {name: value for name, value in values.items() if name != "note"} | exact


def _pairs(kind: str, name: str, value: str, values: Values) -> list[tuple[str, Any]]:
    """What one field says, under names that `_columns` knows."""
    if name in ("author", "editor"):
        return [(name, _bibtex_names.people(value) if len(value) <= limits.AUTHORS_CHARS else value)]
    if name in _NOTES or name.startswith("comment-"):  # JabRef has a comment for each user.
        return [pair for note in value.split(_NEXT_NOTE) for pair in _note(note)]
    if name == "eprint":
        archive = (values.get("archiveprefix") or values.get("eprinttype") or "arxiv").lower()
        name = "arxiv" if "arxiv" in archive else "pmid" if archive in ("pubmed", "pmid") else ""
        return [(name, tex_values.identifier(value))]
    if name in _VERBATIM or (name == "howpublished" and _URL.search(value)):
        return [("url" if name == "howpublished" else name, tex_values.identifier(value))]
    if name in ("journal", "journaltitle", "booktitle", "series") and (macro := _MACRO_ALONE.fullmatch(value)):
        return [(name, JOURNALS.get(macro[1].lower(), macro[1]))]
    if name == "booktitle" and values.get("booksubtitle"):
        value = f"{value}: {values['booksubtitle']}"
    name = "degree" if name == "type" and kind.endswith("thesis") else _OTHER_NAMES.get(name, name)
    return [(name, _plain_text(value))] if name not in _NOT_AS_IN_A_SHEET and _columns.meaning(name) else []


def _note(value: str) -> list[tuple[str, Any]]:
    whole = _plain_text(value)
    if whole.startswith('["') and whole.endswith('"]'):  # Our own export's list.
        return [("source notes", whole)]
    lines = value.split("\n")
    lines_stand_alone = all(line.count("{") == line.count("}") for line in lines)
    return _notes.sorted_out([_plain_text(line) for line in lines] if lines_stand_alone else [whole])


def _plain_text(value: str) -> str:
    if len(value) > 2 * limits.FIELD_CHARS:  # It will be refused, so the slow conversion is spared.
        return value
    return tex_values.plain_text(value)


READER = Reader("bibtex", recognises, read, order=60, other_names=("biblatex",))
