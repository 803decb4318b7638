"""The scripts and the layout in other languages."""

import gzip
import json
import re

from playwright.sync_api import expect

from tests.support import made_up, shared, tree
from tests.support.browsing import visit
from tests.support.languages import (
    DATED,
    MEANWHILE,
    SHIPPED,
    entry,
    latin_words,
    speak,
)


def test_a_right_to_left_language_turns_the_page_round(site, url_of, page):
    site.ingest(made_up(3))
    speak(site, "ar", entry("Papers", "الأوراق"))
    site.append("content/site.yml", "page_size: 2\n")
    site.build()
    page.goto(url_of(site) + "papers/")
    first, second = (link.bounding_box()["x"] for link in page.locator("header nav a").all()[:2])
    assert page.get_attribute("html", "dir") == "rtl" and first > second
    expect(page.locator("[rel=next]")).to_contain_text("←")


def test_a_translation_is_text(site, url_of, page):
    text = "<img src=x onerror=alert(1)> \"';}*/ \\ &amp; {{ 1 }} ${1} 5%"
    catalogue = [entry(message, text) for message in ("Papers", "Search papers", "More", "Keyboard shortcuts")]
    catalogue.append(entry("%(names)s and %(num)s more", f"%(names)s %(num)s {text}"))
    catalogue.append(entry(MEANWHILE, f'<a href="%(home)s">{text}</a>'))
    site.ingest([DATED])
    speak(site, "de", "".join(catalogue))
    site.build()
    assert site.page("picks").select_one(".empty a").text == text
    page.goto(url_of(site))
    page.keyboard.press("?")
    for selector in ("header nav a", "dialog h2", ".card .meta span"):
        expect(page.locator(selector).first).to_contain_text(text)
    assert page.get_attribute("[type=search]", "aria-label") == text and page.locator("img").count() == 0
    assert json.loads(page.evaluate("getComputedStyle(document.querySelector('summary'), '::after').content")) == text


def test_a_site_adds_a_language_with_its_plurals(site, url_of, page):
    site.ingest(made_up(22))
    speak(site, "pl")
    site.ok("messages", "--write")
    listed = (site.root / "templates/languages/pl.po").read_text("utf-8")
    for noun, forms in {"paper": ("praca", "prace", "prac"), "result": ("wynik", "wyniki", "wyników")}.items():
        start = f'msgid_plural "%(num)s {noun}s."\n'
        blanks = "".join(f'msgstr[{at}] ""\n' for at in range(3))
        filled = "".join(f'msgstr[{at}] "%(num)s {form}."\n' for at, form in enumerate(forms))
        assert start + blanks in listed
        listed = listed.replace(start + blanks, start + filled)
    site.write("templates/languages/pl.po", listed)
    site.ok("messages", "--write")
    assert (site.root / "templates/languages/pl.po").read_text("utf-8") == listed
    site.build("--strict")
    counts = [site.page(path).select_one(".page-head p:last-child").text for path in ("papers", "venues/reef")]
    assert counts[0] == "22 prace." and counts[1].startswith("8 prac.")
    for query, status in {"year:2015": "3 wyniki.", "venue:reef": "8 wyników.", "year:2015 reef": "1 wynik."}.items():
        page.goto(f"{url_of(site)}search/?q={query}")
        expect(page.locator("[data-status]")).to_have_text(status)
    page.fill("[type=search]", "")
    assert page.get_attribute("[type=search]", "placeholder") == "Search 22 papers"


def test_a_papers_page_stays_light_and_the_api_the_same(site, url_of, page):
    site.ok("ingest", shared("dumps"))
    site.build()
    api, settings = (site.public / "search/api.js").read_bytes(), (site.content / "site.yml").read_text("utf-8")
    requested = set()
    page.on("request", lambda request: requested.add(request.url.removeprefix(url_of(site))))
    for language in SHIPPED:
        site.write("content/site.yml", f"{settings}language: {language}\n")
        site.build()
        sizes = {path: len(gzip.compress(content)) for path, content in tree(site.public).items()}
        heaviest = max((f"papers/{paper['slug']}/index.html" for paper in site.papers()), key=sizes.get)
        requested.clear()
        visit(page, url_of(site) + heaviest)
        assert "js/site.js" in requested and sum(sizes[path] for path in requested) < 30_000
        assert (site.public / "search/api.js").read_bytes() == api


ALL_WORDS = """() => {
  const found = [document.title];
  for (const node of document.querySelectorAll("body *:not(pre, noscript), meta[name=description], link[title]")) {
    found.push(...[...node.childNodes].filter((child) => child instanceof Text).map((child) => child.data));
    found.push(...["aria-label", "placeholder", "title", "alt", "content"].map((name) => node.getAttribute(name)));
    for (const part of ["::before", "::after"]) found.push(getComputedStyle(node, part).content.match(/"(.*)"/)?.[1]);
  }
  return found.join(" ");
}"""


def test_no_script_says_anything_in_english(pseudo, url_of, page):
    root, slugs = url_of(pseudo), pseudo.slugs

    def check(selector):
        """Once that element has words of the theme."""
        expect(page.locator(selector).first).to_contain_text("ж")
        assert latin_words(page.evaluate(ALL_WORDS)) - pseudo.own_words == set(), page.url

    page.goto(root + "new/")
    check("[data-empty]:visible")
    page.evaluate("""() => {
      for (const key of Object.keys(localStorage)) {
        if (key.endsWith(":visit")) localStorage.removeItem(key);
        else localStorage[key] = JSON.stringify({version: 1, lastAdded: "2000"});
      }
    }""")
    page.goto(root)
    check("[data-additions] a")
    page.click("summary")
    page.click("[data-mute-toggle]")
    page.fill("[name=word]", "coral")
    page.keyboard.press("Enter")
    check("[data-hidden-count]")
    page.click("[data-reveal]")
    page.keyboard.press("?")
    check("dialog")
    page.keyboard.press("Escape")
    page.fill("[type=search]", "corall lagon")
    check(".quick-results > a")
    page.goto(root + "new/")
    check("[data-new]:visible")

    questions = ["born", "coral exon", "zilo", "zilo:reef year:zilo", "has:zilo", "topic:zilo", "topic:r", "10.1234/99"]
    for query in (*questions, "reef " * 3000):
        page.goto(f"{root}search/?q={query}")
        check("[data-status]")
    page.goto(f"{root}papers/{slugs[0]}/")
    page.click("[data-copy]")
    check(".notice")
    page.goto(f"{root}authors/one/?paper={slugs[0]}&n=2")
    check(".card .meta > span")

    page.goto(f"{root}list/?count=5#papers={slugs[0]},{slugs[1]},zilo")
    check(".card .voice")
    for button in ('[data-export="bibtex"]', '[data-export="markdown"]', "[data-share]", "[data-star]", "[data-undo]"):
        page.click(button)
        check("[data-status]")
    backup = json.dumps({"version": 1, "starred": [{"slug": "zilo"}], "read": ["nest"], "mutedWords": ["zilo"]})
    for content in ("zilo", '{"version": 9}', backup):
        page.set_input_files("[data-import]", {"name": "zilo", "mimeType": "text/plain", "buffer": content.encode()})
        check("[data-status]")
    check(".snippet")
    page.goto(root + "for-you/")
    check(".why span")
    page.click("[data-not-for-me]")
    check("[data-forget]")
    page.goto(root + "map/")
    page.locator("[data-lights]").last.click()
    check(".map-status span")

    page.route(re.compile(r"points\.json|worker\.js|additions-|papers/|quick-search"), lambda route: route.abort())
    for path, selector in {
        "map/": ".map-card p",
        "search/?q=reef": "[data-status]",
        "for-you/": "[data-retry]:visible",
        "new/": "[data-retry]:visible",
        "list/": ".snippet",
        f"authors/one/?paper={slugs[0]}&n=2": "[data-status] a",
    }.items():
        page.goto(root + path)
        check(selector)
    page.fill("[type=search]", "reef")
    check(".quick-results")
    page.errors[:] = [error for error in page.errors if not error.startswith("Failed to load resource")]
