"""The owner's own pages, from content/pages/."""

from collections.abc import Iterator

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.markup import Place, markdown_html


def pages(digest: Digest) -> Iterator[Page]:
    for page in digest.plain_pages:
        path = urls.plain_page(page.slug)
        content = markdown_html(page.markdown, Place(urls.root_from(path)))
        yield Page(path, "page.html", page.title, context={"content": content}, origin=page.file)
