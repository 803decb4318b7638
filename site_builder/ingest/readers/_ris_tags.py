"""What the tags of a RIS record mean, which depends on its type and on who wrote it."""

import re
from collections.abc import Iterator
from typing import Any

from site_builder.ingest.readers import _columns, _notes
from site_builder.model.fields import FIELDS

Tags = dict[str, list[list[str]]]  # By tag its values, each of which may be wrapped over several lines.
_Pairs = Iterator[tuple[str, object]]

OTHER_TAGS = set("ER ID AN AD DB DP LA LB LK ST RN PP CP VO CT SE NV OP RP CA CN TA TT AV".split())
_NOT_AS_IN_A_SHEET = {"ID", "DE", "BP", "AU", "A1", "AF", "ED", "T2", "JF", "JO", "BT", "SN", "ET", "EA"}
_LINKS = ("L1", "L2", "LK")
_LIST_TAGS = {field.ris for field in FIELDS.values() if field.is_list}
_OWN_NOTE_NAMES = [
    "Former title",
    "Topics",
    "Slug",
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


def fields(tags: Tags) -> dict[str, Any]:
    kind = _first(tags, "TY").upper()
    usual = [*_plain(tags), *_people(tags, kind), *_containers(tags, kind), *_notes_and_own_facts(tags)]
    return _columns.by_field([*_numbers(tags, kind), *_identifiers(tags)]) | _columns.by_field(usual)


def _plain(tags: Tags) -> _Pairs:
    for tag in tags:
        if tag in _LINKS or tag in _LIST_TAGS - _NOT_AS_IN_A_SHEET - {"RN"}:
            yield ("url" if tag in _LINKS else tag), texts(tags, tag)
        elif tag in ("AB", "N2"):
            yield tag, " ".join(dict.fromkeys(texts(tags, tag)))
        elif tag not in _NOT_AS_IN_A_SHEET and tag != "RN":
            yield tag, _first(tags, tag)
    yield "name", _first(tags, "CT", "BT")  # The title, if there is no other.


def _people(tags: Tags, kind: str) -> _Pairs:
    authors = texts(tags, "AF") or texts(tags, "AU") or texts(tags, "A1")
    editors = texts(tags, "ED")
    if kind in _BOOKS:  # Where a book names its series, A2 edited that.
        editors = editors or texts(tags, "A3") or ([] if "T2" in tags else texts(tags, "A2"))
    elif kind not in ("THES", "RPRT", "PAT"):  # Here A2 is an adviser, a series editor or an owner.
        editors = editors or texts(tags, "A2")
    if kind == "EDBOOK" and not editors:
        authors, editors = [], authors
    yield "authors", list(map(_person, authors))
    yield "editors", list(map(_person, editors))


def _person(name: str) -> object:
    """A comma ends an organisation, but EBSCO and EndNote also leave one after "Example, A."."""
    name = re.sub(r",? [(\[](?:Eds?|Editor|Author)\.?[)\]]$", "", name, flags=re.IGNORECASE)
    whole = name.rstrip(", ")
    if not name.endswith(","):
        return name
    return whole if re.fullmatch(r"[^,]+, (?:\w\.[ -]?)+", whole) else {"literal": whole.replace(",,", ",")}


def _containers(tags: Tags, kind: str) -> _Pairs:
    secondary, journal = _first(tags, "T2"), _first(tags, "JF", "JO")
    is_our_export = list(tags)[:2] == ["TY", "ID"] and not _first(tags, "ID").isdigit()
    book = _first(tags, "BT") if texts(tags, "TI", "T1", "CT") else ""
    if kind in (*_BOOKS, "RPRT") and not is_our_export:
        venue, series = journal, secondary
    elif kind in _CHAPTERS and book:  # ScienceDirect
        venue, series = book, "" if secondary == book else secondary
    elif kind in _ARTICLES and journal and not _abbreviates(journal, secondary):  # T2 is then a special issue.
        venue, series = journal, ""
    else:
        proceedings = _first(tags, "C3") if kind in ("CONF", "CPAPER") else ""
        venue, series = proceedings or secondary or journal or book, ""
    yield "venue", venue
    yield "collection title", series  # Less telling than T3.


def _abbreviates(short: str, full: str) -> bool:
    letters = iter(full.lower())
    return len(short) < len(full) and all(letter in letters for letter in short.lower() if letter.isalpha())


def _numbers(tags: Tags, kind: str) -> _Pairs:
    """What counts only where the record has no more usual tag for it."""
    standard_numbers, number, edition = "; ".join(texts(tags, "SN")), _first(tags, "M1"), _first(tags, "ET")
    yield "isbn", standard_numbers
    yield "volume", _first(tags, "VO")
    yield "address", _first(tags, "PP")
    if "SP" not in tags and kind in _ARTICLES:
        yield "pages", _first(tags, "C7")  # The article's number.
    if not (kind in _ARTICLES and re.match(r"\d{4}", edition)):  # EndNote keeps the day of going online here.
        yield "edition", edition
    if kind == "THES":
        degrees = (text for text in texts(tags, "M3", "M1") if not (_DOI.match(text) or text.isdigit()))
        yield "degree", next(degrees, "")
    elif kind in _CHAPTERS:
        yield "chapter", _first(tags, "SE")
    elif kind in _ARTICLES:
        yield "issue", _first(tags, "CP") or (number if re.fullmatch(r"[\d-]{1,5}", number) else "")
    elif kind == "RPRT":
        yield "issue", number or ("" if re.fullmatch(r"[-\dXx ;]{8,}", standard_numbers) else standard_numbers)


def _identifiers(tags: Tags) -> _Pairs:
    databases, key = texts(tags, "DB", "DP"), _first(tags, "ID")
    yield "key", key
    yield "cite key", "" if key.isdigit() else key
    yield "doi", next(filter(_DOI.match, texts(tags, "M3", "L3", "M1", "AN", "N1")), "")
    if any(map(_MEDLINE.search, databases)):
        is_ovid = any("ovid" in name.lower() for name in databases)
        yield "pmid", _first(tags, "AN") or (key if is_ovid and key.isdigit() else "")
    elif "Scopus" in databases:
        yield "pmid", _first(tags, "C2")


def _notes_and_own_facts(tags: Tags) -> _Pairs:
    former_titles = []
    yield "extra", texts(tags, "AN")
    for lines in tags.get("N1", ()):
        found = _OWN_NOTE.fullmatch(" ".join(lines))
        if not found:
            yield from _notes.sorted_out(lines)
        elif found[1] == "Former title":
            former_titles.append(found[2])
        else:
            yield found[1], found[2]
    yield "former titles", former_titles
    if not any(map(_WITH_REGISTRY_NUMBERS.search, texts(tags, "DB", "DP"))):
        yield "source notes", texts(tags, "RN")
