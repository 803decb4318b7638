"""Each occurrence of a term is one 64-bit number, so that one plain sort orders all by term, paper and place."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Flags, Ints, Longs
from site_builder.analyse.corpus import Corpus, Section, Tokens
from site_builder.analyse.terms.stems import exact_form, stem

_USABLE_BITS = 63  # Only the sign is left out.
_MOST_PLACE_BITS = 20
_SECTION_MASK = 0b0111
_VARIANT_FLAG = 0b1000  # It keeps a variant apart from the same term as it is written at the same place.
_FORM_MASK = 0b1_1111
_FORM_SHIFT = 4
_PLACE_SHIFT = 9


MOST_FORMS = 28  # A varint holds so many bits. Any further forms of a term count as its last.

_Hashes = NDArray[np.uint64]

_HASHED_BYTES = 31
_HASH_BASE = np.uint64(0x100000001B3)
_HASH_BITS = 64
_SIEVE_BITS = 23
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it spreads all bits over the highest ones.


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

    def without_terms(self, batch: Tokens, first_paper: int) -> Longs:
        """Return a batch's tokens with all but their terms. Places that do not fit become the last that does."""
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
    """Return one for each token, and one for each two tokens that make a compound."""
    compounds = _CompoundFinder(corpus)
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


class _HashedWords(NamedTuple):
    """The hash of `a + b` is `hash[a] * factor[b] + hash[b]`."""

    hash: _Hashes
    factor: _Hashes
    plural_hash: _Hashes  # An s is added to a word that does not end in one.
    plural_factor: _Hashes


def _hashed(words: list[str]) -> _HashedWords:
    padded = np.array([word.encode() for word in words], f"S{_HASHED_BYTES}")  # Zeros fill up a short word.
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
    """It looks up terms by their hashes."""

    def __init__(self, hashes: _Hashes, terms: Ints) -> None:
        self._hashes, first = np.unique(hashes, return_index=True)
        self._terms = terms[first]
        # Most pairs are no word. A sieve turns them away far faster than a binary search would.
        self._sieve = np.zeros(2**_SIEVE_BITS, bool)
        self._sieve[_sieve_slot(self._hashes)] = True

    def find(self, wanted: _Hashes) -> tuple[Longs, Ints]:
        """Return the positions of those that are known, and their terms."""
        at = np.flatnonzero(self._sieve[_sieve_slot(wanted)])
        closest = np.minimum(np.searchsorted(self._hashes, wanted[at]), len(self._hashes) - 1)
        is_known = self._hashes[closest] == wanted[at]
        return at[is_known], self._terms[closest[is_known]]


class _CompoundFinder:
    """It finds neighbouring words that some paper writes as one, so that a search for `kvcache` finds "KV cache".

    Joining the strings of all neighbours would be slow. Words are hashed instead, in such a way that the hash of two
    words together can be computed from the hash of each. They are compared as plurals and as stems, so "KV caches"
    and "KV caching" count too.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._words_of_batch = [_hashed(batch.words) for batch in corpus.batches]
        plurals = np.concatenate([words.plural_hash for words in self._words_of_batch])
        self._plurals = _Known(plurals, np.concatenate(corpus.term_of_word))
        self._terms = _hashed(list(corpus.terms))
        self._stems = _Known(self._terms.hash, np.arange(len(corpus.terms), dtype=np.int32))

    def in_batch(self, number: int) -> tuple[Longs, Ints]:
        """Return the tokens that make a known word together with the next one, and the term of that word."""
        batch, words = self._corpus.batches[number], self._words_of_batch[number]
        word, term_of_word = batch.word[batch.written], self._corpus.term_of_word[number]
        may_join, place = ~self._corpus.is_stop[term_of_word][word], batch.place[batch.written]
        token = np.flatnonzero((place[1:] == place[:-1] + 1) & may_join[:-1] & may_join[1:])
        first, second = word[token], word[token + 1]
        as_plural, terms = self._plurals.find(
            words.hash[first] * words.plural_factor[second] + words.plural_hash[second]
        )

        ending = term_of_word[second]
        by_stem, stems = self._stems.find(words.hash[first] * self._terms.factor[ending] + self._terms.hash[ending])
        is_new = ~np.isin(by_stem, as_plural)
        by_stem, stems = by_stem[is_new], stems[is_new]
        # The stem of two words together is not always the first with the stem of the second.
        pairs = zip(first[by_stem].tolist(), second[by_stem].tolist(), stems.tolist(), strict=True)
        fits = np.array(
            [stem(batch.words[a] + batch.words[b]) == self._corpus.terms[term] for a, b, term in pairs], bool
        )
        return token[np.concatenate([as_plural, by_stem[fits]])], np.concatenate([terms, stems[fits]])
