"""The lexicon has the words that a misspelling or a short prefix may have meant, each with how common it is.

A typo seldom spoils both ends of a word, so each is listed twice: by its first two letters, and by its last two.
"""

from collections.abc import Set

import numpy as np

from site_builder.analyse.corpus import Corpus
from site_builder.site.search.postings import Postings

_MOST_WORDS = 120_000
_MOST_BUCKETS = 128
_HASH_FACTOR = 31


def lexicon(corpus: Corpus, postings: Postings, words_a_bucket: int, left_out: Set[str]) -> list[dict[str, int]]:
    """Return a bucket for each file: half for words by their start, then half for words by their end."""
    commonness = _commonness(corpus, postings)
    words = sorted(commonness.keys() - left_out)
    if len(words) > _MOST_WORDS:
        commonest_first = sorted(words, key=commonness.__getitem__, reverse=True)
        words = sorted(commonest_first[:_MOST_WORDS])
    # The count is a power of two, so that it seldom changes as words are added.
    count = min(2 ** (len(words) // words_a_bucket).bit_length(), _MOST_BUCKETS)
    by_start: list[dict[str, int]] = [{} for _ in range(count)]
    by_end: list[dict[str, int]] = [{} for _ in range(count)]
    for word in words:
        start_hash = _HASH_FACTOR * ord(word[0]) + ord(word[1])
        end_hash = _HASH_FACTOR * ord(word[-2]) + ord(word[-1])
        by_start[start_hash % count][word] = by_end[end_hash % count][word] = commonness[word]
    return by_start + by_end


def _commonness(corpus: Corpus, postings: Postings) -> dict[str, int]:
    """Return, for each ordinary word, log2 of the papers that have its term, rounded down."""
    of_term = np.log2(postings.paper_counts(range(len(corpus.terms)))).astype(int).tolist()
    return {
        word: of_term[corpus.term_number[stem]]
        for word, stem in corpus.stem_of.items()
        if len(word) > 1 and word[0].isalpha() and word.isalnum()
    }
