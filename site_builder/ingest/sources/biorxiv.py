"""The API of bioRxiv and medRxiv: what is posted in a category."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from site_builder.ingest.sources._base import ListSetting, Option, Pages, Query, Service, Source, Wanted
from site_builder.ingest.sources._client import Client
from site_builder.ingest.sources._slices import in_slices
from site_builder.model.errors import excerpt
from site_builder.text import dates

if TYPE_CHECKING:
    from site_builder.ingest.dumps.read import NewDump

SERVICE = Service("bioRxiv", gap=1.0, origin="https://api.biorxiv.org", variable="PAPERSHELF_BIORXIV_URL")
_EVERY_CATEGORY = "all"
_OPENING_DAY = "2013-11-01"
_FIRST_DAYS = 7
_LISTING_DAYS = 3  # A preprint may show a day or two after the day that it bears.


def _category(server: str, category: str) -> Query:
    category = _as_written_in_urls(category)
    return Query(f"{server} {category}", partial(_new_preprints, server, category), catches_up=True)


def _as_written_in_urls(category: str) -> str:
    """As in "cell_biology", for "Cell Biology" or "cell-biology"."""
    return re.sub(r"[\s_-]+", "_", category.strip().lower())


def _new_preprints(server: str, category: str, client: Client, wanted: Wanted) -> Pages:
    listing = partial(_posted, client, server, category)
    if wanted.limit:
        yield from _newest_first(listing)
    elif wanted.since:
        yield from in_slices(wanted, listing, _LISTING_DAYS, _FIRST_DAYS)
    elif pages := list(listing(dates.days_after(dates.today(), -_FIRST_DAYS), dates.today())):
        yield from pages
    else:
        client.say(f"{server} has nothing under {category} in {_FIRST_DAYS} days. Check the category's name.")


def _newest_first(listing: Callable[[str, str], Iterator["NewDump"]]) -> Pages:
    """A listing starts with its oldest, so each span is handed over whole, and they grow until there are enough."""
    last, days = dates.today(), 2
    while last >= _OPENING_DAY:
        first = dates.days_after(last, 1 - days)
        if pages := list(listing(first, last)):
            yield pages[0]._replace(entries=[entry for page in pages for entry in page.entries])
        last, days = dates.days_after(first, -1), 2 * days


def _posted(client: Client, server: str, category: str, first: str, last: str) -> Iterator["NewDump"]:
    """Advances by what arrived. The total may overstate, so a page that is empty or came before ends it too."""
    parameters = {} if category == _EVERY_CATEGORY else {"category": category}
    offset, seen = 0, set()
    while True:
        url = SERVICE.url(f"/details/{server.lower()}/{first}/{last}/{offset}/json", parameters)
        page = client.page(SERVICE, url, "biorxiv")
        if not page.size or page.dump.id in seen:
            return
        seen.add(page.dump.id)
        yield page
        offset += page.size
        if page.total is not None and offset >= page.total:
            return


def _check_category(category: str) -> None:
    if not re.fullmatch(r"[a-z][a-z_/]*", _as_written_in_urls(category)):
        raise ValueError(f"{excerpt(category)} is not a category like cell_biology, or `{_EVERY_CATEGORY}`")


_BIORXIV, _MEDRXIV = partial(_category, "bioRxiv"), partial(_category, "medRxiv")

SOURCE = Source(
    SERVICE,
    settings=[
        ListSetting("biorxiv_categories", _BIORXIV, _check_category, split_at_commas=True),
        ListSetting("medrxiv_categories", _MEDRXIV, _check_category, split_at_commas=True),
    ],
    options=[
        Option("--biorxiv", "CATEGORY", "A bioRxiv category, such as cell_biology.", _BIORXIV, _check_category),
        Option("--medrxiv", "CATEGORY", "A medRxiv category, such as epidemiology.", _MEDRXIV, _check_category),
    ],
)
