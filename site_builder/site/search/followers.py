"""A hint at the word that follows each word, by which ranking favours words side by side without fetching places.

The hint is one of a few numbers, so it now and then fits a word that does not follow. Phrases never rely on it.
"""

import zlib

import numpy as np

from site_builder.analyse.arrays import Flags, Ints, Longs
from site_builder.analyse.corpus import Tokens

HINTS = 21
NO_HINT = HINTS
_FARTHEST = 3  # "state of the art"


def hashes_of(terms: list[str]) -> Longs:
    return np.fromiter(map(zlib.crc32, map(str.encode, terms)), np.int64, len(terms))


def follower_hints(batch: Tokens, term: Ints, hashes: Longs, is_stop: Flags) -> Longs:
    """For each written token, from the next term in its sentence that is no stop word: its hash and distance."""
    telling = np.flatnonzero(~is_stop[term[batch.written]])
    distance = np.diff(telling)
    is_near = (distance <= _FARTHEST) & (np.diff(batch.place[telling]) == distance)
    hints = np.full(batch.written_count, NO_HINT, np.int64)
    hints[telling[:-1]] = np.where(is_near, (hashes[term[telling[1:]]] + distance) % HINTS, NO_HINT)
    return hints
