"""Finding neighbouring words that some paper writes as one, so that a search for `kvcache` finds "KV cache".

Joining the strings of all neighbours would be slow. Words are hashed instead, in such a way that the hash of two
words together can be computed from the hash of each. All are compared as plurals, so "KV caches" counts too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Ints, Longs
from site_builder.analyse.corpus import Corpus

_Hashes = NDArray[np.uint64]

_HASHED_BYTES = 31
_HASH_BASE = np.uint64(0x100000001B3)
_HASH_BITS = 64
_SIEVE_BITS = 23
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it spreads all bits over the highest ones.


class _HashedWords(NamedTuple):
    """The hash of `a + b` is `hash[a] * factor[b] + hash[b]`."""

    hash: _Hashes
    factor: _Hashes
    plural_hash: _Hashes  # With an s at its end, unless it has one.
    plural_factor: _Hashes


def _hashed(words: list[str]) -> _HashedWords:
    padded = np.array([word.encode() for word in words], f"S{_HASHED_BYTES}")  # Cut, or filled up with zeros.
    letters = padded.view(np.uint8).reshape(len(words), _HASHED_BYTES)
    hashes, factors = np.zeros(len(words), np.uint64), np.ones(len(words), np.uint64)
    for column in np.ascontiguousarray(letters.T):
        step = np.where(column, _HASH_BASE, np.uint64(1))  # The filling changes nothing.
        hashes = hashes * step + column
        factors *= step
    has_s = np.char.endswith(padded, b"s")
    plural_hashes = np.where(has_s, hashes, hashes * _HASH_BASE + np.uint64(ord("s")))
    return _HashedWords(hashes, factors, plural_hashes, np.where(has_s, factors, factors * _HASH_BASE))


def _sieve_slot(hashes: _Hashes) -> _Hashes:
    return (hashes * _MIXER) >> np.uint64(_HASH_BITS - _SIEVE_BITS)


class CompoundFinder:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._words_of_batch = [_hashed(batch.words) for batch in corpus.batches]
        all_hashes = np.concatenate([words.plural_hash for words in self._words_of_batch])
        self._known, first_word = np.unique(all_hashes, return_index=True)
        self._term_of_known = np.concatenate(corpus.term_of_word)[first_word]
        # Most pairs are no word. A sieve turns them away far faster than a binary search would.
        self._sieve = np.zeros(2**_SIEVE_BITS, bool)
        self._sieve[_sieve_slot(self._known)] = True

    def in_batch(self, number: int) -> tuple[Longs, Ints]:
        """The tokens that make a known word together with the next one, and the term of that word."""
        batch, words = self._corpus.batches[number], self._words_of_batch[number]
        word = batch.word[batch.written]
        first, second = word[:-1], word[1:]
        pair_hash = words.hash[first] * words.plural_factor[second] + words.plural_hash[second]
        token = np.flatnonzero(self._sieve[_sieve_slot(pair_hash)])

        is_stop = self._corpus.is_stop[self._corpus.term_of_word[number]]
        are_neighbours = batch.place[token + 1] == batch.place[token] + 1
        token = token[are_neighbours & ~is_stop[first[token]] & ~is_stop[second[token]]]

        wanted = pair_hash[token]
        closest = np.minimum(np.searchsorted(self._known, wanted), len(self._known) - 1)
        is_known = self._known[closest] == wanted
        return token[is_known], self._term_of_known[closest[is_known]]
