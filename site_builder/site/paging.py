"""A long list is cut into pages so that a new paper changes only the first page and the one that it lands on.

Other orders have no pages. static/js/cards/order.js takes their cards from these.
"""

from bisect import bisect, insort
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from site_builder.analyse.digest import Digest
from site_builder.analyse.field_order import by_field
from site_builder.model import urls
from site_builder.model.own_fields import OwnType
from site_builder.model.page import Page
from site_builder.model.paper import Paper
from site_builder.runtime.runner import batches
from site_builder.store.settings.language import Language
from site_builder.view.templates import Link

T = TypeVar("T")
_JUMPS = 6


class Pager(NamedTuple):
    """A page knows only its neighbours, since a count of the others would change with them."""

    first_page: str
    number: int  # Pages are numbered as they were made and not as they follow, so that each keeps its address.
    previous: str
    next: str
    jumps: Sequence[Link] = ()

    @property
    def own_path(self) -> str:
        return urls.page_of(self.first_page, self.number)

    def title(self, of_list: str, language: Language) -> str:
        if self.number == 1:
            return of_list
        return language.gettext("%(title)s, page %(page)s", title=of_list, page=self.number)


class Order(NamedTuple):
    name: str  # As in `?sort=title`. The list's own order has none.
    label: str
    places: Sequence[int] = ()  # Where its cards stand in the list's own order, if the list has just one page.


def arrival_of(paper: Paper) -> str:
    """Return a key that the papers of one ingest share, and that is greater for a later one."""
    return f"{paper.arrived} by hand" if paper.is_by_hand else paper.arrived


def paged(
    first_page: str, items: Sequence[T], size: int, arrivals: Sequence[str] = ()
) -> list[tuple[Pager, Sequence[T]]]:
    """Return each page with its items. An empty list has one page. `arrivals` tells when each item came."""
    pages = _cut(arrivals or [""] * len(items), size)
    paths = ["", *(urls.page_of(first_page, number) for number in pages), ""]
    return [
        (Pager(first_page, number, paths[at], paths[at + 2]), [items[place] for place in places])
        for at, (number, places) in enumerate(pages.items())
    ]


def _cut(arrivals: Sequence[str], size: int) -> dict[int, list[int]]:
    """Return the places on each page by its number, in the list's order.

    The list's growth is replayed, so that every build makes the same cuts. Items join the page where they belong,
    and one that reaches one and a half times the size gives up full pages from its far end.
    """
    fewest = (size + 1) // 2
    starts = [0]  # A page is known by the place in the whole list at which it starts.
    by_start: dict[int, list[int]] = {0: []}  # The pages are here in the order in which they were made.

    def start_of_page(place: int) -> int:
        return starts[bisect(starts, place) - 1]

    by_arrival = sorted(range(len(arrivals)), key=arrivals.__getitem__)
    for _, came_together in groupby(by_arrival, arrivals.__getitem__):
        joining = [(start, list(new)) for start, new in groupby(came_together, start_of_page)]
        for start, new in joining:
            places = sorted(by_start[start] + new)
            kept = fewest + (len(places) - fewest) % size
            by_start[start] = places[:kept]
            for part in batches(places[kept:], size):
                insort(starts, part[0])
                by_start[part[0]] = list(part)
    numbers = {start: number for number, start in enumerate(by_start, 1)}
    return {numbers[start]: by_start[start] for start in starts}


def list_pages(digest: Digest, whole: Page, summary: object, own_order: str = "published") -> Iterator[Page]:
    """Cut a page whose `cards` are a whole list, in the order "published", "added" or "listed".

    Each template gets `papers`, `pager` and `orders`. Only the first page's gets the `summary`, which has all that
    changes with the list, such as counts.
    """
    arrivals = [arrival_of(digest.papers[number]) for number in whole.cards]
    size = digest.settings.page_size
    parts = paged(whole.path, whole.cards, size, arrivals)
    orders = _orders(digest, whole.cards, own_order)
    if len(parts) > 1:
        sizes = [(pager.own_path, len(papers)) for pager, papers in parts]
        places = {order.name: order.places for order in orders if order.name}
        yield data_page(urls.orders(whole.path), {"pages": sizes, "places": places, "size": size})
        orders = [order._replace(places=()) for order in orders]
    for pager, papers in parts:
        context = {**whole.context, "papers": papers, "pager": pager, "orders": orders, "summary": None}
        if pager.number == 1:
            jumps = _jumps(digest, parts[1:]) if own_order == "published" else []
            context |= {"summary": summary, "pager": pager._replace(jumps=jumps)}
        title = pager.title(whole.title, digest.language)
        is_further = pager.number > 1
        yield whole._replace(path=pager.own_path, title=title, context=context, cards=papers, is_further=is_further)


def newest_first(digest: Digest, papers: Iterable[int]) -> list[int]:
    return sorted(papers, key=digest.places_by_date.__getitem__)


def data_page(path: str, value: object) -> Page:
    return Page(path, "data.json", context={"value": value}, in_sitemap=False)


def _jumps(digest: Digest, parts: Sequence[tuple[Pager, Sequence[int]]]) -> list[Link]:
    """Link to a few pages at even steps up to the last, each by the month in which it starts."""
    paths: dict[str, str] = {}
    for step in range(1, _JUMPS + 1) if parts else ():
        pager, papers = parts[(len(parts) - 1) * step // _JUMPS]
        paths[digest.papers[papers[0]].facts.date[: len("yyyy-mm")]] = pager.own_path
    links = [Link(digest.language.date(month), path) for month, path in paths.items() if month]
    return links if len(links) > 1 else []


def _orders(digest: Digest, papers: Sequence[int], own_order: str) -> list[Order]:
    if len(papers) < 2:
        return []
    gettext = digest.language.gettext
    labels = {"published": gettext("date published"), "added": gettext("date added"), "title": gettext("title")}
    in_order = {
        "published": newest_first(digest, papers),
        "added": sorted(papers, key=digest.places_by_arrival.__getitem__),
        "title": sorted(papers, key=digest.places_by_title.__getitem__),
    }
    for field in digest.settings.fields:
        if field.type is not OwnType.LINK and len({digest.papers[one].values_in(field.name) for one in papers}) > 1:
            labels[field.name], in_order[field.name] = field.label, by_field(digest.papers, papers, field)
    place_of = {number: place for place, number in enumerate(papers)}
    own = Order("", labels.pop(own_order, gettext("order of the list")))
    return [own, *(Order(name, label, [place_of[one] for one in in_order[name]]) for name, label in labels.items())]
