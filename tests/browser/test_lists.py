"""What holds on every list: marks, mutes, orders, the compact view, and the header above it."""

import datetime as dt

import pytest
from playwright.sync_api import expect

from tests.browser.test_reading_list import REEF, expect_list, stars, store
from tests.support import CORAL, PREFILL, ROUNDING, SERVING, WEIGHTS, made_up
from tests.support.browsing import PHONE, faults_of, open_paper_and_go_back, visit

SHOWN = "[data-paper]:visible"


@pytest.fixture(scope="module")
def long(lasting_site):
    site = lasting_site()
    menu = "".join(f"  {name}: https://example.org/\n" for name in ("Our laboratory", "Weekly seminar", "Write to us"))
    site.append("content/site.yml", f"page_size: 8\nmenu:\n{menu}")
    site.ingest(made_up(30))
    site.ingest([PREFILL, CORAL])
    site.build()
    return site


def slugs(page):
    return page.locator(SHOWN).evaluate_all("cards => cards.map((card) => card.dataset.paper)")


def test_marks_mutes_and_keys_hold_on_every_list(site, url_of, page, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")
    site.append("content/site.yml", "page_size: 2\n")
    site.ingest([paper | {"authors": ["Ada Example"], "venue": "Reef"} for paper in (PREFILL, ROUNDING, CORAL)])
    for slug in (SERVING, WEIGHTS, REEF):
        site.ok("pick", slug)
    site.ok("edition", "new", "first", "--publish")
    site.build()
    url = url_of(site)
    store(page, url, starred=stars(REEF), read=[SERVING], hideRead=True, mutedTopics=["quantization"])
    paths = ("papers/?sort=title", "picks/?sort=title", "authors/ada-example/?sort=added")
    for path in (*paths, "", "archive/2026-05/", "editions/first/"):
        page.goto(url + path)
        if path in paths:
            page.get_by_role("button", name="More papers").click()
        expect(page.locator("[data-hidden-count]")).to_have_text("2 papers hidden")
        assert slugs(page) == [REEF], path
        expect(page.locator(f"{SHOWN} [data-star]")).to_have_attribute("aria-pressed", "true")
        page.keyboard.press("j")
        expect(page.locator(f"{SHOWN} h3 a")).to_be_focused()


def test_a_long_list_is_sorted_as_a_whole_and_keeps_the_place(long, url_of, page):
    by_title = [paper["slug"] for paper in sorted(long.papers(), key=lambda paper: paper["title"].lower())]
    page.goto(f"{url_of(long)}papers/page/3/")
    page.get_by_role("link", name="title", exact=True).click()
    for count in (16, 24, 32):
        page.get_by_role("button", name="More papers").click()
        expect(page.locator(SHOWN)).to_have_count(count)
    assert slugs(page) == by_title and not page.locator(".pager, [data-more]:visible").count()
    link = page.locator("[data-paper] h3 a").nth(20)
    top = open_paper_and_go_back(page, link)
    expect(link).to_be_focused()
    assert link.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_an_order_of_another_deployment_is_a_failure_that_can_be_retried(long, url_of, page):
    stale = {"pages": [["papers/", 2]], "places": {"added": [1, 0]}, "size": 8}
    page.route("**/orders.json", lambda route: route.fulfill(json=stale), times=1)
    page.goto(f"{url_of(long)}papers/?sort=added")
    expect(page.locator("[data-status]")).to_contain_text("could not be sorted")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("[data-orders] [aria-current]")).to_have_text("date added")
    assert slugs(page)[:2] == [SERVING, REEF]


def test_any_topic_can_be_muted_and_unmuting_shows_at_once(long, url_of, page):
    url = url_of(long)
    store(page, url, starred=stars(REEF), mutedWords=["coral"], mutedTopics=["robotics"])
    page.goto(f"{url}for-you/")
    expect(page.locator("[data-hidden-count]")).to_contain_text("hidden")
    expect(page.locator("[data-tools]")).to_have_attribute("aria-busy", "false")
    hidden, shown = int(page.inner_text("[data-hidden-count]").split()[0]), len(slugs(page))
    page.click("[data-mute-toggle]")
    expect(page.get_by_role("button", name="Unmute Robotics")).to_be_visible()
    topics = {path.parent.name for path in long.public.glob("topics/*/index.html")} - {"robotics", "unsorted"}
    assert set(page.locator("[data-tools] option").evaluate_all("all => all.map((one) => one.value)")) == {"", *topics}
    page.get_by_role("button", name="Unmute “coral”").click()
    expect(page.locator(SHOWN)).to_have_count(shown + hidden)


@pytest.mark.parametrize("width", [320, 1280])
def test_the_compact_view_has_two_lines_a_paper_and_is_remembered(long, url_of, new_page, width):
    with new_page(viewport={"width": width, "height": 800}) as page:
        page.goto(url_of(long))
        page.get_by_label("Compact").check()
        assert faults_of(page, url_of(long), ["papers/"]) == []
        assert max(page.locator(".card").evaluate_all("cards => cards.map((card) => card.offsetHeight)")) < 50
        for key in "je":
            page.keyboard.press(key)
        expect(page.locator(".is-filled .prose")).to_be_visible()


def test_the_header_holds_at_every_width(long, url_of, page):
    page.goto(url_of(long))
    for width in (320, 375, 640, 700, 992, 1100, 1600):
        page.set_viewport_size({"width": width, "height": 800})
        tops = page.locator(".masthead nav a").evaluate_all("links => links.map((link) => link.offsetTop)")
        title, menu, box = (
            page.locator(f".masthead {part}").bounding_box() for part in (".site-title", "nav", "input")
        )
        assert len(set(tops)) == 1 or width == 700, width
        assert title["height"] < 30 and page.evaluate("document.documentElement.scrollWidth") == width
        for other in (title, box):
            is_beside = other["x"] + other["width"] <= menu["x"] or menu["x"] + menu["width"] <= other["x"]
            assert is_beside or other["y"] + other["height"] <= menu["y"], width


def test_a_double_tap_on_not_for_me_judges_one_paper(long, url_of, new_page):
    with new_page(viewport=PHONE, has_touch=True) as page:
        store(page, url_of(long), starred=stars(REEF))
        page.goto(f"{url_of(long)}for-you/")
        for name, judged in (("Not for me", 1), ("Undo", 0)):
            button = page.get_by_role("button", name=name, exact=True).first
            button.tap(trial=True)
            x, y = button.evaluate(
                "one => [one.getBoundingClientRect().right - 9, one.getBoundingClientRect().top + 9]"
            )
            page.touchscreen.tap(x, y)
            expect(page.get_by_role("button", name="Undo")).to_have_count(judged)
            page.touchscreen.tap(x, y)
            expect(page.get_by_role("button", name="Undo")).to_have_count(judged)
            assert not page.locator(".marks [aria-pressed=true]").count() and page.url.endswith("for-you/")


def test_undoing_a_merge_leaves_the_marks_where_they_were(site, url_of, page):
    site.ingest([PREFILL, ROUNDING])
    site.ok("merge", SERVING, WEIGHTS)
    site.build()
    url = url_of(site)
    store(page, url, starred=stars(WEIGHTS), read=[WEIGHTS])
    for path in ("papers/", "list/"):
        page.goto(url + path)
        expect(page.locator(f"[data-paper={SERVING}] [aria-pressed=true]")).to_have_count(2)
    page.click("[data-star]")
    expect_list(page)
    page.click("[data-undo]")
    expect_list(page, SERVING)
    site.ok("undo", SERVING)
    site.build()
    page.reload()
    expect(page.locator("[data-paper] h3")).to_have_text([ROUNDING["title"]])
    expect(page.locator(f"[data-paper={WEIGHTS}] [aria-pressed=true]")).to_have_count(2)


def test_a_link_survives_the_end_of_a_sentence(long, url_of, page):
    for end in (".", ")", ").", "]", "%3E", "。"):
        page.goto(f"{url_of(long)}list/#papers={SERVING},{REEF}{end}")
        expect(page.locator("[data-status]")).to_have_text("Added 2 papers from the link.")
        page.click("[data-undo]")
        expect_list(page)


def test_new_is_right_at_home_in_an_old_tab_and_after_a_reload(site, url_of, page):
    site.ingest([PREFILL])
    site.build()
    visit(page, url_of(site))
    page.clock.set_system_time(dt.datetime.now() + dt.timedelta(days=1))
    page.reload()
    expect(page.locator("[data-additions]")).to_have_text("Nothing new since your last visit.")
    assert "new paper" not in page.inner_text("main")
    site.ingest(made_up(20))
    site.build()
    page.reload()
    link = page.get_by_role("link", name="20 new papers since your last visit.")
    expect(link).to_be_visible()
    page.clock.set_system_time(dt.datetime.now() + dt.timedelta(days=2))
    link.click()
    expect(page.locator(".is-new")).to_have_count(20)
    card = page.locator("[data-paper]").nth(12)
    card.scroll_into_view_if_needed()
    top = card.bounding_box()["y"]
    page.reload()
    expect(card).to_be_in_viewport()
    assert card.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_a_card_shows_only_the_most_specific_topic_and_is_muted_with_any(site, url_of, page):
    topics = "all: {phrases: [quantiz*]}\nsmall: {parent: all}\nbits: {parent: small, phrases: [quantiz*]}\n"
    site.write("content/topics.yml", topics)
    site.ingest([ROUNDING, CORAL])
    site.build()
    url = url_of(site)
    for path in ("papers/", "search/?q=topic:all"):
        page.goto(url + path)
        expect(page.locator(".card .tag:visible")).to_have_text(["bits"], ignore_case=True)
    page.goto(f"{url}papers/{WEIGHTS}/")
    expect(page.locator("[data-meta] .tag:visible")).to_have_count(3)
    store(page, url, mutedTopics=["all"])
    page.goto(f"{url}papers/")
    expect(page.locator("[data-hidden-count]")).to_have_text("1 paper hidden")


def test_a_sorted_list_goes_on_after_a_deployment(site, url_of, page):
    site.append("content/site.yml", "page_size: 4\n")
    papers = [paper | {"title": f"{paper['date']} {paper['title']}"} for paper in made_up(13)]
    site.ingest(papers[:12])
    site.build()
    page.goto(f"{url_of(site)}papers/?sort=title")
    expect(page.get_by_role("button", name="More papers")).to_be_visible()
    site.ingest([papers[12] | {"date": sorted(paper["date"] for paper in papers[:12])[6]}])
    site.build()
    page.get_by_role("button", name="More papers").click()
    expect(page.locator(SHOWN)).to_have_count(8)
    assert slugs(page) == sorted(paper["slug"] for paper in site.papers())[:8]
    assert page.evaluate("performance.getEntriesByType('navigation')[0].type") == "reload"
