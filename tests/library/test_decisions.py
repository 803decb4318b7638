import itertools

import pytest

from tests.support import CORAL, PREFILL, ROUNDING, facts, made_up, tree

ONE, OTHER = "chunked-prefill-for-smooth-serving", "careful-rounding-for-weight-quantization"


def two_with_notes(site):
    site.ingest([PREFILL, ROUNDING | {"date": "2025"}])
    site.append(f"content/papers/{ONE}.md", "\nFirst note.\n")
    site.append(f"content/papers/{OTHER}.md", "\nSecond note.\n")


def test_merge_keeps_notes_redirects_and_holds(site):
    two_with_notes(site)
    site.ok("merge", ONE, OTHER)
    assert site.ingest([ROUNDING])["new"] == 0
    paper = site.paper()
    assert [paper[key] for key in ("title", "date", "notes")] == [
        PREFILL["title"],
        "2025",
        "First note.\n\nSecond note.",
    ]
    site.build()
    assert ONE in site.page(f"papers/{OTHER}").select_one("[http-equiv=refresh]")["content"]


def test_undoing_a_merge_restores_every_byte(site):
    two_with_notes(site)
    before = tree(site.content)
    site.ok("merge", ONE, OTHER)
    site.ok("undo", OTHER)
    assert tree(site.content) == before


def test_a_split_after_a_merge_keeps_later_notes_and_entries(site):
    two_with_notes(site)
    site.ok("merge", ONE, OTHER)
    site.append(f"content/papers/{ONE}.md", "\nThird note.\n")
    site.ingest([ROUNDING | {"arxiv": "2504.00021"}])
    site.ok("split", ONE)
    found = [(paper["title"], paper["notes"], paper["arxiv"], paper["former_titles"]) for paper in site.papers()]
    assert found == [
        (PREFILL["title"], "First note.\n\nThird note.", None, []),
        (ROUNDING["title"], "Second note.", "2504.00021", []),
    ]


def test_split_gives_back_the_records_and_holds(site, new_site):
    records = [PREFILL | {"date": "2024"}, PREFILL | {"title": "Weave: Mixing Prompts", "authors": ["Ada Example"]}]
    assert site.ingest(records)["papers"] == 1
    slug = site.paper()["slug"]
    site.ok("split", slug)
    assert list(map(facts, site.papers())) == [facts(new_site().read([record])[0]) for record in records]
    assert site.ingest(records[::-1])["papers"] == 2
    assert [len(paper["sources"]) for paper in site.papers()] == [2, 2] and site.ok("review", "--json").json == []
    site.ok("undo", slug)
    assert len(site.paper()["sources"]) == 4


def test_drop_holds_and_can_be_undone(site):
    two_with_notes(site)
    site.ok("drop", ONE)
    assert site.ingest([PREFILL, CORAL])["papers"] == 2
    site.ok("undo", ONE)
    assert site.papers()[0]["notes"] == "First note."


def test_review_shows_a_doubtful_pair_until_it_is_decided(site):
    site.ingest([PREFILL | {"title": "Weave 2 Report"}, PREFILL | {"title": "Weave 3 Report"}])
    shown = site.ok("review").out
    assert "same abstract (+6)" in shown and any("Weave 2" in line and "Weave 3" in line for line in shown.split("\n"))
    site.ok("review", "--distinct", "weave-2-report", "weave-3-report")
    assert site.ok("review", "--json").json == []


def test_impossible_decisions_are_refused(site):
    two_with_notes(site)
    assert "itself" in site.refused("merge", ONE, ONE)
    assert "nothing to split" in site.refused("split", ONE)
    assert "no paper" in site.refused("drop", "../site")
    assert "No decision" in site.refused("undo", ONE)


def test_undoing_a_split_brings_back_the_owners_choice(site):
    two_with_notes(site)
    site.ok("merge", ONE, OTHER)
    merged = site.paper()
    site.ok("split", ONE)
    site.ok("undo", ONE)
    assert site.paper() == merged


def test_undo_cuts_no_word_out_of_a_note(site):
    site.ingest([PREFILL, ROUNDING])
    site.append(f"content/papers/{OTHER}.md", "\nGood\n")
    site.ok("merge", ONE, OTHER)
    site.edit(ONE, "Good", "Goodhart applies.")
    site.ok("undo", OTHER)
    assert [paper["notes"] for paper in site.papers()] == ["Goodhart applies.", "Good"]


def test_an_edit_after_a_split_outlives_its_undoing(site):
    two_with_notes(site)
    site.ok("merge", ONE, OTHER)
    site.ok("split", ONE)
    site.edit(ONE, PREFILL["title"], "My Title")
    site.edit(OTHER, 'date: "2025"', "date: 2020")
    site.ok("undo", ONE)
    assert (site.paper()["title"], site.paper()["date"]) == ("My Title", "2020")


@pytest.mark.parametrize("order", list(itertools.permutations((1, 2, 3))))
def test_merges_are_undone_in_any_order(site, order):
    slugs = [paper["slug"] for paper in site.read(made_up(4))]
    for slug in slugs:
        site.edit(slug, "date:", f"# On {slug}\nrating: {slug}\n{slug[:5]}: own\ndate:")
        site.append(f"content/papers/{slug}.md", f"\nA note on {slug}.\n")
    before = tree(site.content)
    for slug in slugs[1:]:
        site.ok("merge", slugs[0], slug)
    text = site.file(slugs[0]).read_text()
    assert all(
        f"# On {slug}" in text and f'"rating": "{slug}"' in text and f"{slug[:5]}: own" in text for slug in slugs[1:]
    )
    for number in order:
        site.ok("undo", slugs[number])
    assert tree(site.content) == before


def test_the_kept_title_outlives_later_dumps(site):
    site.ingest([PREFILL | {"date": "2025"}, ROUNDING | {"date": "2024", "arxiv": "2404.00001"}])
    site.ok("merge", ONE, OTHER)
    site.ingest([CORAL | {"url": "arxiv.org/abs/2404.00001v2", "date": "2026"}])
    assert (site.paper()["title"], site.paper()["abstract"]) == (PREFILL["title"], PREFILL["abstract"])
    site.ok("undo", OTHER)
    assert [paper["title"] for paper in site.papers()] == [PREFILL["title"], CORAL["title"]]


def test_a_paper_written_by_hand_is_merged_whole(site):
    site.ingest([PREFILL])
    site.write("content/papers/Mine.md", "---\ntitle: My Name for It\nvenue: Here\n---\nMy *summary*.\n\nA note.\n")
    before = tree(site.content)
    site.ok("merge", ONE, "mine")
    assert [site.paper()[key] for key in ("title", "former_titles", "venue", "notes")] == [
        PREFILL["title"],
        ["My Name for It"],
        "Here",
        "A note.\n\nMy *summary*.",
    ]
    site.ok("undo", "mine")
    assert tree(site.content) == before


def test_the_record_of_a_split_grows_with_its_entries(site):
    site.ingest([PREFILL | {"arxiv": "2503.10000", "venue": f"Venue {number}"} for number in range(300)])
    before = tree(site.content)
    site.ok("split", ONE)
    (decision,) = site.content.glob("decisions/*")
    assert decision.stat().st_size < 300 * 150
    site.ok("undo", ONE)
    assert tree(site.content) == before
