"""The search page and the header's box: the reader's place, failures, deployments and input methods."""

import pytest
from playwright.sync_api import expect

from tests.support import CORAL, made_up

RESULTS = "[data-results] [data-paper]"
FAILED = "could not be loaded"
PAST_THE_TIMEOUT_MS = 15_000
AUTHORS = ["Ada Example", "Bo Sample", "Cy Model", "Di Pattern", "Ed Specimen", "Flo Instance"]


@pytest.fixture(scope="module")
def shelf(lasting_site):
    site = lasting_site()
    site.ingest([CORAL | {"authors": AUTHORS, "date": "2001"}, *made_up(120)])
    site.build()
    return site


def test_papers_that_lack_words_stand_apart(shelf, url_of, page):
    page.goto(f"{url_of(shelf)}search/?q=coral+moonlight&sort=date")
    expect(page.locator("[data-status]")).to_have_text("1 result with all the words, and 40 more with some.")
    expect(page.locator(RESULTS).first).to_contain_text(CORAL["title"])
    expect(page.locator("[data-results] > li").nth(1).locator("h2")).to_have_text("With only some of the words")
    expect(page.locator("[name=year] option")).to_have_text(["Any year", "2001 (1)"])


def test_cards_show_authors_and_an_unknown_filter_is_pointed_out(shelf, url_of, page):
    page.goto(f"{url_of(shelf)}search/?q=author:specimen")
    expect(page.locator(".meta")).to_contain_text("Ada Example, Bo Sample, Cy Model, Ed Specimen and 2 more")
    expect(page.locator(".meta mark")).to_have_text(["Ed Specimen"])
    page.fill("[name=q]", "writer:specimen")
    expect(page.locator("[data-status]")).to_contain_text("Unknown filter “writer:”")


@pytest.mark.parametrize(
    ("query", "remark"),
    [
        ("Authors: specimen", "Unknown filter “authors:”"),
        ("journal: shores", "Unknown filter “journal:”"),
        ("coral or moonlight", "write OR in capitals"),
        ("author:specim", "starts with “specim”"),
        ("author: ed specimen coral", 'No paper matches author:"ed specimen coral"'),
    ],
)
def test_the_page_says_how_it_read_a_query(shelf, url_of, page, query, remark):
    page.goto(f"{url_of(shelf)}search/?q={query}")
    expect(page.locator("[data-status]")).to_contain_text(remark)


def test_a_rare_word_as_typed_and_a_filter_alone(site, url_of, page):
    years = {"Casual Walks": "2021", "Causal Tides": "2024", "Causal Dunes": "2019", "Causal Cliffs": "2022"}
    site.ingest([{"title": title, "date": year, "authors": ["Ada Example"]} for title, year in years.items()])
    site.ingest([{"title": "Deep Wells", "doi": "10.1234/wells"}])
    site.build()
    page.goto(f"{url_of(site)}search/?q=casual")
    page.get_by_role("link", name="Search for “casual” as typed.").click()
    expect(page.locator(f"{RESULTS} h3")).to_have_text(["Casual Walks"])
    page.fill("[name=q]", "author:example")
    expect(page.locator(f"{RESULTS} h3")).to_have_text(sorted(years, key=years.get, reverse=True))
    expect(page.locator(f"{RESULTS} .meta")).to_have_count(4)
    assert page.locator(RESULTS).first.inner_text().count("Ada Example") == 1
    page.fill("[name=q]", "casual or wels doi:10.1234/wells")
    expect(page.locator("[data-status]")).to_have_text("1 result.")


def test_names_that_start_with_no_letter_come_last(site, url_of, page):
    site.ingest([paper | {"tags": ["3d", "zoology"]} for paper in made_up(2)])
    site.build()
    page.goto(f"{url_of(site)}tags/")
    expect(page.locator(".group h2")).to_have_text(["Z", "#"])


def test_back_and_reload_return_to_the_place_and_the_focus(shelf, url_of, page):
    page.goto(f"{url_of(shelf)}search/?q=chromatin")
    page.get_by_text("More results").click()
    expect(page.locator(f"{RESULTS} .meta")).to_have_count(30)
    page.locator(RESULTS).nth(20).locator("summary").click()
    link = page.locator(RESULTS).nth(22).locator("h3 a")
    link.scroll_into_view_if_needed()
    top = link.bounding_box()["y"]
    link.click()
    page.wait_for_url("**/papers/**")
    for come_back in (page.go_back, page.reload):  # Playwright turns the back-forward cache off.
        come_back()
        expect(page.locator(f"{RESULTS} .meta")).to_have_count(30)
        expect(link).to_be_focused()
        expect(page.locator("details.is-filled[open]")).to_have_count(1)
        assert link.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_titles_do_not_wait_for_snippets(shelf, url_of, page):
    held = []
    page.route("**/papers/*/", lambda route: held.append(route))
    with page.expect_request("**/papers/*/"):
        page.goto(f"{url_of(shelf)}search/?q=moonlight")
    expect(page.locator(f"{RESULTS} h3")).to_have_text([CORAL["title"]])
    held[0].abort()
    expect(page.locator(RESULTS)).to_contain_text(FAILED)
    page.unroute("**/papers/*/")
    page.get_by_text("Try again").click()
    expect(page.locator(RESULTS)).to_contain_text("Reefs release")
    page.errors.clear()


@pytest.mark.parametrize(
    ("pattern", "hangs"),
    [
        ("**/quick-search.js*", False),
        ("**/worker.js", False),
        ("**/index.json", False),
        ("**/search/data/*", False),
        ("**/search/data/*", True),
    ],
)
def test_the_box_reports_a_failure_and_tries_again(shelf, url_of, page, pattern, hangs):
    page.goto(f"{url_of(shelf)}topics/")
    page.context.route(pattern, lambda route: None if hangs else route.abort())
    page.fill(".quick-search input", "moonli")
    expect(page.locator(".quick-results")).to_contain_text(FAILED, timeout=PAST_THE_TIMEOUT_MS)
    page.context.unroute(pattern)
    page.keyboard.type("g")
    expect(page.locator(RESULTS)).to_have_text([CORAL["title"]])
    page.errors.clear()


def test_more_results_reports_a_failure_and_never_mixes_deployments(site, url_of, page):
    site.ingest(made_up(120))
    site.build()
    page.goto(f"{url_of(site)}search/?q=chromatin")
    expect(page.locator(f"{RESULTS} .meta")).to_have_count(10)
    site.ingest([{"title": "Chromatin"}])
    site.build()
    page.context.route("**/search/data/*", lambda route: route.abort())
    page.get_by_text("More results").click()
    expect(page.locator("[data-more-status]")).to_contain_text(FAILED)
    expect(page.locator(RESULTS)).to_have_count(10)
    page.context.unroute("**/search/data/*")
    page.get_by_text("More results").click()
    expect(page.locator(RESULTS)).to_have_count(30)
    slugs = page.locator(RESULTS).evaluate_all("cards => cards.map(card => card.dataset.paper)")
    assert slugs[0] == "chromatin" and len(set(slugs)) == 30
    expect(page.locator("[data-more-status]")).to_be_empty()
    page.errors.clear()


def test_the_api_notices_a_deployment_though_it_has_all_files(site, url_of, page):
    site.ingest([CORAL])
    site.build()
    page.goto(url_of(site))
    total = "async (url) => (await (await import(url + 'search/api.js')).search('coral')).total"
    assert page.evaluate(total, url_of(site)) == 1
    site.ingest([{"title": "Coral Sand"}])
    site.build()
    assert page.evaluate(total, url_of(site)) == 2


@pytest.mark.parametrize("path", ["topics/", "search/"])
def test_keys_belong_to_an_input_method_while_it_composes(shelf, url_of, page, path):
    page.goto(url_of(shelf) + path)
    box = page.locator("[name=q]")
    box.fill("moonlight")
    expect(page.locator(RESULTS)).to_have_count(1)
    for key in ("ArrowDown", "Escape"):
        for composing in ({"isComposing": True}, {"keyCode": 229}):
            box.dispatch_event("keydown", {"key": key, **composing})
    expect(box).to_be_focused()
    expect(box).to_have_value("moonlight")
    box.dispatch_event("keydown", {"key": "ArrowDown"})
    expect(page.locator(f"{RESULTS} a").first).to_be_focused()


def test_the_browser_finds_a_compound_with_any_ending(site, url_of, page):
    site.ingest([{"title": "A KVCache"}, {"title": "On KV Caching"}, {"title": "Caching Tides for KV Stores"}])
    site.build()
    page.goto(f"{url_of(site)}search/?q=kvcache")
    expect(page.locator("[data-results] h3")).to_have_text(["A KVCache", "On KV Caching"])


def test_a_typo_becomes_the_word_that_fits_the_rest(site, url_of, page):
    titles = ["Gene Drives", "Gene Pools", "Gene Flow", "Gene Maps", "Molecular Clocks of the Genome"]
    site.ingest([{"title": title, "date": str(2020 + at)} for at, title in enumerate(titles)])
    site.build()
    table = {
        "genme molecular": titles[4],
        "molecluar genme": titles[4],
        "genme year:2024": titles[4],
        "genme flow": titles[2],
    }
    for query, title in table.items():
        page.goto(f"{url_of(site)}search/?q={query}")
        expect(page.locator("[data-status]")).to_contain_text("1 result")
        expect(page.locator(f"{RESULTS} h3").first).to_have_text(title)
    expect(page.locator("[data-status]")).to_contain_text("“gene”")


def test_a_reference_with_a_link_that_the_site_lacks_is_found_by_its_words(shelf, url_of, page):
    page.goto(f"{url_of(shelf)}search/?q={CORAL['title']}. https://elsewhere.example/a/1")
    expect(page.locator(f"{RESULTS} h3").first).to_have_text(CORAL["title"])


def test_back_refills_the_box_in_the_header(shelf, url_of, page):
    page.goto(f"{url_of(shelf)}topics/")
    box = page.locator(".quick-search input")
    box.fill("moonlight")
    page.locator(f"{RESULTS} a").click()
    page.wait_for_url("**/papers/**")
    expect(box).to_have_value("")
    page.go_back()
    expect(box).to_have_value("moonlight")
    box.focus()
    expect(page.locator(RESULTS)).to_have_text([CORAL["title"]])


def test_a_failed_script_does_not_lose_the_search(shelf, url_of, page):
    page.route("**/search-page.js", lambda route: route.abort())
    page.goto(f"{url_of(shelf)}search/?q=coral&year=2001")
    expect(page.locator("[name=q]")).to_have_value("coral")
    page.unroute("**/search-page.js")
    page.press("[name=q]", "Enter")
    expect(page.locator(f"{RESULTS} h3")).to_have_text([CORAL["title"]])
    page.errors.clear()


def test_without_any_script_a_link_tries_the_same_search_again(shelf, url_of, page):
    page.route("**/*.js", lambda route: route.abort())
    page.goto(f"{url_of(shelf)}search/?q=moonlight")
    page.unroute("**/*.js")
    page.locator("[data-not-started] a").dispatch_event("click")  # It shows only after some seconds.
    expect(page.locator(f"{RESULTS} h3")).to_have_text([CORAL["title"]])
    page.errors.clear()


def test_only_a_yes_ticks_the_filter_for_code(shelf, url_of, page):
    for value, is_ticked in {"0": False, "": False, "1": True}.items():
        page.goto(f"{url_of(shelf)}search/?q=moonlight&code={value}")
        expect(page.locator("[data-status]")).to_contain_text("result")
        expect(page.locator("[name=code]")).to_be_checked(checked=is_ticked)


@pytest.mark.parametrize("pattern", ["**/papers/*/", "**/search/data/*"])
def test_a_login_page_in_place_of_ours_is_a_failure_that_can_be_tried_again(shelf, url_of, page, pattern):
    login = "<h1>Welcome to the train</h1><main>Sign in</main>"
    page.context.route(pattern, lambda route: route.fulfill(body=login, content_type="text/html"))
    page.goto(f"{url_of(shelf)}search/?q=moonlight")
    expect(page.locator("main")).to_contain_text("Try again", use_inner_text=True)
    page.context.unroute(pattern)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(RESULTS)).to_contain_text("Reefs release")
