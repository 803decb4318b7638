"""The theme's files that depend on the settings: the 404 page, and the style sheet of the accent colour."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.view.colours import accents


def pages(digest: Digest) -> Iterator[Page]:
    yield from _not_found(digest)
    yield from _accent(digest)


def _not_found(digest: Digest) -> Iterator[Page]:
    """A host serves this page at any depth, so its links start from the top, where that is known."""
    root = urlsplit(digest.settings.base_url).path or "./"
    title = digest.language.gettext("Page not found")
    yield Page(urls.NOT_FOUND, "404.html", title, context={"root": root}, in_sitemap=False)


def _accent(digest: Digest) -> Iterator[Page]:
    if digest.settings.accent:
        context = {"accents": accents(digest.settings.accent)}
        yield Page(urls.ACCENT_STYLE, "accent.css", context=context, in_sitemap=False, gives_way=True)
