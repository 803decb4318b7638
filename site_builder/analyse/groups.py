"""Authors, venues and tags are one idea: a name, with the papers that have it in any of its spellings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from site_builder.model.errors import Problem
from site_builder.model.paper import Paper
from site_builder.store import names_file
from site_builder.store.names_file import AUTHORS, TAGS, VENUES, NameRule
from site_builder.text import names, slugs
from site_builder.text.venues import series_name, venue_key
from site_builder.text.words import words

AUTHORS_SHOWN = 100
"""A paper's page names no more. A name that no page shows gets none of its own."""

_FEW_NAMES = 500
_RESERVED_SLUGS = ("page", "one")


@lru_cache(maxsize=2**17)
def _author_key(name: str) -> str:
    """Order, case, accents, and the spaces within given names do not count. An initial is never taken for a name."""
    spoken = _as_spoken(name)
    is_plain = spoken.isascii() and spoken.replace(" ", "").isalpha()
    *given, family = (spoken.lower().split() if is_plain else words(spoken)) or [name]
    return f"{''.join(given)} {family}"


def _as_spoken(name: str) -> str:
    return names.parse(name).spoken if "," in name else name


@lru_cache(maxsize=4096)
def _tag_key(tag: str) -> str:
    return " ".join(words(tag)) or tag


class _Kind(NamedTuple):
    spellings: Callable[[Paper], Sequence[str]]
    key: Callable[[str], str]  # The same for spellings that are surely one name.
    shown: Callable[[str], str]


_KINDS = {
    AUTHORS: _Kind(lambda paper: paper.facts.authors, _author_key, _as_spoken),
    VENUES: _Kind(lambda paper: [paper.facts.venue] if paper.facts.venue else [], venue_key, series_name),
    TAGS: _Kind(lambda paper: paper.facts.tags, _tag_key, str),
}


class Group(NamedTuple):
    slug: str
    name: str
    spellings: list[str]  # The commonest first.
    papers: list[int]


class Groups:
    """The names of one kind."""

    def __init__(self, kind: str, papers: Sequence[Paper], rules: Sequence[NameRule], numbers: Mapping[str, int]):
        """`numbers` has each paper's number by its slugs."""
        self._kind, self._papers = _KINDS[kind], papers
        self._rules = _Rules([rule for rule in rules if rule.kind == kind], self._kind.key, numbers)
        self._keys = [self._rules.keys(self._kind.spellings(paper), number) for number, paper in enumerate(papers)]
        sizes = Counter(key for keys in self._keys for key in set(keys))
        on_one_paper = sum(size == 1 for size in sizes.values())
        least = 1 if kind != AUTHORS and on_one_paper <= _FEW_NAMES else 2
        self._by_key = dict(self._groups({key for key, size in sizes.items() if size >= least}, least))
        self.with_pages = list(self._by_key.values())
        self.without_pages = len(sizes) - len(self._by_key)

    def of_paper(self, number: int) -> list[Group | None]:
        """For each name that the paper's page shows, its group; None if it has no page."""
        return list(map(self._by_key.get, self._keys[number][:AUTHORS_SHOWN]))

    def _groups(self, wanted: set[str], least: int) -> Iterator[tuple[str, Group]]:
        spelt: defaultdict[str, dict[int, str]] = defaultdict(dict)  # By key, and then by paper.
        shown: set[str] = set()
        for number, keys in enumerate(self._keys):
            if not wanted.isdisjoint(keys):
                shown.update(keys[:AUTHORS_SHOWN])
                for key, spelling in zip(keys, self._kind.spellings(self._papers[number]), strict=True):
                    if key in wanted:
                        spelt[key].setdefault(number, spelling)

        # Slugs are given in the order in which names earned a page, so that no later one takes another's.
        taken = set(_RESERVED_SLUGS)
        for key in sorted(spelt.keys() & shown, key=lambda key: (list(spelt[key])[least - 1], key)):
            commonest = [spelling for spelling, _ in Counter(spelt[key].values()).most_common()]
            chosen, first = self._rules.name_of(key), next(iter(spelt[key].values()))
            variants = slugs.variants(slugs.slugify(chosen or self._kind.shown(first), "name"), key)
            slug = next(variant for variant in variants if variant not in taken)
            taken.add(slug)
            yield key, Group(slug, chosen or self._kind.shown(commonest[0]), commonest, list(spelt[key]))


class _Rules:
    """A rule's spellings count as they are written, and then for others of the same key."""

    _MARK = "\n"  # Starts the key of a rule, and no other.

    def __init__(self, rules: Sequence[NameRule], key: Callable[[str], str], numbers: Mapping[str, int]) -> None:
        self._key = key
        self._exact: dict[tuple[int | None, str], str] = {}  # By paper, or None for all, and by spelling.
        self._alike: dict[tuple[int | None, str], str] = {}
        for rule in rules:
            named = [numbers[slug] for slug in rule.papers if slug in numbers]
            for paper in named if rule.papers else [None]:
                for spelling in rule.spellings:
                    self._exact.setdefault((paper, spelling), self._MARK + rule.name)
                    self._alike.setdefault((paper, key(spelling)), self._MARK + rule.name)

    def keys(self, spellings: Sequence[str], paper: int) -> list[str]:
        if not self._exact:
            return list(map(self._key, spellings))
        return [self._key_on(paper, spelling) for spelling in spellings]

    def _key_on(self, paper: int, spelling: str) -> str:
        key = self._key(spelling)
        for scope in (paper, None):
            if ruled := self._exact.get((scope, spelling)) or self._alike.get((scope, key)):
                return ruled
        return key

    def name_of(self, key: str) -> str:
        return key.removeprefix(self._MARK) if key.startswith(self._MARK) else ""


def unknown_papers(rules: Sequence[NameRule], numbers: Mapping[str, int]) -> list[Problem]:
    return [
        Problem(f"There is no paper `{slug[:200]}`", "Correct or remove its slug.", names_file.FILE, rule.line)
        for rule in rules
        for slug in rule.papers
        if slug not in numbers
    ]
