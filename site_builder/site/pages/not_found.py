"""The page that a host shows for an address that has none."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page


def pages(digest: Digest) -> Iterator[Page]:
    # It is served at any depth, so its links must start from the top, where that is known.
    root = urlsplit(digest.settings.base_url).path or "./"
    title = digest.language.gettext("Page not found")
    yield Page(urls.NOT_FOUND, "404.html", title, context={"root": root}, in_sitemap=False)
