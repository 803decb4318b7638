"""An editor's sitting at the desk."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support import CORAL, PREFILL, REEF, ROUNDING, SERVING, WEIGHTS, made_up, tree
from tests.support.browsing import PHONE, faults_of
from tests.support.preview import eventually, serving
from tests.support.stand_ins import ORIGINS, Service, listed

CURSOR = "article[aria-current]"
DRAFT = "content/editions/spring.md"
TWINS = [
    CORAL | {"authors": ["Ada Example"], "date": "2021"},
    {"title": f"{CORAL['title']}: A Field Study", "authors": ["Ada Example", "Bo Sample"], "date": "2022"},
]


@contextmanager
def at_the_desk(site, page, view=""):
    with serving(site) as url:
        page.goto(f"{url}desk/{view}")
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")
        yield url
        page.close()  # An open desk would complain that the server is gone.
    page.errors[:] = [error for error in page.errors if "409" not in error]  # That is how a refusal comes.


def slugs(page):
    return page.locator("[data-paper]").evaluate_all("cards => cards.map((card) => card.dataset.paper)")


def told(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def with_draft(site):
    site.ingest([PREFILL, ROUNDING, CORAL])
    site.ok("pick", SERVING, WEIGHTS, REEF)
    site.ok("edition", "new", "spring", "--picks")


def comment_on(page, slug):
    return page.locator(f'[data-slug="{slug}"]').get_by_label("Comment")


def test_from_the_queue_to_a_published_edition_by_keys_alone(site, page):
    site.ingest(made_up(30))
    site.ok("whoami", "Ada Example")
    with at_the_desk(site, page):
        first = slugs(page)[0]
        page.keyboard.type("nWorth <b>reading</b>, pass it on.\npssx\n")
        told(page, "Skipped 27 papers")
        expect(page.get_by_role("button", name="Draft it from 1 pick")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.get_by_label("Introduction")).to_be_focused()
        for text in ("A quiet week.", "Our favourite."):
            page.keyboard.type(text)
            page.keyboard.press("Control+Enter")
        page.keyboard.press("Enter")
        told(page, "Published")
        expect(page.get_by_role("status").get_by_role("link")).to_be_visible()
    assert len(site.ok("list", "has:skip", "--json").json) == 29
    site.build()
    (name,) = (path.stem for path in (site.content / "editions").iterdir())
    edition = site.page(f"editions/{name}").main
    assert [card["data-paper"] for card in edition.select("[data-paper]")] == [first]
    assert all(text in edition.text for text in ("A quiet week.", "Our favourite.", "Ada Example", "<b>reading</b>"))


def test_the_queue_learns_below_the_cursor_and_leaves_that_card_where_it_is(site, page):
    site.ingest(made_up(45))
    with at_the_desk(site, page):
        before = slugs(page)
        with site.locked():  # The key is answered although nothing can be written yet.
            page.keyboard.press("p")
            expect(page.locator(CURSOR)).to_have_attribute("data-paper", before[1])
            place = page.locator(CURSOR).bounding_box()["y"]
        told(page, "Picked")
        learnt = [paper["slug"] for paper in site.ok("queue", "--json").json if paper["slug"] != before[1]]
        assert learnt[:5] != before[2:7]
        eventually(lambda: slugs(page)[:6] == [before[1], *learnt[:5]])
        expect(page.locator(CURSOR)).to_have_attribute("data-paper", before[1])
        assert page.locator(CURSOR).bounding_box()["y"] == pytest.approx(place, abs=1)
        expect(page.locator("[data-paper]").nth(1)).to_contain_text("Like your picks")


def test_undo_goes_back_step_by_step_and_returns_a_note_to_its_box(site, page):
    site.ingest([PREFILL, ROUNDING, CORAL])
    before = tree(site.content)
    with at_the_desk(site, page):
        first = slugs(page)[0]
        page.keyboard.type("nSecond thoughts.\npsx\n")
        told(page, "Skipped 1 paper")
        page.get_by_role("button", name="Undo").click()
        told(page, "Undone: Skipped 1 paper")
        page.keyboard.type("uuu")
        told(page, "Undone: Added a note")
        expect(page.locator(CURSOR)).to_have_attribute("data-paper", first)
        expect(page.locator(CURSOR).get_by_label("Note", exact=True)).to_have_value("Second thoughts.")
        expect(page.locator("[data-paper]")).to_have_count(3)
        page.locator(CURSOR).get_by_label("Note", exact=True).clear()
    assert tree(site.content) == before


def test_a_query_a_summary_a_topic_and_opening_the_paper(site, page):
    site.ingest([PREFILL, ROUNDING, CORAL])
    site.write(
        "content/topics.yml", "sea: {name: The sea, phrases: [ocean]}\nsky: {name: The sky, phrases: [moonlight]}\n"
    )
    with at_the_desk(site, page):
        page.keyboard.type("/coral\n")
        expect(page.locator("[data-paper]")).to_have_count(1)
        page.keyboard.type("eThe moon sets the date.\ntsea\nt")
        page.get_by_role("button", name="Take out of The sky").click()
        expect(page.locator(f"{CURSOR} .tag")).to_have_text(["The sea"])
        expect(page.locator(f"{CURSOR} .snippet")).to_have_text("The moon sets the date.")
        page.keyboard.press("Escape")
        own_page = page.locator(f"{CURSOR} h2 a").get_attribute("href")  # No test may leave for arXiv.
        page.locator(f"{CURSOR} [data-open]").evaluate("(link, href) => { link.href = href; }", own_page)
        with page.context.expect_page() as opened:
            page.keyboard.press("o")
        expect(opened.value.locator("[data-summary]")).to_have_text("The moon sets the date.")
        opened.value.close()
        page.get_by_label("Narrow the queue").fill("year:soon")
        expect(page.locator("[data-narrow] .reason")).to_contain_text("year")


def test_buttons_on_a_phone_where_a_double_tap_judges_one_paper(site, new_page):
    site.ingest(made_up(6))
    with new_page(viewport=PHONE, has_touch=True, is_mobile=True) as page, at_the_desk(site, page):
        first, second = slugs(page)[:2]
        page.locator(f'[data-paper="{first}"] [data-pick]').tap()
        told(page, "Picked")
        page.locator(f'[data-paper="{second}"] [data-skip]').dblclick()
        told(page, "Skipped")
        expect(page.locator("[data-left]")).to_have_text("4")
    assert "pick: true" in site.file(first).read_text() and "pick: false" in site.file(second).read_text()


def test_adding_puts_the_paper_under_the_cursor(site, page, monkeypatch):
    service = Service()
    service.papers = (wanted,) = listed(1)
    for origin in ORIGINS:
        monkeypatch.setenv(origin, service.url)
    site.ingest([PREFILL, CORAL])
    with at_the_desk(site, page):
        page.keyboard.type(f"aSee https://arxiv.org/abs/{wanted['arxiv']}.\n")
        expect(page.locator(CURSOR)).to_contain_text(wanted["title"])
        page.keyboard.press("p")
        told(page, "Picked")
    service.shutdown()
    assert [paper["title"] for paper in site.ok("list", "has:pick", "--json").json] == [wanted["title"]]


def test_doubtful_pairs_are_merged_or_kept_apart(site, page):
    site.ingest(TWINS)
    with at_the_desk(site, page, "#pairs"):
        page.get_by_role("button", name="Merge into this one").first.click()
        expect(page.locator("main")).to_contain_text("No two papers look alike")
        assert len(site.papers()) == 1
        page.keyboard.press("u")
        page.get_by_role("button", name="Keep apart").click()
        expect(page.locator("main")).to_contain_text("No two papers look alike")
    assert len(site.papers()) == 2 and site.ok("review", "--json").json == []


def test_a_draft_is_reordered_cut_and_seen_as_page_and_mail(site, page):
    with_draft(site)
    with at_the_desk(site, page, "#draft"):
        order = lambda: page.locator("[data-slug]").evaluate_all("all => all.map((one) => one.dataset.slug)")  # noqa: E731
        first, second, third = order()
        comment_on(page, first).fill("Start here.")
        page.keyboard.press("Alt+ArrowDown")
        eventually(lambda: order() == [second, first, third])
        expect(comment_on(page, first)).to_be_focused()
        page.locator(f'[data-slug="{second}"]').get_by_role("button", name="Cut").click()
        eventually(lambda: order() == [first, third])
        for way in ("page", "mail"):
            with page.context.expect_page() as opened:
                page.get_by_role("link", name=f"See it as a {way}").click()
            expect(opened.value.locator("body")).to_contain_text("Start here.")
            opened.value.close()
        page.get_by_role("button", name="Update from the verdicts").click()
    assert second not in site.ok("export", "--format", "jsonl", "--edition", "spring").out


def test_keys_on_the_way_through_a_draft_are_not_typed_into_it(site, page):
    with_draft(site)
    site.ingest(made_up(2))
    before = tree(site.content)
    with at_the_desk(site, page):
        page.keyboard.type("pd")
        told(page, "Updated the draft")
        page.keyboard.press("q")
        expect(page.locator(CURSOR)).to_be_visible()
        page.keyboard.press("u")
        expect(page.locator("[data-slug]").filter(visible=True)).to_have_count(3)
        page.keyboard.press("u")
        told(page, "Undone: Picked")
        assert tree(site.content) == before
        page.keyboard.press("d")
        expect(page.locator(".draft-head")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.get_by_label("Introduction")).to_be_focused()


def test_text_that_cannot_be_saved_stays_in_its_box_with_the_reason(site, page):
    with_draft(site)
    with at_the_desk(site, page, "#draft"):
        page.get_by_label("Introduction").fill("Saved first.")
        told(page, "Saved the draft")
        last = page.locator("[data-slug]").last
        box = last.get_by_label("Comment")
        site.append(DRAFT, "\nFrom the editor.\n")
        expect(box).to_have_value("From the editor.")
        with site.locked():
            box.fill("From the desk.")
            box.blur()
            site.append(DRAFT, "And more.\n")
        expect(last.locator(".reason blockquote")).to_contain_text("And more.")
        expect(box).to_have_value("From the desk.")
        expect(page.get_by_role("status")).to_be_empty()
        page.get_by_role("button", name="Publish").click()
        expect(page.locator("[data-trouble]")).to_contain_text("not saved")
        assert "From the desk." not in (site.root / DRAFT).read_text()
        last.get_by_role("button", name="Save mine instead").click()
        eventually(lambda: "From the desk." in (site.root / DRAFT).read_text())


def test_a_note_outlives_the_server(site, page):
    site.ingest([CORAL])
    with serving(site) as url:
        page.goto(f"{url}desk/")
        expect(page.locator("[data-left]")).to_have_text("1")
    page.keyboard.type("nToo late.\n")
    expect(page.locator('[data-box="note"] .reason')).to_contain_text("still running")
    expect(page.get_by_label("Note", exact=True)).to_have_value("Too late.")
    page.errors.clear()


@pytest.mark.parametrize(
    ("language", "word", "options"),
    [("en", "Skipped", {}), ("de", "Übersprungen", {"viewport": PHONE, "color_scheme": "dark"})],
)
def test_every_view_is_translated_and_passes_axe(site, new_page, language, word, options):
    site.ingest([*TWINS, *made_up(3)])
    site.ok("pick", REEF, "--note", "A note.", "--by", "Ada Example")
    site.ok("edition", "new", "spring", "--picks")
    site.append("content/site.yml", f"language: {language}\n")
    with new_page(**options) as page, at_the_desk(site, page) as url:
        page.keyboard.type("snt")
        expect(page.get_by_role("status")).to_contain_text(word, ignore_case=True)
        page.get_by_role("textbox").filter(visible=True).last.clear()
        # axe takes a button that is half under the page's head or foot for a small one, so all is put into view.
        page.set_viewport_size({"width": page.viewport_size["width"], "height": 9000})
        page.evaluate("scrollTo(0, 0)")
        assert faults_of(page, url, ["desk/#queue", "desk/#draft", "desk/#pairs"]) == []
