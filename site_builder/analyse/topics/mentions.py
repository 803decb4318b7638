"""Finding the phrases of many topics in a batch of papers at once."""

from bisect import bisect_left
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.corpus import Field, Tokens, spread
from site_builder.model.paper import Topic
from site_builder.text.words import american, singular, words

Longs = NDArray[np.int64]


class Kind(IntEnum):
    """In the order in which they claim words."""

    EXCLUSION = 0
    PHRASE = 1
    HINT = 2


class Reading(NamedTuple):
    topic: int
    kind: Kind
    phrase: str
    forms: tuple[str, ...]


@lru_cache(maxsize=1 << 17)
def form(word: str) -> str:
    """The spelling under which a word matches: American and singular."""
    return singular(american(word))


def _is_prefix(word: str) -> bool:
    """`quantiz*` is one; `A*` is a name."""
    return len(word) > 3 and word[-1] == "*"


@lru_cache(maxsize=64)
def readings_of(topics: tuple[Topic, ...]) -> list[Reading]:
    """Each phrase as the forms of its words; `fine-tuning` also as `finetuning`."""
    found = []
    for number, topic in enumerate(topics):
        for kind, phrases in zip(Kind, (topic.exclude, topic.phrases, topic.hints), strict=True):
            for phrase in phrases:
                parts = words(phrase)
                for spelling in [parts, ["".join(parts)]][: 1 + (len(parts) == 2)]:
                    forms = tuple(part if _is_prefix(part) else form(part) for part in spelling)
                    found.append(Reading(number, kind, phrase, forms))
    return found


class Text:
    """The titles, abstracts and keywords of a batch, sorted by each word and the word after it."""

    def __init__(self, tokens: Tokens) -> None:
        forms = list(map(form, tokens.words))
        self._forms = sorted(set(forms))
        number = {text: at for at, text in enumerate(self._forms)}
        self._base = len(self._forms) + 1
        self._form = np.array([number[text] for text in forms], np.int64)[tokens.word[: tokens.plain]]
        self._next = np.full(tokens.plain, len(self._forms))  # Which no range includes: the field ends here.
        continues = np.flatnonzero(np.diff(tokens.place[: tokens.plain]) == 1)
        self._next[continues] = self._form[continues + 1]
        searched = np.flatnonzero(tokens.field[: tokens.plain] <= Field.KEYWORDS)
        pairs = self._form[searched] * self._base + self._next[searched]
        order = np.argsort(pairs)
        self._pairs, self._by_pair = pairs[order], searched[order]

    def _range(self, text: str) -> tuple[int, int]:
        text, end = (text[:-1], "\U0010ffff") if _is_prefix(text) else (text, "\0")
        return bisect_left(self._forms, text), bisect_left(self._forms, text + end)

    def _occurrences(self, readings: Sequence[Reading], length: Longs) -> tuple[Longs, Longs]:
        ranges = np.zeros((max(2, int(length.max())), 2, len(readings)), np.int64)
        for at, reading in enumerate(readings):
            ranges[: len(reading.forms), :, at] = [self._range(text) for text in reading.forms]
        (low, high), (next_low, next_high) = ranges[:2]
        is_pair = (high - low == 1) & (length > 1)
        start = np.searchsorted(self._pairs, low * self._base + is_pair * next_low)
        end = np.searchsorted(self._pairs, np.where(is_pair, low * self._base + next_high, high * self._base))
        token, reading_at = self._by_pair[spread(start, end - start)], np.repeat(np.arange(len(readings)), end - start)
        for step, (low, high) in enumerate(ranges[1:], 1):
            follower = self._next[np.minimum(token + step - 1, len(self._next) - 1)]
            fits = (length[reading_at] <= step) | ((follower >= low[reading_at]) & (follower < high[reading_at]))
            token, reading_at = token[fits], reading_at[fits]
        return token, reading_at

    def mentions(self, readings: Sequence[Reading]) -> tuple[Longs, Longs]:
        """The token at which each mention starts, and its reading. Within a topic no word counts twice."""
        if not readings:
            return np.empty(0, np.int64), np.empty(0, np.int64)
        topic, kind, length = np.array([(one.topic, one.kind, len(one.forms)) for one in readings]).T
        token, reading = self._occurrences(readings, length)
        used = np.zeros((topic.max() + 1) * len(self._form), bool)
        start, turn = topic[reading] * len(self._form) + token, (100 * kind - length)[reading]
        kept = [np.empty(0, np.int64)]
        for now in np.unique(turn):  # Exclusions first and hints last; within each, longer phrases first.
            at = np.flatnonzero(turn == now)
            at = at[np.unique(start[at], return_index=True)[1]]
            span = start[at, None] + np.arange(length[reading[at[0]]])
            free = ~used[span].any(axis=1)
            used[span[free]] = True
            kept.append(at[free])
        chosen = np.concatenate(kept)
        return token[chosen], reading[chosen]
