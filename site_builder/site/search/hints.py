"""Hints say which words stand side by side, so that ranking favours such papers without fetching places.

A hint is one of a few numbers, so it now and then fits a word that is no neighbour. Phrases never rely on it.
The rarer word of a pair keeps the hint, so that the long lists of common words stay small.
static/search/scores.js reads them.
"""

import zlib

import numpy as np

from site_builder.analyse.arrays import Ints, Longs, is_first_of_run
from site_builder.analyse.corpus import Corpus, Tokens

HINTS = 21
_HINT_BITS = 5
_FARTHEST = 3  # "state of the art"
_ALIKE_BELOW_PAPERS = 64
MOST_HINTED_PAPERS = 5000  # A commoner term's hints would cost more bytes than they are worth.


def hashes_of(terms: list[str]) -> Longs:
    return np.fromiter(map(zlib.crc32, map(str.encode, terms)), np.int64, len(terms))


class Hints:
    def __init__(self, corpus: Corpus, hashes: Longs, paper_counts: Longs) -> None:
        """`hashes` and `paper_counts` have an item for each term."""
        self._paper_count = corpus.paper_count
        # It goes in coarse steps, so that one more paper seldom changes which word is the rarer.
        _, commonness = np.frexp(paper_counts // _ALIKE_BELOW_PAPERS)
        parts, first_paper = [], 0
        for batch, term_of_word in zip(corpus.batches, corpus.term_of_word, strict=True):
            left, right, distance, paper = _pairs(batch, term_of_word)
            left_keeps = commonness[left] <= commonness[right]
            keeper = np.where(left_keeps, left, right)
            hint = np.where(left_keeps, hashes[right] + distance, hashes[left] - distance) % HINTS
            packed = (self._posting(keeper, paper + first_paper) << _HINT_BITS) | hint
            parts.append(packed[paper_counts[keeper] <= MOST_HINTED_PAPERS])
            first_paper += batch.paper_count
        self._packed = np.concatenate(parts)
        self._packed.sort()

    def bits(self, term: Longs, paper: Longs) -> Longs:
        """Return, for each of some postings that follow one another, a bit for each of its hints."""
        postings = self._posting(term, paper)
        start, end = np.searchsorted(self._packed, [postings[0] << _HINT_BITS, (postings[-1] + 1) << _HINT_BITS])
        posting, hint = np.divmod(self._packed[start:end], 2**_HINT_BITS)
        firsts = np.flatnonzero(is_first_of_run(posting))
        bits = np.zeros(len(postings), np.int64)
        bits[np.searchsorted(postings, posting[firsts])] = np.bitwise_or.reduceat(1 << hint, firsts)
        return bits

    def _posting(self, term: Ints | Longs, paper: Ints | Longs) -> Longs:
        return term.astype(np.int64) * self._paper_count + paper


def _pairs(batch: Tokens, term_of_word: Ints) -> tuple[Ints, Ints, Longs, Ints]:
    """Return the terms of each two words with only stop words between, their distance, and their paper."""
    term = term_of_word[batch.word[batch.written]]
    telling = np.flatnonzero(batch.is_telling())
    distance = np.diff(telling)
    is_near = (distance <= _FARTHEST) & (np.diff(batch.place[telling]) == distance)
    is_near &= np.diff(batch.paper[telling]) == 0
    left, right = telling[:-1][is_near], telling[1:][is_near]
    return term[left], term[right], distance[is_near], batch.paper[left]
