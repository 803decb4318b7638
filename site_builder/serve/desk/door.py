"""The desk changes the owner's files, so it answers this machine alone, and takes orders only from its own page."""

import hmac
import json
import secrets
from collections.abc import Mapping
from email.message import Message
from http import HTTPStatus
from io import BufferedIOBase
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import msgspec

from site_builder import limits
from site_builder.errors import explain, refusal
from site_builder.serve import additions
from site_builder.serve.desk.actions import AnyAction, Clerk
from site_builder.serve.desk.views import AnyView, Views
from site_builder.serve.preview import Preview
from site_builder.store.settings.language import Language
from site_builder.text.hosts import is_loopback

DESK = "desk/"
_ALWAYS_THE_DESK = f"{additions.PREFIX}{DESK}"  # A site may have a page of its own at desk/.
_ACT, _VIEW, _MAIL = (f"{additions.PREFIX}{name}" for name in ("act", "view", "mail/"))
_SET_BY_PROXIES = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")
# The site's own pages share the desk's origin and may run anyone's scripts, so they get no handle on its window.
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
}
_MAIL_HEADERS = {"Content-Security-Policy": "script-src 'none'"}


class Request(NamedTuple):
    method: str
    path: str
    headers: Message
    client: str
    body: BufferedIOBase


class Reply(NamedTuple):
    status: HTTPStatus
    body: bytes
    kind: str = "text/plain; charset=utf-8"
    headers: Mapping[str, str] = {}


class Door:
    def __init__(self, preview: Preview) -> None:
        self.language = Language()  # The desk's scripts are sent in that of its page.
        self._preview, self._clerk, self._views = preview, Clerk(preview), Views(preview)
        self._token = secrets.token_urlsafe(32)

    def answer(self, request: Request, base: str) -> Reply | None:
        """Return None if the request is not for the desk. `base` is the path of the site's home page."""
        is_page = self._is_page(request.path, unquote(base))
        if not (is_page or request.path in (_ACT, _VIEW) or request.path.startswith(_MAIL)):
            return None
        if not _is_from_this_machine(request):
            return Reply(HTTPStatus.FORBIDDEN, b"The desk opens only on the machine that runs `papershelf serve`.")
        if request.path in (_ACT, _VIEW):
            return self._answer_script(request, base)
        if request.method == "POST" or request.headers.get("Sec-Fetch-Dest", "document") != "document":
            return Reply(HTTPStatus.FORBIDDEN, b"The desk opens only in a tab of its own.")
        if is_page:
            self.language = self._preview.digest().language
            return Reply(HTTPStatus.OK, self._views.page(base, self._token).encode(), additions.HTML, _PAGE_HEADERS)
        return Reply(
            HTTPStatus.OK, self._views.mail(request.path.removeprefix(_MAIL)).encode(), additions.HTML, _MAIL_HEADERS
        )

    def _is_page(self, path: str, base: str) -> bool:
        if f"{path.removesuffix('/')}/" in (base + DESK, f"/{DESK}"):
            return all(f"{page.slug}/" != DESK for page in self._preview.digest().plain_pages)
        return path == _ALWAYS_THE_DESK

    def _answer_script(self, request: Request, base: str) -> Reply:
        if not self._is_from_our_page(request):
            reason = self.language.gettext(
                "The preview was started again. Copy any unsaved text, and reload this page."
            )
            return _json(HTTPStatus.FORBIDDEN, {"error": reason})
        try:
            body = _body_of(request)
            if request.path == _ACT:
                return _json(HTTPStatus.OK, self._clerk.do(msgspec.json.decode(body, type=AnyAction)))
            return _json(HTTPStatus.OK, self._views.show(msgspec.json.decode(body, type=AnyView), base))
        except (msgspec.DecodeError, UnicodeError) as error:
            return _json(HTTPStatus.BAD_REQUEST, {"error": str(error)})
        except Exception as error:
            return _json(HTTPStatus.CONFLICT, {"error": "\n".join(map(str, explain(error)))})

    def _is_from_our_page(self, request: Request) -> bool:
        our_origin = f"http://{request.headers['Host']}"
        has_token = hmac.compare_digest(request.headers.get("X-Papershelf-Token", "").encode(), self._token.encode())
        return request.method == "POST" and request.headers.get("Origin", our_origin) == our_origin and has_token


def _is_from_this_machine(request: Request) -> bool:
    """A page elsewhere can point its own name at this machine, and a tunnel connects from it on behalf of others."""
    try:
        host = urlsplit(f"//{request.headers.get('Host', '')}").hostname
    except ValueError:
        return False
    is_relayed = any(name in request.headers for name in _SET_BY_PROXIES)
    return is_loopback(request.client) and is_loopback(host) and not is_relayed


def _body_of(request: Request) -> bytes:
    length = request.headers.get("Content-Length", "")
    if not length.isdecimal() or int(length) > limits.DESK_REQUEST_BYTES:
        raise refusal(
            f"The desk takes at most {limits.DESK_REQUEST_BYTES // limits.MB} MB at a time", "Shorten the text."
        )
    return request.body.read(int(length))


def _json(status: HTTPStatus, value: object) -> Reply:
    return Reply(status, json.dumps(value).encode(), "application/json")
