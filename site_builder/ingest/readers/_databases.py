"""The rows of a CSV file or a sheet, with what is peculiar to the exports of Zotero and the large databases."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from site_builder.ingest.readers import _columns, _glued_names, _not_kept, _zotero
from site_builder.ingest.readers.base import RawDump
from site_builder.model.kinds import kind_named
from site_builder.text import names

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
    "keywordsplus": "keywords",
    "publishercity": "address",
    "ieeeterms": "keywords",
    "sourcelinkout": "url",
    "sourceurls": "url",
    "externalurl": "url",
    "publicationid": "key",
    "lensid": "key",
}
_NUMBER_HEADERS = ("no", "nr", "n", "nº", "num", "núm", "numéro", "número", "numero", "nummer")
_IEEE_KIND = re.compile(r"(?:early access articles|ebook chapters|\w+)$", re.IGNORECASE)
_PUBMED_PERSON = re.compile(r"[^,]{1,60} [A-Z]{1,4}(?: \w{2,3})?")  # "Example AB Jr"
_PUBMED_CITATION = re.compile(
    r"""\.\ (?P<date> \d{4} (?:\ [A-Z][a-z]{2} (?:\ \d\d?)? )? ) [^;:.]{0,20}  # . 2020 Mar 5
        (?: ; (?P<volume>[^(:.]{0,30}) (?:\( (?P<issue>[^)]{1,30}) \))? )?     # ;12(3)
        (?: : (?P<pages>[\w-]{1,30}) )?                                        # :45-67""",
    re.VERBOSE,
)
# The lines of Zotero's Extra are run together in CSV, so only a value of one word has a sure end.
_ONE_WORD_IN_EXTRA = re.compile(r"\b(?:Citation Key|PMID|PMCID|DOI|ISBN|arXiv|_eprint): *\S+(?: \[[\w.-]+\])?")
_LINE_IN_EXTRA = re.compile(r" (?=(?:Publisher|Place|Number|ISSN|Conference Name|Library Catalog): )")
_AUTHORS_ADDRESS = re.compile(r"@|\b(?:Dep(?:artmen)?t|Faculty|School of|Institute|Laborator|Hospital|Universit)", re.I)
_GAP_BETWEEN_NOTES = re.compile(r"(?<=>); (?=<)")


def _springer(row: Row) -> Row:
    kind = "chapter" if row.get("contenttype") == "Protocol" else row.get("contenttype")
    return row | {"kind": kind, "authors": _glued_names.split(row.get("authors", ""))}


def _ieee(row: Row) -> Row:
    """Its identifier is a publisher and a kind: "IEEE Conferences", "MIT Press eBook Chapters"."""
    kind = _IEEE_KIND.search(row["documentidentifier"][-100:])
    return row | {"kind": kind[0] if kind else "", "documentidentifier": ""}


def _pubmed(row: Row) -> Row:
    row = row | {"authors": _pubmed_authors(row.get("authors", ""))}
    found = _PUBMED_CITATION.search(row["citation"])
    if not found or row["citation"].startswith("In:"):
        return row
    return row | found.groupdict("") | {"kind": "article", "citation": ""}


def _pubmed_authors(text: str) -> list[object]:
    """Commas part people, and semicolons groups: "Example AB, Sample C; Shell Study and Research Team."."""
    people: list[object] = []
    for part in filter(None, text.removesuffix(".").split("; ")):
        members = part.split(", ")
        if _PUBMED_PERSON.fullmatch(members[0]) and not names.is_organisation(members[0]):
            people += ({"person": member} for member in members)
        else:
            people.append({"literal": part})
    return people


def _zotero_row(row: Row) -> Row:
    lines = _LINE_IN_EXTRA.sub("\n", _ONE_WORD_IN_EXTRA.sub(r"\n\g<0>\n", row.get("extra", "")))
    extra = _zotero.fields_in_extra(lines)
    notes = [_zotero.note_text(note) for note in _GAP_BETWEEN_NOTES.split(row.get("notes", ""))]
    changed = {"work_type": row.get("type"), "notes": notes, "manualtags": row["manualtags"].split("; ")}
    for role in ("author", "editor"):
        people = (name.partition(", ") for name in row.get(role, "").split("; ") if name)
        changed[role] = [_zotero.person(family, given) for family, _, given in people]
    return row | changed | {"type": "", "code": "", "extra": ""} | extra


def _kind_under(header: str) -> Callable[[Row], Row]:
    return lambda row: row | {"kind": row[header]}


class _Export(NamedTuple):
    headers: set[str]  # What it is known by.
    mend: Callable[[Row], Row]


_EXPORTS = (
    _Export({"itemtitle", "itemdoi"}, _springer),
    _Export({"documenttitle", "documentidentifier"}, _ieee),
    _Export({"pmid", "citation", "journalbook"}, _pubmed),
    _Export({"itemtype", "manualtags"}, _zotero_row),
    _Export({"sourcetitle", "documenttype", "eid"}, _kind_under("documenttype")),  # Scopus
    _Export({"articletitle", "sourcetitle", "documenttype"}, _kind_under("documenttype")),  # Web of Science
    _Export({"publicationid", "publicationtype"}, _kind_under("publicationtype")),  # Dimensions
    _Export({"lensid", "publicationtype"}, _kind_under("publicationtype")),
)


def usual_names(headers: Sequence[str]) -> list[str]:
    """A column "No." is the issue if it follows the volume, and otherwise counts the rows."""
    usual, follows_volume = [], False
    for header in headers:
        key = _columns.bare(header)
        usual.append("issue" if follows_volume and key in _NUMBER_HEADERS else _HEADERS.get(key, header))
        follows_volume = _columns.field_under(usual[-1]) == "volume"
    return usual


def known_columns(headers: Sequence[str]) -> int:
    """How many fields these headers name; 0 unless they are those of a list of papers."""
    usual = usual_names(headers)
    return len(set(filter(None, map(_columns.meaning, usual)))) if _columns.names_papers(usual) else 0


class Table:
    """Turns the rows under one header into records."""

    def __init__(self, headers: Sequence[str], raw: RawDump) -> None:
        self.raw = raw
        self.keys = list(map(_columns.bare, headers))
        self.names = usual_names(headers)
        self.name_of: Mapping[str, str] = dict(zip(self.keys, self.names, strict=True))
        self.export = next((export for export in _EXPORTS if export.headers <= set(self.keys)), None)

    def add(self, line: int, cells: Sequence[str], links: Sequence[tuple[str, str]] = ()) -> None:
        """`links` are the addresses behind a sheet's cells, each with the name of a field."""
        pairs = list(zip(self.names, cells, strict=False))
        if self.export:
            row = dict.fromkeys(self.keys, "") | {
                key: cell for key, cell in zip(self.keys, cells, strict=False) if cell
            }
            if row.get("itemtype") in _zotero.NO_PAPERS:
                _zotero.report_loose_notes([line] if row["itemtype"] == "note" else [], self.raw)
                return
            pairs = [(self.name_of.get(key, key), value) for key, value in self.export.mend(row).items()]
        fields = _columns.by_field([*pairs, *links])
        not_kept = [name for name in _not_kept.among(pairs, fields) if name in self.names]
        if not self.export:
            fields, lookalikes = _without_lookalikes(fields)
            not_kept += (name for name, cell in pairs if cell and _columns.field_under(name) in lookalikes)
        self.raw.add(line, fields | {"not_kept": not_kept})


def _without_lookalikes(fields: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The fields of a sheet made by hand, and those that meant something else there.

    Its `address` and `university` are often an author's, not a publisher's or a thesis's, and its `type` is a study's.
    """
    if "slug" in fields:  # Our own export means what it says.
        return fields, []
    if "thes" in f"{fields.get('kind')} {fields.get('degree')}".lower():
        return {"kind": "thesis"} | fields, []
    kept = dict(fields)
    if "school" in kept:
        kept.setdefault("organization", kept.pop("school"))
    is_issued = "publisher" in kept or re.search("book|report|proceedings", str(kept.get("kind")), re.I)
    if not is_issued or _AUTHORS_ADDRESS.search(str(kept.get("address"))):
        kept.pop("address", None)
    if not kind_named(str(kept.get("kind"))):
        kept.pop("kind", None)
    return kept, [name for name in ("address", "kind") if name not in kept]
