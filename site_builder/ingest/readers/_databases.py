"""The rows of a CSV file or a sheet, with what is peculiar to the exports of Zotero and the large databases."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from site_builder.ingest.readers import _columns, _glued_names, _zotero
from site_builder.ingest.readers.base import RawDump

Row = dict[str, Any]  # Cells by their headers, in lower case and without punctuation.

# Headers that mean the same wherever they stand, with a name from the field table.
_HEADERS = {
    "itemtitle": "title",
    "itemdoi": "doi",
    "journalvolume": "volume",
    "journalissue": "issue",
    "issuenumber": "issue",
    "pagination": "pages",
    "contenttype": "type",
    "sourcetitleanthologytitle": "sourcetitle",
    "anthologytitle": "booktitle",
    "bookeditors": "editors",
    "meshterms": "keywords",
    "ieeeterms": "keywords",
    "sourcelinkout": "url",
    "sourceurls": "url",
    "externalurl": "url",
    "publicationid": "key",
    "lensid": "key",
}
_KINDS = {
    "article": "review, letter, editorial, note, short survey, erratum, data paper, journals, magazines, "
    "early access articles",
    "conference": "conferences, proceeding, conference proceedings article",
    "chapter": "reference work entry, living reference work entry, protocol, ebook chapters",
    "book": "monograph, edited book, books, textbook",
    "thesis": "dissertation",
}
_KIND_OF = {spelling: kind for kind, spellings in _KINDS.items() for spelling in spellings.split(", ")}
_PUBMED_CITATION = re.compile(
    r"""\.\ (?P<date> \d{4} (?:\ [A-Z][a-z]{2} (?:\ \d\d?)? )? ) [^;:.]{0,20}  # . 2020 Mar 5
        (?: ; (?P<volume>[^(:.]{0,30}) (?:\( (?P<issue>[^)]{1,30}) \))? )?     # ;12(3)
        (?: : (?P<pages>[\w-]{1,30}) )?                                        # :45-67""",
    re.VERBOSE,
)
# The lines of Zotero's Extra are run together in CSV, so only a value of one word has a sure end.
_ONE_WORD_IN_EXTRA = re.compile(r"\b(Citation Key|PMID|DOI): *(\S+)")
_GAP_BETWEEN_NOTES = re.compile(r"(?<=>); (?=<)")


def _with_kind(row: Row, header: str) -> Row:
    written = str(row.get(header, ""))
    return row | {"kind": _KIND_OF.get(written.lower(), written)}


def _springer(row: Row) -> Row:
    return _with_kind(row, "contenttype") | {"authors": _glued_names.split(row.get("authors", ""))}


def _ieee(row: Row) -> Row:
    """Its identifier is a publisher and a kind: "IEEE Conferences", "MIT Press eBook Chapters"."""
    written = row["documentidentifier"].lower()
    return row | {"kind": next((kind for end, kind in _KIND_OF.items() if written.endswith(f" {end}")), "")}


def _pubmed(row: Row) -> Row:
    found = _PUBMED_CITATION.search(row["citation"])
    return row | found.groupdict("") | {"kind": "article"} if found and not row["citation"].startswith("In:") else row


def _zotero_row(row: Row) -> Row:
    changed = {
        "thesistype": row.get("type"),
        "type": "",
        "code": "",
        "notes": [_zotero.note_text(note) for note in _GAP_BETWEEN_NOTES.split(row.get("notes", ""))],
        "manualtags": row["manualtags"].split("; "),
    }
    for role in ("author", "editor"):
        names = (name.partition(", ") for name in row.get(role, "").split("; ") if name)
        changed[role] = [_zotero.person(family, given) for family, _, given in names]
    return row | changed | dict(_ONE_WORD_IN_EXTRA.findall(row.get("extra", "")))


class _Export(NamedTuple):
    headers: set[str]  # What it is known by.
    mend: Callable[[Row], Row]


_EXPORTS = (
    _Export({"itemtitle", "itemdoi"}, _springer),
    _Export({"documenttitle", "documentidentifier"}, _ieee),
    _Export({"pmid", "citation", "journalbook"}, _pubmed),
    _Export({"itemtype", "manualtags"}, _zotero_row),
    _Export({"sourcetitle", "documenttype", "eid"}, lambda row: _with_kind(row, "documenttype")),  # Scopus
    _Export({"publicationid", "publicationtype"}, lambda row: _with_kind(row, "publicationtype")),  # Dimensions
    _Export({"lensid", "publicationtype"}, lambda row: _with_kind(row, "publicationtype")),
)


def usual_name(header: str) -> str:
    return _HEADERS.get(_columns.bare(header), header)


def known_columns(headers: Sequence[str]) -> int:
    """How many fields these headers name; 0 unless they are those of a list of papers."""
    names = list(map(usual_name, headers))
    return len(set(filter(None, map(_columns.meaning, names)))) if _columns.names_papers(names) else 0


class Table:
    """Turns the rows under one header into records."""

    def __init__(self, headers: Sequence[str], raw: RawDump) -> None:
        self.raw = raw
        self.keys = list(map(_columns.bare, headers))
        self.names: Mapping[str, str] = dict(zip(self.keys, map(usual_name, headers), strict=True))
        self.export = next((export for export in _EXPORTS if export.headers <= set(self.keys)), None)

    def add(self, line: int, cells: Sequence[str], links: Sequence[tuple[str, str]] = ()) -> None:
        """`links` are the addresses behind a sheet's cells, each with the name of a field."""
        pairs = list(zip(self.keys, cells, strict=False))
        if self.export:
            row = dict.fromkeys(self.keys, "") | {key: cell for key, cell in pairs if cell}
            if row.get("itemtype") in _zotero.NO_PAPERS:
                _zotero.report_loose_notes([line] if row["itemtype"] == "note" else [], self.raw)
                return
            pairs = list(self.export.mend(row).items())
        fields = _columns.by_field([*((self.names.get(key, key), value) for key, value in pairs), *links])
        self.raw.add(line, fields if self.export else _columns.without_lookalikes(fields))
