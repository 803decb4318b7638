"""The preview's HTTP server sends what a build would write, and the desk. It tells open pages when to reload."""

import errno
import ipaddress
import mimetypes
import socket
import sys
import threading
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from socketserver import TCPServer
from typing import Any
from urllib.parse import quote, unquote

from site_builder.errors import Problem, explain, refusal
from site_builder.model import urls
from site_builder.serve import additions
from site_builder.serve.desk.door import Door, Request
from site_builder.serve.preview import Preview

ShowErrors = Callable[[Sequence[Problem]], None]

_PORTS_TRIED = 50
_LAST_PORT = 65535
_HEARTBEAT_SECONDS = 15
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": additions.HTML,
    ".xml": "application/xml",
    ".ics": "text/calendar",
}


class Server(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # There it would let two servers share a port.
    request_queue_size = 128

    def __init__(self, host: str, port: int, preview: Preview, show_errors: ShowErrors) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)
        self.host, self.port, self.base = host, self.server_address[1], "/"
        self.preview, self.show_errors, self.door = preview, show_errors, Door(preview)
        self.warnings_shown: Sequence[Problem] | None = None  # The last page sent in this state had these.
        self.state = ""  # Each page knows the state in which it was sent.
        self._state_changed = threading.Condition()

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer would look up the host's name, which can take seconds.

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    @property
    def url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}{self.base}" if ":" in host else f"http://{host}:{self.port}{self.base}"

    def reload_browsers(self) -> None:
        with self._state_changed:
            self.state, self.warnings_shown = uuid.uuid4().hex, None
            self._state_changed.notify_all()

    def reload_unless_shown(self, warnings: Sequence[Problem]) -> None:
        """A page that was sent before all had been read may lack some warnings, or have old ones."""
        if self.warnings_shown not in (None, warnings):
            self.reload_browsers()

    def wait_while(self, state: str) -> None:
        with self._state_changed:
            self._state_changed.wait_for(lambda: self.state != state, _HEARTBEAT_SECONDS)


def listen(host: str, port: int, preview: Preview, show_errors: ShowErrors) -> Server:
    """Listen on that port, or on the next free one."""
    for candidate in range(port, min(port + _PORTS_TRIED, _LAST_PORT + 1)):
        try:
            return Server(host, candidate, preview, show_errors)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                cause = f"Cannot listen on {host}:{candidate} ({error.strerror})"
                raise refusal(cause, "Choose another --host or --port.") from None
    raise refusal(f"Port {port} and those after it are busy", "Choose another with --port.")


class _Handler(BaseHTTPRequestHandler):
    server: Server
    _warnings: Sequence[Problem] = ()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not worth a line each."""

    def do_HEAD(self) -> None:
        self.do_GET()

    def do_POST(self) -> None:
        self.do_GET()

    def do_GET(self) -> None:
        # The state is taken first, so that a page made just before a change is not marked as showing it.
        self._state = self.server.state
        path, base = unquote(self.path.partition("?")[0]), unquote(self.server.base)
        request = Request(self.command, path, self.headers, self.client_address[0], self.rfile)
        try:
            if not self._is_our_host():
                self._send(HTTPStatus.FORBIDDEN, b"Unknown host")
            elif reply := self.server.door.answer(request, self.server.base):
                self._send(*reply)
            elif self.command == "POST":
                self._send(HTTPStatus.METHOD_NOT_ALLOWED, headers={"Allow": "GET, HEAD"})
            elif path in additions.STATIC_FILES:
                self._send(HTTPStatus.OK, additions.static_file(path, self.server.door.language), _type_of(path))
            elif path == additions.EVENTS:
                self._send_events()
            elif path != base and path in ("/", base.removesuffix("/")):
                self._send(HTTPStatus.FOUND, headers={"Location": self.server.base})
            else:
                self._send_from_site(path, base)
        except ConnectionError:
            raise
        except Exception as error:
            if path.endswith(("/", ".html")):
                self.server.show_errors(explain(error))
            self._send_page(HTTPStatus.INTERNAL_SERVER_ERROR, additions.error_page(explain(error)))

    def _is_our_host(self) -> bool:
        """A page elsewhere must not read the preview by pointing its own name at this machine."""
        name = self.headers.get("Host", "localhost")
        name = name.removeprefix("[").partition("]")[0] if name.startswith("[") else name.partition(":")[0]
        with suppress(ValueError):
            ipaddress.ip_address(name)
            return True
        return self.server.host not in ("127.0.0.1", "::1", "localhost") or f".{name}".endswith(".localhost")

    def _send_events(self) -> None:
        """Send the state, now and after each change, until the browser hangs up."""
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        while self.command == "GET":
            state = self.server.state
            self.wfile.write(f"data: {state}\n\n".encode())
            self.server.wait_while(state)

    def _send_from_site(self, path: str, base: str) -> None:
        preview = self.server.preview
        file, is_in_site = urls.file_of(path.removeprefix(base)), path.startswith(base)
        content = preview.file(file) if is_in_site else None
        if file.endswith(".html"):
            self._warnings = self.server.warnings_shown = preview.warnings()
        if content is not None and _type_of(file) == additions.HTML:
            self._send_page(HTTPStatus.OK, content)
        elif content is not None:
            self._send(HTTPStatus.OK, content, _type_of(file))
        elif is_in_site and preview.file(urls.file_of(f"{file}/")) is not None:
            _, mark, query = self.path.partition("?")
            self._send(HTTPStatus.FOUND, headers={"Location": f"{quote(path)}/{mark}{query}"})
        else:
            self._send_page(HTTPStatus.NOT_FOUND, preview.file(urls.NOT_FOUND) or b"Not found")

    def _send_page(self, status: HTTPStatus, page: bytes) -> None:
        self._send(status, additions.added_to(page, self._state, self._warnings), additions.HTML)

    def _send(
        self, status: HTTPStatus, body: bytes = b"", kind: str = "text/plain", headers: Mapping[str, str] = {}
    ) -> None:
        self.send_response(status)
        usual = {"Content-Type": kind, "Content-Length": str(len(body)), "Cache-Control": "no-store"}
        for name, value in {**usual, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)


def _type_of(file: str) -> str:
    return _TYPES.get(PurePosixPath(file).suffix) or mimetypes.guess_type(file)[0] or "application/octet-stream"
