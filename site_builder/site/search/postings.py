"""For each term: the papers that have it, its weight in each, and its places there. A posting is one term in one paper.

The weight is BM25's: it grows with the occurrences, but ever more slowly, and slower still in a long paper.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Flags, Ints, Longs, is_first_of_run
from site_builder.analyse.corpus import Corpus, Section
from site_builder.site.search.forms import MOST_FORMS, Forms
from site_builder.site.search.neighbours import Hints
from site_builder.site.search.occurrences import Packing, sorted_occurrences
from site_builder.site.search.streams import Stream, joined, varints

LEVELS = 32  # How many steps a weight is rounded to.
_LEVEL_SHIFT = 1

_K1 = 1.4  # BM25's names: how slowly a weight nears its limit,
_B = 0.65  # and how much a paper's length matters.
_LENGTH_STEP = 1.05
_WORTH = {
    Section.TITLE: 2,
    Section.ABSTRACT: 1,
    Section.KEYWORDS: 1,
    Section.AUTHORS: 1,
    Section.OTHER: 0.7,
    Section.LABEL: 0.5,
}
_WORTH_OF_SECTION = np.array([_WORTH[section] for section in Section], np.float32)
_OCCURRENCES_AT_ONCE = 2**18  # Keeps the arrays small.


class Postings(NamedTuple):
    """Each stream has a piece for each term."""

    gaps: Stream  # Varints: the distance from each paper to the one before.
    weights: Stream  # A byte for each paper: the level, then one bit that says whether the term is in the title.
    forms: Stream  # A varint for each paper, with a bit for each form in which it has the term.
    hints: Stream  # A varint for each paper, with a bit for each hint of neighbours.py.
    places: Stream  # Varints, for each paper: one for each time that it is written, then a zero. See `_places`.

    def paper_counts(self, terms: range) -> Longs:
        return self.weights.sizes(terms)


def postings(corpus: Corpus, forms: Forms, hashes: Longs) -> Postings:
    damping = _damping(corpus)
    packing = Packing(corpus)
    occurrences = sorted_occurrences(corpus, packing, forms)
    term_starts = packing.term_starts(occurrences, len(corpus.terms))
    paper_counts = np.add.reduceat(is_first_of_run(packing.posting(occurrences)), term_starts[:-1], dtype=np.int64)
    hints = Hints(corpus, hashes, paper_counts)
    first_terms = np.searchsorted(term_starts, np.arange(0, len(occurrences), _OCCURRENCES_AT_ONCE))
    parts = [
        _encode(occurrences[term_starts[first] : term_starts[end]], range(first, end), packing, damping, hints)
        for first, end in pairwise(np.unique([0, *first_terms, len(corpus.terms)]))
    ]
    return Postings(*map(joined, zip(*parts, strict=True)))


def _damping(corpus: Corpus) -> NDArray[np.float32]:
    """For each paper, the frequency at which a term gets half the highest weight."""
    lengths_by_batch = []
    for batch, term_of_word in zip(corpus.batches, corpus.term_of_word, strict=True):
        is_stop = corpus.is_stop[term_of_word][batch.word[batch.written]]
        worth = np.where(is_stop, 0, _WORTH_OF_SECTION[batch.section[batch.written]])
        lengths_by_batch.append(np.bincount(batch.paper[batch.written], worth, batch.paper_count))
    lengths = np.concatenate(lengths_by_batch).astype(float)
    # Rounded, so that one more paper does not change every weight.
    usual_length = _LENGTH_STEP ** round(np.log(max(lengths.mean(), 1)) / np.log(_LENGTH_STEP))
    return np.asarray(_K1 * (1 - _B + _B * lengths / usual_length), np.float32)


def _encode(occurrences: Longs, terms: range, packing: Packing, damping: NDArray[np.float32], hints: Hints) -> Postings:
    """The postings of some terms, from all their occurrences."""
    occurrences = occurrences[is_first_of_run(occurrences)]  # A compound may also be a variant of its chunk.
    section = packing.section(occurrences)
    starts_posting = is_first_of_run(packing.posting(occurrences))
    posting_starts = np.flatnonzero(starts_posting)
    term, paper = packing.term_and_paper(occurrences[posting_starts])
    term_starts = np.searchsorted(term, np.arange(terms.start, terms.stop + 1))  # Counted in postings.

    is_written = packing.is_written(occurrences)
    posting = (np.cumsum(starts_posting) - 1)[is_written]
    form = packing.form(occurrences)
    form_bits = np.bitwise_or.reduceat((1 << form) * is_written, posting_starts)
    return Postings(
        gaps=varints(_distances(paper, restarts=is_first_of_run(term))).grouped(term_starts),
        weights=Stream(_weights(section, posting_starts, damping[paper]), term_starts),
        forms=varints(form_bits).grouped(term_starts),
        hints=varints(hints.bits(term, paper)).grouped(term_starts),
        places=_places(packing.place(occurrences[is_written]), form[is_written], posting, term_starts),
    )


def _weights(section: NDArray[np.uint8], posting_starts: Longs, damping: NDArray[np.float32]) -> bytes:
    """A byte for each posting. `section` has an item for each occurrence."""
    frequency = np.add.reduceat(_WORTH_OF_SECTION[section], posting_starts)
    level = np.clip(np.rint(LEVELS * frequency / (frequency + damping)), 1, LEVELS).astype(np.uint8)
    is_in_title = np.logical_or.reduceat(section == Section.TITLE, posting_starts)
    weights: NDArray[np.uint8] = (level << _LEVEL_SHIFT) | is_in_title
    return weights.tobytes()


def _places(place: Ints, form: Ints, posting: Longs, term_starts: Longs) -> Stream:
    """A value is one more than the distance from the place before.

    In a paper that has the term in several forms, it is that times MOST_FORMS, plus the form.
    `place`, `form` and `posting`, the number of its posting, have an item for each written occurrence.
    """
    posting_count = term_starts[-1]
    values = np.zeros(len(place) + posting_count, np.int32)
    restarts = is_first_of_run(posting)
    is_mixed = np.zeros(posting_count, bool)
    is_mixed[posting[is_first_of_run(form) & ~restarts]] = True
    steps = 1 + _distances(place, restarts)
    # Each posting ends in a zero, so a value stands later by the number of postings before it.
    values[np.arange(len(place)) + posting] = np.where(is_mixed[posting], steps * MOST_FORMS + form, steps)
    return varints(values).grouped(np.searchsorted(posting, term_starts) + term_starts)


def _distances(values: NDArray[np.integer], restarts: Flags) -> NDArray[np.integer]:
    """From each value to the one before, or to 0 where the count restarts."""
    return np.where(restarts, values, np.diff(values, prepend=0))
