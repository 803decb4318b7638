import http.client
import re
import socket
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support import PREFILL

PAPER = "content/papers/chunked-prefill-for-smooth-serving.md"


@pytest.fixture
def url(site):
    """A preview under a sub-path, started on a port that is busy."""
    site.ingest([PREFILL])
    site.append("content/site.yml", "base_url: https://example.org/digest/\n")
    with socket.create_server(("127.0.0.1", 0)) as busy, site.start("serve", "--port", busy.getsockname()[1]) as server:
        yield re.search(r"http://\S+", server.stdout.readline())[0]
        server.kill()


def status(url, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def test_serves_the_site_and_nothing_else(site, url):
    assert [status(url, path) for path in ("/digest/", "/digest/topics/", "/", "/digest/topics")] == [
        200,
        200,
        302,
        302,
    ]
    for path in (
        "../../content/site.yml",
        "%2e%2e/%2e%2e/content/site.yml",
        "/etc/passwd",
        "content/site.yml",
        "a%00b",
    ):
        assert status(url, f"/digest/{path}") == 404
    assert status(url, "/digest/", Host="elsewhere.example") == 403


def test_reloads_on_a_change_and_outlives_an_error(site, url, page):
    page.goto(f"{url}papers/chunked-prefill-for-smooth-serving/")
    good = (site.root / PAPER).read_text()
    site.write(PAPER, good.replace("title:", "title: ["))
    expect(page.locator("main")).to_contain_text(PAPER, timeout=30_000)
    site.write(PAPER, f"{good}\nA fresh note.\n")
    expect(page.locator("main")).to_contain_text("A fresh note.", timeout=30_000)
    site.write("templates/footer.html", "<footer>My own footer</footer>")
    expect(page.locator("footer")).to_have_text("My own footer", timeout=30_000)
    page.errors.clear()  # The error page came with status 500.
