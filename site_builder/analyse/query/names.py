"""The filters `author:`, `venue:` and `tag:`. static/search/names.js does the same."""

import re
from collections.abc import Sequence
from itertools import pairwise

from site_builder.analyse.labels import meeting_asked_by, meetings_of
from site_builder.analyse.naming import (
    Naming,
    as_typed,
    key_of_rule,
    name_in_key,
    spellings_of_author,
    spellings_that_ask_for,
)
from site_builder.model.paper import Paper
from site_builder.store.names_file import AUTHORS, NameRule
from site_builder.text.words import words

_ET_AL = re.compile(r",? et\.? al\.?$", re.IGNORECASE)
_INITIALS = re.compile(r"(?<![^ ,])[A-Z]{2,3}(?![^ ,.])")
_ELIDED = ("o", "d")  # O'Example, D'Example


class NameTest:
    """Whether a paper has the name that was typed."""

    def __init__(self, kind: str, typed: str, rules: Sequence[NameRule]) -> None:
        self._naming, self._text = Naming(kind, rules), as_typed(typed)
        self._readings = _readings_of_name(typed)
        self._key, self._meeting = self._naming.key(typed), meeting_asked_by(typed)
        asking = [(spelling, rule) for rule in self._naming.rules for spelling in spellings_that_ask_for(rule)]
        asked = [rule for spelling, rule in asking if as_typed(spelling) == self._text]
        if not asked and kind != AUTHORS:
            asked = [rule for spelling, rule in asking if not rule.papers and self._naming.key(spelling) == self._key]
        self._ruled = set(map(key_of_rule, asked))

    def has_author(self, paper: Paper) -> bool:
        if self._ruled and not self._ruled.isdisjoint(self._naming.keys(paper)):
            return True
        names = (name for author in paper.facts.authors for name in spellings_of_author(author))
        return any(_is_name(wanted, name) for name in names for wanted in self._readings)

    def has_venue(self, paper: Paper) -> bool:
        """With a year or an ordinal, only that meeting of the series."""
        is_meeting = not self._meeting or self._meeting in meetings_of(paper.facts.venue, paper.facts.year)
        return is_meeting and self.has_whole_name(paper)

    def has_whole_name(self, paper: Paper) -> bool:
        keys = self._naming.keys(paper)
        if self._ruled:
            return not self._ruled.isdisjoint(keys)
        return any(
            key == self._key or (not name_in_key(key) and as_typed(spelling) == self._text)
            for key, spelling in zip(keys, self._naming.spellings(paper), strict=True)
        )


def _readings_of_name(typed: str) -> list[list[str]]:
    """Its words in spoken order. In "Example AM", the capitals may be a word or initials."""
    family, _, given = _ET_AL.sub("", typed).partition(",")
    spoken = f"{given} {family}"
    apart = spoken if spoken.isupper() else _INITIALS.sub(lambda found: " ".join(found[0]), spoken)
    return [found for found in map(words, dict.fromkeys((spoken, apart))) if found]


def _is_name(typed: list[str], name: list[str]) -> bool:
    wanted = [_completed(word, name) for word in typed]
    spellings = [name, *_with_two_words_joined(wanted, name)]
    return _is_name_with_other_spaces(wanted, name) or any(_fits_words_of_name(wanted, one) for one in spellings)


def _completed(word: str, name: list[str]) -> str:
    """`examp*` stands for a word of the name that starts so."""
    return next((own for own in name if own.startswith(word[:-1])), word) if word.endswith("*") else word


def _with_two_words_joined(wanted: list[str], name: list[str]) -> list[list[str]]:
    """`xiaoming` is in "Xiao-Ming Li", but `yuan` is not "Yu An", nor `wang` in "X. W. Ang"."""
    return [
        [*name[:at], first + second, *name[at + 2 :]]
        for at, (first, second) in enumerate(pairwise(name))
        if first + second in wanted and len(name) > 2 and len(second) > 1 and (len(first) > 1 or first in _ELIDED)
    ]


def _is_name_with_other_spaces(wanted: list[str], name: list[str]) -> bool:
    """Xiao-Ming Li is Xiaoming Li, and Example AM is A. M. Example."""
    shares_a_word = any(len(word) > 1 and word in name for word in wanted)
    return shares_a_word and "".join(name) in ("".join(wanted), "".join([*wanted[1:], wanted[0]]))


def _fits_words_of_name(wanted: list[str], name: list[str]) -> bool:
    """Each wanted word takes one word of the name, in any order. An initial will do, if a whole word agrees too."""
    # "Yang Liu" may be "Y. Liu", but not "L. Yang", "X. Y. Liu" or "Yang L. Smith".
    has_surname = next((word for word in reversed(name) if len(word) > 1), "") == wanted[-1]
    left, without_a_whole_word = list(name), list[str]()
    for word in wanted:
        if word in left and len(word) > 1:
            left.remove(word)
        else:
            without_a_whole_word.append(word)
    if len(without_a_whole_word) == len(wanted) and not set(wanted) <= set(name):
        return False
    for word in without_a_whole_word:
        fitting = [own for own in left if own[0] == word or (has_surname and own == left[0] == word[0])]
        if not fitting:
            return False
        left.remove(fitting[0])
    return True
