"""Giving papers their topics: first by their text (see points.py), then by what sources and the owner say."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from site_builder.analyse.corpus import Tokens, tokenise
from site_builder.analyse.topics.points import ENOUGH, topics_by_text
from site_builder.model.paper import Cause, Membership, Paper, Reason, Topic
from site_builder.text.slugs import slugify

_OWNERS_POINTS = 1000.0  # Puts the owner's choice first.

_Scores = dict[str, tuple[float, Reason]]
"""For the slug of each topic of one paper, the points and the reason."""


def assign(papers: Sequence[Paper], tokens: Tokens, topics: Sequence[Topic]) -> list[tuple[Membership, ...]]:
    """Each paper's topics, the strongest first."""
    scores: list[_Scores] = [{} for _ in papers]
    for paper, topic, points, why in topics_by_text(tokens, topics):
        scores[paper][topics[topic].slug] = points, why
    return list(map(_Topics(topics).memberships, papers, scores))


def with_more_topics(
    papers: Sequence[Paper], reasons: Mapping[int, Mapping[str, Reason]], topics: Sequence[Topic]
) -> list[Paper]:
    """`reasons` has, by a paper's number, why it is in further topics. They follow those that it has."""
    known, papers = _Topics(topics), list(papers)
    for number, why_in in reasons.items():
        paper = papers[number]
        scores = {one.topic: (ENOUGH, one.why) for one in paper.memberships}
        more = {slug: (ENOUGH, why) for slug, why in why_in.items() if slug not in scores}
        papers[number] = paper._replace(memberships=known.memberships(paper, scores | more))
    return papers


class _Topics:
    """The topics, as a category, a tag or the owner may name them."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self._with_categories = [topic for topic in topics if topic.categories]
        self._parent_of = {topic.slug: topic.parent for topic in topics if topic.parent}
        self._name_of_slug = {topic.slug: topic.name for topic in topics}
        self._slug_of_name = {slugify(topic.name): topic.slug for topic in topics}
        self._slug_of_name.update({topic.slug: topic.slug for topic in topics})

    def memberships(self, paper: Paper, scores: _Scores) -> tuple[Membership, ...]:
        """Adds what sources and the owner say to the `scores` from its text."""
        for category in paper.facts.categories:
            for topic in self._with_categories:
                if _in_categories(category, topic.categories):
                    scores.setdefault(topic.slug, (ENOUGH, Reason(Cause.CATEGORY, (category,))))
        for tag in paper.facts.tags:
            if slug := self._slug(tag):
                scores.setdefault(slug, (ENOUGH, Reason(Cause.TAG, (tag,))))
        for name in paper.topics:
            if slug := self._slug(name):
                scores[slug] = (_OWNERS_POINTS, Reason(Cause.OWNER))
        refused = {self._slug(name) for name in paper.not_topics}
        scores = {slug: score for slug, score in scores.items() if slug not in refused}
        for child in list(scores) if self._parent_of else ():
            slug = child
            while (slug := self._parent_of.get(slug, "")) and slug not in refused:
                scores.setdefault(slug, (0.0, Reason(Cause.SUBTOPIC, (self._name_of_slug[child],))))
        strongest_first = sorted(scores.items(), key=_points_of, reverse=True)
        return tuple(Membership(slug, self._name_of_slug[slug], why) for slug, (_, why) in strongest_first)

    def _slug(self, name: str) -> str | None:
        return self._slug_of_name.get(name) or self._slug_of_name.get(slugify(name))


def _points_of(item: tuple[str, tuple[float, Reason]]) -> float:
    _slug, (points, _why) = item
    return points


@lru_cache(maxsize=2**14)
def _in_categories(category: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(category.lower(), pattern.lower()) for pattern in patterns)


def unknown_topics(paper: Paper, topics: Sequence[Topic]) -> list[str]:
    """What the owner has named in a paper's file that topics.yml does not define."""
    named = (*paper.topics, *paper.not_topics)
    if not named:
        return []
    known = {topic.slug for topic in topics} | {slugify(topic.name) for topic in topics}
    return [name for name in named if name not in known and slugify(name) not in known]


def share_unsorted(papers: Sequence[Paper], topics: Sequence[Topic]) -> float:
    """The share of the papers that get no topic."""
    if not papers:
        return 0.0
    return assign(papers, tokenise(papers), topics).count(()) / len(papers)
