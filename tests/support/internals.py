"""All that the tests know of Papershelf's inside, apart from the pure functions of `text` and `biblio`.

A test uses the command line where it can. What is here would be too slow that way, or cannot be reached.
"""

import os
import threading

from site_builder.analyse.load import load
from site_builder.analyse.similarity import related
from site_builder.analyse.terms.stems import IRREGULAR_PLURALS, exact_form, stem
from site_builder.errors import ShelfError
from site_builder.ingest import sources
from site_builder.ingest.read.dump import read_dump
from site_builder.ingest.sources import crossref
from site_builder.library.combine import combine
from site_builder.library.match.keys import match_keys
from site_builder.model.fields import FIELDS, IDENTIFIERS
from site_builder.model.paper import Paper
from site_builder.runtime import pool
from site_builder.site.checks import hosts
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.history.ledger import Ledger
from site_builder.store.papers import paper_file
from site_builder.store.site import open_site
from site_builder.view.text_html import text_html

__all__ = [
    "FIELDS",
    "IDENTIFIERS",
    "IRREGULAR_PLURALS",
    "ShelfError",
    "combine",
    "exact_form",
    "pool",
    "stem",
    "yamlio",
]

_CONSTANTS = {
    "arxiv_results": "site_builder.ingest.sources.arxiv._MOST_RESULTS",
    "pubmed_results": "site_builder.ingest.sources.pubmed._MOST_HITS",
    "silence_seconds": "site_builder.ingest.sources._http.SILENCE_SECONDS",
    "slow_failure_seconds": "site_builder.ingest.sources._client._SLOW_FAILURE_SECONDS",
    "reply_seconds": "site_builder.ingest.sources._http.WHOLE_REPLY_SECONDS",
    "hosts_without_proxy": "site_builder.ingest.sources._http._THIS_MACHINE",
    "reply_bytes": "site_builder.limits.REPLY_BYTES",
    "workbook_bytes": "site_builder.limits.WORKBOOK_BYTES",
    "workbook_rows": "site_builder.limits.WORKBOOK_ROWS",
    "items_a_batch": "site_builder.runtime.runner.BATCH site_builder.analyse.load.BATCH",
    "items_a_process": "site_builder.runtime.runner._ITEMS_A_PROCESS",
    "pages_a_batch": "site_builder.site.publish._PAGES_A_BATCH",
    "urls_a_sitemap": "site_builder.site.plan._URLS_A_SITEMAP",
    "in_the_sites_feed": "site_builder.site.pages.feeds._MOST_IN_THE_SITES_FEED",
    "in_another_feed": "site_builder.site.pages.feeds._MOST_IN_ANOTHER_FEED",
    "brief_cards_from": "site_builder.view.templates._BRIEF_CARDS_FROM_PAPERS",
    "brief_cards_a_page": "site_builder.view.templates._MOST_BRIEF_CARDS_A_PAGE",
    "points_on_the_map": "site_builder.site.map_data.MOST_POINTS",
    "shard_bytes": "site_builder.site.search.segments._SHARD_BYTES",
    "open_shard_bytes": "site_builder.site.search.segments._OPEN_SHARD_BYTES",
    "sealed_at_once": "site_builder.site.search.segments._FEWEST_SEALED_AT_ONCE",
    "words_a_bucket": "site_builder.site.search.segments._WORDS_A_BUCKET",
    "names_a_file": "site_builder.site.search.authors._NAMES_A_FILE",
    "ranked_papers": "site_builder.site.search.tastes.RANKED_PAPERS",
    "vectors_a_file": "site_builder.site.search.tastes._VECTORS_A_FILE",
    "slugs_a_file": "site_builder.site.search.tastes._SLUGS_A_FILE",
}


def scale_down(monkeypatch, **values):
    """Sets some of the constants above, so that a small and quick test meets what otherwise only a large site does."""
    for name, value in values.items():
        for constant in _CONSTANTS[name].split():
            monkeypatch.setattr(constant, value)


def scale_down_host(monkeypatch, host, **limits):
    monkeypatch.setitem(hosts.HOSTS, host, hosts.HOSTS[host]._replace(**limits))


def compare_all_pairs_up_to(monkeypatch, papers):
    monkeypatch.setattr(related.candidates, "__defaults__", (papers,))


def spawn_workers(monkeypatch):
    """A pool spawns its workers, and does not fork the tests' process, if it sees a second thread."""
    monkeypatch.setattr(threading, "active_count", lambda: 2)


def leave_all_jobs_to_workers(monkeypatch):
    """Returns a list that grows by an item for each job."""
    jobs = []
    spawn_workers(monkeypatch)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(pool.Pool, "_result", lambda _, outcome: jobs.append(outcome) or outcome.result())
    return jobs


def add_sources(monkeypatch, folder):
    """The folder's files count as sources, and `enrich` asks them in place of Crossref."""
    monkeypatch.setattr(sources, "__path__", [*sources.__path__, str(folder)])
    monkeypatch.setattr(crossref, "SOURCE", crossref.SOURCE._replace(lookups=()))


def move_the_real_crossref(monkeypatch, url):
    monkeypatch.setattr(crossref, "SERVICE", crossref.SERVICE._replace(origin=url))


def dump_of(content):
    return read_dump(content if isinstance(content, bytes) else content.encode(), "dump")


def read(content):
    """The facts of each entry of a dump. It takes a thirtieth of the time of an ingest."""
    return [entry.facts for entry in dump_of(content).entries]


def read_with_private(content):
    return [entry.with_private or entry.facts for entry in dump_of(content).entries]


def entries_by_slug(site):
    """Each paper's entries, without those of a dump that a later one has replaced."""
    with open_site(site.root, print) as opened:
        papers, ledger = load(opened).papers, Ledger(Content(opened.root))
    return {
        paper.slug: [ledger.entry((one.dump.id, one.position)) for one in paper.entries if not one.dump.replaced]
        for paper in papers
    }


def check_past_the_reader(facts):
    """Takes facts through a paper's file, the matcher and the renderer."""
    paper = Paper("slug", facts._replace(title=facts.title or "Title", extra=()), extra=dict(facts.extra))
    assert paper_file.parse(paper_file.render(paper), "slug", "file", []) == paper, paper
    match_keys(paper.facts)
    assert "<script" not in text_html(paper.facts.abstract)
