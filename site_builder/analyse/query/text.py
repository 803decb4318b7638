"""Whether a paper has the words, the phrase or the identifier of a query."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from site_builder.analyse.chunks import words_and_variants
from site_builder.analyse.stems import stem
from site_builder.analyse.topics.mentions import form, is_prefix
from site_builder.model.fields import IDENTIFIERS
from site_builder.model.paper import Paper
from site_builder.text import markdown
from site_builder.text.maths import without_tex
from site_builder.text.words import words

_SHORTEST_BARE_PMID = 7  # A shorter number is a word.
_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{2})[.!?] (?=[A-Z])|[。！？]")


def _texts(paper: Paper) -> tuple[str, ...]:
    facts = paper.facts
    lists = (*facts.former_titles, *facts.keywords, *facts.tags, *facts.authors, *facts.categories)
    return (
        facts.title,
        facts.abstract,
        facts.organization,
        facts.venue,
        paper.notes and markdown.to_text(paper.notes),
        *lists,
    )


@lru_cache(maxsize=1)  # All parts of a query are tried on one paper before the next.
def _stems(texts: tuple[str, ...]) -> set[str]:
    """Of its words, of their parts, and of each two neighbours as one word."""
    found: set[str] = set()
    for text in texts:
        chunks = [words_and_variants(chunk) for chunk in without_tex(text).split()]
        written = [word for own, _ in chunks for word in own]
        found.update(written, map(stem, written), (stem(variant) for _, variants in chunks for _, variant in variants))
        found.update(first + second for first, second in pairwise(written))
    return found


@lru_cache(maxsize=1)
def _sentences(texts: tuple[str, ...]) -> str:
    """A line for each, with a space before and after every word."""
    sentences = (sentence for text in texts for sentence in _SENTENCE_END.split(without_tex(text)))
    return "\n".join(f" {' '.join(map(form, words(sentence)))} " for sentence in sentences)


def has_words(wanted: Sequence[str], paper: Paper) -> bool:
    """In any of their forms, anywhere in the paper or in the name of one of its topics."""
    stems = _stems((*_texts(paper), *(membership.name for membership in paper.memberships)))

    def has(word: str) -> bool:
        if is_prefix(word):
            return any(known.startswith(word.removesuffix("*")) for known in stems)
        return word in stems or stem(word) in stems

    return all(map(has, wanted)) or has("".join(wanted))


def has_phrase(wanted: Sequence[str], paper: Paper) -> bool:
    """These very words, plurals and British spelling aside, one after the other in one sentence."""
    phrase = " ".join(map(form, wanted))
    return (f" {phrase.removesuffix('*')}" if is_prefix(wanted[-1]) else f" {phrase} ") in _sentences(_texts(paper))


def identifier_in(text: str) -> str:
    if text.isdigit() and len(text) < _SHORTEST_BARE_PMID:
        return ""
    return next(filter(None, (identifier.find(text) for identifier in IDENTIFIERS.values())), "")


def has_identifier(identifier: str, paper: Paper) -> bool:
    return identifier in paper.facts.identifiers().values()
