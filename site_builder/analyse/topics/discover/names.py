"""A group of papers is named by up to three phrases, which most of its papers have and few others do."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from site_builder.analyse.arrays import Flags
from site_builder.analyse.corpus import Section
from site_builder.analyse.similarity.vectors import Floats
from site_builder.analyse.topics.discover.phrases import Phrase
from site_builder.analyse.topics.points import PHRASE_POINTS
from site_builder.text.words import words

_CANDIDATES = 25
_MOST_PARTS = 3
_COST_OF_A_PART = 0.8
_COST_OF_ONE_WORD = 0.75  # One word is commoner than two, and says less.
_COST_OF_AN_ACRONYM = 0.6
_FEWEST_PAPERS_OF_A_PART = 2
_LEAST_SHARE_OF_A_PART = 0.1
_LEAST_CONTRAST = 2  # A part must be so many times commoner in the group than elsewhere.
_MOST = 0.5
_WIDE_ENOUGH = 0.55  # It leaves room for the papers to come.


def names_for(phrases: Sequence[Phrase], is_member: Flags, is_held: Flags) -> Iterator[str]:
    """Yield the names that fit most of the group and most of what its topic holds, the best first."""
    shared = [phrase for phrase in phrases if is_member[phrase.papers].sum() >= _FEWEST_PAPERS_OF_A_PART]
    # Words that read badly alone, or that only one paper has, are a last resort.
    for allowed in ([phrase for phrase in shared if phrase.stands_alone], shared, phrases):
        yield from _names(allowed, is_member, is_held)


def _names(phrases: Sequence[Phrase], is_member: Flags, is_held: Flags) -> Iterator[str]:
    members, held = np.flatnonzero(is_member), np.flatnonzero(is_held)
    if not len(held):
        return

    def worth(phrase: Phrase) -> float:
        weight = _aboutness(phrase.points)
        return float(_cost(phrase) * weight[is_member[phrase.papers]].sum() ** 2 / weight.sum())

    def is_telling(phrase: Phrase) -> bool:
        inside = is_member[phrase.papers].sum()
        elsewhere = (len(phrase.papers) - inside) / max(len(is_member) - len(members), 1)
        return bool(inside / len(members) >= max(_LEAST_SHARE_OF_A_PART, _LEAST_CONTRAST * elsewhere))

    candidates = sorted(filter(is_telling, phrases), key=worth, reverse=True)[:_CANDIDATES]
    weights = np.array([_aboutness(phrase.points_in(len(is_member))) for phrase in candidates])
    costs = np.array(list(map(_cost, candidates)), np.float32)[:, None]
    alike = {(a, b) for a, b in combinations(range(len(candidates)), 2) if _say_the_same(candidates[a], candidates[b])}
    scored = []
    for count in range(1, _MOST_PARTS + 1):
        for parts in combinations(range(len(candidates)), count):
            weight = weights[list(parts)].max(axis=0)
            share = min(np.count_nonzero(weight[papers]) / len(papers) for papers in (members, held))
            if share > _MOST and alike.isdisjoint(combinations(parts, 2)):
                fit = (costs[list(parts)] * weights[np.ix_(np.array(parts), members)]).max(axis=0).sum()
                precision = weight[members].sum() / weight.sum()
                scored.append((min(share, _WIDE_ENOUGH), _COST_OF_A_PART**count * fit * precision, parts))
    for *_, parts in sorted(scored, reverse=True):
        yield _joined([candidates[part].spelling for part in parts])


def _aboutness(points: Floats) -> Floats:
    """A phrase in a paper's title counts 1, and one that its abstract has in passing counts little."""
    return np.asarray(np.minimum(points / PHRASE_POINTS[Section.TITLE], 1) ** 2, np.float32)


def _cost(phrase: Phrase) -> float:
    if " " in phrase.spelling:
        return 1
    return _COST_OF_AN_ACRONYM if phrase.spelling.rstrip("s").isupper() else _COST_OF_ONE_WORD


def _say_the_same(a: Phrase, b: Phrase) -> bool:
    """Return whether two phrases share a word, or one has the other's initials."""
    initials_of_a, initials_of_b = ("".join(word[0] for word in words(one.spelling)) for one in (a, b))
    return not a.roots.isdisjoint(b.roots) or initials_of_a in b.roots or initials_of_b in a.roots


def _joined(parts: list[str]) -> str:
    *first, last = parts
    name = f"{', '.join(first)} and {last}" if first else last
    return name[0].upper() + name[1:] if name.split()[0].islower() else name  # "mRNA vaccines" stays.
