"""A posting is one term in one paper, with its weight and its places there.

The weight is BM25's: it grows with the occurrences, but ever more slowly, and slower still in a long paper.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Flags, Ints, Longs, is_first_of_run
from site_builder.analyse.corpus import Corpus, Section, Tokens
from site_builder.site.search.hints import Hints
from site_builder.site.search.occurrences import MOST_FORMS, Forms, Packing, sorted_occurrences

LEVELS = 32  # A weight is rounded to so many steps.
_LEVEL_SHIFT = 1

_K1 = 1.4  # BM25 has these names for how slowly a weight nears its limit,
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
_OCCURRENCES_AT_ONCE = 2**18  # It keeps the arrays small.


# A varint is a number in seven bits a byte, lowest first. A byte's top bit says that another follows.
_VARINT_BITS = 7
_VARINT_VALUE = 0b0111_1111
_VARINT_CONTINUES = 0b1000_0000
_LONGEST_VARINT = 4


class Stream(NamedTuple):
    """A stream is pieces of bytes that lie end to end, such as one for each term."""

    data: bytes
    starts: Longs  # The last item is where the last piece ends.

    def sizes(self, pieces: range) -> Longs:
        return np.diff(self.starts[pieces.start : pieces.stop + 1])

    def bytes_of(self, pieces: range) -> bytes:
        return self.data[self.starts[pieces.start] : self.starts[pieces.stop]]

    def grouped(self, bounds: Longs) -> "Stream":
        """Return the same bytes in larger pieces.

        `bounds` has the first piece of each, and then the count of pieces.
        """
        return Stream(self.data, self.starts[bounds])


class Damping(NamedTuple):
    """Each paper has the frequency at which a term gets half the highest weight.

    Notes count towards a paper's length only for their own terms. A new note thus leaves all other weights alone.
    """

    without_notes: NDArray[np.float32]
    with_notes: NDArray[np.float32]

    def of_first(self, papers: int) -> "Damping":
        return Damping(self.without_notes[:papers], self.with_notes[:papers])


class Postings(NamedTuple):
    """Each stream has a piece for each term."""

    gaps: Stream  # Each paper has a varint, its distance from the one before.
    weights: Stream  # Each paper has a byte: the level, then a bit for whether the term is in the title.
    forms: Stream  # Each paper has a varint, with a bit for each form in which it has the term.
    hints: Stream  # Each paper has a varint, with a bit for each hint of hints.py.
    places: Stream  # Each paper has a varint for each time that the term is written, then a zero. See `_places`.

    def paper_counts(self, terms: range) -> Longs:
        return self.weights.sizes(terms)


def postings(corpus: Corpus, forms: Forms, hashes: Longs, damping: Damping) -> Postings:
    return Postings(*map(_joined, zip(*_in_parts(corpus, forms, hashes, damping), strict=True)))


def _in_parts(corpus: Corpus, forms: Forms, hashes: Longs, damping: Damping) -> list[Postings]:
    packing = Packing(corpus)
    occurrences = sorted_occurrences(corpus, packing, forms)
    term_starts = packing.term_starts(occurrences, len(corpus.terms))
    first_terms = np.searchsorted(term_starts, np.arange(0, len(occurrences), _OCCURRENCES_AT_ONCE))
    parts = {
        range(first, end): occurrences[term_starts[first] : term_starts[end]]
        for first, end in pairwise(np.unique([0, *first_terms, len(corpus.terms)]))
    }
    paper_counts = np.concatenate([_paper_counts(own, terms, packing) for terms, own in parts.items()])
    hints = Hints(corpus, hashes, paper_counts)
    return [_encode(own, terms, packing, damping, hints) for terms, own in parts.items()]


def _paper_counts(occurrences: Longs, terms: range, packing: Packing) -> Longs:
    term, _ = packing.term_and_paper(occurrences[is_first_of_run(packing.posting(occurrences))])
    return np.bincount(term - terms.start, minlength=len(terms))


def damping_of(batches: Sequence[Tokens], sealed_papers: int) -> Damping:
    """The usual length is that of the sealed papers, if there are any, so that a new paper does not change it."""
    by_batch = []
    for batch in batches:
        cell = batch.paper[batch.written] * len(Section) + batch.section[batch.written]
        by_batch.append(np.bincount(cell[batch.is_telling()], minlength=batch.paper_count * len(Section)))
    lengths = np.concatenate(by_batch).reshape(-1, len(Section)) * _WORTH_OF_SECTION
    without_notes, with_notes = lengths[:, : Section.OTHER].sum(axis=1), lengths.sum(axis=1)
    # It is rounded, so that one edited abstract does not change every weight.
    mean = without_notes[: sealed_papers or None].mean()
    usual_length = _LENGTH_STEP ** round(np.log(max(mean, 1)) / np.log(_LENGTH_STEP))
    return Damping(
        *(
            np.float32(_K1) * (1 - _B + _B * own / usual_length).astype(np.float32)
            for own in (without_notes, with_notes)
        )
    )


def _encode(occurrences: Longs, terms: range, packing: Packing, damping: Damping, hints: Hints) -> Postings:
    """Return the postings of some terms, from all their occurrences."""
    occurrences = occurrences[is_first_of_run(occurrences)]  # A compound may also be a variant of its chunk.
    section = packing.section(occurrences)
    starts_posting = is_first_of_run(packing.posting(occurrences))
    posting_starts = np.flatnonzero(starts_posting)
    term, paper = packing.term_and_paper(occurrences[posting_starts])
    term_starts = np.searchsorted(term, np.arange(terms.start, terms.stop + 1))  # These count postings.

    is_written = packing.is_written(occurrences)
    posting = (np.cumsum(starts_posting) - 1)[is_written]
    form = packing.form(occurrences)
    form_bits = np.bitwise_or.reduceat((1 << form) * is_written, posting_starts)
    return Postings(
        gaps=_varints(_distances(paper, restarts=is_first_of_run(term))).grouped(term_starts),
        weights=Stream(_weights(section, posting_starts, paper, damping), term_starts),
        forms=_varints(form_bits).grouped(term_starts),
        hints=_varints(hints.bits(term, paper)).grouped(term_starts),
        places=_places(packing.place(occurrences[is_written]), form[is_written], posting, term_starts),
    )


def _weights(section: NDArray[np.uint8], posting_starts: Longs, paper: Longs, damping: Damping) -> bytes:
    """Return a byte for each posting. `section` has an item for each occurrence."""
    frequency = np.add.reduceat(_WORTH_OF_SECTION[section], posting_starts)
    sections = np.bitwise_or.reduceat(np.uint8(1) << section, posting_starts)
    half_at = np.where(sections & (1 << Section.OTHER), damping.with_notes[paper], damping.without_notes[paper])
    level = np.clip(np.rint(LEVELS * frequency / (frequency + half_at)), 1, LEVELS).astype(np.uint8)
    is_in_title = sections & (1 << Section.TITLE) > 0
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
    return _varints(values).grouped(np.searchsorted(posting, term_starts) + term_starts)


def _distances(values: NDArray[np.integer], restarts: Flags) -> NDArray[np.integer]:
    """Return the distance from each value to the one before, or to 0 where the count restarts."""
    return np.where(restarts, values, np.diff(values, prepend=0))


def _joined(streams: Sequence[Stream]) -> Stream:
    sizes = [np.diff(stream.starts) for stream in streams]
    return Stream(b"".join(stream.data for stream in streams), np.cumsum(np.concatenate([[0], *sizes])))


def _varints(values: NDArray[np.integer]) -> Stream:
    """Return a piece for each value."""
    # For each byte after the first, these values are large enough to need it.
    needing = {byte: np.flatnonzero(values >= 2 ** (_VARINT_BITS * byte)) for byte in range(1, _LONGEST_VARINT)}
    sizes = np.ones(len(values), np.uint8)
    for byte, large in needing.items():
        sizes[large] = byte + 1
    starts = np.zeros(len(values) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])

    data = np.empty(starts[-1], np.uint8)
    data[starts[:-1]] = (values & _VARINT_VALUE).astype(np.uint8)
    for byte, large in needing.items():
        position = starts[large] + byte
        data[position - 1] |= _VARINT_CONTINUES
        data[position] = (values[large] >> (_VARINT_BITS * byte)) & _VARINT_VALUE
    return Stream(data.tobytes(), starts)
