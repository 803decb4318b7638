"""From a digest to the list of its pages. Nothing is rendered yet, so this is quick."""

from collections.abc import Collection, Iterator, Sequence

from site_builder.analyse.digest import Digest
from site_builder.errors import refusal
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.runtime.modules import modules_in
from site_builder.runtime.runner import batches

_URLS_A_SITEMAP = 50_000


def plan(digest: Digest, static_files: Collection[str]) -> list[Page]:
    pages: list[Page] = [page for kind in modules_in("site_builder.site.pages") for page in kind.pages(digest)]
    taken = {*static_files, *(page.file for page in pages if not page.gives_way)}
    pages = [page for page in pages if not page.gives_way or page.file not in taken]
    if digest.settings.base_url:
        # The papers are first, in order of arrival, so that the full parts of a long sitemap stay as they are.
        listed = sorted((page for page in pages if page.in_sitemap), key=lambda page: page.template != "paper.html")
        pages += _sitemap([page.path for page in listed])
    _refuse_collisions(pages, static_files)
    return pages


def _sitemap(paths: Sequence[str]) -> Iterator[Page]:
    """Plan the sitemap. A long one is cut into parts, and an index names those."""
    if len(paths) <= _URLS_A_SITEMAP:
        yield Page(urls.SITEMAP, "sitemap.xml", context={"paths": paths, "is_index": False})
        return
    parts = {urls.sitemap_part(number): part for number, part in enumerate(batches(paths, _URLS_A_SITEMAP), 1)}
    for path, part in parts.items():
        yield Page(path, "sitemap.xml", context={"paths": part, "is_index": False})
    yield Page(urls.SITEMAP, "sitemap.xml", context={"paths": list(parts), "is_index": True})


def _refuse_collisions(pages: Sequence[Page], static_files: Collection[str]) -> None:
    """Make sure that no two files want one address. Names that differ in case alone are one on macOS and Windows."""
    wanted = [
        (urls.MAP_DATA, ""),
        *((page.file, page.origin) for page in pages),
        *((path, f"static/{path}") for path in static_files),
    ]
    origins: dict[str, str] = {}
    for path, origin in wanted:
        if path.lower() in origins:
            earlier = origins[path.lower()]
            named, other = (origin, earlier) if origin else (earlier, origin)
            address = path.removesuffix("index.html") or "/"
            cause = f"This file and {other or 'a built-in page'} would both be at {address}"
            raise refusal(cause, "Rename one of them, or remove the alias.", named, 1)
        origins[path.lower()] = origin
