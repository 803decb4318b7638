"""A large site's further pages have only titles, and the browser makes the same cards of them."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_lists import SHOWN, slugs
from tests.browser.test_reading_list import store
from tests.support import made_up
from tests.support.browsing import PHONE, faults_of, open_paper_and_go_back, visit
from tests.support.internals import scale_down

PEOPLE = ["Ada Example", "Bo Sample", "Cy Model", "Di Mock", "Ed Specimen"]
LAST_PAGE = "papers/page/2/"


def twenty_papers(site):
    site.append("content/site.yml", "page_size: 12\n")
    site.write("content/topics.yml", "reefs:\n  name: Reefs\n  phrases: [atoll]\n")
    papers = [paper | {"authors": PEOPLE[: 1 + at % 5], "venue": "Reef"} for at, paper in enumerate(made_up(20))]
    papers[0] |= {"title": "An atoll of $x^2$ <script>", "date": "1990", "arxiv": "2501.10000", "retracted": True}
    papers[1] |= {"date": "1991", "authors": [*PEOPLE[:2], "et al."], "organization": "Shore Lab"}
    site.ingest(papers)
    site.build()
    return site


@pytest.fixture(scope="module")
def whole(lasting_site):
    return twenty_papers(lasting_site())


@pytest.fixture(scope="module")
def brief(lasting_site):
    with pytest.MonkeyPatch.context() as monkeypatch:
        scale_down(monkeypatch, brief_cards_from=1)
        return twenty_papers(lasting_site())


def open_filled(page, url):
    page.goto(url)
    expect(page.locator(".card:not(.brief) [data-star]")).to_have_count(12)


def hold_back_papers(page, which="*-*"):
    """Returns the requests for papers' pages, which get no answer until they are continued."""
    held = []
    page.route(f"**/papers/{which}/", lambda route: held.append(route))
    return held


@pytest.mark.parametrize("compact", [False, True])
@pytest.mark.parametrize("path", [LAST_PAGE, "papers/?sort=title"])
def test_the_cards_read_as_those_of_a_small_site(whole, brief, url_of, page, path, compact):
    texts = []
    for site in (whole, brief):
        store(page, url_of(site), compact=compact)
        visit(page, url_of(site) + path)
        expect(page.locator(".card:not(.brief) [data-star]")).to_have_count(12)
        texts.append([re.sub(r"\s", "", text) for text in page.locator(".card").all_inner_texts()])
    assert texts[0] == texts[1] and page.locator("h3 math").count() == 1
    assert len(brief.page(LAST_PAGE).select(".brief")) == 12


def test_marks_mutes_and_keys_hold(brief, url_of, page):
    first, second, *others, atoll = (row["data-paper"] for row in brief.page(LAST_PAGE).select("[data-paper]"))
    store(page, url_of(brief), read=[first], hideRead=True, mutedTopics=["reefs"])
    open_filled(page, url_of(brief) + LAST_PAGE)
    expect(page.locator("[data-hidden-count]")).to_have_text("2 papers hidden")
    assert slugs(page) == [second, *others] and "atoll" in atoll
    for key in "jse":
        page.keyboard.press(key)
    expect(page.locator(f"{SHOWN} [data-star]").first).to_have_attribute("aria-pressed", "true")
    expect(page.locator(f"{SHOWN} .is-filled .prose")).to_be_visible()


def test_back_returns_to_the_place(brief, url_of, new_page):
    with new_page(viewport=PHONE) as page:
        open_filled(page, url_of(brief) + LAST_PAGE)
        link = page.locator("[data-paper] h3 a").nth(8)
        top = open_paper_and_go_back(page, link)
        expect(page.locator(".card:not(.brief)")).to_have_count(12)
        expect(link).to_be_focused()
        assert link.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_keys_turn_to_a_page_whose_cards_are_yet_to_be_filled(brief, url_of, new_page):
    with new_page(viewport=PHONE) as page:
        visit(page, f"{url_of(brief)}papers/")
        held = hold_back_papers(page)
        page.locator(".card h3 a").last.focus()
        page.keyboard.press("j")
        expect(page.locator(".brief h3 a").first).to_be_focused()
        for _ in range(11):
            page.keyboard.press("j")
        last = page.locator(".card h3 a").last
        expect(last).to_be_focused()
        while page.locator(".brief").count():
            while held:
                held.pop().continue_()
        expect(last).to_be_focused()
        expect(last).to_be_in_viewport()


def test_a_slow_paper_does_not_hold_up_a_sorted_list(brief, url_of, page):
    held = hold_back_papers(page, "an-atoll*")
    page.goto(f"{url_of(brief)}papers/?sort=title")
    expect(page.locator(".card.brief h3")).to_contain_text("An atoll")
    held.pop().continue_()
    expect(page.locator(".card:not(.brief)")).to_have_count(12)


def test_a_card_that_cannot_be_filled_says_so_and_keeps_its_buttons(brief, url_of, page):
    page.route("**/papers/an-atoll*/", lambda route: route.abort())
    page.goto(url_of(brief) + LAST_PAGE)
    expect(page.locator(".brief p")).to_have_text(["The paper could not be loaded.", "Retracted 1990"])
    expect(page.locator(".brief [data-star]")).to_be_visible()
    page.errors.clear()


def test_the_titles_read_without_scripts(brief, url_of, new_page):
    with new_page(viewport=PHONE, java_script_enabled=False) as page:
        page.goto(url_of(brief) + LAST_PAGE)
        page.locator(f"{SHOWN} a").last.click()
        expect(page.locator("h1")).to_contain_text("An atoll")


def test_the_filled_page_has_no_faults(brief, url_of, new_page):
    with new_page(viewport=PHONE, bypass_csp=True) as page:
        assert faults_of(page, url_of(brief), [LAST_PAGE]) == []
