"""How a source asks its service for a page of papers."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from site_builder.ingest.sources._address import Address
from site_builder.ingest.sources._errors import TRY_LATER, ThrottledError
from site_builder.ingest.sources._service import Service
from site_builder.model.errors import Problem, ShelfError

if TYPE_CHECKING:
    from site_builder.ingest.dumps.read import NewDump
    from site_builder.ingest.sources._replies import CheckPage


_Answer = TypeVar("_Answer")


class Client:
    """Keeps the gap between requests to each service, over all the queries of a command."""

    def __init__(self, say: Callable[[str], None], settings: Mapping[str, str], services: Sequence[Service]) -> None:
        self.say = say
        self.settings = settings  # The value of each TextSetting, by its key. One that is not given is empty.
        self.services = services  # Those of all sources.
        self._free_from: dict[str, float] = {}
        self._throttling: set[str] = set()

    def page(self, service: Service, url: str, format: str = "", check: "CheckPage | None" = None) -> "NewDump":
        """The reply, read as a dump. Without a format, it is recognised."""
        from site_builder.ingest.sources._replies import as_page  # The readers are slow to import.

        return self.get(service, url, partial(as_page, format, check))

    def get(self, service: Service, url: str, read: Callable[[bytes, str], _Answer]) -> _Answer:
        """`read` is given the reply and a name for it, and raises BadReplyError to have it asked for again."""
        from site_builder.ingest.sources._http import get  # So is urllib3.
        from site_builder.ingest.sources._request import Request

        if service.name in self._throttling:
            raise ThrottledError(Problem(f"{service.name} is turning requests away, so it was not asked", TRY_LATER))
        if service.name in self._free_from:
            time.sleep(max(0, self._free_from[service.name] - time.monotonic()))
        address, asked_gap = Address(url), 0.0
        try:
            answer, asked_gap = get(Request(service, address, self.say), read)
            return answer
        except ShelfError as error:
            if isinstance(error, ThrottledError):
                self._throttling.add(service.name)
            error.problems = tuple(
                one._replace(cause=address.hidden_in(one.cause), file=address.hidden_in(one.file))
                for one in error.problems
            )
            raise
        finally:
            self._free_from[service.name] = time.monotonic() + max(service.gap, asked_gap)
