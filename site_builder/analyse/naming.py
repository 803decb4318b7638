"""Tell which spellings of an author, a venue or a tag are one name, by their keys and by content/names.yml."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from site_builder.biblio.name_matching import as_spoken, author_key
from site_builder.biblio.venues import series_name, venue_key
from site_builder.model.own_fields import OwnField, OwnType, day_in
from site_builder.model.paper import Paper
from site_builder.store.settings.names_file import AUTHORS, TAGS, VENUES, NameRule
from site_builder.text.words import words

_MARK = "\n"  # It starts the key of a rule, and no other key.


@lru_cache(maxsize=4096)
def as_typed(name: str) -> str:
    """Return what is left of a name that is typed in haste: its words, in lower case and without accents."""
    return " ".join(words(name)) or name


class _Kind(NamedTuple):
    spellings: Callable[[Paper], Sequence[str]]
    key: Callable[[str], str]  # The same for spellings that are surely one name.
    shown: Callable[[str], str]


def _authors(paper: Paper) -> Sequence[str]:
    return paper.facts.authors


def _venues(paper: Paper) -> Sequence[str]:
    return [paper.facts.venue] if paper.facts.venue else []


def _tags(paper: Paper) -> Sequence[str]:
    return paper.facts.tags


_KINDS = {
    AUTHORS: _Kind(_authors, author_key, as_spoken),
    VENUES: _Kind(_venues, venue_key, series_name),
    TAGS: _Kind(_tags, as_typed, str),
}


def _own_values(field: OwnField, paper: Paper) -> Sequence[str]:
    values = paper.values_in(field.name)
    return list(map(day_in, values)) if field.type is OwnType.DATE else values


def _kind_of(field: OwnField) -> _Kind:
    return _Kind(partial(_own_values, field), as_typed if field.has_words else str, str)


class Naming:
    """A naming gives keys to the names of one kind.

    A rule's spellings count as they are written, and then for others of the same key.
    """

    def __init__(self, kind: str | OwnField, rules: Sequence[NameRule]) -> None:
        self.spellings, self.key, self.shown = _KINDS[kind] if isinstance(kind, str) else _kind_of(kind)
        self.rules = [rule for rule in rules if rule.kind == kind]
        self._exact: dict[tuple[str | None, str], str] = {}  # A key is a paper's slug, or None for all, and a spelling.
        self._alike: dict[tuple[str | None, str], str] = {}
        for rule in self.rules:
            for scope in rule.papers or [None]:
                for spelling in rule.spellings:
                    self._exact.setdefault((scope, spelling), key_of_rule(rule))
                    self._alike.setdefault((scope, self.key(spelling)), key_of_rule(rule))

    def keys(self, paper: Paper) -> list[str]:
        """Return a key for each of the paper's spellings."""
        if not self.rules:
            return list(map(self.key, self.spellings(paper)))
        return [self._key_on(paper, spelling) for spelling in self.spellings(paper)]

    def keys_of_rule(self, rule: NameRule) -> list[str]:
        return list(dict.fromkeys(map(self.key, (*rule.spellings, *rule.other_names))))

    def _key_on(self, paper: Paper, spelling: str) -> str:
        key = self.key(spelling)
        for scope in (paper.slug, paper.id, *paper.aliases, None):
            if ruled := self._exact.get((scope, spelling)) or self._alike.get((scope, key)):
                return ruled
        return key


def key_of_rule(rule: NameRule) -> str:
    return _MARK + rule.name


def name_in_key(key: str) -> str:
    """Return the name of the rule which gave the key, if one did."""
    return key.removeprefix(_MARK) if key.startswith(_MARK) else ""


def spellings_that_ask_for(rule: NameRule) -> tuple[str, ...]:
    """A rule for some papers alone is asked for by its own name, since its spellings are also those of others."""
    return (rule.name,) if rule.papers else (*rule.spellings, *rule.other_names)
