"""The Atom feeds of the site and of each topic. They need a base URL."""

import heapq
import uuid
from collections.abc import Iterator, Sequence
from functools import cache

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.model.paper import Paper
from site_builder.site.markup import Place, first_paragraph_html
from site_builder.text.maths import without_tex

NEVER_UPDATED = "1970-01-01T00:00:00.000Z"
_MOST_AUTHORS = 20


def pages(digest: Digest) -> Iterator[Page]:
    if digest.settings.base_url:
        feeds = Feeds(digest)
        yield feeds.page(urls.HOME, "", range(len(digest.papers)))
        for slug, papers in digest.members.items():
            yield feeds.page(urls.topic(slug), digest.topic_of_slug[slug].name, papers)


class Feeds:
    def __init__(self, digest: Digest) -> None:
        self._digest = digest
        self._entry = cache(lambda number: _entry(digest.papers[number], digest.settings.base_url))

    def page(self, of: str, name: str, papers: Sequence[int]) -> Page:
        """The feed of the list at that path."""
        digest, settings = self._digest, self._digest.settings
        news = (number for number in papers if digest.papers[number].is_news)
        entries = list(
            map(self._entry, heapq.nsmallest(settings.feed_size, news, digest.places_by_arrival.__getitem__))
        )
        updated = max((str(one["added"]) for one in entries), default=NEVER_UPDATED)
        context = {"feed": {"id": feed_id(settings.base_url + of), "path": of, "updated": updated}, "entries": entries}
        title = f"{name} · {settings.title}" if name else settings.title
        return Page(urls.feed(of), "feed.xml", title, context=context, in_sitemap=False)


def feed_id(name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"papershelf:{name}").urn


def _entry(paper: Paper, base_url: str) -> dict[str, object]:
    return {
        # From the slug alone, so that no rebuild, retitle or move of the site makes a reader notify again.
        "id": feed_id(paper.slug),
        "path": urls.paper(paper.slug),
        "title": without_tex(paper.facts.title),
        "added": paper.time_added,
        "authors": paper.facts.authors[:_MOST_AUTHORS],
        "topics": [(membership.topic, membership.name) for membership in paper.memberships],
        "pick": paper.pick,
        "note": first_paragraph_html(paper.notes, Place(base_url, urls.paper(paper.slug), is_simple=True)),
        "summary": without_tex(paper.facts.abstract),
    }
