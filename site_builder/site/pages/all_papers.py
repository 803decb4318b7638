"""The list of all papers, newest first."""

from collections.abc import Iterator

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.orders import orders_of, pages_in_other_orders
from site_builder.site.paging import paged


def pages(digest: Digest) -> Iterator[Page]:
    title = digest.language.gettext("All papers")
    orders = orders_of(digest, urls.PAPERS, digest.newest_first)
    yield from pages_in_other_orders(digest, orders, title, digest.newest_first)
    for pager, papers in paged(urls.PAPERS, digest.newest_first, digest.settings.page_size):
        context = {"papers": papers, "pager": pager, "total": len(digest.papers), "orders": orders}
        yield Page(pager.own_path, "papers.html", pager.title(title, digest.language), context=context, cards=papers)
