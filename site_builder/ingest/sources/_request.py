"""What is sent to a service."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlsplit

import urllib3

from site_builder import __version__
from site_builder.ingest.sources._address import Address
from site_builder.ingest.sources._service import Service

_HEADERS = {
    "User-Agent": f"Papershelf/{__version__}",
    "Accept": "application/atom+xml, application/rss+xml, application/json, application/xml, */*;q=0.8",
    "Accept-Encoding": "gzip",
}


class Request(NamedTuple):
    service: Service
    address: Address
    say: Callable[[str], None]

    @property
    def form(self) -> str:
        """The parameters, if they are too long for this service to take them in the address."""
        parameters = self.address.url.partition("?")[2]
        return parameters if 0 < self.service.longest_query < len(parameters) else ""

    def headers_for(self, url: str) -> dict[str, str]:
        """`url` is its own, or one to which that redirects. No other host gets the password."""
        headers = dict(_HEADERS)
        if self.form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        if self.address.credentials and _is_same_place(self.address.url, url):
            headers |= urllib3.make_headers(basic_auth=self.address.credentials)
        return headers


def _is_same_place(first: str, redirected: str) -> bool:
    old, new = urlsplit(first), urlsplit(redirected)
    is_made_secure = (old.scheme, old.port, new.scheme, new.port) == ("http", None, "https", None)
    return old.hostname == new.hostname and (is_made_secure or (old.scheme, old.port) == (new.scheme, new.port))
