"""For each term: the papers that have it, its BM25 weight in each, and its places there."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.corpus import VARIANT, Corpus, Field, Tokens

K1 = 1.4
B = 0.65
LEVELS = 32
_FIELD_WEIGHTS = np.array([2, 1, 1, 1, 0.7, 0.5, 0, 0] * 2, np.float32)
_HASH_BASE = 0x100000001B3
_LONGEST_JOINED = 30

Longs = NDArray[np.int64]


class Postings(NamedTuple):
    """Three byte streams in the order of the terms. Each `*_ends` has the offset at which a term's bytes end."""

    gaps: bytes  # Varints: the distance from each paper to the one before.
    gap_ends: Longs
    weights: bytes  # One a paper: twice the weight's level, plus one if the term is in the title.
    weight_ends: Longs
    places: bytes  # Varints, for each paper: one more than the distance from place to place, then a zero.
    place_ends: Longs


def _varints(values: NDArray[np.integer]) -> tuple[bytes, Longs]:
    """The bytes, and the offset at which each value's start, with their total last."""
    sizes = np.ones(len(values), np.uint8)
    for bits in (7, 14, 21):
        sizes += values >= 1 << bits
    starts = np.zeros(len(values) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    data = np.empty(starts[-1], np.uint8)
    data[starts[:-1]] = (values & 127).astype(np.uint8) | (sizes > 1).astype(np.uint8) << 7
    for step in (1, 2, 3):
        at = np.flatnonzero(sizes > step)
        data[starts[at] + step] = (values[at] >> 7 * step & 127) | (sizes[at] > step + 1) * 128
    return data.tobytes(), starts


def _hashes(words: list[str]) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """A hash of each word, and the factor with which hash(a + b) = hash(a) * factor(b) + hash(b)."""
    padded = np.array([word.encode()[: _LONGEST_JOINED + 1] for word in words], f"S{_LONGEST_JOINED + 1}")
    hashes, factors = np.zeros(len(words), np.uint64), np.ones(len(words), np.uint64)
    for column in np.ascontiguousarray(padded.view(np.uint8).reshape(len(words), -1).T):
        step = np.where(column, np.uint64(_HASH_BASE), np.uint64(1))
        hashes = hashes * step + column
        factors *= step
    return hashes, factors


class _Joiner:
    """Finds neighbouring words that are elsewhere written as one, so that `kvcache` finds "KV cache"."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._hashed = [_hashes(batch.words) for batch in corpus.batches]
        hashes = np.concatenate([hashes for hashes, _ in self._hashed])
        self._known, first = np.unique(hashes, return_index=True)
        self._term = np.concatenate(corpus.term_of_word)[first]
        self._may_be_known = np.zeros(1 << 23, bool)
        self._may_be_known[self._bucket(self._known)] = True

    @staticmethod
    def _bucket(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
        return hashes * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(41)

    def joined(self, number: int, batch: Tokens) -> tuple[Longs, NDArray[np.int32]]:
        """The tokens that start such a pair, and the term of each."""
        (hashes, factors), word = self._hashed[number], batch.word[: batch.plain]
        pairs = hashes[word[:-1]] * factors[word[1:]] + hashes[word[1:]]
        at = np.flatnonzero(self._may_be_known[self._bucket(pairs)])
        is_stop = self._corpus.is_stop[self._corpus.term_of_word[number]]
        at = at[~is_stop[word[at]] & ~is_stop[word[at + 1]] & (batch.place[at + 1] == batch.place[at] + 1)]
        found = np.searchsorted(self._known, pairs[at]) % len(self._known)
        is_known = self._known[found] == pairs[at]
        return at[is_known], self._term[found[is_known]]


def _occurrences(corpus: Corpus, paper_bits: int, place_bits: int) -> tuple[Longs, NDArray[np.float64]]:
    """Each occurrence packed as term, paper, place and field, in that order; and each paper's length."""
    joiner, packed, lengths, first = _Joiner(corpus), [], [], 0
    for number, (batch, term_of_word) in enumerate(zip(corpus.batches, corpus.term_of_word, strict=True)):
        term = term_of_word[batch.word]
        rest = (batch.paper.astype(np.int64) + first) << place_bits | np.minimum(batch.place, (1 << place_bits) - 1)
        rest = rest << 4 | batch.field
        at, joined = joiner.joined(number, batch)
        shift = paper_bits + place_bits + 4
        packed += [term.astype(np.int64) << shift | rest, joined.astype(np.int64) << shift | rest[at] | VARIANT]
        weight = (_FIELD_WEIGHTS[batch.field] * ~corpus.is_stop[term])[: batch.plain]
        lengths.append(np.bincount(batch.paper[: batch.plain], weight, batch.papers))
        first += batch.papers
    occurrences = np.concatenate(packed)
    occurrences.sort()
    return occurrences, np.concatenate(lengths).astype(float)


def postings(corpus: Corpus) -> Postings:
    paper_bits = corpus.papers.bit_length()
    place_bits = min(20, 59 - paper_bits - len(corpus.terms).bit_length())
    occurrences, lengths = _occurrences(corpus, paper_bits, place_bits)
    # Rounded, so that one more paper does not change every weight.
    usual_length = 1.05 ** round(np.log(max(lengths.mean(), 1)) / np.log(1.05))
    damping = (K1 * (1 - B + B * lengths / usual_length)).astype(np.float32)
    term_starts = np.searchsorted(occurrences, np.arange(len(corpus.terms) + 1) << paper_bits + place_bits + 4)
    # A part of the terms at a time keeps the arrays small.
    cuts = np.unique([0, *np.searchsorted(term_starts, np.arange(0, len(occurrences), 1 << 18)), len(corpus.terms)])
    parts = [
        _encode(occurrences[term_starts[low] : term_starts[high]], range(low, high), damping, paper_bits, place_bits)
        for low, high in pairwise(cuts)
    ]

    def stream(at: int) -> tuple[bytes, Longs]:
        sizes = np.concatenate([np.diff(np.asarray(part[at + 1]), prepend=0) for part in parts])
        return b"".join(bytes(part[at]) for part in parts), np.cumsum(sizes)

    return Postings(*stream(0), *stream(2), *stream(4))


def _encode(
    occurrences: Longs, terms: range, damping: NDArray[np.float32], paper_bits: int, place_bits: int
) -> Postings:
    occurrences = occurrences[np.diff(occurrences, prepend=-1) != 0]
    field = (occurrences & 7).astype(np.uint8)
    is_first = np.diff(occurrences >> place_bits + 4, prepend=-1) != 0
    firsts = np.flatnonzero(is_first)
    heads = occurrences[firsts] >> place_bits + 4
    term, paper = heads >> paper_bits, heads & (1 << paper_bits) - 1
    weight_ends = np.searchsorted(term, np.arange(terms.start, terms.stop), "right")

    frequency = np.add.reduceat(_FIELD_WEIGHTS[field], firsts)
    level = np.clip(np.rint(LEVELS * frequency / (frequency + damping[paper])), 1, LEVELS).astype(np.uint8)
    weights = level << 1 | np.logical_or.reduceat(field == Field.TITLE, firsts)
    gaps, gap_starts = _varints(np.where(np.diff(term, prepend=-1) != 0, paper, np.diff(paper, prepend=0)))

    has_place = field != Field.LABEL
    posting = (np.cumsum(is_first) - 1)[has_place]
    place = (occurrences[has_place] >> 4 & (1 << place_bits) - 1).astype(np.int32)
    values = np.zeros(len(place) + len(firsts), np.int32)
    values[np.arange(len(place)) + posting] = 1 + np.where(
        np.diff(posting, prepend=-1) != 0, place, np.diff(place, prepend=0)
    )
    places, place_starts = _varints(values)
    place_ends = place_starts[np.searchsorted(posting, weight_ends) + weight_ends]
    return Postings(gaps, gap_starts[weight_ends], weights.tobytes(), weight_ends, places, place_ends)
