"""The list of all papers, and that of the owner's picks."""

from collections.abc import Iterator

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.paging import orders_of, paged, pages_in_other_orders


def pages(digest: Digest) -> Iterator[Page]:
    yield from _all_papers(digest)
    yield from _picks(digest)


def _all_papers(digest: Digest) -> Iterator[Page]:
    title = digest.language.gettext("All papers")
    orders = orders_of(digest, urls.PAPERS, digest.newest_first)
    yield from pages_in_other_orders(digest, orders, title, digest.newest_first)
    for pager, papers in paged(urls.PAPERS, digest.newest_first, digest.settings.page_size):
        context = {"papers": papers, "pager": pager, "total": len(digest.papers), "orders": orders}
        yield Page(pager.own_path, "papers.html", pager.title(title, digest.language), context=context, cards=papers)


def _picks(digest: Digest) -> Iterator[Page]:
    for pager, papers in paged(urls.PICKS, digest.picks, digest.settings.page_size):
        context = {"papers": papers, "pager": pager, "total": len(digest.picks)}
        title = pager.title(digest.language.gettext("Picks"), digest.language)
        yield Page(pager.own_path, "picks.html", title, context=context, cards=papers, gives_way=True)
