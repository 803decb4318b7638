import itertools
import shutil

import pytest

from tests.support import CORAL, PREFILL, REPOSITORY, ROUNDING, all_facts, shared, shared_json, tree
from tests.support.layouts import YEARLESS, entry

ADA, BO = {"authors": ["Ada Example", "Cy Test"]}, {"authors": ["Bo Sample"]}
TITLE = {"title": PREFILL["title"]}
JOURNAL = {"venue": "Journal of Serving", "volume": "4", "pages": "10-20", "date": "2026", "doi": "10.1234/jos.4"}
SLUG = "chunked-prefill-for-smooth-serving"


@pytest.mark.slow
def test_the_real_dumps(real_site):
    assert [real_site.report[key] for key in ("read", "new", "seen", "skipped", "papers")] == [421, 310, 111, 0, 310]
    papers = {
        frozenset((source["dump"], source["entry"]) for source in paper["sources"]): paper
        for paper in real_site.papers()
    }
    for row in shared_json("cases/dumps.json"):
        paper = papers[frozenset(map(tuple, row["entries"]))]
        assert [paper[key] for key in ("date", "author_count", "organization")] == [
            row["date"],
            row["author_count"],
            row.get("organization"),
        ]
        assert paper["former_titles"] == row.get("former_titles", [])
        assert not row["github"] or f"github.com/{row['github']}" in paper["code"][0]
    assert sum(bool(paper["topics"]) for paper in papers.values()) >= 0.95 * 310


@pytest.mark.slow
def test_the_order_of_the_real_dumps_changes_no_fact(real_site, site):
    for dump in sorted(shared("dumps").iterdir(), reverse=True):
        site.ok("ingest", dump)
    assert all_facts(site) == all_facts(real_site)


@pytest.mark.slow
def test_the_shared_identity_cases(new_site):
    for case in shared_json("cases/identity.json"):
        for records in (case["records"], case["records"][::-1]):
            site = new_site()
            assert [site.ingest([record])["papers"] for record in records][-1] == case["papers"], case["case"]


@pytest.mark.parametrize(
    ("records", "count"),
    [
        ([PREFILL | ADA | {"arxiv": "2503.10000", "date": "2025"}, TITLE | ADA | JOURNAL], 1),
        ([PREFILL, PREFILL | {"title": "Weave: Mixing Prompts with Decoding"}], 1),
        ([TITLE | ADA, {"title": "Chunked prefil for smooth serving [Review]"} | ADA], 1),
        ([TITLE | ADA, TITLE | BO], 2),
        ([PREFILL | {"title": "Weave 2 Report"}, PREFILL | {"title": "Weave 3 Report"}], 2),
        ([TITLE | ADA, {"title": f"Erratum: {PREFILL['title']}"} | ADA], 2),
        ([{"title": "Sleep in Old Mice and Their Pups"} | ADA, {"title": "Sleep in Old Rats and Their Pups"} | ADA], 2),
        ([{"title": "Editorial", "date": "2020"} | ADA, {"title": "Editorial", "date": "2021"} | ADA], 2),
        ([CORAL | {"doi": "10.1234/s.1"} | ADA, PREFILL | {"doi": "10.1234/s.1"} | BO], 2),
        ([ROUNDING, CORAL | {"code": ["https://github.com/example/rounding"]}], 2),
        ([TITLE | ADA | JOURNAL, TITLE | ADA | {"venue": "Workshop on Queues", "date": "2024"}], 2),
    ],
)
def test_same_paper_or_not(new_site, records, count):
    assert new_site().ingest(records)["papers"] == count
    site = new_site()
    assert [site.ingest([record])["papers"] for record in records[::-1]][-1] == count


def test_a_chain_does_not_join_papers_that_conflict(new_site):
    for records in itertools.permutations([TITLE | {"arxiv": "2401.00001"}, TITLE, TITLE | {"arxiv": "2502.00002"}]):
        site = new_site()
        for record in records:
            site.ingest([record])
        assert {paper["arxiv"] for paper in site.papers()} >= {"2401.00001", "2502.00002"}


def test_boilerplate_is_no_evidence(site):
    titles = ("Coral Reefs", "Bird Song", "Gene Switches", "Deep Wells", "Tidal Power")
    assert site.ingest([PREFILL | {"title": title} for title in titles])["papers"] == 5


def test_a_merge_keeps_the_best_of_each_field_in_any_order(new_site):
    records = [
        {"title": "An Early Name", "url": "https://arxiv.org/abs/2503.10000v1", "date": "2025-03-14"}
        | {"authors": ["A. Example"]},
        PREFILL | ADA | {"url": "https://arxiv.org/abs/2503.10000v2"},
        {"title": PREFILL["title"].lower()} | ADA | JOURNAL,
    ]
    for ordered in itertools.permutations(records):
        site = new_site()
        for record in ordered:
            site.ingest([record])
        expected = (
            PREFILL | ADA | JOURNAL | {"arxiv": "2503.10000", "date": "2025-03-14", "former_titles": ["An Early Name"]}
        )
        assert {key: site.paper()[key] for key in expected} == expected


def test_a_dump_is_known_by_its_content(site):
    site.ingest([PREFILL], name="today.txt")
    before = tree(site.content)
    assert site.ingest([PREFILL], name="other.txt")["seen"] == 1 and tree(site.content) == before
    stamp = site.file(SLUG).stat().st_mtime_ns
    assert site.ingest([PREFILL, CORAL], name="today.txt")["new"] == 1
    assert site.file(SLUG).stat().st_mtime_ns == stamp and len(site.papers()[0]["sources"]) == 2


def test_dry_run_and_strict_write_nothing(site):
    before = tree(site.content)
    assert site.ingest([PREFILL], "--dry-run")["papers"] == 1 and tree(site.content) == before
    assert "--strict" in site.refused("ingest", site.dump([PREFILL, {"year": 2020}]), "--strict")


def test_the_owners_edits_survive(site):
    site.ingest([PREFILL | {"arxiv": "2503.10000", "date": "2025"}])
    text = site.file(SLUG).read_text().replace("Smooth", "Steady").replace("date:", "# mine\nrating: 5\ndate:")
    site.file(SLUG).write_text(f"{text}\nMy *note*.\n")
    site.ingest([CORAL | ADA | {"url": "arxiv.org/abs/2503.10000v2", "date": "2025-03-14"}])
    paper = site.paper()
    assert [paper[key] for key in ("slug", "title", "abstract", "date", "notes")] == [
        SLUG,
        "Chunked Prefill for Steady Serving",
        CORAL["abstract"],
        "2025-03-14",
        "My *note*.",
    ]
    assert "# mine\nrating: 5\n" in site.file(SLUG).read_text()


def test_a_hand_written_paper_is_matched_and_completed(site):
    site.write("content/papers/My Paper.md", f"---\ntitle: {PREFILL['title']}\n---\n## Thoughts\n\nGood.\n")
    assert site.ingest([PREFILL])["new"] == 0
    assert [site.paper()[key] for key in ("slug", "abstract", "notes")] == [
        "my-paper",
        PREFILL["abstract"],
        "## Thoughts\n\nGood.",
    ]


def test_a_deleted_paper_stays_deleted_until_restored(site):
    site.ingest([PREFILL])
    site.file(SLUG).unlink()
    assert site.ingest([PREFILL])["papers"] == 0
    assert site.ingest([PREFILL], "--restore")["papers"] == 1


def test_slugs_are_safe_and_distinct_everywhere(site):
    titles = ["CON", "../../etc/passwd", "Graph Cuts", "graph cuts?", "图神经网络", "x" * 300]
    slugs = [
        paper["slug"]
        for paper in site.read(
            [{"title": title, "arxiv": f"2501.0000{n}", "slug": "../up"} for n, title in enumerate(titles)]
        )
    ]
    assert len(set(slugs)) == len(titles) and "con" not in slugs
    assert all(
        slug.isascii() and slug.replace("-", "").isalnum() and slug.islower() and len(slug) < 80 for slug in slugs
    )


def dated(site):
    return [(paper["date"], paper["date_inferred"]) for paper in site.papers()]


def test_where_a_year_comes_from(new_site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")  # May 2026
    for text, options, name, expected in (
        (YEARLESS, ("--date", "2023-12-10"), None, ("2023-03-14", False)),
        (YEARLESS, (), "papers-2022-12-10.txt", ("2022-03-14", False)),
        (YEARLESS + "\n" + entry(ROUNDING, "• 2 authors\n·\nMay 1, 2020"), (), None, ("2021-03-14", True)),
        (YEARLESS, (), None, ("2025-03-14", True)),
    ):
        site = new_site()
        site.ingest(text, *options, name=name)
        assert dated(site)[0] == expected


def test_later_evidence_corrects_a_guessed_year(site, new_site):
    assert site.ingest(YEARLESS)["guessed_years"] == 2
    site.ingest([PREFILL | {"date": "2019-03-14"}])
    assert dated(site) == [("2019-03-14", False), ("2019-07-18", False)]
    other = new_site()
    other.ingest(YEARLESS)
    other.ingest(YEARLESS, "--date", "2020-12-10")
    assert dated(other) == [("2020-03-14", False), ("2020-07-18", False)]


def test_format_1_opens_whole(site):
    shutil.rmtree(site.content)
    shutil.copytree(REPOSITORY / "tests/fixtures/format-1", site.content)
    before = tree(site.content)
    assert {paper["slug"]: paper["notes"] for paper in site.papers()} == {SLUG: "A note.\n\nAnother note."}
    assert site.ingest(YEARLESS)["new"] == 0 and tree(site.content) == before
    site.ok("undo", "careful-rounding-for-weight-quantization")
    site.ok("undo", "coral-spawning-under-moonlight")
    assert site.build()["papers"] == 3


def test_a_newer_format_is_refused(site):
    site.write("content/site.yml", "format: 4\nsomething_new: 1\n")
    assert "Upgrade" in site.refused("ingest", site.dump([PREFILL]))
