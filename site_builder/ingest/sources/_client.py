"""How a source asks its service for a page of papers."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from site_builder.ingest.sources._base import Service
from site_builder.model.errors import Problem, ShelfError

if TYPE_CHECKING:
    from site_builder.ingest.read import NewDump

CheckPage = Callable[["NewDump"], None]
"""Raises BadReplyError for a page that can be read, and yet is wrong."""


class BadReplyError(Exception):
    """Raised, with the cause, for a reply that is worth asking for again."""


class HttpStatusError(ShelfError):
    """Raised for a status such as 404, which asking again would not change."""

    def __init__(self, status: int, url: str) -> None:
        super().__init__(Problem(f"HTTP status {status}", "Check the source.", url))
        self.status = status


class Client:
    """Keeps the gap between requests to each service, over all the queries of a command."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._free_from: dict[str, float] = {}

    def page(self, service: Service, url: str, format: str = "", check: CheckPage | None = None) -> "NewDump":
        """The reply, read as a dump. Without a format, it is recognised."""
        from site_builder.ingest.sources._http import get_page  # urllib3 and the readers are slow to import.

        if service.name in self._free_from:
            time.sleep(max(0, self._free_from[service.name] - time.monotonic()))
        try:
            return get_page(service, url, format, check, self._say)
        finally:
            self._free_from[service.name] = time.monotonic() + service.gap
