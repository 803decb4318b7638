"""JSON Lines: one object a paper."""

import json
import re
from collections.abc import Iterator
from typing import Any

from site_builder.export._request import Request
from site_builder.model.fields import FIELDS
from site_builder.model.paper import EntryRef, Paper
from site_builder.store.papers.edits import edits_in, is_summary_by_machine, own_keys_from_dumps
from site_builder.store.papers.paper_file import abstract_markdown

# No-break spaces and loose accents. Ingest tidies those in any dump, and would in the owner's notes.
_TO_ESCAPE = re.compile("[\xa0\u0300-\u036f]")


def as_object(paper: Paper) -> dict[str, Any]:
    """A text that is unknown is null, except for the abstract."""
    entries = [entry for entry in paper.entries if not entry.dump.replaced]
    is_followed = any(entry.dump.synced for entry in entries)
    edited = edits_in(paper).fields()
    facts = {name: None if value == "" else value for name, value in zip(FIELDS, paper.facts, strict=False)}
    return {
        "slug": paper.slug,
        **facts,
        "abstract": paper.facts.abstract,
        "author_count": paper.facts.head_count,
        "summary_by_machine": is_summary_by_machine(paper),
        "topics": paper.topic_slugs,
        "sources": [_source(entry, is_followed) for entry in entries],
        "notes": paper.notes,
        "pick": paper.pick,
        "skip": paper.skip,
        "extra": paper.extra,
        # With these it is a whole backup, from which an ingest restores the paper.
        "chosen_topics": paper.topics,
        "not_topics": paper.not_topics,
        "aliases": paper.aliases,
        "added": paper.day_added,
        "replacement": paper.is_replacement,
        "edited": edited,
        "extra_from_dumps": list(own_keys_from_dumps(paper)),
        "abstract_markdown": abstract_markdown(paper) if "abstract" in edited else None,
        "comments": paper.comments,
    }


def _source(entry: EntryRef, is_followed: bool) -> dict[str, Any]:
    """Name an entry. For a paper in a synced library, a backup must also know what else keeps it on the site."""
    source = {"dump": entry.dump.name, "entry": entry.position}
    return source | {"lookup": True} if entry.dump.lookup and is_followed else source


def write(request: Request) -> Iterator[str]:
    for paper in request.papers:
        history = request.histories.get(paper.slug)
        line = json.dumps(as_object(paper) | ({"history": history} if history else {}), ensure_ascii=False)
        yield _TO_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"
