"""How much a feed holds, and what keeps its id."""

import shutil
from xml.etree import ElementTree

import pytest

from tests.support import BASE, REPOSITORY, made_up, tree
from tests.support.internals import scale_down

RELEASED = REPOSITORY / "tests/fixtures/released-1"
ELSEWHERE = "https://elsewhere.example/"
DAY = 86_400


def size(site, folder=""):
    return len(ElementTree.parse(site.public / folder / "feed.xml").findall("{*}entry"))


def ids(site, *options):
    site.ok("build", *options)
    feeds = site.public.rglob("feed.xml")
    return {str(path.parent.relative_to(site.public)): ElementTree.parse(path).findtext("{*}id") for path in feeds}


def ingest_on(day, site, papers, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(1_780_000_000 + day * DAY))
    site.ingest(papers)


@pytest.fixture
def released(site):
    shutil.rmtree(site.content)
    shutil.copytree(RELEASED / "content", site.content)
    return site


def test_a_feed_holds_all_recent_papers_and_else_the_last_hundred(site, monkeypatch):
    papers = made_up(184)
    ingest_on(0, site, papers[:182], monkeypatch)
    ingest_on(13, site, papers[182:183], monkeypatch)
    assert site.build("--strict")["notices"] == []
    assert (size(site), size(site, "topics/unsorted")) == (183, 183)
    ingest_on(14, site, papers[183:], monkeypatch)
    assert site.build()["notices"] == [] and size(site) == 100


def test_a_date_in_the_future_makes_nothing_old(site, monkeypatch):
    ingest_on(0, site, made_up(120), monkeypatch)
    site.write("content/papers/typo.md", "---\ntitle: A Typo\nadded: 2026-12-01\n---\n")
    site.build()
    assert size(site) == 121


def test_the_default_limits_are_told_without_failing(site, monkeypatch):
    scale_down(monkeypatch, in_the_sites_feed=20, in_another_feed=6)
    site.ingest(made_up(21))
    for _ in range(2):  # The second build has nothing to do.
        said = site.ok("build", "--base-url", BASE, "--strict").err
        assert "holds only 20 of the 21 papers" in said and "1 other feed" in said and "feed_size: 21" in said
    assert (size(site), size(site, "topics/unsorted")) == (20, 6)
    site.append("content/site.yml", "feed_size: 21\n")
    assert site.build()["notices"] == [] and size(site, "topics/unsorted") == 21


@pytest.mark.parametrize(
    ("setting", "told"), [("feed_size", "only 3 of the 5 papers"), ("max_papers", "keeps 2 papers")]
)
def test_the_owners_limits_are_told_only_where_they_cut_news(site, monkeypatch, setting, told):
    site.append("content/site.yml", f"{setting}: 3\n")
    papers = made_up(8)
    ingest_on(0, site, papers[:5], monkeypatch)
    (notice,) = site.build("--strict")["notices"]
    assert told in notice["cause"] and size(site) == 3
    ingest_on(30, site, papers[5:], monkeypatch)
    assert site.build()["notices"] == []


def test_the_feed_of_editions_holds_all_recent_ones(site):
    for number in range(23):
        date = "2026-05-01" if number < 2 else "2026-06-01"
        site.write(f"content/editions/e{number}.md", f"---\ntitle: Edition {number}\ndate: {date}\n---\nText.\n")
    site.build()
    assert size(site, "editions") == 21


def test_a_new_site_keeps_every_feeds_id_when_it_moves(site, new_site):
    site.ingest([paper | {"authors": ["Ada Example"]} for paper in made_up(15)])
    content, before = tree(site.content), ids(site, "--base-url", BASE)
    assert {".", "topics/unsorted", "authors/ada-example", "editions"} <= before.keys()
    assert ids(site, "--base-url", ELSEWHERE) == before and tree(site.content) == content
    site.write("content/site.yml", f"title: Renamed\nbase_url: {ELSEWHERE}moved/\n")
    site.ok("init")
    site.ingest([{"title": "One More"}])
    assert ids(site) == before and len(set(before.values())) == len(before)
    assert not set(ids(new_site(), "--base-url", BASE).values()) & set(before.values())


def test_a_released_site_keeps_the_ids_of_the_address_in_its_settings(released):
    released.append("content/site.yml", f"base_url: {BASE}\n")
    before = ids(released)
    assert before["."] == ElementTree.parse(RELEASED / "feed.xml").findtext("{*}id")
    assert "feed-id.txt" in released.ok("reconcile").err
    assert ids(released, "--base-url", ELSEWHERE) == before


@pytest.mark.parametrize("settings", ["", "base_url: http://localhost/\n"])
def test_a_released_site_whose_ci_gives_the_address_is_told_how(released, settings):
    released.append("content/site.yml", settings)
    released.ok("init", "--ci", "github", "--install-from", "git+https://example.org/papershelf.git")
    released.ok("reconcile")
    before = ids(released, "--base-url", BASE)
    assert before["."] == ElementTree.parse(RELEASED / "feed.xml").findtext("{*}id")
    (notice,) = released.build("--strict")["notices"]
    assert BASE in notice["remedy"]
    released.write(notice["file"], BASE.rstrip("/"))
    assert ids(released, "--base-url", ELSEWHERE) == before and released.build()["notices"] == []


def test_two_ids_are_refused(site):
    site.append("content/feed-id.txt", "another\n")
    assert "content/feed-id.txt:1: This file has more than one id" in site.refused("build")
