"""Picks, notes and editions: on the site, in feeds, in a mail and in a README."""

import email
import email.policy
import shutil

import feedparser
import pytest
from bs4 import BeautifulSoup

from tests.support import BASE, CORAL, PREFILL, REEF, ROUNDING, SERVING, WEIGHTS, facts, layouts, made_up, tree
from tests.support.stand_ins import NOON

EDITION = "content/editions/2026-w22.md"


@pytest.fixture
def site(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON))
    site.append("content/site.yml", f"base_url: {BASE}\nauthor: Ada\n")
    return site


@pytest.fixture
def drafted(site):
    rounding = {"arxiv": "2501.00001", "venue": "ICLR", "title": ROUNDING["title"]}
    site.ingest([PREFILL, ROUNDING | rounding, CORAL], name="private-name.txt")
    site.edit(WEIGHTS, "---\n", "---\npick: true\n")
    site.append(f"content/papers/{WEIGHTS}.md", "\n<!-- secret -->\nIt *halves* $x^2$; see [all](/topics/).\n\nMore.\n")
    site.ok("edition", "new", "2026-w22")
    return site


@pytest.fixture
def published(drafted):
    text = (drafted.root / EDITION).read_text().replace("draft: true\n", "").replace("## Picks", "Hello.\n\n## Picks")
    drafted.write(EDITION, text.replace(f"{SERVING}.md)\n", f"{SERVING}.md)\nCompare [this](../papers/{REEF}.md).\n"))
    drafted.build("--strict")
    return drafted


def slugs(page):
    return [card["data-paper"] for card in page.select("[data-paper]")]


def feed(site, path="feed.xml"):
    parsed = feedparser.parse((site.public / path).read_bytes())
    assert not parsed.bozo
    return parsed.entries


def mail(site, *options):
    text = site.ok("export", "--format", "email", "--edition", "2026-w22", *options).out
    assert text.isascii() and max(map(len, text.splitlines())) < 999
    return email.message_from_string(text, policy=email.policy.default)


def test_a_pick_leads_and_its_note_is_the_owners_voice(drafted):
    drafted.build()
    for path in ("", "picks", "archive/2026-w22"):
        card = drafted.page(path).select_one("[data-paper]")
        assert card["data-paper"] == WEIGHTS and card.select_one(".voice em").text == "halves"
        assert "Note from Ada" in card.text and "More." not in card.text and "ICLR" in card.text
        assert card.select_one("a[href='https://arxiv.org/pdf/2501.00001']")
    first = feed(drafted)[0]
    assert first.link.endswith(f"{WEIGHTS}/") and f'href="{BASE}topics/"' in first.content[0].value
    assert "Note from Ada: It halves x²" in first.summary
    assert [
        box.has_attr("data-notes") for box in drafted.page(f"papers/{WEIGHTS}").select("[data-notes], [data-abstract]")
    ] == [True, False]
    drafted.ok("check", "--strict")
    shown = b"".join(data for path, data in tree(drafted.public).items() if not path.startswith("."))
    assert b"secret" not in shown and b"private-name" not in shown


def test_a_draft_is_not_published(drafted):
    text = (drafted.root / EDITION).read_text()
    assert text.index(WEIGHTS) < text.index(SERVING) < text.index(REEF) and "\ndraft: true\n" in text
    drafted.build()
    assert not (drafted.public / "editions/2026-w22").exists() and feed(drafted, "editions/feed.xml") == []
    assert "exists" in drafted.refused("edition", "new", "2026-w22")
    assert "name" in drafted.refused("edition", "new", "../up")


def test_an_edition_has_a_page_a_feed_and_the_front_page(published):
    page = published.page("editions/2026-w22")
    assert slugs(page) == [WEIGHTS, SERVING, REEF] and "Write your introduction" not in str(page)
    assert page.select_one(".entry .voice.prose a")["href"] == f"../../papers/{REEF}/"
    assert published.page("").select_one("main h2").text == "Week 22, 2026" in published.page("editions").text
    (entry,) = feed(published, "editions/feed.xml")
    assert all(text in entry.content[0].value for text in ("Hello.", "halves", f"{BASE}papers/{REEF}/", "Compare"))
    published.ok("check", "--strict")


def test_a_comment_is_on_its_papers_page_while_its_edition_is_published(published):
    (comment,) = published.page(f"papers/{SERVING}").select("[data-comment]")
    links = [(link.text, link["href"]) for link in comment.select("a")]
    assert links == [("Week 22, 2026", "../../editions/2026-w22/"), ("this", f"../../papers/{REEF}/")]
    assert not published.page(f"papers/{REEF}").select("[data-comment]")
    for old, new, is_shown in (("Compare", "Okapi", True), ("---\n", "---\ndraft: true\n", False)):
        published.write(EDITION, (published.root / EDITION).read_text().replace(old, new, 1))
        published.build()
        step_by_step = {path: data for path, data in tree(published.public).items() if not path.startswith(".")}
        assert any(b"okapi" in data.lower() for data in step_by_step.values()) == is_shown
        assert len(published.ok("list", "okapi", "--json").json) == is_shown
        for folder in (published.public, published.root / ".papershelf-cache"):
            shutil.rmtree(folder)
        published.build()
        assert step_by_step == {path: data for path, data in tree(published.public).items() if not path.startswith(".")}


def test_a_comments_footnotes_follow_those_of_the_notes(site):
    site.write("content/papers/kelp.md", "---\ntitle: Kelp\n---\n## Notes\n\nMine.[^1]\n\n[^1]: First.\n")
    site.write("content/editions/one.md", "### [K](../papers/kelp.md)\n\nOurs.[^1]\n\n[^1]: Second.\n")
    site.build("--strict")
    page = site.page("papers/kelp")
    assert [item["id"] for item in page.select(".footnotes li")] == ["fn--1", "fn--2"]
    assert page.select_one("[data-comment] .footnote-mark a")["href"] == "#fn--2"


def test_the_next_edition_has_only_what_was_in_none(published):
    assert "Every paper" in published.refused("edition", "new", "next", "--publish")
    published.ingest(made_up(20))
    published.ok("edition", "new", "2026-w23", "--publish", "--limit", 4)
    published.build()
    chosen = slugs(published.page("editions/2026-w23"))
    assert len(chosen) == 4 and {WEIGHTS, SERVING, REEF}.isdisjoint(chosen)


def test_an_edition_follows_its_papers(published):
    published.ingest([{"title": "Deep Wells"}])
    published.ok("merge", "deep-wells", REEF)
    published.file(SERVING).rename(published.file("prefill"))
    published.build("--strict")
    assert slugs(published.page("editions/2026-w22")) == [WEIGHTS, "prefill", "deep-wells"]
    published.ok("drop", "prefill")
    published.build()
    assert "Compare" in published.page("editions/2026-w22").text
    line = (published.root / EDITION).read_text().partition(SERVING)[0].count("\n") + 1
    assert f"{EDITION}:{line}" in published.refused("check")


def test_the_mail(published):
    message = mail(published, "--to", "Læb <lab@example.org>", "--from", "ada@example.org")
    assert (message["To"], message["Subject"]) == ("Læb <lab@example.org>", "Digest: Week 22, 2026")
    text, html = (part.get_content() for part in message.iter_parts())
    page = BeautifulSoup(html, "html.parser")
    assert all(link["href"].startswith("https://") for link in page.select("a")) and not page.select("math, script")
    for body in (text, page.text):
        assert all(words in body for words in ("Hello.", "x²", "Compare", PREFILL["title"])) and "secret" not in body
    assert f"{BASE}papers/{SERVING}/" in text


def test_text_stays_text_in_a_mail(published):
    title = "=?utf-8?q?x?= Ünï <b>\\nBcc: eve@example.org " + "long " * 30
    text = (published.root / EDITION).read_text()
    published.write(
        EDITION, text.replace("Week 22, 2026", f'"{title}"').replace("Hello.", "Hi\n\n.\n\n<script>x</script>")
    )
    message = mail(published)
    assert message["Bcc"] is None and message["Subject"] == "Digest: " + title.replace("\\n", " ").strip()
    assert "\n.\n" not in message.as_string() and "<script>" not in message.get_body(["html"]).get_content()
    assert "no mail address" in published.refused(
        "export", "--format", "email", "--edition", "2026-w22", "--to", "a@example.org\nBcc: e@example.org"
    )


def test_a_readme_keeps_all_but_its_list(published):
    readme = published.root / "README.md"
    readme.write_bytes(b"# Mine\r\n\r\n<!-- papershelf:start -->\r\nold\r\n<!-- papershelf:end -->\r\n\r\nLast.")
    published.ok("export", "--format", "markdown", "--out", readme)
    text = readme.read_bytes().decode()
    assert text.startswith("# Mine\r\n") and text.endswith("-->\r\n\r\nLast.") and "\nold" not in text
    assert all(part in text for part in ("(#quantization)", "*ICLR*", "[code](https://github.com/example/rounding)"))
    readme.write_text("<!-- papershelf:start -->\nMine.\n")
    assert "README.md:1" in published.refused("export", "--format", "markdown", "--out", readme)
    assert readme.read_text().endswith("Mine.\n")


ODD = {
    "title": "A *Star* · [of] <b> | 100% $x_1$ \\o/",
    "authors": ["Ada Example", "Sample, Inc. Research Group"],
    "date": "2024-03",
    "doi": "10.1234/a(b)c_d",
    "tags": ["C# & co"],
}


@pytest.mark.parametrize("options", [[], ["--by", "tag"], ["--edition", "all"]])
def test_markdown_ingests_back(site, new_site, options):
    site.ingest([ODD, ROUNDING | {"venue": "J. Tides"}, {"title": "Tools"}])
    site.ok("edition", "new", "all", "--publish")
    other = new_site()
    other.ingest(site.ok("export", "--format", "markdown", *options).out)
    kept = ("slug", "title", "authors", "date", "doi", "venue", "code")
    assert sorted([paper[key] for key in kept] for paper in other.papers()) == sorted(
        [paper[key] for key in kept] for paper in site.papers()
    )
    before = [facts(paper, "tags") for paper in site.papers()]
    assert site.ingest(site.ok("export", "--format", "markdown", *options).out, name="z")["new"] == 0
    assert [facts(paper, "tags") for paper in site.papers()] == before


@pytest.mark.parametrize("options", [(), ("--by", "tag"), ("--base-url", "https://example.org/")])
def test_volumes_of_one_title_come_back_as_two_papers(site, new_site, options):
    book = {"title": "Lectures on Wet Pebbles", "authors": ["Ada Example"], "kind": "book", "tags": ["sand", "sea"]}
    site.ingest([book | {"volume": "1"}, book | {"volume": "2"}])
    exported, other = site.ok("export", "--format", "markdown", *options).out, new_site()
    assert other.ingest(exported)["new"] == 2
    assert [paper["slug"] for paper in other.papers()] == [paper["slug"] for paper in site.papers()]
    assert site.ingest(exported, name="again")["new"] == 0 and len(site.papers()) == 2


def test_an_edition_follows_a_paper_that_was_renamed_and_then_merged(site):
    site.ingest([CORAL | {"slug": "coral"}, ROUNDING | {"slug": "rounding"}])
    site.ok("edition", "new", "all", "--publish")
    (site.content / "papers/coral.md").rename(site.content / "papers/reef.md")
    site.ok("merge", "rounding", "reef")
    site.build()
    site.ok("check")
    assert all((site.public / f"papers/{slug}/index.html").exists() for slug in ("coral", "reef"))
    site.ok("undo", "reef")
    assert [(paper["slug"], paper["aliases"]) for paper in site.papers()] == [("reef", []), ("rounding", [])]


@pytest.mark.slow
def test_the_real_dumps_make_one_arrival_and_a_list_that_reads_back(real_site, new_site):
    assert "310 papers added" in real_site.page("").text and len(slugs(real_site.page(""))) <= 12
    other = new_site()
    other.ingest(real_site.ok("export", "--format", "markdown").out)
    titles = [sorted(paper["title"] for paper in one.papers()) for one in (real_site, other)]
    assert titles[0] == titles[1]


def test_the_archive_is_by_week(site, monkeypatch):
    site.ingest([PREFILL], name="first.txt")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 4 * 86400))
    site.ingest([CORAL, PREFILL])
    site.write("content/papers/mine.md", "---\ntitle: Mine\ndate: 1999\n---\n")
    site.build()
    assert (slugs(site.page("archive/2026-w22")), slugs(site.page("archive/2026-w23"))) == ([SERVING], ["mine", REEF])
    assert "2 papers added" in site.page("").text and "May 2026" in site.page("archive").text


def test_logo_accent_menu_and_preview_image(site):
    site.write("static/lab.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>")
    settings = 'logo: lab.svg\npreview_image: lab.svg\naccent: "#ffee00"\nmenu:\n  <Lab>: https://example.org/\n'
    site.append("content/site.yml", settings)
    site.build()
    page = site.page("topics")
    assert page.select_one(".site-title img")["src"] == "../lab.svg"
    assert page.select_one("[property='og:image']")["content"] == f"{BASE}lab.svg"
    assert page.select_one("nav a[href='https://example.org/']").text == "<Lab>"
    assert "#ffee00" in (site.public / "css/accent.css").read_text()
    site.ok("check", "--strict")


@pytest.mark.parametrize("line", ["logo: none.png", "accent: #ff0000", "accent: red;}", "menu: {A: 'javascript:x()'}"])
def test_a_wrong_setting_is_named(site, line):
    site.write("content/site.yml", f"title: Lab\n{line}\n")
    assert "site.yml:2" in site.refused("build")


@pytest.mark.parametrize(
    "line",
    [
        "### 1. LINK",
        "### LINK ⭐",
        "- LINK (Bo presents)",
        "- LINK, so",
        "* *LINK*",
        "2. **LINK**: so",
        "LINK",
        "LINK\n---",
    ],
)
def test_a_paper_as_people_type_it(drafted, line):
    first, second = (f"[A paper](../papers/{slug}.md)" for slug in (REEF, SERVING))
    text = f"{first} is good.\n\n- {first}\n  So.\n\n{line.replace('LINK', second)}"
    drafted.write(EDITION, f"{text}\n\n## Quantization\n\n## Next: Friday\n")
    drafted.build()
    page = drafted.page("editions/2026-w22")
    assert slugs(page) == [REEF, SERVING] and page.select_one(".entry .voice").text.strip() == "So."
    assert "A paper is good." in page.text and [one.text for one in page.select(".prose h2")] == ["Next: Friday"]


def test_the_own_list_does_not_make_a_replaced_paper_news(site):
    site.ingest(layouts.arxiv_rss(layouts.PAPERS[:1]).replace("Type: new", "Type: replace"))
    site.ingest(site.ok("export", "--format", "markdown").out)
    assert site.paper()["replacement"] and len(site.paper()["sources"]) == 2


def test_a_title_that_looks_like_a_link_is_drafted_as_its_paper(site):
    site.ingest([{"title": "Calixarene[4](OH) Hosts in Water"}])
    site.ok("edition", "new", "2026-w04-2")
    assert "with 1 paper" in site.ok("edition", "publish", "2026-w04-2").out
    site.build()
    assert site.page("editions/2026-w04-2").h1.text == "Week 4, 2026 (2)"
