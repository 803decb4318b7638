"""The list of all papers, and that of the owner's picks."""

from collections.abc import Iterator

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.paging import list_pages


def pages(digest: Digest) -> Iterator[Page]:
    gettext = digest.language.gettext
    papers = Page(urls.PAPERS, "papers.html", gettext("All papers"), cards=digest.newest_first)
    yield from list_pages(digest, papers, summary=len(digest.papers))
    picks = Page(urls.PICKS, "picks.html", gettext("Picks"), cards=digest.picks, gives_way=True)
    yield from list_pages(digest, picks, summary=len(digest.picks), own_order="added")
