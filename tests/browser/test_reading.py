"""The site as a reader meets it, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import BASE, CORAL, PREFILL, ROUNDING, SERVING, WEIGHTS, layouts, made_up
from tests.support.browsing import PHONE, download, faults_of, visit

HOSTILE = (
    "<img src=x onerror=alert(1)><script>alert(1)</script> {{ 7*7 }} [a](javascript:alert(1)) \"'><svg onload=alert(1)>"
)
WIDE = {
    "title": f"Wide {'W' * 90} $\\sum_{{i=1}}^n {'x_i + ' * 30} y$",
    "abstract": f"We show https://example.org/{'a' * 200} and ${'a_1 + ' * 60} b$ at last.",
    "links": [f"https://{'b' * 60}.example.org/"],
    "authors": ["N" * 80, "Ada Example"],
}


@pytest.fixture
def small(site):
    site.ingest([PREFILL, ROUNDING, CORAL])
    site.build()
    return site


@pytest.fixture(scope="module")
def varied(lasting_site):
    site = lasting_site()
    site.append("content/site.yml", "page_size: 8\nback_url: ../\n")
    site.ingest([*layouts.PAPERS, WIDE | {"slug": "wide"}, {"arxiv": "2501.00001"}, *made_up(24)], name="first.txt")
    site.append("content/papers/wide.md", f"\n# Notes\n\n| a | b |\n|--:|---|\n| {'c' * 90} | d |\n\n    {'e' * 120}\n")
    site.write("content/pages/about.md", "# About\n\nText with [a link](../topics/).\n\n## More\n")
    site.edit("wide", "---\n", "---\npick: true\n")
    site.ok("edition", "new", "first", "--publish", "--limit", 5)
    site.append("content/editions/first.md", "\nA *comment*.\n")
    site.append("content/site.yml", 'accent: "#ffee00"\nmenu:\n  Our lab: https://example.org/\n')
    site.ok("build")
    return site


def kinds_of_page(site):
    paper = next(paper for paper in site.papers() if paper["topics"])
    month, week = (next(site.public.glob(f"archive/????-{end}")).name for end in ("??", "w??"))
    own = ["papers/wide/", "about/", "404.html", "papers/page/4/", "picks/", "editions/", "editions/first/"]
    own += ["authors/", "authors/ada-example/", "authors/one/?paper=wide&n=0", "venues/reef/", "papers/?sort=title"]
    fixed = ["", "papers/", "topics/", "topics/robotics/", "archive/", "search/", "search/?q=wide+serving", "map/"]
    return [
        *fixed,
        f"papers/{paper['slug']}/",
        f"topics/{paper['topics'][0]}/",
        f"archive/{month}/",
        f"archive/{week}/",
        f"list/#papers={paper['slug']}",
        *(own if (site.public / "about").exists() else ()),
    ]


@pytest.mark.parametrize(("scheme", "viewport"), [("light", PHONE), ("dark", {"width": 1280, "height": 800})])
def test_every_kind_of_page_is_accessible_and_fits(varied, url_of, new_page, scheme, viewport):
    with new_page(color_scheme=scheme, viewport=viewport) as page:
        assert faults_of(page, url_of(varied), kinds_of_page(varied)) == []


def test_the_real_site_and_an_empty_one_too(real_site, site, url_of, new_page):
    site.build()
    for built, paths in (
        (real_site, kinds_of_page(real_site)),
        (site, ["", "papers/", "topics/", "map/", "list/", "search/?q=a"]),
    ):
        with new_page(color_scheme="dark", viewport=PHONE) as page:
            assert faults_of(page, url_of(built), paths) == []


def test_it_reads_without_javascript(small, url_of, new_page):
    with new_page(java_script_enabled=False) as page:
        page.goto(url_of(small))
        expect(page.locator("[data-star]").first).to_be_hidden()
        page.get_by_role("link", name=CORAL["title"]).click()
        expect(page.locator("[data-abstract]")).to_have_text(CORAL["abstract"])


def test_keys_on_a_list(small, url_of, page):
    page.goto(f"{url_of(small)}papers/")
    for key in "jjjkse":
        page.keyboard.press(key)
    card = page.locator(f"[data-paper={WEIGHTS}]")
    expect(card.locator("[data-star]")).to_have_attribute("aria-pressed", "true")
    expect(card).to_contain_text(ROUNDING["abstract"])
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Next paper")
    page.keyboard.press("Escape")
    page.keyboard.press("o")
    page.wait_for_url(f"**/papers/{WEIGHTS}/")
    expect(page.locator("[data-star]")).to_have_attribute("aria-pressed", "true")


def test_hiding_and_muting_are_counted(small, url_of, page):
    visit(page, url_of(small))
    shown, count = page.locator("[data-paper]:visible"), page.locator("[data-hidden-count]")
    page.click(f"[data-paper={SERVING}] [data-read]")
    page.check("[data-hide-read]")
    page.click("[data-mute-toggle]")
    page.fill("[name=word]", "Corals")
    page.get_by_label("Topic to mute").select_option("quantization")
    page.get_by_role("button", name="Mute", exact=True).click()
    page.reload()
    expect(count).to_have_text("3 papers hidden")
    expect(shown).to_have_count(0)
    page.click("[data-reveal]")
    expect(shown).to_have_count(3)


def test_new_since_the_last_visit(small, url_of, page):
    visit(page, url_of(small))
    expect(page.locator("[data-additions]")).to_be_hidden()
    small.ingest([CORAL, *made_up(2)])
    small.build()
    for _ in range(2):
        page.reload()
        expect(page.locator("[data-additions]")).to_have_text("2 new papers since your last visit.")
        expect(page.locator(".is-new")).to_have_count(2)


def test_the_list_exports_and_travels(small, url_of, page, new_page):
    url = url_of(small)
    page.goto(url)
    page.click(f"[data-paper={SERVING}] [data-star]")
    page.goto(f"{url}list/")
    assert download(page, "BibTeX").startswith(f"@misc{{{SERVING},")
    assert download(page, "Markdown") == f"- [{PREFILL['title']}]({url}papers/{SERVING}/)\n"
    backup = download(page, "Save a backup")
    page.click("[data-share]")
    with new_page() as other:
        other.goto(page.input_value("[data-share-link]"))
        expect(other.locator("[data-paper] h3")).to_have_text([PREFILL["title"]])
        other.click("[data-star]")
        expect(other.locator("[data-empty]")).to_be_visible()
        for text, outcome in (("[1]", "not imported"), (backup, "Added 1 paper")):
            other.set_input_files(
                "[data-import]", {"name": "b.json", "mimeType": "application/json", "buffer": text.encode()}
            )
            expect(other.locator("[data-status]")).to_contain_text(outcome)


def test_a_stored_list_of_version_1_opens_follows_merges_and_stays_its_own(small, new_site, url_of, page):
    stored = {
        "version": 1,
        "starred": [{"slug": WEIGHTS, "title": "Old"}],
        "read": [WEIGHTS],
        "mutedWords": [],
        "mutedTopics": [],
    }
    page.goto(url_of(small))
    page.evaluate("(text) => localStorage.setItem('papershelf:' + location.pathname, text)", json.dumps(stored))
    small.ok("merge", SERVING, WEIGHTS)
    small.build()
    page.goto(f"{url_of(small)}list/")
    expect(page.locator(f"[data-paper={SERVING}] [aria-pressed=true]")).to_have_count(2)
    neighbour = new_site()
    neighbour.build()
    page.goto(f"{url_of(neighbour)}list/")
    expect(page.locator("[data-empty]")).to_be_visible()


def test_a_list_of_a_later_version_is_not_overwritten(small, url_of, page):
    visit(page, url_of(small))
    page.evaluate("localStorage.setItem('papershelf:' + location.pathname, '{\"version\":2}')")
    page.reload()
    page.locator("[data-star]").first.click()
    expect(page.get_by_role("alert")).to_contain_text("newer version")
    assert page.evaluate("localStorage.getItem('papershelf:' + location.pathname)") == '{"version":2}'


def test_blocked_storage_fails_gently(small, url_of, page):
    page.add_init_script(
        "for (const name of ['localStorage', 'sessionStorage'])"
        " Object.defineProperty(window, name, { get() { throw Error() } })"
    )
    visit(page, url_of(small))
    page.locator("[data-star]").first.click()
    expect(page.locator("[data-star]").first).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("alert")).to_contain_text("does not let the site save")


def test_copying_a_citation(small, url_of, new_page):
    with new_page(permissions=["clipboard-read", "clipboard-write"]) as page:
        page.goto(f"{url_of(small)}papers/{SERVING}/")
        page.click("[data-copy]")
        expect(page.get_by_role("alert")).to_have_text("BibTeX copied")
        assert PREFILL["title"] in page.evaluate("navigator.clipboard.readText()")


def test_markup_in_any_field_of_any_format_stays_text(site, url_of, page):
    maths = r" $\href{javascript:alert(1)}{x}$ $\text{<img src=x onerror=alert(1)>}^2$"
    fields = dict.fromkeys(("title", "venue", "organization", "keywords", "former_titles"), HOSTILE)
    site.ingest(
        [fields | {"abstract": HOSTILE + maths, "authors": [HOSTILE], "code": ["javascript:alert(1)"], "slug": "bad"}],
        name="<b onclick=x>.txt",
    )
    for number, layout in enumerate((layouts.hf_page, layouts.arxiv_api, layouts.ris, layouts.tsv, layouts.mail)):
        site.ingest(
            layout(
                [
                    layouts.PAPERS[0]
                    | {"title": f"{number} {HOSTILE}", "abstract": HOSTILE, "arxiv": f"2501.0000{number}"}
                ]
            )
        )
    site.append("content/papers/bad.md", f"\n{HOSTILE}\n")
    site.write("content/topics.yml", f"bad:\n  name: {json.dumps(HOSTILE)}\n  phrases: [script]\n")
    site.build()
    for path in (
        "",
        "papers/bad/",
        "topics/",
        "topics/bad/",
        "search/?q=<img src=x onerror=alert(1)>",
        "list/#papers=bad",
        "map/",
    ):
        visit(page, url_of(site) + path)
        if path == "map/":
            page.press("canvas", "ArrowLeft")
        for summary in page.locator(".card summary").all():
            summary.click()
        expect(page.locator("main")).to_contain_text("<script>alert(1)</script> {{ 7*7 }}")
        assert page.locator("body :is(img, script, [onload], [onclick], [href^=javascript])").count() == 0
    assert "<script>" not in (site.public / "feed.xml").read_text()


def test_the_reference_is_copied_as_text(site, new_page, url_of):
    site.ingest(
        "@techreport{a, title={Deep Wells}, author={Example, Ada}, institution={Shore Lab}, number=7, year=2017}"
    )
    site.build()
    with new_page(permissions=["clipboard-read", "clipboard-write"]) as page:
        page.goto(f"{url_of(site)}papers/deep-wells/")
        page.click("text=Copy as text")
        page.wait_for_selector("text=Reference copied")
        copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == f"Ada Example (2017). Deep Wells. Report 7. Shore Lab. {BASE}papers/deep-wells/"
