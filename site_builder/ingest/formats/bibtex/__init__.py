"""Read BibTeX and biblatex. This file says what the fields mean."""

import re
from collections.abc import Iterator
from typing import Any

from site_builder import limits
from site_builder.biblio.journals import JOURNALS
from site_builder.biblio.tex import bibtex_values
from site_builder.errors import excerpt
from site_builder.ingest.formats._shared import columns, left_over, managers, note_lines
from site_builder.ingest.formats.base import RawDump, Reader, not_a_dump
from site_builder.ingest.formats.bibtex import people
from site_builder.ingest.formats.bibtex.inheritance import Strings, Values, with_inherited
from site_builder.ingest.formats.bibtex.syntax import ENTRY_START, Block, blocks
from site_builder.model.fields import FIELDS, Holds

_MARKDOWN = re.compile(r"(?m)^ {0,3}(?:```|~~~)|\]\(http")  # A code fence or a link.
_VERBATIM = {"url", "pdf", "ee", "date", "slug"} | {
    field.bibtex or name.replace("_", "")
    for name, field in FIELDS.items()
    if field.holds in (Holds.URLS, Holds.IDENTIFIER)
}
# In BibTeX these name a sponsor, a file or a type of report, and not what they name in a spreadsheet.
_NOT_AS_IN_A_SHEET = {"organization", "affiliation", "type", "id", "name", "abs", "created", "paper", "eid", "da"}
_NOT_PAPERS = ("xdata", "set", "control", "ieeetranbstctl")
_NOTES = ("note", "annote", "annotation", "comment", "review", "addendum")
_MAY_REPEAT = (*_NOTES, "keywords", "keyword", "url", "groups", "isbn")
_NEXT_NOTE = "\0"  # It stands between the values of a repeated field.
# Fields that count only where the entry has none of the usual name.
_FALLBACKS = {
    "location": "address",
    "organization": "publisher",
    "eventtitle": "venue",
    "shortjournal": "venue",
    "eid": "article_number",
    "type": "work_type",
}
_OTHER_NAMES = {"primaryclass": "categories", "eprintclass": "categories", "keywords-plus": "keywords"}
_USED_UP = ("crossref", "xref", "xdata", "booksubtitle", "howpublished")  # They go into other fields.
_URL = re.compile(r"https?://|www\.|\\url")
_MACRO_ALONE = re.compile(r"[{ ]*\\([a-zA-Z]+)[{} ]*")  # {\mnras}


def recognises(text: str) -> bool:
    head = text[:100_000]
    found = ENTRY_START.search(head)
    if not found or "=" not in head[found.end() :]:
        return False
    return not _MARKDOWN.search(head[: found.start()])  # A README may end with its own citation.


def read(text: str, raw: RawDump) -> None:
    found = list(blocks(text, raw.name))
    entries = list(_entries(found, raw))
    if found and not entries:
        remedy = "Ingest it in one command with the file that uses them."
        raise not_a_dump(raw.name, "This holds only @string abbreviations, and no papers", remedy)
    by_key = {block.key.lower(): values for block, values in entries if block.key}
    raw.has_tags_as_keywords = managers.bibtex_mixes_tags(text, [block.key for block, _ in entries])
    keyword_groups = managers.jabref_keyword_groups(text)
    for block, own_values in entries:
        if block.is_broken:
            raw.skip(block.line, "a brace, quote or comma is missing in it")
        elif block.kind not in _NOT_PAPERS:
            values, missing = with_inherited(block.kind, own_values, by_key)
            if missing and not own_values.keys() & {"booktitle", "journal", "journaltitle"}:
                cause = f"The entry {excerpt(missing[0])}, from which this one takes fields, is not in the file"
                raw.warn(block.line, cause, "Copy it into the file and ingest it again.")
            fields = _fields(block.kind, values) | {"own_keywords": _own_keywords(values, keyword_groups)}
            raw.add(block.line, {"cite_key": block.key} | fields | {"key": block.key})
    raw.is_cut = bool(found) and found[-1].is_broken and not text.rstrip().endswith(("}", ")"))


def _entries(found: list[Block], raw: RawDump) -> Iterator[tuple[Block, Values]]:
    strings = Strings(raw.name, raw.strings)
    strings.define(found)  # So that a name may be used above its definition.
    reported: set[str] = set()
    for block in found:
        for stray in block.stray_texts[:1]:
            cause = f"The text {excerpt(stray)} is in no field of its entry, and was passed over"
            raw.warn(block.line, cause, "Check the braces and commas around it, or put % before it.")
        if block.kind != "string":
            yield block, _values(block, strings, reported, raw)
        elif block.is_broken:
            raw.warn(block.line, "This @string was passed over: a brace or quote is missing in it", "Mend it.")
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
                raw.warn(block.line, cause, "Ingest the file that defines it in the same command, or put it in braces.")
    values = {}
    for name, texts in given.items():
        values[name] = (_NEXT_NOTE if name in _NOTES else ", ").join(texts) if name in _MAY_REPEAT else texts[0]
        if name not in _MAY_REPEAT and len(set(texts)) > 1 and _is_read(name):
            raw.warn(
                block.line, f"This entry has more than one {name}, and only the first was read", "Keep one of them."
            )
    return values


def _is_read(name: str) -> bool:
    return name in _FALLBACKS or (name not in _NOT_AS_IN_A_SHEET and bool(columns.meaning(name)))


def _fields(kind: str, values: Values) -> dict[str, Any]:
    is_our_export = "slug" in values
    if is_our_export:
        values = _as_before_the_export(values)
    notes = [note for name, value in values.items() if _is_note(name) for note in value.split(_NEXT_NOTE)]
    named = {name: _field(name, value, values) for name, value in values.items() if not _is_note(name)}
    fallbacks = [{field: _plain_text(values[name])} for name, field in _FALLBACKS.items() if name in values]
    if kind == "misc" and not _URL.search(values.get("howpublished", "")):
        fallbacks.append({"venue": _plain_text(values.get("howpublished", ""))})
    if values.keys() >= {"organization", "publisher"}:  # Then it is no stand-in for the publisher.
        fallbacks.append({"organization": _plain_text(values["organization"])})
    fields = columns.merged(
        columns.by_field(filter(None, named.values())),
        {"kind": kind},
        left_over.as_fields(
            {name: _as_written(values[name]) for name, field in named.items() if not field and _is_a_loss(name)}
        ),
        *map(_own_notes if is_our_export else _note, notes),
        *fallbacks,
    )
    if not is_our_export:
        return columns.with_tags_as_own(fields)
    was_written_on = "own_tags" in fields or any(_is_note(name) and name != "annote" for name in values)
    return fields | {"is_public": not was_written_on}  # A manager may have opened our export since.


def _own_keywords(values: Values, keyword_groups: frozenset[str]) -> list[object]:
    """Mendeley repeats its user's tags among the keywords, and JabRef keeps its marks there."""
    marks = managers.jabref_marks(values.get("keywords", ""), keyword_groups)
    tags = _plain_text(values["mendeley-tags"]) if "mendeley-tags" in values else ""
    return [*marks, columns.Joined(tags)] if tags else [*marks]


def _as_before_the_export(values: Values) -> Values:
    """In our export, `note` only repeats other fields, and one like `exacttitle` has what was changed for BibTeX."""
    exact = {name.removeprefix("exact"): value for name, value in values.items() if name.startswith("exact")}
    repeating = ("note", "year", "month") if "date" in exact else ("note",)
    restored = (
        (columns.SURELY_SUMMARY if name == "summary" else name, value) for name, value in (values | exact).items()
    )
    return {name: value for name, value in restored if name not in repeating and not name.startswith("exact")}


def _is_note(name: str) -> bool:
    return name in _NOTES or name.startswith("comment-")  # JabRef has a comment for each user.


def _is_a_loss(name: str) -> bool:
    return name not in _FALLBACKS and name not in _USED_UP and not left_over.is_bookkeeping(name)


def _field(name: str, value: str, values: Values) -> tuple[str, Any] | None:
    """Return its value as text, under its own name or that of the field which it stands for."""
    if name in ("author", "editor"):
        return name, people.people(value) if len(value) <= limits.AUTHORS_CHARS else value
    if name == "eprint":
        archive = (values.get("archiveprefix") or values.get("eprinttype") or "arxiv").lower()
        field = "arxiv" if "arxiv" in archive else "pmid" if archive in ("pubmed", "pmid") else ""
        return (field, bibtex_values.identifier(value)) if field else None
    if name in _VERBATIM or (name == "howpublished" and _URL.search(value)):
        return "links" if name == "howpublished" else name, bibtex_values.identifier(value)
    if name in ("journal", "journaltitle", "booktitle", "series") and (macro := _MACRO_ALONE.fullmatch(value)):
        return name, JOURNALS.get(macro[1].lower(), macro[1])
    if name == "booktitle" and values.get("booksubtitle"):
        value = f"{value}: {values['booksubtitle']}"
    name = _OTHER_NAMES.get(name, name)
    return (name, _plain_text(value)) if name not in _NOT_AS_IN_A_SHEET and columns.meaning(name) else None


def _as_written(value: str) -> str:
    return bibtex_values.identifier(value) if _URL.match(value) else _plain_text(value)


def _own_notes(value: str) -> dict[str, Any]:
    return {"source_notes": list(map(_plain_text, value.split("\n\n")))}


def _note(value: str) -> dict[str, Any]:
    if value.startswith('["') and value.endswith('"]'):  # The notes are a JSON list.
        return {"source_notes": _plain_text(value)}
    lines = value.split("\n")
    lines_stand_alone = all(line.count("{") == line.count("}") for line in lines)
    return note_lines.sorted_out(list(map(_plain_text, lines if lines_stand_alone else [value])))


def _plain_text(value: str) -> str:
    if len(value) > 2 * limits.FIELD_CHARS:  # It will be refused, so the slow conversion is spared.
        return value
    return bibtex_values.plain_text(value)


READER = Reader("bibtex", recognises, read, order=60, other_names=("biblatex",))
