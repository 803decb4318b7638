"""A long list, cut into pages and offered in other orders. A short list is sorted in the browser instead."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar
from urllib.parse import urlencode

from site_builder.analyse.digest import Digest
from site_builder.analyse.field_order import by_field
from site_builder.biblio.tex.plain import readable
from site_builder.model import urls
from site_builder.model.own_fields import OwnType
from site_builder.model.page import Page
from site_builder.model.paper import Paper
from site_builder.runtime.runner import batches
from site_builder.store.settings.language import Language
from site_builder.view import wording

T = TypeVar("T")
_ROWS_A_PAGE = 250


class Pager(NamedTuple):
    """One page's place among the others."""

    number: int
    total: int
    first_page: str

    def path(self, number: int) -> str:
        return urls.page_of(self.first_page, number)

    @property
    def own_path(self) -> str:
        return self.path(self.number)

    def title(self, of_list: str, language: Language) -> str:
        if self.number == 1:
            return of_list
        return language.gettext("%(title)s, page %(page)s", title=of_list, page=self.number)

    @property
    def nearby(self) -> list[int | None]:
        """The numbers of the pages to link to, in which None stands for a gap."""
        links: list[int | None] = []
        last = 0
        for number in sorted({1, self.number - 1, self.number, self.number + 1, self.total}):
            if 1 <= number <= self.total:
                links += [number] if number == last + 1 else [None, number]
                last = number
        return links


def paged(first_page: str, items: Sequence[T], size: int) -> Iterator[tuple[Pager, Sequence[T]]]:
    """Yield each page with its items. An empty list has one page."""
    parts = batches(items, size) or [[]]
    for number, part in enumerate(parts, 1):
        yield Pager(number, len(parts), first_page), part


class FieldOrder(NamedTuple):
    """A short list is sorted in place. A long one leads to the search, which has all its papers."""

    label: str
    path: str
    places: str = ""  # These are the places of a short list's cards, in this order.


class Orders(NamedTuple):
    """What a page needs to link to the other orders of its list."""

    first_page: str
    has_pages: bool
    by_fields: Sequence[FieldOrder] = ()
    current: str = "published"
    is_as_listed: bool = False  # The first order is the owner's, and not that of publication.


def orders_of(digest: Digest, first_page: str, papers: Sequence[int], query: str = "") -> Orders:
    """`query` finds the list's papers in the search."""
    has_pages, by_fields = len(papers) > digest.settings.page_size, []
    for field in digest.settings.fields:
        values = {digest.papers[number].values_in(field.name) for number in papers}
        if len(values) < 2 or field.type is OwnType.LINK:
            continue
        if has_pages:
            by_fields.append(FieldOrder(field.label, f"{urls.SEARCH}?{urlencode({'q': query, 'sort': field.name})}"))
        else:
            place_of = {number: str(at) for at, number in enumerate(papers)}
            places = " ".join(place_of[number] for number in by_field(digest.papers, papers, field))
            by_fields.append(FieldOrder(field.label, f"{first_page}?{urlencode({'sort': field.name})}", places))
    return Orders(first_page, has_pages, by_fields)


def pages_in_other_orders(digest: Digest, orders: Orders, title: str, papers: Sequence[int]) -> Iterator[Page]:
    if not orders.has_pages:
        return
    for order, places in (("added", digest.places_by_arrival), ("title", digest.places_by_title)):
        listed = (digest.papers[number] for number in sorted(papers, key=places.__getitem__))
        # A row is much smaller than a card, since each paper is in several lists.
        rows = [_row(paper, order, digest.language) for paper in listed]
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


def _row(paper: Paper, order: str, language: Language) -> tuple[str, str, str, str, bool]:
    """Return its slug, title and standing, a date, and whether that date is a guess."""
    facts = paper.facts
    date, is_guess = (paper.day_added, False) if order == "added" else (facts.date, facts.date_inferred)
    return paper.slug, readable(facts.title), wording.standing(facts, language), date, is_guess
