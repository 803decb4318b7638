"""Taking a dump back, and following a library with --sync."""

import os
import subprocess
import sys

import pytest

from tests.support import CORAL, PREFILL, ROUNDING, all_facts, made_up, tree
from tests.support.layouts import YEARLESS
from tests.support.library_layouts import bib

SLUG = "chunked-prefill-for-smooth-serving"
ADA = {"authors": ["Ada Example", "Cy Test"]}


def test_forgetting_the_last_dump_restores_every_byte(site):
    site.ingest([PREFILL | {"arxiv": "2503.10000"}])
    site.write(
        "content/papers/mine.md", f"---\ntitle: {ROUNDING['title']}\n---\n\n<!-- Your notes go below this line. -->\n"
    )
    before = tree(site.content)
    site.ingest([CORAL, ROUNDING, {"title": "A New Name", "url": "arxiv.org/abs/2503.10000v2"}], name="wrong.txt")
    after = tree(site.content)
    assert site.ok("forget", "wrong.txt", "--dry-run", "--json").json["papers"] == 2 and tree(site.content) == after
    report = site.ok("forget", site.inbox / "wrong.txt", "--json").json
    assert (report["removed"], report["changed"]) == (["coral-spawning-under-moonlight"], ["mine", SLUG])
    assert tree(site.content) == before


@pytest.mark.slow
def test_a_text_taken_in_parts_is_reported_in_the_same_order_in_every_run(site):
    words = ("alder", "birch", "cedar", "hazel", "maple")
    papers = [{"title": word.title(), "doi": f"10.5555/{word}"} for word in words]
    for word in words:
        site.ingest([paper | {"venue": "Trees"} for paper in papers], "--keep", word, name="trees.txt")
    site.ingest(papers)
    command = [sys.executable, "-m", "site_builder", "-C", site.root, "forget", "trees.txt", "--dry-run"]
    outputs = {subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "123"}
    assert len(outputs) == 1 and b"5 papers changed" in outputs.pop()


CASES = {
    "it came first": ([PREFILL | {"date": "2020"}, CORAL], [[PREFILL | {"date": "2025"}]], 0),
    "it joined two papers": (
        [PREFILL | {"arxiv": "2503.10000"}],
        [[PREFILL, {"title": "Weave", "arxiv": "2503.10000"}]],
        1,
    ),
    "a later entry fitted only it": (
        [PREFILL | {"arxiv": "2503.10000"}],
        [[PREFILL], [{"title": "Weave", "arxiv": "2503.10000"}]],
        1,
    ),
    "it proved a year": ([PREFILL | {"date": "2019-03-14"}], [YEARLESS], 1),
}


@pytest.mark.parametrize("case", CASES)
def test_the_papers_are_what_they_would_be_without_it(site, new_site, case):
    wrong, others, place = CASES[case]
    clean = new_site()
    for dump in others:
        clean.ingest(dump)
    for dump in (*others[:place], wrong, *others[place:]):
        site.ingest(dump, name="wrong.txt" if dump is wrong else None)
    assert all_facts(site) != all_facts(clean)
    site.ok("forget", "wrong.txt")
    assert all_facts(site) == all_facts(clean)


def test_a_paper_that_the_owner_wrote_on_is_kept_and_named(site):
    site.ingest([PREFILL, CORAL], name="wrong.txt")
    site.append(f"content/papers/{SLUG}.md", "\nMine.\n")
    assert f"kept     {SLUG}" in site.ok("forget", "wrong.txt").out
    assert (site.paper()["notes"], site.paper()["abstract"], site.paper()["sources"]) == (
        "Mine.",
        PREFILL["abstract"],
        [],
    )
    assert site.ingest([PREFILL | {"title": "Weave"}])["new"] == 0 and site.paper()["title"] == "Weave"


@pytest.mark.parametrize("order", [1, -1])
def test_a_merge_with_a_forgotten_paper_goes_too(site, order):
    site.ingest([PREFILL])
    before = tree(site.content)
    site.ingest([CORAL], name="wrong.txt")
    site.ok("merge", *[SLUG, "coral-spawning-under-moonlight"][::order])
    site.ok("forget", "wrong.txt")
    assert tree(site.content) == before


def test_a_name_must_be_clear(site):
    site.ingest([PREFILL], name="today.txt")
    site.ingest([CORAL], name="today.txt")
    assert "today.txt" in site.refused("forget", "todya.txt")
    latest = site.refused("forget", "today.txt").partition("first: ")[2].split()[0]
    site.ok("forget", latest)
    assert site.paper()["slug"] == SLUG


TIDES = {"key": "ex20", "title": "Tides", "author": "Ada Exmaple and Bo Sample", "year": "2020", "journal": "Sea"}
KELP = {"key": "sa21", "title": "Kelp Forests of the North", "author": "Bo Sample", "keywords": "one, two"}


@pytest.mark.parametrize(
    ("change", "key", "value"),
    [
        ({"year": "2024"}, "date", "2024"),
        ({"journal": "Shore", "year": "2018"}, "venue", "Shore"),
        ({"author": "Ada Example", "key": "other20"}, "authors", ["Ada Example"]),
        ({"title": "Tides and Their Causes"}, "former_titles", []),
    ],
)
def test_a_correction_in_the_library_is_followed(site, change, key, value):
    site.sync(bib(TIDES, KELP))
    site.append("content/papers/tides.md", "\nMine.\n")
    report = site.sync(bib(KELP, TIDES | change))
    assert [report[key] for key in ("added", "changed", "removed", "papers")] == [[], ["tides"], [], 2]
    paper = site.papers()[1]
    assert (paper["slug"], paper["notes"], paper[key], len(paper["sources"])) == ("tides", "Mine.", value, 1)


def test_what_leaves_the_library_leaves_the_site(site):
    site.ingest([CORAL])
    site.sync(bib(TIDES, KELP, CORAL | {"key": "c", "year": "1999"}))
    site.edit("kelp-forests-of-the-north", "  - one\n", "  - one\n  - mine\n")
    report = site.sync(bib(KELP | {"keywords": "one"}, PREFILL | {"key": "p"}))
    assert (report["added"], report["removed"]) == ([SLUG], ["tides"])
    found = [(paper["title"], paper["date"], paper["keywords"]) for paper in site.papers()]
    assert found == [(CORAL["title"], None, []), (KELP["title"], None, ["one", "mine"]), (PREFILL["title"], None, [])]
    assert site.sync("[]")["kept"] == ["kelp-forests-of-the-north"]


def test_a_list_without_keys_and_one_whose_ids_are_row_numbers(site):
    def numbered(*papers):
        return [paper | {"id": number} for number, paper in enumerate(papers, 1)]

    site.sync(numbered(PREFILL, CORAL, ROUNDING))
    report = site.sync(numbered(CORAL, ROUNDING, {"title": "Deep Wells"}))
    assert (report["added"], report["changed"], report["removed"]) == (["deep-wells"], [], [SLUG])
    report = site.sync(
        [CORAL | {"title": "Coral Spawning by Moonlight", "date": "2020"}, ROUNDING, {"title": "Deep Wells"}]
    )
    assert (report["added"], report["changed"]) == ([], ["coral-spawning-under-moonlight"])


def test_a_sync_is_no_news_and_brings_back_nothing(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")
    site.ingest([PREFILL, CORAL, ROUNDING], name="library")
    site.sync([PREFILL, CORAL, ROUNDING])
    site.file("coral-spawning-under-moonlight").unlink()
    site.ok("drop", "careful-rounding-for-weight-quantization")
    site.build()
    feed = (site.public / "feed.xml").read_text()
    for day, records in enumerate(
        ([ROUNDING, CORAL, PREFILL], [CORAL, PREFILL, ROUNDING], [PREFILL, CORAL, ROUNDING]), 1
    ):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(1780000000 + day * 86400))
        assert site.sync(records)["papers"] == 1
        site.build()
        assert (site.public / "feed.xml").read_text() == feed and len(list(site.content.glob("dumps/*"))) == 1
    site.ok("check", "--strict")
    site.ok("forget", "library")
    assert site.papers() == [] and not list(site.content.glob("ingested/*"))


def test_a_doubtful_file_needs_force(site):
    papers = [paper | {"key": f"k{number}"} for number, paper in enumerate(made_up(22))]
    site.sync(bib(*papers))
    broken = bib(*papers).replace("{k3, title = {", "{k3, title = {{")
    for text, cause in (
        (bib(*papers[:10]), "12 of its 22"),
        (bib(*papers)[:-40], "cut off"),
        (broken, "cannot be read"),
    ):
        message = site.refused("ingest", site.dump(text, "library"), "--sync")
        assert cause in message and "--force" in message
    assert site.sync(bib(*papers[:11]), "--dry-run")["papers"] == 11
    assert site.sync(bib(*papers[:2]), "--force")["papers"] == 2


def test_a_record_that_was_a_copy_becomes_a_paper_of_its_own(site):
    site.sync(bib(KELP, KELP | {"key": "copy"}))
    report = site.sync(bib(KELP, KELP | {"key": "copy", "title": "Urchin Grazing at Night"}))
    assert (report["added"], report["changed"]) == (["urchin-grazing-at-night"], [])
    assert [(paper["slug"], paper["former_titles"]) for paper in site.papers()] == [
        ("kelp-forests-of-the-north", []),
        ("urchin-grazing-at-night", []),
    ]


def test_two_records_that_one_version_gave_as_one_are_parted_again(site):
    site.sync(bib(KELP, TIDES))
    before = all_facts(site)
    assert site.sync(bib(KELP, KELP | {"key": TIDES["key"]}))["papers"] == 1
    assert site.sync(bib(KELP, TIDES, CORAL | {"key": "c"}))["papers"] == 3
    assert [paper for paper in all_facts(site) if paper["title"] != CORAL["title"]] == before


def test_a_first_sync_points_to_an_earlier_plain_ingest(site):
    site.ingest(bib(TIDES), name="library")
    assert "came without --sync" in site.ok("ingest", site.dump(bib(KELP), "library"), "--sync").err


def test_the_kept_title_goes_with_its_dump(site):
    site.ingest([PREFILL], name="wrong.txt")
    site.ingest([CORAL])
    site.ok("merge", SLUG, "coral-spawning-under-moonlight")
    site.append(f"content/papers/{SLUG}.md", "\nMine.\n")
    site.ok("forget", "wrong.txt")
    assert [site.paper()[key] for key in ("title", "former_titles", "notes")] == [CORAL["title"], [], "Mine."]


def test_a_backup_can_be_forgotten_and_adds_no_paragraph_twice(site, new_site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")
    site.ingest([PREFILL, CORAL])
    monkeypatch.delenv("SOURCE_DATE_EPOCH")
    site.append(f"content/papers/{SLUG}.md", "\nOne.\n\nTwo.\n")
    backup, other = site.ok("export", "--format", "jsonl").out, new_site()
    other.ingest(backup, name="backup")
    assert other.ok("forget", "backup", "--json").json["kept"] == [SLUG]
    site.edit(SLUG, "One.", "First.")
    site.ingest(backup, name="z")
    assert site.papers()[0]["notes"] == "First.\n\nTwo.\n\nOne."
