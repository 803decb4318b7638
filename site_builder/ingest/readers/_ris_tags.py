"""What the tags of a RIS record mean, which depends on its type and on who wrote it."""

import re
from itertools import chain
from typing import Any

from site_builder.ingest.readers import _columns, _notes, _reference
from site_builder.model.fields import FIELDS

Tags = dict[str, list[list[str]]]  # By tag its values, each of which may be wrapped over several lines.
_Fields = dict[str, Any]

# Fields that every type of record has under the same tags, the most telling first.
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
# What the functions below read.
_READ_APART = "TY ID AB N2 AF AU A1 A2 ED T2 JF JO JA J2 SO C2 C3 C7 SP EP SN ET SE CP M1 M3 L3 N1 RN".split()
_BOOKKEEPING = "ER DB DP LA ST J1 Y2 L4 RP NV".split()
_NOT_KEPT = {
    "A3": "series editors",
    "A4": "translators",
    "AD": "addresses",
    "AV": "archive",
    "CA": "caption",
    "CN": "call number",
    "LB": "label",
    "OP": "original publication",
    "TA": "translated authors",
    "TT": "translated title",
}
_NAMED_HERE = {*chain(*_FIRST_OF.values(), *_ALL_OF.values()), *_READ_APART, *_BOOKKEEPING, *_NOT_KEPT}
# A new row of the field table is read under its tag, with no word here.
_NEWER_FIELDS = {name: field for name, field in FIELDS.items() if field.ris and field.ris not in _NAMED_HERE}
_KNOWN = _NAMED_HERE | {field.ris for field in _NEWER_FIELDS.values()}
_OWN_NOTE_NAMES = [
    "Former title",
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
_DOI = re.compile(r"(?i)(?:doi:? ?|https?://(?:dx\.)?doi\.org/)*10\.\d{4,9}/")
_MEDLINE = re.compile("(?i)medline|pubmed|^nlm$")
_WITH_REGISTRY_NUMBERS = re.compile("(?i)ovid|embase|medline")  # Their RN names chemicals, and is no note.


def texts(tags: Tags, *names: str) -> list[str]:
    return [text for name in names for lines in tags.get(name, ()) if (text := " ".join(lines).strip())]


def _first(tags: Tags, *names: str) -> str:
    return next(iter(texts(tags, *names)), "")


def is_known(tag: str) -> bool:
    return tag in _KNOWN or tag[1].isdigit()


def fields(tags: Tags) -> _Fields:
    kind = _first(tags, "TY").upper()
    return _columns.merged(
        _own_facts(tags),
        {name: _first(tags, *names) for name, names in _FIRST_OF.items()},
        {name: texts(tags, *names) for name, names in _ALL_OF.items()},
        {"kind": kind, "abstract": " ".join(dict.fromkeys(texts(tags, "AB") or texts(tags, "N2")))},
        _people(tags, kind),
        _containers(tags, kind),
        _pages(tags, kind),
        _numbers(tags, kind),
        _identifiers(tags),
        *_notes_in(tags),
        {name: texts(tags, field.ris) for name, field in _NEWER_FIELDS.items()},
        {"not_kept": _not_kept(tags, kind)},
    )


def _not_kept(tags: Tags, kind: str) -> list[str]:
    lost = [tag for tag in tags if (tag in _NOT_KEPT or tag not in _KNOWN) and texts(tags, tag)]
    if kind in _BOOKS and "A3" in lost:  # Its editors.
        lost.remove("A3")
    return [f"{_NOT_KEPT[tag]} ({tag})" if tag in _NOT_KEPT else tag for tag in lost]


def _is_our_export(tags: Tags) -> bool:
    return any(note.startswith("Slug: ") for note in texts(tags, "N1"))


def _people(tags: Tags, kind: str) -> _Fields:
    authors = texts(tags, "AF") or texts(tags, "AU") or texts(tags, "A1")
    editors = texts(tags, "ED")
    if kind in _BOOKS:  # Where a book names its series, A2 edited that.
        editors = editors or texts(tags, "A3") or ([] if "T2" in tags else texts(tags, "A2"))
    elif kind not in ("THES", "RPRT", "PAT", "PCOMM"):  # An adviser, a series editor, an owner or a recipient.
        editors = editors or texts(tags, "A2")
    if kind == "EDBOOK" and not editors:
        authors, editors = [], authors
    return {"authors": list(map(_person, authors)), "editors": list(map(_person, editors))}


def _person(name: str) -> object:
    return _reference.marked_name(re.sub(r",? [(\[](?:Eds?|Editor|Author)\.?[)\]]$", "", name, flags=re.IGNORECASE))


def _containers(tags: Tags, kind: str) -> _Fields:
    secondary, journal = _first(tags, "T2"), _first(tags, "JF", "JO")
    book = _first(tags, "BT") if texts(tags, "TI", "T1", "CT") else ""
    if kind in (*_BOOKS, "RPRT") and not _is_our_export(tags):
        venue, series = journal, secondary
    elif kind in _CHAPTERS and book:  # ScienceDirect
        venue, series = book, "" if secondary == book else secondary
    elif kind in _ARTICLES and journal and not _abbreviates(journal, secondary):  # T2 is then a special issue.
        venue, series = journal, ""
    else:
        proceedings = _first(tags, "C3") if kind in ("CONF", "CPAPER") else ""
        venue, series = proceedings or secondary or journal or book, ""
    return {"venue": venue or _first(tags, "SO", "JA", "J2"), "series": series}


def _abbreviates(short: str, full: str) -> bool:
    letters = iter(full.lower())
    return len(short) < len(full) and all(letter in letters for letter in short.lower() if letter.isalpha())


def _pages(tags: Tags, kind: str) -> _Fields:
    first, last = _first(tags, "SP"), _first(tags, "EP")
    if kind in (*_BOOKS, "THES") and not last and "-" not in first and not _is_our_export(tags):
        return {}  # It is how many there are.
    return {"first_page": first, "last_page": last, "article_number": _first(tags, "C7") if kind in _ARTICLES else ""}


def _numbers(tags: Tags, kind: str) -> _Fields:
    standard_numbers, number, edition = "; ".join(texts(tags, "SN")), _first(tags, "M1"), _first(tags, "ET")
    types = [text for text in texts(tags, "M3", "M1") if not (_DOI.match(text) or text.isdigit())]
    found = {"isbn": standard_numbers}
    if not (kind in _ARTICLES and re.match(r"\d{4}", edition)):  # EndNote keeps the day of going online here.
        found["edition"] = edition
    if kind == "THES":
        found["degree"] = next(iter(types), "")
    elif _first(tags, "M3") in types:
        found["work_type"] = _first(tags, "M3")
    if kind in _CHAPTERS:
        found["chapter"] = _first(tags, "SE")
    elif kind in _ARTICLES:
        found["issue"] = _first(tags, "CP") or (number if re.fullmatch(r"[\d-]{1,5}", number) else "")
    elif kind == "RPRT":
        found["issue"] = number or ("" if re.fullmatch(r"[-\dXx ;]{8,}", standard_numbers) else standard_numbers)
    return found


def _identifiers(tags: Tags) -> _Fields:
    databases, key = texts(tags, "DB", "DP"), _first(tags, "ID")
    found = {"key": key, "cite_key": "" if key.isdigit() else key}
    found["doi"] = next(filter(_DOI.match, texts(tags, "M3", "L3", "M1", "AN", "N1")), "")
    if any(map(_MEDLINE.search, databases)):
        is_ovid = any("ovid" in name.lower() for name in databases)
        found["pmid"] = _first(tags, "AN") or (key if is_ovid and key.isdigit() else "")
    elif "Scopus" in databases:
        found["pmid"] = _first(tags, "C2")
    return found


def _own_facts(tags: Tags) -> _Fields:
    labelled = [(found[1], found[2]) for note in texts(tags, "N1") if (found := _OWN_NOTE.fullmatch(note))]
    former_titles = [text for label, text in labelled if label == "Former title"]
    return _columns.by_field(labelled) | {"former_titles": former_titles}


def _notes_in(tags: Tags) -> list[_Fields]:
    notes = [_notes.sorted_out(lines) for lines in tags.get("N1", ()) if not _OWN_NOTE.fullmatch(" ".join(lines))]
    names_chemicals = any(map(_WITH_REGISTRY_NUMBERS.search, texts(tags, "DB", "DP")))
    return notes if names_chemicals else [*notes, {"source_notes": texts(tags, "RN")}]
