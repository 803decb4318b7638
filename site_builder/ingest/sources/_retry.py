"""When a request is tried again, and after how long: urllib3's `Retry`, with a service's pace and our messages."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, Self

from urllib3 import BaseHTTPResponse, Retry, exceptions

from site_builder.ingest.sources._base import Service
from site_builder.ingest.sources._client import BadReplyError
from site_builder.model.errors import ShelfError, refusal
from site_builder.text.plural import count_of

REDIRECTS = 5
TRY_LATER = "Nothing from this source was stored; try again later."
_TRIES = 5
_TRIES_ON_TIMEOUTS = 3
_LONGEST_WAIT_SECONDS = 330
_PASSING_STATUSES = frozenset((408, 429, *range(500, 600)))
_RATE_LIMIT_RESET = re.compile(r"\b(?:t|reset)=(\d{1,9})")  # The seconds in `RateLimit: "api";r=0;t=55`.


class SlowReplyError(BadReplyError):
    """Raised for a reply that keeps coming, but takes too long. It counts as a time-out."""


class Request(NamedTuple):
    """What the pace and the messages of a retry depend on."""

    service: Service
    shown_url: str
    say: Callable[[str], None]


class PoliteRetry(Retry):
    """urllib3 calls `increment` after a failure or a redirect, then `sleep` or `sleep_for_retry`, and asks again."""

    request: Request

    @classmethod
    def of(cls, request: Request) -> Self:
        retry = cls(
            total=_TRIES - 1,
            redirect=REDIRECTS,
            status_forcelist=_PASSING_STATUSES,
            backoff_factor=1,
            respect_retry_after_header=False,  # `sleep` does, and this would also retry a 413.
        )
        retry.request = request
        return retry

    def new(self, **changes: Any) -> Self:
        retry = super().new(**changes)
        retry.request = self.request
        return retry

    def increment(
        self,
        method: str | None = None,
        url: str | None = None,
        response: BaseHTTPResponse | None = None,
        error: Exception | None = None,
        _pool: object = None,
        _stacktrace: object = None,
    ) -> Self:
        if response:
            response.close()  # Or urllib3 would read the body to its end, however large or slow.
            if response.get_redirect_location():
                return self._after_redirect(response)
        try:
            retry = super().increment(method, url, response, error)
        except exceptions.MaxRetryError:
            raise self._giving_up(response, error) from None
        timeouts = [failure for failure in retry.history if _is_timeout(failure.error)]
        if len(timeouts) >= _TRIES_ON_TIMEOUTS or self._asked_wait(response) > _LONGEST_WAIT_SECONDS:
            raise self._giving_up(response, error)
        return retry

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        service, failure = self.request.service, self.history[-1]
        wait = max(self._asked_wait(response), self.get_backoff_time(), service.gap)
        self.request.say(f"{service.name}: {_cause(response, failure.error)}; trying again in {wait:.0f} s.")
        time.sleep(wait)

    def sleep_for_retry(self, response: BaseHTTPResponse) -> bool:
        """Comes before a redirect is followed."""
        time.sleep(self.request.service.gap)
        return True

    def _after_redirect(self, response: BaseHTTPResponse) -> Self:
        """A redirect costs no try, and gives none back: the reply knows of the failures that came before it."""
        if not self.redirect:
            raise refusal(f"More than {REDIRECTS} redirects", "Correct the source.", self.request.shown_url)
        so_far = response.retries or self
        return self.new(redirect=self.redirect - 1, total=so_far.total, history=so_far.history)

    def _asked_wait(self, response: BaseHTTPResponse | None) -> float:
        """The seconds that the service asks us to wait, or 0."""
        if not response:
            return 0
        with suppress(exceptions.InvalidHeader, ValueError):
            if seconds := self.get_retry_after(response):
                return seconds
        reset = _RATE_LIMIT_RESET.search(response.headers.get("RateLimit", ""))
        return int(reset[1]) if reset else 0

    def _giving_up(self, response: BaseHTTPResponse | None, error: Exception | None) -> ShelfError:
        tries = count_of(len(self.history) + 1, "time")
        return refusal(f"{_cause(response, error)} (tried {tries})", TRY_LATER, self.request.shown_url)


def _is_timeout(error: Exception | None) -> bool:
    if isinstance(error, exceptions.NewConnectionError):  # urllib3 files a refused connection under time-outs.
        return False
    return isinstance(error, (exceptions.TimeoutError, SlowReplyError))


def _cause(response: BaseHTTPResponse | None, error: Exception | None) -> str:
    if response:
        return f"HTTP status {response.status}"
    if isinstance(error, BadReplyError):
        return str(error)
    if isinstance(error, exceptions.NewConnectionError):
        return "No connection could be made"
    if _is_timeout(error):
        return "The request timed out"
    return f"The connection failed ({type(error).__name__})"
