"""The pages of authors, venues and tags, nested topics, and the orders of a list."""

from urllib.parse import urljoin

import feedparser
import pytest
from playwright.sync_api import expect

from site_builder.text.venues import series_name
from tests.support import PREFILL, ROUNDING, made_up, tree, visit

PAPERS = [
    {
        "title": "Kelp",
        "authors": ["Ada Example", "Bo Sample"],
        "venue": "ICLR 2023",
        "tags": ["Sea life"],
        "date": "2023",
    },
    {
        "title": "Tides",
        "authors": ["Ada Exämple", "<b>Cy</b> Test"],
        "venue": "ICLR",
        "tags": ["sea-life"],
        "date": "2021",
    },
    {"title": "Wells", "authors": ["A. Example", "Bo Sample"], "venue": "ICLR Workshop", "date": "2022"},
]


@pytest.fixture
def named(site):
    site.ingest(PAPERS)
    site.write("content/papers/algae.md", '---\ntitle: Algae\ndate: 2020\nauthors: ["Example, Ada"]\n---\n')
    site.build()
    return site


def slugs(page):
    return [card["data-paper"] for card in page.select("[data-paper]")]


def behind(site, slug, name):
    """The papers on the page to which a name on this paper's page leads."""
    link = site.page(f"papers/{slug}").find("a", string=name)
    return slugs(site.page(urljoin(f"papers/{slug}/", link["href"])))


def test_each_name_leads_to_exactly_its_papers(named):
    assert behind(named, "tides", "Ada Exämple") == ["kelp", "tides", "algae"]
    assert behind(named, "kelp", "ICLR 2023") == behind(named, "kelp", "Sea life") == ["kelp", "tides"]
    assert behind(named, "wells", "ICLR Workshop") == ["wells"]
    assert [link.text for link in named.page("authors").select(".name-index a")] == ["Ada Example 3", "Bo Sample 2"]
    page = named.page("authors/ada-example")
    assert "several people may share" in page.text and page.select_one("aside a[href$='authors/bo-sample/']")
    named.ok("check", "--strict")


def test_a_name_on_one_paper_costs_no_file(named, url_of, page):
    assert len([path for path in tree(named.public) if path.startswith("authors/")]) == 4
    page.goto(f"{url_of(named)}papers/tides/")
    page.click("[data-byline] >> text=Test")
    expect(page.locator("h1")).to_have_text("<b>Cy</b> Test")
    assert page.eval_on_selector_all("[data-paper]", "cards => cards.map(card => card.dataset.paper)") == ["tides"]
    named.ingest([{"title": "Reefs", "authors": ["<b>Cy</b> Test"]}])
    named.build()
    page.reload()
    expect(page.locator("[data-paper]")).to_have_count(2)


def test_the_owner_joins_and_parts_names(named):
    rules = """\
authors:
  Ada Example: A. Example
  Ada Exämple:
  Bo Sample (geology): {names: [Bo Sample], papers: [wells]}
venues:
  Learning: [ICLR, ICLR Workshop]
"""
    named.write("content/names.yml", rules)
    named.build("--strict")
    assert behind(named, "wells", "A. Example") == ["kelp", "wells", "algae"]
    assert not (named.public / "authors/bo-sample").exists()
    assert slugs(named.page("venues/learning")) == ["kelp", "wells", "tides"]
    named.write("content/names.yml", rules.replace("[wells]", "[wels]"))
    assert "names.yml:4" in named.refused("check")


def test_a_busy_name_has_a_feed_and_names_of_one_slug_stay_two(site):
    site.ingest([paper | {"authors": ["王力", "王丽"][: 1 + (at < 2)]} for at, paper in enumerate(made_up(5))])
    site.build()
    (feed,) = site.public.glob("authors/*/feed.xml")
    assert len(feedparser.parse(feed.read_bytes()).entries) == 5
    assert len(site.page("authors").select(".name-index a")) == 2


@pytest.mark.parametrize(
    ("venue", "name"),
    [
        ("NeurIPS2023 (Oral)", "NeurIPS"),
        ("SOSP '23", "SOSP"),
        ("Proceedings of the 3rd Shore Workshop, SHORE 2023, Kiel, June 5-7, 2023", "Shore Workshop, SHORE"),
        ("Proceedings of the Shore Academy", "Proceedings of the Shore Academy"),
        ("19th Century Music", "19th Century Music"),
        ("2020", "2020"),
    ],
)
def test_a_venue_without_its_year(venue, name):
    assert series_name(venue) == name


def test_a_parent_holds_its_childrens_papers(site):
    topics = "all:\nsmall:\n  parent: all\nbits:\n  parent: small\n  phrases: [quantiz*]\n"
    site.write("content/topics.yml", topics)
    site.ingest([ROUNDING, PREFILL])
    site.build()
    assert site.papers()[0]["topics"] == ["bits", "small", "all"] and len(slugs(site.page("topics/all"))) == 1
    assert len(site.ok("list", "topic:all", "--json").json) == 1
    assert site.page("topics/bits").select_one(".kicker a")["href"].endswith("topics/small/")
    site.write("content/topics.yml", topics.replace("all:", "all: {parent: bits}", 1))
    assert "circle" in site.refused("build")
    site.write("content/topics.yml", topics.replace("parent: all", "parent: al"))
    assert "topics.yml:3" in site.refused("build")


@pytest.mark.parametrize("page_size", [2, 50])
def test_a_list_is_sorted_three_ways(site, url_of, page, page_size):
    site.append("content/site.yml", f"page_size: {page_size}\n")
    for paper in PAPERS:
        site.ingest([paper])
    site.build()
    visit(page, f"{url_of(site)}papers/")
    for order, titles in (("title", ["Kelp", "Tides", "Wells"]), ("date added", ["Wells", "Tides", "Kelp"])):
        page.get_by_role("link", name=order, exact=True).click()
        expect(page.locator("[data-paper]")).to_contain_text(titles)
        page.reload()
        expect(page.locator("[data-paper]")).to_contain_text(titles)
    page.get_by_role("link", name="date published").click()
    expect(page.locator("[data-paper]")).to_contain_text(["Kelp", "Wells"])
