"""Authors, venues, tags and own fields are one idea: a name, with the papers that have it in any spelling."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from site_builder.analyse.naming import Naming, name_in_key
from site_builder.errors import Problem
from site_builder.model.own_fields import OwnField
from site_builder.model.paper import Paper
from site_builder.store.settings import names_file
from site_builder.store.settings.names_file import AUTHORS, NameRule
from site_builder.text import slugs

AUTHORS_SHOWN = 100
"""A paper's page names no more authors than this. A name that no page shows gets none of its own."""

_FEW_NAMES = 500
RESERVED_SLUGS = ("page", "one")


class Group(NamedTuple):
    slug: str
    name: str
    spellings: list[str]  # The commonest comes first.
    papers: list[int]


class Groups:
    """This holds the groups of one kind of name."""

    def __init__(self, kind: str | OwnField, papers: Sequence[Paper], rules: Sequence[NameRule]) -> None:
        self._naming, self._papers = Naming(kind, rules), papers
        self._keys = list(map(self._naming.keys, papers))
        sizes = Counter(key for keys in self._keys for key in set(keys))
        on_one_paper = sum(size == 1 for size in sizes.values())
        least = 1 if kind != AUTHORS and on_one_paper <= _FEW_NAMES else 2
        self._by_key = dict(self._groups({key for key, size in sizes.items() if size >= least}, least))
        self.with_pages = list(self._by_key.values())
        self.without_pages = len(sizes) - len(self._by_key)

    def of_paper(self, number: int) -> list[Group | None]:
        """Return, for each name that, the paper's page shows, its group; None if it has no page."""
        return list(map(self._by_key.get, self._keys[number][:AUTHORS_SHOWN]))

    def first_places(self) -> Iterator[tuple[str, int, int]]:
        """Yield each name's key, and the paper and the place on it where it is first shown, the earliest first."""
        seen = set()
        for number, keys in enumerate(self._keys):
            for place, key in enumerate(keys[:AUTHORS_SHOWN]):
                if key not in seen:
                    seen.add(key)
                    yield key, number, place

    def _groups(self, wanted: set[str], least: int) -> Iterator[tuple[str, Group]]:
        spelt: defaultdict[str, dict[int, str]] = defaultdict(dict)  # It goes by key, and then by paper.
        shown: set[str] = set()
        for number, keys in enumerate(self._keys):
            if not wanted.isdisjoint(keys):
                shown.update(keys[:AUTHORS_SHOWN])
                for key, spelling in zip(keys, self._naming.spellings(self._papers[number]), strict=True):
                    if key in wanted:
                        spelt[key].setdefault(number, spelling)

        # Slugs are given in the order in which names earned a page, so that no later one takes another's.
        taken = set(RESERVED_SLUGS)
        for key in sorted(spelt.keys() & shown, key=lambda key: (list(spelt[key])[least - 1], key)):
            commonest = [spelling for spelling, _ in Counter(spelt[key].values()).most_common()]
            chosen, first = name_in_key(key), next(iter(spelt[key].values()))
            variants = slugs.variants(slugs.slugify(chosen or self._naming.shown(first), "name"), key)
            slug = next(variant for variant in variants if variant not in taken)
            taken.add(slug)
            yield key, Group(slug, chosen or self._naming.shown(commonest[0]), commonest, list(spelt[key]))


def groups_of_fields(papers: Sequence[Paper], fields: Sequence[OwnField]) -> dict[OwnField, Groups]:
    return {field: Groups(field, papers, ()) for field in fields if field.group}


def unknown_papers(rules: Sequence[NameRule], numbers: Mapping[str, int]) -> list[Problem]:
    return [
        Problem(f"There is no paper `{slug[:200]}`", "Correct or remove its slug.", names_file.FILE, rule.line)
        for rule in rules
        for slug in rule.papers
        if slug not in numbers
    ]
