"""What came since a reader's last visit, in a real browser."""

import datetime as dt
import json

import pytest
from playwright.sync_api import expect

from tests.support import CORAL, PREFILL, SERVING, made_up, shared
from tests.support.browsing import PHONE, faults_of, visit


@pytest.fixture
def url(site, url_of, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")
    add(site, [PREFILL, CORAL])
    return url_of(site)


def add(site, *dumps):
    """Returns the slugs that are new."""
    before = {paper["slug"] for paper in site.papers()}
    for dump in dumps:
        site.ingest(dump)
    site.build()
    return {paper["slug"] for paper in site.papers()} - before


def expect_slugs(papers, slugs):
    expect(papers).to_have_count(len(slugs))
    assert set(papers.evaluate_all("papers => papers.map((paper) => paper.dataset.paper)")) == slugs


def test_it_lists_exactly_the_papers_of_several_dumps_and_weeks(site, url, page, monkeypatch):
    papers = made_up(560)
    visit(page, f"{url}papers/{SERVING}/")
    new = add(site, [CORAL, *papers[:300]])
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1781000000")
    latest = add(site, papers[290:550], papers[550:])
    visit(page, url)
    page.get_by_role("link", name="560 new papers since your last visit.").click()
    expect(page.locator("[data-paper]")).to_have_count(500)
    assert page.locator("[data-paper]").first.get_attribute("data-paper") in latest
    page.get_by_role("button", name="More papers").click()
    expect_slugs(page.locator("[data-paper]"), new | latest)
    expect(page.locator("[data-more]")).to_be_hidden()
    page.locator("[data-paper] h3 a").last.click()
    expect(page.locator("[data-abstract]")).to_be_visible()


def test_a_real_dump(site, url_of, page):
    *earlier, last = sorted(shared("dumps").iterdir())
    add(site, earlier[0].read_bytes())
    visit(page, url_of(site))
    new = add(site, last.read_bytes())
    visit(page, f"{url_of(site)}new/")
    expect_slugs(page.locator("[data-paper]"), new)
    assert len(new) > 100 and (site.public / "feed.xml").read_text().count("<entry>") == len(site.papers())


def test_every_list_marks_them_in_every_tab(site, url, page):
    site.append("content/site.yml", "page_size: 4\n")
    visit(page, f"{url}topics/")
    new = add(site, made_up(3))
    for path in (
        "papers/",
        "papers/?sort=added",
        "archive/2026-w22/",
        "",
        "new/",
        f"list/#papers={SERVING},{','.join(new)}",
    ):
        tab = page.context.new_page()
        visit(tab, url + path)
        expect_slugs(tab.locator(".is-new"), new)
        tab.reload()
        expect_slugs(tab.locator(".is-new"), new)
    visit(page, f"{url}search/?q=coral")
    expect(page.locator("[data-results] .is-new")).to_have_count(1)


def test_when_a_visit_ends(site, url, page):
    status, papers = page.locator("[data-status]"), made_up(4)
    visit(page, f"{url}new/")
    page.reload()
    expect(status).to_contain_text("This is your first visit.")
    add(site, papers[:2])
    visit(page, f"{url}papers/{SERVING}/")
    third = add(site, papers[2:3])
    visit(page, f"{url}new/")  # From outside: the look at one paper was a visit.
    expect_slugs(page.locator("[data-paper]"), third)
    fourth = add(site, papers[3:])
    page.reload()  # The reader has not left.
    expect_slugs(page.locator("[data-paper]"), third | fourth)
    page.clock.set_system_time(dt.datetime.now() + dt.timedelta(days=1))
    page.reload()
    expect(status).to_have_text("Nothing new since your last visit.")
    expect(page.locator("[data-paper]")).to_have_count(0)


def test_the_last_visit_that_the_release_stored_counts(site, url, page):
    stored = {"version": 1, "lastAdded": json.loads((site.public / "new/latest.json").read_text())["time"]}
    page.goto(f"{url}new/latest.json")
    key = "papershelf:/" + url.split("/", 3)[3]
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, json.dumps(stored)])
    new = add(site, made_up(2))
    visit(page, f"{url}new/")
    expect_slugs(page.locator("[data-paper]"), new)
    page.errors.clear()  # The browser asks for an icon for the JSON file.


def test_a_failure_is_told_and_loses_nothing(site, url, page):
    visit(page, url)
    new = add(site, made_up(2))
    page.route("**/archive/**", lambda route: route.abort())
    visit(page, f"{url}new/")
    expect(page.locator("[data-status]")).to_have_text("The new papers could not be loaded.")
    page.unroute_all()
    page.errors.clear()
    page.get_by_role("button", name="Try again").click()
    expect_slugs(page.locator("[data-paper]"), new)


def test_mutes_hold_and_the_page_is_accessible(site, url, new_page):
    with new_page(viewport=PHONE, color_scheme="dark") as page:
        assert faults_of(page, url, ["new/"]) == []
        add(site, made_up(3))
        assert faults_of(page, url, ["", "new/"]) == []
        page.click("[data-mute-toggle]")
        page.fill("[name=word]", "corals")
        page.keyboard.press("Enter")
        expect(page.locator("[data-paper]:visible")).to_have_count(2)


def come_back(page, url, slugs):
    page.clock.set_system_time(page.evaluate("Date.now()") / 1000 + 24 * 3600)
    visit(page, f"{url}new/")
    expect_slugs(page.locator("[data-paper]"), slugs)


def test_a_date_in_the_future_is_told_and_stops_nothing(site, url, page):
    site.write("content/papers/typo.md", "---\ntitle: A Typo\nadded: 2027-12-25\n---\n")
    site.edit(SERVING, "\n---\n", "\nadded: 2028-01-01\n---\n")
    warned = site.build()["warnings"]
    assert len(warned) == 2 and "typo.md" in str(warned[0]) and "future" in str(warned[0])
    visit(page, url)
    come_back(page, url, add(site, made_up(2)))
    come_back(page, url, set())


def test_a_paper_written_by_hand_is_new_once(site, url, page):
    visit(page, url)
    for slug, added in (("plain", ""), ("dated", "added: 2026-05-28\n"), ("old", "added: 2020-01-01\n")):
        site.write(f"content/papers/{slug}.md", f"---\ntitle: The {slug} one\n{added}---\n")
    assert site.build()["warnings"] == []
    come_back(page, url, {"plain", "dated"})
    page.reload()
    expect_slugs(page.locator("[data-paper]"), {"plain", "dated"})
    come_back(page, url, add(site, made_up(1)))
