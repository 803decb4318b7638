"""JSON Lines: one object a paper."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from site_builder.model.paper import Paper


def as_object(paper: Paper) -> dict[str, Any]:
    """A text that is unknown is null, except for the abstract."""
    facts = {name: None if value == "" else value for name, value in paper.facts._asdict().items()}
    return {
        "slug": paper.slug,
        **facts,
        "abstract": paper.facts.abstract,
        "author_count": paper.facts.head_count,
        "topics": paper.topic_slugs,
        "sources": [{"dump": entry.dump.name, "entry": entry.position} for entry in paper.entries],
        "notes": paper.notes,
        "extra": paper.extra,
    }


def write(papers: Sequence[Paper]) -> Iterator[str]:
    return (json.dumps(as_object(paper), ensure_ascii=False) + "\n" for paper in papers)
