"""JSON Lines: one object a paper."""

import json
import re
from collections.abc import Iterator
from typing import Any

from site_builder.export._request import Request
from site_builder.model.paper import Paper
from site_builder.store.edits import edits_in
from site_builder.store.paper_file import abstract_markdown

# No-break spaces and loose accents. Ingest tidies those in any dump, and would in the owner's notes.
_TO_ESCAPE = re.compile("[\xa0\u0300-\u036f]")


def as_object(paper: Paper) -> dict[str, Any]:
    """A text that is unknown is null, except for the abstract."""
    entries = (entry for entry in paper.entries if not entry.dump.replaced)
    edited = edits_in(paper).fields()
    facts = {name: None if value == "" else value for name, value in paper.facts._asdict().items()}
    return {
        "slug": paper.slug,
        **facts,
        "abstract": paper.facts.abstract,
        "author_count": paper.facts.head_count,
        "topics": paper.topic_slugs,
        "sources": [{"dump": entry.dump.name, "entry": entry.position} for entry in entries],
        "notes": paper.notes,
        "pick": paper.pick,
        "extra": paper.extra,
        # With these it is a whole backup; ingest/intake/backup.py reads them.
        "chosen_topics": paper.topics,
        "not_topics": paper.not_topics,
        "aliases": paper.aliases,
        "added": paper.day_added,
        "replacement": paper.is_replacement,
        "edited": edited,
        "abstract_markdown": abstract_markdown(paper) if "abstract" in edited else None,
        "comments": paper.comments,
    }


def write(request: Request) -> Iterator[str]:
    for paper in request.papers:
        line = json.dumps(as_object(paper), ensure_ascii=False)
        yield _TO_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"
