"""Read a Zotero item, under the names of Zotero's own fields.

Its API, Better BibTeX, RDF and CSV all come down to this.
"""

import re
from typing import Any

from site_builder.ingest.formats._shared import columns, left_over, note_lines
from site_builder.ingest.formats._shared.columns import listed
from site_builder.ingest.formats.base import RawDump
from site_builder.text.plural import count_of

NO_PAPERS = ("attachment", "note", "annotation")

# Zotero's own names for our fields, where `_columns` does not know them.
_FIELDS = {
    "proceedingsTitle": "venue",
    "encyclopediaTitle": "venue",
    "dictionaryTitle": "venue",
    "caseName": "title",
    "nameOfAct": "title",
    "reportNumber": "issue",
    **dict.fromkeys(("type", "reportType", "manuscriptType", "letterType"), "work_type"),
}
# These have a shape of their own, or would be misread: its `code` is a code of law.
_READ_APART = ("code", "repository", "collections", "tags", "creators", "notes", "note", "extra", "archiveID")
AUTHOR_ROLES = "author inventor programmer presenter artist director cartographer podcaster interviewee".split()
_AUTOMATIC_TAG = "1"
_FIELD_IN_EXTRA = re.compile(r"(?P<name>Citation Key|PMID|DOI|ISBN|Publisher|Place): *(?P<value>\S.*)", re.I)
_BLOCK_END = re.compile(r"</(?:p|div|li|h[1-6]|tr|td|th|blockquote|pre)>|<br ?/?>", re.I)
_TAG = re.compile(r"</?[A-Za-z][^<>]*+>")


def fields_of(item: dict[str, Any]) -> dict[str, Any]:
    pairs = [(key, value) for key, value in item.items() if key not in _FIELDS and key not in _READ_APART]
    usual = columns.by_field(pairs)
    return columns.merged(
        *({field: item.get(key)} for key, field in _FIELDS.items()),
        usual,
        {"authors": _people(item, AUTHOR_ROLES), "editors": _people(item, ["editor"])},
        {"source_notes": [note_text(note) for note in listed(item.get("notes"))]},
        {"remarks": listed(item.get("archiveID"))},
        fields_in_extra(str(item.get("extra") or "")),
        *map(_tag, listed(item.get("tags"))),
        left_over.as_fields(left_over.among(pairs, usual) | _people_in_other_roles(item)),
    )


def _tag(tag: object) -> dict[str, Any]:
    """An automatic tag is the publisher's keyword, not the user's."""
    if not isinstance(tag, dict):
        return {"own_tags": [tag]}
    return {"keywords" if str(tag.get("type")) == _AUTOMATIC_TAG else "own_tags": [tag.get("tag")]}


def fields_in_extra(extra: str) -> dict[str, Any]:
    """Among the user's own lines, Zotero keeps what an item type has no field for, as in "PMID: 123"."""
    named, others = [], []
    for line in extra.split("\n"):
        if found := _FIELD_IN_EXTRA.fullmatch(line.strip()):
            named.append((found["name"], found["value"]))
        else:
            others.append(line)
    return columns.merged(columns.by_field(named), note_lines.sorted_out(others))


def _creators(item: dict[str, Any]) -> list[dict[str, Any]]:
    return [one if isinstance(one, dict) else {"name": one} for one in listed(item.get("creators"))]


def _role(creator: dict[str, Any]) -> str:
    return str(creator.get("creatorType") or "author")


def _people(item: dict[str, Any], roles: list[str]) -> list[object]:
    return [
        person(creator.get("name") or creator.get("lastName"), creator.get("firstName"))
        for creator in _creators(item)
        if columns.bare(_role(creator)) in roles
    ]


def _people_in_other_roles(item: dict[str, Any]) -> dict[str, list[object]]:
    roles = {role: columns.bare(role) for role in map(_role, _creators(item))}
    return {role: _people(item, [bare]) for role, bare in roles.items() if bare not in (*AUTHOR_ROLES, "editor")}


def person(family: object, given: object) -> object:
    """A name in one field is an organisation's."""
    return {"family": family, "given": given} if given else {"literal": family}


def note_text(note: object) -> str:
    """A note is HTML. Its entities are left for the cleaning that every text gets."""
    html = note.get("note") if isinstance(note, dict) else note
    return " ".join(_TAG.sub("", _BLOCK_END.sub(" ", str(html or ""))).split())


def report_loose_notes(lines: list[int], raw: RawDump) -> None:
    if lines:
        cause = f"Left out: {count_of(len(lines), 'note')} without a paper in this file"
        raw.warn(lines[0], cause, "To keep a note, export it together with the item that it belongs to.")
