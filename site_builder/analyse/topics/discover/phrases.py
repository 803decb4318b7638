"""Each group of papers gets a rule of phrases that pick it out.

Every word and pair of words is a candidate for the group in which it is most at home. A group's rule takes one
candidate after another, for as long as that brings in more members than strangers.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from site_builder.analyse.arrays import Flags, Longs
from site_builder.analyse.corpus import Section, Tokens
from site_builder.analyse.terms.stems import STOP_WORDS
from site_builder.analyse.topics.mentions import form
from site_builder.analyse.topics.points import ENOUGH, PHRASE_POINTS
from site_builder.text.words import is_ideograph

# These rank the candidates.
_CANDIDATES = 250
_FEWEST_PAPERS = 3
_PAPERS_TO_ASK_ONE_MORE = 10  # A small collection asks for fewer: one for each so many papers.
_PRECISION_POWER = 1.5  # Picking out only members counts for more than picking out all of them.
_PAIR_BONUS = 1.6

# These choose the rule, in which a member that is brought in is worth 1.
_MOST_PHRASES = 30
_STRANGER_COST = 0.6
_LEAST_GAIN = 1.0

_CAPITAL_HANDICAP = 20  # Any word gets a capital at times, so "Bayesian" must be this much commoner than "bayesian".

# These words of academic prose name no subject.
_FILLER = STOP_WORDS | frozenset(
    (
        "paper study work approach method result propose proposed present presented show shown based using use"
        " used new novel however two one three first both more existing different various several well"
        " significantly significant high large problem task provide demonstrate introduce framework performance"
        " state art can further while within across under over without et al abstract background conclusion"
        " objective aim found compared between among during"
    ).split()
)

_Phrase = tuple[str, ...]
"""A phrase is one word or two."""


class _Phrases:
    """The phrases of some papers are known by the forms of their words."""

    def __init__(self, tokens: Tokens, spellings: Counter[str]) -> None:
        self._spellings = spellings
        # Each phrase has the points that it would earn in each paper that has it.
        self.points: defaultdict[_Phrase, dict[int, float]] = defaultdict(dict)
        times_written: Counter[_Phrase] = Counter()
        for written, paper, section in _words_and_pairs(tokens):
            earned = self.points[tuple(map(form, written))]
            earned[paper] = earned.get(paper, 0) + PHRASE_POINTS[section]
            times_written[written] += 1
        self._commonest: dict[_Phrase, _Phrase] = {}
        for written, _ in times_written.most_common():
            self._commonest.setdefault(tuple(map(form, written)), written)

    def spelt(self, phrase: _Phrase) -> str:
        """Return the phrase in its commonest spelling, with acronyms in capitals."""
        written = self._commonest[phrase]
        space = "" if is_ideograph(written[0]) else " "
        return space.join(map(self._in_usual_case, written))

    def _in_usual_case(self, word: str) -> str:
        def commonness(spelling: str) -> float:
            times = self._spellings[spelling]
            return times / _CAPITAL_HANDICAP if spelling.istitle() else times

        plural_acronym = word[:-1].upper() + "s"
        return max((word, word.upper(), plural_acronym, word.title()), key=commonness)


def _words_and_pairs(tokens: Tokens) -> Iterator[tuple[_Phrase, int, Section]]:
    """Yield each that could name a subject, with its paper and section. An ideograph counts only in a pair."""
    can_stand_alone = [
        len(word) > 1 and word[0].isalpha() and word not in _FILLER and form(word) not in _FILLER
        for word in tokens.words
    ]
    columns = [array[tokens.written].tolist() for array in (tokens.word, tokens.paper, tokens.section, tokens.place)]
    word_before, place_after_it = "", None
    for number, paper, section, place in zip(*columns, strict=True):
        word = tokens.words[number]
        if section > Section.KEYWORDS or not (can_stand_alone[number] or is_ideograph(word)):
            continue
        if can_stand_alone[number]:
            yield (word,), paper, section
        if place == place_after_it:
            yield (word_before, word), paper, section
        word_before, place_after_it = word, place + 1


def rules_for(tokens: Tokens, group: Longs, spellings: Counter[str]) -> dict[int, list[str]]:
    """Return the phrases of each group. `spellings` counts the words of the abstracts in their own letter case."""
    phrases = _Phrases(tokens, spellings)
    return {
        number: list(map(phrases.spelt, _choose(candidates, phrases, is_member=group == number)))
        for number, candidates in enumerate(_candidates(phrases, group))
        if candidates
    }


def _candidates(phrases: _Phrases, group: Longs) -> list[list[_Phrase]]:
    """Return, for each group, the phrases that are most at home in it, best first."""
    sizes = np.bincount(group)
    size_handicap = np.sqrt(np.maximum(sizes, 1))
    fewest_papers = min(_FEWEST_PAPERS, len(group) // _PAPERS_TO_ASK_ONE_MORE)
    scored: list[list[tuple[float, _Phrase]]] = [[] for _ in sizes]
    for phrase, papers in phrases.points.items():
        if len(papers) < fewest_papers:
            continue
        counts = np.bincount(group[list(papers)], minlength=len(sizes))
        home = int((counts / size_handicap).argmax())
        precision = counts[home] / (len(papers) + 1)
        recall = counts[home] / sizes[home]
        score = precision**_PRECISION_POWER * recall
        if len(phrase) > 1:
            score *= _PAIR_BONUS
        scored[home].append((score, phrase))
    best_first = (sorted(own, reverse=True)[:_CANDIDATES] for own in scored)
    return [[phrase for _, phrase in best] for best in best_first]


def _choose(candidates: list[_Phrase], phrases: _Phrases, is_member: Flags) -> list[_Phrase]:
    """Choose one by one the phrases that bring in the most members and the fewest strangers."""
    offered = np.zeros((len(candidates), len(is_member)), np.float32)  # A row has one candidate's points in each paper.
    for row, phrase in zip(offered, candidates, strict=True):
        row[list(phrases.points[phrase])] = list(phrases.points[phrase].values())
    worth = np.where(is_member, 1, -_STRANGER_COST).astype(np.float32)
    earned = np.zeros(len(is_member), np.float32)
    chosen: list[_Phrase] = []
    rule_worth = 0.0
    while len(chosen) < _MOST_PHRASES:
        # A paper with half the points that it needs counts as a quarter brought in.
        brought_in = np.minimum(earned + offered, ENOUGH) ** 2 / ENOUGH**2
        worth_with = brought_in @ worth
        best = int(worth_with.argmax())
        if chosen and worth_with[best] < rule_worth + _LEAST_GAIN:
            break
        chosen.append(candidates[best])
        earned += offered[best]
        rule_worth = float(worth_with[best])
        for row, phrase in zip(offered, candidates, strict=True):
            if _one_holds_the_other(phrase, candidates[best]):
                row.fill(0)
    return chosen


def _one_holds_the_other(a: _Phrase, b: _Phrase) -> bool:
    return set(a) <= set(b) or set(b) <= set(a)
