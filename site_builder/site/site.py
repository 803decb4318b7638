"""Every page of a site but the papers' own, and the check that no two files claim one URL."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import urlsplit

from site_builder.model.errors import refusal
from site_builder.site.digest import Digest
from site_builder.site.field_map import MOST_POINTS
from site_builder.site.lists import Lists, Plan
from site_builder.site.markup import markdown_html
from site_builder.site.templates import Link, PageView, SiteView


def site_view(digest: Digest) -> SiteView:
    settings = digest.settings._asdict()
    return SiteView(
        **{name: settings[name] for name in SiteView._fields if name in settings},
        pages=tuple(Link(page.title, f"{page.slug}/") for page in digest.pages if "/" not in page.slug),
        credits_arxiv=any(item.paper.facts.arxiv for item in digest.items),
    )


def plans(digest: Digest, lists: Lists, neighbours: Mapping[str, Sequence[str]]) -> Iterator[Plan]:
    yield from lists.plans(neighbours)
    total = len(digest.items)
    yield Plan("search.html", PageView("search/", "Search"), {"total": total})
    yield Plan("list.html", PageView("list/", "My list"), {})
    yield Plan("map.html", PageView("map/", "Map"), {"total": total, "drawn": min(total, MOST_POINTS)})
    # A host serves this page at any depth, so its links must start from the top, where that is known.
    yield Plan(
        "404.html", PageView("404.html", "Page not found"), {"root": urlsplit(digest.settings.base_url).path or "./"}
    )
    for page in digest.pages:
        view = PageView(f"{page.slug}/", page.title)
        yield Plan("page.html", view, {"content": markdown_html(page.markdown, view.root)}, origin=page.file)


def listed_paths(digest: Digest, planned: Sequence[Plan]) -> list[str]:
    """What belongs in the sitemap."""
    pages = [plan.page.path for plan in planned if plan.template != "404.html"]
    return pages + [f"papers/{item.paper.slug}/" for item in digest.items]


def paper_routes(digest: Digest) -> Iterator[tuple[str, str]]:
    for item in digest.items:
        for slug in (item.paper.slug, *item.paper.aliases):
            yield f"papers/{slug}/index.html", item.file


def distinct_paths(routes: Iterable[tuple[str, str]]) -> list[str]:
    """Takes each file of the site with the owner's file that it comes from, if any."""
    found: dict[str, tuple[str, str]] = {}
    for path, origin in routes:
        if (key := path.lower()) in found:  # Names that differ in case alone are one file on macOS and Windows.
            named, other = sorted((origin, found[key][1]), reverse=True)
            cause = (
                f"This file and {other or 'a built-in page'} would both be at {path.removesuffix('index.html') or '/'}"
            )
            raise refusal(cause, "Rename one of them, or remove the alias.", named, 1)
        found[key] = path, origin
    return [path for path, _ in found.values()]
