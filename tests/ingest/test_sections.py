import pytest

from site_builder.text.markdown import own_list
from tests.support import PREFILL, ROUNDING, made_up, tree
from tests.support.catalogue import ANGLES, BUCKETS, CLAY, LIST, MAPPING, OUTLINE, WEIGHING, ZINC, outline, row

TOPICS = "content/topics.yml"
SOUND, ORBIT = "weighing-pebbles-by-their-sound", "mapping-gravel-pits-from-orbit"


def take(site, text, *options, name="README.md"):
    site.ingest(text, "--sections", "topics", *options, name=name)
    return shown(site)


def shown(site):
    return list(outline(site.ok("export", "--format", "markdown").out).items())


def expected(**changes):
    changed = OUTLINE | {path.replace("_", "/"): papers for path, papers in changes.items()}
    return [(path, papers) for path, papers in changed.items() if papers is not None]


def edit(site, old, new):
    text = (site.root / TOPICS).read_text("utf-8")
    assert old in text
    site.write(TOPICS, text.replace(old, new))


@pytest.mark.parametrize("text", [LIST, "\ufeff" + LIST.replace("\n", "\r\n")])
def test_sections_keep_their_order_nesting_and_papers(site, text):
    assert take(site, text) == expected()
    readme = site.ok("export", "--format", "markdown").out
    assert "\nSmall and round. See the primer (<https://example.org/a_primer>).\n" in readme
    assert "  > It shows that a plain bucket is all that one needs" in readme
    assert not any(paper["tags"] for paper in site.papers())
    site.build()
    assert not site.ok("check", "--json").json["warnings"]


def test_a_paper_in_two_sections_keeps_both_remarks(site):
    first, second = (
        ZINC.replace("\n", f" - It is the {word} thing that one should read.\n") for word in ("first", "last")
    )
    take(site, f"## Early\n\n{first}{BUCKETS}\n## Late\n\n{second}")
    assert all(word in site.papers()[0]["summary"] for word in ("first", "last"))


def test_a_copied_link_joins_neither_papers_nor_their_remarks(site):
    first = row("Baseline Defences for Attacks on Aligned Stone Walls", 1, " - It tries all of the older tricks.")
    second = row("Detecting Stone Wall Attacks with Moss", 1, " - It looks only at what is growing there.")
    assert take(site, f"## Walls\n\n{first}{second}{CLAY}") == [("Walls", ["Baseline", "Detecting", "Clay"])]
    assert ["tricks" in str(paper["summary"]) for paper in site.papers()] == [True, False, False]


def test_a_paper_that_two_sections_name_after_their_subject_is_one(site):
    first, second = (row(f"Universal Attacks on Aligned Dry Stone Walls ({name})", 1) for name in ("GCW", "WallBench"))
    take(site, f"## Attacks\n\n{first}{CLAY}\n## Benchmarks\n\n{second}")
    assert len(site.papers()) == 2


def test_the_owner_is_told_what_does_not_move_in_and_what_has_left_the_list(site):
    def told(text):
        return site.ok("ingest", site.dump(text, "README.md"), "--sections", "topics").err

    assert "No paper stands under “License”." in told(LIST)
    later = told(LIST.replace(ANGLES, ""))
    assert "no longer lists angles-of-repose-in-wet-heaps." in later
    assert "License" not in later


def test_a_list_in_several_files_replaces_the_starter_topics(site):
    texts = f"## Tricks\n\n{row(ROUNDING['title'], 7)}{ZINC}", f"## Heaps\n\n{ANGLES}{CLAY}"
    site.ok("ingest", *(site.dump(text, f"{at}.md") for at, text in enumerate(texts)), "--sections", "topics")
    assert sorted(paper["topics"] for paper in site.papers()) == [["heaps"], ["heaps"], ["tricks"], ["tricks"]]


MIXED = f"""## Methods

| Time | Title | Venue | Paper | Code |
|---|---|---|---|---|
| 2024.06 | Sorting Pebbles by Weight | ICML'25 | [link](https://arxiv.org/abs/2406.10000) | - |
| - | PebbleKit | - | - | [link](https://github.com/ada/kit) |
| 2024.01 | Counting Beach Pebbles | ICLR'24 | arXiv:2401.10002 | [Stone Diary](https://example.org/a) |

## Heaps

{ANGLES}- [heaper](https://github.com/ada/heaper) - A toolbox for heaps.
{CLAY}- More will follow

## Datasets

| Name | Size | Paper | Link |
|---|---|---|---|
| PebbleNet | 10k | [PebbleNet: A Large Set](https://arxiv.org/abs/2401.10005) | [example.org](https://example.org/n) |
| Shingle-1M | 1M | - | [data](https://example.org/shingle) |
| Cobble | 2k | [Cobble: Small Stones for All](https://arxiv.org/abs/2401.10006) | [data](https://example.org/cobble) |
"""
WHOLE = [
    ("Methods", ["Sorting", "PebbleKit", "Counting"]),
    ("Heaps", ["Angles", "heaper", "Clay"]),
    ("Datasets", ["PebbleNet", "Shingle", "Cobble"]),
]


def test_software_and_data_among_papers_move_in_only_with_the_sections(site):
    site.ingest(MIXED, name="README.md")
    assert len(site.papers()) == 6
    assert not any("shingle" in str(paper).lower() for paper in site.papers())
    assert take(site, MIXED) == WHOLE
    before = tree(site.content)
    site.ingest(MIXED, name="README.md")
    assert tree(site.content) == before


def test_the_cells_of_a_mixed_list_are_kept(site):
    take(site, MIXED)
    papers = {paper["title"].split()[0]: paper for paper in site.papers()}
    assert (papers["Sorting"]["date"], papers["Sorting"]["cited_date"]) == ("2024-06", "2025")
    assert papers["Counting"]["links"] == ["https://example.org/a"]
    assert papers["heaper"]["code"] == ["https://github.com/ada/heaper"]
    assert papers["heaper"]["summary"].startswith("A toolbox for heaps")
    assert not papers["PebbleNet:"]["summary"]


def test_the_markers_may_stand_around_the_old_list_before_it_moves_in(site):
    assert take(site, f"{own_list.START}\n\n# Stones\n\n- **News**\n\n{MIXED}\n{own_list.END}\n") == WHOLE


def test_the_same_list_again_changes_nothing_even_without_the_option(site):
    take(site, LIST)
    before = tree(site.content)
    take(site, LIST)
    site.ingest(LIST, name="README.md")
    assert tree(site.content) == before


def test_the_exported_list_moves_into_another_site_as_it_is(site, new_site):
    take(site, LIST)
    assert take(new_site(), site.ok("export", "--format", "markdown").out) == expected()


def test_no_starter_topic_or_tag_takes_or_lends_a_paper(site):
    text = f"## Quantization\n\n{ZINC}{WEIGHING}\n## Tricks\n\n{row(ROUNDING['title'], 7)}{MAPPING}"
    take(site, text)
    site.ingest([PREFILL | {"tags": ["Quantization"]}])
    topics = {paper["title"].split()[0]: paper["topics"] for paper in site.papers()}
    assert (topics["Zinc"], topics["Careful"], topics["Chunked"]) == (["quantization"], ["tricks"], [])


def test_a_digest_keeps_its_topics_beside_a_small_list(site):
    site.ingest([ROUNDING, *made_up(6)])
    found = dict(take(site, f"## Stones\n\n{ZINC}\n## Quantization\n\n{WEIGHING}{MAPPING}"))
    assert found["Stones"] == ["Zinc"]
    topics = {paper["title"].split()[0]: paper["topics"] for paper in site.papers()}
    assert (topics["Careful"], topics["Weighing"]) == (["quantization"], ["quantization-2"])


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        (ZINC + WEIGHING, ZINC + CLAY + WEIGHING, {"Pebbles_Surveys": ["Zinc", "Clay", "Weighing"]}),
        (ZINC + WEIGHING, WEIGHING + ZINC, {"Pebbles_Surveys": ["Weighing", "Zinc"]}),
        (BUCKETS + ZINC, BUCKETS, {"Pebbles_Sorting": ["Buckets"]}),
        (ANGLES, "", {}),
    ],
)
def test_a_later_version_brings_its_changes(site, old, new, changes):
    take(site, LIST)
    assert take(site, LIST.replace(old, new)) == expected(**changes)
    assert take(site, LIST) == expected(**changes)


def test_a_later_version_renames_and_inserts_sections(site):
    take(site, LIST)
    later = LIST.replace("## Gravel\n", f"## Clay\n\n{CLAY}\n## Grit\n").replace("### Sorting", "### Grading")
    paths = ["Pebbles", "Pebbles/Surveys", "Pebbles/Grading", "Clay", "Grit", "Grit/Surveys"]
    assert [path for path, _ in take(site, later)] == paths
    assert (site.root / TOPICS).read_text("utf-8").count("\n  name:") == len(paths)


def test_sync_removes_a_paper_and_its_place(site):
    take(site, LIST, "--sync")
    assert take(site, LIST.replace(ANGLES, ""), "--sync") == expected(Gravel_Surveys=["Mapping"])
    assert "angles" not in (site.root / TOPICS).read_text("utf-8")


def test_a_later_version_keeps_the_owners_edits(site):
    take(site, LIST)
    edit(site, f"    - {SOUND}\n", "")
    edit(site, f"    - {ORBIT}\n", f"    - {SOUND}  # It is about gravel.\n    - {ORBIT}\n")
    edit(site, "sorting:\n  name: Sorting\n", "# Mine.\ngrading:\n  name: Grading\n")
    site.file(ORBIT).rename(site.file("orbit"))
    site.write("content/papers/a.md", "---\ntitle: Agates of the North\ntopics: [gravel-surveys]\n---\n")
    later = LIST.replace(BUCKETS, CLAY + BUCKETS).replace(ANGLES, ANGLES + row("Dust on Unpaved Country Roads", 8))
    assert take(site, later) == [
        ("Pebbles", []),
        ("Pebbles/Surveys", ["Zinc"]),
        ("Pebbles/Grading", ["Clay", "Buckets", "Zinc"]),
        ("Gravel", []),
        ("Gravel/Surveys", ["Weighing", "Mapping", "Angles", "Dust", "Agates"]),
    ]
    text = (site.root / TOPICS).read_text("utf-8")
    assert "# Mine.\ngrading:" in text
    assert "# It is about gravel." in text


def test_forgetting_a_list_takes_its_sections_back(site):
    take(site, LIST)
    take(site, LIST.replace("## Gravel\n", f"## Clay\n\n{CLAY}\n## Gravel\n"), name="later.md")
    site.ok("forget", "later.md")
    assert shown(site) == expected()
    assert "clay" not in (site.root / TOPICS).read_text("utf-8")
    site.ok("forget", "README.md")
    assert "\n  name:" not in (site.root / TOPICS).read_text("utf-8")
    assert take(site, LIST) == expected()


def test_another_list_takes_nothing_from_the_first(site):
    take(site, LIST)
    found = take(site, f"## Orbit\n\n{MAPPING}{CLAY}\n## Heaps\n\n{ANGLES}")
    assert found == expected(Orbit=["Mapping", "Clay"], Heaps=["Angles"])


@pytest.mark.parametrize("column", ["Section", "Category", "Tags"])
def test_a_sheets_column_gives_the_sections(site, column):
    rows = (
        "Zinc Traces in Rivers,2020,Pebbles > Surveys\nAngles of Wet Heaps,2021,Gravel\nClay on Cobbles,2019,Gravel\n"
    )
    found = take(site, f"Title,Year,{column}\n{rows}", name="list.csv")
    assert found == [("Pebbles", []), ("Pebbles/Surveys", ["Zinc"]), ("Gravel", ["Angles", "Clay"])]


def test_a_list_without_sections_gets_a_warning(site):
    assert "has no sections" in site.refused("ingest", site.dump([PREFILL]), "--sections", "topics", "--strict")


@pytest.mark.parametrize(("label", "options"), [("My notes", ()), ("Notes", ("--take", "none"))])
def test_private_remarks_stay_out(site, label, options):
    table = (
        f"## Stones\n\n| Title | Year | {label} |\n|---|---|---|\n| Zinc Traces in River Pebbles | 2020 | canary |\n"
    )
    take(site, table, *options)
    assert not any(b"canary" in data for data in tree(site.content).values())


def test_the_site_shows_the_owners_order(site):
    take(site, LIST.replace(MAPPING, MAPPING + CLAY + row("Dust on Unpaved Country Roads", 8)))
    site.append("content/site.yml", "home: contents\n")
    site.build()
    home = site.page("")
    chapters = [link.text for link in home.select(".chapters a")]
    assert chapters == ["Pebbles 3", "Surveys 2", "Sorting 2", "Gravel 4", "Surveys 4"]
    assert not home.select("[data-paper]")
    assert [name.text for name in site.page("topics").select(".topic-grid h2")] == ["Pebbles", "Gravel"]
    cards = site.page("topics/pebbles").select("[data-paper]")
    assert [card["data-paper"].split("-")[0] for card in cards] == ["zinc", "weighing", "buckets"]
    assert site.page("topics/gravel-surveys").title.text.startswith("Gravel › Surveys")

    site.append("content/site.yml", "topic_order: size\n")
    site.build()
    assert [name.text for name in site.page("topics").select(".topic-grid h2")] == ["Gravel", "Pebbles"]


def test_check_points_out_a_listed_slug_that_is_no_paper(site):
    take(site, LIST)
    edit(site, ORBIT, "maping")
    (warning, *_) = site.ok("check", "--json").json["warnings"]
    assert (site.root / TOPICS).read_text("utf-8").split("\n")[warning["line"] - 1] == "    - maping"
