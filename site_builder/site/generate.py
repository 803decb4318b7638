"""From a loaded digest to the files of the output folder."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from site_builder.analyse.corpus import Corpus
from site_builder.analyse.similarity.layout import lay_out
from site_builder.analyse.similarity.related import related
from site_builder.analyse.similarity.vectors import embed
from site_builder.model.paper import Progress
from site_builder.runtime.parallel import Workers, batches
from site_builder.site import feeds, field_map
from site_builder.site.lists import Lists, with_cards, write_plans
from site_builder.site.load import Loaded
from site_builder.site.paper_pages import Run, paper_batches, write_papers
from site_builder.site.search.bundle import ENTRY_POINTS, bundle
from site_builder.site.search.index import Listed, index_files, term_files
from site_builder.site.site import distinct_paths, listed_paths, paper_routes, plans, site_view
from site_builder.site.templates import Renderer
from site_builder.store import theme
from site_builder.store.output import File, Output

_LISTS_AT_ONCE = 40


class Identity(NamedTuple):
    build: str
    last_build: str
    theme: str


def generate(
    root: Path, loaded: Loaded, identity: Identity, folder: Output, workers: Workers, progress: Progress
) -> int:
    """Returns how many files changed. What can run beside the next step is handed off before it."""
    digest, total = loaded.digest, len(loaded.digest.items)
    progress("Indexing, and finding related papers", 0, total)
    corpus = Corpus(loaded.tokens)
    beside = ThreadPoolExecutor(1)  # Both sides spend their time in numpy and zlib, outside the GIL.
    terms = beside.submit(term_files, corpus)
    beside.shutdown(wait=False)
    space = embed(corpus, [item.paper.slug for item in digest.items])
    near = related(space)
    drawn = field_map.drawn_papers(digest, space)
    points = workers.submit(lay_out, space.dense[drawn])

    lists, renderer = Lists(digest), Renderer(root, identity.build, site_view(digest))
    planned = list(plans(digest, lists, field_map.neighbouring_topics(space, lists.members)))
    static, listed = theme.static_files(root), listed_paths(digest, planned)
    routes = [*((plan.page.file, plan.origin) for plan in planned), *paper_routes(digest)]
    routes += [(path, "") for path in (field_map.DATA, *feeds.paths(digest, lists.members, listed))]
    folder.claim(distinct_paths([*routes, *((path, f"static/{path}") for path in static)]))
    del corpus, space

    writer = folder.writer()
    run = Run(
        renderer, {topic.slug: topic.name for topic in digest.topics}, writer, identity.theme, identity.last_build
    )
    paper_results = workers.map(partial(write_papers, run), paper_batches(digest, loaded.packed_items, near))

    written = writer.write(list(feeds.files(renderer, digest, lists.members, listed)))
    written += sum(writer.write([file]) for file in _static_contents(static))
    written += writer.write([(field_map.DATA, field_map.map_data(digest, drawn, points.result()))])
    cards: list[str] = []
    for count, batch_cards in paper_results:
        written += count
        cards += batch_cards
        progress("Writing papers", len(cards), total)
    list_work = (with_cards(batch, cards) for batch in batches(planned, _LISTS_AT_ONCE))
    list_results = workers.map(partial(write_plans, renderer, writer), list_work)

    papers = [Listed(item.paper.slug, item.paper.facts, item.topics) for item in digest.items]
    index = index_files(terms.result(), papers, near, digest.topics)
    folder.claim(path for path, _ in index)
    written += writer.write(index[:-1])
    for done, count in enumerate(list_results):
        written += count
        progress("Writing lists", done * _LISTS_AT_ONCE, len(planned))
    return written + writer.write(index[-1:])  # Last, so that a reader's search finds all that it names.


def _static_contents(static: dict[str, Path]) -> Iterator[File]:
    """Where a site replaces one of the search's modules, they all stay as they are."""
    is_ours = all(
        file.is_relative_to(theme.BUILT_IN / "static") for path, file in static.items() if path.startswith("search/")
    )
    for path, file in static.items():
        yield path, bundle(file) if is_ours and path in ENTRY_POINTS else file.read_bytes()
