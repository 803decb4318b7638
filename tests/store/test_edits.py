"""What the owner typed stays, and all else follows the entries."""

import json
import re
import shutil
import textwrap
import zlib

import pytest

from tests.support import CORAL, ROUNDING, V1, V2, V3, commit, facts, git, tree

SLUG = "chunked-prefill-for-smooth-serving"


@pytest.fixture
def site(site):
    site.ingest([V1])
    return site


def test_a_link_in_the_abstract_and_comments_outlive_a_new_version(site):
    site.edit(SLUG, "serving system", "[serving system](https://example.org/)")
    site.edit(SLUG, "Serving\n", "Serving # check this\n")
    site.edit(SLUG, "  - b\n", "  - b # it's #2\n")
    site.edit(SLUG, "venue: Workshop", 'venue: "Workshop" #tight')
    site.ingest([V2])
    text, paper = site.file(SLUG).read_text(), site.paper()
    assert (paper["title"], paper["abstract"], paper["venue"]) == (V2["title"], V1["abstract"], V2["venue"])
    assert f"title: {V2['title']} # check this\n" in text
    assert all(typed in text for typed in ("(https://example.org/)", "# it's #2", "#tight"))


def test_an_editor_that_wraps_lines_and_quotes_values_edits_nothing(site):
    site.edit(SLUG, V1["abstract"], textwrap.fill(V1["abstract"]))
    site.edit(SLUG, V1["title"], f"'{V1['title']}'")
    site.file(SLUG).write_bytes(site.file(SLUG).read_bytes().replace(b"\n", b"\r\n"))
    site.ingest([V2])
    assert (site.paper()["title"], site.paper()["abstract"]) == (V2["title"], V2["abstract"])
    assert site.file(SLUG).read_bytes().count(b"\n") == site.file(SLUG).read_bytes().count(b"\r\n")


def test_an_edit_stays_the_owners_when_a_dump_agrees(site):
    site.edit(SLUG, V1["title"], V2["title"])
    site.edit(SLUG, "  - b\n", "  - b\n  - c\n")
    site.ingest([V2], name="two.txt")
    site.ingest([V3], name="three.txt")
    assert (site.paper()["title"], site.paper()["abstract"]) == (V2["title"], V3["abstract"])
    site.ok("forget", "two.txt")
    site.ok("forget", "three.txt")
    assert site.paper()["keywords"] == ["a", "b", "c"]


def test_what_was_deleted_stays_deleted(site):
    site.edit(SLUG, "venue: Workshop\n", "")
    site.edit(SLUG, "  - a\n", "")
    site.edit(SLUG, V1["abstract"], "")
    site.ingest([V2])
    assert [site.paper()[key] for key in ("venue", "keywords", "abstract")] == [None, ["b", "c"], ""]
    site.edit(SLUG, "keywords:\n  - b\n  - c\n", "")
    site.ingest([V3 | {"keywords": ["d"]}])
    assert [site.paper()[key] for key in ("venue", "keywords")] == [None, []]


def test_a_field_can_be_given_back(site):
    site.edit(SLUG, "Workshop", "Mine")
    site.ingest([V2])
    lines = site.file(SLUG).read_text().replace("venue: Mine\n", "")
    site.file(SLUG).write_text(" ".join(word for word in lines.split(" ") if not word.startswith("venue=")))
    site.ok("reconcile")
    assert site.paper()["venue"] == V2["venue"]


def test_a_renamed_file_is_followed_and_a_copy_is_a_paper_of_its_own(site):
    site.file(SLUG).rename(site.file("Weave"))
    site.write("content/papers/x-copy.md", site.file("Weave").read_text().replace("2503.10000", "2503.20000"))
    site.ingest([V2])
    found = [(paper["slug"], paper["title"], len(paper["sources"])) for paper in site.papers()]
    assert found == [("x-copy", V1["title"], 0), ("weave", V2["title"], 2)]
    site.build()
    assert "weave" in site.page(f"papers/{SLUG}").select_one("[http-equiv=refresh]")["content"]


@pytest.mark.parametrize("keeps_the_cache", [True, False])
def test_git_stash_freezes_nothing(site, keeps_the_cache):
    commit(site)
    site.ingest([V2])
    git(site, "stash")
    assert site.paper()["title"] == V1["title"]
    if not keeps_the_cache:
        shutil.rmtree(site.root / ".papershelf-cache")
    site.ingest([{"title": "Something Else"}])
    assert site.papers()[0]["title"] == V2["title"]


def test_a_better_rule_reaches_the_papers_on_file(site):
    """A change in the stored entries stands in for one in the rules, since either makes them give other facts."""
    site.ingest([V2])
    site.edit(SLUG, "A Conference", "Mine")
    for ledger in site.content.glob("dumps/*"):
        ledger.write_text(ledger.read_text().replace(V2["title"], "Better").replace(V2["venue"], "Better"))
    shutil.rmtree(site.root / ".papershelf-cache")  # As any upgrade of Papershelf outdates it.
    site.ok("reconcile")
    assert (site.paper()["title"], site.paper()["venue"]) == ("Better", "Mine")


def test_a_dropped_paper_stays_dropped_after_git_checkout(site):
    commit(site)
    site.ok("drop", SLUG)
    site.append(f"content/dropped/{SLUG}.md", "\nWhy I dropped it.\n")
    git(site, "checkout", "--", "content")
    site.append(f"content/papers/{SLUG}.md", "\nSecond thoughts.\n")
    report = site.build()
    assert report["papers"] == 0 and f"papershelf undo {SLUG}" in report["warnings"][0]["remedy"]
    site.ok("drop", SLUG)
    assert not site.file(SLUG).exists()
    site.ok("undo", SLUG)
    assert site.paper()["notes"] == "Why I dropped it.\n\nSecond thoughts."


def test_comments_are_published_nowhere(site):
    site.edit(SLUG, "Long prompts", "Long <!-- zebra --> prompts")
    notes = "Good <!-- zebra\n\n# zebra --> and `<!-- in code -->`.\n\n```\n<!-- fenced -->\n```\n\n<!-- zebra"
    site.append(f"content/papers/{SLUG}.md", f"\n{notes}\n")
    site.write("content/papers/b.md", "---\ntitle: Two\n---\n<!-- zebra -->\n")
    site.write("content/pages/about.md", "<!-- zebra -->\n# About <!-- zebra -->\n\nText <!-- zebra -->\n")
    site.build()
    built = [zlib.decompress(data) if path.endswith(".bin") else data for path, data in tree(site.public).items()]
    assert not any(b"zebra" in data for data in built) and any(b'"fenced"' in data for data in built)
    shown = site.page(f"papers/{SLUG}").select_one("[data-notes]").text
    assert "<!-- in code -->" in shown and "<!-- fenced -->" in shown
    assert not site.page("papers/b").select("[data-notes]") and site.page("about").h1.text == "About"


def test_the_sites_own_files_are_no_dumps(site):
    site.build()
    site.build("--out", site.root / "docs/digest")
    site.write("inbox/new.txt", json.dumps(CORAL))
    assert [file["file"] for file in site.ok("ingest", site.root, "--json").json["files"]] == ["new.txt"]
    assert len(site.papers()) == 2
    assert "site itself" in site.refused("ingest", site.public / "feed.xml")


def test_the_json_export_is_a_whole_backup(site, new_site):
    site.ingest([ROUNDING | {"title": "Rounding 2"}, ROUNDING | {"title": "Rounding 2", "venue": "Twice"}, CORAL])
    site.ok("split", "rounding-2")
    site.ok("merge", SLUG, "coral-spawning-under-moonlight")
    own = "rating: 4.5 # fair\nwith: {room: '3'}\ntopics: [theory]\nnot_topics: [llm-serving]\nadded: 2020-02-02\n"
    site.edit(SLUG, "venue: Workshop\n", own)
    site.edit(SLUG, "  - a\n", "  - mine\n")
    site.edit(SLUG, "serving system", "*serving* system at https://github.com/example/mine")
    site.append(f"content/papers/{SLUG}.md", "\nSee https://github.com/example/other.\n\n<!-- private -->\n")
    site.write("content/papers/by-hand.md", "---\ntitle: 'A \\textbf{literal} title.'\n---\n\nMine.\n\nA note.\n")
    backup = site.ok("export", "--format", "jsonl").out

    def whole(one):
        return sorted((paper["slug"], json.dumps(facts(paper))) for paper in one.papers())

    other = new_site()
    other.ingest(backup)
    restored = {slug: json.loads(paper) for slug, paper in whole(other)}
    original = {slug: json.loads(paper) for slug, paper in whole(site)}
    for slug in original:
        assert restored[slug] == original[slug]
    assert restored.keys() == original.keys() and other.ok("review", "--json").json == []
    assert "# fair" in other.file(SLUG).read_text() and "*serving*" in other.file(SLUG).read_text()
    other.ingest([V2])
    assert [paper["venue"] for paper in other.papers() if paper["slug"] == SLUG] == [None]


def test_a_backup_changes_no_note_in_its_own_site_and_a_strangers_notes_are_not_the_owners(site):
    site.append(f"content/papers/{SLUG}.md", "\nOne.\n")
    backup = site.ok("export", "--format", "jsonl").out
    site.append(f"content/papers/{SLUG}.md", "\nTwo.\n")
    before = site.file(SLUG).read_text()
    site.ingest(backup)
    assert site.file(SLUG).read_text() == before
    site.ingest([V1 | {"notes": "Not mine."}], "--take", "notes")
    assert (site.paper()["notes"], site.paper()["source_notes"]) == ("One.\n\nTwo.", ["Not mine."])
    assert "Entry 1" in site.refused("ingest", site.dump([json.loads(backup) | {"aliases": ["../up"]}]))


def test_a_copy_of_a_renamed_file_does_not_take_its_entries(site):
    site.ingest([V1])
    site.file(SLUG).rename(site.file("weave"))
    site.write("content/papers/another.md", site.file("weave").read_text().replace(V1["title"], "Deep Wells"))
    assert "another.md began as a copy of" in site.ok("reconcile").err
    assert [(paper["slug"], len(paper["sources"])) for paper in site.papers()] == [("another", 0), ("weave", 1)]


def test_a_field_is_given_back_by_its_mark(site):
    site.ingest([V1])
    before = site.file(SLUG).read_text()
    site.edit(SLUG, V1["title"], "Mine")
    site.ok("reconcile")
    site.write(f"content/papers/{SLUG}.md", re.sub(r"title=\w+", "title=reset", site.file(SLUG).read_text()))
    site.ok("reconcile")
    assert site.file(SLUG).read_text() == before


def test_a_new_file_under_the_name_of_a_merged_paper_is_refused(site):
    site.ingest([V1, {"title": "Deep Wells"}])
    site.ok("merge", SLUG, "deep-wells")
    site.write("content/papers/deep-wells.md", "---\ntitle: Something Else\n---\n")
    assert "Rename the file" in site.refused("reconcile")


def test_undo_takes_back_what_a_restored_file_brought(site):
    site.ingest([V1, {"title": "Deep Wells"}])
    text = site.file("deep-wells").read_text()
    site.ok("merge", SLUG, "deep-wells")
    site.write("content/papers/deep-wells.md", f"{text}\nMine.\n")
    site.ok("reconcile")
    assert site.paper()["notes"] == "Mine."
    site.ok("undo", "deep-wells")
    assert [paper["notes"] for paper in site.papers()] == ["", "Mine."]


def test_a_dropped_paper_stays_dropped_under_another_name(site):
    site.ingest([V1])
    text = site.file(SLUG).read_text()
    site.ok("drop", SLUG)
    site.write("content/papers/weave.md", f"{text}\nMine.\n")
    assert site.papers() == []
    site.ok("reconcile")
    site.ok("undo", SLUG)
    assert (site.paper()["slug"], site.paper()["notes"]) == (SLUG, "Mine.")
