"""Which topics a paper is about, by the phrases of topics.yml. docs/topics.md explains the points."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.corpus import Field, Tokens, tokenise
from site_builder.analyse.topics.mentions import Kind, Text, readings_of
from site_builder.model.paper import Membership, Paper, Topic
from site_builder.runtime.batches import batches
from site_builder.text.slugs import slugify

ENOUGH = 2.0
PHRASE_POINTS = {Field.TITLE: 3.0, Field.ABSTRACT: 1.0, Field.KEYWORDS: 1.5}
_HINT_POINTS = {Field.TITLE: 1.0, Field.ABSTRACT: 0.34, Field.KEYWORDS: 0.34}
_MOST_FROM_HINTS = 1.0
_ENOUGH_AS_SIDE_TOPIC = 2.3
_ENOUGH_AS_LAST_RESORT = 2.3
_OWNER = 1000.0
_PLACES = ("the title", "the abstract", "the keywords")
_TOPICS_AT_ONCE = 40

Scores = dict[str, tuple[float, str]]
"""One paper's points for each of its topics, with the reason."""


class _Mentions(NamedTuple):
    """Parallel arrays, sorted by paper, topic, kind, field and place."""

    paper: NDArray[np.int64]
    topic: NDArray[np.int64]
    kind: NDArray[np.int64]
    field: NDArray[np.int64]
    token: NDArray[np.int64]
    phrase: NDArray[np.int64]


def _find(tokens: Tokens, topics: Sequence[Topic]) -> tuple[_Mentions, list[str]]:
    """The mentions, and the phrases that they give the numbers of."""
    text, columns, phrases = Text(tokens), [np.empty((6, 0), np.int64)], list[str]()
    for number, some in enumerate(batches(topics, _TOPICS_AT_ONCE)):
        readings = readings_of(tuple(some))
        token, at = text.mentions(readings)
        topic, kind = np.array([reading[:2] for reading in readings], np.int64).reshape(-1, 2)[at].T
        topic = topic + number * _TOPICS_AT_ONCE
        columns.append(np.array([tokens.paper[token], topic, kind, tokens.field[token], token, at + len(phrases)]))
        phrases += [reading.phrase for reading in readings]
    table = np.concatenate(columns, axis=1)
    return _Mentions(*table[:, np.lexsort(table[4::-1])]), phrases


def _by_text(tokens: Tokens, topics: Sequence[Topic]) -> Iterator[tuple[int, int, float, str]]:
    """Each paper and topic that belong together, with the points and the reason."""
    if not topics or not tokens.papers:
        return
    found, phrases = _find(tokens, topics)
    cell = found.paper * len(topics) + found.topic

    def points(kind: Kind, by_field: Sequence[float]) -> NDArray[np.float64]:
        weights = np.array(by_field)[found.field] * (found.kind == kind)
        return np.bincount(cell, weights, tokens.papers * len(topics)).reshape(tokens.papers, -1).astype(float)

    is_allowed = points(Kind.EXCLUSION, (1, 0, 0)) == 0
    from_phrases = is_allowed * points(Kind.PHRASE, list(PHRASE_POINTS.values()))
    from_hints = is_allowed * points(Kind.HINT, list(_HINT_POINTS.values()))
    total, uncapped = from_phrases + np.minimum(from_hints, _MOST_FROM_HINTS), from_phrases + from_hints
    # Beside a clear subject, a further topic needs more than a paper's only topic does.
    best = total.max(axis=1, keepdims=True)
    belongs = total >= np.where(best >= PHRASE_POINTS[Field.TITLE], _ENOUGH_AS_SIDE_TOPIC, ENOUGH)
    homeless = np.flatnonzero((best[:, 0] < ENOUGH) & (uncapped.max(axis=1) >= _ENOUGH_AS_LAST_RESORT))
    belongs[homeless, uncapped[homeless].argmax(axis=1)] = True

    counted = found.kind != Kind.EXCLUSION
    cell, rows = cell[counted], np.array(found[2:])[:, counted].T.tolist()
    cells = np.flatnonzero(belongs)
    bounds = (np.searchsorted(cell, cells, side).tolist() for side in ("left", "right"))
    for at, score, start, end in zip(cells.tolist(), total.ravel()[cells].tolist(), *bounds, strict=True):
        kind, field = rows[start][:2]
        if kind == Kind.HINT and len({row[3] for row in rows[start:end]}) < 2:
            continue
        here = [_as_found(phrases[row[3]], row[2], tokens) for row in rows[start:end] if row[:2] == [kind, field]]
        named = " and ".join(f"“{phrase}”" for phrase in list(dict.fromkeys(here))[:2])
        why = f"{named} in {_PLACES[field]}" + (f", {len(here)} times" if len(here) > len(set(here)) else "")
        paper, topic = divmod(at, len(topics))
        yield paper, topic, score, f"the nearest topic, by {why}" if kind == Kind.HINT else why


def _as_found(phrase: str, token: int, tokens: Tokens) -> str:
    """For `quantiz*`, the word that the paper has."""
    if not phrase.endswith("*") or len(phrase) < 4:
        return phrase
    *start, last = phrase[:-1].replace("-", " ").split()
    near = (tokens.words[word] for word in tokens.word[token : token + len(start) + 1].tolist()[::-1])
    return phrase[: -len(last) - 1] + next((word for word in near if word.startswith(last[:3].lower())), last)


def assign(papers: Sequence[Paper], tokens: Tokens, topics: Sequence[Topic]) -> list[tuple[Membership, ...]]:
    """Each paper's topics, the strongest first."""
    found: list[Scores] = [{} for _ in papers]
    for paper, topic, points, why in _by_text(tokens, topics):
        found[paper][topics[topic].slug] = points, why
    by_name = {slugify(topic.name): topic.slug for topic in topics} | {topic.slug: topic.slug for topic in topics}
    with_categories = [topic for topic in topics if topic.categories]
    names = {topic.slug: topic.name for topic in topics}
    settled = (_settle(paper, scores, by_name, with_categories) for paper, scores in zip(papers, found, strict=True))
    return [tuple(Membership(slug, names[slug], why) for slug, why in reasons) for reasons in settled]


@lru_cache(maxsize=1 << 14)
def _in_categories(category: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(category.lower(), pattern.lower()) for pattern in patterns)


def topic_named(name: str, by_name: dict[str, str]) -> str | None:
    return by_name.get(name) or by_name.get(slugify(name))


def _settle(
    paper: Paper, scores: Scores, by_name: dict[str, str], with_categories: Sequence[Topic]
) -> list[tuple[str, str]]:
    """Add what sources and the owner say. Returns each topic with its reason, the strongest first."""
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
    return [(slug, why) for slug, (_, why) in sorted(scores.items(), key=lambda item: -item[1][0])]


def unknown_topics(paper: Paper, topics: Sequence[Topic]) -> list[str]:
    """What the owner has named in a paper's file that topics.yml does not define."""
    named = (*paper.topics, *paper.not_topics)
    known = {name for topic in topics for name in (topic.slug, slugify(topic.name))} if named else set()
    return [name for name in named if name not in known and slugify(name) not in known]


def share_unsorted(papers: Sequence[Paper], topics: Sequence[Topic]) -> float:
    return sum(not found for found in assign(papers, tokenise(papers), topics)) / len(papers) if papers else 0.0
