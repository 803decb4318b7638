"""No word of the owner's is lost, and none that was deleted returns, when papers move between files."""

import pytest

from tests.support import CORAL, PREFILL, ROUNDING, commit, git, on_two_branches, settle

pytestmark = pytest.mark.slow


A, B, C = (
    "chunked-prefill-for-smooth-serving",
    "careful-rounding-for-weight-quantization",
    "coral-spawning-under-moonlight",
)
LONG_NOTE = "\n\n".join(
    f"Paragraph {number} of a note that makes this file differ from its old self." for number in range(90)
)


@pytest.fixture
def site(site):
    site.ingest([paper | {"abstract": " ".join([paper["abstract"]] * 5)} for paper in (PREFILL, ROUNDING, CORAL)])
    return site


def note(site, slug, text):
    site.append(f"content/papers/{slug}.md", f"\n{text}\n")


def notes(site):
    return {paper["slug"]: paper["notes"] for paper in site.papers()}


def in_turn(site, one, other, is_swapped, join="merge", is_committed=False):
    """Joins two branches and settles them, whether or not git saw a conflict."""
    is_clean = on_two_branches(site, *((other, one) if is_swapped else (one, other)), join)
    if is_committed and not is_clean:
        commit(site)
    settle(site)


JOINS = pytest.mark.parametrize("how", [("merge", False), ("merge", True), ("rebase", False)], ids=str)
EITHER_WAY = pytest.mark.parametrize("is_swapped", [False, True])


@EITHER_WAY
def test_emptying_the_dropped_folder_loses_no_paper(site, is_swapped):
    site.ok("drop", A)
    (site.content / "dropped/.gitkeep").unlink()  # As format 2 left it.
    in_turn(site, lambda: site.ok("drop", B), lambda: (site.ok("undo", A), note(site, B, "Mine.")), is_swapped)
    assert notes(site) == {A: "", C: ""}
    site.ok("undo", B)
    assert notes(site)[B] == "Mine."


@EITHER_WAY
def test_dropping_every_paper_drops_none_of_the_other_branch(site, is_swapped):
    in_turn(site, lambda: site.ok("drop", A, B, C), lambda: site.ingest([{"title": "Deep Wells"}]), is_swapped)
    assert list(notes(site)) == ["deep-wells"]


@JOINS
@EITHER_WAY
def test_what_one_branch_deletes_while_the_other_merges(site, is_swapped, how):
    note(site, B, "Stays.\n\nSecret.\n\nReworded secret.")
    site.edit(B, "title:", "rating: secret\ntags: [secret, open]\n# secret\ntitle:")
    site.edit(A, "title:", "rating: 1\ntitle:")

    def delete():
        site.edit(B, "Secret.\n\nReworded secret.", "Reworded.")
        site.edit(B, "rating: secret\ntags: [secret, open]\n# secret\n", "tags: [open]\n")

    in_turn(site, lambda: site.ok("merge", A, B), delete, is_swapped, *how)
    assert notes(site) == {A: "Stays.\n\nReworded.", C: ""} and "secret" not in site.file(A).read_text().lower()
    site.ok("split", A)
    assert notes(site) == {A: "", B: "Stays.\n\nReworded.", C: ""} and "secret" not in site.file(B).read_text().lower()


@EITHER_WAY
def test_what_the_merging_branch_deletes_does_not_come_back_with_the_others_file(site, is_swapped):
    note(site, B, "Before.\n\nStays.\n\nAfter.")

    def merge():
        site.edit(B, "Before.\n\n", "")
        site.ok("merge", A, B)
        site.edit(A, "\n\nAfter.", "")

    in_turn(site, merge, lambda: note(site, B, "New."), is_swapped)
    assert notes(site)[A] == "Stays.\n\nNew."
    site.ok("undo", B)
    assert notes(site) == {A: "", B: "Stays.\n\nNew.", C: ""}


@JOINS
def test_what_one_branch_deletes_while_the_other_splits(site, how):
    note(site, B, "Secret.")
    site.ok("merge", A, B)
    in_turn(site, lambda: site.ok("split", A), lambda: site.edit(A, "\nSecret.\n", ""), False, *how)
    assert notes(site) == {A: "", B: "", C: ""}


def test_a_note_typed_again_after_a_settled_merge_stays(site):
    note(site, B, "Secret.")
    site.ok("merge", A, B)
    in_turn(site, lambda: site.ok("split", A), lambda: site.edit(A, "\nSecret.\n", ""), False)
    commit(site)
    note(site, B, "More.\n\nSecret.")
    site.ok("reconcile")
    assert notes(site)[B] == "More.\n\nSecret."


@pytest.mark.parametrize("command", [("split", A), ("undo", B)])
def test_what_is_deleted_after_a_merge_stays_deleted(site, command):
    note(site, A, "Secret plans are good.")
    note(site, B, "Stays.\n\nSecret\n\nHalf stays. Half is secret.")
    site.edit(B, "title:", "pick: true\nrating: 5\ntitle:")
    site.ok("merge", A, B)
    for text in ("\n\nSecret\n", " Half is secret.", "pick: true\n"):
        site.edit(A, text, "\n" * text.startswith("\n"))
    site.ok(*command)
    assert notes(site) == {A: "Secret plans are good.\n\nHalf stays.", B: "Stays.", C: ""}
    assert [(paper["pick"], paper["extra"]) for paper in site.papers()[:2]] == [(False, {}), (False, {"rating": 5})]


@pytest.mark.parametrize("order", [(B, C), (C, B)])
def test_two_merged_papers_with_one_note_each_get_it_back(site, order):
    for slug in (B, C):
        note(site, slug, "To read.")
        site.edit(slug, "title:", "pick: true\ntitle:")
        site.ok("merge", A, slug)
    for slug in order:
        site.ok("undo", slug)
    assert [(paper["notes"], paper["pick"]) for paper in site.papers()] == [("", False), *[("To read.", True)] * 2]


@JOINS
@EITHER_WAY
def test_a_rename_that_git_does_not_see(site, is_swapped, how):
    note(site, A, "Secret.\n\nStays.")

    def rename():
        note(site, A, LONG_NOTE)
        site.file(A).rename(site.file("weave"))

    def update():
        site.ingest([PREFILL | {"venue": "A Conference", "date": "2025"}])
        site.edit(A, "Secret.\n\n", "")

    in_turn(site, rename, update, is_swapped, *how)
    assert notes(site) == {"weave": f"Stays.\n\n{LONG_NOTE}", B: "", C: ""}
    assert (site.papers()[0]["venue"], site.papers()[0]["edited"]) == ("A Conference", [])


def test_a_file_that_both_renamed_keeps_both_addresses(site):
    in_turn(site, lambda: site.file(A).rename(site.file("one")), lambda: site.file(A).rename(site.file("two")), False)
    assert [(paper["slug"], paper["aliases"]) for paper in site.papers()] == [("one", ["two"]), (B, []), (C, [])]


@EITHER_WAY
def test_a_paper_brought_back_stays_published_if_the_other_branch_wrote_on_it(site, is_swapped):
    site.ok("drop", A)
    in_turn(
        site,
        lambda: (site.ok("undo", A), note(site, A, LONG_NOTE)),
        lambda: site.append(f"content/dropped/{A}.md", "\nMine.\n"),
        is_swapped,
    )
    assert sorted(notes(site)[A].split("\n\n")) == sorted([*LONG_NOTE.split("\n\n"), "Mine."])


@JOINS
def test_a_paper_that_left_its_library_stays_for_the_other_branchs_edition(site, how):
    library = [{"title": "Deep Wells"}, {"title": "Tidal Power"}, {"title": "Kelp Farms"}]
    site.ingest(library, "--sync", name="library")
    in_turn(
        site,
        lambda: site.ingest(library[2:], "--sync", name="library"),
        lambda: site.write("content/editions/one.md", "---\ndate: 2026-01-01\n---\n\nSee [[deep-wells]].\n"),
        False,
        *how,
    )
    assert notes(site).keys() == {A, B, C, "deep-wells", "kelp-farms"}


def add_on_two_branches(site, ours, theirs):
    site.edit(A, "papershelf:", "venue: Shore\nvolume: '1'\nissue: '2'\npapershelf:")
    at_the_top, at_the_end = ("title:", f"{ours}\ntitle:"), ("\n---\n", f"\n{theirs}\n---\n")
    assert on_two_branches(site, lambda: site.edit(A, *at_the_top), lambda: site.edit(A, *at_the_end))


def test_two_editors_pick_one_paper_and_nobody_reconciles(site):
    add_on_two_branches(site, "pick: true", "pick: true")
    site.build()
    site.ingest([PREFILL | {"date": "2025"}])
    assert site.papers()[0]["pick"] is True and site.file(A).read_text().count("pick:") == 1


def test_two_editors_add_one_key(site):
    site.write("content/topics.yml", "theory:\n  name: Theory\nquantization:\n  name: Quantization\n")
    add_on_two_branches(site, "pick: true\ntopics: [theory]", "pick: yes\ntopics:\n  - quantization")
    settle(site)
    assert (site.papers()[0]["pick"], site.papers()[0]["chosen_topics"]) == (True, ["theory", "quantization"])
    assert site.file(A).read_text().count("pick:") == 1


def test_two_editors_give_one_key_two_values(site):
    add_on_two_branches(site, "rating: 4", "rating: 5")
    assert f"{A}.md:2: Both branches edited `rating`" in site.refused("reconcile")


@EITHER_WAY
def test_a_title_is_reset_beside_a_conflict(site, is_swapped):
    site.edit(A, PREFILL["title"], "My Title")
    site.ok("reconcile")

    def reset():
        site.edit(A, " title=", " title=reset was=")
        note(site, A, "One.")

    in_turn(site, reset, lambda: note(site, A, "Two."), is_swapped)
    assert site.papers()[0]["title"] == PREFILL["title"] and sorted(notes(site)[A].split()) == ["One.", "Two."]
    assert git(site, "ls-files", "--unmerged").stdout == ""


@pytest.mark.parametrize("later", ["machine learning", "MACHINE LEARNING", "machine-learning"])
@pytest.mark.parametrize("options", [(), ("--sync",)])
def test_a_removed_keyword_does_not_return_in_another_spelling(site, later, options):
    site.ingest([PREFILL | {"keywords": ["Machine LEARNing", "Stays"]}], *options, name="library")
    site.edit(A, "  - Machine LEARNing\n", "")
    for keywords in ([later, "Stays"], ["Stays", "Machine LEARNing"]):
        site.ingest([PREFILL | {"keywords": keywords}], *options, name="library")
        assert site.papers()[0]["keywords"] == ["Stays"]
    site.edit(A, "  - Stays\n", "  - Stays\n  - Machine learning\n")
    site.ingest([PREFILL | {"keywords": [later, "Stays"], "date": "2025"}], *options, name="library")
    assert site.papers()[0]["keywords"] == ["Stays", "Machine learning"]
