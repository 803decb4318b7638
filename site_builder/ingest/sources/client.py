"""Polite, bounded HTTP: paced, retried, capped in size and time, and never anything but http(s)."""

import email.utils
import re
import time
import urllib.request
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

import urllib3

from site_builder import __version__
from site_builder.ingest.read import NewDump, ReadOptions, read_dump
from site_builder.ingest.readers.base import NotADumpError
from site_builder.model import limits
from site_builder.model.errors import ShelfError, refusal
from site_builder.text import links

ATTEMPTS = 5
TIMEOUT_SECONDS = 25.0
_TIMEOUTS_BORNE = 3
_WHOLE_REPLY_SECONDS = 120
_LONGEST_WAIT_SECONDS = 330
_REDIRECTS = 5
_LATER = "Nothing from this source was stored; try again later."


class Service(NamedTuple):
    name: str
    gap: float  # Seconds between two requests.


class HttpStatusError(ShelfError):
    """The service has said no, and would again."""

    status = 0


class _PassingError(Exception):
    def __init__(self, cause: str, wait: float = 0, timed_out: bool = False) -> None:
        self.cause, self.wait, self.timed_out = cause, wait, timed_out


def sleep(seconds: float) -> None:
    time.sleep(seconds)


class Client:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._pools: dict[str, urllib3.PoolManager] = {}
        self._last_request: dict[str, float] = {}

    def dump(
        self, service: Service, url: str, format: str = "", flaw: Callable[[NewDump], str] = lambda _: ""
    ) -> NewDump:
        """The papers in a reply. `flaw` names what is wrong with a reply that is worth asking for again."""
        timeouts = 0
        for attempt in range(1, ATTEMPTS + 1):
            try:
                dump = read_dump(self._get(service, url), _shown(url), ReadOptions(format))
                if cause := "The reply was cut off" if dump.is_cut else flaw(dump):
                    raise _PassingError(cause)
                return dump
            except NotADumpError as error:
                failure = _PassingError(f"The reply cannot be read ({error.problems[0].cause})")
            except _PassingError as error:
                failure = error
            timeouts += failure.timed_out
            if attempt == ATTEMPTS or timeouts == _TIMEOUTS_BORNE or failure.wait > _LONGEST_WAIT_SECONDS:
                break
            wait = max(failure.wait, 2 ** (attempt - 1), service.gap)
            self._say(f"{service.name}: {failure.cause}; trying again in {wait:.0f} s.")
            sleep(wait)
        raise refusal(f"{failure.cause} (tried {attempt} time{'s' * (attempt > 1)})", _LATER, _shown(url))

    def _pool(self, url: str) -> urllib3.PoolManager:
        parts = urlsplit(url)
        is_direct = parts.hostname in ("127.0.0.1", "localhost", "::1") or urllib.request.proxy_bypass(
            parts.hostname or ""
        )
        proxy = "" if is_direct else urllib.request.getproxies().get(parts.scheme, "")
        if proxy not in self._pools:
            self._pools[proxy] = urllib3.ProxyManager(proxy) if proxy else urllib3.PoolManager()
        return self._pools[proxy]

    def _get(self, service: Service, url: str) -> bytes:
        for _ in range(_REDIRECTS + 1):
            if not links.is_web_url(url):
                raise refusal("Only http and https addresses are followed", "Correct the source.", _shown(url))
            if service.name in self._last_request:
                sleep(max(0, self._last_request[service.name] + service.gap - time.monotonic()))
            try:
                reply = self._request(url)
            finally:
                self._last_request[service.name] = time.monotonic()
            if isinstance(reply, bytes):
                return reply
            url = reply
        raise refusal(f"More than {_REDIRECTS} redirects", "Correct the source.", _shown(url))

    def _request(self, url: str) -> bytes | str:
        """The body, or the address that the reply redirects to."""
        headers = {"User-Agent": f"Papershelf/{__version__}", "Accept-Encoding": "gzip"}
        try:
            reply = self._pool(url).request(
                "GET",
                url,
                headers=headers,
                retries=False,
                redirect=False,
                preload_content=False,
                timeout=TIMEOUT_SECONDS,
            )
            with reply:
                if location := reply.get_redirect_location():
                    return urljoin(url, location)
                if reply.status in (408, 429) or reply.status >= 500:
                    raise _PassingError(f"HTTP status {reply.status}", _asked_wait(reply))
                if reply.status != 200:
                    error = HttpStatusError(
                        *refusal(f"HTTP status {reply.status}", "Check the source.", _shown(url)).problems
                    )
                    error.status = reply.status
                    raise error
                return _body(reply, url)
        except ValueError as error:
            raise refusal(f"This address cannot be used ({error})", "Correct the source.", _shown(url)) from None
        except urllib3.exceptions.NewConnectionError:
            raise _PassingError("No connection could be made") from None
        except urllib3.exceptions.TimeoutError:
            raise _PassingError("The request timed out", timed_out=True) from None
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise _PassingError(f"The connection failed ({type(error).__name__})") from None


def _body(reply: urllib3.BaseHTTPResponse, url: str) -> bytes:
    body, deadline = bytearray(), time.monotonic() + _WHOLE_REPLY_SECONDS
    while chunk := reply.read1(1 << 16, decode_content=True):
        body += chunk
        if len(body) > limits.REPLY_BYTES:
            raise refusal(
                f"The reply is over the size limit of {limits.REPLY_BYTES // limits.MB} MB", _LATER, _shown(url)
            )
        if time.monotonic() > deadline:
            raise _PassingError("The reply was too slow", timed_out=True)
    return bytes(body)


def _asked_wait(reply: urllib3.BaseHTTPResponse) -> float:
    after = reply.headers.get("Retry-After", "").strip()
    if seconds := re.fullmatch(r"(\d{1,9})", after) or re.search(
        r"\b(?:t|reset)=(\d{1,9})", reply.headers.get("RateLimit", "")
    ):
        return float(seconds[1])
    moment = email.utils.parsedate_tz(after)
    return email.utils.mktime_tz(moment) - time.time() if moment else 0


def _shown(url: str) -> str:
    """Without a password, and short enough for a message."""
    url = re.sub(r"//[^/@]*@", "//", url)
    return url if len(url) <= 140 else f"{url[:140]}…"
