"""When a request is tried again, and after how long: urllib3's `Retry`, with a service's pace and our messages."""

import re
import time
from contextlib import suppress
from http import HTTPStatus
from typing import Any, Self

from urllib3 import BaseHTTPResponse, Retry, exceptions

from site_builder.ingest.sources._errors import TRY_LATER, BadReplyError, ThrottledError
from site_builder.ingest.sources._request import Request
from site_builder.model.errors import Problem, ShelfError, refusal
from site_builder.text.plural import count_of

REDIRECTS = 5
LONGEST_WAIT_SECONDS = 330
# The seconds to wait before each further try, unless the service asks for more.
_WAITS = (1, 2, 4, 8)
_WAITS_WHEN_UNAVAILABLE = (3, 6, 12, 24, 48)
_WAITS_WHEN_THROTTLED = (*_WAITS_WHEN_UNAVAILABLE, 96, 150)
_TRIES_ON_TIMEOUTS = 3
_PASSING_STATUSES = frozenset((408, 429, *range(500, 600)))
_RATE_LIMIT_RESET = re.compile(r"\b(?:t|reset)=(\d{1,9})")  # The seconds in `RateLimit: "api";r=0;t=55`.


class SlowReplyError(BadReplyError):
    """Raised for a reply that keeps coming, but takes too long. It counts as a time-out."""


class PoliteRetry(Retry):
    """urllib3 calls `increment` after a failure or a redirect, then `sleep` or `sleep_for_retry`, and asks again."""

    request: Request

    @classmethod
    def of(cls, request: Request) -> Self:
        retry = cls(
            total=len(_WAITS_WHEN_THROTTLED),
            allowed_methods=None,  # What is posted is a search too.
            redirect=REDIRECTS,
            status_forcelist=_PASSING_STATUSES.union(request.service.throttles_with),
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
        is_hopeless = len(timeouts) >= _TRIES_ON_TIMEOUTS or self._asked_wait(response) > LONGEST_WAIT_SECONDS
        if is_hopeless or len(retry.history) > len(retry._waits()):
            raise self._giving_up(response, error)
        return retry

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        service, failure = self.request.service, self.history[-1]
        wait = max(self._asked_wait(response), self._waits()[len(self.history) - 1], service.gap)
        cause = self.request.address.hidden_in(_cause(response, failure.error))
        self.request.say(f"{service.name}: {cause}; trying again in {wait:.0f} s.")
        time.sleep(wait)

    def _waits(self) -> tuple[int, ...]:
        statuses = {failure.status for failure in self.history}
        if statuses.intersection(self.request.service.throttles_with):
            return _WAITS_WHEN_THROTTLED
        return _WAITS_WHEN_UNAVAILABLE if HTTPStatus.SERVICE_UNAVAILABLE in statuses else _WAITS

    def sleep_for_retry(self, response: BaseHTTPResponse) -> bool:
        """Comes before a redirect is followed."""
        time.sleep(self.request.service.gap)
        return True

    def _after_redirect(self, response: BaseHTTPResponse) -> Self:
        """A redirect costs no try, and gives none back: the reply knows of the failures that came before it."""
        if not self.redirect:
            raise refusal(f"More than {REDIRECTS} redirects", "Correct the source.", self.request.address.shown)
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
        return int(reset[1]) if reset and response.status == HTTPStatus.TOO_MANY_REQUESTS else 0  # All replies have it.

    def _giving_up(self, response: BaseHTTPResponse | None, error: Exception | None) -> ShelfError:
        tries = count_of(len(self.history) + 1, "time")
        problem = Problem(f"{_cause(response, error)} (tried {tries})", TRY_LATER, self.request.address.shown)
        is_throttled = response is not None and response.status in self.request.service.throttles_with
        return ThrottledError(problem) if is_throttled else ShelfError(problem)


def _is_timeout(error: Exception | None) -> bool:
    if isinstance(error, exceptions.NewConnectionError):  # urllib3 files a refused connection under time-outs.
        return False
    return isinstance(error, (exceptions.TimeoutError, SlowReplyError))


def _cause(response: BaseHTTPResponse | None, error: Exception | None) -> str:
    if response:
        return f"HTTP status {response.status}"
    if isinstance(error, BadReplyError):
        return str(error)
    if isinstance(error, exceptions.ProxyError):
        return "The proxy cannot be reached, or refuses the request"
    if isinstance(error, exceptions.NewConnectionError):
        return "No connection could be made"
    if _is_timeout(error):
        return "The request timed out"
    return f"The connection failed ({type(error).__name__})"
