"""Finding topics in any collection: groups by k-means, then for each the phrases that pick out its papers."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.corpus import STOP_WORDS, Field, Tokens
from site_builder.analyse.topics.mentions import form
from site_builder.analyse.topics.rules import ENOUGH, PHRASE_POINTS
from site_builder.text.words import is_ideograph

_MOST_PHRASES = 30
_CANDIDATES = 250
_FALSE_COST = 0.6
# Words of academic prose that name no subject.
_FILLER = STOP_WORDS | frozenset(
    (
        "paper study work approach method result propose proposed present presented show shown based using use"
        " used new novel however two one three first both more existing different various several well"
        " significantly significant high large problem task provide demonstrate introduce framework performance"
        " state art can further while within across under over without et al abstract background conclusion"
        " objective aim found compared between among during"
    ).split()
)


class Described(NamedTuple):
    name: str
    phrases: list[str]


class _Phrases:
    """The words and pairs of words in some papers, with the points that each would earn in each paper."""

    def __init__(self, tokens: Tokens, spellings: Counter[str]) -> None:
        self.points: defaultdict[tuple[str, ...], dict[int, float]] = defaultdict(dict)
        self._spellings = spellings
        self._as_written: Counter[tuple[str, ...]] = Counter()
        usable = [
            len(word) > 1 and word[0].isalpha() and {word, form(word)}.isdisjoint(_FILLER) for word in tokens.words
        ]
        before, place_before = "", -2
        columns = (array[: tokens.plain].tolist() for array in (tokens.word, tokens.paper, tokens.field, tokens.place))
        for number, paper, field, place in zip(*columns, strict=True):
            word = tokens.words[number]
            if field > Field.KEYWORDS or not (usable[number] or is_ideograph(word)):
                continue
            for written in [(word,)] * usable[number] + [(before, word)] * (place == place_before + 1):
                earned = self.points[tuple(map(form, written))]
                earned[paper] = earned.get(paper, 0) + PHRASE_POINTS[field]
                self._as_written[written] += 1
            before, place_before = word, place
        self._usual = {tuple(map(form, written)): written for written, _ in reversed(self._as_written.most_common())}

    def spelt(self, phrase: tuple[str, ...]) -> str:
        """In its commonest spelling, with acronyms in capitals."""
        written = self._usual[phrase]
        options = [(word, word.upper(), word[:-1].upper() + "s", word.title()) for word in written]
        best = (
            max(spellings, key=lambda spelling: self._spellings[spelling] / (20 if spelling.istitle() else 1))
            for spellings in options
        )
        return ("" if is_ideograph(written[0]) else " ").join(best)


def describe(tokens: Tokens, group: NDArray[np.int64], spellings: Counter[str]) -> dict[int, Described]:
    """A name and rule for each group. `spellings` counts the words of the abstracts in their own letter case."""
    phrases = _Phrases(tokens, spellings)
    sizes = np.bincount(group)
    ranked: defaultdict[int, list[tuple[float, tuple[str, ...]]]] = defaultdict(list)
    for phrase, earned in phrases.points.items():
        if len(earned) >= min(3, len(group) // 10):
            counts = np.bincount(group[list(earned)], minlength=len(sizes))
            best = int((counts / np.sqrt(np.maximum(sizes, 1))).argmax())
            precision, recall = counts[best] / (len(earned) + 1), counts[best] / sizes[best]
            ranked[best].append((precision**1.5 * recall * (1.6 if len(phrase) > 1 else 1), phrase))
    described = {}
    for number in range(len(sizes)):
        candidates = [phrase for _, phrase in sorted(ranked[number], reverse=True)[:_CANDIDATES]]
        if candidates:
            chosen = _choose(candidates, phrases, group == number)
            described[number] = Described(_name(candidates, phrases), [phrases.spelt(phrase) for phrase in chosen])
    return described


def _choose(candidates: list[tuple[str, ...]], phrases: _Phrases, members: NDArray[np.bool_]) -> list[tuple[str, ...]]:
    """Greedily, the phrases that bring in the most members and the fewest others."""
    table = np.zeros((len(candidates), len(members)), np.float32)
    for row, phrase in zip(table, candidates, strict=True):
        row[list(phrases.points[phrase])] = list(phrases.points[phrase].values())
    worth = np.where(members, 1, -_FALSE_COST).astype(np.float32)
    chosen: list[tuple[str, ...]] = []
    total, gained = np.zeros(len(members), np.float32), 0.0
    while len(chosen) < _MOST_PHRASES:
        gains = (np.minimum(total + table, ENOUGH) ** 2 / ENOUGH**2) @ worth
        best = int(gains.argmax())
        if chosen and gains[best] < gained + 0.5:
            break
        chosen.append(candidates[best])
        total, gained = total + table[best], float(gains[best])
        table[[at for at, phrase in enumerate(candidates) if _overlap(phrase, candidates[best], wholly=True)]] = 0
    return chosen


def _overlap(a: tuple[str, ...], b: tuple[str, ...], *, wholly: bool = False) -> bool:
    if wholly:
        return set(a) <= set(b) or set(b) <= set(a)
    initials = ["".join(word[0] for word in phrase) for phrase in (a, b)]
    is_acronym = (len(b) > 1 and initials[1] in a[0]) or (len(a) > 1 and initials[0] in b[0])
    return is_acronym or any(x[:5] == y[:5] for x in a for y in b)


def _name(candidates: list[tuple[str, ...]], phrases: _Phrases) -> str:
    parts: list[tuple[str, ...]] = []
    for phrase in candidates[:20]:
        # "federated" is better said as "federated learning", where that is how it mostly occurs.
        longer = (
            other
            for other in candidates[:40]
            if set(phrase) < set(other) and len(phrases.points[other]) >= 0.5 * len(phrases.points[phrase])
        )
        phrase = next(longer, phrase)
        if len(parts) < 2 and not any(_overlap(phrase, part) for part in parts):
            parts.append(phrase)
    name = " and ".join(map(phrases.spelt, parts))
    return name[0].upper() + name[1:]
