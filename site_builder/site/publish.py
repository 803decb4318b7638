"""Rendering a digest into the output folder. Work is started before it is needed, so that no core stands idle."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from site_builder.analyse.digest import Digest
from site_builder.errors import Problem
from site_builder.model.page import Page
from site_builder.model.paper import Paper
from site_builder.runtime.cache import LastBuild
from site_builder.site.checks.own_links import broken_own_links
from site_builder.site.map_data import start_map_data
from site_builder.site.plan import plan
from site_builder.site.render import Card, render, render_card
from site_builder.site.search.index import index_files
from site_builder.site.search.segments import start_segments
from site_builder.site.static import static_file, static_files_of
from site_builder.store import output
from site_builder.store.site import Site
from site_builder.view.templates import Templates, templates_for

_PAGES_A_BATCH = 100


class Published(NamedTuple):
    """Counts of files."""

    files: int
    written: int
    removed: int


def publish(
    site: Site, digest: Digest, out: Path, last_build: LastBuild, warn: Callable[[Sequence[Problem]], None]
) -> Published:
    """`warn` is given the broken links before anything is written, and may refuse."""
    runner, folder = site.runner, output.Output(out)
    templates, static_files = templates_for(site.root, digest), static_files_of(site.root, digest)

    # These three start now, and are waited for below.
    digest.likeness.start_for_pages()
    segments = start_segments(digest, runner, site.root)
    cards = chain.from_iterable(
        runner.cached("Rendering cards", partial(_render_cards, templates), digest.papers, list[Card])
    )

    pages = plan(digest, static_files)
    warn(broken_own_links(digest, pages, static_files, templates))
    folder.claim([*(page.file for page in pages), *static_files])
    changed = _changed(pages, list(cards), templates, last_build)
    map_data = start_map_data(digest, runner)
    pages_written = runner.by_batch("Writing pages", partial(_write_pages, templates, out), changed, _PAGES_A_BATCH)

    index = index_files(segments(), digest)
    data = [*index.parts, map_data()]
    folder.claim(file.path for file in (*data, index.contents, index.version))
    written = output.write(out, data) + sum(pages_written)
    written += sum(
        output.write(out, [static_file(path, static_files, digest.language, index.contents.content)])
        for path in static_files
    )
    written += output.write(out, [index.contents, index.version])  # They come last, so that all they name is there.
    files, removed = folder.finish()
    return Published(files, written, removed)


def _changed(
    pages: Sequence[Page], cards: Sequence[Card], templates: Templates, last_build: LastBuild
) -> list[tuple[Page, Mapping[int, str]]]:
    """Pair each changed page with its cards."""
    with_cards = ((page, {number: cards[number].on(page) for number in page.cards}) for page in pages)
    return last_build.changed_pages(templates, with_cards)


def _render_cards(templates: Templates, papers: Sequence[Paper]) -> list[Card]:
    return [render_card(templates, paper) for paper in papers]


def _write_pages(templates: Templates, out: Path, pages: Sequence[tuple[Page, Mapping[int, str]]]) -> int:
    return output.write(out, [render(templates, page, cards) for page, cards in pages])
