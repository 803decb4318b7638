"""Posts JSON to a webhook, whose address is the secret, as fast as the service allows."""

import json
import os
import re
import time
import urllib.request
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import unquote

import urllib3
from urllib3.util import Url, parse_url

from site_builder import __version__
from site_builder.deliver._channel import SILENCE_SECONDS, TRY_AGAIN, broken_connection
from site_builder.errors import ShelfError, refusal
from site_builder.text.hosts import is_loopback

_TRIES = 8
_LONGEST_WAIT_SECONDS = 300
_REPLY_BYTES = 4096
_ERROR_NAME = re.compile(rb"[a-z]{2,12}(?:_[a-z]{2,12}){1,5}")  # `channel_is_archived`


@dataclass
class Webhook:
    variable: str
    gap: float  # The seconds between two messages.
    parameter: str = ""  # It is added to the address.
    agent: str = f"Papershelf/{__version__}"
    remedies: Mapping[int, str] = field(default_factory=dict)  # They go by the `code` in the service's reply.
    _ready_at: float = 0

    def address(self) -> Url:
        with suppress(ValueError):
            url = parse_url(os.environ[self.variable].strip())
            if url.host and (url.scheme == "https" or (url.scheme == "http" and is_loopback(url.host))):
                name = self.parameter.partition("=")[0]
                others = [pair for pair in (url.query or "").split("&") if pair.partition("=")[0] != name]
                return url._replace(query="&".join(filter(None, (*others, self.parameter))) or None)
        raise refusal(f"{self.variable} is no https address", "Set it to the whole address of the webhook.")

    def post(self, payload: object, say: Callable[[str], None]) -> None:
        """Only a rate limit is waited for. After any other failure the message may have arrived after all."""
        for tries_left in reversed(range(_TRIES)):
            time.sleep(max(self._ready_at - time.monotonic(), 0))
            reply, body = self._request(json.dumps(payload).encode())
            wait = _asked_wait(reply, body)
            self._ready_at = time.monotonic() + max(wait if wait <= _LONGEST_WAIT_SECONDS else 0, self.gap)
            if HTTPStatus.OK <= reply.status < HTTPStatus.MULTIPLE_CHOICES and not body.lstrip().startswith(b"<"):
                return
            if reply.status != HTTPStatus.TOO_MANY_REQUESTS or wait > _LONGEST_WAIT_SECONDS or not tries_left:
                raise self._refusal(reply.status, body)
            say(f"The webhook asks for a pause; trying again in {max(wait, self.gap):.0f} s.")

    def _request(self, data: bytes) -> tuple[urllib3.BaseHTTPResponse, bytes]:
        url, headers = self.address(), {"Content-Type": "application/json", "User-Agent": self.agent}
        try:
            with _pool_for(url) as pool:
                options = {"timeout": SILENCE_SECONDS, "retries": False, "preload_content": False}
                reply = pool.urlopen("POST", url.url, redirect=False, body=data, headers=headers, **options)
                with reply:
                    return reply, reply.read(_REPLY_BYTES)
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise broken_connection(error, self.variable) from None

    def _refusal(self, status: int, body: bytes) -> ShelfError:
        """A reply may quote the address, so only an error's name or number is passed on."""
        code = int(_number_in(body, "code"))
        name = body.decode() if _ERROR_NAME.fullmatch(body) and body.decode() not in self.address().url else ""
        reason = f" ({name or f'error {code}'})" if name or code else ""
        if status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return refusal(f"The webhook is busy: HTTP status {status}{reason}", TRY_AGAIN)
        remedy = self.remedies.get(
            code, f"Check that {self.variable} is the whole address of a webhook that is in use."
        )
        return refusal(f"The webhook did not take a message: HTTP status {status}{reason}", remedy)


def _pool_for(url: Url) -> urllib3.PoolManager:
    host, proxy = url.host or "", urllib.request.getproxies().get("https")
    if not proxy or is_loopback(host) or urllib.request.proxy_bypass(host):
        return urllib3.PoolManager()
    address = parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=unquote(address.auth)) if address.auth else {}
    return urllib3.ProxyManager(address._replace(auth=None).url, proxy_headers=login)


def _asked_wait(reply: urllib3.BaseHTTPResponse, body: bytes) -> float:
    """Return the seconds to wait after a 429, or after the last message that the limit allows."""
    waits = [_number_in(body, "retry_after"), _number(reply.headers.get("Retry-After"))]
    if reply.headers.get("X-RateLimit-Remaining") == "0":
        waits.append(_number(reply.headers.get("X-RateLimit-Reset-After")))
    return max(waits)


def _number_in(body: bytes, key: str) -> float:
    with suppress(ValueError, AttributeError, RecursionError):
        return _number(json.loads(body).get(key))
    return 0


def _number(value: object) -> float:
    return float(str(value)) if re.fullmatch(r"[0-9]{1,8}(?:\.[0-9]+)?", str(value)) else 0
