from playwright.sync_api import expect

from tests.support import CORAL, PREFILL


def test_a_result_has_its_short_title_and_its_marked_summary(site, page, url_of):
    summary = "A machine finds that prompts are cut."
    site.ingest([PREFILL | {"short_title": "Weavelet", "tldr": summary, "summary_by_machine": True}, CORAL])
    site.build()
    page.goto(f"{url_of(site)}search/?q=weavelet")
    card = page.locator("[data-paper]")
    expect(card.locator("h3 mark")).to_have_text("Weavelet")
    expect(card).to_contain_text(f"{summary} (machine-written)")
