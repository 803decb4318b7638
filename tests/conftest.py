import shutil
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import HealthCheck, settings

from tests.stand_ins import NOON, ORIGINS, Service
from tests.support import Site, need, shared

PATIENCE_MS = 15_000  # A browser shares its machine with the other tests.

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _environment(monkeypatch):
    monkeypatch.setenv("PAPERSHELF_DEBUG", "1")
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "digest")


@pytest.fixture
def new_site(tmp_path_factory):
    return lambda: Site(tmp_path_factory.mktemp("site") / "digest")


@pytest.fixture(scope="session")
def real_site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("real") / "digest")
    site.report = site.ok("ingest", shared("dumps"), "--json").json
    site.build()
    return site


@pytest.fixture
def service(monkeypatch):
    """Stands in for every service. Waits are noted there and take no time."""
    server = Service()
    for name in ORIGINS:
        monkeypatch.setenv(name, server.url)
    for name in ("NCBI_API_KEY", "PAPERSHELF_CONTACT_EMAIL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON))
    monkeypatch.setattr(time, "sleep", server.waits.append)
    yield server
    server.shutdown()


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
