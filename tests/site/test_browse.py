"""The pages of authors, venues and tags, nested topics, and the orders of a list."""

from urllib.parse import urljoin

import feedparser

from tests.support import PREFILL, ROUNDING, made_up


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


def test_a_topics_neighbours_are_neither_above_nor_below_it(site):
    topics = "all:\nsmall: {parent: all}\nbits: {parent: small, phrases: [quantiz*]}\nother: {phrases: [quantiz*]}\n"
    topics = "".join(f"twig{n}: {{parent: bits, phrases: [quantiz*]}}\n" for n in range(4)) + topics
    site.write("content/topics.yml", topics)
    site.ingest([ROUNDING, PREFILL, *made_up(8), ROUNDING | {"title": "Quantized Weights", "arxiv": None}])
    site.build()
    for slug in ("all", "small", "bits"):
        heading = site.page(f"topics/{slug}").find("h2", string="Neighbouring topics")
        assert [link["href"] for link in heading.parent.select("a")] == ["../../topics/other/"]
