"""The Atom feeds of the site, its topics and its authors, and how much each holds. They need a base URL."""

import heapq
from collections.abc import Container, Iterator, Sequence
from functools import cache

from msgspec import Struct

from site_builder.analyse import arrival
from site_builder.analyse.digest import Digest
from site_builder.biblio import dates
from site_builder.biblio.tex.plain import readable
from site_builder.errors import Problem
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.model.paper import Paper
from site_builder.store.history import feed_entries, feed_id
from site_builder.store.settings import config
from site_builder.store.settings.names_file import AUTHORS
from site_builder.text.plural import count_of
from site_builder.view import wording
from site_builder.view.notes.html import ShortNote
from site_builder.view.paper import PaperView

NEVER_UPDATED = "1970-01-01T00:00:00.000Z"
_MOST_AUTHORS = 20
PAPERS_FOR_A_FEED = 5
"""An author has a feed from so many papers on."""

_RECENT_DAYS = 14
_FEWEST_IN_A_FEED = 100
_MOST_IN_THE_SITES_FEED = 1000
_MOST_IN_ANOTHER_FEED = 300


def pages(digest: Digest) -> Iterator[Page]:
    if digest.settings.base_url:
        feeds = Feeds(digest)
        yield feeds.page(urls.HOME, "", range(len(digest.papers)))
        for slug, papers in digest.members.items():
            yield feeds.page(urls.topic(slug), digest.topic_of_slug[slug].name, papers)


def notices(digest: Digest) -> Iterator[Problem]:
    """Yield what the owner should know about the feeds, although nothing is wrong."""
    yield from FeedLimits(digest).notices()
    if (base_url := digest.settings.base_url) and not digest.feed_id.line:
        remedy = f"To keep them for good, write the address at which they are published ({base_url}) into this file."
        yield Problem("The feeds' ids are made from the site's address, and would change with it", remedy, feed_id.FILE)
    elif base_url and digest.feed_id.go_by_slug and digest.papers:
        cause = "The ids of the feeds' entries are made from slugs, so a renamed paper would reach subscribers again"
        yield Problem(cause, "Run `papershelf reconcile` once, and commit this file.", feed_entries.FILE)


class Feeds:
    def __init__(self, digest: Digest) -> None:
        self._digest, self._limits = digest, FeedLimits(digest)
        ids_in_use = {paper.id for paper in digest.papers}
        self._entry = cache(lambda number: _entry(digest.papers[number], digest, ids_in_use))

    def page(self, of: str, name: str, papers: Sequence[int]) -> Page:
        """Plan the feed of the list whose path is `of`."""
        entries = list(map(self._entry, self._limits.held(of, papers)))
        updated = max((entry.added for entry in entries), default=NEVER_UPDATED)
        id = self._digest.feed_id.of_feed(of, self._digest.settings.base_url)
        context = {"feed": {"id": id, "path": of, "updated": updated}, "entries": entries}
        title = f"{name} · {self._digest.settings.title}" if name else self._digest.settings.title
        return Page(urls.feed(of), "feed.xml", title, context=context, in_sitemap=False)


class FeedEntry(Struct):
    """A paper in a feed. Its formulas take time, so they are converted only when the feed is written."""

    id: str
    slug: str
    added: str
    authors: Sequence[str]
    topics: list[tuple[str, str]]
    pick: bool
    standing: str
    notes: list[ShortNote]
    title_with_tex: str
    abstract: str
    sentence: str  # The paper's own summary, if it has one.

    @property
    def path(self) -> str:
        return urls.paper(self.slug)

    @property
    def title(self) -> str:
        return readable(self.title_with_tex)

    @property
    def summary(self) -> str:
        return "\n\n".join(filter(None, (self.sentence, readable(self.abstract))))


def _entry(paper: Paper, digest: Digest, ids_in_use: Container[str]) -> FeedEntry:
    view = PaperView(paper, digest.language)
    return FeedEntry(
        digest.feed_id.of_paper(paper, digest.settings.base_url, ids_in_use),
        paper.slug,
        paper.time_added,
        view.authors[:_MOST_AUTHORS],
        [(membership.topic, membership.name) for membership in paper.memberships],
        paper.pick,
        wording.standing(paper.facts, digest.language),
        view.short_notes(digest.settings.base_url),
        paper.facts.title,
        paper.facts.abstract,
        view.plain_sentence if paper.facts.summary else "",
    )


def first_recent_day(last_day: str) -> str:
    return dates.days_after(last_day, 1 - _RECENT_DAYS)


class FeedLimits:
    """How much news each feed holds. Days count back from the last addition, since a build reads no clock."""

    def __init__(self, digest: Digest) -> None:
        self._digest = digest
        days = {number: paper.day_added for number, paper in enumerate(digest.papers) if paper.is_news}
        self._first_day = first_recent_day(arrival.last_day(digest.papers, digest.dumps))
        self._news = days.keys()
        self._recent = {number for number, day in days.items() if day >= self._first_day}

    def held(self, of: str, papers: Sequence[int]) -> list[int]:
        """Choose the papers for the feed of the list whose path is `of`, the latest first."""
        news = [number for number in papers if number in self._news]
        wanted = self._digest.settings.feed_size or max(_FEWEST_IN_A_FEED, len(self._recent.intersection(news)))
        return heapq.nsmallest(min(wanted, self._most(of)), news, self._digest.places_by_arrival.__getitem__)

    def notices(self) -> Iterator[Problem]:
        settings, since = self._digest.settings, dates.spoken(self._first_day)
        if left_out := sum(day >= self._first_day for day in self._digest.days_of_unpublished):
            cause = f"`max_papers` keeps {count_of(left_out, 'paper')} added since {since} off the site and its feeds"
            yield Problem(cause, "Raise it to publish them.", config.SETTINGS_FILE)
        if settings.base_url and (cut := self._cut_feeds()):
            (of, recent), *others = cut.items()
            cause = f"{urls.feed(of)} holds only {self._most(of):,} of the {recent:,} papers added since {since}"
            if others:
                cause += f", and the limit also cuts {count_of(len(others), 'other feed')}"
            remedy = f"Subscribers may miss the rest; `feed_size: {max(cut.values())}` would hold them all."
            yield Problem(cause, remedy, config.SETTINGS_FILE)

    def _most(self, of: str) -> int:
        return self._digest.settings.feed_size or (_MOST_IN_ANOTHER_FEED if of else _MOST_IN_THE_SITES_FEED)

    def _cut_feeds(self) -> dict[str, int]:
        """Map each feed that its limit cuts to the number of recent papers that it should hold."""
        long_lists = ((of, papers) for of, papers in self._lists() if len(papers) > self._most(of))
        recent = {of: len(self._recent.intersection(papers)) for of, papers in long_lists}
        return {of: count for of, count in recent.items() if count > self._most(of)}

    def _lists(self) -> Iterator[tuple[str, Sequence[int]]]:
        yield urls.HOME, range(len(self._digest.papers))
        for slug, papers in self._digest.members.items():
            yield urls.topic(slug), papers
        for group in self._digest.groups[AUTHORS].with_pages:
            if len(group.papers) >= PAPERS_FOR_A_FEED:
                yield urls.group(AUTHORS, group.slug), group.papers
