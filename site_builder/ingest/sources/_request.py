"""What is sent to a service, and what of that may be shown."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import urllib3

from site_builder import __version__
from site_builder.ingest.sources._base import Service, without_password

_HEADERS = {
    "User-Agent": f"Papershelf/{__version__}",
    "Accept": "application/atom+xml, application/rss+xml, application/json, application/xml, */*;q=0.8",
    "Accept-Encoding": "gzip",
}
_SHOWN_URL_CHARS = 140


class Request(NamedTuple):
    service: Service
    url: str  # With the `user:password@` that it was given.
    say: Callable[[str], None]

    @property
    def shown_url(self) -> str:
        return shown(self.url)

    @property
    def form(self) -> str:
        """The parameters, if they are too long for this service to take them in the address."""
        parameters = self.url.partition("?")[2]
        return parameters if 0 < self.service.longest_query < len(parameters) else ""

    def headers_for(self, url: str) -> dict[str, str]:
        """`url` is its own, or one to which that redirects. No other host gets the password."""
        headers = dict(_HEADERS)
        if self.form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        if (login := login_in(self.url)) and _is_same_place(self.url, url):
            headers |= urllib3.make_headers(basic_auth=basic_credentials(login))
        return headers


def login_in(url: str) -> str:
    """`user:password` as it is written there, or ""."""
    return urlsplit(url).netloc.rpartition("@")[0]


def basic_credentials(login: str) -> str:
    """urllib3 sends a text as Latin-1, so decoding it as that gives the server the UTF-8 that was meant."""
    user, _, password = login.partition(":")
    return unquote(f"{user}:{password}").encode().decode("latin-1")


def _is_same_place(first: str, redirected: str) -> bool:
    old, new = urlsplit(first), urlsplit(redirected)
    is_made_secure = (old.scheme, old.port, new.scheme, new.port) == ("http", None, "https", None)
    return old.hostname == new.hostname and (is_made_secure or (old.scheme, old.port) == (new.scheme, new.port))


def shown(url: str) -> str:
    """Without a password or parameters, which may hold a key, and short enough for a message."""
    url = without_password(url).partition("?")[0]
    return url if len(url) <= _SHOWN_URL_CHARS else f"{url[:_SHOWN_URL_CHARS]}…"
