"""Any RSS or Atom feed, by its address."""

import os
import re
from contextlib import suppress
from urllib.parse import quote, urlsplit

from site_builder.ingest.sources import all_sources
from site_builder.ingest.sources._base import (
    ListSetting,
    Option,
    Pages,
    Query,
    Service,
    Source,
    Wanted,
    without_password,
)
from site_builder.ingest.sources._client import Client
from site_builder.model.errors import excerpt, refusal
from site_builder.text import links

_GAP_SECONDS = 1.0
_VARIABLE = re.compile(r"\$\{(PAPERSHELF_\w+)\}")  # No other secret of a CI job can be sent away by editing site.yml.


def _feed(url: str) -> Query:
    def fetch(client: Client, _wanted: Wanted) -> Pages:
        yield client.page(_service_of(url), _VARIABLE.sub(_value, url))

    return Query(_host_and_path(url), fetch)


def _value(variable: re.Match[str]) -> str:
    if not (value := os.environ.get(variable[1])):
        raise refusal(f"Its address needs the variable {variable[1]}", "Set it in the environment.")
    return quote(value, safe="")


def _host_and_path(url: str) -> str:
    """The rest of an address may be a secret."""
    return without_password(url).partition("?")[0].rpartition("://")[2]


def _service_of(url: str) -> Service:
    """A feed on the domain of another source keeps that source's pace."""
    host = ""
    with suppress(ValueError):  # The request will say what is wrong with the address.
        host = urlsplit(url).hostname or ""
    for source in all_sources():
        service = source.service
        if service and service.domain and f".{host}".endswith(f".{service.domain}"):
            return service
    return Service(host, _GAP_SECONDS)


def _check_url(url: str) -> None:
    if not links.is_web_url(url):
        raise ValueError(f"{excerpt(without_password(url))} is not an http or https address")


SOURCE = Source(
    settings=[ListSetting("feeds", _feed, _check_url)],
    options=[Option("--feed", "URL", "An RSS or Atom feed.", _feed)],
    order=1,  # After the services' own lists, which say more about a paper.
)
