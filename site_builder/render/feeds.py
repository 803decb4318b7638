"""Atom feeds and the sitemap."""

import heapq
import uuid
from collections.abc import Iterator, Mapping, Sequence

from site_builder.config import UNSORTED
from site_builder.output import File
from site_builder.parallel import batches
from site_builder.render.digest import Digest
from site_builder.render.templates import PageView, Renderer
from site_builder.text.maths import without_tex

_SITEMAP_URLS = 50_000
_EPOCH = "1970-01-01T00:00:00.000Z"


def _id(name: str) -> str:
    """From the slug alone, so that no rebuild, retitle or move of the site makes a reader notify again."""
    return uuid.uuid5(uuid.NAMESPACE_URL, f"papershelf:{name}").urn


def feeds(renderer: Renderer, digest: Digest, members: Mapping[str, Sequence[int]]) -> Iterator[File]:
    settings, items = digest.settings, digest.items
    added = [item.added for item in items]
    names = {topic.slug: topic.name for topic in digest.topics} | {UNSORTED: "Unsorted"}
    wanted: list[tuple[str, str, Sequence[int]]] = [("", settings.title, range(len(items)))]
    wanted += [
        (f"topics/{slug}/", f"{names[slug]} · {settings.title}", papers)
        for slug, papers in members.items()
        if papers or slug != UNSORTED
    ]
    for path, title, papers in wanted:
        entries = [
            {
                "id": _id(items[at].paper.slug),
                "path": f"papers/{items[at].paper.slug}/",
                "title": without_tex(items[at].paper.facts.title),
                "added": added[at],
                "authors": items[at].paper.facts.authors[:20],
                "topics": [(slug, names[slug]) for slug in items[at].topics],
                "summary": without_tex(items[at].paper.facts.abstract),
            }
            for at in heapq.nlargest(settings.feed_size, papers, key=lambda at: (added[at], -at))
        ]
        feed = {
            "id": _id(settings.base_url + path),
            "path": path,
            "updated": entries[0]["added"] if entries else _EPOCH,
        }
        yield renderer.page("feed.xml", PageView(f"{path}feed.xml", title), {"feed": feed, "entries": entries})


def sitemaps(renderer: Renderer, paths: Sequence[str]) -> Iterator[File]:
    parts = batches(sorted(paths), _SITEMAP_URLS)
    names = [f"sitemap-{number}.xml" for number in range(1, len(parts) + 1)] if len(parts) > 1 else []
    for name, part in zip(names, parts, strict=False):
        yield renderer.page("sitemap.xml", PageView(name, ""), {"paths": part, "is_index": False})
    yield renderer.page(
        "sitemap.xml", PageView("sitemap.xml", ""), {"paths": names or parts[0], "is_index": bool(names)}
    )
