import shutil

import pytest

from tests.support import SERVING, made_up, tree
from tests.support.preview import PAPER, eventually, fetched, serving_one_paper, status


@pytest.fixture
def url(site):
    with serving_one_paper(site) as url:
        yield url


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


@pytest.mark.slow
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


def test_an_edit_shows_while_the_site_is_still_being_read(site, url):
    fetched(url, "")
    with site.locked():  # Reading all has to wait for this lock.
        for note in ("First note.", "Second note."):
            site.append(PAPER, f"\n{note}\n")
            eventually(lambda note=note: note.encode() in fetched(url, f"papers/{SERVING}/"))
