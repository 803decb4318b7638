"""Stems, under which `pruned` and `pruning` are one term, and stop words, which say nothing about a paper."""

from functools import lru_cache

from lunr.stemmer import PorterStemmer
from lunr.stop_word_filter import WORDS

from site_builder.text.words import american

STOP_WORDS = frozenset(WORDS) | {"s", "t", "via", "such", "been", "being", "each", "those", "through", "between"}
CACHED_WORDS = 2**17
_LAST_LETTERS_OF_SUFFIXES = "sdgylirnmetcu"  # The stemmer is slow, and changes no word that ends otherwise.
_stemmer = PorterStemmer()


@lru_cache(maxsize=CACHED_WORDS)
def stem(word: str) -> str:
    """lunr's stem of the American spelling. A stop word is its own stem, so that `is` does not become `i`."""
    if word in STOP_WORDS or not word.isascii() or not word.isalpha():
        return word
    word = american(word)
    if word[-1] not in _LAST_LETTERS_OF_SUFFIXES:
        return word
    stemmed = str(_stemmer.stem(word))
    return word if stemmed in STOP_WORDS else stemmed
