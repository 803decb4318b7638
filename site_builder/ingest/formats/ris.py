"""Read RIS line by line, so that an entry without its `ER` or after a stray line is not lost.

What a tag means depends on the entry's type and on who wrote the file.
"""

import re
from itertools import chain
from typing import Any

from site_builder.biblio.identifiers import starts_with_doi
from site_builder.errors import excerpt
from site_builder.ingest.formats._shared import columns, managers, note_lines, tagged
from site_builder.ingest.formats._shared.tagged import Tagged
from site_builder.ingest.formats.base import RawDump, Reader
from site_builder.model.fields import FIELDS

_DASH = r"\s{1,3}[-–—]"
_TAG = re.compile(rf"\s{{0,8}}([A-Z][A-Z0-9]){_DASH}(?:\s|$)")  # "TI  - "
_TIGHT_TAG = re.compile(r"([A-Z][A-Z0-9])  -")  # "TI  -Title"
_TYPE = re.compile(rf"(?m)^[ \t]{{0,8}}TY{_DASH}\s*[A-Za-z]")  # "TY  - JOUR"
_ENTRY_END = re.compile(rf"(?m)^[ \t]{{0,8}}ER{_DASH}")
_ONE_VALUE_A_LINE = ("KW", "UR")  # EndNote lists these on lines without a tag.
_PROSE = ("TI", "T1", "AB", "N2")
_ONLY_ONCE = ("TI", "T1", "PY", "DO", "VL")

_Fields = dict[str, Any]

# Fields that every type of entry has under the same tags, the most telling first.
_FIRST_OF = {
    "title": ("TI", "T1", "CT", "BT"),
    "date": ("DA", "Y1", "PD"),
    "year": ("PY",),
    "doi": ("DO", "DI"),
    "volume": ("VL", "VO"),
    "issue": ("IS",),
    "series": ("T3",),
    "publisher": ("PB",),
    "address": ("CY", "PP"),
}
_ALL_OF = {"keywords": ("KW",), "links": ("UR", "L1", "L2", "LK"), "remarks": ("AN",)}
# The functions below read these tags.
_READ_APART = "TY ID AB N2 AF AU A1 A2 ED T2 JF JO JA J2 SO C2 C3 C7 SP EP SN ET SE CP M1 M3 L3 N1 RN".split()
_BOOKKEEPING = "ER DB DP LA J1 Y2 L4 RP NV".split()
_OWN_KEYS = {
    "A3": "series editors",
    "A4": "translators",
    "AD": "affiliations",
    "CA": "caption",
    "OP": "original publication",
    "TA": "translated authors",
    "TT": "translated title",
}
_NOT_KEPT = {"AV": "archive", "CN": "call number", "LB": "label"}
_NAMED_HERE = {*chain(*_FIRST_OF.values(), *_ALL_OF.values()), *_READ_APART, *_BOOKKEEPING, *_OWN_KEYS, *_NOT_KEPT}
# A new row of the field table is read under its tag, with no word here.
_NEWER_FIELDS = {name: field for name, field in FIELDS.items() if field.ris and field.ris not in _NAMED_HERE}
_KNOWN = _NAMED_HERE | {field.ris for field in _NEWER_FIELDS.values()}
_OWN_NOTE_NAMES = [
    "Former title",
    "Date",
    "Pages",
    "Topics",
    "Slug",
    "Kind",
    "Source notes",
    *(name.replace("_", " ").capitalize() for name, field in FIELDS.items() if not field.ris),
]
_OWN_NOTE = re.compile(rf"({'|'.join(_OWN_NOTE_NAMES)}): (.*)")  # Our export has these for what RIS has no tag for.
_BOOKS = ("BOOK", "EBOOK", "EDBOOK")
_CHAPTERS = ("CHAP", "ECHAP")
_ARTICLES = ("JOUR", "EJOUR", "JFULL", "MGZN", "INPR")
_MEDLINE = re.compile("(?i)medline|pubmed|^nlm$")
_WITH_REGISTRY_NUMBERS = re.compile("(?i)ovid|embase|medline")  # Their RN names chemicals, and is no note.


def recognises(text: str) -> bool:
    starts_with_tag = _TAG.match(text[:100].lstrip())  # Then the type may follow a long abstract.
    return bool(_TYPE.search(text[: 100_000 if starts_with_tag else 5000]))


def read(text: str, raw: RawDump) -> None:
    raw.has_tags_as_keywords = managers.ris_mixes_tags(text)
    entry, tag = None, ""
    for number, line in enumerate(text.split("\n"), 1):
        found = _TAG.match(line) or _TIGHT_TAG.match(line)
        if found and not (tag in _PROSE and _is_wrapped_prose(found)):
            tag = found[1]
            if entry and (tag == "ER" or (tag == "TY" and "TY" in entry.tags)):
                _add(raw, entry)
                entry = None
            if tag != "ER":
                entry = entry or Tagged(number)
                entry.add(tag, [line[found.end() :].strip()])
        elif entry and line.strip():
            if tag in _ONE_VALUE_A_LINE:
                entry.add(tag, [])
            entry.values[-1].lines.append(line.strip())
    if entry and (text.endswith("\n") or not raw.entries):
        raw.is_cut = bool(_ENTRY_END.search(text))  # Some files end no entry, and lack nothing.
        _add(raw, entry)
    elif entry:
        raw.cut_within_entry(entry.line)


def _is_wrapped_prose(found: re.Match[str]) -> bool:
    """Whether the line is like "UK - based": it has one space where a tag has two, and is no tag that we know."""
    tag = found[1]
    return found[0].startswith(f"{tag} -") and tag not in _KNOWN and not tag[1].isdigit()


def _add(raw: RawDump, entry: Tagged) -> None:
    raw.add(entry.line, _fields(entry))
    for tag in _ONLY_ONCE:
        texts = list(dict.fromkeys(entry.all(tag)))
        if len(texts) > 1:
            cause = f"This entry has more than one {tag}, and {excerpt(texts[1])} was passed over"
            raw.warn(entry.line, cause, "If these are two entries, put `ER  -` between them.")


def _fields(entry: Tagged) -> _Fields:
    kind = entry.first("TY").upper()
    own = _own_facts(entry)
    return columns.merged(
        own,
        {name: entry.first(*names) for name, names in _FIRST_OF.items() if name != "year" or "date" not in own},
        {name: entry.all(*names) for name, names in _ALL_OF.items()},
        {"kind": kind, "abstract": " ".join(dict.fromkeys(entry.all("AB") or entry.all("N2")))},
        _people(entry, kind),
        _containers(entry, kind),
        _pages(entry, kind),
        _numbers(entry, kind),
        _identifiers(entry),
        *_notes_in(entry),
        {name: entry.all(field.ris) for name, field in _NEWER_FIELDS.items()},
        _left_over(entry, kind),
        {"archive": entry.first("DB", "AN", "AV")},
        {"is_public": _is_our_export(entry) and not _other_notes(entry)},
    )


def _left_over(entry: Tagged, kind: str) -> _Fields:
    """A tag that RIS does not define may hold anything, such as a user's own fields, so it is only named."""
    lost = [tag for tag in entry.tags if (tag in _OWN_KEYS or tag in _NOT_KEPT or tag not in _KNOWN) and entry.all(tag)]
    if kind in _BOOKS and "A3" in lost:  # A book's A3 has been read as its editors.
        lost.remove("A3")
    public = [tag for tag in lost if tag in _OWN_KEYS]
    names = [f"{_NOT_KEPT[tag]} ({tag})" if tag in _NOT_KEPT else tag for tag in lost if tag not in public]
    return {"extra": {_OWN_KEYS[tag]: entry.all(tag) for tag in public}, "not_kept": names}


def _is_our_export(entry: Tagged) -> bool:
    return any(note.startswith("Slug: ") for note in entry.all("N1"))


def _people(entry: Tagged, kind: str) -> _Fields:
    authors = entry.all("AF") or entry.all("AU") or entry.all("A1")
    editors = entry.all("ED")
    if kind in _BOOKS:  # Where a book names its series, A2 edited that.
        editors = editors or entry.all("A3") or ([] if "T2" in entry.tags else entry.all("A2"))
    elif kind not in ("THES", "RPRT", "PAT", "PCOMM"):  # In these, A2 is an adviser, a recipient or the like.
        editors = editors or entry.all("A2")
    if kind == "EDBOOK" and not editors:
        authors, editors = [], authors
    return {"authors": list(map(_person, authors)), "editors": list(map(_person, editors))}


def _person(name: str) -> object:
    return tagged.marked_name(re.sub(r",? [(\[](?:Eds?|Editor|Author)\.?[)\]]$", "", name, flags=re.IGNORECASE))


def _containers(entry: Tagged, kind: str) -> _Fields:
    secondary, journal = entry.first("T2"), entry.first("JF", "JO")
    book = entry.first("BT") if entry.all("TI", "T1", "CT") else ""
    if kind in (*_BOOKS, "RPRT") and not _is_our_export(entry):
        venue, series = journal, secondary
    elif kind in _CHAPTERS and book:  # ScienceDirect
        venue, series = book, "" if secondary == book else secondary
    elif kind in _ARTICLES and journal and not _abbreviates(journal, secondary):  # T2 is then a special issue.
        venue, series = journal, ""
    else:
        proceedings = entry.first("C3") if kind in ("CONF", "CPAPER") else ""
        venue, series = proceedings or secondary or journal or book, ""
    return {"venue": venue or entry.first("SO", "JA", "J2"), "series": series}


def _abbreviates(short: str, full: str) -> bool:
    letters = iter(full.lower())
    return len(short) < len(full) and all(letter in letters for letter in short.lower() if letter.isalpha())


def _pages(entry: Tagged, kind: str) -> _Fields:
    first, last = entry.first("SP"), entry.first("EP")
    if kind in (*_BOOKS, "THES") and not last and "-" not in first and not _is_our_export(entry):
        return {}  # It is how many there are.
    return {"first_page": first, "last_page": last, "article_number": entry.first("C7") if kind in _ARTICLES else ""}


def _numbers(entry: Tagged, kind: str) -> _Fields:
    standard_numbers, number, edition = "; ".join(entry.all("SN")), entry.first("M1"), entry.first("ET")
    types = [text for text in entry.all("M3", "M1") if not (starts_with_doi(text) or text.isdigit())]
    found = {"isbn": standard_numbers}
    if not (kind in _ARTICLES and re.match(r"\d{4}", edition)):  # EndNote keeps the day of going online here.
        found["edition"] = edition
    if kind == "THES":
        found["degree"] = next(iter(types), "")
    elif entry.first("M3") in types:
        found["work_type"] = entry.first("M3")
    if kind in _CHAPTERS:
        found["chapter"] = entry.first("SE")
    elif kind in _ARTICLES:
        found["issue"] = entry.first("CP") or (number if re.fullmatch(r"[\d-]{1,5}", number) else "")
    elif kind == "RPRT":
        found["issue"] = number or ("" if re.fullmatch(r"[-\dXx ;]{8,}", standard_numbers) else standard_numbers)
    return found


def _identifiers(entry: Tagged) -> _Fields:
    databases, key = entry.all("DB", "DP"), entry.first("ID")
    found = {"key": key, "cite_key": "" if key.isdigit() else key}
    found["doi"] = next(filter(starts_with_doi, entry.all("M3", "L3", "M1", "AN", "N1")), "")
    if any(map(_MEDLINE.search, databases)):
        is_ovid = any("ovid" in name.lower() for name in databases)
        found["pmid"] = entry.first("AN") or (key if is_ovid and key.isdigit() else "")
    elif "Scopus" in databases:
        found["pmid"] = entry.first("C2")
    return found


def _own_facts(entry: Tagged) -> _Fields:
    if not _is_our_export(entry):  # A person's note may start with "Tags:" too.
        return {}
    labelled = [(found[1], found[2]) for note in entry.all("N1") if (found := _OWN_NOTE.fullmatch(note))]
    former_titles = [text for label, text in labelled if label == "Former title"]
    named = ((columns.SURELY_SUMMARY if label == "Summary" else label, text) for label, text in labelled)
    return columns.by_field(named) | {"former_titles": former_titles}


def _other_notes(entry: Tagged) -> list[list[str]]:
    is_ours = _is_our_export(entry)
    return [note.lines for note in entry.tags.get("N1", ()) if not (is_ours and _OWN_NOTE.fullmatch(note.text))]


def _notes_in(entry: Tagged) -> list[_Fields]:
    notes = list(map(note_lines.sorted_out, _other_notes(entry)))
    names_chemicals = any(map(_WITH_REGISTRY_NUMBERS.search, entry.all("DB", "DP")))
    return notes if names_chemicals else [*notes, {"source_notes": entry.all("RN")}]


READER = Reader("ris", recognises, read, order=50)
