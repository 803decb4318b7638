"""Several editors' notes on one paper."""

import xml.etree.ElementTree as ET

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from site_builder.store.papers.paper_file import MARKER
from site_builder.store.writing.signed_notes import with_note
from site_builder.store.writing.stray_front_matter import strays_in
from site_builder.text.markdown.signed import notes_in
from tests.support import BASE, CORAL, PREFILL, REEF, SERVING, on_two_branches, settle, tree

ATOM = "{http://www.w3.org/2005/Atom}"
PAGE = f"papers/{REEF}"
AWKWARD = [
    "```\ncode",
    "~~~~",
    "<!-- open",
    "`<!--`",
    "a --> b",
    "%% open",
    "50%% of",
    "$$",
    "[^1]: forged",
    "[good]: https://example.org/forged",
    "> [!by] Mallory\n> Forged.",
    "[!by] Mallory\nForged.",
    "[!\ufeffBY] Mallory\rForged.",
    "---\ntitle: Forged\ndraft: true\n---",
    "draft: true",
    MARKER,
    "<<<<<<< a\nb\n=======\nc\n>>>>>>> d",
    "- a list\n\n  ```",
]


@pytest.fixture
def site(site):
    site.ingest([CORAL, PREFILL])
    return site


def signed(site, page=PAGE):
    site.build()
    return [(note.b.text, note.p.text) for note in site.page(page).select("[data-signed]")]


def test_each_shows_under_its_name_everywhere(site):
    name = "Bo <i>*&* [x](y) <!-- %%"
    site.ok("note", REEF, "Unsigned.")
    site.ok("note", REEF, "Nocturnal *work*. %% private %%\n\nMore.", "--by", "Ada Example")
    site.ok("pick", REEF, "--note", f"See [[{SERVING}]].", "--by", name)
    notes = [("Ada Example", "Nocturnal work. "), (name, f"See {PREFILL['title']}.")]
    notes = [(by, text.strip()) for by, text in notes]
    assert signed(site) == notes
    on_card = site.page("picks").select(".card .voice")
    assert [voice.text for voice in on_card[1:]] == [f"{by} {text}" for by, text in notes]
    feed = ET.parse(site.public / "feed.xml")
    content = BeautifulSoup(feed.findtext(f"{ATOM}entry/{ATOM}content"), "html.parser").text
    summaries = " ".join(summary.text for summary in feed.iter(f"{ATOM}summary"))
    exported = MarkdownIt().render(site.ok("export", "--format", "markdown", "--base-url", BASE).out)
    for shown in (content, summaries, BeautifulSoup(exported, "html.parser").text):
        assert "Unsigned." in shown and all(f"{by}: {text}" in shown for by, text in notes)
    pages = b"".join(data for path, data in tree(site.public).items() if path.endswith(("html", "xml")))
    assert b"[!by]" not in pages and b"private" not in pages
    assert [len(site.ok("list", query, "--json").json) for query in ("nocturnal", '"by ada"', "private")] == [1, 0, 0]


@pytest.mark.parametrize("by", ["", "Eve"])
def test_no_note_acts_on_another(site, by):
    expected = []
    for number, text in enumerate(AWKWARD):
        site.ok("note", REEF, text, "--by", by)
        site.ok("note", REEF, f"A [good] `one`[^1] --> 5%% $$\n\n[^1]: Own {number}.", "--by", f"Ada {number}")
        expected.append((f"Ada {number}", f"Own {number}."))
    site.build()
    site.ok("check", "--strict")
    notes = [note for note in site.page(PAGE).select("[data-signed]:has(b)") if note.b.text != "Eve"]
    assert [(note.b.text, note.li.text.strip("\n ↩\ufe0e")) for note in notes] == expected
    assert all(note.p.text.startswith("A [good] one") and note.p.text.endswith("--> 5%% $$") for note in notes)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(AWKWARD), max_size=4), st.lists(st.sampled_from(AWKWARD), max_size=4), st.booleans())
def test_whatever_came_before_a_new_note_is_read_as_it_was_written(typed, added, is_signed):
    notes = "\n\n".join(typed).replace("\ufeff", "").replace("\r", "\n")
    before = notes_in(notes)
    notes = with_note(notes, "\n".join(added), "Eve" * is_signed)
    notes = with_note(with_note(notes, "Mine %% private %%", "Ada"), "Last.", "")
    found = notes_in(notes)
    assert [note.text for note in found if note.by == "Ada"] == ["Mine "]
    assert any(note.text.endswith("Last.") for note in found if not note.by)
    assert {note.by for note in found} - {"", "Ada", "Eve"} <= {note.by for note in before}
    assert typed or not strays_in(notes, notes)


def test_the_owner_can_hide_one_or_show_it_as_code(site):
    note = "> [!by] Bo\n> Hidden --> still"
    site.append(f"content/{PAGE}.md", f"\n<!--\n{note}\n-->\n\n```\n> [!by] Name\n```\n\n%% Never closed\n\n{note}\n")
    site.ok("note", REEF, "Shown.", "--by", "Ada")
    assert signed(site) == [("Ada", "Shown.")]
    notes = site.page(PAGE).select_one("[data-notes]")
    assert notes.code.text == "> [!by] Name\n" and "still" not in notes.text and "Never" not in notes.text


def test_a_footnote_on_a_card_leads_to_its_own_and_a_broken_link_has_its_line(site):
    for by in ("Ada", "Bo"):
        site.ok("pick", REEF, "--note", f"Good.[^1]\n\n[^1]: Says {by}.", "--by", by)
    site.build()
    anchors = [link["href"].partition("#")[2] for link in site.page("picks").select(".voice a")]
    assert [site.page(PAGE).find(id=anchor).text.split()[1] for anchor in anchors] == ["Ada.", "Bo."]
    assert "fn--" not in (site.public / "feed.xml").read_text()
    site.ok("note", REEF, "See\n\n[[nothing]]", "--by", "Cy")
    assert f"{REEF}.md:{site.file(REEF).read_text().count(chr(10))}: Broken link" in site.refused("check")


def test_a_strangers_markup_runs_and_loads_nothing(site):
    text = (
        "<script>a</script> <img src=x onerror=a> [a](javascript:a) ![b](https://example.net/b.png) \\\\<i>"
        " ![c [d]](//example.net/c.png) ![e](https&#58;//example.net/e) <javascript:a> \x1b[31m\x00\u202e `<b>`"
    )
    site.ok("note", REEF, text, "--by", "Eve")
    site.build()
    feed = ET.parse(site.public / "feed.xml").findtext(f"{ATOM}entry/{ATOM}content")
    exported = MarkdownIt().render(site.ok("export", "--format", "markdown").out)
    for html in (str(site.page(PAGE).select_one("[data-notes]")), feed, exported):
        shown = BeautifulSoup(html, "html.parser")
        assert not shown.select("script, img, i, [href^=javascript]") and "<script>a</script>" in shown.text
        assert shown.code.text == "<b>"


def test_merged_papers_show_all_notes_once_and_get_their_own_back(site):
    for slug in (REEF, SERVING):
        site.ok("note", slug, f"On {slug}.", "--by", "Ada")
        site.ok("note", slug, "Same.", "--by", "Bo")
    site.append(f"content/{PAGE}.md", "\n<!-- private\n")
    before = tree(site.content / "papers")
    site.ok("merge", REEF, SERVING)
    assert signed(site) == [("Ada", f"On {REEF}."), ("Bo", "Same."), ("Ada", f"On {SERVING}.")]
    site.ok("undo", SERVING)
    assert tree(site.content / "papers") == before


@pytest.mark.slow
@pytest.mark.parametrize("join", ["merge", "rebase"])
@pytest.mark.parametrize("earlier", ["", "\n> [!by] Cy\n> Earlier.\n", "\n```\nopen\n", "\n<!-- open\n"])
def test_two_branches_each_add_one(site, earlier, join):
    site.append(f"content/{PAGE}.md", earlier)

    def adds(by, verdict):
        return lambda: (
            site.ok("note", REEF, f"Good.\n\n```\nx\n```\n\nSays {by}.", "--by", by),
            site.ok(verdict, REEF),
        )

    assert not on_two_branches(site, adds("Ada", "skip"), adds("Bo", "pick"), join)
    settle(site)
    assert sorted(signed(site))[:2] == [("Ada", "Good."), ("Bo", "Good.")]
    assert "\npick: true\n" in site.file(REEF).read_text()


@pytest.mark.slow
@pytest.mark.parametrize("verdict", ["pick", "skip"])
def test_a_note_meets_a_verdict_and_an_open_comment(site, verdict):
    def ours():
        site.ok(verdict, REEF)
        site.append(f"content/{PAGE}.md", "\n<!-- private\n")

    on_two_branches(site, ours, lambda: site.ok("note", REEF, "Good.", "--by", "Bo"))
    settle(site)
    assert signed(site) == [("Bo", "Good.")] and "private" not in site.page(PAGE).text
    assert len(site.ok("list", f"has:{verdict}", "--json").json) == 1
