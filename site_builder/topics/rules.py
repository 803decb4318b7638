"""Which topics a paper is about, by the phrases of topics.yml. docs/topics.md explains the points."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.corpus import Field, Tokens, tokenise
from site_builder.model import Paper, Topic
from site_builder.slugs import slugify
from site_builder.text.words import american, singular, words

ENOUGH = 2.0
PHRASE_POINTS = {Field.TITLE: 3.0, Field.ABSTRACT: 1.0, Field.KEYWORDS: 1.5}
_HINT_POINTS = {Field.TITLE: 1.0, Field.ABSTRACT: 0.34, Field.KEYWORDS: 0.34}
_MOST_FROM_HINTS = 1.0
_ENOUGH_AS_SIDE_TOPIC = 3.0
_ENOUGH_AS_LAST_RESORT = 2.3
_PLACES = {Field.TITLE: "the title", Field.ABSTRACT: "the abstract", Field.KEYWORDS: "the keywords"}
_OWNER = 1000.0


class Membership(NamedTuple):
    topic: str
    why: str


@lru_cache(maxsize=1 << 17)
def form(word: str) -> str:
    """The spelling under which a word matches: American and singular."""
    return singular(american(word))


@lru_cache(maxsize=1 << 14)
def _readings(phrase: str) -> tuple[tuple[str, ...], ...]:
    """The runs of forms that a phrase stands for: `fine-tuning` also for `finetuning`. `quantiz*` keeps its star."""
    parts = words(phrase)
    forms = tuple(part if len(part) > 3 and part[-1] == "*" else form(part) for part in parts)
    return (forms, (form("".join(parts)),)) if len(parts) == 2 else (forms,)


class _Text:
    """One batch of papers, in which phrases can be looked up."""

    def __init__(self, tokens: Tokens) -> None:
        forms = list(map(form, tokens.words))
        self.forms = sorted(set(forms))
        number = {text: at for at, text in enumerate(self.forms)}
        self.form = np.array([number[text] for text in forms], np.int32)[tokens.word[: tokens.plain]]
        self.paper, self.field, self.place = (
            array[: tokens.plain] for array in (tokens.paper, tokens.field, tokens.place)
        )
        searched = np.flatnonzero(self.field <= Field.KEYWORDS)
        packed = np.sort(self.form[searched].astype(np.int64) << 32 | searched)
        self.by_form = packed & 0xFFFFFFFF
        self.starts = np.searchsorted(packed >> 32, np.arange(len(self.forms) + 1))

    def _range(self, text: str) -> tuple[int, int]:
        is_prefix = len(text) > 3 and text[-1] == "*"
        text = text[:-1] if is_prefix else text
        return bisect_left(self.forms, text), bisect_left(self.forms, text + ("\U0010ffff" if is_prefix else "\0"))

    def find(self, reading: tuple[str, ...]) -> NDArray[np.int64]:
        """Where each occurrence starts."""
        low, high = self._range(reading[0])
        found: NDArray[np.int64] = self.by_form[self.starts[low] : self.starts[high]]
        for step, text in enumerate(reading[1:], 1):
            if len(found):
                low, high = self._range(text)
                found = found[found + step < len(self.form)]
                follower = self.form[found + step]
                found = found[
                    (follower >= low) & (follower < high) & (self.place[found + step] == self.place[found] + step)
                ]
        return found

    def mentions(self, phrases: Sequence[str], used: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each mention's place and phrase. Longer phrases go first, and no word counts twice."""
        readings = sorted(
            (-len(reading), at, reading) for at, phrase in enumerate(phrases) for reading in _readings(phrase)
        )
        places, which = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        for _, at, reading in readings:
            if len(found := self.find(reading)):
                span = found[:, None] + np.arange(len(reading))
                free = ~used[span].any(axis=1)
                used[span[free]] = True
                places.append(found[free])
                which.append(np.full(len(places[-1]), at))
        return np.concatenate(places), np.concatenate(which)


class _Score(NamedTuple):
    points: float  # With hints counted up to their cap.
    all_points: float
    why: str


def _score(text: _Text, topic: Topic, papers: int) -> dict[int, _Score]:
    """The papers that may have enough points for a topic."""
    used = np.zeros(len(text.form), bool)
    excluded, _ = text.mentions(topic.exclude, used)
    places, which = text.mentions(topic.phrases, used)
    hint_places, which_hint = text.mentions(topic.hints, used)

    def points(found: NDArray[np.int64], table: dict[Field, float]) -> NDArray[np.float64]:
        return np.bincount(text.paper[found], np.array(list(table.values()))[text.field[found]], papers).astype(float)

    from_phrases, from_hints = points(places, PHRASE_POINTS), points(hint_places, _HINT_POINTS)
    total, uncapped = from_phrases + np.minimum(from_hints, _MOST_FROM_HINTS), from_phrases + from_hints
    is_candidate = (total >= ENOUGH) | (uncapped >= _ENOUGH_AS_LAST_RESORT)
    is_candidate[text.paper[excluded[text.field[excluded] == Field.TITLE]]] = False

    def by_paper(places: NDArray[np.int64], which: NDArray[np.int64]) -> dict[int, list[tuple[int, int]]]:
        found, kept = defaultdict(list), is_candidate[text.paper[places]]
        for paper, field, phrase in np.column_stack([text.paper[places], text.field[places], which])[kept].tolist():
            found[paper].append((field, phrase))
        return found

    mentions = by_paper(places, which)
    is_candidate &= from_phrases == 0
    reasons = {paper: _why(topic.phrases, found) for paper, found in mentions.items()}
    for paper, found in by_paper(hint_places, which_hint).items():
        if len({hint for _, hint in found}) > 1:
            reasons[paper] = f"nearest topic, by {_why(topic.hints, found)}"
    return {paper: _Score(float(total[paper]), float(uncapped[paper]), why) for paper, why in reasons.items()}


def _why(phrases: Sequence[str], mentions: list[tuple[int, int]]) -> str:
    field = min(mentions)[0]
    here = sorted(phrase for place, phrase in mentions if place == field)
    named = " and ".join(f"“{phrases[phrase].replace('*', '…')}”" for phrase in list(dict.fromkeys(here))[:2])
    times = f", {len(here)} times" if len(here) > len(set(here)) else ""
    return f"{named} in {_PLACES[Field(field)]}{times}"


def _by_text(scores: dict[str, _Score]) -> dict[str, tuple[float, str]]:
    """Beside a clear subject, a further topic needs more than a paper's only topic does."""
    best = max((score.points for score in scores.values()), default=0)
    least = _ENOUGH_AS_SIDE_TOPIC if best >= _ENOUGH_AS_SIDE_TOPIC else ENOUGH
    kept = [slug for slug, score in scores.items() if score.points >= least]
    kept = kept or sorted(scores, key=lambda slug: -scores[slug].all_points)[:1]
    return {slug: (scores[slug].points, scores[slug].why) for slug in kept}


def assign(papers: Sequence[Paper], tokens: Tokens, topics: Sequence[Topic]) -> list[tuple[Membership, ...]]:
    """Each paper's topics, the strongest first."""
    text = _Text(tokens)
    found: list[dict[str, _Score]] = [{} for _ in papers]
    for topic in topics:
        for number, scored in _score(text, topic, len(papers)).items():
            found[number][topic.slug] = scored
    by_name = {slugify(topic.name): topic.slug for topic in topics} | {topic.slug: topic.slug for topic in topics}
    with_categories = [topic for topic in topics if topic.categories]
    return [
        _settle(paper, _by_text(scores), by_name, with_categories) for paper, scores in zip(papers, found, strict=True)
    ]


@lru_cache(maxsize=1 << 14)
def _in_categories(category: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(category.lower(), pattern.lower()) for pattern in patterns)


def topic_named(name: str, by_name: dict[str, str]) -> str | None:
    return by_name.get(name) or by_name.get(slugify(name))


def _settle(
    paper: Paper, scores: dict[str, tuple[float, str]], by_name: dict[str, str], with_categories: Sequence[Topic]
) -> tuple[Membership, ...]:
    """Add what sources and the owner say."""
    for category in paper.facts.categories:
        for topic in with_categories:
            if _in_categories(category, topic.categories):
                scores.setdefault(topic.slug, (ENOUGH, f"filed under {category}"))
    for tag in paper.facts.tags:
        if slug := topic_named(tag, by_name):
            scores.setdefault(slug, (ENOUGH, f"tagged “{tag}” by its source"))
    for name in paper.topics:
        if slug := topic_named(name, by_name):
            scores[slug] = (_OWNER, "chosen by the editor")
    for name in paper.not_topics:
        scores.pop(topic_named(name, by_name) or "", None)
    return tuple(Membership(slug, why) for slug, (_, why) in sorted(scores.items(), key=lambda item: -item[1][0]))


def unknown_topics(paper: Paper, topics: Sequence[Topic]) -> list[str]:
    """What the owner has named in a paper's file that topics.yml does not define."""
    known = {name for topic in topics for name in (topic.slug, slugify(topic.name))}
    return [name for name in (*paper.topics, *paper.not_topics) if name not in known and slugify(name) not in known]


def share_unsorted(papers: Sequence[Paper], topics: Sequence[Topic]) -> float:
    return sum(not found for found in assign(papers, tokenise(papers), topics)) / len(papers) if papers else 0.0
