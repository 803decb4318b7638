"""Each occurrence of a term is one 64-bit number, so that one plain sort orders all by term, paper and place."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Flags, Ints, Longs
from site_builder.analyse.corpus import Corpus, Section, Tokens
from site_builder.analyse.terms.stems import exact_form

_USABLE_BITS = 63  # Only the sign is left out.
_MOST_PLACE_BITS = 20
_SECTION_MASK = 0b0111
_VARIANT_FLAG = 0b1000  # It keeps a variant apart from the same term as it is written at the same place.
_FORM_MASK = 0b1_1111
_FORM_SHIFT = 4
_PLACE_SHIFT = 9

MOST_FORMS = 28  # A varint holds so many bits. Any further forms of a term count as its last.


class Forms(NamedTuple):
    """A term may be written in several forms: `univers` as "universal" and as "university"."""

    of_term: dict[str, list[str]]  # Each list is sorted. A term that is only written as itself is left out.
    number_of_word: list[Longs]  # For each batch, each of its `words` has its position in such a list.


def forms(corpus: Corpus) -> Forms:
    form_of = {word: exact_form(word) for word, stem in corpus.stem_of.items() if word != stem}
    found: dict[str, set[str]] = {}
    for word, form in form_of.items():
        found.setdefault(corpus.stem_of[word], set()).add(form)
    for term, own in found.items():
        if corpus.stem_of.get(term) == term:
            form_of[term] = exact_form(term)
            own.add(form_of[term])
    of_term = {term: sorted(own) for term, own in found.items()}
    number = {word: min(of_term[corpus.stem_of[word]].index(form), MOST_FORMS - 1) for word, form in form_of.items()}
    return Forms(
        of_term, [np.array([number.get(word, 0) for word in batch.words], np.int64) for batch in corpus.batches]
    )


class Packing:
    """From the highest bits down, an occurrence holds: term, paper, place, form, variant flag, section.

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

    def packed(self, batch: Tokens, first_paper: int, term_of_word: Ints, form_of_word: Longs) -> Longs:
        """Return a batch's tokens. Places that do not fit become the last that does."""
        packed = ((term_of_word.astype(np.int64) << self._term_shift) | (form_of_word << _FORM_SHIFT))[batch.word]
        packed |= (batch.paper.astype(np.int64) + first_paper) << self._paper_shift
        packed |= np.minimum(batch.place, self._place_mask) << _PLACE_SHIFT
        packed |= batch.section
        packed[batch.written_count :] &= ~(_FORM_MASK << _FORM_SHIFT)  # Only what is written has a form.
        packed[batch.variants] |= _VARIANT_FLAG
        return packed

    def term_starts(self, occurrences: Longs, term_count: int) -> Longs:
        """Return where each term starts among sorted occurrences, and then where the last one ends."""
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
        """Return whether each is neither a variant nor a label."""
        return (occurrences & (_VARIANT_FLAG | _SECTION_MASK)) < Section.LABEL

    def section(self, occurrences: Longs) -> NDArray[np.uint8]:
        return (occurrences & _SECTION_MASK).astype(np.uint8)


def sorted_occurrences(corpus: Corpus, packing: Packing, forms: Forms) -> Longs:
    """Return one for each token."""
    occurrences = np.empty(sum(len(batch.word) for batch in corpus.batches), np.int64)
    first_paper = start = 0
    for batch, term_of_word, form_of_word in zip(
        corpus.batches, corpus.term_of_word, forms.number_of_word, strict=True
    ):
        occurrences[start : start + len(batch.word)] = packing.packed(batch, first_paper, term_of_word, form_of_word)
        first_paper += batch.paper_count
        start += len(batch.word)
    occurrences.sort()
    return occurrences
