"""Authors and venues as a reader meets them, and what a paper's page cites and folds."""

import json
import re
from itertools import pairwise
from urllib.parse import quote

import feedparser
import pytest
from playwright.sync_api import expect

from tests.support import BASE, made_up
from tests.support.stand_ins import NOON, day, listed


def test_the_exact_name_comes_first_and_is_counted_apart(grove, url_of, page):
    page.goto(url_of(grove) + "search/?q=" + quote('author:"Jun Hao"'))
    expect(page.locator("[data-status]")).to_have_text(
        "3 results. With the exact name: 1. By initials or a like name: 2."
    )
    rows = page.locator("[data-results] > li")
    expect(rows).to_contain_text(["Larch", "By initials or a like name", ""])
    expect(page.locator("[data-results] mark")).to_have_count(3)


def test_a_venues_former_page_leads_to_the_joined_one(site, url_of, page):
    papers = made_up(6)
    site.ingest([papers[0] | {"venue": "3rd Symposium on Wet Sand, Kiel, Germany, June 5-7, 2021"}])
    site.build()
    page.goto(f"{url_of(site)}venues/")
    page.click(".name-index a")
    former = page.url
    venues = [
        f"{nth} Annual ACM Symposium on Wet Sand, SWS 2022" for nth in ("Fourth", "Fifth", "Sixth", "Ninth", "Tenth")
    ]
    site.ingest([paper | {"venue": venue} for paper, venue in zip(papers[1:], venues, strict=True)])
    site.build()
    page.goto(former)
    expect(page).to_have_url(f"{url_of(site)}venues/sws/")
    expect(page.locator("[data-paper]")).to_have_count(6)
    folded = page.locator(".page-head details")
    expect(folded).to_have_text("and 3 more", use_inner_text=True)
    folded.locator("summary").click()
    expect(folded).to_contain_text("Tenth", use_inner_text=True)


def test_an_authors_page_links_to_like_names(site, url_of, page):
    names = [
        "Ada Example",
        "Ada Example",
        "Ada M. Example",
        "Ada M. Example",
        "A. Example",
        "Ann Example",
        "Example Ada",
    ]
    site.ingest([paper | {"authors": [name]} for paper, name in zip(made_up(7), names, strict=True)])
    site.build()
    page.goto(f"{url_of(site)}authors/ada-example/")
    links = page.locator("[data-like-names] a")
    expect(links).to_have_text(["Ada M. Example", "A. Example"])
    links.first.click()
    expect(links).to_have_text(["Ada Example", "A. Example"])
    links.last.click()
    page.get_by_role("link", name="Search for like names").click()
    expect(page.locator("[data-status]")).to_contain_text("With the exact name: 1. By initials or a like name: 5.")


def test_names_are_filed_and_shown_as_they_are_spoken(site, url_of, page):
    authors = ["علي", "王伟", "Анна Пример", "'t Sample, Bo", "Example, Ada"]
    for slug in ("kelp", "tides"):
        site.write(f"content/papers/{slug}.md", f"---\ntitle: {slug}\nauthors: {authors!r}\n---\n")
    site.build()
    page.goto(f"{url_of(site)}authors/")
    expect(page.locator(".group h2")).to_have_text(["E", "L", "P", "S", "W"])
    for path, shown in (("papers/", ".card"), ("papers/kelp/", "[data-byline]"), ("papers/kelp/", "[data-reference]")):
        page.goto(url_of(site) + path)
        expect(page.locator(shown).first).not_to_contain_text("Sample, Bo")
    expect(page.locator("[data-byline] a").last).to_have_text("Ada Example")


@pytest.mark.parametrize("base_url", ["", BASE])
def test_a_paper_without_an_identifier_cites_its_link_or_its_page(site, url_of, page, base_url):
    site.ingest([{"title": "Kelp"}, {"title": "Tides", "url": "https://tides.example/1"}])
    site.ok("build", *(("--base-url", base_url) if base_url else ()))
    own_page = (base_url or url_of(site)) + "papers/kelp/"
    for slug, url in (("kelp", own_page), ("tides", "https://tides.example/1")):
        page.goto(f"{url_of(site)}papers/{slug}/?from=mail")
        assert page.text_content("[data-reference]").endswith(f". {url}")
        assert f"  url = {{{url}}},\n" in page.text_content("[data-bibtex]")


def test_tags_past_a_hundred_are_folded(site, url_of, page):
    site.write("content/papers/kelp.md", f"---\ntitle: Kelp\ntags: {[f'sort{at}' for at in range(130)]}\n---\n")
    site.build()
    page.goto(f"{url_of(site)}papers/kelp/")
    expect(page.locator(".facts")).not_to_contain_text("sort129", use_inner_text=True)
    page.get_by_text("and 30 more").click()
    expect(page.locator(".facts")).to_contain_text("sort129", use_inner_text=True)


@pytest.mark.parametrize("months", [3, 4, 6])
def test_the_charts_labels_do_not_overprint(site, url_of, page, months):
    site.write("content/topics.yml", "all: {phrases: [kelp]}\n")
    dates = [f"2024-{month:02}-05" for month in range(13 - months, 13)]
    site.ingest(
        [
            paper | {"date": date, "keywords": ["kelp"], "title": f"Kelp {paper['title']}"}
            for paper, date in zip(made_up(months), dates, strict=True)
        ]
    )
    site.build()
    page.goto(f"{url_of(site)}topics/all/")
    edges = page.eval_on_selector_all(
        ".chart text[y='101']", "labels => labels.map(one => one.getBBox()).map(box => [box.x, box.x + box.width])"
    )
    assert len(edges) > 1 and all(before[1] < after[0] for before, after in pairwise(edges))


def announced(site, url_of, page):
    """The titles in the feed, which must be those on the home page and in the archive's latest week."""
    site.build()
    titles = [entry.title for entry in feedparser.parse((site.public / "feed.xml").read_bytes()).entries]
    page.goto(url_of(site))
    assert sorted(page.locator(".card h3 a").all_text_contents()) == sorted(titles)
    assert sum(
        map(
            len, (json.loads(part.read_text()) for part in site.public.glob("new/*.json") if part.name != "latest.json")
        )
    ) == len(titles)
    return titles


def test_an_identifier_is_news_once_it_has_a_title(site, service, monkeypatch, url_of, page):
    service.papers = listed(1)
    site.ingest([{"title": "Kelp"}])
    site.ingest(f"arXiv:{service.papers[0]['arxiv']}\n{service.url}/tides\n")
    assert announced(site, url_of, page) == ["Kelp"]
    bare_link = next(paper["slug"] for paper in site.papers() if paper["links"])
    page.goto(f"{url_of(site)}papers/{bare_link}/")
    expect(page.locator(".actions a")).to_have_text([service.url.removeprefix("http://") + "/tides"])
    site.ok("edition", "new", "one")
    assert bare_link not in (site.content / "editions/one.md").read_text()

    def wait(days):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + days * 86400))

    wait(30)
    site.ingest([{"title": "Reefs"}])
    site.file(bare_link).write_text(re.sub("(?m)^title: .*", "title: Tides", site.file(bare_link).read_text()))
    wait(31)
    site.ok("enrich")
    assert announced(site, url_of, page) == [service.papers[0]["title"], "Tides", "Reefs", "Kelp"]
    wait(60)
    site.ingest([{"title": "Dunes"}])
    assert [len(site.ok("list", f"added:{day(number)}", "--json").json) for number in (0, 30, 31, 60)] == [1, 2, 1, 1]
