"""`papershelf fetch`: papers from sources, through the same readers and merging as a file."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from site_builder.analyse.query import compiled
from site_builder.ingest import report, sources
from site_builder.ingest.download import download
from site_builder.ingest.from_sources import store_downloads
from site_builder.ingest.sources._base import Query, Wanted
from site_builder.ingest.sources._client import Client
from site_builder.model.errors import Problem, ShelfError
from site_builder.model.progress import Progress
from site_builder.model.query import Query as Rule
from site_builder.store import config, memory
from site_builder.store.site import Site, open_site


class Report(NamedTuple):
    stored: report.Report | None  # None if no source answered, or there was none to ask.
    failures: list[Problem]


def fetch(
    root: Path,
    given: Sequence[Query],
    limit: int | None,
    keep: str | None,
    say: Callable[[str], None],
    progress: Progress,
) -> Report:
    """The site is not locked while the network is waited for. A source that fails spares the others."""
    with open_site(root, say) as site:
        in_settings = sources.queries_in(site.settings.sources)
        rules = _rules(site, given or in_settings, keep)
        successes = memory.read(root, memory.FETCHED)

    client = Client(say)
    downloads, failures = [], []
    for query, rule in zip(given or in_settings, rules, strict=True):
        name = query.dump_name
        say(f"Fetching {name}")
        since = successes[name].day if name in successes else ""
        try:
            downloads.append(download(client, query, Wanted(since, limit), rule, progress))
        except ShelfError as error:
            failures += [problem._replace(cause=f"{name} failed: {problem.cause}") for problem in error.problems]

    if not downloads:
        return Report(None, failures)
    with open_site(root, say, progress) as site:
        return Report(store_downloads(site, downloads), failures)


def _rules(site: Site, queries: Sequence[Query], given: str | None) -> list[Rule]:
    """Which papers to keep of each. They are checked before anything is fetched."""
    rules = [query.keep or site.settings.keep if given is None else Rule(given) for query in queries]
    topics = config.load_topics(site.root)
    for rule in rules:
        compiled(rule, topics)
    return rules
