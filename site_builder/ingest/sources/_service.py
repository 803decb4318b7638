"""A service takes requests at some pace, and gives a reply or fails in one of these ways."""

import os
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from site_builder.errors import Problem, ShelfError
from site_builder.ingest.sources._address import Address

TRY_LATER = "Try again later."
# This is a variable and no setting, since CI reads the same site.yml when it follows a stranger's link.
ALLOW_PRIVATE = "PAPERSHELF_ALLOW_PRIVATE"


class Service(NamedTuple):
    """Says where requests go, and how often."""

    name: str
    gap: float  # Seconds between two requests.
    origin: str = ""
    variable: str = ""  # The environment variable that replaces the origin.
    domain: str = ""  # Feeds on this domain count towards the same pace.
    throttles_with: tuple[int, ...] = (429,)  # The statuses by which it says that it gets too many requests.
    longest_query: int = 0  # Longer parameters are posted.
    is_any_page: bool = False  # Whoever pasted a link chose the host, so it is not trusted, and not waited for.

    @property
    def is_replaced(self) -> bool:
        return bool(os.environ.get(self.variable))

    def url(self, path: str, parameters: Mapping[str, object]) -> str:
        origin = os.environ.get(self.variable) or self.origin
        return f"{origin.rstrip('/')}{path}?{urlencode(parameters)}".removesuffix("?")


class BadReplyError(Exception):
    """Raised, with the cause, for a reply that is worth asking for again."""


class HttpStatusError(ShelfError):
    """Raised for a status such as 404, which asking again would not change."""

    def __init__(self, status: int, reason: str, url: str) -> None:
        cause = f"HTTP status {status} ({reason})" if reason else f"HTTP status {status}"
        super().__init__(Problem(cause, "Check the source.", url))
        self.status = status


class ThrottledError(ShelfError):
    """Raised when a service has turned us away for minutes on end."""


class Reply(NamedTuple):
    body: bytes
    asked: Address
    url: str  # The reply came from here, after any redirects.
    charset: str
