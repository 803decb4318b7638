"""The words of all papers are held as arrays, from which topics, related papers and the search index are computed.

A token is one occurrence of a word. `tokenise` makes the tokens of a batch of papers, and a `Corpus` gives all batches
one list of terms. A term is a word's stem, or a label such as `:has:code`.

For speed, Python looks only once at each distinct chunk (see chunks.py), and numpy does all the work per token.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.arrays import Flags, Ints, Longs, spread, starts_of
from site_builder.analyse.terms.chunks import GAP, Variant, chunks_of, ends_sentence, words_and_variants
from site_builder.analyse.terms.stems import STOP_WORDS, stem
from site_builder.biblio.tex.plain import without_tex
from site_builder.model.paper import Paper
from site_builder.text import markdown

SEARCHED_AUTHORS = 200
_PLACES_BETWEEN_SECTIONS = 2  # The gap keeps a phrase from running from the title into the abstract.
_STOP_TERMS = STOP_WORDS | {""}  # The empty word is a gap.
_SPACED_GAP = f" {GAP} "
_PAST_16_BITS = "[\U00010000-\U0010ffff]"


class Section(IntEnum):
    """A section is the part of a paper that a token is in. Those up to KEYWORDS say what the paper is about."""

    TITLE = 0
    ABSTRACT = 1
    KEYWORDS = 2
    AUTHORS = 3
    OTHER = 4
    LABEL = 5  # A label, such as a topic's name, is not in the text and so has no place.


_TEXTS_A_PAPER = len(Section) - 1  # There is one for each section but LABEL.


class Tokens(NamedTuple):
    """These are the tokens of one batch of papers.

    Each array has one item a token. First come the words as they are written, in reading order; then the variants,
    each at the place of the word that it starts at; then the labels.
    """

    words: list[str]  # Each distinct word is here once.
    stems: list[str]  # Each of `words` has its stem here.
    word: Ints  # Each is a position in `words`.
    paper: Ints  # It counts from 0 in each batch.
    place: Ints  # It rises by one from word to word of a sentence, and by more between sentences.
    section: NDArray[np.uint8]
    written_count: int
    variant_count: int
    paper_count: int

    @property
    def written(self) -> slice:
        """This slice selects from an array the words as they are written."""
        return slice(self.written_count)

    @property
    def variants(self) -> slice:
        return slice(self.written_count, self.written_count + self.variant_count)

    def is_telling(self) -> Flags:
        """Return, for each written word, whether it is neither a stop word nor a gap."""
        is_small = np.fromiter(map(_STOP_TERMS.__contains__, self.stems), bool, len(self.stems))
        return ~is_small[self.word[self.written]]

    def where(self, is_kept: Flags) -> "Tokens":
        """Return some of the tokens. Their words are numbered anew, so that no trace of the others is left."""
        word = self.word[is_kept]
        distinct, first_use = np.unique(word, return_index=True)
        used = distinct[np.argsort(first_use)]
        new_number = np.zeros(len(self.words), np.int32)
        new_number[used] = np.arange(len(used))
        return self._replace(
            words=[self.words[number] for number in used.tolist()],
            stems=[self.stems[number] for number in used.tolist()],
            word=new_number[word],
            paper=self.paper[is_kept],
            place=self.place[is_kept],
            section=self.section[is_kept],
            written_count=int(is_kept[self.written].sum()),
            variant_count=int(is_kept[self.variants].sum()),
        )

    def of_papers(self, start: int, stop: int) -> "Tokens":
        """Return a part of the batch as a batch. The papers' numbers may reach past either end."""
        start, stop = max(start, 0), min(stop, self.paper_count)
        if stop - start == self.paper_count:
            return self
        kept = self.where((start <= self.paper) & (self.paper < stop))
        return kept._replace(paper=kept.paper - start, paper_count=stop - start)

    def with_shared_words(self) -> "Tokens":
        """Batches have most of their words in common, and then hold one copy of each between them."""
        return self._replace(words=list(map(sys.intern, self.words)), stems=list(map(sys.intern, self.stems)))

    def with_labels(self, labels: Sequence[Sequence[str]]) -> "Tokens":
        """`labels` has a list for each paper."""
        numbers = _numbering(start=len(self.words))
        word = np.array([numbers[label] for own in labels for label in own], np.int32)
        paper = np.repeat(np.arange(self.paper_count, dtype=np.int32), [len(own) for own in labels])
        stems = [label if ":" in label else stem(label) for label in numbers]
        return self._replace(
            words=[*self.words, *numbers],
            stems=self.stems + stems,
            word=np.concatenate([self.word, word]),
            paper=np.concatenate([self.paper, paper]),
            place=np.concatenate([self.place, np.zeros(len(word), np.int32)]),
            section=np.concatenate([self.section, np.full(len(word), Section.LABEL, np.uint8)]),
        )


def tokenise(papers: Sequence[Paper]) -> Tokens:
    chunks = _Chunks(papers)
    numbers = _numbering()

    # These list the words and the variants of the distinct chunks, end to end.
    listed_words, listed_variants, word_sizes, variant_sizes = list[int](), list[Variant](), [], []
    for words, variants in map(words_and_variants, chunks.distinct):
        listed_words += map(numbers.__getitem__, words)
        listed_variants += variants
        word_sizes.append(len(words))
        variant_sizes.append(len(variants))
    word_at, word_counts = chunks.look_up(word_sizes)
    variant_at, variant_counts = chunks.look_up(variant_sizes)
    word = np.array(listed_words, np.int32)[word_at]
    variant = np.array([numbers[text] for _, text in listed_variants], np.int32)[variant_at]
    offset = np.array([offset for offset, _ in listed_variants], np.int32)[variant_at]

    paper, section = np.divmod(np.repeat(chunks.text, word_counts), _TEXTS_A_PAPER)
    first_of_paper = np.searchsorted(paper, np.arange(len(papers)))
    place_in_batch = np.arange(len(paper)) + np.repeat(chunks.sentences_before(), word_counts)
    place = place_in_batch - place_in_batch[first_of_paper[paper]] + _PLACES_BETWEEN_SECTIONS * section
    # A variant has the paper, place and section of the word at which it starts.
    host = np.repeat(starts_of(word_counts), variant_counts) + offset
    return Tokens(
        words=list(numbers),
        stems=list(map(stem, numbers)),
        word=np.concatenate([word, variant]),
        paper=np.concatenate([paper, paper[host]]),
        place=np.concatenate([place, place[host]]).astype(np.int32),
        section=np.concatenate([section, section[host]]).astype(np.uint8),
        written_count=len(paper),
        variant_count=len(host),
        paper_count=len(papers),
    )


class _Chunks:
    """The texts of some papers are cut at their spaces. `number` and `text` have one item a chunk, in reading order."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self.distinct = _numbering()
        numbers: list[int] = []
        sizes = []
        for text in chain.from_iterable(map(section_texts, papers)):  # Each is read while it is in the CPU's cache.
            chunks = chunks_of(text)
            numbers += map(self.distinct.__getitem__, chunks)
            sizes.append(len(chunks))
        self.number = np.fromiter(numbers, np.int32, len(numbers))
        self.text = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    def sentences_before(self) -> Longs:
        """Return, for each chunk, how many sentences have ended before it."""
        return starts_of(np.fromiter(map(ends_sentence, self.distinct), np.int8, len(self.distinct))[self.number])

    def look_up(self, sizes: list[int]) -> tuple[Longs, Ints]:
        """Turn a list with `sizes` items for each distinct chunk into reading order.

        Returns the positions in that list, and how many of them each chunk of the texts has.
        """
        size_of_distinct = np.array(sizes, np.int32)
        counts = size_of_distinct[self.number]
        return spread(starts_of(size_of_distinct)[self.number], counts), counts


def section_texts(paper: Paper) -> tuple[str, ...]:
    """Return the texts in the order of `Section`. The notes that sources brought are private, and never among them."""
    facts = paper.facts
    notes = map(markdown.to_text, filter(None, (paper.notes, *paper.edition_comments)))
    other = (facts.organization, facts.venue, *facts.categories, without_tex(facts.summary), *notes)
    return (
        without_tex(_SPACED_GAP.join(filter(None, (facts.title, facts.other_name, *facts.former_titles)))),
        without_tex(facts.abstract),
        _SPACED_GAP.join((*facts.keywords, *facts.tags)),
        _SPACED_GAP.join(facts.authors[:SEARCHED_AUTHORS]),
        _SPACED_GAP.join(filter(None, other)),
    )


def _numbering(start: int = 0) -> defaultdict[str, int]:
    """Return a dictionary that gives the next number to each new key that is looked up."""
    return defaultdict(count(start).__next__)


class Corpus:
    """A corpus gives all batches one list of terms, in the order in which JavaScript sorts them."""

    def __init__(self, batches: Sequence[Tokens]) -> None:
        self.batches = batches
        self.paper_count = sum(batch.paper_count for batch in batches)
        self.stem_of: dict[str, str] = {}
        for batch in batches:
            self.stem_of.update(zip(batch.words, batch.stems, strict=True))
        self.terms = _javascript_sorted(set(self.stem_of.values()))
        self.term_number = {term: number for number, term in enumerate(self.terms)}
        # For each batch, this has the number of the term of each of its `words`.
        self.term_of_word = [np.fromiter(map(self.term_number.__getitem__, batch.stems), np.int32) for batch in batches]


def _javascript_sorted(texts: set[str]) -> list[str]:
    """Sort by UTF-16 code units, which differs from Python's order only for characters past U+FFFF."""
    ordered = sorted(texts)
    joined = "".join(ordered)
    if not joined.isascii() and re.search(_PAST_16_BITS, joined):
        ordered.sort(key=lambda text: text.encode("utf-16-be"))
    return ordered
