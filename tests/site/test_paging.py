"""How long lists are cut into pages, and which of those a new paper changes."""

import random
import shutil
from urllib.parse import urljoin

import pytest

from site_builder.site.paging import paged
from tests.site.test_build import slugs_on
from tests.support import made_up, tree
from tests.support.internals import scale_down


def walk(site, path):
    """Follow "Next page" as a reader without scripts does, and return each page's papers by its address."""
    pages = {}
    while path:
        page = site.page(path)
        pages[path] = slugs_on(page)
        link = page.select_one(".pager [rel=next]")
        path = link and urljoin(f"/{path}", link["href"])[1:]
    return pages


def papers_of_reefs(count, seed, **facts):
    common = {"authors": ["Ada Example"], "venue": "Reef", "tags": ["wet"]}
    return [paper | common | facts for paper in made_up(count, seed)]


@pytest.fixture
def grown(site):
    site.append("content/site.yml", "page_size: 4\n")
    site.write("content/topics.yml", "reefs:\n  name: Reefs\n  phrases: [atoll]\n")
    site.ingest(papers_of_reefs(20, 0, abstract="An atoll, and the atoll."))
    site.build()
    return site


LISTS = ("papers/", "topics/reefs/", "authors/ada-example/", "venues/reef/", "tags/wet/")


@pytest.mark.parametrize(("count", "date"), [(1, "2026"), (1, "2019"), (1, "1990"), (9, "2026"), (9, "2019")])
def test_new_papers_leave_the_other_pages_as_they_are(grown, count, date):
    before, old = tree(grown.public), {paper["slug"] for paper in grown.papers()}
    grown.ingest(papers_of_reefs(count, 1, abstract="The atoll is an atoll.", date=date))
    grown.build()
    after, dates = tree(grown.public), {paper["slug"]: paper["date"] for paper in grown.papers()}
    for first in LISTS:
        pages = walk(grown, first)
        listed = [slug for slugs in pages.values() for slug in slugs]
        assert sorted(listed) == sorted(dates) and f"{first}page/2/" in pages
        assert [dates[slug] for slug in listed] == sorted(dates.values(), reverse=True)
        further = [f"{path}index.html" for path in pages if path != first]
        changed = [file for file in further if file in before and before[file] != after[file]]
        landed_further_on = not old.issuperset(listed[len(pages[first]) :]) and date != "2026"
        assert len(changed) <= landed_further_on + (count > 1)  # A new page changes the link to it.


def test_a_long_week_keeps_its_further_pages(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")
    monkeypatch.setattr("site_builder.site.pages._news._PAPERS_A_PAGE", 4)
    site.ingest(made_up(20))
    site.build()
    before = tree(site.public / "archive/2026-w22/page")
    site.ingest(made_up(1, seed=1))
    site.build()
    assert len(before) == 4 and len(before.items() - tree(site.public / "archive/2026-w22/page").items()) <= 1
    assert sum(map(len, walk(site, "archive/2026-w22/").values())) == 21


def test_the_first_page_jumps_by_date(grown):
    jumps = grown.page("papers").select(".pager p a")
    assert [(link.text, link["href"]) for link in jumps] == [
        (str(year), f"../papers/page/{number}/") for number, year in enumerate((2022, 2020, 2018, 2016), 2)
    ]


@pytest.mark.parametrize("size", [1, 2, 5, 50])
def test_no_page_is_nearly_empty_or_overfull_and_each_keeps_its_number(size):
    rng, items, starts = random.Random(size), [], {}
    for day in range(40):
        items = sorted(items + [(rng.random(), f"{day:02}") for _ in range(rng.choice((size, 1, 3 * size)))])
        pages = paged("", items, size, [arrival for _, arrival in items])
        assert [item for _, part in pages for item in part] == items
        assert sorted(pager.number for pager, _ in pages) == list(range(1, len(pages) + 1))
        assert len(pages) == 1 or all(size / 2 <= len(part) < 1.5 * size for _, part in pages)
        now = {pager.number: part[0] for pager, part in pages if pager.number > 1}
        assert starts.items() <= now.items()
        starts = now


def test_a_large_site_has_only_titles_on_further_pages(grown, monkeypatch):
    whole = {first: walk(grown, first) for first in LISTS}
    scale_down(monkeypatch, brief_cards_from=21)
    grown.ingest(papers_of_reefs(1, 1, title="An odd atoll & a <3", date="1990", retracted=True))
    grown.build()
    for first in LISTS:
        pages = walk(grown, first)
        assert list(pages) == list(whole[first]) and sum(map(len, pages.values())) == 21
        assert [bool(grown.page(path).select(".card summary")) for path in pages] == [path == first for path in pages]
    last = grown.page(list(walk(grown, "papers/"))[-1]).select("[data-paper]")[-1]
    assert last.text == "An odd atoll & a <3Retracted 1990"
    assert last.a["href"] == f"../../../papers/{last['data-paper']}/"

    grown_in_steps = tree(grown.public)
    shutil.rmtree(grown.public)
    shutil.rmtree(grown.root / ".papershelf-cache")
    grown.build()
    assert tree(grown.public) == grown_in_steps


@pytest.mark.parametrize("name", ["card.html", "paper.html"])
def test_a_large_site_with_its_own_look_keeps_whole_cards(grown, monkeypatch, name):
    scale_down(monkeypatch, brief_cards_from=1)
    grown.write(f"templates/{name}", f'{{% extends "builtin/{name}" %}}')
    grown.build()
    assert len(grown.page("papers/page/2").select(".card summary")) == 4


def test_long_pages_keep_whole_cards(grown, monkeypatch):
    scale_down(monkeypatch, brief_cards_from=1, brief_cards_a_page=3)
    shutil.rmtree(grown.public)
    grown.build()
    assert len(grown.page("papers/page/2").select(".card summary")) == 4


@pytest.mark.parametrize("command", [["pick"], ["note", "- Only a list."]])
def test_what_the_owner_added_keeps_a_card_whole(grown, monkeypatch, command):
    scale_down(monkeypatch, brief_cards_from=1)
    slug = slugs_on(grown.page("papers/page/2"))[0]
    grown.ok(command[0], slug, *command[1:])
    grown.build()
    assert [card["data-paper"] for card in grown.page("papers/page/2").select(".card:not(.brief)")] == [slug]
