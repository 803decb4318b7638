"""A collection gets topics: its papers are grouped, and each group gets a rule and a name.

The topics are then tried, beside those that the site has, by the code that sorts papers in a build. One that does not
hold its group is not suggested.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from site_builder.analyse.arrays import Flags, Longs
from site_builder.analyse.digest import Digest
from site_builder.analyse.topics.discover.groups import NO_GROUP, group
from site_builder.analyse.topics.discover.names import names_for
from site_builder.analyse.topics.discover.phrases import Phrase, title_phrases
from site_builder.analyse.topics.discover.rule import agreement, examples_for, nearest_first, phrases_for
from site_builder.analyse.topics.rules import assign, with_topics_by_example
from site_builder.biblio.tex.plain import without_tex
from site_builder.model.paper import UNSORTED, Paper, Topic
from site_builder.model.progress import Progress
from site_builder.text.slugs import slugify

_FEWEST_GROUPS = 2
_LARGEST_SAMPLE = 6000
_LEAST_AGREEMENT = 0.7
_TITLES = 3


class Suggestion(NamedTuple):
    topic: Topic
    is_new: bool  # Otherwise it is a topic of the site, which holds the group already.
    papers: list[str]  # These are the slugs of the group. No paper is in two groups.
    holds: list[str]  # The topic will have these, once all are written.
    titles: list[str]


def discover(digest: Digest, count: int | None, progress: Progress) -> list[Suggestion]:
    """Return the suggested topics, the largest first."""
    papers = digest.papers
    if len(papers) < _FEWEST_GROUPS:
        return []
    progress("Grouping papers", 0, len(papers))
    groups = group(digest.likeness, min(count or _usual_count(len(papers)), len(papers)))

    progress("Writing rules", 0, len(papers))
    topics = _topics(digest, groups, _Sample(papers, groups), _already_held(digest, groups))
    held = _tried(digest, topics)
    # Without one topic the others may hold more, so they are tried again.
    while (sound := _sound(topics, held, groups)) != topics:
        topics, held = sound, _tried(digest, sound)
    suggestions = (_suggestion(digest, topic, groups == number, held[number]) for number, topic in topics.items())
    return sorted(suggestions, key=lambda suggestion: (-len(suggestion.papers), suggestion.topic.slug))


def _usual_count(papers: int) -> int:
    """Return the cube root, mostly rounded up: 5 topics for 100 papers, 22 for 10,000."""
    cube_root: float = papers ** (1 / 3)
    return max(_FEWEST_GROUPS, round(cube_root + 0.4))


class _Sample:
    """Phrases are sought in a sample of the papers."""

    def __init__(self, papers: Sequence[Paper], groups: Longs) -> None:
        self.numbers = np.sort(np.random.default_rng(0).permutation(len(papers))[:_LARGEST_SAMPLE])
        self.groups = groups[self.numbers]
        self.phrases: defaultdict[int, list[Phrase]] = defaultdict(list)  # A group has those of its titles.
        for phrase in title_phrases([papers[number] for number in self.numbers.tolist()]):
            for number in set(self.groups[phrase.titled].tolist()) - {NO_GROUP}:
                self.phrases[number].append(phrase)


def _topics(digest: Digest, groups: Longs, sample: _Sample, own: dict[int, Topic]) -> dict[int, Topic]:
    """Return a new topic for each group but those that the site's `own` topics still hold beside the new ones."""
    drafts = {
        number: Topic(f"group {number}", "", phrases=phrases_for(phrases, sample.groups == number))
        for number, phrases in sample.phrases.items()
        if number not in own
    }
    topics = own | _named(digest, _with_examples(digest, drafts, groups), sample)
    still = _sound(own, _tried(digest, topics), groups) if own else own
    return topics if still == own else _topics(digest, groups, sample, still)


def _sound(topics: Mapping[int, Topic], held: Mapping[int, Flags], groups: Longs) -> dict[int, Topic]:
    return {n: topic for n, topic in topics.items() if agreement(held[n], groups == n) >= _LEAST_AGREEMENT}


def _already_held(digest: Digest, groups: Longs) -> dict[int, Topic]:
    """Return the site's own topic for each group that one of them holds."""
    held = _held(digest.papers, digest.topics)
    scores = {number: agreement(held, groups == number) for number in set(groups.tolist()) - {NO_GROUP}}
    return {n: digest.topics[int(own.argmax())] for n, own in scores.items() if own.max(initial=0) >= _LEAST_AGREEMENT}


def _with_examples(digest: Digest, drafts: dict[int, Topic], groups: Longs) -> dict[int, Topic]:
    found = {}
    for number, is_held in _tried(digest, drafts).items():
        examples = examples_for(digest.likeness.space.dense, groups == number, is_held)
        found[number] = drafts[number]._replace(examples=tuple(digest.papers[one].slug for one in examples))
    return found


def _named(digest: Digest, drafts: dict[int, Topic], sample: _Sample) -> dict[int, Topic]:
    """Give each the best name that no topic has yet. One that gets none is left out."""
    taken = {UNSORTED, *(slug for topic in digest.topics for slug in (topic.slug, slugify(topic.name)))}
    named = {}
    for number, is_held in sorted(_tried(digest, drafts).items(), key=lambda item: -item[1].sum()):
        for name in names_for(sample.phrases[number], sample.groups == number, is_held[sample.numbers]):
            if (slug := slugify(name, "topic")) not in taken:
                taken.add(slug)
                named[number] = drafts[number]._replace(slug=slug, name=name)
                break
    return named


def _tried(digest: Digest, topics: Mapping[int, Topic]) -> dict[int, Flags]:
    """Return which papers each topic would hold, beside those that the site has."""
    every = list(dict.fromkeys((*digest.topics, *topics.values())))
    papers: list[Paper] = []
    for tokens in digest.likeness.tokens:
        batch = digest.papers[len(papers) : len(papers) + tokens.paper_count]
        found = assign(batch, tokens, every)
        papers += (paper._replace(memberships=own) for paper, own in zip(batch, found, strict=True))
    papers = with_topics_by_example(papers, digest.likeness.space.dense, every, digest.number_of_slug)
    return dict(zip(topics, _held(papers, list(topics.values())), strict=True))


def _held(papers: Sequence[Paper], topics: Sequence[Topic]) -> Flags:
    """Return a row for each topic, which says of each paper whether it is there."""
    held = np.zeros((len(topics), len(papers)), bool)
    row_of_slug = {topic.slug: row for topic, row in zip(topics, held, strict=True)}
    for number, paper in enumerate(papers):
        for slug in row_of_slug.keys() & paper.topic_slugs:
            row_of_slug[slug][number] = True
    return held


def _suggestion(digest: Digest, topic: Topic, is_member: Flags, is_held: Flags) -> Suggestion:
    def slugs(flags: Flags) -> list[str]:
        return sorted(digest.papers[number].slug for number in np.flatnonzero(flags).tolist())

    # The titles run from the group's middle outwards, since the best alone would flatter it.
    order = nearest_first(digest.likeness.space.dense, is_member)
    parts = np.array_split(order[(is_member & is_held)[order]], _TITLES)
    titles = [without_tex(digest.papers[part[0]].facts.title) for part in parts if len(part)]
    return Suggestion(topic, topic not in digest.topics, slugs(is_member), slugs(is_held), titles)
