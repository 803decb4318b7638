"""Getting all the pages of a query, for `fetch`."""

from typing import NamedTuple

from site_builder.ingest.read import NewDump
from site_builder.ingest.sources._base import Query, Wanted
from site_builder.ingest.sources._client import Client
from site_builder.model.dump import Entry
from site_builder.model.errors import Problem
from site_builder.model.progress import Progress
from site_builder.model.query import Query as Rule


class Download(NamedTuple):
    """What one query brought, over all its pages."""

    name: str
    format: str
    entries: list[Entry]  # Each once, and in no dump yet.
    skipped: int
    warnings: list[Problem]
    has_caught_up: bool  # Whether the next `fetch` may go on from today.
    keep: Rule


def download(client: Client, query: Query, wanted: Wanted, keep: Rule, progress: Progress) -> Download:
    pages: list[NewDump] = []
    count = 0
    for page in query.fetch(client, wanted):
        pages.append(page)
        count += len(page.entries)
        progress(query.dump_name, count, wanted.limit or 0)
        if wanted.limit and count >= wanted.limit:
            break
    return Download(
        query.dump_name,
        format=pages[0].dump.format if pages else "json",
        entries=_distinct_entries(pages, wanted.limit),
        skipped=sum(page.skipped for page in pages),
        warnings=[warning for page in pages for warning in page.warnings],
        has_caught_up=query.catches_up and not wanted.limit,
        keep=keep,
    )


def _distinct_entries(pages: list[NewDump], limit: int | None) -> list[Entry]:
    # Nothing from the network may pass for the owner's backup, and so write notes.
    unplaced = (entry._replace(dump="", position=0, backup=None) for page in pages for entry in page.entries)
    entries = list(dict.fromkeys(unplaced))
    if not limit:
        return entries
    newest_first = sorted(entries, key=lambda entry: entry.facts.date, reverse=True)
    return newest_first[:limit]
