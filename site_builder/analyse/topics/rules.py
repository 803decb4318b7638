"""Papers get their topics by their text (see points.py), by what sources and the owner say, and by examples."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

import numpy as np

from site_builder.analyse.arrays import Flags
from site_builder.analyse.corpus import Tokens, tokenise
from site_builder.analyse.similarity.vectors import Floats, unit_rows
from site_builder.analyse.topics.points import ENOUGH, topics_by_text
from site_builder.biblio.tex.plain import without_tex
from site_builder.errors import Problem, excerpt
from site_builder.model.paper import Cause, Membership, Paper, Reason, Topic
from site_builder.store.papers import record
from site_builder.store.settings.topics_file import TOPICS_FILE
from site_builder.text.slugs import slugify

_OWNERS_POINTS = 1000.0  # So many put the owner's choice first.

# A topic that has example papers takes those that lie as near as the examples do.
_LONGEST_TITLE = 100
_NEAR_ENOUGH = 0.5
_NEVER_BELOW = 0.25
_SHARE_OF_COHESION = 0.9

_Scores = dict[str, tuple[float, Reason]]
"""The slug of each topic of one paper leads to the points and the reason."""


def assign(papers: Sequence[Paper], tokens: Tokens, topics: Sequence[Topic]) -> list[tuple[Membership, ...]]:
    """Return each paper's topics, the strongest first."""
    scores: list[_Scores] = [{} for _ in papers]
    for paper, topic, points, why in topics_by_text(tokens, topics):
        scores[paper][topics[topic].slug] = points, why
    return list(map(_Topics(topics).memberships, papers, scores))


class _Topics:
    """A category, a tag or the owner may name a topic."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self._with_categories = [topic for topic in topics if topic.categories]
        self._parent_of = {topic.slug: topic.parent for topic in topics if topic.parent}
        self._name_of_slug = {topic.slug: topic.name for topic in topics}
        self._slug_of_name = _slugs_by_name(topics)
        self._sections = {topic.slug for topic in topics if topic.is_section}
        self._listed_in: defaultdict[str, list[str]] = defaultdict(list)
        for topic in topics:
            for slug in topic.papers or ():
                self._listed_in[slug].append(topic.slug)

    def memberships(self, paper: Paper, scores: _Scores) -> tuple[Membership, ...]:
        """Add what sources and the owner say to the `scores` from its text."""
        for category in paper.facts.categories:
            for topic in self._with_categories:
                if _in_categories(category, topic.categories):
                    scores.setdefault(topic.slug, (ENOUGH, Reason(Cause.CATEGORY, (category,))))
        for tag in paper.facts.tags:
            if (slug := self._slug(tag)) and slug not in self._sections:
                scores.setdefault(slug, (ENOUGH, Reason(Cause.TAG, (tag,))))
        own_slugs = (*paper.slugs, record.parse(paper.record).id) if self._listed_in else ()
        for name in (*(section for slug in own_slugs for section in self._listed_in.get(slug, ())), *paper.topics):
            if slug := self._slug(name):
                scores[slug] = (_OWNERS_POINTS, Reason(Cause.OWNER))
        refused = {self._slug(name) for name in paper.not_topics}
        scores = {slug: score for slug, score in scores.items() if slug not in refused}
        broader = set()
        for child in list(scores) if self._parent_of else ():
            slug = child
            while (slug := self._parent_of.get(slug, "")) and slug not in refused:
                scores.setdefault(slug, (0.0, Reason(Cause.SUBTOPIC, (self._name_of_slug[child],))))
                broader.add(slug)
        strongest_first = sorted(scores.items(), key=_points_of, reverse=True)
        return tuple(
            Membership(slug, self._name_of_slug[slug], why, slug in broader) for slug, (_, why) in strongest_first
        )

    def _slug(self, name: str) -> str | None:
        return self._slug_of_name.get(name) or self._slug_of_name.get(slugify(name))


def _slugs_by_name(topics: Sequence[Topic]) -> dict[str, str]:
    """A name that several topics share means none of them."""
    uses = Counter(slugify(topic.name) for topic in topics)
    by_name = {name: topic.slug for topic in topics if uses[name := slugify(topic.name)] == 1}
    return by_name | {topic.slug: topic.slug for topic in topics}


def _points_of(item: tuple[str, tuple[float, Reason]]) -> float:
    _slug, (points, _why) = item
    return points


@lru_cache(maxsize=2**14)
def _in_categories(category: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(category.lower(), pattern.lower()) for pattern in patterns)


def unknown_topics(paper: Paper, topics: Sequence[Topic]) -> list[str]:
    """Return what the owner has named in a paper's file that topics.yml does not define."""
    named = (*paper.topics, *paper.not_topics)
    if not named:
        return []
    known = _slugs_by_name(topics)
    return [name for name in named if name not in known and slugify(name) not in known]


def share_unsorted(papers: Sequence[Paper], topics: Sequence[Topic]) -> float:
    """Return the share of the papers that get no topic."""
    if not papers:
        return 0.0
    return assign(papers, tokenise(papers), topics).count(()) / len(papers)


def with_topics_by_example(
    papers: Sequence[Paper], vectors: Floats, topics: Sequence[Topic], number_of_slug: Mapping[str, int]
) -> list[Paper]:
    reasons: defaultdict[int, dict[str, Reason]] = defaultdict(dict)
    for topic in topics:
        examples = sorted({number_of_slug[slug] for slug in topic.examples if slug in number_of_slug})
        if not examples:
            continue
        for number in np.flatnonzero(are_near(vectors, vectors[examples][None])[0]).tolist():
            nearest = papers[examples[int((vectors[examples] @ vectors[number]).argmax())]]
            title = without_tex(nearest.facts.title)
            title = title if len(title) <= _LONGEST_TITLE else f"{title[:_LONGEST_TITLE]}…"
            reasons[number][topic.slug] = Reason(Cause.LIKENESS, (title,))
        for number in examples:
            reasons[number][topic.slug] = Reason(Cause.EXAMPLE)
    return _with_more_topics(papers, reasons, topics)


def are_near(vectors: Floats, choices: Floats) -> Flags:
    """Return, for each choice of examples, which of the vectors it takes. A choice has a row for each example."""
    totals = choices.sum(axis=1)
    threshold = np.full(len(choices), _NEAR_ENOUGH)
    if choices.shape[1] > 1:  # Examples that are far from each other mean a wide topic.
        others = unit_rows((totals[:, None] - choices).reshape(-1, choices.shape[2])).reshape(choices.shape)
        cohesion = (choices * others).sum(axis=2).mean(axis=1)
        threshold = np.clip(_SHARE_OF_COHESION * cohesion, _NEVER_BELOW, _NEAR_ENOUGH)
    return np.asarray(unit_rows(totals) @ vectors.T >= threshold[:, None])


def _with_more_topics(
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


def unknown_examples(topics: Sequence[Topic], number_of_slug: Mapping[str, int], text: str) -> list[Problem]:
    """Report the examples that are no papers, each with its line in `text`, which is that of topics.yml."""
    return [
        Problem(
            f"The example {excerpt(slug)} of `{topic.slug}` is no paper of this site",
            "Give the name of a file in content/papers/, without .md.",
            TOPICS_FILE,
            text.count("\n", 0, max(0, text.rfind(slug))) + 1,
        )
        for topic in topics
        for slug in topic.examples
        if slug not in number_of_slug
    ]
