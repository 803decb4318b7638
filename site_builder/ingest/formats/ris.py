"""Read RIS line by line, so that an entry without its `ER` or after a stray line is not lost.

What a tag means depends on the entry's type and on who wrote the file.
"""

import re
from itertools import chain
from typing import Any

from site_builder.biblio.identifiers import starts_with_doi
from site_builder.errors import excerpt
from site_builder.ingest.formats._shared import columns, managers, note_lines, tagged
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


Tags = dict[str, list[list[str]]]  # By tag its values, each of which may be wrapped over several lines.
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
    tags: Tags = {}  # Of the entry that is open.
    first_line, tag = 0, ""
    for number, line in enumerate(text.split("\n"), 1):
        found = _TAG.match(line) or _TIGHT_TAG.match(line)
        if found and not (tag in _PROSE and _is_wrapped_prose(found)):
            tag = found[1]
            if tags and (tag == "ER" or (tag == "TY" and "TY" in tags)):
                _add(raw, first_line, tags)
                tags = {}
            if not tags:
                first_line = number
            if tag != "ER":
                tags.setdefault(tag, []).append([line[found.end() :].strip()])
        elif tags and line.strip():
            if tag in _ONE_VALUE_A_LINE:
                tags[tag].append([])
            tags[tag][-1].append(line.strip())
    if tags and (text.endswith("\n") or not raw.entries):
        raw.is_cut = bool(_ENTRY_END.search(text))  # Some files end no entry, and lack nothing.
        _add(raw, first_line, tags)
    elif tags:
        raw.cut_within_entry(first_line)


def _is_wrapped_prose(found: re.Match[str]) -> bool:
    """Whether the line is like "UK - based": it has one space where a tag has two, and is no tag that we know."""
    tag = found[1]
    return found[0].startswith(f"{tag} -") and not _is_known(tag)


def _add(raw: RawDump, line: int, tags: Tags) -> None:
    raw.add(line, _fields(tags))
    for tag in _ONLY_ONCE:
        texts = list(dict.fromkeys(_texts(tags, tag)))
        if len(texts) > 1:
            cause = f"This entry has more than one {tag}, and {excerpt(texts[1])} was passed over"
            raw.warn(line, cause, "If these are two entries, put `ER  -` between them.")


def _texts(tags: Tags, *names: str) -> list[str]:
    return [text for name in names for lines in tags.get(name, ()) if (text := " ".join(lines).strip())]


def _first(tags: Tags, *names: str) -> str:
    return next(iter(_texts(tags, *names)), "")


def _is_known(tag: str) -> bool:
    return tag in _KNOWN or tag[1].isdigit()


def _fields(tags: Tags) -> _Fields:
    kind = _first(tags, "TY").upper()
    own = _own_facts(tags)
    return columns.merged(
        own,
        {name: _first(tags, *names) for name, names in _FIRST_OF.items() if name != "year" or "date" not in own},
        {name: _texts(tags, *names) for name, names in _ALL_OF.items()},
        {"kind": kind, "abstract": " ".join(dict.fromkeys(_texts(tags, "AB") or _texts(tags, "N2")))},
        _people(tags, kind),
        _containers(tags, kind),
        _pages(tags, kind),
        _numbers(tags, kind),
        _identifiers(tags),
        *_notes_in(tags),
        {name: _texts(tags, field.ris) for name, field in _NEWER_FIELDS.items()},
        _left_over(tags, kind),
        {"archive": _first(tags, "DB", "AN", "AV")},
        {"is_public": _is_our_export(tags) and not _other_notes(tags)},
    )


def _left_over(tags: Tags, kind: str) -> _Fields:
    """A tag that RIS does not define may hold anything, such as a user's own fields, so it is only named."""
    lost = [tag for tag in tags if (tag in _OWN_KEYS or tag in _NOT_KEPT or tag not in _KNOWN) and _texts(tags, tag)]
    if kind in _BOOKS and "A3" in lost:  # A book's A3 has been read as its editors.
        lost.remove("A3")
    public = [tag for tag in lost if tag in _OWN_KEYS]
    names = [f"{_NOT_KEPT[tag]} ({tag})" if tag in _NOT_KEPT else tag for tag in lost if tag not in public]
    return {"extra": {_OWN_KEYS[tag]: _texts(tags, tag) for tag in public}, "not_kept": names}


def _is_our_export(tags: Tags) -> bool:
    return any(note.startswith("Slug: ") for note in _texts(tags, "N1"))


def _people(tags: Tags, kind: str) -> _Fields:
    authors = _texts(tags, "AF") or _texts(tags, "AU") or _texts(tags, "A1")
    editors = _texts(tags, "ED")
    if kind in _BOOKS:  # Where a book names its series, A2 edited that.
        editors = editors or _texts(tags, "A3") or ([] if "T2" in tags else _texts(tags, "A2"))
    elif kind not in ("THES", "RPRT", "PAT", "PCOMM"):  # In these, A2 is an adviser, a recipient or the like.
        editors = editors or _texts(tags, "A2")
    if kind == "EDBOOK" and not editors:
        authors, editors = [], authors
    return {"authors": list(map(_person, authors)), "editors": list(map(_person, editors))}


def _person(name: str) -> object:
    return tagged.marked_name(re.sub(r",? [(\[](?:Eds?|Editor|Author)\.?[)\]]$", "", name, flags=re.IGNORECASE))


def _containers(tags: Tags, kind: str) -> _Fields:
    secondary, journal = _first(tags, "T2"), _first(tags, "JF", "JO")
    book = _first(tags, "BT") if _texts(tags, "TI", "T1", "CT") else ""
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
    standard_numbers, number, edition = "; ".join(_texts(tags, "SN")), _first(tags, "M1"), _first(tags, "ET")
    types = [text for text in _texts(tags, "M3", "M1") if not (starts_with_doi(text) or text.isdigit())]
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
    databases, key = _texts(tags, "DB", "DP"), _first(tags, "ID")
    found = {"key": key, "cite_key": "" if key.isdigit() else key}
    found["doi"] = next(filter(starts_with_doi, _texts(tags, "M3", "L3", "M1", "AN", "N1")), "")
    if any(map(_MEDLINE.search, databases)):
        is_ovid = any("ovid" in name.lower() for name in databases)
        found["pmid"] = _first(tags, "AN") or (key if is_ovid and key.isdigit() else "")
    elif "Scopus" in databases:
        found["pmid"] = _first(tags, "C2")
    return found


def _own_facts(tags: Tags) -> _Fields:
    if not _is_our_export(tags):  # A person's note may start with "Tags:" too.
        return {}
    labelled = [(found[1], found[2]) for note in _texts(tags, "N1") if (found := _OWN_NOTE.fullmatch(note))]
    former_titles = [text for label, text in labelled if label == "Former title"]
    named = ((columns.SURELY_SUMMARY if label == "Summary" else label, text) for label, text in labelled)
    return columns.by_field(named) | {"former_titles": former_titles}


def _other_notes(tags: Tags) -> list[list[str]]:
    is_ours = _is_our_export(tags)
    return [lines for lines in tags.get("N1", ()) if not (is_ours and _OWN_NOTE.fullmatch(" ".join(lines)))]


def _notes_in(tags: Tags) -> list[_Fields]:
    notes = list(map(note_lines.sorted_out, _other_notes(tags)))
    names_chemicals = any(map(_WITH_REGISTRY_NUMBERS.search, _texts(tags, "DB", "DP")))
    return notes if names_chemicals else [*notes, {"source_notes": _texts(tags, "RN")}]


READER = Reader("ris", recognises, read, order=50)
