"""More like these, in the browser."""

import json

import pytest
from playwright.sync_api import expect

from site_builder.analyse.load import load
from site_builder.analyse.similarity.recommend import Learner
from site_builder.store.site import open_site
from tests.support import made_up
from tests.support.browsing import PHONE, faults_of, visit
from tests.support.internals import scale_down
from tests.support.likeness import like, stock
from tests.support.stand_ins import NOON

SIMILAR = "async ([slugs, limit]) => (await import('./search/api.js')).similar(slugs, { limit })"


def test_the_browser_ranks_as_the_terminal_does_and_loads_nothing_unasked(mixed, url_of, page):
    loaded = []
    page.context.on("request", lambda request: loaded.append(request.url))
    visit(page, url_of(mixed))
    page.evaluate("import('./search/api.js')")
    assert not [url for url in loaded if "/data/" in url] and not page.workers
    for liked in (mixed.of["gene"][:1], mixed.of["reef"][:4] + mixed.of["bird"][:2]):
        answer = page.evaluate(SIMILAR, [[*liked, "unknown", "constructor"], 90])
        assert [one["slug"] for one in answer["results"]] == like(mixed, liked)
        assert answer["total"] == 90 - len(liked)
    assert answer["results"][0].keys() == {"slug", "url", "title", "snippet"} and answer["results"][0]["snippet"]
    assert page.evaluate(SIMILAR, [[], 5]) == {"total": 0, "results": []} and page.workers


def test_the_browser_learns_from_dislikes_as_the_queue_does_from_skips(mixed, url_of, page):
    with open_site(mixed.root, print, lambda *_: None) as site:
        digest = load(site)
    liked, disliked = [mixed.of["reef"][0], mixed.of["bird"][0]], mixed.of["bird"][1:20] + mixed.of["gene"]
    picks, skips = ([digest.number_of_slug[slug] for slug in slugs] for slugs in (liked, disliked))
    others = sorted(set(range(90)) - {*picks, *skips}, reverse=True)
    expected = Learner(digest.likeness.for_pages.tastes.unpacked()).ranked(picks, skips, others)
    visit(page, url_of(mixed))
    wishes = {"liked": liked, "disliked": disliked, "limit": 90}
    answer = page.evaluate("async (wishes) => (await import('./search/client.js')).similar(wishes)", wishes)
    assert [one["slug"] for one in answer["papers"]] == [digest.papers[number].slug for number in expected]


def test_a_large_site_ranks_its_latest_by_old_and_merged_stars(site, url_of, page, monkeypatch):
    scale_down(monkeypatch, ranked_papers=30, vectors_a_file=20, slugs_a_file=20)
    kept, merged, *others = stock(site)["bird"]
    site.ok("merge", kept, merged)
    site.build()
    page.goto(url_of(site))
    answer = page.evaluate(SIMILAR, [[merged], 10])
    assert answer["total"] == 30 and {one["slug"] for one in answer["results"]} == set(others[-10:])


def open_for_you(page, url, **state):
    page.goto(url)
    state = {
        "version": 1,
        "starred": [{"slug": slug, "title": f"Star {slug}"} for slug in state.pop("stars", [])],
    } | state
    page.evaluate("(state) => localStorage.setItem(`papershelf:${location.pathname}`, state)", json.dumps(state))
    page.goto(f"{url}for-you/")


def shown(page):
    expect(page.locator("[data-status]")).to_have_text("")
    return page.locator("[data-paper]:visible").evaluate_all("cards => cards.map((card) => card.dataset.paper)")


def test_for_you_shows_unread_papers_and_what_each_is_like(mixed, url_of, page):
    stars, read = [mixed.of["reef"][0], mixed.of["bird"][0]], mixed.of["reef"][1:6]
    open_for_you(page, url_of(mixed), stars=stars, read=read)
    first = shown(page)
    assert len(first) == 20 and not {*stars, *read} & set(first)
    reasons = page.locator(".why span").all_inner_texts()
    assert reasons == [f"Like Star {stars[mixed.subject[slug] == 'bird']}" for slug in first] and len(set(reasons)) == 2
    page.get_by_role("button", name="More papers").click()
    expect(page.locator("[data-paper]")).to_have_count(40)
    assert shown(page)[:20] == first and len(set(shown(page))) == 40


def test_back_returns_to_the_same_place(mixed, url_of, page):
    open_for_you(page, url_of(mixed), stars=[mixed.of["reef"][0], mixed.of["bird"][0]])
    page.get_by_role("button", name="More papers").click()
    expect(page.locator("[data-paper]")).to_have_count(40)
    link = page.locator("[data-paper] h3 a").nth(30)
    link.scroll_into_view_if_needed()
    top = link.bounding_box()["y"]
    link.click()
    page.wait_for_url("**/papers/**")
    page.go_back()  # Playwright turns the back-forward cache off.
    expect(link).to_be_focused()
    assert link.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_not_for_me_counts_against_and_can_be_undone(mixed, url_of, page):
    open_for_you(page, url_of(mixed), stars=[mixed.of["reef"][0], mixed.of["bird"][0]])
    before = shown(page)
    page.get_by_role("button", name="Not for me").first.click()
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    page.keyboard.press("Enter")
    assert shown(page)[0] == before[0]
    page.get_by_role("button", name="Not for me").first.click()
    page.reload()
    alike = [[mixed.subject[slug] for slug in one].count(mixed.subject[before[0]]) for one in (before, shown(page))]
    assert before[0] not in shown(page) and alike[1] < alike[0]
    page.get_by_role("button", name="Forget “Not for me” of 1 paper").click()
    assert shown(page) == before


def test_mutes_hold(mixed, url_of, page):
    open_for_you(
        page,
        url_of(mixed),
        stars=[mixed.of["reef"][0], mixed.of["gene"][0]],
        mutedTopics=["reefs"],
    )
    assert "reef" not in {mixed.subject[slug] for slug in shown(page)}
    open_for_you(page, url_of(mixed), stars=mixed.of["gene"][:1], mutedWords=["exons"])
    with_word = {paper["slug"] for paper in mixed.ok("list", "exon", "--json").json}
    assert len(shown(page)) >= 20 and with_word and not with_word & set(shown(page))


def test_a_quick_start_from_topics(mixed, url_of, new_page):
    with new_page(viewport=PHONE, color_scheme="dark") as page:
        open_for_you(page, url_of(mixed))
        expect(page.get_by_text("Choose a topic")).to_be_visible()
        page.get_by_role("button", name="Birds").click()
        assert {mixed.subject[slug] for slug in shown(page)} == {"bird"}
        assert faults_of(page, url_of(mixed), ["for-you/"]) == []
        expect(page.locator(".why").first).to_contain_text("Like the papers on Birds")


def test_new_papers_come_first_if_asked(site, url_of, page, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON))
    of = stock(site)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 86400))
    site.ingest(made_up(3, seed=1))
    site.build()
    new = {paper["venue"]: paper["slug"] for paper in site.papers() if paper["slug"] not in site.subject}
    open_for_you(page, url_of(site), stars=of["bird"][:2])
    assert new["reef"] not in shown(page)
    page.get_by_label("New papers first").check()
    assert shown(page)[0] == new["bird"] and set(shown(page)[:3]) == set(new.values())


def test_a_failure_is_told_and_the_next_try_works(mixed, url_of, page):
    page.context.route("**/search/data/*", lambda route: route.abort())
    open_for_you(page, url_of(mixed), stars=mixed.of["gene"][:1])
    expect(page.get_by_text("could not be ranked")).to_be_visible()
    page.context.unroute("**/search/data/*")
    page.get_by_role("button", name="Try again").click()
    assert len(shown(page)) == 20
    page.errors.clear()
