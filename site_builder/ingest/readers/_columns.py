"""A record's fields: the names that dumps give them in CSV, JSON and BibTeX, and putting their values together."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from site_builder.model.fields import FIELDS, Holds, Rule

# What a record may have besides the fields of the table, with their names in dumps. `clean_record` uses them up.
_EXTRA_FIELDS = {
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
    "slug": "slug",
    "key": "key itemkey eid",
}
# Fields in which the values under several names add up.
_GATHERED = {
    "remarks",
    "not_kept",
    *(name for name, field in FIELDS.items() if field.rule is Rule.ALL or field.holds is Holds.URLS),
}
_BLANKS = {
    *("", "-", "–", "—", "n/a", "na", "#n/a", "null", "none", "nan"),
    *("[no abstract available]", "[no author name available]"),
}


class Meaning(NamedTuple):
    """What a name in a dump stands for."""

    field: str
    rank: int  # Among that field's names; the lowest is the most telling.


class Joined:
    """One value that may hold a whole list, such as "a; b"."""

    def __init__(self, value: object) -> None:
        self.value = value


def bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def _meanings() -> dict[str, Meaning]:
    """A field also goes by its own name and by those that it has in exports, unless they mean something else."""
    meanings = {}
    also_called = _EXTRA_FIELDS | {name: field.also_called for name, field in FIELDS.items()}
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
    """The field that a name in a dump stands for, or ""."""
    found = meaning(name)
    return found.field if found else ""


def names_papers(names: Iterable[str]) -> bool:
    """Whether a header, or an object's keys, is that of a list of papers and not of people or products."""
    name_of = {}
    for name in names:
        if found := meaning(name):
            name_of[found.field] = name
    if "arxiv" in name_of:
        return True
    if "title" not in name_of:
        return False
    return bare(name_of["title"]) != "name" or bool(name_of.keys() & {"authors", "doi", "venue"})


def is_blank(value: object) -> bool:
    if isinstance(value, str):
        return len(value) < 40 and value.strip().lower() in _BLANKS  # The length spares lowering each abstract.
    return value is None or value == [] or value == {}


def known(fields: dict[str, Any]) -> dict[str, Any]:
    """Without the blank ones."""
    return {name: value for name, value in fields.items() if not is_blank(value)}


def listed(value: object) -> list[Any]:
    """For a value that a dump may give as a list, as one thing or not at all."""
    if isinstance(value, list):
        return value
    return [value] if value else []


def by_field(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A dump's values under our names. Of two for one field the better name wins, but links and labels add up."""
    fields: dict[str, Any] = {}
    ranks: dict[str, int] = {}
    for name, value in pairs:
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


def merged(*several: dict[str, Any]) -> dict[str, Any]:
    """Each has values under our names. The first value of a field wins, but lists of links and labels add up."""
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
