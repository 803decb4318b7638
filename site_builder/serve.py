"""`papershelf serve`: a preview that rebuilds on change and reloads the browser."""

import errno
import html
import ipaddress
import mimetypes
import os
import socket
import subprocess
import sys
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from site_builder.model.errors import ShelfError, refusal
from site_builder.runtime import cache, files
from site_builder.store import config
from site_builder.store.site import require_site

_PORTS_TRIED = 50
_WATCHED = ("content", "templates", "static")
_STATE, _SCRIPT = "/_papershelf/state", "/_papershelf/reload.js"
_RELOAD = f"""\
const shown = new URL(import.meta.url).search.slice(1);
setInterval(async () => {{
  const reply = await fetch("{_STATE}").catch(() => null);
  if (reply?.ok && (await reply.text()) !== shown) location.reload();
}}, 800);
"""
_ERROR_PAGE = """\
<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>Build error</title></head>
<body><main><h1>The build failed</h1>{}<p>This page reloads when the error is mended.</p></main></body></html>
"""
_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html; charset=utf-8", ".xml": "application/xml"}


class Preview(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # There it would let two servers share a port.
    request_queue_size = 128

    def __init__(self, root: Path, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)
        self.root, self.out, self.host = root, root / cache.FOLDER / "preview", host
        self.base, self.error, self.state = "/", "", ""

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # Without the look-up of the host's name, which can take seconds.

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    @property
    def url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(
            self.host, f"[{self.host}]" if ":" in self.host else self.host
        )
        return f"http://{host}:{self.server_address[1]}{self.base}"

    def rebuild(self) -> str:
        """In a process of its own, which no error and no stale template can outlive. Returns what it said."""
        with suppress(ShelfError, OSError):  # The build reports it.
            self.base = urlsplit(config.load_settings(self.root).base_url).path or "/"
        command = ["-C", str(self.root), "build", "--out", str(self.out), "--base-url", self.url]
        done = subprocess.run(
            [sys.executable, "-P", "-m", "site_builder", *command], capture_output=True, encoding="utf-8"
        )
        self.error = done.stderr or "The build was stopped." if done.returncode else ""
        self.state = uuid.uuid4().hex
        return f"{done.stderr}{done.stdout.partition(' into ')[0]}".strip()


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not worth a line each."""

    def do_HEAD(self) -> None:
        self.do_GET()

    def do_GET(self) -> None:
        path, base = unquote(self.path.partition("?")[0]), unquote(self.server.base)
        if not self._is_our_host():
            self._send(HTTPStatus.FORBIDDEN, b"Unknown host", "text/plain")
        elif path in (_STATE, _SCRIPT):
            self._send(HTTPStatus.OK, (self.server.state if path == _STATE else _RELOAD).encode(), "text/javascript")
        elif self.server.error and path.endswith(("/", ".html")):
            lines = "".join(f"<p><samp>{html.escape(line)}</samp></p>" for line in self.server.error.splitlines())
            self._send(HTTPStatus.INTERNAL_SERVER_ERROR, _ERROR_PAGE.format(lines).encode(), _TYPES[".html"])
        elif path != base and path in ("/", base[:-1]):
            self._send(HTTPStatus.FOUND, b"", "text/plain", self.server.base)
        else:
            self._send_file(path, path.removeprefix(base) if path.startswith(base) else "..")

    def _is_our_host(self) -> bool:
        """A page elsewhere must not read the preview by pointing its own name at this machine."""
        name = self.headers.get("Host", "localhost")
        name = name[1:].partition("]")[0] if name.startswith("[") else name.partition(":")[0]
        with suppress(ValueError):
            return bool(ipaddress.ip_address(name))
        return self.server.host not in ("127.0.0.1", "::1", "localhost") or f".{name}".endswith(".localhost")

    def _file(self, relative: str) -> Path | None:
        path = self.server.out / relative
        with suppress(OSError):
            if files.is_plain_relative(relative) and not relative.startswith(".papershelf") and path.is_file():
                return path if path.resolve().is_relative_to(self.server.out.resolve()) else None
        return None

    def _send_file(self, path: str, relative: str) -> None:
        file = self._file(f"{relative}index.html" if path.endswith("/") else relative)
        if not file and self._file(f"{relative}/index.html"):
            query = "".join(self.path.partition("?")[1:])
            self._send(HTTPStatus.FOUND, b"", "text/plain", f"{quote(path)}/{query}")
        elif shown := file or self._file("404.html"):
            kind = _TYPES.get(shown.suffix) or mimetypes.guess_type(shown.name)[0] or "application/octet-stream"
            self._send(HTTPStatus.OK if file else HTTPStatus.NOT_FOUND, shown.read_bytes(), kind)
        else:
            self._send(HTTPStatus.NOT_FOUND, b"Not found", "text/plain")

    def _send(self, status: HTTPStatus, body: bytes, kind: str, location: str = "") -> None:
        if kind.startswith("text/html"):
            script = f'<script type="module" src="{_SCRIPT}?{self.server.state}"></script>'.encode()
            page, end, rest = body.rpartition(b"</body>")
            body = page + script + end + rest if end else body + script
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)


def _listen(root: Path, host: str, port: int, say: Callable[[str], None]) -> Preview:
    for candidate in range(port, min(port + _PORTS_TRIED, 65536)):
        try:
            server = Preview(root, host, candidate)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise refusal(
                    f"Cannot listen on {host}:{candidate} ({error.strerror})", "Choose another --host or --port."
                ) from None
        else:
            if candidate != port:
                say(f"Port {port} is busy, so port {candidate} is used.")
            return server
    raise refusal(f"Port {port} and those after it are busy", "Choose another with --port.")


def _changes(root: Path) -> Iterator[None]:
    """Yields once the sources are being watched, so that no edit slips by, and then after each change."""
    from watchfiles import watch

    def folders() -> list[Path]:
        return [root / name for name in _WATCHED if (root / name).is_dir()] or [root]

    def is_source(_change: object, path: str) -> bool:
        return not files.is_hidden(Path(os.path.relpath(path, root)).as_posix())

    while True:
        watched, is_first = folders(), True
        for changes in watch(*watched, watch_filter=is_source, debounce=400, rust_timeout=200, yield_on_timeout=True):
            if changes or is_first:
                yield
            is_first = False
            if folders() != watched:  # A templates/ or static/ folder has come or gone.
                break


def serve(root: Path, host: str, port: int, say: Callable[[str], None], announce: Callable[[str], None]) -> None:
    require_site(root)
    with _listen(root.resolve(), host, port, say) as server:
        for count, _ in enumerate(_changes(server.root)):
            say(server.rebuild())
            if not count:
                threading.Thread(target=server.serve_forever, daemon=True).start()
                announce(f"Serving at {server.url} (Ctrl-C stops)")
