"""The theme in other languages: the shipped catalogues, a site's own, and that no English is left."""

import email
import email.policy
import gzip
import io
import json
import re
import subprocess
import sys

import pytest
from babel.messages.pofile import read_po, write_po
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.support import BASE, CORAL, PREFILL, REPOSITORY, ROUNDING, Site, made_up, shared, tree, visit

SHIPPED = sorted(path.stem for path in (REPOSITORY / "templates/languages").glob("*.po"))
DATED = CORAL | {"date": "2025-01-18", "authors": [f"Ada {letter}orn" for letter in "BCDHKLM"]}


def speak(site, language, catalogue=None, name=None):
    site.append("content/site.yml", f"language: {language}\n")
    if catalogue is not None:
        site.write(f"templates/languages/{name or language}.po", catalogue)


def entry(message, translation):
    return f"msgid {json.dumps(message, ensure_ascii=False)}\nmsgstr {json.dumps(translation, ensure_ascii=False)}\n"


def menu(site):
    return [link.text for link in site.page("").select("header nav a")]


def messages_of(text):
    return {message.id: message for message in read_po(io.StringIO(text)) if message.id}


@pytest.mark.parametrize("language", SHIPPED)
def test_a_shipped_catalogue_has_every_message_and_no_other(site, language):
    """`papershelf messages de --write`, in the repository, adds what is missing."""
    text = (REPOSITORY / f"templates/languages/{language}.po").read_text("utf-8")
    shipped, used = messages_of(text), messages_of(site.ok("messages", language).out)
    assert len(used) > 300 and shipped.keys() == used.keys()
    strings = {id: one.string if one.pluralizable else [one.string] for id, one in shipped.items() if not one.fuzzy}
    assert [id for id in used if not all(strings.get(id, [""]))] == []
    assert "language model" in text.splitlines()[0] and "\n#~" not in text


def test_no_script_has_a_sentence_outside_a_message():
    call = r'(?:n?gettext|Error)\(\s*(?:["`].*?["`],?\s*){1,2}'
    for path in (REPOSITORY / "static/js").glob("*.js"):
        code = re.sub(r"/\*\*.*?\*/|//[^\n]*", "", path.read_text("utf-8"), flags=re.DOTALL)
        assert re.findall(r'["`] ?[A-Z][a-z]+(?: [a-z$]+|[.…]).*', re.sub(call, "", code)) == [], path.name
        assert path.name == "language.js" or not re.search(r'gettext\(\s*[^"\s]', code), path.name


@pytest.mark.parametrize(
    ("setting", "lang", "first_link", "date", "byline"),
    [
        ("de", "de", "Artikel", "18. Jan. 2025", "und 4 weitere"),
        ("de_AT.UTF-8", "de-AT", "Artikel", "18. Jän. 2025", "und 4 weitere"),
        ("zh-CN", "zh-CN", "论文", "2025年1月18日", "及另外 4 人"),
        ("zh_Hans", "zh-Hans", "论文", "2025年1月18日", "及另外 4 人"),
        ("en-GB", "en-GB", "Papers", "18 Jan 2025", "and 4 more"),
        ("fr", "fr", "Papers", "18 Jan 2025", "and 4 more"),
        ("xx", "xx", "Papers", "18 Jan 2025", "and 4 more"),
        ("../de", "en", "Papers", "18 Jan 2025", "and 4 more"),
    ],
)
def test_a_setting_finds_its_language(site, setting, lang, first_link, date, byline):
    site.ingest([DATED])
    speak(site, setting)
    notices = site.build("--strict")["notices"]
    home = site.page("")
    assert (home.html.attrs, menu(site)[0], home.select_one(".card time").text) == ({"lang": lang}, first_link, date)
    assert home.select_one(".card .meta span").text.endswith(byline)
    assert ("no catalogue" in json.dumps(notices)) == (setting in ("fr", "xx", "../de"))


def test_a_right_to_left_language_turns_the_page_round(site, url_of, page):
    site.ingest(made_up(3))
    speak(site, "ar", entry("Papers", "الأوراق"))
    site.append("content/site.yml", "page_size: 2\n")
    site.build()
    page.goto(url_of(site) + "papers/")
    first, second = (link.bounding_box()["x"] for link in page.locator("header nav a").all()[:2])
    assert page.get_attribute("html", "dir") == "rtl" and first > second
    expect(page.locator("[rel=next]")).to_have_text("←")


def test_a_site_changes_a_word_and_the_next_build_follows(site):
    site.ingest([DATED])
    speak(site, "de-AT", entry("Papers", "Aufsätze") + entry("Topics", "Felder"), name="de")
    site.write("templates/languages/de_AT.po", entry("Topics", "Gebiete") + "#, fuzzy\n" + entry("Map", "Plan"))
    site.write("templates/languages/de_DE.po", entry("Papers", "Nicht hier"))
    site.build("--strict")
    assert menu(site)[:3] == ["Aufsätze", "Gebiete", "Karte"]
    site.write("templates/languages/de_AT.po", entry("Star", "Sternderl"))
    site.build()
    assert menu(site)[1] == "Felder" and site.page("").select_one("[data-star]")["aria-label"] == "Sternderl"


def test_english_can_be_changed_and_a_slip_is_reported(site):
    site.write("templates/languages/en.po", entry("Papers", "Reading, 100%") + entry("My lists", "Shelf"))
    (warning,) = site.build()["warnings"]
    assert menu(site)[0] == "Reading, 100%"
    assert (warning["file"], warning["line"]) == ("templates/languages/en.po", 3) and "“My list”" in warning["remedy"]


PLURAL = 'msgid "%(num)s paper"\nmsgid_plural "%(num)s papers"\n'
MEANWHILE = 'Meanwhile, see <a href="%(home)s">what is new</a>.'


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('msgid "Map"\nmsgstr "Plan\n', 5, "no line of a catalogue"),
        ('msgid "Map"\nmsgstr "Der "Plan""\n', 5, "no line of a catalogue"),
        ('msgid "Map"\n\nmsgid "Year"\nmsgstr "Jahr"\n', 4, "missing msgstr"),
        (entry("Papers", "Noch einmal"), 4, "twice"),
        (entry("Week of %(date)s", "Woche %(datum)s"), 4, "no placeholder %(datum)s"),
        (entry("Week of %(date)s", "Woche"), 4, "lacks the placeholder %(date)s"),
        (entry("Week of %(date)s", "Woche %(date)d"), 4, "%(date)d is no placeholder"),
        (entry(MEANWHILE, '<a href="%(home)s" onclick="x()">Neu</a>'), 4, "must have the tags"),
        (entry(MEANWHILE, '</a>Neu<a href="%(home)s">'), 4, "must have the tags"),
        (PLURAL + 'msgstr[0] "eins"\n', 4, "msgstr[1] is missing"),
        (PLURAL + 'msgstr[0] "a"\nmsgstr[1] "b"\nmsgstr[2] "c"\n', 4, "more translations"),
        (entry("", "Plural-Forms: nplurals=2; plural=open(n);\n"), 1, "header"),
    ],
)
def test_a_broken_catalogue_is_refused_at_its_line(site, text, line, cause):
    first = entry("Papers", "Aufsätze")
    speak(site, "de", text if line == 1 else f"{first}\n{text}")
    error = site.refused("build")
    assert f"templates/languages/de.po:{line}:" in error and cause in error
    assert not (site.public / "index.html").exists()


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


def test_an_owners_template_is_translated_and_its_filters_work(site):
    footer = """{% set _ = 1 %}<footer>{{ 1200|count_of("paper") }}|{{ 2|count_of("mouse", "mice") }}|\
{{ "2025-01-05T10:00:00.000Z"|date }}|{{ _("Imprint") }}|{% trans who="<b>" %}By {{ who }}{% endtrans %}|\
{% trans num=3 %}{{ num }} cat{% pluralize %}{{ num }} cats{% endtrans %}</footer>"""
    site.write("templates/footer.html", footer)
    site.build()
    assert site.page("").footer.text == "1,200 papers|2 mice|5 Jan 2025|Imprint|By <b>|3 cats"
    assert {"Imprint", "By %(who)s"} <= messages_of(site.ok("messages").out).keys()
    speak(site, "de", entry("Imprint", "Impressum") + entry("By %(who)s", "Von %(who)s"))
    site.build("--strict")
    assert site.page("").footer.text == "1.200 Artikel|2 mice|5. Jan. 2025|Impressum|Von <b>|3 cats"


def test_an_english_build_does_not_import_babel(site):
    site.ingest([PREFILL, ROUNDING, DATED])
    command = [sys.executable, "-X", "importtime", "-m", "site_builder", "-C", site.root, "build"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "jinja2" in imports and "babel" not in imports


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


# In a pseudo-language every message is in Cyrillic letters, as CLDR's Russian dates are. So a Latin word is the
# site's own, or a name, or was left in English.

NAMES = "arXiv BibTeX DOI ISBN Markdown PDF https doi org abs arxiv example digest"
QUERY_SYNTAX = "author topic venue tag year added category has abstract code notes pick pmid id"
KINDS = [
    {"type": "book", "editor": [{"family": "Orn"}, {"family": "Urn"}], "volume": "2", "edition": "3", "page": "90"},
    {"type": "chapter", "container-title": "Lagoon", "chapter-number": "4", "page": "3-9"},
    {"type": "report", "number": "7"},
    {"type": "thesis"},
    {"type": "manuscript"},
]
TOPICS = """\
reef: {name: Reef, phrases: [coral, reef, polyp]}
lagoon: {name: Lagoon, parent: reef, phrases: [lagoon]}
gene: {name: Gene, hints: [gene, exon, promoter, enhancer, chromatin]}
wing: {name: Wing, phrases: [zilo]}
"""
ALL_WORDS = """() => {
  const found = [document.title];
  for (const node of document.querySelectorAll("body *:not(pre, noscript), meta[name=description], link[title]")) {
    found.push(...[...node.childNodes].filter((child) => child instanceof Text).map((child) => child.data));
    found.push(...["aria-label", "placeholder", "title", "alt", "content"].map((name) => node.getAttribute(name)));
    for (const part of ["::before", "::after"]) found.push(getComputedStyle(node, part).content.match(/"(.*)"/)?.[1]);
  }
  return found.join(" ");
}"""


def latin_words(text):
    return set(re.findall(r"[a-z]{2,}", re.sub(r"\S*://\S+", "", text.lower())))


def in_cyrillic(message):
    return re.sub(r"%\(\w+\)s|</?[a-z][^>]*>|([A-Za-z])", lambda found: "ж" if found[1] else found[0], message)


@pytest.fixture(scope="module")
def pseudo(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("pseudo") / "digest")
    settings = "format: 2\nlanguage: ru\npage_size: 6\nback_url: ../\nmail_to: a@example.org\n"
    site.write("content/site.yml", settings)
    site.write("content/topics.yml", TOPICS)
    catalogue = read_po(io.StringIO(site.ok("messages").out))
    for message in filter(lambda message: message.id, catalogue):
        message.string = (in_cyrillic(message.id[1]),) * 3 if message.pluralizable else in_cyrillic(message.id)
    (site.root / "templates/languages").mkdir(parents=True)
    with open(site.root / "templates/languages/ru.po", "wb") as file:
        write_po(file, catalogue)

    papers = made_up(24)
    papers[0] |= {"authors": DATED["authors"], "date": "2024-03-18", "doi": "10.1234/5", "tags": ["polyp"]}
    papers[1] |= {"authors": ["Ada Born"], "code": ["https://example.org/gene"], "upvotes": 3, "keywords": ["exon"]}
    papers[2] |= {"author_count": 9, "retracted": True, "date": None}
    works = [kind | {"title": f"Nest {name}"} for kind, name in zip(KINDS, ("Ba", "Ko", "Lu", "Mi", "Ze"), strict=True)]
    site.ingest(papers)
    site.ingest(json.dumps(works), name="works.json")
    first, second, *others = site.slugs = [paper["slug"] for paper in site.papers()]
    site.edit(first, "\ntitle:", "\npick: true\naliases: [roost]\ntopics: [gene]\ntitle:")
    site.append(f"content/papers/{first}.md", f"\nRoost [[{second}]].\n")
    site.ok("edition", "new", "2025-w29", "--publish", "--limit", len(others) + 2)
    site.build("--strict")
    own_text = json.dumps([[*paper.values()] for paper in papers]) + " Nest Ba Ko Lu Mi Ze Orn Urn zilo corall lagon"
    site.own_words = latin_words(f"{own_text} {NAMES} {QUERY_SYNTAX}") - {"true", "null"}
    return site


def test_no_page_feed_or_mail_has_english(pseudo):
    mail = pseudo.ok("export", "--format", "email", "--edition", "2025-w29", "--base-url", BASE).out
    message = email.message_from_string(mail, policy=email.policy.default)
    files = {path: text.decode() for path, text in tree(pseudo.public).items() if path.endswith((".html", "feed.xml"))}
    files |= {part.get_content_type(): part.get_content() for part in message.iter_parts()}
    files["subject"] = f"<p>{message['Subject']}</p>"
    assert len(files) > 70
    for name, text in files.items():
        text = text.replace("&lt;", "<").replace("&gt;", ">").replace("<?xml", "<x") if "xml" in name else text
        soup = BeautifulSoup(text, "html.parser")
        for node in soup.select("pre, style, id, generator, updated"):
            node.extract()
        labels = [node.get(key, "") for node in soup() for key in ("aria-label", "placeholder", "title", "label")]
        labels += [node["content"] for node in soup.select("meta[name=description]")]
        assert latin_words(" ".join([soup.get_text(" "), *labels])) - pseudo.own_words == set(), name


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
