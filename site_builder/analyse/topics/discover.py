"""Topics for a collection that has none: its papers are grouped, and each group gets a name and a rule."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from site_builder.analyse.corpus import Corpus, tokenise
from site_builder.analyse.similarity.groups import group
from site_builder.analyse.similarity.vectors import Indexes, embed
from site_builder.analyse.topics.suggest import Described, describe
from site_builder.model.paper import Paper, Topic
from site_builder.model.progress import Progress
from site_builder.runtime.batches import batches
from site_builder.text.slugs import slugify

_FEWEST_GROUPS = 2
_TOKENISED_AT_ONCE = 2000
_SAMPLE_FOR_NAMES = 6000
_PHRASES_IN_DESCRIPTION = 4
# The first word of a sentence is left out, since its capital says nothing of how it is spelt.
_WORD_WITHIN_SENTENCE = re.compile(r"(?<![.?!] )(?<!^)\b\w+")


class Suggestion(NamedTuple):
    topic: Topic
    papers: list[str]


def discover(papers: Sequence[Paper], count: int | None, progress: Progress) -> list[Suggestion]:
    """The largest first."""
    if len(papers) < _FEWEST_GROUPS:
        return []
    papers = sorted(papers, key=lambda paper: paper.slug)
    progress("Grouping papers", 0, len(papers))
    groups = _groups(papers, count or _usual_count(len(papers)))
    suggestions = []
    for number, described in _described(papers, groups).items():
        members = [papers[index].slug for index in np.flatnonzero(groups == number)]
        suggestions.append(Suggestion(_topic(described), members))
    return sorted(suggestions, key=lambda suggestion: (-len(suggestion.papers), suggestion.topic.slug))


def _usual_count(papers: int) -> int:
    """The cube root, mostly rounded up: 5 topics for 100 papers, 22 for 10,000."""
    cube_root: float = papers ** (1 / 3)
    return max(_FEWEST_GROUPS, round(cube_root + 0.4))


def _groups(papers: Sequence[Paper], count: int) -> Indexes:
    """The number of each paper's group; negative for a paper with no usable word."""
    corpus = Corpus([tokenise(batch) for batch in batches(papers, _TOKENISED_AT_ONCE)])
    space = embed(corpus, [paper.slug for paper in papers])
    return group(space, min(count, len(papers)))


def _described(papers: Sequence[Paper], groups: Indexes) -> dict[int, Described]:
    """A name and phrases for each group, from an even sample of the papers."""
    grouped = np.flatnonzero(groups >= 0).tolist()
    if not grouped:
        return {}
    step = 1 + len(grouped) // _SAMPLE_FOR_NAMES
    indexes = grouped[::step]
    sample = [papers[index] for index in indexes]
    spellings = Counter(word for paper in sample for word in _WORD_WITHIN_SENTENCE.findall(paper.facts.abstract))
    return describe(tokenise(sample), groups[indexes], spellings)


def _topic(described: Described) -> Topic:
    description = f"Papers on {', '.join(described.phrases[:_PHRASES_IN_DESCRIPTION])}."
    return Topic(slugify(described.name, "topic"), described.name, description, tuple(described.phrases))
