"""The phrases of many topics are found in a batch of papers at once.

Words are compared by their form, which is American and singular. Forms are numbered in alphabetical order, so a word
of a phrase is a range of numbers: one for `cache`, several for `quantiz*`. The tokens are sorted by their form and the
next one's. A binary search then finds where each phrase may start, and its further words are checked step by step.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from site_builder.analyse.arrays import Longs, spread
from site_builder.analyse.corpus import Section, Tokens
from site_builder.analyse.terms.stems import CACHED_WORDS
from site_builder.model.paper import Topic
from site_builder.text.words import american, singular, words

_SHORTEST_PREFIX = 3
_FIRST_CHARACTER = "\0"
_LAST_CHARACTER = "\U0010ffff"


class Kind(IntEnum):
    """The lists of a topic claim words in this order."""

    EXCLUSION = 0
    PHRASE = 1
    HINT = 2


@lru_cache(maxsize=CACHED_WORDS)
def form(word: str) -> str:
    """Return the spelling under which a word matches: American and singular."""
    return singular(american(word))


def is_prefix(text: str) -> bool:
    """`quantiz*` is one; `A*` is a name."""
    return len(text) > _SHORTEST_PREFIX and text[-1] == "*"


class _Spelling(NamedTuple):
    """A spelling is one way to write one phrase of a topic."""

    topic: int
    kind: Kind
    phrase: str  # It is as topics.yml has it.
    forms: tuple[str, ...]


def _spellings(topics: Sequence[Topic]) -> Iterator[_Spelling]:
    for number, topic in enumerate(topics):
        lists = {Kind.EXCLUSION: topic.exclude, Kind.PHRASE: topic.phrases, Kind.HINT: topic.hints}
        for kind, phrases in lists.items():
            for phrase in phrases:
                parts = words(phrase)
                yield _Spelling(number, kind, phrase, _forms(parts))
                if len(parts) == 2:  # `fine-tuning` is also written `finetuning`.
                    yield _Spelling(number, kind, phrase, _forms(["".join(parts)]))


def _forms(parts: list[str]) -> tuple[str, ...]:
    return tuple(part if is_prefix(part) else form(part) for part in parts)


class PhraseTable:
    """The phrases of some topics are held in columns. There is a row for each way to write each phrase."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        rows = list(_spellings(topics))
        self.phrase = [row.phrase for row in rows]
        self.forms = [row.forms for row in rows]
        self.topic = np.array([row.topic for row in rows], np.int64)
        self.kind = np.array([row.kind for row in rows], np.int64)
        self.length = np.array([len(row.forms) for row in rows], np.int64)
        self.longest = int(self.length.max(initial=0))
        # Rows claim words in rising turns: by kind, and within a kind the longer phrases first.
        self.turn = self.kind * (self.longest + 1) - self.length


class Found(NamedTuple):
    """Each array has one item a mention."""

    token: Longs  # The mention starts here.
    row: Longs  # This is its row in the PhraseTable.


class PhraseFinder:
    """It searches the titles, abstracts and keywords of a batch."""

    def __init__(self, tokens: Tokens, tables: Sequence[PhraseTable]) -> None:
        word_forms = list(map(form, tokens.words))
        self._forms = sorted(set(word_forms))
        form_number = {text: number for number, text in enumerate(self._forms)}
        form_of_word = np.array([form_number[text] for text in word_forms], np.int64)
        token_form = form_of_word[tokens.word[tokens.written]]

        self._no_form = len(self._forms)  # It follows the last word of a section, and is in no range.
        self._next_form = np.full(len(token_form), self._no_form)
        has_next = np.flatnonzero(np.diff(tokens.place[tokens.written]) == 1)
        self._next_form[has_next] = token_form[has_next + 1]

        self._ranges_of = {table: self._ranges(table) for table in tables}
        starts_a_phrase = np.zeros(len(self._forms), bool)  # Few words do, and only those need sorting.
        for low, high in self._ranges_of.values():
            starts_a_phrase[spread(low[0], high[0] - low[0])] = True
        searched = np.flatnonzero((tokens.section[tokens.written] <= Section.KEYWORDS) & starts_a_phrase[token_form])
        pairs = self._pair(token_form[searched], self._next_form[searched])
        order = np.argsort(pairs)
        self._sorted_pairs = pairs[order]
        self._token_of_pair = searched[order]

    def mentions(self, table: PhraseTable) -> Found:
        """Within a topic no word counts twice."""
        if not table.phrase:
            return Found(np.empty(0, np.int64), np.empty(0, np.int64))
        return _without_overlaps(self._all_mentions(table), table, token_count=len(self._next_form))

    def _pair(self, first_form: Longs, second_form: Longs | int) -> Longs:
        """Return one number that sorts by the first form, then by the second."""
        return first_form * (self._no_form + 1) + second_form

    def _ranges(self, table: PhraseTable) -> tuple[Longs, Longs]:
        """Word `step` of a row matches the forms from `low[step, row]` up to, but without, `high[step, row]`."""
        low = np.zeros((max(2, table.longest), len(table.forms)), np.int64)
        high = np.zeros_like(low)
        for row, forms in enumerate(table.forms):
            for step, text in enumerate(forms):
                if is_prefix(text):
                    start = text.removesuffix("*")
                    end = start + _LAST_CHARACTER
                else:
                    start, end = text, text + _FIRST_CHARACTER
                low[step, row] = bisect_left(self._forms, start)
                high[step, row] = bisect_left(self._forms, end)
        return low, high

    def _all_mentions(self, table: PhraseTable) -> Found:
        low, high = self._ranges_of[table]
        # Where the first word has just one form, the second word narrows the search too.
        by_two_words = (high[0] - low[0] == 1) & (table.length > 1)
        first_pair = np.where(by_two_words, self._pair(low[0], low[1]), self._pair(low[0], 0))
        end_pair = np.where(by_two_words, self._pair(low[0], high[1]), self._pair(high[0], 0))
        starts = np.searchsorted(self._sorted_pairs, first_pair)
        counts = np.searchsorted(self._sorted_pairs, end_pair) - starts
        token = self._token_of_pair[spread(starts, counts)]
        row = np.repeat(np.arange(len(counts)), counts)

        last_token = len(self._next_form) - 1
        for step in range(1, table.longest):
            form_there = self._next_form[np.minimum(token + step - 1, last_token)]
            has_ended = table.length[row] <= step
            fits = has_ended | ((form_there >= low[step][row]) & (form_there < high[step][row]))
            token, row = token[fits], row[fits]
        return Found(token, row)


def _without_overlaps(found: Found, table: PhraseTable, token_count: int) -> Found:
    """Mentions claim their words turn by turn. One is left out if its topic has already claimed any of its words."""
    is_claimed = np.zeros((table.topic.max() + 1) * token_count, bool)  # It has all tokens once for each topic.
    start = table.topic[found.row] * token_count + found.token
    turn = table.turn[found.row]
    kept = [np.empty(0, np.int64)]
    for now in np.unique(turn):
        claimants = np.flatnonzero(turn == now)
        _, first_at_each_start = np.unique(start[claimants], return_index=True)
        claimants = claimants[first_at_each_start]
        length = table.length[found.row[claimants[0]]]  # It is the same for all of one turn.
        wanted = start[claimants, None] + np.arange(length)
        is_free = ~is_claimed[wanted].any(axis=1)
        is_claimed[wanted[is_free]] = True
        kept.append(claimants[is_free])
    chosen = np.concatenate(kept)
    return Found(found.token[chosen], found.row[chosen])
