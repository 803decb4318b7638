"""These tests tell whether a paper has the words, the phrase or the identifier of a query."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from site_builder.analyse.corpus import section_texts
from site_builder.analyse.labels import all_identifiers, words_beside_the_text
from site_builder.analyse.terms.chunks import GAP, chunks_of, ends_sentence, words_and_variants
from site_builder.analyse.terms.stems import STOP_WORDS, exact_form, stem
from site_builder.analyse.topics.mentions import is_prefix
from site_builder.model.paper import Paper
from site_builder.text.words import is_ideograph, words

_FULL_STOP, _GAP = ".", "|"
_MAY_END_SENTENCE = re.compile(r"[.!?。！？]\W{0,3}$")


class _Text(NamedTuple):
    stems: set[str]  # These are the stems of its words and of their parts.
    joined: list[str]  # Each two neighbours are written as one word.
    forms: str  # They are in reading order, with a space before and after each.


_last_read: list[tuple[Paper, _Text]] = []  # All parts of a query are tried on one paper before the next.


def _text_of(paper: Paper) -> _Text:
    for known, text in _last_read:
        if known is paper:
            return text
    written, stems = list[str](), set(map(stem, words_beside_the_text(paper)))
    for chunk in chunks_of(f" {GAP} ".join(section_texts(paper))):
        own, variants = words_and_variants(chunk)
        written += [_GAP] if chunk == GAP else [*own, _FULL_STOP] if ends_sentence(chunk) else own
        stems.update(stem(variant) for _, variant in variants)
    joined = [first + second for first, second in pairwise(written) if STOP_WORDS.isdisjoint((first, second))]
    text = _Text(stems.union(map(stem, written)), joined, f" {' '.join(map(exact_form, written))} ")
    _last_read[:] = [(paper, text)]
    return text


def plain_words(text: str) -> list[str]:
    """Chinese and Japanese have no spaces, so their words are taken to be each two neighbouring characters."""
    found = ["", *words(text), ""]
    paired = []
    for before, word, after in zip(found, found[1:], found[2:], strict=False):
        if is_ideograph(word) and is_ideograph(after):
            paired.append(word + after)
        elif not (is_ideograph(word) and is_ideograph(before)):
            paired.append(word)
    return paired


def has_word(spellings: Sequence[str], paper: Paper) -> bool:
    """Return whether one of the spellings, with any ending, is in the paper or in the name of one of its topics."""
    if is_prefix(spellings[0]):
        return has_phrase(spellings[0], paper)
    text = _text_of(paper)
    stems = list(map(stem, spellings))
    if not text.stems.isdisjoint(stems):
        return True
    start = spellings[0][:3]  # Stemming all pairs would be slow.
    return any(stem(pair) == stems[0] for pair in text.joined if pair.startswith(start))


def has_phrase(phrase: str, paper: Paper) -> bool:
    """Return whether these very words, plurals and British spelling aside, follow one another in one sentence."""
    return bool(_pattern(phrase).search(_text_of(paper).forms))


@lru_cache(maxsize=1024)
def _pattern(phrase: str) -> re.Pattern[str]:
    """A full stop may stand where the phrase has one."""
    pattern = " "
    for chunk in chunks_of(phrase):
        for word in words(chunk):
            pattern += rf"{re.escape(word[:-1])}\S* " if is_prefix(word) else f"{re.escape(exact_form(word))} "
        if _MAY_END_SENTENCE.search(chunk):
            pattern += f"(?:{re.escape(_FULL_STOP)} )?"
    return re.compile(pattern)


def has_identifier(identifiers: Sequence[str], slug: str, paper: Paper) -> bool:
    is_its_page = bool(slug) and slug in (paper.slug, paper.id, *paper.aliases)
    return is_its_page or any(own in identifiers for own in all_identifiers(paper))
