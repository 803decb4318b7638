"""content/names.yml says which spellings of an author, a venue or a tag the owner wants together, and which apart."""

from typing import NamedTuple

from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.text.clean import clean

FILE = "content/names.yml"
AUTHORS, VENUES, TAGS = KINDS = ("authors", "venues", "tags")


class NameRule(NamedTuple):
    kind: str
    name: str  # The page shows this spelling.
    spellings: tuple[str, ...]
    papers: tuple[str, ...]  # If there are any slugs here, the rule holds on those papers alone.
    line: int
    other_names: tuple[str, ...] = ()  # These ask for it, and perhaps for others too; see analyse/venue_series.py.


def read(content: Content) -> list[NameRule]:
    fields = yamlio.load(content.text(FILE), FILE)
    fields.allow_only(KINDS, "key")
    return [_rule(kind, name, fields.section(kind)) for kind in fields for name in fields.section(kind)]


def _rule(kind: str, name: str, section: yamlio.Fields) -> NameRule:
    spellings, papers = (name, *_spellings(section, name)), tuple[str, ...]()
    if isinstance(section[name], dict):
        own = section.section(name)
        own.allow_only(("names", "papers"), "key")
        spellings, papers = (name, *_spellings(own, "names")), own.texts("papers")
    return NameRule(kind, clean(name), tuple(map(clean, spellings)), papers, section.lines[name])


def _spellings(fields: yamlio.Fields, key: str) -> tuple[str, ...]:
    """One line is one spelling, since a name may hold a comma."""
    if isinstance(fields.get(key), dict):
        return ()
    return (fields.text(key),) if isinstance(fields.get(key), str) and fields[key] else fields.texts(key)
