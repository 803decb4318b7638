"""Stems, under which `pruned` and `pruning` are one term, and stop words, which say nothing about a paper.

static/search/stems.js does the same; one list of words tests both.
"""

from functools import lru_cache

from lunr.stemmer import PorterStemmer
from lunr.stop_word_filter import WORDS

from site_builder.text.words import american, singular

STOP_WORDS = frozenset(WORDS) | {"s", "t", "via", "such", "been", "being", "each", "those", "through", "between"}
CACHED_WORDS = 2**17
_LAST_LETTERS_OF_SUFFIXES = "sdgylirnmetcu"  # The stemmer is slow, and changes no word that ends otherwise.
_stemmer = PorterStemmer()


@lru_cache(maxsize=CACHED_WORDS)
def exact_form(word: str) -> str:
    """The word as quotes mean it: American and singular, unless that makes or unmakes a stop word."""
    form = singular(american(word))
    return word if word in STOP_WORDS or form in STOP_WORDS else form


@lru_cache(maxsize=CACHED_WORDS)
def stem(word: str) -> str:
    """lunr's stem of the exact form. A stop word is its own stem, so that `is` does not become `i`."""
    word = exact_form(word)
    if word in STOP_WORDS or not word.isascii() or not word.isalpha() or word[-1] not in _LAST_LETTERS_OF_SUFFIXES:
        return word
    stemmed = str(_stemmer.stem(word))
    return word if stemmed in STOP_WORDS else stemmed
