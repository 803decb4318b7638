"""A list of papers in its other orders. A short list is sorted in the browser; a long one has pages for each order."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.formulas.plain import readable
from site_builder.site.paging import paged

_ROWS_A_PAGE = 250


class Orders(NamedTuple):
    """What a page needs to offer them."""

    first_page: str
    has_pages: bool
    current: str = "published"


def orders_of(digest: Digest, first_page: str, papers: Sequence[int]) -> Orders:
    return Orders(first_page, has_pages=len(papers) > digest.settings.page_size)


def pages_in_other_orders(digest: Digest, orders: Orders, title: str, papers: Sequence[int]) -> Iterator[Page]:
    if not orders.has_pages:
        return
    for order, places in (("added", digest.places_by_arrival), ("title", digest.places_by_title)):
        listed = (digest.papers[number] for number in sorted(papers, key=places.__getitem__))
        # A row is much smaller than a card, since each paper is in several lists.
        rows = [
            (paper.slug, readable(paper.facts.title), paper.day_added if order == "added" else paper.facts.date)
            for paper in listed
        ]
        for pager, on_page in paged(urls.in_order(orders.first_page, order), rows, _ROWS_A_PAGE):
            context = {"name": title, "total": len(rows), "rows": on_page, "pager": pager}
            context["orders"] = orders._replace(current=order)
            yield Page(
                pager.own_path,
                "sorted.html",
                pager.title(title, digest.language),
                "",
                context,
                in_sitemap=False,
                gives_way=True,
            )
