"""Each occurrence of a term as one 64-bit number, so that one plain sort orders all by term, paper and place."""

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Flags, Ints, Longs
from site_builder.analyse.corpus import Corpus, Section, Tokens
from site_builder.site.search.compounds import CompoundFinder
from site_builder.site.search.forms import Forms

_USABLE_BITS = 63  # All but the sign.
_MOST_PLACE_BITS = 20
_SECTION_MASK = 0b0111
_VARIANT_FLAG = 0b1000  # Keeps a variant apart from the same term as it is written at the same place.
_FORM_MASK = 0b1_1111
_FORM_SHIFT = 4
_PLACE_SHIFT = 9


class Packing:
    """How an occurrence is packed. From the highest bits down: term, paper, place, form, variant flag, section.

    Its term and paper together are its posting.
    """

    def __init__(self, corpus: Corpus) -> None:
        term_bits = len(corpus.terms).bit_length()
        self._paper_bits = corpus.paper_count.bit_length()
        place_bits = min(_MOST_PLACE_BITS, _USABLE_BITS - term_bits - self._paper_bits - _PLACE_SHIFT)
        self._paper_mask = 2**self._paper_bits - 1
        self._place_mask = 2**place_bits - 1
        self._paper_shift = _PLACE_SHIFT + place_bits
        self._term_shift = self._paper_shift + self._paper_bits

    def without_terms(self, batch: Tokens, first_paper: int) -> Longs:
        """A batch's tokens with all but their terms. Places that do not fit become the last that does."""
        packed = (batch.paper.astype(np.int64) + first_paper) << self._paper_shift
        packed |= np.minimum(batch.place, self._place_mask).astype(np.int64) << _PLACE_SHIFT
        packed |= batch.section
        packed[batch.variants] |= _VARIANT_FLAG
        return packed

    def with_terms(self, packed: Longs, term: Ints) -> Longs:
        return (term.astype(np.int64) << self._term_shift) | packed

    def with_forms(self, packed: Longs, form: Longs) -> Longs:
        return packed | (form << _FORM_SHIFT)

    def as_variants(self, packed: Longs) -> Longs:
        return packed | _VARIANT_FLAG

    def term_starts(self, occurrences: Longs, term_count: int) -> Longs:
        """Where each term starts among sorted occurrences, and then where the last one ends."""
        return np.searchsorted(occurrences, np.arange(term_count + 1) << self._term_shift)

    def posting(self, occurrences: Longs) -> Longs:
        return occurrences >> self._paper_shift

    def term_and_paper(self, occurrences: Longs) -> tuple[Longs, Longs]:
        posting = self.posting(occurrences)
        return posting >> self._paper_bits, posting & self._paper_mask

    def place(self, occurrences: Longs) -> Ints:
        return np.asarray((occurrences >> _PLACE_SHIFT) & self._place_mask, np.int32)

    def form(self, occurrences: Longs) -> Ints:
        return np.asarray((occurrences >> _FORM_SHIFT) & _FORM_MASK, np.int32)

    def is_written(self, occurrences: Longs) -> Flags:
        """Neither a variant nor a label."""
        return (occurrences & (_VARIANT_FLAG | _SECTION_MASK)) < Section.LABEL

    def section(self, occurrences: Longs) -> NDArray[np.uint8]:
        return (occurrences & _SECTION_MASK).astype(np.uint8)


def sorted_occurrences(corpus: Corpus, packing: Packing, forms: Forms) -> Longs:
    """One for each token, and one for each two tokens that make a compound."""
    compounds = CompoundFinder(corpus)
    parts = []
    first_paper = 0
    for number, batch in enumerate(corpus.batches):
        packed = packing.without_terms(batch, first_paper)
        term = corpus.term_of_word[number][batch.word]
        written = packing.with_forms(packed[batch.written], forms.number_of_word[number][batch.word[batch.written]])
        parts.append(packing.with_terms(np.concatenate([written, packed[batch.written_count :]]), term))
        token, compound_term = compounds.in_batch(number)
        parts.append(packing.with_terms(packing.as_variants(packed[token]), compound_term))
        first_paper += batch.paper_count
    occurrences = np.concatenate(parts)
    occurrences.sort()
    return occurrences
