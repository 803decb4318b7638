"""One reply of a service, bounded in size and time, and read as a dump."""

import time
from collections.abc import Callable
from http import HTTPStatus

import urllib3

from site_builder.ingest.read import NewDump, ReadOptions, read_dump
from site_builder.ingest.readers.base import NotADumpError
from site_builder.ingest.sources._base import Service, without_password
from site_builder.ingest.sources._client import BadReplyError, CheckPage, HttpStatusError
from site_builder.ingest.sources._proxies import NotWebError, pool_for
from site_builder.ingest.sources._retry import REDIRECTS, TRY_LATER, PoliteRetry, Request, SlowReplyError
from site_builder.model import limits
from site_builder.model.errors import refusal

SILENCE_SECONDS = 25.0
WHOLE_REPLY_SECONDS = 120.0
_CHUNK_BYTES = 64 * 1024
_SHOWN_URL_CHARS = 140


def get_page(service: Service, url: str, format: str, check: CheckPage | None, say: Callable[[str], None]) -> NewDump:
    """urllib3 retries until the headers are in. A failure after that is charged to the same `Retry` here."""
    name = _shown(url)
    retry: urllib3.Retry = PoliteRetry.of(Request(service, name, say))
    while True:
        reply = _open(url, retry)
        try:
            page = _read(_body(reply, name), name, format)
            if check:
                check(page)
            return page
        except (BadReplyError, urllib3.exceptions.HTTPError, OSError) as error:
            retry = (reply.retries or retry).increment("GET", url, error=error)
            retry = retry.new(redirect=REDIRECTS)  # The next try starts from the first address again.
            retry.sleep()


def _open(url: str, retry: urllib3.Retry) -> urllib3.BaseHTTPResponse:
    try:
        return pool_for(url).request("GET", url, retries=retry, preload_content=False, timeout=SILENCE_SECONDS)
    except NotWebError as error:
        raise refusal("Only http and https addresses are followed", "Correct the source.", _shown(str(error))) from None
    except (ValueError, urllib3.exceptions.HTTPError) as error:
        cause = f"This address cannot be used ({without_password(str(error))})"
        raise refusal(cause, "Correct the source.", _shown(url)) from None


def _body(reply: urllib3.BaseHTTPResponse, name: str) -> bytes:
    """It is unpacked piece by piece, so the size limit also holds for a compressed reply."""
    body = bytearray()
    deadline = time.monotonic() + WHOLE_REPLY_SECONDS
    with reply:
        if reply.status != HTTPStatus.OK:
            raise HttpStatusError(reply.status, name)
        while chunk := reply.read1(_CHUNK_BYTES, decode_content=True):
            body += chunk
            if len(body) > limits.REPLY_BYTES:
                megabytes = limits.REPLY_BYTES // limits.MB
                raise refusal(f"The reply is over the size limit of {megabytes} MB", TRY_LATER, name)
            if time.monotonic() > deadline:
                raise SlowReplyError("The reply was too slow")
    return bytes(body)


def _read(body: bytes, name: str, format: str) -> NewDump:
    try:
        page = read_dump(body, name, ReadOptions(format))
    except NotADumpError as error:
        raise BadReplyError(f"The reply cannot be read ({error.problems[0].cause})") from None
    if page.is_cut:
        raise BadReplyError("The reply was cut off")
    return page


def _shown(url: str) -> str:
    """Without a password, and short enough for a message."""
    url = without_password(url)
    return url if len(url) <= _SHOWN_URL_CHARS else f"{url[:_SHOWN_URL_CHARS]}…"
