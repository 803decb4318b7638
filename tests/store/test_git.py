"""Two people's work, joined by git and by `reconcile`."""

import pytest

from tests.support import (
    CORAL,
    PREFILL,
    ROUNDING,
    SERVING,
    V1,
    V2,
    V3,
    all_facts,
    commit,
    git,
    made_up,
    on_two_branches,
    settle,
)

pytestmark = pytest.mark.slow


OTHER = "careful-rounding-for-weight-quantization"
ELSE = {"title": "Deep Wells"}


def test_the_same_and_overlapping_dumps_merge_cleanly(site):
    def ingests(name, other):
        return lambda: (site.ingest([PREFILL, CORAL], name=name), site.ingest([ROUNDING, other]))

    assert on_two_branches(site, ingests("a.txt", ELSE), ingests("b.txt", {"title": "Tidal Power"}))
    assert sorted(len(paper["sources"]) for paper in site.papers()) == [1, 1, 1, 1, 2]
    settle(site)


def test_unrelated_decisions_merge_cleanly(site):
    papers = made_up(8)
    slugs = [paper["slug"] for paper in site.read([*papers, *papers[:2]])]

    def decisions(at):
        return lambda: (
            site.ok("split", slugs[at]),
            site.ok("merge", slugs[2 + at], slugs[4 + at]),
            site.ok("drop", slugs[6 + at]),
        )

    assert on_two_branches(site, decisions(0), decisions(1)) and len(site.papers()) == 6
    settle(site)
    for slug in (*slugs[:2], *slugs[4:]):
        site.ok("undo", slug)
    assert [paper["slug"] for paper in site.papers()] == slugs


SEQUENCES = {
    "two versions": ([], [V1], [V2 | {"title": V1["title"]}]),
    "two later versions": ([V1], [V3], [V2]),
    "one paper under two slugs": ([], [V2], [V1]),
    "two papers under one slug": (
        [],
        [PREFILL | {"arxiv": "2501.00001"}],
        [CORAL | {"title": PREFILL["title"], "arxiv": "2502.00002"}],
    ),
}


@pytest.mark.parametrize("join", ["merge", "rebase"])
@pytest.mark.parametrize("case", SEQUENCES)
def test_two_ingests_give_what_one_person_would_have(site, new_site, case, join):
    start, ours, theirs = SEQUENCES[case]
    alone = new_site()
    for dump in filter(None, (start, theirs, ours)):
        alone.ingest(dump)
    if start:
        site.ingest(start)
    if not on_two_branches(site, lambda: site.ingest(ours), lambda: site.ingest(theirs), join):
        assert "papershelf reconcile" in site.refused("check") + site.refused("build")
        site.ok("reconcile")
        git(site, join, "--continue")
    settle(site)
    found, expected = ([paper | {"aliases": []} for paper in all_facts(one)] for one in (site, alone))
    assert sorted(found, key=str) == sorted(expected, key=str)


@pytest.mark.parametrize("is_committed", [False, True])
def test_both_owners_edits_are_joined(site, is_committed):
    site.ingest([V1])

    def ours():
        site.edit(SERVING, "venue: Workshop\n", "venue: Mine # ours\nrating: 5\n")
        site.append(f"content/papers/{SERVING}.md", "\nOur note.\n")

    def theirs():
        site.ingest([V2])
        site.edit(SERVING, "  - a\n", "  - theirs\n")
        site.append(f"content/papers/{SERVING}.md", "\nTheir note.\n")

    assert not on_two_branches(site, ours, theirs)
    if is_committed:
        commit(site)
    settle(site)
    paper = site.paper()
    assert [paper[key] for key in ("title", "venue", "extra", "notes")] == [
        V2["title"],
        "Mine",
        {"rating": 5},
        "Our note.\n\nTheir note.",
    ]
    assert sorted(paper["keywords"]) == ["b", "c", "theirs"] and "# ours" in site.file(SERVING).read_text()


def test_what_only_the_owner_can_settle_is_named(site):
    site.ingest([V1])

    def work(word, version):
        site.ingest([version])
        site.edit(SERVING, version["title"], word)
        site.write("content/pages/about.md", f"# {word}\n")

    assert not on_two_branches(site, lambda: work("Ours", V2), lambda: work("Theirs", V3))
    message = site.refused("reconcile")
    assert f"{SERVING}.md:2: Both branches edited `title`" in message and "about.md:1:" in message
    git(site, "checkout", "--ours", "content")
    site.edit(SERVING, V2["abstract"], V3["abstract"])
    settle(site)
    assert (site.paper()["title"], site.paper()["edited"]) == ("Ours", ["title"])


@pytest.mark.parametrize("command", [("merge", OTHER, SERVING), ("drop", SERVING), ("forget", "first.txt")])
def test_a_note_outlives_what_the_other_branch_did_to_its_paper(site, command):
    site.ingest([PREFILL], name="first.txt")
    site.ingest([ROUNDING])
    on_two_branches(site, lambda: site.ok(*command), lambda: site.append(f"content/papers/{SERVING}.md", "\nMine.\n"))
    settle(site)
    if command[0] == "merge":
        assert site.paper()["notes"] == "Mine."
    if command[0] != "forget":
        site.ok("undo", SERVING)
    assert {paper["slug"]: paper["notes"] for paper in site.papers()}[SERVING] == "Mine."


def test_opposite_merges(site):
    site.ingest([PREFILL, ROUNDING])

    def work(keep, other):
        site.append(f"content/papers/{other}.md", f"\nOn {other}.\n")
        site.ok("merge", keep, other)

    assert not on_two_branches(site, lambda: work(SERVING, OTHER), lambda: work(OTHER, SERVING))
    settle(site)
    assert sorted(site.paper()["notes"].split("\n\n")) == [f"On {OTHER}.", f"On {SERVING}."]


def test_of_two_synced_versions_the_later_holds(site):
    papers = made_up(12)

    def sync(records):
        site.ingest(records, "--sync", name="library")

    sync(papers)
    on_two_branches(site, lambda: sync([*papers[1:], PREFILL]), lambda: sync([*papers[:-1], CORAL]))
    settle(site)
    titles = {paper["title"] for paper in site.papers()}
    assert titles == {paper["title"] for paper in (*papers[1:], PREFILL)}


def test_a_paper_that_the_old_union_rule_garbled_is_found(site):
    site.write(
        "content/papers/a.md",
        "---\ntitle: One\n---\n\nText.\ntitle: Two\ndate: 2020\n---\n\nOther text.\n\n"
        "<!-- Your notes go below this line. -->\n",
    )
    site.build()
    assert "a.md:7: The abstract holds a second front matter" in site.refused("check", "--strict")
