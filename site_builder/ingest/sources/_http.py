"""Talks HTTP with urllib3: it sends one request, through any proxy, retries politely, and bounds the reply."""

import html
import json
import re
import ssl
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from typing import Any, NamedTuple, Self, TypeVar
from urllib.parse import urlsplit

import urllib3
from urllib3 import BaseHTTPResponse, Retry, exceptions

from site_builder import __version__, limits
from site_builder.biblio import links
from site_builder.errors import Problem, ShelfError, refusal
from site_builder.ingest.sources import _public
from site_builder.ingest.sources._address import Address
from site_builder.ingest.sources._service import (
    ALLOW_PRIVATE,
    TRY_LATER,
    BadReplyError,
    HttpStatusError,
    Reply,
    Service,
    ThrottledError,
)
from site_builder.text.plural import count_of

_HEADERS = {
    "User-Agent": f"Papershelf/{__version__}",
    "Accept": "application/atom+xml, application/rss+xml, application/json, application/xml, */*;q=0.8",
    "Accept-Encoding": "gzip",
}
_REASON_IN_XML = re.compile(r"<(?:summary|ERROR)\b[^>]*>([^<]*)")  # arXiv uses the first, and PubMed the second.
_LONGEST_REASON = 200
_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")
SILENCE_SECONDS = 25.0
WHOLE_REPLY_SECONDS = 120.0
_CHUNK_BYTES = 64 * 1024
_REDIRECTS = 5
_LONGEST_WAIT_SECONDS = 330
# The seconds to wait before each further try, unless the service asks for more.
_WAITS = (1, 2, 4, 8)
_WAITS_WHEN_UNAVAILABLE = (3, 6, 12, 24, 48)
_WAITS_WHEN_THROTTLED = (*_WAITS_WHEN_UNAVAILABLE, 96, 150)
_TRIES_ON_TIMEOUTS = 3
# A request that is not patient has these limits in seconds, and is repeated only if the service did answer.
_BRIEF_CONNECTING, _BRIEF_SILENCE, _BRIEF_WAIT, _BRIEF_REPLY = 4.0, 10.0, 10.0, 30.0
_BRIEF_WAITS = (1,)
_PAGES = "text/html, application/xhtml+xml, */*;q=0.5"
_NO_PAGE = re.compile(r"application/(?!xhtml|xml)|image/|video/|audio/", re.IGNORECASE)
_PASSING_STATUSES = frozenset((408, 429, *range(500, 600)))
_BROKEN_CONNECTION = (exceptions.HTTPError, OSError)
_RATE = re.compile(r"(?P<requests>[1-9]\d{0,8}) in (?P<seconds>\d{1,9})s?")
_RATE_LIMIT_RESET = re.compile(r"\b(?:t|reset)=(\d{1,9})")  # The seconds in `RateLimit: "api";r=0;t=55`.
_CHARSET = re.compile(r""";\s*charset\s*=\s*["']?([\w.:-]{1,40})""", re.IGNORECASE)
_CHECK_CERTIFICATE = (
    "Check the address and this computer's clock. If your network has an authority of its own, name its file in"
    " SSL_CERT_FILE."
)
_Answer = TypeVar("_Answer")


class Request(NamedTuple):
    service: Service
    address: Address
    say: Callable[[str], None]
    asked_for: list[str]  # Each redirect adds its address to the first.
    is_patient: bool
    is_guarded: bool  # Whether only public addresses may be asked.

    @property
    def timeout(self) -> urllib3.Timeout:
        if self.is_patient:
            return urllib3.Timeout(connect=SILENCE_SECONDS, read=SILENCE_SECONDS)
        return urllib3.Timeout(connect=_BRIEF_CONNECTING, read=min(_BRIEF_SILENCE, SILENCE_SECONDS))

    @property
    def form(self) -> str:
        """Return the parameters, if they are too long for this service to take them in the address."""
        parameters = self.address.url.partition("?")[2]
        return parameters if 0 < self.service.longest_query < len(parameters) else ""

    def headers_for(self, url: str) -> dict[str, str]:
        """Return the headers for the request's own address or a redirect's. No other host gets the password."""
        headers = dict(_HEADERS)
        if self.service.is_any_page:
            headers["Accept"] = _PAGES
        if self.form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        if self.address.credentials and _is_same_place(self.address.url, url):
            headers |= urllib3.make_headers(basic_auth=self.address.credentials)
        return headers


def _is_same_place(first: str, redirected: str) -> bool:
    old, new = urlsplit(first), urlsplit(redirected)
    is_made_secure = (old.scheme, old.port, new.scheme, new.port) == ("http", None, "https", None)
    return old.hostname == new.hostname and (is_made_secure or (old.scheme, old.port) == (new.scheme, new.port))


def get(request: Request, read: Callable[[Reply], _Answer]) -> tuple[_Answer, float]:
    """Return what `read` makes of the reply, and the seconds that the service wants between two requests.

    urllib3 retries until the headers are in. A failure after that is charged to the same `Retry` here.
    """
    retry: Retry = _PoliteRetry.of(request)
    while True:
        with _open(request, retry) as reply:
            try:
                return read(_read(reply, request)), _asked_gap(reply)
            except (BadReplyError, *_BROKEN_CONNECTION) as error:
                retry = (reply.retries or retry).increment("GET", request.address.shown, error=error)
        retry = retry.new(redirect=_REDIRECTS)  # The next try starts from the first address again.
        retry.sleep()


def _open(request: Request, retry: Retry) -> BaseHTTPResponse:
    try:
        url = request.address.url
        method, url = ("POST", url.partition("?")[0]) if request.form else ("GET", url)
        return _pool_for(url, request.is_guarded).urlopen(
            method, url, body=request.form or None, retries=retry, preload_content=False, timeout=request.timeout
        )
    except _public.PrivateAddressError:
        remedy = f"If you trust it, give --allow-private or set {ALLOW_PRIVATE}=1."
        raise refusal("This leads to a private address, which was not asked", remedy, request.address.shown) from None
    except _NotWebError as error:
        cause = "Only http and https addresses are followed"
        raise refusal(cause, "Correct the source.", Address(str(error)).shown) from None
    except (ValueError, exceptions.HTTPError):  # The error may quote a part of the password.
        remedy = "Check its host and port, and those of your proxy. Percent-encode any of /?#@ in a password."
        raise refusal("This address cannot be used", remedy, request.address.shown) from None


def _read(reply: BaseHTTPResponse, request: Request) -> Reply:
    if reply.status != HTTPStatus.OK:
        reason = ""
        with suppress(*_BROKEN_CONNECTION, BadReplyError):
            reason = _reason_in(_whole(reply, request)) if reply.status == HTTPStatus.BAD_REQUEST else ""
        raise HttpStatusError(reply.status, reason, request.address.shown)
    charset = _CHARSET.search(reply.headers.get("Content-Type", ""))
    is_unwanted = request.service.is_any_page and _NO_PAGE.match(reply.headers.get("Content-Type", ""))
    body = b"" if is_unwanted else request.address.taken_out_of(_whole(reply, request))
    return Reply(body, request.address, request.asked_for[-1].partition("?")[0], charset[1] if charset else "")


def _whole(reply: BaseHTTPResponse, request: Request) -> bytes:
    """A reply is unpacked piece by piece, so the size limit also holds for a compressed one."""
    body = bytearray()
    deadline = time.monotonic() + (WHOLE_REPLY_SECONDS if request.is_patient else _BRIEF_REPLY)
    while chunk := reply.read1(_CHUNK_BYTES, decode_content=True):
        body += chunk
        if len(body) > limits.REPLY_BYTES:
            megabytes = limits.REPLY_BYTES // limits.MB
            raise refusal(f"The reply is over the size limit of {megabytes} MB", TRY_LATER, request.address.shown)
        if time.monotonic() > deadline:
            raise _SlowReplyError("The reply was too slow")
    return bytes(body)


def _asked_gap(reply: BaseHTTPResponse) -> float:
    """Crossref states its rate in each reply."""
    requests, interval = (reply.headers.get(f"X-Rate-Limit-{part}") for part in ("Limit", "Interval"))
    rate = _RATE.fullmatch(f"{requests} in {interval}")
    return min(int(rate["seconds"]) / int(rate["requests"]), _LONGEST_WAIT_SECONDS) if rate else 0


class _NotWebError(Exception):
    """Raised, with the address, for one that is not http or https."""


class _Pool(urllib3.PoolManager):
    def urlopen(self, method: str, url: str, redirect: bool = True, **options: Any) -> BaseHTTPResponse:  # type: ignore[override]
        """urllib3 also comes here with the target of each redirect, which may need another proxy or none."""
        request = options["retries"].request
        pool = _pool_for(url, request.is_guarded)
        if pool is not self:
            return pool.urlopen(method, url, redirect, **options)
        if request.is_guarded and self.proxy:
            _public.check_for_a_proxy((urllib3.util.parse_url(url).host or "").strip("[]"))
        request.asked_for.append(url)
        options["headers"] = request.headers_for(url)
        return super().urlopen(method, url, redirect, **options)


class _ProxyPool(_Pool, urllib3.ProxyManager):
    pass


def _pool_for(url: str, is_guarded: bool) -> urllib3.PoolManager:
    if not links.is_web_url(url):
        raise _NotWebError(url)
    parts = urlsplit(url)
    host = parts.hostname or ""
    if host in _THIS_MACHINE or urllib.request.proxy_bypass(host):
        return _pool(None, is_guarded)
    return _pool(urllib.request.getproxies().get(parts.scheme), is_guarded)


@cache
def _pool(proxy: str | None, is_guarded: bool) -> urllib3.PoolManager:
    if not proxy:
        pool = _Pool()
        if is_guarded:
            pool.pool_classes_by_scheme = _public.POOLS
        return pool
    address = Address(proxy if "://" in proxy else f"http://{proxy}")  # curl too assumes http.
    headers = urllib3.make_headers(proxy_basic_auth=address.credentials) if address.credentials else {}
    return _ProxyPool(address.url, proxy_headers=headers)


class _SlowReplyError(BadReplyError):
    """Raised for a reply that keeps coming, but takes too long. It counts as a time-out."""


class _PoliteRetry(Retry):
    """urllib3 calls `increment` after a failure or a redirect, then `sleep` or `sleep_for_retry`, and asks again."""

    request: Request

    @classmethod
    def of(cls, request: Request) -> Self:
        retry = cls(
            total=len(_WAITS_WHEN_THROTTLED),
            allowed_methods=None,  # What is posted is a search too.
            redirect=_REDIRECTS,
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
            response.close()  # Otherwise urllib3 would read the body to its end, however large or slow.
            if response.get_redirect_location():
                return self._after_redirect(response)
        if bad := _bad_certificate(error):
            cause = f"The server's certificate cannot be trusted ({bad.verify_message.rstrip('.')})"
            raise refusal(cause, _CHECK_CERTIFICATE, self.request.address.shown)
        try:
            retry = super().increment(method, url, response, error)
        except exceptions.MaxRetryError:
            raise self._giving_up(response, error) from None
        timeouts = [failure for failure in retry.history if _is_timeout(failure.error)]
        is_hopeless = len(timeouts) >= _TRIES_ON_TIMEOUTS or self._asked_wait(response) > _LONGEST_WAIT_SECONDS
        if not self.request.is_patient:
            has_answered = response or (isinstance(error, BadReplyError) and not timeouts)
            is_hopeless = not has_answered or self._asked_wait(response) > _BRIEF_WAIT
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
        if not self.request.is_patient:
            return _BRIEF_WAITS
        statuses = {failure.status for failure in self.history}
        if statuses.intersection(self.request.service.throttles_with):
            return _WAITS_WHEN_THROTTLED
        return _WAITS_WHEN_UNAVAILABLE if HTTPStatus.SERVICE_UNAVAILABLE in statuses else _WAITS

    def sleep_for_retry(self, response: BaseHTTPResponse) -> bool:
        """urllib3 calls this before it follows a redirect."""
        time.sleep(self.request.service.gap)
        return True

    def _after_redirect(self, response: BaseHTTPResponse) -> Self:
        """A redirect costs no try, and gives none back: the reply knows of the failures that came before it."""
        if not self.redirect:
            raise refusal(f"More than {_REDIRECTS} redirects", "Correct the source.", self.request.address.shown)
        so_far = response.retries or self
        return self.new(redirect=self.redirect - 1, total=so_far.total, history=so_far.history)

    def _asked_wait(self, response: BaseHTTPResponse | None) -> float:
        """Return the seconds that the service asks us to wait, or 0."""
        if not response:
            return 0
        with suppress(exceptions.InvalidHeader, ValueError):
            if seconds := self.get_retry_after(response):
                return seconds
        reset = _RATE_LIMIT_RESET.search(response.headers.get("RateLimit", ""))
        return int(reset[1]) if reset and response.status == HTTPStatus.TOO_MANY_REQUESTS else 0  # All replies have it.

    def _giving_up(self, response: BaseHTTPResponse | None, error: Exception | None) -> ShelfError:
        tries = f" (tried {count_of(len(self.history) + 1, 'time')})" if self.history or self.request.is_patient else ""
        problem = Problem(f"{_cause(response, error)}{tries}", TRY_LATER, self.request.address.shown)
        is_throttled = response is not None and response.status in self.request.service.throttles_with
        return ThrottledError(problem) if is_throttled else ShelfError(problem)


def _bad_certificate(error: BaseException | None) -> ssl.SSLCertVerificationError | None:
    """Find a certificate's error, which urllib3 wraps in one of its own, or in two behind a proxy."""
    if error is None or isinstance(error, ssl.SSLCertVerificationError):
        return error
    return _bad_certificate(next((one for one in error.args if isinstance(one, BaseException)), None))


def _is_timeout(error: Exception | None) -> bool:
    if isinstance(error, exceptions.NewConnectionError):  # urllib3 files a refused connection under time-outs.
        return False
    return isinstance(error, (exceptions.TimeoutError, _SlowReplyError))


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


def _reason_in(body: bytes) -> str:
    """Return the service's own words for why it rejects a request, or ""."""
    text = body.decode(errors="replace").strip()
    if found := _REASON_IN_XML.search(text):
        text = html.unescape(found[1])
    with suppress(ValueError, RecursionError):
        text = _message_in(json.loads(text))
    words = " ".join(text.split())
    # A longer text is a page for people. Cutting it could also leave half a key, which would not be found and hidden.
    return words if len(words) <= _LONGEST_REASON and not words.startswith("<") else ""


def _message_in(value: object) -> str:
    if isinstance(value, dict):
        return _message_in(value.get("error") or value.get("message"))
    if isinstance(value, list):
        return "; ".join(map(_message_in, value))
    return value if isinstance(value, str) else ""
