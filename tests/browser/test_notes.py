"""The links and images in what the owner writes."""

import pytest
from playwright.sync_api import expect

from tests.support import CORAL, PREFILL, REEF
from tests.support.browsing import faults_of
from tests.support.notes import attachments


def test_links_and_images_work_on_every_page_that_shows_them(written, url_of, page):
    written.build("--strict")
    written.ok("check")
    assert attachments(written) == ["files/editions/cover.svg", "files/papers/figures/a plot.svg"]
    url = url_of(written)
    for path in ("papers/weave/", "papers/", "editions/spring/", "search/?q=weave"):
        page.goto(url + path)
        note = page.locator("[data-notes] > p, [data-paper=weave] .voice").first
        note.scroll_into_view_if_needed()
        expect(note.locator("img")).to_have_js_property("naturalWidth", 50)
        expect(note).to_contain_text("See the loom, The Loom, us and .1")
        assert note.locator("a").evaluate_all("links => links.map(link => link.href)") == [
            url + to for to in ("papers/loom/#early-results", "papers/loom/", "about/", "papers/weave/#fn--1")
        ]
    note.locator("sup a").click()
    expect(page.locator(":target")).to_contain_text("Because of")
    expect(page.get_by_label("Read it")).to_be_checked()
    expect(page.get_by_label("Try our way")).not_to_be_checked()


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_the_pages_are_accessible(written, url_of, new_page, width, scheme):
    written.build()
    with new_page(viewport={"width": width, "height": 800}, color_scheme=scheme) as page:
        assert faults_of(page, url_of(written), ["", "papers/weave/", "papers/", "editions/spring/", "about/"]) == []


def test_a_card_made_in_the_browser_has_each_editors_note(site, url_of, page):
    site.ingest([CORAL, PREFILL])
    for by, text in (("<b>Ada</b>", "Nocturnal.\n\nMore."), ("", "Unsigned."), ("Bo", "Agreed."), ("", "A --> b")):
        site.ok("note", REEF, text, "--by", by)
    site.build()
    for path in ("papers/", "search/?q=agreed"):
        page.goto(url_of(site) + path)
        expect(page.locator(".voice")).to_contain_text(["<b>Ada</b> Nocturnal.", "Unsigned.", "Bo Agreed.", "A --> b"])
    assert faults_of(page, url_of(site), [f"papers/{REEF}/"]) == []
