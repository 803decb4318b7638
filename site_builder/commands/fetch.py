"""`papershelf fetch`: papers from services, through the same readers and merging as a file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from site_builder.ingest import report as ingest
from site_builder.ingest.absorb import absorb
from site_builder.ingest.read import NewDump
from site_builder.ingest.shelf import Shelf
from site_builder.ingest.sources import services
from site_builder.ingest.sources.client import Client, HttpStatusError
from site_builder.model.dump import Dump, Entry
from site_builder.model.errors import Problem, ShelfError
from site_builder.model.progress import Progress
from site_builder.store import config, memory
from site_builder.store.site import open_site
from site_builder.text import dates
from site_builder.text.clean import clean
from site_builder.text.slugs import short_hash

# arXiv announces a paper up to a week after its submission, by which the listing is sorted.
_ANNOUNCEMENT_DAYS = 7
_FIRST_FETCH_AT_LEAST = 100


class Source(NamedTuple):
    name: str
    pages: Callable[[Client, str, int | None], Iterable[NewDump]]  # Given the day of the last success, and the limit.
    catches_up: bool = False


class Report(NamedTuple):
    sources: int
    stored: ingest.Report | None
    failures: list[Problem]


def _arxiv(query: str, client: Client, since: str, limit: int | None) -> Iterator[NewDump]:
    oldest = "" if limit else dates.days_after(since or dates.today(), -_ANNOUNCEMENT_DAYS)
    spare = 0 if since else _FIRST_FETCH_AT_LEAST
    for page in services.arxiv_newest(client, query, limit or services.ARXIV_MOST_RESULTS):
        wanted = [
            entry for at, entry in enumerate(page.entries) if at < spare or (entry.facts.date or oldest) >= oldest
        ]
        yield page._replace(entries=wanted)
        if len(wanted) < len(page.entries):
            return
        spare -= len(wanted)


def _hf_days(client: Client, since: str, limit: int | None) -> Iterator[NewDump]:
    if limit:
        yield from services.hf_daily(client, "")
        return
    # The day of the last success is asked for again, since it was not over then.
    day, today = min(since or dates.days_after(dates.today(), -1), dates.today()), dates.today()
    while day <= today:
        try:
            yield from services.hf_daily(client, day)
        except HttpStatusError as error:
            if day < today or error.status != 400:  # Today may not have begun there.
                raise
        day = dates.days_after(day, 1)


def sources_of(settings: config.Sources, hf_dates: Sequence[str] = ()) -> list[Source]:
    def once(page: Callable[[Client, str], Iterable[NewDump]], argument: str) -> Callable[..., Iterable[NewDump]]:
        return lambda client, *_: page(client, argument)

    queries = (*(f"cat:{category}" for category in settings.arxiv_categories), *settings.arxiv_queries)
    return [
        *(Source(clean(f"arXiv {query}"), partial(_arxiv, query), catches_up=True) for query in queries),
        *[Source("Hugging Face Daily Papers", _hf_days, catches_up=True)] * settings.hf_daily,
        *(Source(f"Hugging Face {day}", once(services.hf_daily, day)) for day in hf_dates),
        *(
            Source(clean(f"Hugging Face search {query}"), once(services.hf_search, query))
            for query in settings.hf_searches
        ),
        # The name is published, and a feed's query or password may be a secret.
        *(
            Source(clean(url.partition("?")[0].rpartition("@")[2].rpartition("://")[2]), once(services.feed, url))
            for url in settings.feeds
        ),
    ]


def as_one_dump(name: str, format: str, entries: Sequence[Entry], salt: str = "") -> NewDump:
    dump = Dump(short_hash(repr([entry.facts for entry in entries]) + salt, 16), name, format)
    return NewDump(dump, [entry._replace(dump=dump.id, position=at) for at, entry in enumerate(entries, 1)])


def fetch(root: Path, given: list[Source], limit: int | None, say: Callable[[str], None], progress: Progress) -> Report:
    """The site is not locked while the network is waited for."""
    with open_site(root, say) as site:
        sources = given or sources_of(site.settings.sources)
        last = memory.read(root, memory.FETCHED)
    client, failures = Client(say), list[Problem]()
    fetched: list[tuple[Source, list[NewDump]]] = []
    for source in sources:
        say(f"Fetching {source.name}")
        pages: list[NewDump] = []
        try:
            for page in source.pages(client, last[source.name].day if source.name in last else "", limit):
                pages.append(page)
                progress(source.name, got := sum(len(page.entries) for page in pages), limit or 0)
                if limit and got >= limit:
                    break
        except ShelfError as error:
            failures += [problem._replace(cause=f"{source.name} failed: {problem.cause}") for problem in error.problems]
        else:
            fetched.append((source, pages))
    return Report(len(sources), _store(root, fetched, limit, say, progress) if fetched else None, failures)


def _store(
    root: Path,
    fetched: list[tuple[Source, list[NewDump]]],
    limit: int | None,
    say: Callable[[str], None],
    progress: Progress,
) -> ingest.Report:
    with open_site(root, say, progress) as site:
        shelf = Shelf(site)
        arrivals, repeated = [], []
        for source, pages in fetched:
            records = list(
                dict.fromkeys(entry._replace(dump="", position=0) for page in pages for entry in page.entries)
            )
            if limit:
                records = sorted(records, key=lambda entry: entry.facts.date, reverse=True)[:limit]
            # Each day's reply overlaps the last. What is already on record, word for word, is not recorded again.
            nearby = shelf.lookalikes(shelf.keys(entry.facts) for entry in records)
            on_record = {entry.facts for slug in nearby for entry in shelf.open(slug).entries}
            fresh = [entry for entry in records if entry.facts not in on_record]
            dump = as_one_dump(source.name, pages[0].dump.format if pages else "json", fresh)
            arrivals.append(dump._replace(skipped=sum(page.skipped for page in pages)))
            repeated.append(len(records) - len(fresh))
        if caught_up := [source.name for source, _ in fetched if source.catches_up and not limit]:
            shelf.other_files[memory.FETCHED] = memory.with_visits(root, memory.FETCHED, caught_up)
        warnings = [problem for _, pages in fetched for page in pages for problem in page.warnings]
        report = ingest.report_on(shelf, arrivals, absorb(shelf, arrivals), warnings)
        shelf.save()
    report.files[:] = [
        file._replace(read=file.read + more, seen=file.seen + more)
        for file, more in zip(report.files, repeated, strict=True)
    ]
    return report
