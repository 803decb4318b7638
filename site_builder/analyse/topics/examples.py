"""Topics that the owner defines by a few example papers. They take the papers that lie as near as the examples do."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from site_builder.analyse.topics.rules import with_more_topics
from site_builder.model.errors import Problem, excerpt
from site_builder.model.paper import Cause, Paper, Reason, Topic
from site_builder.store.config import TOPICS_FILE
from site_builder.text.maths import without_tex

if TYPE_CHECKING:
    from site_builder.analyse.similarity.vectors import Floats

_LONGEST_TITLE = 100
_NEAR_ENOUGH = 0.5
_NEVER_BELOW = 0.25
_SHARE_OF_COHESION = 0.9


def with_topics_by_example(
    papers: Sequence[Paper], vectors: "Floats", topics: Sequence[Topic], number_of_slug: Mapping[str, int]
) -> list[Paper]:
    reasons: defaultdict[int, dict[str, Reason]] = defaultdict(dict)
    for topic in topics:
        examples = sorted({number_of_slug[slug] for slug in topic.examples if slug in number_of_slug})
        for number in _near(vectors, examples):
            nearest = papers[examples[int((vectors[examples] @ vectors[number]).argmax())]]
            title = without_tex(nearest.facts.title)
            title = title if len(title) <= _LONGEST_TITLE else f"{title[:_LONGEST_TITLE]}…"
            reasons[number][topic.slug] = Reason(Cause.LIKENESS, (title,))
        for number in examples:
            reasons[number][topic.slug] = Reason(Cause.EXAMPLE)
    return with_more_topics(papers, reasons, topics)


def _near(vectors: "Floats", examples: list[int]) -> list[int]:
    if not examples:
        return []
    total = vectors[examples].sum(axis=0)
    threshold = _NEAR_ENOUGH
    if len(examples) > 1:  # Examples that are far from each other mean a wide topic.
        cohesion = np.mean([_cosines(vectors[[example]], total - vectors[example]) for example in examples])
        threshold = float(np.clip(_SHARE_OF_COHESION * cohesion, _NEVER_BELOW, _NEAR_ENOUGH))
    return list(np.flatnonzero(_cosines(vectors, total) >= threshold).tolist())


def _cosines(vectors: "Floats", direction: "Floats") -> "Floats":
    return np.asarray(vectors @ direction / (np.linalg.norm(direction) or 1), np.float32)


def unknown_examples(topics: Sequence[Topic], number_of_slug: Mapping[str, int], text: str) -> list[Problem]:
    """`text` is that of topics.yml."""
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
