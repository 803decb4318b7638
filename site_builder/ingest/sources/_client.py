"""A source asks its service for pages of papers through the client."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import unquote

from site_builder.biblio import credentials
from site_builder.errors import Problem, ShelfError, refusal
from site_builder.ingest.sources._address import Address
from site_builder.ingest.sources._service import TRY_LATER, BadReplyError, Reply, Service, ThrottledError
from site_builder.model.dump import Entry
from site_builder.model.fields import with_texts_changed
from site_builder.runtime.decoding import stated_encoding

if TYPE_CHECKING:
    from site_builder.ingest.read.dump import NewDump
    from site_builder.store.maps import Maps

# Where packets get lost, each request fails only after a while. So many of those in a row mean that all would.
_SILENCES_WHEN_OFFLINE, _SLOW_FAILURE_SECONDS = 2, 3.5
_Answer = TypeVar("_Answer")
CheckPage = Callable[["NewDump"], None]
"""Raises BadReplyError for a page that can be read, and yet is wrong."""


class Client:
    """Keeps the gap between requests to each service, over all the queries of a command."""

    def __init__(
        self,
        say: Callable[[str], None],
        settings: Mapping[str, str],
        services: Sequence[Service],
        *,
        is_patient: bool,
        allow_private: bool,
    ) -> None:
        """A client that is not patient gives up within seconds, since someone is waiting for it."""
        self.say = say
        self._is_patient, self._allow_private = is_patient, allow_private
        self._silences = 0
        self.settings = settings  # The value of each TextSetting, by its key. One that is not given is empty.
        self.services = services
        self.maps: Maps = {}  # The owner's choices from `ingest --map` hold for replies too.
        self._free_from: dict[str, float] = {}
        self._throttling: set[str] = set()

    def page(self, service: Service, url: str, format: str = "", check: CheckPage | None = None) -> "NewDump":
        """Return the reply, read as a dump. Without a format, it is recognised."""
        return self.get(service, url, partial(as_page, format, check, maps=self.maps))

    def get(self, service: Service, url: str, read: Callable[[Reply], _Answer]) -> _Answer:
        """`read` raises BadReplyError to have it asked for again."""
        from site_builder.ingest.sources._http import Request, get  # urllib3 is slow to import.

        if service.name in self._throttling:
            raise ThrottledError(Problem(f"{service.name} is turning requests away, so it was not asked", TRY_LATER))
        if self._silences >= _SILENCES_WHEN_OFFLINE and not self._is_patient:
            raise refusal("The network seems to be down, so no more was asked", TRY_LATER)
        if service.name in self._free_from:
            time.sleep(max(0, self._free_from[service.name] - time.monotonic()))
        address, asked_gap, started = Address(url), 0.0, time.monotonic()
        is_patient = self._is_patient and not service.is_any_page
        is_guarded = service.is_any_page and not self._allow_private
        try:
            answer, asked_gap = get(Request(service, address, self.say, [], is_patient, is_guarded), read)
            self._silences = 0
            return answer
        except ShelfError as error:
            self._silences += time.monotonic() - started >= _SLOW_FAILURE_SECONDS
            if isinstance(error, ThrottledError):
                self._throttling.add(service.name)
            error.problems = tuple(
                one._replace(cause=address.hidden_in(one.cause), file=address.hidden_in(one.file))
                for one in error.problems
            )
            raise
        finally:
            self._free_from[service.name] = time.monotonic() + max(service.gap, asked_gap)


def as_page(format: str, check: CheckPage | None, reply: Reply, maps: "Maps | None" = None) -> "NewDump":
    # The readers are slow to import, and every command imports this file.
    from site_builder.ingest.formats.base import NotADumpError
    from site_builder.ingest.read.dump import ReadOptions, read_dump

    options = ReadOptions(
        format, encoding=stated_encoding(reply.body, reply.charset), address=reply.url, maps=maps or {}
    )
    try:
        page = read_dump(reply.body, reply.asked.shown, options)
    except NotADumpError as error:
        raise BadReplyError(f"The reply cannot be read ({error.problems[0].cause})") from None
    if page.is_cut:
        raise BadReplyError("The reply was cut off")
    if check:
        check(page)
    return _without_secrets(page, reply.asked.secrets)


def _without_secrets(page: "NewDump", secrets: Collection[str]) -> "NewDump":
    """Remove the address's own secrets, where one is a whole parameter of a link or a whole part of its path."""
    if not secrets:
        return page

    def out_of_link(link: str) -> str:
        path, mark, rest = credentials.without_parameters(link, secrets.__contains__).partition("?")
        return "/".join(part for part in path.split("/") if unquote(part) not in secrets) + mark + rest

    def out_of_entry(entry: Entry) -> Entry:
        facts = with_texts_changed(entry.facts, partial(credentials.with_links_changed, change=out_of_link))
        return entry._replace(facts=facts, key="" if any(secret in entry.key for secret in secrets) else entry.key)

    return page._replace(entries=list(map(out_of_entry, page.entries)))
