"""Which values of an entry are private: the notes and tags that the owner keeps in a reference manager."""

import re
from collections.abc import Collection, Mapping

from site_builder.model.dump import Entry
from site_builder.model.fields import Facts

KINDS = {"notes": ("source_notes", "code", "links"), "tags": ("tags", "keywords")}
"""Each kind fills these fields. A note may give a link, and some managers write tags as keywords."""
PRIVATE_FIELDS = tuple(name for names in KINDS.values() for name in names)

PUBLISHED_FORMAT = "markdown"
"""A list in this format is written to be read, so nothing in it is private."""

_ZOTERO_KEY = re.compile(
    r"[a-z][a-z_-]{0,60}_[a-z0-9-]{1,60}_(?:\d{4}|nodate)(?:-\d+)?"  # example_sorting_2020
    r"|[a-z]{1,60}(?:[A-Z][a-z0-9]{0,40}){2,12}\d{4}[a-z]?"  # Better BibTeX's exampleSortingPebbles2020
)

ValuesByField = Mapping[str, Collection[str]]


def is_zoteros_key(cite_key: str) -> bool:
    """Whether Zotero made this key. It writes its user's tags among the keywords."""
    return bool(_ZOTERO_KEY.fullmatch(cite_key))


def in_full(entry: Entry) -> Facts:
    """Return the entry's facts with all their private values, as `keep` sees them."""
    if not entry.with_private:
        return entry.facts
    return entry.facts._replace(**{name: getattr(entry.with_private, name) for name in PRIVATE_FIELDS})


def not_taken(entry: Entry, name: str) -> list[str]:
    """Return the private values that were left out of a field of the entry."""
    taken = set(getattr(entry.facts, name))
    return [value for value in getattr(entry.with_private or entry.facts, name) if value not in taken]


def taken(entry: Entry, name: str) -> list[str]:
    """Return the private values that a field of the entry has."""
    own = set(entry.own_values)
    return [value for value in getattr(entry.facts, name) if name == "source_notes" or value in own]
