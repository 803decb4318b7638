"""Topics are named and defined by phrases from their papers' titles, as the papers write them.

A phrase is some neighbouring words with no small word or punctuation between them. "mesenchymal stem" is only a
fragment, since "cells" nearly always follows. "mild" does not stand alone, since it ends no sentence, as nouns do.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from site_builder import limits
from site_builder.analyse.arrays import Longs
from site_builder.analyse.corpus import Section
from site_builder.analyse.similarity.vectors import Floats
from site_builder.analyse.terms.stems import STOP_WORDS
from site_builder.analyse.topics.mentions import form
from site_builder.analyse.topics.points import PHRASE_POINTS
from site_builder.biblio.tex.plain import without_tex
from site_builder.model.paper import Paper
from site_builder.text.words import IDEOGRAPHS, is_ideograph, words

_MOST_WORDS = 5
_LONGEST_WORD = 30
_LETTERS = rf"[^\W_{IDEOGRAPHS}]+"
_MEASURE = r"\d+ [a-z]{1,2}\b"  # The unit of "450 nm" starts no phrase.
_WORD_OR_MARK = re.compile(rf"{_MEASURE}|(?P<word>{_LETTERS}(?:[-’'/]{_LETTERS})*|\w)|\S")
_PROPER_NAME = re.compile(r"\b[a-z]+,? ([A-Z][a-z]+)\b(?! [A-Z(])")  # "a Markov chain", not "a Neural Net (NN)".
_PARTICIPLE = re.compile(r".*[a-z]{2}[^e]ed")
_CLOSING_MARKS = frozenset(".:?!()")
_PLURAL_WEIGHT = 4
_LETTERS_OF_A_ROOT = 5

# These are shares of a phrase's uses.
_LEAST_SHARE_STARTING = 0.15
_LEAST_SHARE_ENDING = 0.25
_LEAST_SHARE_CLOSING = 0.05
_MOST_SHARE_OF_ONE_NEIGHBOUR = 0.6

# Academic prose says these around its subjects. Like a small word, each ends a run.
_ASIDES = STOP_WORDS | frozenset(
    (
        "paper papers propose proposed proposes present presents presented show shows shown showed demonstrate"
        " demonstrates demonstrated introduce introduces provide provides achieve achieves outperform outperforms use"
        " uses used using via new novel however existing various several different significantly recent recently"
        " results result experiments experimental extensive approach approaches method methods state-of-the-art"
        " based towards toward through within across under over without between among during further more both one"
        " two three first such many each background conclusion conclusions objective aim abstract found compared"
        " evaluating comparing investigating assessing including following versus vs"
        " 的 与 の"
    ).split()
)

# Alone, these name no subject.
_VAGUE = frozenset(
    (
        "study work research analysis evaluation report note review survey framework model system technique tool task"
        " problem application development performance effect role case type set number state level feature part data"
        " time challenge dataset design source implication insight perspective impact information technology context"
        " experience patient participant"
    ).split()
)

_Forms = tuple[str, ...]


class Phrase(NamedTuple):
    spelling: str
    papers: Longs
    points: Floats  # It would earn so much in each of `papers`.
    titled: Longs  # These papers have it in their title.
    stands_alone: bool

    def points_in(self, paper_count: int) -> Floats:
        points = np.zeros(paper_count, np.float32)
        points[self.papers] = self.points
        return points

    @property
    def roots(self) -> set[str]:
        """Return the starts of its words, which "recommender" and "recommendation" share."""
        return {form(word)[:_LETTERS_OF_A_ROOT] for word in words(self.spelling)}


class _Run(NamedTuple):
    words: list[str]  # They are as a name would spell them.
    forms: _Forms
    section: Section
    is_closing: bool


@dataclass
class _Uses:
    points: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))  # The key is a paper's number.
    titled: set[int] = field(default_factory=set)
    spellings: Counter[str] = field(default_factory=Counter)
    before: Counter[str] = field(default_factory=Counter)  # These are its neighbours, or "" where a run starts or ends.
    after: Counter[str] = field(default_factory=Counter)
    times_closing: int = 0

    def note(self, paper: int, run: _Run, start: int, end: int) -> None:
        self.points[paper] += PHRASE_POINTS[run.section]
        if run.section == Section.TITLE:
            self.titled.add(paper)
        self.spellings[("" if is_ideograph(run.words[0]) else " ").join(run.words[start:end])] += 1
        self.before[run.forms[start - 1] if start else ""] += 1
        self.after[run.forms[end] if end < len(run.forms) else ""] += 1
        self.times_closing += run.is_closing and end == len(run.forms)

    @property
    def spelling(self) -> str:
        """Return the commonest spelling, but prefer the plural, as a heading does."""
        return max(self.spellings, key=lambda one: self.spellings[one] * (_PLURAL_WEIGHT if one.endswith("s") else 1))

    @property
    def is_fragment(self) -> bool:
        neighbours = (count for words in (self.before, self.after) for word, count in words.items() if word)
        is_tied = max(neighbours, default=0) > _MOST_SHARE_OF_ONE_NEIGHBOUR * self.after.total()
        return is_tied or is_ideograph(self.spelling)

    @property
    def stands_alone(self) -> bool:
        times, spelling = self.after.total(), self.spelling
        return is_ideograph(spelling[0]) or (  # Where there are no spaces, a run is a whole clause and tells nothing.
            not _PARTICIPLE.fullmatch(spelling)
            and self.before[""] >= _LEAST_SHARE_STARTING * times
            and self.after[""] >= _LEAST_SHARE_ENDING * times
            and (" " in spelling or self.times_closing >= _LEAST_SHARE_CLOSING * times)
        )


def title_phrases(papers: Sequence[Paper]) -> list[Phrase]:
    runs = [(number, run) for number, paper in enumerate(papers) for run in _runs(paper)]
    found = {
        run.forms[start:end]: _Uses() for _, run in runs if run.section == Section.TITLE for start, end in _spans(run)
    }
    for number, run in runs:
        for start, end in _spans(run):
            if uses := found.get(run.forms[start:end]):
                uses.note(number, run, start, end)
    return [
        Phrase(
            uses.spelling,
            np.array(list(uses.points)),
            np.array(list(uses.points.values()), np.float32),
            np.array(list(uses.titled)),
            uses.stands_alone,
        )
        for forms, uses in found.items()
        if not uses.is_fragment
        and " ".join(forms) not in _VAGUE
        and 0 < len(words(uses.spelling)) <= limits.PHRASE_WORDS
    ]


def _spans(run: _Run) -> Iterator[tuple[int, int]]:
    for start in range(len(run.forms)):
        for end in range(start + 1, min(start + _MOST_WORDS, len(run.forms)) + 1):
            yield start, end


def _runs(paper: Paper) -> Iterator[_Run]:
    facts = paper.facts
    texts = {
        Section.TITLE: without_tex(facts.title),
        Section.ABSTRACT: without_tex(facts.abstract),
        Section.KEYWORDS: ";".join(("", *facts.keywords, *facts.tags, "")),
    }
    proper_names = set(_PROPER_NAME.findall(texts[Section.ABSTRACT]))
    for section, text in texts.items():
        run: list[str] = []
        for token in _WORD_OR_MARK.finditer(f"{text}."):
            word = token["word"] or ""
            is_word = 1 < len(word) <= _LONGEST_WORD or is_ideograph(word)
            is_word = is_word and not word.isdigit() and word.lower() not in _ASIDES
            if run and (not is_word or is_ideograph(word) != is_ideograph(run[0])):
                yield _Run(run, tuple(form(one.lower()) for one in run), section, token[0] in _CLOSING_MARKS)
                run = []
            if is_word:
                run.append(word if word in proper_names else _without_title_case(word))


def _without_title_case(word: str) -> str:
    """Turn "Low-Rank" into "low-rank". "LoRA" and "3D" stay."""
    return "-".join(
        part.lower() if part.istitle() and part.isalpha() and len(part) > 1 else part for part in word.split("-")
    )
