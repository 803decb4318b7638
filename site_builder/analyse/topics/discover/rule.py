"""A group of papers gets a rule that picks it out: a few phrases, and examples to bring in what those miss.

A phrase must be in several of the group's titles, and in few other papers. One that merely happens to part today's
papers would take the wrong ones tomorrow.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Flags, Longs
from site_builder.analyse.similarity.vectors import Floats
from site_builder.analyse.topics.discover.phrases import Phrase
from site_builder.analyse.topics.points import ENOUGH
from site_builder.analyse.topics.rules import are_near

_MOST_PHRASES = 10
_FEWEST_TITLES = 2
_LEAST_PRECISION = 0.6
_STRANGERS_ASSUMED = 0.2  # It is a share of the group, up to one paper, and keeps out what is right by chance.
_LEAST_GAIN = 0.3  # A phrase must bring in so many members beyond its strangers, times the root of the group's size.

_GOOD_ENOUGH_BY_EXAMPLES = {0: 0.9, 5: 0.8, 10: 0.0}  # With so many examples, such an agreement asks for no more.
_CANDIDATES = 150
_ROUNDS = 3
_WIDEST_REACH = 10  # Papers beyond so many times the group's size are too far to be taken, and are not tried.


def agreement(is_held: Flags, is_member: Flags) -> NDArray[np.float64]:
    """Return the F1 of what a topic holds against its group, or one for each row."""
    sizes = np.count_nonzero(is_held, axis=-1) + np.count_nonzero(is_member)
    return np.asarray(2 * np.count_nonzero(is_held & is_member, axis=-1) / np.maximum(sizes, 1))


def nearest_first(vectors: Floats, is_member: Flags) -> Longs:
    """Return all papers, by how near they are to the middle of the group."""
    return np.argsort(-(vectors @ vectors[is_member].sum(axis=0)), kind="stable")


def phrases_for(phrases: Sequence[Phrase], is_member: Flags) -> tuple[str, ...]:
    """Choose one by one the phrases that bring in the most members and the fewest strangers."""
    size = int(is_member.sum())

    def is_at_home(phrase: Phrase) -> bool:
        share = _brought_in(phrase.points)
        precision = share[is_member[phrase.papers]].sum() / (share.sum() + min(_STRANGERS_ASSUMED * size, 1))
        return bool(precision >= _LEAST_PRECISION and is_member[phrase.titled].sum() >= min(_FEWEST_TITLES, size))

    worth, earned = np.where(is_member, 1, -1), np.zeros(len(is_member), np.float32)

    def gain(phrase: Phrase) -> float:
        before = earned[phrase.papers]
        return float((_brought_in(before + phrase.points) - _brought_in(before)) @ worth[phrase.papers])

    candidates, chosen = [one for one in phrases if one.stands_alone and is_at_home(one)], list[str]()
    while candidates and len(chosen) < _MOST_PHRASES:
        best = max(candidates, key=gain)
        if gain(best) < _LEAST_GAIN * size**0.5:
            break
        chosen.append(best.spelling)
        earned[best.papers] += best.points
        candidates = [one for one in candidates if not (one.roots <= best.roots or best.roots <= one.roots)]
    return tuple(chosen)


def _brought_in(points: Floats) -> Floats:
    """A paper with half the points that it needs counts as a quarter brought in."""
    return np.asarray(np.minimum(points / ENOUGH, 1) ** 2, np.float32)


def examples_for(vectors: Floats, is_member: Flags, is_held: Flags) -> list[int]:
    """Return the examples with which a topic holds its group best. `is_held` says what it has without any."""
    order = nearest_first(vectors, is_member)
    within_reach = np.arange(len(order)) < _WIDEST_REACH * np.count_nonzero(is_member)
    papers = order[within_reach | (is_member | is_held)[order]]
    vectors, is_member, is_held = vectors[papers], is_member[papers], is_held[papers]
    members = np.flatnonzero(is_member)
    candidates = members[:: 1 + len(members) // _CANDIDATES].tolist()

    def with_one_more(examples: list[int]) -> tuple[float, list[int]]:
        choices = np.array([[*examples, one] for one in candidates if one not in examples])
        takes = are_near(vectors, vectors[choices]) | is_held
        np.put_along_axis(takes, choices, True, axis=1)
        scores = agreement(takes, is_member)
        return float(scores.max()), choices[scores.argmax()].tolist()

    best = float(agreement(is_held, is_member)), list[int]()
    for wanted, good_enough in _GOOD_ENOUGH_BY_EXAMPLES.items():
        count, examples = min(wanted, len(candidates)), best[1]
        for _ in range(_ROUNDS * count):
            # Once there are enough, the oldest gives way to the best in its place, which may be itself.
            score, examples = with_one_more(examples[1:] if len(examples) == count else examples)
            if len(examples) == count and score > best[0]:
                best = score, examples
        if best[0] >= good_enough:
            break
    return list(papers[sorted(best[1])].tolist())
