"""A site that the release of format 2 made, with what that release exported and built from it."""

import json
import shutil

import pytest

from tests.support import REPOSITORY, tree

RELEASED = REPOSITORY / "tests/fixtures/released-2"
KELP = "kelp-forests-of-the-north"


@pytest.fixture
def site(site):
    shutil.rmtree(site.content)
    shutil.copytree(RELEASED / "content", site.content)
    return site


def by_slug(site):
    return {paper["slug"]: paper for paper in site.papers()}


def assert_as_released(site):
    papers = by_slug(site)
    released = (RELEASED / "export.jsonl").read_text().replace("me:SECRET@", "").replace("?api_key=SECRET", "")
    for old in map(json.loads, released.splitlines()):
        new = papers.pop(old["slug"])
        assert {key: new[key] for key in old} == old
    assert not papers
    site.build()
    built = tree(site.public)
    feeds = (built["feed.xml"] + built["editions/feed.xml"]).decode()
    assert [line for line in feeds.split("\n") if line.startswith("<id>")] == (RELEASED / "ids.txt").read_text().split()
    assert not any(b"SECRET" in data for data in built.values())


def test_it_is_read_as_it_is_and_is_the_same_once_upgraded(site):
    before = tree(site.content)
    assert_as_released(site)
    assert tree(site.content) == before
    said = site.ok("reconcile").err
    assert "format 3" in said and "--take none" in said and "change them" in said
    assert_as_released(site)
    assert not any(b"SECRET" in data for data in tree(site.content).values())


def test_its_decisions_can_be_undone(site):
    site.ok("undo", "merged-mussels")
    site.ok("undo", "dropped-dolphins")
    papers = by_slug(site)
    assert papers["merged-mussels"]["notes"] == "On mussels." and "dropped-dolphins" in papers


def test_its_library_is_still_followed_and_keeps_what_it_gave(site):
    library = (RELEASED / "library.bib").read_text().replace("Cold Water", "cold water")
    without_the_last = library.partition("@article{example2020b")[0]
    report = site.ingest(without_the_last, "--sync", name="library.bib")
    assert (report["added"], report["removed"]) == ([], ["tidal-clocks-in-shore-crabs"])
    kelp = by_slug(site)[KELP]
    assert (kelp["source_notes"], kelp["tags"], kelp["keywords"]) == (["Lent to Bo"], ["Thesis"], ["Algae"])
