"""A restored backup behaves as the site that it was made from, whatever old dumps come after it."""

import pytest

from tests.support import CORAL, PREFILL, ROUNDING, facts, made_up, tree

PREFILLS, ROUNDINGS, CORALS = (
    "chunked-prefill-for-smooth-serving",
    "careful-rounding-for-weight-quantization",
    "coral-spawning-under-moonlight",
)
WELLS = {"title": "Deep Wells of the Dry South", "keywords": ["Water", "Unwanted"]}


@pytest.fixture(params=["its own site", "a new site"])
def restored(request, site, new_site):
    def restore():
        target = site if request.param == "its own site" else new_site()
        target.ingest(site.ok("export", "--format", "jsonl").out, name="backup.jsonl")
        return target

    return restore


def by_slug(site):
    return {paper["slug"]: facts(paper) for paper in site.papers()}


@pytest.mark.parametrize("options", [(), ("--sync",)])
def test_old_dumps_revive_nothing(site, restored, options):
    renamed = [paper | {"url": f"arxiv.org/abs/2503.10000v{at}"} for at, paper in enumerate(made_up(2), 1)]
    dump = [PREFILL | {"arxiv": "2501.00001"}, ROUNDING | {"arxiv": "2502.00002"}, CORAL, WELLS, renamed[0]]
    site.ingest(dump, *options, name="old.jsonl")
    site.ingest(renamed[1:])
    site.ok("merge", PREFILLS, ROUNDINGS)
    site.ok("drop", CORALS)
    site.edit("deep-wells-of-the-dry-south", WELLS["title"], "Another Name Altogether")
    site.edit("deep-wells-of-the-dry-south", "  - Unwanted\n", "")
    before = by_slug(site)
    site = restored()
    assert by_slug(site) == before
    for records in (dump, dump[::-1]):
        assert site.ingest(records, *options, name="old.jsonl")["new"] == 0
        assert by_slug(site).keys() == before.keys()
        for key in ("title", "abstract", "keywords", "arxiv"):
            assert {slug: paper[key] for slug, paper in by_slug(site).items()} == {
                slug: paper[key] for slug, paper in before.items()
            }
    site.ok("undo", CORALS)
    assert len(site.papers()) == 4


def test_a_backup_has_no_word_of_a_dropped_paper(site):
    site.ingest([PREFILL, CORAL])
    site.ok("drop", CORALS)
    assert "oral" not in site.ok("export", "--format", "jsonl").out


def test_a_library_is_still_followed(site, restored):
    site.ingest([ROUNDING])
    site.sync([PREFILL | {"keywords": ["Old"], "venue": "Misspelt"}, CORAL, ROUNDING, WELLS])
    site.append(f"content/papers/{PREFILLS}.md", "\nMine.\n")
    site = restored()
    report = site.sync([PREFILL | {"venue": "Right"}, WELLS])
    assert (report["added"], report["removed"]) == ([], [CORALS])
    paper = by_slug(site)[PREFILLS]
    assert (paper["keywords"], paper["venue"], paper["notes"]) == ([], "Right", "Mine.")
    before = tree(site.content)
    site.ok("ingest", site.inbox / "backup.jsonl")
    site.ok("reconcile")
    assert tree(site.content) == before


def test_a_dump_can_be_forgotten_after_the_sites_own_backup(site):
    site.ingest([PREFILL, CORAL], name="wrong.txt")
    site.ingest(site.ok("export", "--format", "jsonl").out)
    assert len(site.ok("forget", "wrong.txt", "--json").json["removed"]) == 2


def test_one_of_two_libraries_of_one_name_removes_no_paper_of_the_other(site, restored):
    site.sync(made_up(2))
    site.sync([PREFILL, CORAL])
    assert restored().sync([PREFILL, CORAL, ROUNDING])["papers"] == 5


def test_what_an_older_backup_brings_back_is_named(site):
    site.ingest([PREFILL])
    site.append(f"content/papers/{PREFILLS}.md", "\nLost.\n")
    backup = site.dump(site.ok("export", "--format", "jsonl").out)
    site.edit(PREFILLS, "Lost.", "")
    assert f"{PREFILLS}.md has regained notes" in site.ok("ingest", backup).err and site.paper()["notes"] == "Lost."


def test_a_backup_of_a_library_is_forgotten_whole(site, new_site):
    site.sync([PREFILL, CORAL, ROUNDING])
    site.ok("merge", PREFILLS, ROUNDINGS)
    other = new_site()
    other.ingest(site.ok("export", "--format", "jsonl").out, name="backup.jsonl")
    report = other.ok("forget", "backup.jsonl", "--json").json
    assert (report["dump"], report["papers"]) == ("backup.jsonl", 0)
    assert not list(other.content.glob("ingested/*")) and not list(other.content.glob("dumps/*"))


def test_the_papers_of_a_split_stay_two(site, restored):
    records = [PREFILL | {"date": "2024"}, PREFILL | {"title": "Weave: Mixing Prompts"}]
    site.ingest(records)
    site.ok("split", site.paper()["slug"])
    assert restored().ingest(records[::-1])["papers"] == 2


@pytest.mark.parametrize("history", [{"dropped": ["../up"]}, {"records": [5]}, {"removed": 1}, [1]])
def test_a_damaged_history_is_refused(site, history):
    site.ingest([PREFILL])
    assert "no sound backup" in site.refused("ingest", site.dump([site.paper() | {"history": history}]))
