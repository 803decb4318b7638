"""Each group of papers is named by the phrase that its papers use most and others least, as they write it.

A phrase is some neighbouring words with no small word or punctuation between them. It must be whole: "mesenchymal stem"
is not, since "cells" nearly always follows, and "deep" is not, since it seldom ends a run of words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from site_builder.analyse.terms.stems import STOP_WORDS
from site_builder.analyse.topics.mentions import form
from site_builder.biblio.tex.plain import without_tex
from site_builder.model.paper import Paper

_MOST_WORDS = 5
_WORD_OR_MARK = re.compile(r"(?P<word>\w+(?:[-’'/]\w+)*)|\S")
_PROPER_NAME = re.compile(r"\b[a-z]+,? ([A-Z][a-z]+)\b(?! [A-Z(])")  # "a Markov chain", not "a Neural Net (NN)".
_LONGEST_WORD = 30
_TITLE_WEIGHT = 2.0  # An abstract has 1.
_WEIGHT_BY_WORDS = {1: 1, 2: 6, 3: 7, 4: 6, 5: 5}  # One word is commoner than two, and says less.
_ACRONYM_WEIGHT = 0.6
_PLURAL_WEIGHT = 4
_LEAST_SHARE_ENDING = 0.25
_MOST_SHARE_OF_ONE_NEIGHBOUR = 0.6
_FEWEST_PAPERS = 2
_WIDE_ENOUGH = 0.3  # A phrase that less of its group has names only a corner of it.
_PHRASES_A_GROUP = 4

# Academic prose says these around its subjects. Like a small word, each ends a run.
_ASIDES = STOP_WORDS | frozenset(
    (
        "paper papers propose proposed proposes present presents presented show shows shown showed demonstrate"
        " demonstrates demonstrated introduce introduces provide provides achieve achieves outperform outperforms use"
        " uses used using via new novel however existing various several different significantly recent recently"
        " results result experiments experimental extensive approach approaches method methods state-of-the-art"
        " based towards toward through within across under over without between among during further more both one"
        " two three first such many each background conclusion conclusions objective aim abstract found compared"
        " evaluating comparing investigating assessing including following"
    ).split()
)

_Phrase = tuple[str, ...]
"""A phrase is the forms of its words."""


@dataclass
class _Uses:
    """This counts how a phrase is used, over all groups."""

    weight_in: dict[int, float] = field(default_factory=dict)  # The key is a paper's number.
    spellings: Counter[str] = field(default_factory=Counter)
    before: Counter[str] = field(default_factory=Counter)  # These are its neighbours, or "" where a run starts or ends.
    after: Counter[str] = field(default_factory=Counter)

    @property
    def spelling(self) -> str:
        """Return the commonest spelling, but prefer the plural, as a heading does."""
        return max(self.spellings, key=lambda one: self.spellings[one] * (_PLURAL_WEIGHT if one.endswith("s") else 1))

    @property
    def is_whole(self) -> bool:
        times = self.after.total()
        neighbours = (count for words in (self.before, self.after) for word, count in words.items() if word)
        is_part_of_another = max(neighbours, default=0) > _MOST_SHARE_OF_ONE_NEIGHBOUR * times
        return self.after[""] >= _LEAST_SHARE_ENDING * times and not is_part_of_another


class _Candidate(NamedTuple):
    score: float
    group: int
    spelling: str
    phrase: _Phrase


def telling_phrases(papers: Sequence[Paper], groups: Sequence[int]) -> dict[int, list[str]]:
    """Return a few for each group, the best first. No two groups get the same, and none gets one word twice."""
    sizes = Counter(groups)
    candidates = [
        candidate
        for phrase, uses in _uses_of_phrases(papers).items()
        if uses.is_whole
        for candidate in _candidates(phrase, uses, groups, sizes)
    ]
    found: defaultdict[int, list[str]] = defaultdict(list)
    words_used: defaultdict[int, set[str]] = defaultdict(set)
    taken: set[_Phrase] = set()
    for _, group, spelling, phrase in sorted(candidates, reverse=True):
        if len(found[group]) < _PHRASES_A_GROUP and phrase not in taken and words_used[group].isdisjoint(phrase):
            found[group].append(spelling)
            words_used[group].update(phrase)
            taken.add(phrase)
    return {group: phrases for group, phrases in found.items() if phrases}


def _candidates(phrase: _Phrase, uses: _Uses, groups: Sequence[int], sizes: Mapping[int, int]) -> Iterator[_Candidate]:
    """Return the phrase as a name for each group that uses it."""
    weights: defaultdict[int, float] = defaultdict(float)
    for paper, weight in uses.weight_in.items():
        weights[groups[paper]] += weight
    spelling, total = uses.spelling, sum(weights.values())
    bonus = _ACRONYM_WEIGHT if spelling.rstrip("s").isupper() else _WEIGHT_BY_WORDS[len(phrase)]
    for group, weight in weights.items():
        precision, coverage = weight / (total + 1), weight / sizes[group]
        narrowness = max(1, _WIDE_ENOUGH / coverage)
        yield _Candidate(bonus * precision * coverage / narrowness, group, spelling, phrase)


def _uses_of_phrases(papers: Sequence[Paper]) -> dict[_Phrase, _Uses]:
    """Only phrases that several papers have are kept. They are counted first, since most phrases occur but once."""
    runs = [list(_runs(paper)) for paper in papers]
    papers_with = Counter(
        phrase for own in runs for phrase in {forms[start:end] for _, forms, _ in own for start, end in _spans(forms)}
    )
    found: defaultdict[_Phrase, _Uses] = defaultdict(_Uses)
    for paper, own in enumerate(runs):
        for words, forms, is_title in own:
            for start, end in _spans(forms):
                if papers_with[forms[start:end]] < _FEWEST_PAPERS:
                    continue
                uses = found[forms[start:end]]
                uses.weight_in.setdefault(paper, _TITLE_WEIGHT if is_title else 1)
                uses.spellings[" ".join(words[start:end])] += 1
                uses.before[forms[start - 1] if start else ""] += 1
                uses.after[forms[end] if end < len(forms) else ""] += 1
    return found


def _spans(run: Sequence[str]) -> Iterator[tuple[int, int]]:
    for start in range(len(run)):
        for end in range(start + 1, min(start + _MOST_WORDS, len(run)) + 1):
            yield start, end


def _runs(paper: Paper) -> Iterator[tuple[list[str], _Phrase, bool]]:
    """Yield each run of words: as a name would spell them, their forms, and whether it is in the title."""
    title, abstract = without_tex(paper.facts.title), without_tex(paper.facts.abstract)
    proper_names = set(_PROPER_NAME.findall(abstract))
    for text in (title, abstract):
        run: list[str] = []
        for token in _WORD_OR_MARK.finditer(f"{text}."):
            word = token["word"] or ""
            if 1 < len(word) <= _LONGEST_WORD and not word.isdigit() and word.lower() not in _ASIDES:
                run.append(word if word in proper_names else _without_title_case(word))
            elif run:
                yield run, tuple(form(one.lower()) for one in run), text is title
                run = []


def _without_title_case(word: str) -> str:
    """Turn "Low-Rank" into "low-rank". "LoRA" and "3D" stay."""
    return "-".join(
        part.lower() if part.istitle() and part.isalpha() and len(part) > 1 else part for part in word.split("-")
    )
