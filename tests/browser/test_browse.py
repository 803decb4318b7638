"""An author's page, and the orders of a list."""

import pytest
from playwright.sync_api import expect

from tests.support import tree
from tests.support.browsing import visit
from tests.support.people import PAPERS


def test_a_name_on_one_paper_costs_no_file(named, url_of, page):
    named.edit("tides", "Cy Test", "<b>Cy</b> Test")  # Ingest takes markup out of a name, but the owner may type it.
    named.build()
    assert len([path for path in tree(named.public) if path.startswith("authors/")]) == 4
    page.goto(f"{url_of(named)}papers/tides/")
    page.click("[data-byline] >> text=Test")
    expect(page.locator("h1")).to_have_text("<b>Cy</b> Test")
    assert page.eval_on_selector_all("[data-paper]", "cards => cards.map(card => card.dataset.paper)") == ["tides"]
    named.write("content/papers/reefs.md", "---\ntitle: Reefs\nauthors: [<b>Cy</b> Test]\n---\n")
    named.build()
    page.reload()
    expect(page.locator("[data-paper]")).to_have_count(2)


@pytest.mark.parametrize("page_size", [2, 50])
def test_a_list_is_sorted_three_ways(site, url_of, page, page_size):
    site.append("content/site.yml", f"page_size: {page_size}\n")
    for paper in PAPERS:
        site.ingest([paper])
    site.build()
    visit(page, f"{url_of(site)}papers/")
    for order, titles in (("title", ["Kelp", "Tides", "Wells"]), ("date added", ["Wells", "Tides", "Kelp"])):
        page.get_by_role("link", name=order, exact=True).click()
        expect(page.locator("[data-orders] [aria-current]")).to_have_text(order)
        if page_size < len(titles):
            page.get_by_role("button", name="More papers").click()
        expect(page.locator("[data-paper]")).to_contain_text(titles)
        page.reload()
        expect(page.locator("[data-paper]")).to_contain_text(titles)
    page.get_by_role("link", name="date published").click()
    expect(page.locator("[data-paper]")).to_contain_text(["Kelp"])
