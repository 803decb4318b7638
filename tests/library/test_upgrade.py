"""A site that the release of format 1 made, with what that release exported and built from it."""

import json
import shutil

import pytest

from tests.support import REPOSITORY, on_two_branches, tree

RELEASED = REPOSITORY / "tests/fixtures/released-1"
MUSSELS = "merged-mussels-of-a-longer-name"
NEW = [{"title": "Something New"}]


@pytest.fixture
def site(site):
    shutil.rmtree(site.content)
    shutil.copytree(RELEASED / "content", site.content)
    shutil.copy(RELEASED / "gitattributes", site.content / ".gitattributes")
    return site


def by_slug(site):
    return {paper["slug"]: paper for paper in site.papers()}


def assert_as_released(site):
    papers = by_slug(site)
    for old in map(json.loads, (RELEASED / "export.jsonl").read_text().splitlines()):
        if old["slug"] == "rays":  # That release had lost track of the renamed file's entry.
            del old["sources"]
        for paper in (old, papers[old["slug"]]):
            paper["former_titles"].sort()
        assert {key: papers[old["slug"]][key] for key in old} == old
    site.build()
    assert set((RELEASED / "pages.txt").read_text().split()) <= tree(site.public).keys()
    feed = (site.public / "feed.xml").read_text()
    assert all(line in feed for line in (RELEASED / "feed.xml").read_text().splitlines() if line.startswith("<id>"))
    assert site.ok("review", "--json").json == []


def test_it_is_read_without_being_changed(site):
    before = tree(site.content)
    assert_as_released(site)
    site.ok("check", "--strict")
    site.ingest(NEW, "--dry-run")
    site.refused("drop", "nothing")
    assert by_slug(site)["edited-reefs"]["edited"] == ["title", "venue", "keywords", "abstract"]
    assert tree(site.content) == before


def test_the_first_command_that_writes_upgrades_it(site):
    assert "Upgraded" in site.ok("ingest", site.dump(NEW)).err
    assert_as_released(site)
    assert "format: 3\n" in (site.content / "site.yml").read_text()
    assert "papers/" not in (site.content / ".gitattributes").read_text()
    assert "Upgraded" not in site.ok("drop", "something-new").err


def test_edits_stay_and_nothing_else_is_frozen(site):
    def version_2(number):
        text = f"The second abstract of paper {number}. " * 9
        return {
            "title": f"Retitled {number}",
            "abstract": text.strip(),
            "updated": "2026-06-01",
            "url": f"arxiv.org/abs/2503.1000{number}v2",
        }

    site.ingest(
        [version_2(number) | {"venue": "New Letters", "keywords": ["two", "new"]} for number in (0, 1, 3, 5, 6)]
    )
    papers = by_slug(site)
    for slug, number in (("untouched-tides", 0), ("rays", 5), ("joined-jellyfish-and-their-blooms", 6)):
        assert (papers[slug]["title"], papers[slug]["abstract"]) == (
            f"Retitled {number}",
            version_2(number)["abstract"],
        )
    edited = papers["edited-reefs"]
    assert (edited["title"], edited["venue"], edited["keywords"]) == ("My Reefs", None, ["one", "own", "new"])
    assert "(https://example.org/)" in edited["abstract_markdown"] and edited["extra"] == {"rating": 5}
    assert (papers["kept-kelp"]["title"], papers["kept-kelp"]["edited"]) == ("Kept Kelp", [])
    site.ingest([{"title": "Yearless Yachts", "date": "2019-03-14"}])
    assert (by_slug(site)["yearless-yachts"]["date"], by_slug(site)["yearless-yachts"]["date_inferred"]) == (
        "2019-03-14",
        False,
    )


def test_its_decisions_can_be_undone(site):
    for slug in (MUSSELS, "dropped-dolphins", "split-sponges-in-cold-water", "urchins-2-report", "arxiv-2503-10006"):
        site.ok("undo", slug)
    papers = by_slug(site)
    found = [[papers[slug][key] for key in ("notes", "date", "code", "edited")] for slug in ("kept-kelp", MUSSELS)]
    assert found == [["A note.", None, [], []], ["Another note.", "2025", ["https://example.org/m"], []]]
    assert "dropped-dolphins" in papers and len(papers["split-sponges-in-cold-water"]["sources"]) == 2
    assert not list(site.content.glob("decisions/*"))


def test_two_people_upgrade_it_alike(site):
    assert on_two_branches(site, lambda: site.ingest(NEW), lambda: site.ok("drop", "rays"))
    assert "something-new" in by_slug(site) and "rays" not in by_slug(site)


@pytest.mark.parametrize(
    "settings", ["", "# Mine\n---\ntitle: A\n", "{title: A}\n", "  title: A\n  format: '1' # old\n"]
)
def test_the_format_is_stated_in_any_settings(site, settings):
    site.write("content/site.yml", settings)
    assert "Upgraded" in site.ok("reconcile").err
    assert "Upgraded" not in site.ok("reconcile").err


def test_a_branch_that_stayed_on_format_1_freezes_nothing(site):
    header = {"papershelf": 1, "name": "old.txt", "format": "json", "added": "2026-06-01T00:00:00.000Z"}
    paper = {"title": "Tall Towers", "arxiv": "2509.19999"}
    site.ingest([paper | {"abstract": "The first."}])
    # What git leaves after joining that branch: its ledger, and its values beside the other branch's record.
    new = {"abstract": "The second.", "venue": "Sea", "keywords": ["a"]}
    lines = (header | {"id": "abcdef0123456789"}, {"entry": 1, "paper": "tall-towers", "version": 2} | paper | new)
    site.write("content/dumps/2026-06-01-old-abcdef01.jsonl", "".join(f"{json.dumps(line)}\n" for line in lines))
    site.edit("tall-towers", "The first.", "The second.")
    site.edit("tall-towers", "papershelf:", "venue: Sea\nkeywords: [a]\npapershelf:")
    site.ok("reconcile")
    assert [by_slug(site)["tall-towers"][key] for key in ("edited", "abstract")] == [[], "The second."]
