import http.client
import re
import shutil
import socket
import time
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from site_builder.commands.preview import Preview
from site_builder.store.site import open_site
from tests.support import BASE, PREFILL, made_up, tree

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


def fetched(url, path):
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", f"/digest/{path}")
    return re.sub(rb'<script type="module" src="/_papershelf/[^>]*></script>', b"", connection.getresponse().read())


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_after_any_change_every_file_is_what_a_build_writes(site, url):
    def is_as_built():
        return all(fetched(url, path) == data for path, data in built.items())

    changes = [
        lambda: site.ingest(made_up(6)),
        lambda: site.write(PAPER, (site.root / PAPER).read_text().replace("Smooth", "Coral Reef") + "\nA zebra.\n"),
        lambda: site.write("static/css/site.css", "body {}"),
        lambda: site.write("content/pages/about.md", "# About\n"),
        lambda: (site.content.rename(site.root / "old"), shutil.copytree(site.root / "old", site.content)),
        lambda: site.append(PAPER, "\nIn the new folder.\n"),
        lambda: (site.root / PAPER).unlink(),
    ]
    for change in changes:
        change()
        site.ok("build", "--base-url", url)
        built = {path: data for path, data in tree(site.public).items() if not path.startswith(".")}
        eventually(is_as_built)
    assert status(url, "/digest/papers/chunked-prefill-for-smooth-serving/") == 404


def test_an_edit_shows_while_the_site_is_still_being_read(site):
    site.ingest([PREFILL])
    with closing(Preview(site.root, print)) as preview:
        preview.refresh(BASE).result()
        with open_site(site.root, print):  # Reading all has to wait for this lock.
            for note in ("First", "Second"):
                site.append(PAPER, f"\n{note} note.\n")
                coming = preview.refresh(BASE, {PAPER})
                page = preview.file("papers/chunked-prefill-for-smooth-serving/index.html")
                assert f"{note} note.".encode() in page and not coming.done()
        coming.result()


def test_a_draft_shows_in_the_preview(site, url, page):
    page.goto(url)
    site.ok("edition", "new", "spring")
    expect(page.locator(".lead")).to_contain_text("Draft edition")
    assert status(url, "/digest/editions/spring/") == 200
