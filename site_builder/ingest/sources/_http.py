"""One reply of a service, bounded in size and time."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import TypeVar

import urllib3

from site_builder.ingest.sources._address import Address
from site_builder.ingest.sources._errors import TRY_LATER, BadReplyError, HttpStatusError
from site_builder.ingest.sources._proxies import NotWebError, pool_for
from site_builder.ingest.sources._replies import reason_in
from site_builder.ingest.sources._request import Request
from site_builder.ingest.sources._retry import LONGEST_WAIT_SECONDS, REDIRECTS, PoliteRetry, SlowReplyError
from site_builder.model import limits
from site_builder.model.errors import refusal

SILENCE_SECONDS = 25.0
WHOLE_REPLY_SECONDS = 120.0
_CHUNK_BYTES = 64 * 1024
_RATE = re.compile(r"(?P<requests>[1-9]\d{0,8}) in (?P<seconds>\d{1,9})s?")
_BROKEN_CONNECTION = (urllib3.exceptions.HTTPError, OSError)

_Answer = TypeVar("_Answer")


def get(request: Request, read: Callable[[bytes, str], _Answer]) -> tuple[_Answer, float]:
    """What `read` makes of the reply, and the seconds that the service wants between two requests.

    urllib3 retries until the headers are in. A failure after that is charged to the same `Retry` here.
    """
    retry: urllib3.Retry = PoliteRetry.of(request)
    while True:
        with _open(request, retry) as reply:
            try:
                return read(_body(reply, request), request.address.shown), _asked_gap(reply)
            except (BadReplyError, *_BROKEN_CONNECTION) as error:
                retry = (reply.retries or retry).increment("GET", request.address.shown, error=error)
        retry = retry.new(redirect=REDIRECTS)  # The next try starts from the first address again.
        retry.sleep()


def _open(request: Request, retry: urllib3.Retry) -> urllib3.BaseHTTPResponse:
    try:
        url = request.address.url
        method, url = ("POST", url.partition("?")[0]) if request.form else ("GET", url)
        return pool_for(url).urlopen(
            method, url, body=request.form or None, retries=retry, preload_content=False, timeout=SILENCE_SECONDS
        )
    except NotWebError as error:
        cause = "Only http and https addresses are followed"
        raise refusal(cause, "Correct the source.", Address(str(error)).shown) from None
    except (ValueError, urllib3.exceptions.HTTPError):  # Its words may quote a part of the password.
        remedy = "Check its host and port, and those of your proxy. Percent-encode any of /?#@ in a password."
        raise refusal("This address cannot be used", remedy, request.address.shown) from None


def _body(reply: urllib3.BaseHTTPResponse, request: Request) -> bytes:
    if reply.status != HTTPStatus.OK:
        reason = ""
        with suppress(*_BROKEN_CONNECTION, BadReplyError):
            reason = reason_in(_whole(reply, request)) if reply.status == HTTPStatus.BAD_REQUEST else ""
        raise HttpStatusError(reply.status, reason, request.address.shown)
    return request.address.taken_out_of(_whole(reply, request))


def _whole(reply: urllib3.BaseHTTPResponse, request: Request) -> bytes:
    """It is unpacked piece by piece, so the size limit also holds for a compressed reply."""
    body = bytearray()
    deadline = time.monotonic() + WHOLE_REPLY_SECONDS
    while chunk := reply.read1(_CHUNK_BYTES, decode_content=True):
        body += chunk
        if len(body) > limits.REPLY_BYTES:
            megabytes = limits.REPLY_BYTES // limits.MB
            raise refusal(f"The reply is over the size limit of {megabytes} MB", TRY_LATER, request.address.shown)
        if time.monotonic() > deadline:
            raise SlowReplyError("The reply was too slow")
    return bytes(body)


def _asked_gap(reply: urllib3.BaseHTTPResponse) -> float:
    """Crossref states its rate in each reply."""
    requests, interval = (reply.headers.get(f"X-Rate-Limit-{part}") for part in ("Limit", "Interval"))
    rate = _RATE.fullmatch(f"{requests} in {interval}")
    return min(int(rate["seconds"]) / int(rate["requests"]), LONGEST_WAIT_SECONDS) if rate else 0
