"""`papershelf serve` shows a preview that follows every change and reloads the browser, and the owner's desk."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

from site_builder.errors import Problem, ShelfError, explain
from site_builder.serve.desk.door import DESK
from site_builder.serve.preview import Preview, Snapshot
from site_builder.serve.server import Server, listen
from site_builder.serve.watch import changes
from site_builder.store.settings import config
from site_builder.store.site import require_site
from site_builder.text.hosts import is_loopback
from site_builder.text.plural import count_of


class Terminal(Protocol):
    def say(self, text: str) -> None: ...
    def result(self, *lines: str) -> None: ...
    def problems(self, level: str, problems: Sequence[Problem]) -> None: ...


def serve(root: Path, host: str, port: int, terminal: Terminal) -> None:
    require_site(root)
    root = root.resolve()
    show_errors = partial(terminal.problems, "error")
    with closing(Preview(root, terminal.say)) as preview, listen(host, port, preview, show_errors) as server:
        if port not in (0, server.port):
            terminal.say(f"Port {port} is busy, so port {server.port} is used.")
        preview.when_read = partial(_report, terminal, server)
        for count, changed in enumerate(changes(root, preview.linked_files)):
            with suppress(ShelfError, OSError):  # The preview reports it.
                server.base = urlsplit(config.load_settings(root).base_url).path or "/"
            preview.refresh(server.url, changed)
            server.reload_browsers()
            if count == 0:
                preview.wait_until_read()
                threading.Thread(target=server.serve_forever, daemon=True).start()
                terminal.result(f"Serving at {server.url} (Ctrl-C stops)")
                if is_loopback(urlsplit(server.url).hostname):
                    terminal.result(f"Choose and comment at {server.url}{DESK}")


def _report(terminal: Terminal, server: Server, read: Future[Snapshot]) -> None:
    if read.cancelled():
        return
    if error := read.exception():
        terminal.problems("error", explain(error))
        server.reload_browsers()
    else:
        terminal.problems("warning", read.result().warnings)
        server.reload_unless_shown(read.result().warnings)
        terminal.say(f"Showing {count_of(len(read.result().digest.papers), 'paper')}.")
