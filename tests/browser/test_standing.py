"""The scripts say that a paper was withdrawn wherever they show it."""

from playwright.sync_api import expect

from tests.support import CORAL, REEF, made_up
from tests.support.browsing import visit


def test_the_browser_marks_the_paper(site, url_of, page):
    site.ingest([CORAL | {"withdrawn": True}, *made_up(6)])
    site.build()
    page.goto(f"{url_of(site)}search/?q=has:withdrawn")
    expect(page.locator("[data-results] [data-paper] .retracted")).to_have_text(["Withdrawn"])
    visit(page, f"{url_of(site)}papers/{REEF}/")
    page.locator(".paper [data-star]").click()
    page.locator(".quick-search input").press_sequentially("moonlight")
    expect(page.locator(".quick-results .retracted")).to_have_text(["Withdrawn"])
    found = page.evaluate("(url) => import(url).then((api) => api.search('moonlight'))", f"{url_of(site)}search/api.js")
    assert found["results"][0]["standing"] == "Withdrawn"
    visit(page, f"{url_of(site)}list/")
    with page.expect_download() as download:
        page.get_by_role("button", name="Markdown").click()
    assert download.value.path().read_text().endswith("/) (Withdrawn)\n")
