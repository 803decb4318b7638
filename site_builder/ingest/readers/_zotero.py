"""A Zotero item, under the names of Zotero's own fields. Its API, Better BibTeX, RDF and CSV all come down to this."""

import re
from typing import Any

from site_builder.ingest.readers import _columns
from site_builder.ingest.readers.base import RawDump
from site_builder.text.plural import count_of

NO_PAPERS = ("attachment", "note", "annotation")

# Zotero's names that we spell otherwise, or that would be misread: its `code` is a code of law.
_RENAMED = {
    "proceedingsTitle": "booktitle",
    "encyclopediaTitle": "booktitle",
    "dictionaryTitle": "booktitle",
    "caseName": "title",
    "nameOfAct": "title",
    "reportNumber": "number",
    **dict.fromkeys(("code", "repository", "collections", "tags", "creators", "notes", "note", "extra", "type"), ""),
}
_KINDS = {"magazineArticle": "article", "newspaperArticle": "article", "encyclopediaArticle": "chapter"}
AUTHOR_ROLES = "author inventor programmer presenter artist director cartographer podcaster interviewee".split()
_AUTOMATIC_TAG = "1"
_FIELD_IN_EXTRA = re.compile(r"(?P<name>Citation Key|PMID|DOI|ISBN|Publisher|Place): *(?P<value>\S.*)", re.I)
_BLOCK_END = re.compile(r"</(?:p|div|li|h[1-6]|tr|td|th|blockquote|pre)>|<br ?/?>", re.I)
_TAG = re.compile(r"</?[A-Za-z][^<>]*+>")


def fields_of(item: dict[str, Any]) -> dict[str, Any]:
    kind = str(item.get("itemType"))
    named, remarks = split_extra(str(item.get("extra") or ""))
    pairs = [(_RENAMED.get(key, key), value) for key, value in item.items() if key != "itemType"]
    pairs += [
        *named,
        ("extra", remarks),
        ("itemType", _KINDS.get(kind, kind)),
        ("thesisType", item.get("type")),
        ("authors", _people(item, AUTHOR_ROLES)),
        ("editors", _people(item, ["editor"])),
        ("notes", [note_text(note) for note in listed(item.get("notes"))]),
    ]
    for tag in listed(item.get("tags")):
        if isinstance(tag, dict):  # An automatic tag is the publisher's keyword, not the user's.
            pairs.append(("keywords" if str(tag.get("type")) == _AUTOMATIC_TAG else "tags", [tag.get("tag")]))
        else:
            pairs.append(("tags", [tag]))
    return _columns.by_field(pairs)


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def split_extra(extra: str) -> tuple[list[tuple[str, str]], str]:
    """Zotero keeps what an item type has no field for as lines like "PMID: 123". Returns those, and the other lines."""
    named, others = [], []
    for line in extra.split("\n"):
        if found := _FIELD_IN_EXTRA.fullmatch(line.strip()):
            named.append((found["name"], found["value"]))
        else:
            others.append(line)
    return named, "\n".join(others)


def _people(item: dict[str, Any], roles: list[str]) -> list[object]:
    people = []
    for creator in listed(item.get("creators")):
        if not isinstance(creator, dict):
            creator = {"name": creator}
        if _columns.bare(str(creator.get("creatorType") or "author")) in roles:
            people.append(person(creator.get("name") or creator.get("lastName"), creator.get("firstName")))
    return people


def person(family: object, given: object) -> object:
    """A name in one field is an organisation's. Zotero has no field for "Jr.", which follows the given name."""
    if not given:
        return {"literal": family}
    given, _, suffix = str(given).partition(", ")
    return {"family": family, "given": given, "suffix": suffix}


def note_text(note: object) -> str:
    """A note is HTML. Its entities are left for the cleaning that every text gets."""
    html = note.get("note") if isinstance(note, dict) else note
    return " ".join(_TAG.sub("", _BLOCK_END.sub(" ", str(html or ""))).split())


def report_loose_notes(lines: list[int], raw: RawDump) -> None:
    if lines:
        cause = f"Left out: {count_of(len(lines), 'note')} without a paper in this file"
        raw.warn(lines[0], cause, "To keep a note, export it together with the item that it belongs to.")
