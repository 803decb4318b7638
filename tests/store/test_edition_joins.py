"""Two editors work on one draft, each on a git branch."""

import pytest

from site_builder.store.writing import edition_edits as edits
from tests.support import CORAL, PREFILL, REEF, ROUNDING, SERVING, WEIGHTS, on_two_branches, settle

pytestmark = pytest.mark.slow

DRAFT = "content/editions/spring.md"


@pytest.fixture(autouse=True)
def _draft(site):
    site.ingest([PREFILL, ROUNDING, CORAL])
    site.ok("pick", SERVING)
    site.ok("edition", "new", "spring", "--picks")


def edit(site, change, *arguments):
    site.write(DRAFT, change((site.root / DRAFT).read_text(), *arguments))


def bring_in(site, slug, comment):
    site.ok("pick", slug)
    site.ok("edition", "refresh", "spring")
    edit(site, edits.with_comment, slug, comment)


def comments(site):
    return {part.slug: part.comment for part in edits.outline((site.root / DRAFT).read_text(), "").parts if part.slug}


@pytest.mark.parametrize("join", ["merge", "rebase"])
def test_each_comment_stays_under_its_own_paper(site, join):
    def theirs():
        edit(site, edits.with_comment, SERVING, "Bo on serving.")
        edit(site, edits.with_introduction, "A quiet week.")
        bring_in(site, REEF, "Bo on reefs.")

    assert not on_two_branches(site, lambda: bring_in(site, WEIGHTS, "Ada on weights."), theirs, join)
    settle(site)
    assert comments(site) == {SERVING: "Bo on serving.", WEIGHTS: "Ada on weights.", REEF: "Bo on reefs."}
    assert "A quiet week." in (site.root / DRAFT).read_text()
    edit(site, edits.without, WEIGHTS, REEF)
    assert "Left for the next edition: 2 picks" in site.ok("edition", "refresh", "spring").out


def test_a_paper_that_both_brought_in_comes_once_with_both_comments(site):
    on_two_branches(site, lambda: bring_in(site, REEF, "From Ada."), lambda: bring_in(site, REEF, "From Bo."))
    settle(site)
    assert comments(site) == {SERVING: "", REEF: "From Ada.\n\nFrom Bo."}
    assert (site.root / DRAFT).read_text().count(f"{REEF}.md") == 1


def test_what_only_one_side_did_by_hand_stays(site):
    def theirs():
        bring_in(site, REEF, "From Bo.")
        site.append(DRAFT, "\n## In short\n\nNo meeting on Friday.\n")

    on_two_branches(site, lambda: bring_in(site, WEIGHTS, "From Ada."), theirs)
    settle(site)
    assert comments(site) == {SERVING: "", REEF: "From Bo.", WEIGHTS: "From Ada."}
    assert "No meeting on Friday." in (site.root / DRAFT).read_text()


@pytest.mark.parametrize("theirs", [(edits.with_comment, SERVING, "Bo's words."), (edits.without, SERVING)])
def test_a_comment_that_both_changed_is_left_to_the_owner(site, theirs):
    edit(site, edits.with_comment, SERVING, "First words.")
    on_two_branches(site, lambda: edit(site, edits.with_comment, SERVING, "Ada's words."), lambda: edit(site, *theirs))
    before = (site.root / DRAFT).read_text()
    assert "Both branches changed this" in site.refused("reconcile") and (site.root / DRAFT).read_text() == before
