"""The style sheet for the owner's accent colour. A page may hold no style of its own."""

from collections.abc import Iterator

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.colours import accents


def pages(digest: Digest) -> Iterator[Page]:
    if digest.settings.accent:
        context = {"accents": accents(digest.settings.accent)}
        yield Page(urls.ACCENT_STYLE, "accent.css", context=context, in_sitemap=False, gives_way=True)
