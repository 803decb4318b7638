"""Find the field that a name in CSV, JSON or BibTeX stands for, and put an entry's values together."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from site_builder.biblio.placeholders import is_blank
from site_builder.model.fields import FIELDS, Holds, Rule

# What an entry may have besides the fields of the table, with their names in dumps. `clean_entry` uses them up.
EXTRA_FIELDS = {
    "subtitle": "subtitle",
    "year": "year publicationyear pubyear yearpublished py jahr année año 年份",
    "month": "month",
    "day": "day",
    "early_access": "earlyaccessdate",
    "updated": "updated updatedate updatedat lastupdated",
    "id": "id paperid entryid identifier",
    "first_page": "pagestart startpage firstpage sp bp",
    "last_page": "pageend endpage lastpage ep",
    "article_number": "articlenumber artno c7",
    "group_authors": "groupauthors corporateauthors",
    "remarks": "comment comments extra howpublished archiveid archivelocation",
    "own_remarks": "ownremarks",
    "machine_summary": "aisummary",
    "slug": "slug",
    "key": "key itemkey eid",
}
# These names of `tags` are a reference manager's, so what stands under them is private.
_OWN_TAGS = {"own_tags": "manualtags mendeleytags mendeleygroups groups collections"}
# The types of item that are no publication, in Zotero, CSL, RIS and EndNote. Only messages never are.
MESSAGE_KINDS = {"email", "instantmessage", "electronicmail"}
PERSONAL_KINDS = MESSAGE_KINDS | {
    *("letter", "interview", "personalcommunication", "pcomm", "icomm"),
    *("note", "annotation", "attachment"),
}
SURELY_SUMMARY = "tldr"  # Unlike "summary", this name never stands for the abstract.
# Fields in which the values under several names add up.
_GATHERED = {
    "remarks",
    "not_kept",
    "own_remarks",
    "own_tags",
    "own_keywords",
    *(name for name, field in FIELDS.items() if field.rule is Rule.ALL or field.holds is Holds.URLS),
}


class Meaning(NamedTuple):
    """This is what a name in a dump stands for."""

    field: str
    rank: int  # Among that field's names; the lowest is the most telling.


class Joined:
    """This is one value that may hold a whole list, such as "a; b"."""

    def __init__(self, value: object) -> None:
        self.value = value


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def _meanings() -> dict[str, Meaning]:
    """A field also goes by its own name and by those that it has in exports, unless they mean something else."""
    meanings = {}
    also_called = EXTRA_FIELDS | {name: field.also_called for name, field in FIELDS.items()} | _OWN_TAGS
    for name, spellings in also_called.items():
        for rank, spelling in enumerate(spellings.split()):
            meanings[spelling] = Meaning(name, rank)
    for name, field in FIELDS.items():
        own_names = filter(None, (name, field.bibtex, field.ris, field.csl))
        for rank, spelling in enumerate(own_names, start=len(field.also_called.split())):
            meanings.setdefault(bare(spelling), Meaning(name, rank))
    return meanings


_MEANINGS = _meanings()


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning | None:
    name = name[:100]
    without_remark = re.sub(r"[(\[].*", "", name)  # As in "Date (first version)".
    return _MEANINGS.get(bare(name)) or _MEANINGS.get(bare(without_remark))


def field_under(name: str) -> str:
    """Return the field that a name in a dump stands for, or ""."""
    found = meaning(name)
    return found.field if found else ""


def with_tags_as_own(fields: dict[str, Any]) -> dict[str, Any]:
    """Mark all the tags of an entry as its owner's, and so as private."""
    others = {name: value for name, value in fields.items() if name != "tags"}
    return merged({"own_tags": fields["tags"]}, others) if "tags" in fields else fields


def listed(value: object) -> list[Any]:
    if isinstance(value, list):
        return value
    return [value] if value else []


def by_field(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Return a dump's values under our names.

    Of two for one field the better name wins, but links and labels add up.
    """
    fields: dict[str, Any] = {}
    ranks: dict[str, int] = {}
    for name, value in _with_summary_named(list(pairs)):
        found = meaning(name)
        if not found or is_blank(value):
            continue
        field, rank = found
        if isinstance(value, str) and field in ("abstract", "title") and re.fullmatch(r"https?://\S+", value):
            field = "links"  # `abs` and `paper` are links as often as they are texts.
        if field in _GATHERED:
            fields.setdefault(field, []).extend(value if isinstance(value, list) else [Joined(value)])
        elif field not in ranks or rank < ranks[field]:
            fields[field], ranks[field] = value, rank
    return fields


def _with_summary_named(pairs: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """A "summary" is the abstract, as at arXiv, unless there is an abstract beside it or our export wrote it."""
    values = dict(pairs)
    if "summary" not in values or (is_blank(values.get("abstract")) and "summary_by_machine" not in values):
        return pairs
    return [(SURELY_SUMMARY if name == "summary" else name, value) for name, value in pairs]


def merged(*several: dict[str, Any]) -> dict[str, Any]:
    """Join several sets of fields. The first value of a field wins, but lists of links and labels add up."""
    fields: dict[str, Any] = {}
    for one in several:
        for field, value in one.items():
            if is_blank(value):
                continue
            if field in _GATHERED:
                fields.setdefault(field, []).extend(value if isinstance(value, list) else [Joined(value)])
            else:
                fields.setdefault(field, value)
    return fields
