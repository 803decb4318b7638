"""Asks Hugging Face for its Daily Papers, and searches its papers."""

from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING

from site_builder.biblio import dates
from site_builder.ingest.sources._base import (
    FlagSetting,
    ListSetting,
    Option,
    Pages,
    Query,
    Service,
    Source,
    Wanted,
    in_slices,
)
from site_builder.ingest.sources._client import Client
from site_builder.ingest.sources._service import HttpStatusError

if TYPE_CHECKING:
    from site_builder.ingest.read.dump import NewDump

# It allows 500 calls in 5 minutes.
SERVICE = Service("Hugging Face", gap=0.6, origin="https://huggingface.co", variable="PAPERSHELF_HF_URL")
_PAGE_SIZE = 100
_MOST_PAGES = 100
_SEARCH_CHARS = 250
_SEARCH_RESULTS = 120


def _every_day(client: Client, wanted: Wanted) -> Pages:
    if wanted.limit:
        return _daily_papers(client)
    # The day of the last success was not over then, so it is asked for again.
    return in_slices(wanted, partial(_days, client), overlap_days=0, first_days=1)


def _days(client: Client, day: str, last: str) -> Pages:
    while day <= last:
        try:
            yield from _daily_papers(client, day)
        except HttpStatusError as error:
            has_not_begun_there = day == dates.today() and error.status == HTTPStatus.BAD_REQUEST
            if not has_not_begun_there:
                raise
        day = dates.days_after(day, 1)


def _one_day(day: str) -> Query:
    return Query(f"Hugging Face {day}", lambda client, _wanted: _daily_papers(client, day))


def _daily_papers(client: Client, day: str = "") -> Pages:
    """Yield the papers of that day, or without a day the latest.

    The list ends with a page that is empty, or that came before.
    """
    of_day = {"date": day} if day else {}
    seen = set()
    for number in range(_MOST_PAGES):
        url = SERVICE.url("/api/daily_papers", {**of_day, "p": number, "limit": _PAGE_SIZE})
        page = client.page(SERVICE, url, "json")
        if not page.entries or page.dump.id in seen:
            return
        seen.add(page.dump.id)
        yield _listed_on(day, page) if day else page


def _listed_on(day: str, page: "NewDump") -> "NewDump":
    """`keep_top` gives each day one share. The results of a search are of no day."""
    return page._replace(entries=[entry._replace(listed_on=day) for entry in page.entries])


def _search(words: str) -> Query:
    def fetch(client: Client, _wanted: Wanted) -> Pages:
        url = SERVICE.url("/api/papers/search", {"q": words[:_SEARCH_CHARS], "limit": _SEARCH_RESULTS})
        yield _listed_on("", client.page(SERVICE, url, "json"))

    return Query(f"Hugging Face search {words}", fetch)


SOURCE = Source(
    SERVICE,
    settings=[
        FlagSetting("hf_daily", Query("Hugging Face Daily Papers", _every_day, catches_up=True)),
        ListSetting("hf_searches", _search),
    ],
    options=[
        Option("--hf-date", "YYYY-MM-DD", "A day of Hugging Face Daily Papers.", _one_day, dates.check_day),
        Option("--hf-search", "WORDS", "A search of Hugging Face papers.", _search),
    ],
)
