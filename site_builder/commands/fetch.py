"""`papershelf fetch` gets papers from sources, and reads and merges them as `ingest` does a file's."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from site_builder.analyse.load import load
from site_builder.analyse.query import compiled
from site_builder.biblio import dates
from site_builder.errors import Problem
from site_builder.ingest import sources
from site_builder.ingest.remote.fetching import Download, downloads
from site_builder.ingest.remote.storing import note_outcomes, store_downloads
from site_builder.ingest.sources._base import Query, Wanted
from site_builder.ingest.take import report
from site_builder.ingest.take.keep_top import Top, liked_papers, wanted_top
from site_builder.model.progress import Progress
from site_builder.model.query import Query as Rule
from site_builder.store import maps
from site_builder.store.content import Content
from site_builder.store.history import visits
from site_builder.store.settings import topics_file
from site_builder.store.site import Site, open_site


class Options(NamedTuple):
    limit: int | None = None
    keep: str | None = None
    keep_top: int | None = None
    like: str | None = None
    remember_failures: bool = False


class Report(NamedTuple):
    stored: report.Report | None  # None if no source answered, or there was none to ask.
    failures: list[Problem]


def fetch(
    root: Path, given: Sequence[Query], options: Options, say: Callable[[str], None], progress: Progress
) -> Report:
    """The site is not locked while the network is waited for. A source that fails spares the others."""
    with open_site(root, say) as site:
        in_settings = sources.queries_in(site.settings.sources)
        asked = _beside(in_settings, sources.told_apart(given), options) if given else in_settings
        queries = _with_rules(site, asked, options.keep)
        top = _top_for_today(site, queries, options)
        client = sources.client_for(site.settings.sources, say)
        client.maps = maps.read(Content(site.root))
        successes = visits.read(root, visits.FETCHED)

    reports: list[report.Report] = []

    def store(brought: list[Download]) -> None:
        if answers := [download for download in brought if download.entries or not download.failures]:
            with open_site(root, say, progress) as site:
                reports.append(store_downloads(site, answers, top))

    latest: list[Download] = []  # These are stored together, so that a paper is judged with all its entries.
    for query in queries:
        say(f"Fetching {query.dump_name}")
        since = successes[query.dump_name].day if query.dump_name in successes else ""
        for download in downloads(client, query, Wanted(since, options.limit), progress):
            if download.is_last:
                latest.append(download)
            else:
                store([download])
                up_to = f", up to {download.reached}" if download.reached else ""
                say(f"Stored a slice of {query.dump_name}{up_to}")
    store(latest)
    with open_site(root, say) as site:
        note_outcomes(site, latest, options.remember_failures)
    return Report(report.summed(reports), [problem for download in latest for problem in download.failures])


def _beside(in_settings: Sequence[Query], given: Sequence[Query], options: Options) -> list[Query]:
    """A given source keeps the rule that the settings have for it.

    A trial of another rule does not count as caught up.
    """
    known = {query.name: query for query in in_settings}
    is_a_trial = options.keep is not None or bool(options.keep_top)
    return [
        query._replace(keep=known[query.name].keep, catches_up=query.catches_up and not is_a_trial)
        if query.name in known
        else query
        for query in given
    ]


def _with_rules(site: Site, queries: Sequence[Query], given: str | None) -> list[Query]:
    """Give each query the rule for which of its papers to keep. The rules are checked before anything is fetched."""
    in_settings = [query.keep or site.settings.keep for query in queries]
    rules = in_settings if given is None else [Rule(given)] * len(queries)
    topics = topics_file.load_topics(site.root)
    for rule in rules:
        compiled(rule, topics, fields=site.settings.fields)
    return [query._replace(keep=rule) for query, rule in zip(queries, rules, strict=True)]


def _top_for_today(site: Site, queries: Sequence[Query], options: Options) -> Top | None:
    """`keep_top` counts the papers of a whole day, or else each further run would take as many of the runners-up."""
    if not (top := wanted_top(site, options.keep_top, options.like)):
        return None
    digest = load(site, with_drafts=True)
    liked_papers(site, digest, top.like)  # If there are none, that is said before anything is fetched.
    names = {query.dump_name for query in queries}
    first_dumps = (paper.entries[0].dump for paper in digest.papers if paper.entries)
    taken = sum(dump.name in names and dump.day_added == dates.today() for dump in first_dumps)
    return top._replace(papers=top.papers - taken, is_for_each_dump=False)
