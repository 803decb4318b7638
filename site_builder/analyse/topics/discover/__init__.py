"""A collection without topics gets some: its papers are grouped, and each group gets a name and a rule."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from site_builder.analyse.corpus import tokenise
from site_builder.analyse.digest import Digest
from site_builder.analyse.similarity.vectors import Indexes
from site_builder.analyse.topics.discover.groups import group
from site_builder.analyse.topics.discover.names import telling_phrases
from site_builder.analyse.topics.discover.phrases import rules_for
from site_builder.model.paper import Paper, Topic
from site_builder.model.progress import Progress
from site_builder.text.slugs import slugify

_FEWEST_GROUPS = 2
_SAMPLE_FOR_NAMES = 6000
_PHRASES_IN_DESCRIPTION = 4
# The first word of a sentence is left out, since its capital says nothing of how it is spelt.
_WORD_WITHIN_SENTENCE = re.compile(r"(?<![.?!] )(?<!^)\b\w+")


class Suggestion(NamedTuple):
    topic: Topic
    papers: list[str]


def discover(digest: Digest, count: int | None, progress: Progress) -> list[Suggestion]:
    """Return the suggested topics, the largest first."""
    papers = digest.papers
    if len(papers) < _FEWEST_GROUPS:
        return []
    progress("Grouping papers", 0, len(papers))
    groups = group(digest.likeness.space, min(count or _usual_count(len(papers)), len(papers)))
    suggestions = [
        Suggestion(topic, sorted(papers[index].slug for index in np.flatnonzero(groups == number).tolist()))
        for number, topic in _topics(papers, groups).items()
    ]
    return sorted(suggestions, key=lambda suggestion: (-len(suggestion.papers), suggestion.topic.slug))


def _usual_count(papers: int) -> int:
    """Return the cube root, mostly rounded up: 5 topics for 100 papers, 22 for 10,000."""
    cube_root: float = papers ** (1 / 3)
    return max(_FEWEST_GROUPS, round(cube_root + 0.4))


def _topics(papers: Sequence[Paper], groups: Indexes) -> dict[int, Topic]:
    """Return a name and a rule for each group, from an even sample of the papers."""
    grouped = np.flatnonzero(groups >= 0).tolist()
    if not grouped:
        return {}
    step = 1 + len(grouped) // _SAMPLE_FOR_NAMES
    indexes = grouped[::step]
    sample = [papers[index] for index in indexes]
    spellings = Counter(word for paper in sample for word in _WORD_WITHIN_SENTENCE.findall(paper.facts.abstract))
    rules = rules_for(tokenise(sample), groups[indexes], spellings)
    telling = telling_phrases(sample, groups[indexes].tolist())
    return {number: _topic(telling.get(number, rule), rule) for number, rule in rules.items()}


def _topic(telling: list[str], rule: list[str]) -> Topic:
    """A topic's name is the most telling phrase, which its rule then has too."""
    best = telling[0]
    name = best[0].upper() + best[1:] if best.split()[0].islower() else best  # "mRNA vaccines" stays.
    description = f"Papers on {', '.join(telling[:_PHRASES_IN_DESCRIPTION])}."
    phrases = (best, *(phrase for phrase in rule if phrase.lower() != best.lower()))
    return Topic(slugify(name, "topic"), name, description, phrases)
