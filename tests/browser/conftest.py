import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support import need

PATIENCE_MS = 15_000  # A browser shares its machine with the other tests.


class _StrictHandler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Content-Security-Policy", "default-src 'self'")
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def url_of(tmp_path_factory):
    """The address of a site's output on a plain file server, deep under a sub-path and under a strict policy."""
    folder = tmp_path_factory.getbasetemp()
    ThreadingHTTPServer.request_queue_size = 128
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_StrictHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield lambda site: f"http://127.0.0.1:{server.server_address[1]}/{site.public.relative_to(folder).as_posix()}/"
    server.shutdown()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    need(path, "Chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def new_page(browser):
    @contextmanager
    def opened(**options):
        """A fresh browser. Any error in its console fails the test, unless the test clears `page.errors`."""
        with browser.new_context(**options) as context:
            page = context.new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.errors = []
            page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
            page.on("pageerror", lambda error: page.errors.append(str(error)))
            page.on("dialog", lambda dialog: (page.errors.append(f"dialog {dialog.message}"), dialog.dismiss()))
            yield page
            assert page.errors == []

    return opened


@pytest.fixture
def page(new_page):
    with new_page() as page:
        yield page
