"""Read Web of Science's plain text (`savedrecs.txt`, `.ciw`) and its tab-separated text, which have the same tags."""

import re
from typing import Any

from site_builder.biblio.placeholders import known
from site_builder.ingest.formats._shared import tagged
from site_builder.ingest.formats._shared.tagged import Tagged
from site_builder.ingest.formats.base import RawDump, Reader
from site_builder.model.kinds import kind_named

_PEOPLE_TAGS = ("AU", "AF", "BA", "BF", "BE", "ED", "CA", "GP")
_NOBODY = "[Anonymous]"
_OWN_KEYS = {"C1": "affiliations", "FU": "grants", "SC": "research areas"}

_TAG = re.compile(r"\ufeff?([A-Z][A-Z0-9])(?: |$)")  # Joined exports keep the mark that each began with.
_SYNTAX = tagged.Syntax(_TAG, start="PT", title="TI", end="ER", of_file=("FN", "VR", "EF"))
_TEXT_HEADER = re.compile(r"(?m)^FN .*\n\s*VR \d")
_ENTRY_START = re.compile(r"(?m)^PT [A-Z] *\n\n?[A-Z][A-Z0-9] ")

_TABLE_HEADER = re.compile(r'[\s\ufeff]*"?PT"?(?:\t"?[A-Z][A-Z0-9]"?){2}')
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def _fields(entry: Tagged) -> dict[str, Any]:
    types = _listed(entry, "DT")
    kind = _kind(entry.first("PT"), types)
    is_article = kind in ("article", "preprint")
    people = _people(entry, "AF", "AU") + [{"literal": group} for group in entry.lines("CA")]
    year, day = entry.first("PY"), entry.first("PD")
    if not year:  # Early access: it is in no issue yet.
        year, day = entry.first("EY"), entry.first("EA") or day
    found = {
        "title": entry.first("TI"),
        "authors": people or (_people(entry, "BF", "BA") if kind == "book" else []),
        "editors": _people(entry, "BE", "ED"),
        "abstract": entry.first("AB"),
        "kind": kind,
        "venue": "" if kind == "book" else entry.first("SO", "CT"),
        "series": entry.first("SE"),
        "volume": entry.first("VL"),
        "issue": entry.first("IS"),
        "first_page": entry.first("BP"),
        "last_page": entry.first("EP"),
        "article_number": entry.first("AR"),
        "doi": entry.first("DI") or (entry.first("D2") if kind == "book" else ""),  # D2 is the whole book's.
        "pmid": entry.first("PM"),
        "isbn": entry.first("BN"),
        "publisher": entry.first("PU"),
        "address": "" if is_article else entry.first("PI"),
        "keywords": _listed(entry, "DE") + _listed(entry, "ID"),
        "retracted": "Retracted Publication" in types,
        "extra": known({what: entry.first(tag) for tag, what in _OWN_KEYS.items()}),
        "not_kept": ["cited references (CR)"] if entry.first("CR") else [],  # They are other papers.
    }
    return known(found | tagged.dated(year, day))


def _listed(entry: Tagged, tag: str) -> list[str]:
    return [item.strip() for item in entry.first(tag).split(";") if item.strip()]


def _people(entry: Tagged, *tags: str) -> list[dict[str, str]]:
    """Return the people under the first of the tags that has any."""
    names = next(filter(None, map(entry.lines, tags)), [])
    return [{"person": name} for name in names if name != _NOBODY]


def _kind(publication_type: str, document_types: list[str]) -> str:
    named = kind_named(";".join(document_types))
    if named in ("chapter", "book", "preprint", "thesis"):
        return named
    if publication_type == "J":  # Also where the article was first a talk.
        return "article"
    return "conference" if publication_type == "C" or "Proceedings Paper" in document_types else ""


def _recognises_text(text: str) -> bool:
    head = text.lstrip()[:2000]
    return bool(_TEXT_HEADER.search(head) or _ENTRY_START.search(head))


def _read_text(text: str, raw: RawDump) -> None:
    for entry in tagged.entries(text, raw, _SYNTAX):
        if entry.is_last and not text.rstrip().endswith("\nEF"):
            raw.cut_within_entry(entry.line)
        else:
            raw.add(entry.line, _fields(entry))


def _recognises_table(text: str) -> bool:
    return bool(_TABLE_HEADER.match(text[:2000]))


def _read_table(text: str, raw: RawDump) -> None:
    """Each line is a row. No quotation mark joins lines, since the service leaves those of a title unescaped."""
    header: list[str] = []
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        cells = list(map(_unquoted, line.split("\t")))
        if not header or _TABLE_HEADER.match(line):  # Again where exports were joined.
            header = list(map(_unquoted, line.removeprefix("\ufeff").rstrip().split("\t")))
        elif _falls_short(cells, header) and number == len(lines):
            raw.cut_within_entry(number)
        elif _falls_short(cells, header) or any(cells[len(header) :]):
            raw.skip(number, f"it has {len(cells)} cells where the header has {len(header)}; a text may hold a break")
        elif len(cells[0]) > 1:
            raw.skip(number, "it does not start with the letter of its type; a text above may hold a break")
        else:
            raw.add(number, _fields(_as_tagged(number, header, cells)))


def _falls_short(cells: list[str], header: list[str]) -> bool:
    """An editor may trim a row's empty cells, but only back to UT, the number that every entry has."""
    return len(cells) < len(header) and "UT" not in header[: len(cells)]


def _unquoted(cell: str) -> str:
    """Return the cell as it was before a spreadsheet saved it."""
    found = _QUOTED.fullmatch(cell.strip())
    return found[1].replace('""', '"') if found else cell.strip()


def _as_tagged(line: int, header: list[str], cells: list[str]) -> Tagged:
    entry = Tagged(line)
    for tag, cell in zip(header, cells, strict=False):
        entry.add(tag, [name.strip() for name in cell.split(";")] if tag in _PEOPLE_TAGS else [cell])
    return entry


TEXT_READER = Reader("wos", _recognises_text, _read_text, order=46, other_names=("isi", "ciw"))
TABLE_READER = Reader("wos-tab", _recognises_table, _read_table, order=47)
