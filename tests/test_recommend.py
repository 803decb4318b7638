"""More like these: in the terminal, in drafts, in what is taken in, and in the browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from site_builder.site.search import tastes
from tests.stand_ins import NOON, listed
from tests.support import Site, made_up, tree, visit
from tests.test_reading import PHONE, faults_of

TOPICS = "reefs:\n  phrases: [coral, reef, polyp]\nbirds:\n  phrases: [songbird, nest, wing]\n"
SIMILAR = "async ([slugs, limit]) => (await import('./search/api.js')).similar(slugs, { limit })"


def stock(site, count=90):
    """The slugs by subject, which is each paper's venue."""
    site.write("content/topics.yml", TOPICS)
    site.ingest(made_up(count))
    site.subject = {paper["slug"]: paper["venue"] for paper in site.papers()}
    return {name: [slug for slug in site.subject if site.subject[slug] == name] for name in ("reef", "gene", "bird")}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("alike") / "digest")
    site.of = stock(site)
    site.build()
    return site


def like(site, slugs, *more):
    return [one["slug"] for one in site.ok("list", *(f"--like={slug}" for slug in slugs), *more, "--json").json]


def pick(site, *slugs):
    for slug in slugs:
        site.edit(slug, "title:", "pick: true\ntitle:")


def test_list_ranks_all_others(built):
    ranked = like(built, built.of["gene"][:2])
    assert set(ranked[:28]) == set(built.of["gene"][2:]) and len(ranked) == 88
    assert (
        like(built, [f"content/papers/{built.of['gene'][0]}.md"], "venue:bird", "--limit", "4")[3] in built.of["bird"]
    )
    assert "There is no paper “nothing”" in built.refused("list", "--like", "nothing")


@pytest.mark.parametrize(("many", "few"), [(3, 3), (4, 2), (6, 1)])
def test_two_interests_both_get_their_turn(built, many, few):
    first = [built.subject[slug] for slug in like(built, built.of["reef"][:many] + built.of["bird"][:few])[:10]]
    assert set(first) == {"reef", "bird"} and first.count("reef") >= 5


def test_the_browser_ranks_as_the_terminal_does_and_loads_nothing_unasked(built, url_of, page):
    loaded = []
    page.context.on("request", lambda request: loaded.append(request.url))
    visit(page, url_of(built))
    page.evaluate("import('./search/api.js')")
    assert not [url for url in loaded if "/data/" in url] and not page.workers
    for liked in (built.of["gene"][:1], built.of["reef"][:4] + built.of["bird"][:2]):
        answer = page.evaluate(SIMILAR, [[*liked, "unknown", "constructor"], 30])
        assert [one["slug"] for one in answer["results"]] == like(built, liked)[:30]
        assert answer["total"] == 90 - len(liked)
    assert answer["results"][0].keys() == {"slug", "url", "title", "snippet"} and answer["results"][0]["snippet"]
    assert page.evaluate(SIMILAR, [[], 5]) == {"total": 0, "results": []} and page.workers


def test_a_large_site_ranks_its_latest_by_old_and_merged_stars(site, url_of, page, monkeypatch):
    monkeypatch.setattr(tastes, "RANKED_PAPERS", 30)
    monkeypatch.setattr(tastes, "_VECTORS_A_FILE", 20)
    monkeypatch.setattr(tastes, "_SLUGS_A_FILE", 20)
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


def test_for_you_shows_unread_papers_and_what_each_is_like(built, url_of, page):
    stars, read = [built.of["reef"][0], built.of["bird"][0]], built.of["reef"][1:6]
    open_for_you(page, url_of(built), stars=stars, read=read)
    first = shown(page)
    assert len(first) == 20 and not {*stars, *read} & set(first)
    reasons = page.locator(".why span").all_inner_texts()
    assert reasons == [f"Like Star {stars[built.subject[slug] == 'bird']}" for slug in first] and len(set(reasons)) == 2
    page.get_by_role("button", name="More papers").click()
    expect(page.locator("[data-paper]")).to_have_count(40)
    assert shown(page)[:20] == first and len(set(shown(page))) == 40


def test_back_returns_to_the_same_place(built, url_of, page):
    open_for_you(page, url_of(built), stars=[built.of["reef"][0], built.of["bird"][0]])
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


def test_not_for_me_counts_against_and_can_be_undone(built, url_of, page):
    open_for_you(page, url_of(built), stars=[built.of["reef"][0], built.of["bird"][0]])
    before = shown(page)
    page.get_by_role("button", name="Not for me").first.click()
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    page.keyboard.press("Enter")
    assert shown(page)[0] == before[0]
    page.get_by_role("button", name="Not for me").first.click()
    page.reload()
    alike = [[built.subject[slug] for slug in one].count(built.subject[before[0]]) for one in (before, shown(page))]
    assert before[0] not in shown(page) and alike[1] < alike[0]
    page.get_by_role("button", name="Forget “Not for me” of 1 paper").click()
    assert shown(page) == before


def test_mutes_hold(built, url_of, page):
    open_for_you(page, url_of(built), stars=[built.of["reef"][0], built.of["gene"][0]], mutedTopics=["reefs"])
    assert "reef" not in {built.subject[slug] for slug in shown(page)}
    open_for_you(page, url_of(built), stars=built.of["gene"][:1], mutedWords=["exons"])
    with_word = {paper["slug"] for paper in built.ok("list", "exon", "--json").json}
    assert len(shown(page)) >= 20 and with_word and not with_word & set(shown(page))


def test_a_quick_start_from_topics(built, url_of, new_page):
    with new_page(viewport=PHONE, color_scheme="dark") as page:
        open_for_you(page, url_of(built))
        expect(page.get_by_text("Choose a topic")).to_be_visible()
        page.get_by_role("button", name="Birds").click()
        assert {built.subject[slug] for slug in shown(page)} == {"bird"}
        assert faults_of(page, url_of(built), ["for-you/"]) == []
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


def test_a_failure_is_told_and_the_next_try_works(built, url_of, page):
    page.context.route("**/search/data/*", lambda route: route.abort())
    open_for_you(page, url_of(built), stars=built.of["gene"][:1])
    expect(page.get_by_text("could not be ranked")).to_be_visible()
    page.context.unroute("**/search/data/*")
    page.get_by_role("button", name="Try again").click()
    assert len(shown(page)) == 20
    page.errors.clear()


def test_a_draft_follows_the_earlier_picks(site):
    of = stock(site)
    pick(site, *of["gene"][:2])
    site.ok("edition", "new", "one", "--limit", "2", "--publish")
    site.ok("edition", "new", "two")
    drafted = re.findall(r"papers/(.*)\.md", (site.content / "editions/two.md").read_text())
    assert drafted == like(site, of["gene"][:2])[:15]


def test_ingest_keeps_those_most_like_a_tag_and_no_more_the_next_time(site):
    site.ingest([paper | {"tags": ["zotero"]} for paper in made_up(12) if paper["venue"] == "bird"])
    dump = made_up(60, seed=1)
    assert "No paper of the site matches “has:pick”" in site.refused("ingest", site.dump(dump), "--keep-top", "5")
    report = site.ingest(dump, "--keep-top", "5", "--like", "tag:zotero")
    assert (report["new"], report["passed_over"], {one["venue"] for one in site.papers()}) == (5, 55, {"bird"})
    site.append("content/site.yml", "keep_top: 5\nkeep_like: tag:zotero\n")
    assert site.ingest(dump)["new"] == 0
    assert site.ingest(dump, "--keep-top", "7", "--keep", "venue:gene")["new"] == 2
    assert site.ingest(dump, "--keep-top", "0")["new"] == 53


def test_fetch_keeps_so_many_a_day_over_all_sources(site, service, monkeypatch):
    pick(site, site.read(made_up(1))[0]["slug"])
    service.papers = listed(30, seed=1, day="2026-05-28")
    service.days = {"2026-05-29": listed(6, seed=2)}
    site.append("content/site.yml", "keep_top: 4\nsources:\n  arxiv_categories: [a]\n  hf_daily: true\n")
    assert site.ok("fetch", "--json").json["new"] == 4
    before = tree(site.content / "papers")
    assert site.ok("fetch", "--json").json["new"] == 0 and tree(site.content / "papers") == before
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 86400))
    assert site.ok("fetch", "--json").json["new"] == 4
    assert len(site.ok("list", "coral OR reef OR algae", "--json").json) == 9
