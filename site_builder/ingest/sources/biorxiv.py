"""Asks bioRxiv and medRxiv what is posted in a category, and what became of a preprint."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING
from urllib.parse import quote

from site_builder.biblio import dates
from site_builder.biblio.identifiers import is_biorxiv_doi
from site_builder.errors import excerpt, refusal
from site_builder.ingest.sources._base import (
    Candidates,
    ListSetting,
    Lookup,
    Option,
    Pages,
    Query,
    Service,
    Source,
    Wanted,
    in_slices,
)
from site_builder.ingest.sources._client import CheckPage, Client, as_page
from site_builder.ingest.sources._service import BadReplyError, HttpStatusError, Reply
from site_builder.model.dump import Entry
from site_builder.model.fields import Facts
from site_builder.text.slips import nearest

if TYPE_CHECKING:
    from site_builder.ingest.read.dump import NewDump

SERVICE = Service("bioRxiv", gap=1.0, origin="https://api.biorxiv.org", variable="PAPERSHELF_BIORXIV_URL")
_EVERY_CATEGORY = "all"
_OPENING_DAY = "2013-11-01"
_FIRST_DAYS = 7
_LISTING_DAYS = 3  # A preprint may show a day or two after the day that it bears.
_TRIES_OF_AN_EMPTY_LISTING = 3
_CATEGORY_OF_REPLY = re.compile(rb'"messages"\s*:\s*\[\s*\{[^{}]*?"category"\s*:\s*"([^"]*)"')
_SERVERS = ("biorxiv", "medrxiv")

_DOI_OF_MEDRXIV = re.compile(r".*[./]\d{8}")  # Those of bioRxiv end in six digits.


def _category(server: str, category: str) -> Query:
    category = _as_written_in_urls(category)
    return Query(f"{server} {category}", partial(_new_preprints, server, category), catches_up=True)


def _as_written_in_urls(category: str) -> str:
    """Turn "Cell Biology" or "cell-biology" into "cell_biology"."""
    return re.sub(r"[\s_-]+", "_", category.strip().lower())


def _new_preprints(server: str, category: str, client: Client, wanted: Wanted) -> Pages:
    listing = partial(_posted, client, server, category)
    if wanted.limit:
        return _newest_first(listing)
    return in_slices(wanted, listing, _LISTING_DAYS, _FIRST_DAYS)


def _newest_first(listing: Callable[[str, str], Iterator["NewDump"]]) -> Pages:
    """A listing starts with its oldest, so each span is handed over whole, and they grow until there are enough."""
    last, days = dates.today(), 2
    while last >= _OPENING_DAY:
        first = dates.days_after(last, 1 - days)
        if pages := list(listing(first, last)):
            yield pages[0]._replace(entries=[entry for page in pages for entry in page.entries])
        last, days = dates.days_after(first, -1), 2 * days


def _posted(client: Client, server: str, category: str, first: str, last: str) -> Iterator["NewDump"]:
    """Yield what was posted on these days, advancing by as many entries as arrived.

    The total may overstate and a page may be falsely empty, so neither is believed. After an empty page the last
    row is asked for again: that reply cannot be empty, and shows whether more rows follow.
    """
    parameters = {} if category == _EVERY_CATEGORY else {"category": category}

    def page_at(offset: int, check: CheckPage | None = None) -> tuple["NewDump", bool]:
        url = SERVICE.url(f"/details/{server.lower()}/{first}/{last}/{offset}/json", parameters)
        return client.get(SERVICE, url, partial(_read_listing, category, check))

    offset, seen = 0, set()
    while True:
        page, is_filtered = page_at(offset)
        for _ in range(0 if offset else _TRIES_OF_AN_EMPTY_LISTING - 1):
            if not page.size:
                page, is_filtered = page_at(offset)
        if offset and not page.size:
            offset -= 1
            page, is_filtered = page_at(offset, _check_not_empty)
            if page.size == 1:
                return
        if not page.size:
            client.say(f"{server} has nothing under {category} from {first} to {last}.")
        if not page.size or page.dump.id in seen:
            return
        seen.add(page.dump.id)
        yield page if is_filtered else _within(category, page, server, is_first=not offset)
        offset += page.size
        if page.total is not None and offset >= page.total:
            return


def _read_listing(category: str, check: CheckPage | None, reply: Reply) -> tuple["NewDump", bool]:
    """Return the page, and whether the server says that it has only that category in it."""
    stated = _CATEGORY_OF_REPLY.search(reply.body)
    is_confirmed = stated is not None and _letters(stated[1].decode(errors="replace")) == _letters(category)
    return as_page("biorxiv", check, reply), is_confirmed or category == _EVERY_CATEGORY


def _check_not_empty(page: "NewDump") -> None:
    if not page.size:
        raise BadReplyError("An empty page came in mid-listing")


def _within(category: str, page: "NewDump", server: str, *, is_first: bool) -> "NewDump":
    """For a category that it does not know, the server sends all that it has."""
    entries = [entry for entry in page.entries if _letters(category) in map(_letters, entry.facts.categories)]
    if is_first and page.entries and not entries:
        others = sorted({_as_written_in_urls(name) for entry in page.entries for name in entry.facts.categories})
        remedy = f"Write it as {server} lists it under Subject Areas, or `{_EVERY_CATEGORY}`."
        if meant := nearest(category, others, 0.8):
            remedy = f"Did you mean `{meant}`? {remedy}"
        raise refusal(f"{server} has no category {excerpt(category)}", remedy)
    return page._replace(entries=entries)


def _letters(category: str) -> str:
    return re.sub("[^a-z]", "", category.lower())


def _is_its_preprint(facts: Facts) -> bool:
    """Tell whether this is a preprint of either server that is not known to be published."""
    return is_biorxiv_doi(facts.doi) or (facts.venue.lower() in _SERVERS and not facts.preprint_doi)


def _by_doi(client: Client, papers: Sequence[Facts]) -> Candidates:
    entries = [_as_it_is_now(versions) for facts in papers if (versions := _versions(client, facts))]
    return Candidates(entries, notices=[entry.facts for entry in entries if entry.facts.withdrawn])


def _versions(client: Client, facts: Facts) -> Sequence[Entry]:
    """A DOI does not say for sure which server has it, so the likelier is asked first."""
    is_medical = facts.venue.lower() == "medrxiv" or _DOI_OF_MEDRXIV.fullmatch(facts.doi)
    for server in reversed(_SERVERS) if is_medical else _SERVERS:
        try:
            page = client.page(SERVICE, SERVICE.url(f"/details/{server}/{quote(facts.doi)}/na/json", {}), "biorxiv")
        except HttpStatusError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
        else:
            if page.entries:
                return page.entries
    return []


def _as_it_is_now(versions: Sequence[Entry]) -> Entry:
    """Return the latest version, with the day of the first, and with the titles by which we may know it."""
    in_order = sorted(versions, key=lambda entry: entry.facts.date)
    first, latest = in_order[0], in_order[-1]
    titles = dict.fromkeys(entry.facts.title for entry in in_order if entry.facts.title != latest.facts.title)
    facts = latest.facts._replace(date=first.facts.date, former_titles=tuple(titles))
    return latest._replace(facts=facts, is_replacement=False)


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
    lookups=[Lookup("doi", 10, _by_doi, "biorxiv", suits=_is_its_preprint, may_have_news=lambda _paper: True)],
)
