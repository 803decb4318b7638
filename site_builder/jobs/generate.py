"""A whole build, from content/ to the output folder."""

import uuid
from functools import partial
from pathlib import Path
from typing import NamedTuple

from site_builder import config, theme
from site_builder.corpus import Corpus
from site_builder.errors import Problem, refuse_warnings
from site_builder.jobs.load import load
from site_builder.model import Progress
from site_builder.output import File, Output
from site_builder.parallel import Workers, batches
from site_builder.render import feeds, field_map
from site_builder.render.digest import Digest
from site_builder.render.lists import Lists, render_plan
from site_builder.render.papers import Related, render_cards, write_papers
from site_builder.render.site import distinct_paths, paper_routes, plans
from site_builder.render.templates import Link, Renderer, SiteView
from site_builder.search.index import Listed, index_files
from site_builder.similarity.layout import lay_out
from site_builder.similarity.related import related
from site_builder.similarity.vectors import Indexes, embed
from site_builder.store.site import Site
from site_builder.text.maths import without_tex

_BATCH = 250
_NO_BASE_URL = Problem(
    "No feeds and no sitemap were written, because `base_url` is not set",
    "Set it to the site's address, or give --base-url.",
    config.SETTINGS_FILE,
)


class Generated(NamedTuple):
    papers: int
    topics: int
    unsorted: int
    files: int
    written: int
    removed: int
    warnings: list[Problem]


def generate(site: Site, out: Path, strict: bool, progress: Progress) -> Generated:
    paths = site.paper_files()
    with Workers(len(paths)) as workers:
        loaded = load(site, paths, workers, progress, for_build=True)
        digest = loaded.digest
        warnings = [*loaded.warnings, *loaded.unknown_topics, *([] if site.settings.base_url else [_NO_BASE_URL])]
        if strict:
            refuse_warnings(warnings)
        folder = Output(out)
        written = _write_site(site.root, digest, Corpus(loaded.tokens), folder, workers, progress)
    files, removed = folder.finish()
    unsorted = sum(not item.memberships for item in digest.items)
    return Generated(len(digest.items), len(digest.topics), unsorted, len(files), written, removed, warnings)


def _write_site(
    root: Path, digest: Digest, corpus: Corpus, folder: Output, workers: Workers, progress: Progress
) -> int:
    """Each step hands the workers what they can do next, and then does its own part. Returns how many files changed."""
    items, total = digest.items, len(digest.items)
    pages = tuple(Link(page.title, f"{page.slug}/") for page in digest.pages if "/" not in page.slug)
    renderer = Renderer(
        root, uuid.uuid4().hex, SiteView.of(digest.settings, pages, any(item.paper.facts.arxiv for item in items))
    )
    topic_names = {topic.slug: topic.name for topic in digest.topics}
    card_batches = workers.map(partial(render_cards, renderer, topic_names), batches(items, _BATCH))

    progress("Finding related papers", 0, total)
    space = embed(corpus, [item.paper.slug for item in items])
    drawn = field_map.drawn_papers(digest, space)
    points = workers.submit(lay_out, space.dense[drawn])
    near = related(space)
    lists = Lists(digest)
    planned = list(
        plans(digest, lists, field_map.neighbouring_topics(space, {slug: lists.members[slug] for slug in topic_names}))
    )
    del space

    static = theme.static_files(root)
    routes = [*((plan.page.file, plan.origin) for plan in planned), *paper_routes(digest)]
    small: list[File] = []
    if digest.settings.base_url:
        listed = [plan.page.path for plan in planned if plan.template != "404.html"] + [
            f"papers/{item.paper.slug}/" for item in items
        ]
        small += [*feeds.feeds(renderer, digest, lists.members), *feeds.sitemaps(renderer, listed)]
    routes += [(field_map.DATA, ""), *((path, "") for path, _ in small), *((path, f"static/{path}") for path in static)]
    folder.claim(distinct_paths(routes))
    cards = [card for batch in card_batches for card in batch]
    writer = folder.writer()
    page_batches = workers.map(
        partial(write_papers, renderer, topic_names, writer),
        batches(list(zip(items, _related(digest, near), strict=True)), _BATCH),
    )

    progress("Writing the search index", 0, total)
    index = index_files(
        corpus, [Listed(item.paper.slug, item.paper.facts, item.topics) for item in items], near, digest.topics
    )
    folder.claim(path for path, _ in index)
    small += [(field_map.DATA, field_map.map_data(digest, drawn, points.result()))]
    written = writer.write([*index[:-1], *small]) + sum(
        writer.write([(path, file.read_bytes())]) for path, file in static.items()
    )
    for done, batch in enumerate(batches(planned, 50)):
        written += writer.write([render_plan(renderer, cards, plan) for plan in batch])
        progress("Writing lists", 50 * done, len(planned))
    for done, count in enumerate(page_batches):
        written += count
        progress("Writing papers", _BATCH * done, total)
    return written + writer.write(index[-1:])  # Last, so that a reader's search finds all that it names.


def _related(digest: Digest, near: Indexes) -> list[list[Related]]:
    brief = [
        Related(item.paper.slug, without_tex(item.paper.facts.title), item.paper.facts.date[:4])
        for item in digest.items
    ]
    return [[brief[other] for other in row if other >= 0] for row in near.tolist()]
