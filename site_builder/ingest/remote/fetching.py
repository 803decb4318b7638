"""Gets all the pages of a query, for `fetch`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.biblio import dates
from site_builder.errors import Problem, ShelfError
from site_builder.ingest.read.dump import NewDump
from site_builder.ingest.sources._base import Query, Reached, Wanted
from site_builder.ingest.sources._client import Client
from site_builder.model.dump import Entry
from site_builder.model.fields import Facts
from site_builder.model.progress import Progress
from site_builder.model.query import Query as Rule


class Download(NamedTuple):
    """A download is what a query brought, or one slice of it."""

    name: str
    format: str
    entries: list[Entry]  # Each is here once, and is in no dump yet.
    skipped: int
    warnings: list[Problem]
    notices: list[Facts]
    keep: Rule
    reached: str = ""  # The day from which the next `fetch` may go on, if that has moved.
    is_last: bool = True  # No further slice of its query follows.
    failures: Sequence[Problem] = ()  # These say why it ends early.


def downloads(client: Client, query: Query, wanted: Wanted, progress: Progress) -> Iterator[Download]:
    """Yield a download for each slice of the query.

    If the service fails, the last has the pages that came before that.
    """
    pages: list[NewDump] = []
    count = 0
    try:
        for page in query.fetch(client, wanted):
            if isinstance(page, Reached):
                reached = page.day if query.catches_up else ""
                yield _download(query, pages, wanted)._replace(reached=reached, is_last=False)
                pages = []
                continue
            pages.append(page)
            count += len(page.entries)
            progress(query.dump_name, count, wanted.limit or 0)
            if wanted.limit and count >= wanted.limit:
                break
    except ShelfError as error:
        failures = [problem._replace(cause=f"{query.dump_name} failed: {problem.cause}") for problem in error.problems]
        yield _download(query, pages, wanted)._replace(failures=failures)
    else:
        has_caught_up = query.catches_up and not wanted.limit
        yield _download(query, pages, wanted)._replace(reached=dates.today() if has_caught_up else "")


def _download(query: Query, pages: list[NewDump], wanted: Wanted) -> Download:
    return Download(
        query.dump_name,
        format=pages[0].dump.format if pages else "json",
        entries=_distinct_entries(pages, wanted.limit),
        skipped=sum(page.skipped for page in pages),
        warnings=[warning for page in pages for warning in page.warnings],
        notices=[notice for page in pages for notice in page.notices],
        keep=query.keep or Rule(),
    )


def _distinct_entries(pages: list[NewDump], limit: int | None) -> list[Entry]:
    # Nothing from the network may pass for the owner's backup, and so write notes.
    unplaced = (entry._replace(dump="", position=0, backup=None) for page in pages for entry in page.entries)
    entries = list(dict.fromkeys(unplaced))
    if not limit:
        return entries
    newest_first = sorted(entries, key=lambda entry: entry.facts.date, reverse=True)
    return newest_first[:limit]
