"""What a dump has beyond the field table becomes own keys, which follow the dumps as any other value does."""

import pytest
import yaml

from tests.support import on_two_branches, settle, tree

SLUG = "sorting-pebbles-by-weight"


def bib(title="Sorting Pebbles by Weight", **fields):
    values = {"title": title, "author": "Example, Ada", "year": 2020} | fields
    return "@article{k,\n" + "".join(f"  {name} = {{{value}}},\n" for name, value in values.items()) + "}\n"


def test_they_reach_the_file_the_export_and_the_report(site):
    said = site.ok("ingest", site.dump(bib(rating=5, presenter="Ben", room="007", score=4.5), "a.bib")).out
    assert "own keys from a.bib: rating, presenter, room, score" in said
    assert site.paper()["extra"] == {"rating": 5, "presenter": "Ben", "room": "007", "score": 4.5}
    assert "\nrating: 5\n" in site.file(SLUG).read_text()
    before = tree(site.content)
    report = site.ok("ingest", site.inbox / "a.bib", "--json").json
    assert report["files"][0]["own_keys"] == ["rating", "presenter", "room", "score"]
    assert tree(site.content) == before


def test_they_follow_a_synced_file(site):
    site.sync(bib(rating=3, room="A"))
    assert site.sync(bib(rating=4, award="Best"))["changed"] == [SLUG]
    assert site.paper()["extra"] == {"rating": 4, "award": "Best"}


def test_the_owners_edit_and_deletion_stay(site, new_site):
    site.sync(bib(rating=3, room="A", award="Good"))
    site.edit(SLUG, "rating: 3", "rating: 1")
    site.edit(SLUG, "room: A\n", "")
    for later in (bib(rating=1), bib(rating=5, room="B", award="Best")):
        site.sync(later)
    assert site.paper()["extra"] == {"rating": 1, "award": "Best"}

    restored = new_site()
    restored.ingest(site.ok("export", "--format", "jsonl").out)
    assert restored.paper()["extra"] == {"rating": 1, "award": "Best"}
    restored.sync(bib(rating=2, room="C", award="Fine"))
    assert restored.paper()["extra"] == {"rating": 1, "award": "Fine"}


def test_forgetting_takes_them_back_and_they_keep_no_paper(site):
    site.ingest(bib(rating=3), name="a.bib")
    site.ingest(bib(room="A"), name="b.bib")
    assert site.paper()["extra"] == {"rating": 3, "room": "A"}
    site.ok("forget", "b.bib")
    assert site.paper()["extra"] == {"rating": 3}
    assert site.ok("forget", "a.bib", "--json").json["removed"] == [SLUG]


def test_a_merge_and_its_undoing(site):
    site.ingest(bib(rating=3))
    site.ingest(bib("Counting Shells at Low Tide", rating=5, room="A"))
    before = [paper["extra"] for paper in site.papers()]
    site.ok("merge", SLUG, "counting-shells-at-low-tide")
    assert site.paper()["extra"] == {"rating": 3, "room": "A"}
    site.ok("undo", "counting-shells-at-low-tide")
    assert [paper["extra"] for paper in site.papers()] == before


def test_two_branches(site):
    site.ingest(bib(rating=3, room="A"), "--date", "2024-01-01")

    def theirs():
        site.edit(SLUG, "room: A\n", "")
        site.ingest(bib(award="Best", rating=5), "--date", "2024-03-01")

    on_two_branches(site, lambda: site.ingest(bib(rating=4), "--date", "2024-02-01"), theirs)
    settle(site)
    paper = site.paper()
    assert paper["extra"] == {"rating": 5, "award": "Best"}
    assert sorted(paper["extra_from_dumps"]) == ["award", "rating"]


def test_no_key_gets_a_meaning_or_a_warning(site):
    names = "pick publish hidden aliases added papershelf not_topics visibility state volumes drafts null".split()
    site.ingest(bib(**dict.fromkeys(names, "true") | {"publish": "no", "state": "draft"}))
    paper = site.paper()
    assert (paper["pick"], paper["aliases"]) == (False, [])
    assert paper["extra"].items() >= {"dump_pick": True, "dump_state": "draft", "volumes": True}.items()
    assert site.build()["warnings"] == []


def test_what_is_private_or_too_long_is_only_named(site):
    left_out = {"email": "x", "api_key": "zebra", "mynotes": "zebra", "scan": "/home/zebra/a.pdf", "essay": "z" * 6000}
    fields = {"contact": "Ada <zebra@example.org>", "slides": "https://ada:zebra@example.org/s", "tokens": "pass@1"}
    report = site.ingest(bib(**fields, **left_out))
    assert {name.removesuffix(" (private)") for name in report["files"][0]["not_kept"]} == left_out.keys()
    assert site.paper()["extra"] == {"contact": "Ada", "slides": "https://example.org/s", "tokens": "pass@1"}
    assert not any(b"zebra" in path.read_bytes() for path in site.content.rglob("*") if path.is_file())


def test_their_number_is_limited(site):
    report = site.ingest(bib(**{f"key{number}": "x" for number in range(60)}))
    assert (len(site.paper()["extra"]), len(report["files"][0]["not_kept"])) == (50, 10)


TABLE = """| Title | Authors | Where shown | Rating |
|---|---|---|---|
| {} | Ada Example, Ben Sample | Pebble Days | 5 |
| {} | Cy Tester, Ben Sample | Shell Days | 3 |
"""
FIRST = TABLE.format("Sorting Pebbles by Weight", "Counting Shells at Low Tide")
LATER = TABLE.format("Sifting Sand in the Rain", "Sieving Gravel by Hand")


def slots(site, text, *options):
    before = tree(site.content)
    (file,) = site.ok("ingest", site.dump(text), "--explain", "--json", *options).json["files"]
    assert tree(site.content) == before
    return {slot["slot"]: (slot["field"], slot["example"]) for slot in file["slots"]}


def test_explaining(site):
    assert slots(site, FIRST)["Rating"] == ("extra.rating", "5")
    assert slots(site, FIRST, "--map", "rating=none")["Rating"] == ("none", "5")
    of_bibtex = slots(site, bib(room="A", password="zebra"))
    assert of_bibtex["authors"] == ("authors", "Ada Example")
    assert (of_bibtex["room"], of_bibtex["password"]) == (("extra.room", "A"), ("none", ""))
    assert "extra.rating" in site.ok("ingest", site.dump(FIRST), "--explain").out


def test_a_refused_file_is_explained_and_can_be_mapped(site):
    text = "Thing,Other\nSorting Pebbles by Weight,Sifting Sand in Rain\nCounting Shells at Dawn,Sieving by Hand\n"
    file = site.dump(text, "a.csv")
    assert "--map" in site.refused("ingest", file, "--format", "csv")
    assert slots(site, text, "--format", "csv").keys() == {"Thing", "Other"}
    assert "Did you mean `Thing`" in site.refused("ingest", file, "--format", "csv", "--map", "Thng=title")
    assert site.ingest(text, "--format", "csv", "--map", "Thing=title")["new"] == 2


def test_a_map_mends_a_known_dump_and_holds_for_later_ones(site):
    site.ingest(FIRST, name="a.md")
    report = site.ingest(FIRST, "--map", "where shown=venue", "--map", "Rating=stars", name="a.md")
    assert len(report["mended"]["changed"]) == 2
    papers = site.read(LATER)
    assert [(paper["venue"], paper["extra"]) for paper in papers] == 2 * [
        ("Pebble Days", {"stars": 5}),
        ("Shell Days", {"stars": 3}),
    ]
    (file,) = (site.content / "maps").iterdir()
    assert yaml.safe_load(file.read_text()) == {
        "Title": "auto",
        "Authors": "auto",
        "Where shown": "venue",
        "Rating": "stars",
    }
    assert file.read_text().startswith("# Where the slots go in files that are shaped like a.md")
    file.write_text(file.read_text().replace("stars", "None # Too harsh."))
    site.ingest(FIRST, "--map", "Where shown=series", name="a.md")
    assert site.papers()[0]["extra"] == {} and "# Too harsh." in file.read_text()


def test_auto_takes_a_choice_back(site):
    site.ingest(FIRST, "--map", "Rating=none", name="a.md")
    for options in (["--map", "rating=auto"], []):
        site.ingest(FIRST, *options, name="a.md")
        assert {paper["extra"]["rating"] for paper in site.papers()} == {3, 5}


def test_explaining_tells_of_private_notes_and_of_excerpts(site):
    sheet = site.dump("Title,Notes\nSorting Pebbles by Weight,Too long\n", "a.csv")
    assert "--take notes" in site.ok("ingest", sheet, "--explain").out
    results = """<html><body><div><h3 class="gs_rt"><a href="https://example.org/a">Sorting Pebbles by Weight</a></h3>
    <div class="gs_a">A Example - Pebble Days, 2020 - example.org</div><div class="gs_rs">We sort …</div></div>"""
    assert slots(site, results)["snippet"] == ("abstract (excerpt)", "We sort …")


def test_mapping_what_a_grammar_leaves_over(site):
    site.ingest(bib(gist="Pebbles sink.", room="A"), "--map", "gist=summary", "--map", "room=none")
    assert (site.paper()["summary"], site.paper()["extra"]) == ("Pebbles sink.", {})


def test_mapping_what_csl_leaves_over(site):
    item = {"title": "Sorting Pebbles", "issued": {"date-parts": [[2020]]}, "medium": "Film", "call-number": "zebra"}
    assert slots(site, [item])["medium"] == ("extra.medium", "Film")
    assert site.read([item], "--map", "medium=form")[0]["extra"] == {"form": "Film"}


def test_an_unknown_slot_and_a_dry_run_store_nothing(site):
    assert "Did you mean `Rating`" in site.refused("ingest", site.dump(FIRST), "--map", "Ratng=none")
    site.ingest(FIRST, "--map", "Rating=none", "--dry-run")
    assert not (site.content / "maps").exists()


@pytest.mark.parametrize(
    ("wish", "advice"), [("Rating", "=venue"), ("Rating=titel", "`title`"), ("Rating=pick", "dump_pick")]
)
def test_a_wrong_field(site, wish, advice):
    result = site.run("ingest", site.dump(FIRST), "--map", wish)
    assert result.status == 2 and advice in result.err


@pytest.mark.parametrize(
    ("later", "extra"),
    [
        ("Title,Authors,Year,Grade\n{},Cy Sample,2020,poor\nSieving Gravel by Hand,Bo Test,2021,\n", {}),
        ("Room,title,authors,year,grade\nA,{},Cy Sample,2020,poor\n", {"room": "A"}),
        ("Title,Authors,Year,Grade\n{},,,poor\n", {}),
        ("Title,Room,Grade\n{},A,poor\n", {"room": "A", "grade": "poor"}),
    ],
)
def test_a_map_holds_for_much_the_same_columns_and_no_others(site, later, extra):
    site.ingest("Title,Authors,Year,Grade\nSorting Pebbles by Weight,Ada Example,2020,poor\n", "--map", "Grade=none")
    site.ingest(later.format("Sifting Sand in the Rain"))
    assert [paper["extra"] for paper in site.papers() if paper["title"].startswith("Sifting")] == [extra]


def test_a_label_that_is_not_believed_is_explained_as_its_own_key(site):
    text = "Title,Authors,Venue\nSorting Pebbles by Weight,Ada Example,12\n"
    assert slots(site, text)["Venue"] == ("extra.dump_venue", "12")


def test_a_refusal_suggests_no_names_for_titles(site):
    text = "What,Who,Room\nGull Calls,Ada Example; Bo Sample,B12\nTide Tables,Cy Sample,A3\n"
    assert "'What=title'" in site.refused("ingest", site.dump(text, "a.csv"))
