"""The names that sources give to the same field: CSV headers, JSON keys, RIS tags and BibTeX fields."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from site_builder.model.fields import FIELDS, Holds, Rule

# What a record may have besides the fields of the table. `entries.py` folds these into those.
_HELPERS = {
    "subtitle": "subtitle",
    "year": "year publicationyear pubyear yearpublished py jahr année año 年份",
    "month": "month",
    "day": "day",
    "updated": "updated updatedate updatedat lastupdated",
    "id": "id paperid entryid identifier",
    "first_page": "pagestart startpage firstpage sp bp",
    "last_page": "pageend endpage lastpage ep",
    "remarks": "comment comments note notes extra n1 howpublished archiveid archivelocation",
    "slug": "slug",
}
_GATHERED = {
    "remarks",
    *(name for name, field in FIELDS.items() if field.rule is Rule.ALL or field.holds is Holds.URLS),
}
_BLANKS = {
    *("", "-", "–", "—", "n/a", "na", "#n/a", "null", "none", "nan"),
    *("[no abstract available]", "[no author name available]"),
}


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def _meanings() -> dict[str, tuple[str, int]]:
    """A field also goes by its own name and by those that it has in exports, unless they mean something else."""
    called = _HELPERS | {name: field.also_called for name, field in FIELDS.items()}
    meanings = {spelling: (key, rank) for key, names in called.items() for rank, spelling in enumerate(names.split())}
    for name, field in FIELDS.items():
        for rank, spelling in enumerate(filter(None, (name, field.bibtex, field.ris, field.csl))):
            meanings.setdefault(_bare(spelling), (name, len(called[name].split()) + rank))
    return meanings


_MEANING = _meanings()


@lru_cache(maxsize=4096)
def meaning(name: str) -> tuple[str, int] | None:
    """The field that a name stands for, and its rank among that field's names."""
    name = name[:100]
    without_remark = re.sub(r"[(\[].*", "", name)  # As in "Date (first version)".
    return _MEANING.get(_bare(name)) or _MEANING.get(_bare(without_remark))


def names_papers(names: Iterable[str]) -> bool:
    """Whether a header, or an object's keys, is that of a list of papers and not of people or products."""
    fields = {found[0]: name for name in names if (found := meaning(name))}
    if "title" in fields and fields["title"].strip().lower() != "name":
        return True
    return "arxiv" in fields or ("title" in fields and bool(fields.keys() & {"authors", "doi", "venue"}))


def is_blank(value: object) -> bool:
    if isinstance(value, str):
        return len(value) < 40 and value.strip().lower() in _BLANKS
    return value is None or value == [] or value == {}


def by_field(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A source's values under our names. Of two for one field the better name wins, but links and labels add up."""
    fields: dict[str, Any] = {}
    ranks: dict[str, int] = {}
    for name, value in pairs:
        if not (found := meaning(name)) or is_blank(value):
            continue
        field, rank = found
        if isinstance(value, str) and field in ("abstract", "title") and re.fullmatch(r"https?://\S+", value):
            field = "links"  # `abs` and `paper` are links as often as they are texts.
        if field in _GATHERED:
            fields.setdefault(field, []).extend(value if isinstance(value, list) else [Joined(value)])
        elif rank < ranks.get(field, 1000):
            fields[field], ranks[field] = value, rank
    return fields


class Joined:
    """One value that may hold a whole list, such as "a; b"."""

    def __init__(self, value: object) -> None:
        self.value = value
