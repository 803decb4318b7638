"""The owner's own pages, from content/pages/."""

from collections.abc import Iterator

from site_builder.analyse.digest import Digest
from site_builder.biblio.tex.plain import readable
from site_builder.errors import Problem
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.store.settings.names_file import KINDS
from site_builder.view.notes.html import Writer
from site_builder.view.notes.place import Place

_REPLACEABLE = (urls.NEW, urls.FOR_YOU, urls.PICKS, urls.EDITIONS, *(f"{kind}/" for kind in KINDS))


def notices(digest: Digest) -> Iterator[Problem]:
    for page in digest.plain_pages:
        if (path := urls.plain_page(page.slug)) in _REPLACEABLE:
            yield Problem(f"This page replaces the built-in {path}", "Rename the file to have both.", page.file, 1)


def pages(digest: Digest) -> Iterator[Page]:
    for page in digest.plain_pages:
        path, title = urls.plain_page(page.slug), readable(page.title)
        writer = Writer(Place(urls.root_from(path), path, page.links, is_own_page=True))
        context = {"anchor": page.anchor and writer.new_anchor(page.anchor), "content": writer.html(page.markdown)}
        yield Page(path, "page.html", title, context=context, origin=page.file)
