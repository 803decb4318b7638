"""Fields of the owner's own in the search, in lists, on the schedule and at the desk."""

from playwright.sync_api import expect

from tests.browser.test_desk import CURSOR, at_the_desk, slugs, told
from tests.browser.test_filter_tables import TITLES
from tests.support.club import SHEET, club

KELP = "kelp-forests-of-the-north"
QUERIES = {
    "rating:>=4": "Kelp Moss",
    "rating > 4.5": "Moss",
    "rating:<4.5": "Ferns",
    "rating:3..4.5": "Ferns Kelp",
    "rating:3-5": "Ferns Kelp",
    "rating:3,10": "Ferns Moss",
    "rating:>-1 rating:<=3": "Ferns",
    "-has:rating": "Reeds",
    "has:done": "Kelp",
    "done:yes": "Kelp",
    "Done:no": "Ferns Moss Reeds",
    "meeting:2026-03": "Kelp Moss",
    "meeting:2026-03-13..2026-12-31": "Ferns",
    "meeting:<2026": "",
    "presenter:ada": "Ferns Kelp Moss",
    "presenter:=ada": "Ferns",
    "presenter:Ada Example granite": "Moss",
    'presenter:"example bo"': "",
    "presenter:(Bo Sample OR Nobody)": "Kelp",
    "-presenter:bo has:presenter": "Ferns Moss",
    "slides:example.org": "Kelp",
    "sample": "Kelp",
    '"quokka"': "",
}


def first_words(page, selector):
    return [text.split()[0] for text in page.locator(selector).all_inner_texts()]


def test_both_languages_filter_alike(site, url_of, page):
    club(site).build()
    page.goto(url_of(site))
    for text, meant in QUERIES.items():
        listed = [paper["title"] for paper in site.ok("list", "--json", "--", text).json]
        for titles in (listed, page.evaluate(TITLES, [url_of(site), text])):
            assert " ".join(sorted(title.split()[0] for title in titles)) == meant, text


def test_a_short_list_is_sorted_in_place(site, url_of, page):
    club(site).build()
    page.goto(f"{url_of(site)}papers/?sort=rating")
    expect(page.locator("[data-orders] [aria-current]")).to_have_text("Rating")
    assert first_words(page, ".card h3") == ["Moss", "Kelp", "Ferns", "Reeds"]


def test_a_long_list_is_sorted_as_a_whole(site, url_of, page):
    club(site).append("content/site.yml", "page_size: 1\n")
    site.build()
    for path, meant in {"papers/": "Moss Kelp Ferns Reeds", "by/presenter/ada-example/": "Moss Kelp"}.items():
        page.goto(url_of(site) + path)
        page.get_by_label("Order").get_by_role("link", name="Rating").click()
        expect(page.locator("[data-orders] [aria-current]")).to_have_text("Rating")
        for _ in meant.split()[1:]:
            page.get_by_role("button", name="More papers").click()
        expect(page.locator("[data-paper]")).to_have_count(len(meant.split()))
        expect(page.locator(f'[data-paper="{KELP}"] .fields')).to_have_text("Presenter Ada Example, Bo Sample")
        assert first_words(page, ".card h3") == meant.split()


def test_the_readers_clock_tells_coming_meetings_from_past_ones(site, url_of, page):
    club(site).build()
    for now, coming in {"2026-03-12T20:00": "Kelp Moss Ferns", "2026-03-13T08:00": "Ferns", "2027-01-01": ""}.items():
        page.clock.set_fixed_time(now)
        page.goto(f"{url_of(site)}schedule/")
        expect(page.locator("#coming")).to_be_visible()
        assert first_words(page, "#coming li > a") == coming.split()
        assert page.locator("[data-paper]").count() == 3
        page.goto(url_of(site))
        expect(page.locator("[data-next-meeting]")).to_contain_text(coming.partition(" ")[0] or "No meeting")


def test_the_desk_edits_the_fields_of_a_paper_that_has_left_the_queue(site, page):
    club(site).ok("pick", KELP)
    with at_the_desk(site, page):
        page.keyboard.type("/presenter:Example\n")
        expect(page.locator("[data-has-left]")).to_have_attribute("data-key", KELP)
        assert len(slugs(page)) == 1
        for keys in ("jf; Cy", "high"):
            page.keyboard.type(keys)
            page.keyboard.press("Tab")
        page.keyboard.type("2.4.2026 16:00\n")
        expect(page.locator(CURSOR).get_by_label("Rating")).to_be_focused()
        expect(page.locator(CURSOR).get_by_label("Rating")).to_have_value("high")
        expect(page.locator(CURSOR)).to_contain_text("which is no number")
        kelp = site.file(KELP).read_text("utf-8")
        assert all(line in kelp for line in ("  - Cy\n", 'meeting: "2026-04-02 16:00"', 'rating: "4,5"'))

        site.edit(KELP, 'rating: "4,5"', "rating: 2")
        page.locator(CURSOR).get_by_label("Rating").fill("5")
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Save mine instead")).to_be_visible()
        assert "rating: 2\n" in site.file(KELP).read_text("utf-8")
        page.get_by_role("button", name="Save mine instead").click()
        expect(page.locator(f"{CURSOR} .fields")).to_contain_text("Rating 5")
        page.keyboard.press("u")
        told(page, "Undone")
        assert "rating: 2\n" in site.file(KELP).read_text("utf-8")


def test_a_query_at_the_desk_finds_a_paper_of_an_edition_and_an_emptied_field_stays_empty(site, page):
    club(site).ok("edition", "new", "spring", "--where", "kelp")
    with at_the_desk(site, page):
        assert KELP not in slugs(page)
        page.keyboard.type("/kelp\n")
        expect(page.locator(f"{CURSOR} h2 small")).to_contain_text("In “")
        assert slugs(page) == []
        page.keyboard.press("f")
        page.locator(CURSOR).get_by_label("Rating").fill("")
        page.keyboard.press("Enter")
        told(page, "Saved the fields")
    site.ingest(SHEET.replace("Flo", "Gus"), "--map", "Slides=extra.slides", name="club.csv")
    assert "\nrating:" not in site.file(KELP).read_text("utf-8")
