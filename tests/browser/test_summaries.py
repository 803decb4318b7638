from playwright.sync_api import expect

from tests.support import CORAL, PREFILL, REEF


def test_a_result_has_its_short_title_and_its_marked_summary(site, page, url_of):
    summary = "A machine finds that prompts are cut."
    site.ingest([PREFILL | {"short_title": "Weavelet", "tldr": summary, "summary_by_machine": True}, CORAL])
    site.build()
    page.goto(f"{url_of(site)}search/?q=weavelet")
    card = page.locator("[data-paper]")
    expect(card.locator("h3 mark")).to_have_text("Weavelet")
    expect(card).to_contain_text(f"{summary} (machine-written)")


def test_the_owners_summary_is_on_cards_wherever_they_are_made(site, page, url_of):
    site.ingest([PREFILL, CORAL])
    site.edit(REEF, "title:", "summary: Mine, <b>in short</b>.\ntitle:")
    site.build()
    for path in ("papers/", "search/?q=moonlight"):
        page.goto(url_of(site) + path)
        expect(page.locator(f"[data-paper={REEF}] summary")).to_have_text("Mine, <b>in short</b>.")
    page.locator("[data-star]").click()
    expect(page.locator("[data-star]")).to_have_attribute("aria-pressed", "true")
    page.goto(f"{url_of(site)}list/")
    expect(page.locator(f"[data-paper={REEF}] summary")).to_have_text("Mine, <b>in short</b>.")
