"""The Atom feeds of the site and of each topic. They need a base URL."""

import uuid
from collections.abc import Iterator, Sequence
from functools import cache

from markupsafe import Markup
from msgspec import Struct

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.errors import Problem
from site_builder.model.page import Page
from site_builder.model.paper import Paper
from site_builder.site.feed_limits import FeedLimits
from site_builder.site.formulas.plain import readable
from site_builder.site.paper_view import PaperView
from site_builder.store import feed_id

NEVER_UPDATED = "1970-01-01T00:00:00.000Z"
_MOST_AUTHORS = 20


def pages(digest: Digest) -> Iterator[Page]:
    if digest.settings.base_url:
        feeds = Feeds(digest)
        yield feeds.page(urls.HOME, "", range(len(digest.papers)))
        for slug, papers in digest.members.items():
            yield feeds.page(urls.topic(slug), digest.topic_of_slug[slug].name, papers)


def notices(digest: Digest) -> Iterator[Problem]:
    """What the owner should know, although nothing is wrong."""
    yield from FeedLimits(digest).notices()
    if (base_url := digest.settings.base_url) and not digest.feed_id:
        remedy = f"To keep them for good, write the address at which they are published ({base_url}) into this file."
        yield Problem("The feeds' ids are made from the site's address, and would change with it", remedy, feed_id.FILE)


class Feeds:
    def __init__(self, digest: Digest) -> None:
        self._digest, self._limits = digest, FeedLimits(digest)
        self._entry = cache(lambda number: _entry(digest.papers[number], digest))

    def page(self, of: str, name: str, papers: Sequence[int]) -> Page:
        """The feed of the list at that path."""
        entries = list(map(self._entry, self._limits.held(of, papers)))
        updated = max((entry.added for entry in entries), default=NEVER_UPDATED)
        context = {"feed": {"id": id_of_feed(self._digest, of), "path": of, "updated": updated}, "entries": entries}
        title = f"{name} · {self._digest.settings.title}" if name else self._digest.settings.title
        return Page(urls.feed(of), "feed.xml", title, context=context, in_sitemap=False)


def id_of_feed(digest: Digest, of: str) -> str:
    site = digest.feed_id or digest.settings.base_url
    return atom_id(f"{site.rstrip('/')}/{of}")


def atom_id(name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"papershelf:{name}").urn


class Entry(Struct):
    """What takes time is worked out only when a feed is written."""

    slug: str
    added: str
    authors: Sequence[str]
    topics: list[tuple[str, str]]
    pick: bool
    retracted: bool
    note: Markup
    title_with_tex: str
    abstract: str

    @property
    def id(self) -> str:
        """From the slug alone, so that no rebuild, retitle or move of the site makes a reader notify again."""
        return atom_id(self.slug)

    @property
    def path(self) -> str:
        return urls.paper(self.slug)

    @property
    def title(self) -> str:
        return readable(self.title_with_tex)

    @property
    def summary(self) -> str:
        return readable(self.abstract)


def _entry(paper: Paper, digest: Digest) -> Entry:
    return Entry(
        paper.slug,
        paper.time_added,
        paper.facts.authors[:_MOST_AUTHORS],
        [(membership.topic, membership.name) for membership in paper.memberships],
        paper.pick,
        paper.facts.retracted,
        PaperView(paper, digest.language).note_html(digest.settings.base_url),
        paper.facts.title,
        paper.facts.abstract,
    )
