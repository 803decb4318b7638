"""Open pages follow the files while `serve` runs."""

import pytest
from playwright.sync_api import expect

from tests.support.notes import paper, picture
from tests.support.preview import PAPER, serving, serving_one_paper, status


@pytest.fixture
def url(site):
    with serving_one_paper(site) as url:
        yield url


def test_reloads_on_a_change_and_outlives_an_error(site, url, page):
    page.goto(f"{url}papers/chunked-prefill-for-smooth-serving/")
    good = (site.root / PAPER).read_text()
    site.write(PAPER, good.replace("title:", "title: ["))
    expect(page.locator("main")).to_contain_text(PAPER, timeout=30_000)
    site.write(PAPER, f"{good}\nA fresh note.\n")
    expect(page.locator("main")).to_contain_text("A fresh note.", timeout=30_000)
    site.write("templates/footer.html", "<footer>My own footer</footer>")
    expect(page.locator("footer")).to_have_text("My own footer", timeout=30_000)
    page.errors.clear()  # The error page came with status 500.


def test_a_draft_shows_in_the_preview(site, url, page):
    page.goto(url)
    site.ok("edition", "new", "spring")
    expect(page.locator(".lead")).to_contain_text("Draft edition")
    assert status(url, "/digest/editions/spring/") == 200


def test_the_preview_shows_edited_images_and_warnings(site, page):
    images = ("content/papers/a.svg", "images/b.svg")
    for image in images:
        site.write(image, picture(50))
    paper(site, "weave", "![a](a.svg) ![b](../../images/b.svg) [[loom]]")
    with serving(site) as url:
        page.goto(f"{url}papers/weave/")
        shown = page.get_by_role("complementary", name="Warnings")
        expect(shown).to_contain_text("content/papers/weave.md:7: Broken link")
        for at, image in enumerate(images):
            site.write(image, picture(70))
            expect(page.locator("main img").nth(at)).to_have_js_property("naturalWidth", 70, timeout=30_000)
        paper(site, "loom")
        expect(shown).to_have_count(0, timeout=30_000)
        site.edit("weave", "title:", "athors: Ada\ntitle:")
        expect(shown).to_contain_text("athors", timeout=30_000)
