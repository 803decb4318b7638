"""The words of all papers as arrays, from which topics, related papers and the search index are computed.

Python looks at each distinct run of characters once; everything per occurrence is done by numpy.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np
from lunr.stemmer import PorterStemmer
from lunr.stop_word_filter import WORDS
from numpy.typing import NDArray

from site_builder.model.paper import Paper
from site_builder.text import markdown
from site_builder.text.maths import without_tex
from site_builder.text.words import american, cased_words, is_ideograph, lower

Ints = NDArray[np.int32]

STOP_WORDS = frozenset(WORDS) | {"s", "t", "via", "such", "been", "being", "each", "those", "through", "between"}
_GAP = "\0"  # Stands between the items of a list, so that no phrase runs from one into the next.
_PART = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+")
_MOST_PARTS = 6
_stemmer = PorterStemmer()


class Field(IntEnum):
    TITLE = 0
    ABSTRACT = 1
    KEYWORDS = 2
    AUTHORS = 3
    OTHER = 4
    LABEL = 5  # Not in the text, and so without a place: a topic's name, an identifier.


VARIANT = 8
"""Added to a field for another reading of what stands at the same place: a part of a compound, or two words joined."""


class Tokens(NamedTuple):
    """The occurrences of words in one batch of papers; those that are no variant come first, in reading order."""

    words: list[str]
    stems: list[str]
    word: Ints
    paper: Ints
    place: Ints
    field: NDArray[np.uint8]
    plain: int  # How many are no variant.
    papers: int

    def with_labels(self, labels: Sequence[Sequence[str]]) -> "Tokens":
        number = defaultdict[str, int](count(len(self.words)).__next__)
        word = np.array([number[label] for own in labels for label in own], np.int32)
        paper = np.repeat(np.arange(self.papers, dtype=np.int32), [len(own) for own in labels])
        return self._replace(
            words=[*self.words, *number],
            stems=[*self.stems, *(label if ":" in label else stem(label) for label in number)],
            word=np.concatenate([self.word, word]),
            paper=np.concatenate([self.paper, paper]),
            place=np.concatenate([self.place, np.zeros(len(word), np.int32)]),
            field=np.concatenate([self.field, np.full(len(word), Field.LABEL, np.uint8)]),
        )


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """lunr's stem of the American spelling. A stop word is its own stem, so that `is` does not become `i`."""
    if word in STOP_WORDS or not word.isascii() or not word.isalpha():
        return word
    word = american(word)
    if word[-1:] not in "sdgylirnmetcu":  # The letters in which the stemmer's suffixes end.
        return word
    stemmed = str(_stemmer.stem(word))
    return word if stemmed in STOP_WORDS else stemmed


def _parts(word: str) -> list[str]:
    """The runs of parts in `FlashAttention2`, and `PixelCNN++` without its symbol."""
    if "/" in word:
        return [word.replace("/", "")]
    bare = word.rstrip("+#*")
    found = [bare] if bare != word and len(bare) > 1 else []
    parts = _PART.findall(bare) if bare.isascii() else []
    if 1 < len(parts) <= _MOST_PARTS:
        runs = ("".join(parts[start:end]) for start in range(len(parts)) for end in range(start + 1, len(parts) + 1))
        found += [
            run for run in runs if run != bare and (len(run) > 2 or run.isdigit() or (len(run) == 2 and run.isupper()))
        ]
    return found


@lru_cache(maxsize=1 << 17)
def _read_chunk(chunk: str) -> tuple[tuple[str, ...], tuple[tuple[int, str], ...]]:
    """The words in what stands between two spaces, and their variants, each with the word at which it starts."""
    bare = chunk.rstrip(".,;:")
    if bare.isascii() and bare.isalpha() and (bare.islower() or bare.istitle()) and len(bare) < 60:
        return (bare.lower(),), ()
    if chunk == _GAP:
        return ("",), ()
    cased = cased_words(chunk)
    words = tuple(map(lower, cased))
    variants = [(at, lower(part)) for at, word in enumerate(cased) for part in _parts(word)]
    if any(map(is_ideograph, words)):
        variants += [(at, a + b) for at, (a, b) in enumerate(pairwise(words)) if is_ideograph(a) and is_ideograph(b)]
    elif 1 < len(words) <= _MOST_PARTS and "://" not in chunk and not words[0].isdigit():
        variants.append((0, "".join(words)))
    return words, tuple(dict.fromkeys(variants))


def _field_texts(paper: Paper) -> tuple[str, ...]:
    facts, gap = paper.facts, f" {_GAP} "
    notes = markdown.to_text(paper.notes) if paper.notes else ""
    other = (facts.organization, facts.venue, *facts.categories, notes)
    return (
        without_tex(gap.join((facts.title, *facts.former_titles))),
        without_tex(facts.abstract),
        gap.join((*facts.keywords, *facts.tags)),
        gap.join(facts.authors[:200]),
        gap.join(filter(None, other)),
    )


def spread(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """All the indexes of the ranges with these starts and lengths."""
    ends = np.cumsum(lengths, dtype=np.int64)
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts - (ends - lengths), lengths), np.int64)


def tokenise(papers: Sequence[Paper]) -> Tokens:
    texts = [text.split() for paper in papers for text in _field_texts(paper)]
    chunk_number = defaultdict[str, int](count().__next__)
    sizes = [len(chunks) for chunks in texts]
    chunk = np.fromiter(map(chunk_number.__getitem__, chain.from_iterable(texts)), np.int32, sum(sizes))
    text = np.repeat(np.arange(len(texts), dtype=np.int32), sizes)
    readings = list(map(_read_chunk, chunk_number))
    number = defaultdict[str, int](count().__next__)
    chunk_words = np.array([number[word] for words, _ in readings for word in words], np.int32)
    chunk_variants = np.array([(at, number[word]) for _, variants in readings for at, word in variants], np.int32)

    def expand(lengths: Ints) -> tuple[NDArray[np.int64], Ints]:
        return spread((np.cumsum(lengths) - lengths)[chunk], lengths[chunk]), lengths[chunk]

    word_at, word_counts = expand(np.array([len(words) for words, _ in readings], np.int32))
    variant_at, variant_counts = expand(np.array([len(variants) for _, variants in readings], np.int32))
    word_text = np.repeat(text, word_counts)
    paper, field = np.divmod(word_text, Field.LABEL)
    place = np.arange(len(paper)) - np.searchsorted(paper, np.arange(len(papers)))[paper] + 2 * field
    offset, variant = chunk_variants.reshape(-1, 2)[variant_at].T
    host = np.repeat(np.cumsum(word_counts) - word_counts, variant_counts) + offset
    return Tokens(
        list(number),
        list(map(stem, number)),
        np.concatenate([chunk_words[word_at], variant]),
        np.concatenate([paper, paper[host]]).astype(np.int32),
        np.concatenate([place, place[host]]).astype(np.int32),
        np.concatenate([field, field[host] + VARIANT]).astype(np.uint8),
        len(paper),
        len(papers),
    )


class Corpus:
    """All batches, with one vocabulary: `terms` are the stems in the order in which JavaScript sorts them."""

    def __init__(self, batches: Sequence[Tokens]) -> None:
        self.batches = batches
        self.papers = sum(batch.papers for batch in batches)
        self.stem_of: dict[str, str] = {}
        for batch in batches:
            self.stem_of.update(zip(batch.words, batch.stems, strict=True))
        self.terms = javascript_sorted(set(self.stem_of.values()))
        self.number = {term: number for number, term in enumerate(self.terms)}
        self.term_of_word = [np.fromiter(map(self.number.__getitem__, batch.stems), np.int32) for batch in batches]
        self.is_stop = np.zeros(len(self.terms), bool)
        self.is_stop[[self.number[word] for word in (*STOP_WORDS, "") if word in self.number]] = True


def javascript_sorted(texts: set[str]) -> list[str]:
    """By UTF-16 code units, which differs from Python's order only for characters past U+FFFF."""
    ordered = sorted(texts)
    joined = "".join(ordered)
    if not joined.isascii() and re.search("[\U00010000-\U0010ffff]", joined):
        ordered.sort(key=lambda text: text.encode("utf-16-be"))
    return ordered
