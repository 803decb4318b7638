"""Atom feeds and the sitemap."""

import heapq
import uuid
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from site_builder.runtime.parallel import batches
from site_builder.site.digest import Digest, Item
from site_builder.site.templates import PageView, Renderer
from site_builder.store.config import UNSORTED
from site_builder.store.output import File
from site_builder.text.maths import without_tex

_SITEMAP_URLS = 50_000
_EPOCH = "1970-01-01T00:00:00.000Z"


class Entry(NamedTuple):
    id: str
    path: str
    title: str
    added: str
    authors: Sequence[str]
    topics: list[tuple[str, str]]
    summary: str


def _id(name: str) -> str:
    """From the slug alone, so that no rebuild, retitle or move of the site makes a reader notify again."""
    return uuid.uuid5(uuid.NAMESPACE_URL, f"papershelf:{name}").urn


def _feeds(digest: Digest, members: Mapping[str, Sequence[int]]) -> dict[str, Sequence[int]]:
    """The papers of each feed, by its folder."""
    topics = {f"topics/{slug}/": papers for slug, papers in members.items() if papers or slug != UNSORTED}
    return {"": range(len(digest.items)), **topics}


def _sitemap_parts(listed: Sequence[str]) -> list[str]:
    count = -(-len(listed) // _SITEMAP_URLS)
    return [f"sitemap-{number}.xml" for number in range(1, count + 1)] if count > 1 else []


def paths(digest: Digest, members: Mapping[str, Sequence[int]], listed: Sequence[str]) -> list[str]:
    """The files that `files` gives. There are none without a base URL."""
    feeds = (f"{folder}feed.xml" for folder in _feeds(digest, members))
    return [*feeds, "sitemap.xml", *_sitemap_parts(listed)] if digest.settings.base_url else []


def _entry(item: Item, names: Mapping[str, str]) -> Entry:
    slug, facts = item.paper.slug, item.paper.facts
    topics = [(topic, names[topic]) for topic in item.topics]
    return Entry(
        _id(slug),
        f"papers/{slug}/",
        without_tex(facts.title),
        item.added,
        facts.authors[:20],
        topics,
        without_tex(facts.abstract),
    )


def files(
    renderer: Renderer, digest: Digest, members: Mapping[str, Sequence[int]], listed: Sequence[str]
) -> Iterator[File]:
    settings = digest.settings
    if not settings.base_url:
        return
    order = [(item.added, -at) for at, item in enumerate(digest.items)]
    names = {topic.slug: topic.name for topic in digest.topics} | {UNSORTED: "Unsorted"}
    for folder, papers in _feeds(digest, members).items():
        entries = [
            _entry(digest.items[at], names) for at in heapq.nlargest(settings.feed_size, papers, key=order.__getitem__)
        ]
        title = f"{names[folder.split('/')[1]]} · {settings.title}" if folder else settings.title
        feed = {
            "id": _id(settings.base_url + folder),
            "path": folder,
            "updated": entries[0].added if entries else _EPOCH,
        }
        yield renderer.page("feed.xml", PageView(f"{folder}feed.xml", title), {"feed": feed, "entries": entries})
    parts, listed = _sitemap_parts(listed), sorted(listed)
    for name, part in zip(parts, batches(listed, _SITEMAP_URLS), strict=False):
        yield renderer.page("sitemap.xml", PageView(name, ""), {"paths": part, "is_index": False})
    yield renderer.page("sitemap.xml", PageView("sitemap.xml", ""), {"paths": parts or listed, "is_index": bool(parts)})
