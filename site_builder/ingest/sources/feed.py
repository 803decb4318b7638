"""Fetches any RSS or Atom feed by its address."""

from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from site_builder.biblio import links
from site_builder.errors import excerpt
from site_builder.ingest.sources._address import Address
from site_builder.ingest.sources._base import ListSetting, Option, Pages, Query, Service, Source, Wanted
from site_builder.ingest.sources._client import Client

_GAP_SECONDS = 1.0


def _feed(url: str) -> Query:
    def fetch(client: Client, _wanted: Wanted) -> Pages:
        yield client.page(_service_of(url, client.services), url)

    return Query(Address(url).name.rpartition("://")[2], fetch)


def _service_of(url: str, known: Sequence[Service]) -> Service:
    """A feed on the domain of another source keeps that source's pace."""
    host = ""
    with suppress(ValueError):  # The request will say what is wrong with the address.
        host = urlsplit(Address(url).name).hostname or ""
    for service in known:
        if service.domain and f".{host}".endswith(f".{service.domain}"):
            return service
    return Service(host, _GAP_SECONDS)


def _check_url(url: str) -> None:
    if not links.is_web_url(url):
        raise ValueError(f"{excerpt(Address(url).name)} is not an http or https address")


SOURCE = Source(
    settings=[ListSetting("feeds", _feed, _check_url)],
    options=[Option("--feed", "URL", "An RSS or Atom feed.", _feed)],
    order=1,  # Feeds come after the services' own lists, which say more about a paper.
)
