"""The reading list, mutes and the keys, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import CORAL, PREFILL, ROUNDING, SERVING, WEIGHTS, made_up
from tests.support.browsing import PHONE, download, faults_of, visit

REEF = "coral-spawning-under-moonlight"
AS_RELEASED = {
    "version": 1,
    "starred": [{"slug": SERVING, "title": PREFILL["title"]}, {"slug": "long-gone", "title": "Long Gone"}],
    "read": [REEF],
    "mutedWords": ["harbour"],
    "mutedTopics": ["quantization"],
    "hideRead": True,
    "shortcuts": False,
    "lastAdded": "2026-01-01T00:00:00.000Z",
}


@pytest.fixture
def url(site, url_of):
    site.ingest([PREFILL, ROUNDING, CORAL])
    site.build()
    return url_of(site)


@pytest.fixture(scope="module")
def long(lasting_site):
    site = lasting_site()
    site.append("content/site.yml", "page_size: 20\n")
    site.ingest(made_up(45))
    site.build()
    return site


@pytest.fixture
def page(page):
    yield page
    page.errors[:] = [error for error in page.errors if not error.startswith("Failed to load resource")]


def store(page, url, **state):
    visit(page, url)
    text = json.dumps({"version": 1} | state)
    page.evaluate("(text) => localStorage.setItem('papershelf:' + location.pathname, text)", text)


def stored(page):
    return page.evaluate("JSON.parse(localStorage.getItem('papershelf:' + new URL('..', location).pathname))")


def stars(*slugs):
    return [{"slug": slug, "title": f"Stored {slug}"} for slug in slugs]


def expect_list(page, *slugs):
    expect(page.locator("[data-paper]")).to_have_count(len(slugs))
    for at, slug in enumerate(slugs):
        expect(page.locator("[data-paper]").nth(at)).to_have_attribute("data-paper", slug)


def import_backup(page, state):
    file = {"name": "b.json", "mimeType": "application/json", "buffer": json.dumps(state).encode()}
    page.set_input_files("[data-import]", file)


def message(page):
    return expect(page.locator("[data-status]"))


def test_a_released_list_opens_whole_and_unknown_keys_are_kept(url, page):
    state = AS_RELEASED | {"later": {"a": 1}, "starred": [star | {"at": 3} for star in AS_RELEASED["starred"]]}
    store(page, url, **state)
    visit(page, f"{url}list/")
    expect(page.locator("[data-paper] h3")).to_have_text([PREFILL["title"], "Long Gone"])
    page.click(f"[data-paper={SERVING}] [data-read]")
    assert (stored(page) | {"lastAdded": ""}).items() >= (state | {"read": [REEF, SERVING], "lastAdded": ""}).items()


def test_undoing_an_import_takes_back_just_what_it_brought(url, page):
    own = {"starred": stars(WEIGHTS), "read": [SERVING], "mutedWords": ["mine"], "mutedTopics": []}
    store(page, url, **own)
    page.goto(f"{url}list/")
    import_backup(page, AS_RELEASED | {"read": [SERVING, REEF], "mutedWords": ["mine", "harbour"]})
    message(page).to_have_text(
        "Added 2 papers from b.json. Marked 1 paper as read. Added 2 mutes. The digest no longer has 1 paper of these."
    )
    tab = page.context.new_page()
    tab.goto(f"{url}papers/{REEF}/")
    tab.click("[data-star]")
    expect_list(page, REEF, SERVING, "long-gone", WEIGHTS)
    page.click("[data-undo]")
    expect_list(page, REEF, WEIGHTS)
    assert [stored(page)[key] for key in ("read", "mutedWords", "mutedTopics")] == [[SERVING], ["mine"], []]


def test_undoing_a_removal_keeps_what_another_tab_did(url, page):
    store(page, url, starred=stars("first", SERVING, WEIGHTS))
    visit(page, f"{url}list/")
    page.click(f"[data-paper={SERVING}] [data-star]")
    message(page).to_have_text(f"Removed “{PREFILL['title']}”.")
    tab = page.context.new_page()
    tab.goto(f"{url}papers/{REEF}/")
    tab.click("[data-star]")
    tab.goto(f"{url}list/")
    tab.click("[data-paper=first] [data-star]")
    expect_list(page, REEF, WEIGHTS)
    page.keyboard.press("u")
    expect_list(page, REEF, SERVING, WEIGHTS)
    expect(page.locator(f"[data-paper={SERVING}] h3 a")).to_be_focused()


def test_a_double_tap_removes_one_paper_and_undo_is_in_view(long, url_of, new_page):
    slugs = [paper["slug"] for paper in long.papers()]
    with new_page(viewport=PHONE, has_touch=True) as page:
        assert faults_of(page, url_of(long), [f"list/#papers={','.join(slugs)}"]) == []
        message(page).to_have_text("Added 45 papers from the link.")
        star = page.locator("[data-star]").nth(30)
        star.evaluate("(star) => star.scrollIntoView({ block: 'center' })")
        box = star.bounding_box()
        page.clock.install()
        page.clock.pause_at(page.evaluate("Date.now() / 1000") + 1)
        for _ in range(2):
            page.touchscreen.tap(box["x"] + 10, box["y"] + 10)
            page.clock.run_for(300)
        page.clock.resume()
        expect_list(page, *slugs[:30], *slugs[31:])
        expect(page.locator("[data-undo]")).to_be_in_viewport(ratio=1)
        page.tap("[data-undo]")
        expect_list(page, *slugs)


def test_a_paper_from_a_link_keeps_its_title_once_it_is_dropped(site, url, page):
    page.goto(f"{url}list/#papers={SERVING},{REEF}")
    message(page).to_have_text("Added 2 papers from the link.")
    site.ok("drop", REEF)
    site.build()
    page.reload()
    expect(page.locator(f"[data-paper={REEF}]")).to_have_text(f"{CORAL['title']}This paper is no longer in the digest.")


def test_the_list_does_not_trust_the_browsers_cache(url, page):
    store(page, url, starred=stars(REEF))
    page.add_init_script(
        "const real = fetch; window.modes = [];"
        "window.fetch = (url, how) => (`${url}`.includes('/papers/') && modes.push(how.cache), real(url, how));"
    )
    page.goto(f"{url}list/")
    expect(page.locator(f"[data-paper={REEF}] h3")).to_have_text(CORAL["title"])
    assert page.evaluate("modes") == ["no-cache"]


@pytest.mark.parametrize("path", ["papers/", "papers/{slug}/"])
def test_a_star_keeps_the_formulas_of_a_title_readable(site, url_of, page, path):
    site.ingest([{"title": "Sorting $10^6$ Keys in $2^k$ Rounds"}])
    site.build()
    visit(page, url_of(site) + path.format(slug=site.paper()["slug"]))
    page.click("[data-star]")
    expect(page.locator("[data-star]")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("main math")).to_have_count(2)
    page.goto(url_of(site) + "topics/")
    assert stored(page)["starred"][0]["title"] == "Sorting 10⁶ Keys in 2^k Rounds"


def test_one_slow_page_holds_up_nothing(long, url_of, page):
    slow, *others = (paper["slug"] for paper in long.papers())
    store(page, url_of(long), starred=stars(slow, *others))
    held = []
    page.route(f"**/papers/{slow}/", lambda route: held.append(route))
    page.goto(f"{url_of(long)}list/")
    expect(page.locator("[data-paper] summary")).to_have_count(len(others))
    expect(page.locator(f"[data-paper={slow}] h3")).to_have_text(f"Stored {slow}")
    page.focus(f"[data-paper={slow}] [data-read]")
    held[0].continue_()
    expect(page.locator("[data-paper] summary")).to_have_count(len(others) + 1)
    expect(page.locator(f"[data-paper={slow}] [data-read]")).to_be_focused()


def test_counts_and_exports_with_merged_dropped_and_unreachable_papers(site, url, page):
    store(page, url, starred=stars(WEIGHTS, SERVING, "dropped", REEF))
    site.ok("merge", SERVING, WEIGHTS)
    site.build()
    page.route(f"**/papers/{REEF}/", lambda route: route.fulfill(status=503))
    page.goto(f"{url}list/")
    expect(page.locator("[data-count]")).to_have_text(
        "3 papers. The digest no longer has 1 paper of these. 1 paper could not be loaded just now."
    )
    assert download(page, "BibTeX").count("@misc") == 1
    message(page).to_have_text(
        "Saved 1 paper. Left out 1 paper that the digest no longer has."
        " Left out 1 paper whose page could not be loaded."
    )
    assert download(page, "Markdown").splitlines() == [
        f"- [{PREFILL['title']}]({url}papers/{SERVING}/)",
        "- Stored dropped (no longer in the digest)",
        f"- [Stored {REEF}]({url}papers/{REEF}/)",
    ]
    page.click("[data-share]")
    message(page).to_contain_text("to add 2 papers. Left out 1 paper that")
    assert page.input_value("[data-share-link]") == f"{url}list/?count=2#papers={SERVING},{REEF}"
    page.unroute_all()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(f"[data-paper={REEF}] h3")).to_have_text(CORAL["title"])


def test_a_link_to_a_merged_paper_that_the_list_has(site, url, page):
    store(page, url, starred=stars(SERVING))
    site.ok("merge", SERVING, WEIGHTS)
    site.build()
    page.goto(f"{url}list/#papers={WEIGHTS},{REEF},{REEF}")
    message(page).to_have_text("Added 1 paper from the link. Your list already had 1 paper of it.")
    page.click("[data-undo]")
    expect_list(page, SERVING)


@pytest.mark.parametrize(
    ("link", "told"),
    [
        (f"?count=3#papers={SERVING},{WEIGHTS[:9]}", "The link was cut short: it should hold 3 papers."),
        (f"?count=3#papers={SERVING}", "The link was cut short: it should hold 3 papers."),
        (
            f"#papers={SERVING},{WEIGHTS[:9]}",
            "Left out 1 paper that this digest does not have. The link may have been cut",
        ),
    ],
)
def test_a_cut_link(url, page, link, told):
    page.goto(f"{url}list/{link}")
    message(page).to_contain_text(f"Added 1 paper from the link. {told}")
    expect_list(page, SERVING)
    assert page.url == f"{url}list/"


def test_a_muted_word_matches_either_number_anywhere_in_the_abstract(site, url_of, page):
    matching = {
        "policy": "policies",
        "Losses": "loss",
        "bias": "biases",
        "analysis": "analyses",
        "matrices": "matrix",
        "LM": "LMs",
        "mouse": "mice",
        "cache hit": "cache-hits",
    }
    others = {"new": "news", "agent": "reagents", "general": "generation", "GA": "gas"}
    texts = [*matching.values(), *others.values()]
    papers = zip(made_up(len(texts)), texts, strict=True)
    site.ingest([paper | {"abstract": f"We propose a way. {paper['abstract']} See {text}."} for paper, text in papers])
    site.build()
    assert "See " not in site.page("papers").main.text
    store(page, url_of(site), mutedWords=[*matching, *others])
    visit(page, f"{url_of(site)}papers/")
    expect(page.locator("[data-hidden-count]")).to_have_text(f"{len(matching)} papers hidden")
    shown = page.locator("[data-paper]:visible").evaluate_all("cards => cards.map((card) => card.dataset.paper)")
    assert set(shown) == {paper["slug"] for paper in site.papers()[len(matching) :]}
    page.route("**/papers/*/", lambda route: route.abort())
    page.reload()
    expect(page.locator("[data-unchecked]")).to_have_text("12 abstracts could not be checked for muted words.")


def test_a_muted_topic_takes_its_heading_with_it(site, url, page):
    store(page, url, mutedTopics=["quantization"])
    named = page.locator(":is(h2, a):visible", has_text="Quantization")
    for path in ("", f"archive/{next(site.public.glob('archive/????-w??')).name}/"):
        page.goto(url + path)
        expect(page.locator("[data-hidden-count]")).to_have_text("1 paper hidden")
        expect(named).to_have_count(0)
        page.click("[data-reveal]")
        expect(page.locator("a[href$='#new-quantization']")).to_be_visible()
    expect(page.locator("#new-quantization")).to_be_visible()


def test_j_starts_from_what_is_in_view_and_keeps_an_abstract_there(long, url_of, new_page):
    with new_page(viewport=PHONE) as page:
        page.goto(f"{url_of(long)}papers/")
        cards = page.locator("[data-paper]")
        page.keyboard.press("j")
        cards.nth(8).evaluate("(card) => card.scrollIntoView()")
        page.keyboard.press("j")
        expect(cards.nth(8).locator("h3 a")).to_be_focused()
        for key in "jjjjjje":
            page.keyboard.press(key)
        expect(cards.nth(14).locator(".is-filled")).to_be_visible()
        expect(cards.nth(14)).to_be_in_viewport(ratio=0.99)


def test_j_and_k_turn_the_page(long, url_of, page):
    page.goto(f"{url_of(long)}papers/")
    titles = page.locator("[data-paper] h3 a")
    titles.last.focus()
    page.keyboard.press("j")
    page.wait_for_url("**/papers/page/2/")
    expect(titles.first).to_be_focused()
    page.keyboard.press("k")
    page.wait_for_url("**/papers/")
    expect(titles.last).to_be_focused()
    expect(titles.last).to_be_in_viewport()


def test_undoing_an_import_keeps_a_star_that_the_reader_made_again(url, page):
    visit(page, f"{url}list/")
    import_backup(page, {"version": 1, "starred": stars(SERVING, REEF)})
    message(page).to_have_text("Added 2 papers from b.json.")
    tab = page.context.new_page()
    visit(tab, f"{url}papers/{REEF}/")
    tab.dblclick("[data-star]")
    expect_list(page, REEF, SERVING)
    page.click("[data-undo]")
    expect_list(page, REEF)


@pytest.mark.parametrize("by_touch", [False, True])
def test_a_double_tap_hides_one_read_paper(long, url_of, new_page, by_touch):
    with new_page(has_touch=by_touch) as page:
        store(page, url_of(long), hideRead=True)
        visit(page, f"{url_of(long)}papers/")
        button = page.locator("[data-read]").nth(1)
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        for _ in range(2):
            (page.touchscreen.tap if by_touch else page.mouse.click)(box["x"] + 5, box["y"] + 5)
        expect(page.locator(".gap")).to_have_count(0)
        assert len(stored(page)["read"]) == 1
        expect(page.locator("[data-paper]:visible")).to_have_count(24)
