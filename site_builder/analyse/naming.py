"""Which spellings of an author, a venue or a tag are one name: by their keys, and by the owner's content/names.yml."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from site_builder.model.paper import Paper
from site_builder.store.names_file import AUTHORS, TAGS, VENUES, NameRule
from site_builder.text import names
from site_builder.text.venues import series_name, venue_key
from site_builder.text.words import words

_MARK = "\n"  # Starts the key of a rule, and no other.
_THREE_INITIALS = re.compile(r"[A-Z]{3}(?= [A-Z][a-z])")


@lru_cache(maxsize=2**17)
def _author_key(name: str) -> str:
    """Order, case, accents, and the spaces within given names do not count. An initial is never taken for a name."""
    *given, family = words(_as_spoken(name)) or [name]
    return f"{''.join(given)} {family}"


def _as_spoken(name: str) -> str:
    return names.parse(name).spoken if "," in name else name


def spellings_of_author(author: str) -> list[list[str]]:
    """As words. "ABC Example" is also "A B C Example", or "Example AB" would not find it."""
    if found := _THREE_INITIALS.match(author):
        return [words(author), [*found[0].lower(), *words(author[found.end() :])]]
    return [words(author)]


@lru_cache(maxsize=4096)
def as_typed(name: str) -> str:
    """What is left of a name that is typed in haste: its words, in lower case and without accents."""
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
    AUTHORS: _Kind(_authors, _author_key, _as_spoken),
    VENUES: _Kind(_venues, venue_key, series_name),
    TAGS: _Kind(_tags, as_typed, str),
}


class Naming:
    """The names of one kind. A rule's spellings count as they are written, and then for others of the same key."""

    def __init__(self, kind: str, rules: Sequence[NameRule]) -> None:
        self.spellings, self.key, self.shown = _KINDS[kind]
        self.rules = [rule for rule in rules if rule.kind == kind]
        self._exact: dict[tuple[str | None, str], str] = {}  # By a paper's slug, or None for all, and by spelling.
        self._alike: dict[tuple[str | None, str], str] = {}
        for rule in self.rules:
            for scope in rule.papers or [None]:
                for spelling in rule.spellings:
                    self._exact.setdefault((scope, spelling), key_of_rule(rule))
                    self._alike.setdefault((scope, self.key(spelling)), key_of_rule(rule))

    def keys(self, paper: Paper) -> list[str]:
        """One for each of the paper's spellings."""
        if not self.rules:
            return list(map(self.key, self.spellings(paper)))
        return [self._key_on(paper, spelling) for spelling in self.spellings(paper)]

    def _key_on(self, paper: Paper, spelling: str) -> str:
        key = self.key(spelling)
        for scope in (paper.slug, paper.id, *paper.aliases, None):
            if ruled := self._exact.get((scope, spelling)) or self._alike.get((scope, key)):
                return ruled
        return key


def key_of_rule(rule: NameRule) -> str:
    return _MARK + rule.name


def name_in_key(key: str) -> str:
    """That of the rule which gave the key, if one did."""
    return key.removeprefix(_MARK) if key.startswith(_MARK) else ""


def spellings_that_ask_for(rule: NameRule) -> tuple[str, ...]:
    """A rule for some papers alone is asked for by its own name, since its spellings are also those of others."""
    return (rule.name,) if rule.papers else rule.spellings
