"""A compound is two neighbouring words that some paper writes as one. So a search for `kvcache` finds "KV cache".

Joining the strings of all neighbours would be slow. Words are hashed instead, in such a way that the hash of two
words together can be computed from the hash of each. They are compared as plurals and as stems, so "KV caches"
and "KV caching" count too.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Flags
from site_builder.analyse.corpus import Tokens
from site_builder.analyse.terms.stems import stem

_Hashes = NDArray[np.uint64]

_HASHED_BYTES = 31
_HASH_BASE = np.uint64(0x100000001B3)
_HASH_BITS = 64
_SIEVE_BITS = 23
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it spreads all bits over the highest ones.


def compounds(batches: Sequence[Tokens], terms: Set[str]) -> Tokens:
    """Return a variant for each compound, at its first word. Papers are numbered through all batches."""
    hashed = [(_hashed(batch.words), _hashed(batch.stems)) for batch in batches]
    known_plurals = _Known(np.concatenate([words.plural_hash for words, _ in hashed]))
    known_stems = _Known(np.concatenate([stems.hash for _, stems in hashed]))
    numbers = defaultdict[str, int](count().__next__)
    columns, first_paper = [], 0
    for batch, (words, stems) in zip(batches, hashed, strict=True):
        word, place, may_join = batch.word[batch.written], batch.place[batch.written], batch.is_telling()
        token = np.flatnonzero((place[1:] == place[:-1] + 1) & may_join[:-1] & may_join[1:])
        start, second = words.hash[word[token]], word[token + 1]
        token = token[
            known_plurals.has(start * words.plural_factor[second] + words.plural_hash[second])
            | known_stems.has(start * stems.factor[second] + stems.hash[second])
        ]
        pairs = zip(word[token].tolist(), word[token + 1].tolist(), strict=True)
        joined = np.array([numbers[batch.words[a] + batch.words[b]] for a, b in pairs], np.int32)
        columns.append((joined, batch.paper[token] + first_paper, place[token], batch.section[token]))
        first_paper += batch.paper_count
    joined, paper, place, section = map(np.concatenate, zip(*columns, strict=True))
    found = Tokens(list(numbers), list(map(stem, numbers)), joined, paper, place, section, 0, len(joined), 0)
    # The stem of two words together is not always the first with the stem of the second.
    return found.where(np.array([term in terms for term in found.stems], bool)[found.word])


class _HashedWords(NamedTuple):
    """The hash of `a + b` is `hash[a] * factor[b] + hash[b]`."""

    hash: _Hashes
    factor: _Hashes
    plural_hash: _Hashes  # An s is added to a word that does not end in one.
    plural_factor: _Hashes


def _hashed(words: list[str]) -> _HashedWords:
    padded = np.array(list(map(str.encode, words)), f"S{_HASHED_BYTES}")  # Zeros fill up a short word.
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


class _Known:
    """It is a set of hashes."""

    def __init__(self, hashes: _Hashes) -> None:
        self._hashes = np.unique(hashes)
        # Most pairs are no word. A sieve turns them away far faster than a binary search would.
        self._sieve = np.zeros(2**_SIEVE_BITS, bool)
        self._sieve[_sieve_slot(self._hashes)] = True

    def has(self, wanted: _Hashes) -> Flags:
        found: Flags = self._sieve[_sieve_slot(wanted)]
        closest = np.minimum(np.searchsorted(self._hashes, wanted[found]), len(self._hashes) - 1)
        found[found] = self._hashes[closest] == wanted[found]
        return found
