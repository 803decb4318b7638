"""A chunk is what stands between two spaces. It has words, and variants under which those are also found.

`FlashAttention-2,` has the words `flashattention` and `2`, and the variants `flash`, `attention` and `flashattention2`.
"""

import re
from functools import lru_cache
from itertools import pairwise

from site_builder.analyse.terms.stems import CACHED_WORDS
from site_builder.text.words import LONGEST_WORD, cased_words, is_ideograph, lower

GAP = "\0"
"""This chunk stands between the items of a list, so that no phrase runs from one into the next."""

Variant = tuple[int, str]
"""A variant is the position in its chunk of the word at which it starts, and its text."""

_PART = re.compile(
    r"""[A-Z]+s?(?![a-z])  # LLMs
      | [A-Z]?[a-z]+       # Flash
      | \d+""",
    re.VERBOSE,
)
_MOST_PARTS = 6
_CLOSING = ")]\"'”’"
_SENTENCE_MARKS = tuple(".!?。！？")
_LAST_CHARACTERS = frozenset((*_CLOSING, *_SENTENCE_MARKS))
_ABBREVIATION = re.compile(
    r"\W?(?:(?:-?[^\W\d]\.)+|(?:al|vs|cf|fig|eq|dr|st|sp|spp)\.)", re.IGNORECASE
)  # E. coli, e.g.
_IDEOGRAPHIC_STOP = re.compile("[。！？]")


def chunks_of(text: str) -> list[str]:
    return (text if text.isascii() else _IDEOGRAPHIC_STOP.sub(r"\g<0> ", text)).split()


def ends_sentence(chunk: str) -> bool:
    if chunk[-1] not in _LAST_CHARACTERS:
        return chunk == GAP
    return chunk.rstrip(_CLOSING).endswith(_SENTENCE_MARKS) and not _ABBREVIATION.fullmatch(chunk)


@lru_cache(maxsize=CACHED_WORDS)
def words_and_variants(chunk: str) -> tuple[tuple[str, ...], tuple[Variant, ...]]:
    bare = chunk.rstrip(".,;:")
    if bare.isascii() and bare.isalpha() and (bare.islower() or bare.istitle()) and len(bare) < LONGEST_WORD:
        return (bare.lower(),), ()  # Most chunks are one ordinary word.
    if chunk == GAP:
        return ("",), ()
    cased = cased_words(chunk)
    words = tuple(map(lower, cased))
    variants = [(at, lower(part)) for at, word in enumerate(cased) for part in _parts(word)]
    if any(map(is_ideograph, words)):
        for at, (first, second) in enumerate(pairwise(words)):
            if is_ideograph(first) and is_ideograph(second):
                variants.append((at, first + second))
    elif 1 < len(words) <= _MOST_PARTS and "://" not in chunk and not words[0].isdigit():
        variants.append((0, "".join(words)))
    return words, tuple(dict.fromkeys(variants))


def _parts(word: str) -> list[str]:
    """`PixelCNN++` gives `PixelCNN`, `Pixel` and `CNN`; `I/O` gives `IO`."""
    if "/" in word:
        return [word.replace("/", "")]
    bare = word.rstrip("+#*")
    found = [bare] if bare != word and len(bare) > 1 else []
    parts = _PART.findall(bare) if bare.isascii() else []
    if not 1 < len(parts) <= _MOST_PARTS:
        return found
    for start in range(len(parts)):
        run = ""
        for part in parts[start:]:
            run += part
            is_searchable = len(run) > 2 or run.isdigit() or (len(run) == 2 and run.isupper())
            if is_searchable and run != bare:
                found.append(run)
    return found
