"""No cite key, identifier or file name outweighs a plainly different paper."""

import pytest

from tests.support import CORAL, PREFILL, ROUNDING, commit, git, made_up, on_two_branches
from tests.support.library_layouts import bib

ADA = {"author": "Ada Example", "year": "2020", "journal": "Sea"}
TITLES = ["Kelp Forests of the North", "Urchin Grazing at Night", "Tidal Clocks in Shore Crabs"]
KEYS = ["example2020", "example2020a", "example2020b"]
DETAILS = {
    "nothing more": lambda number: {},
    "DOIs": lambda number: {"doi": f"10.1234/{number}"},
    "pages": lambda number: {"volume": "3", "pages": f"{number}1--{number}9"},
}


def library(*numbers, details=DETAILS["nothing more"], titles=TITLES):
    return bib(*(ADA | details(n) | {"key": key, "title": titles[n]} for key, n in zip(KEYS, numbers, strict=False)))


def note_each(site):
    for paper in site.papers():
        site.append(f"content/papers/{paper['slug']}.md", f"\nOn {paper['title']} {paper['doi']}.\n")


def assert_notes_are_in_place(site, count):
    papers = site.papers()
    assert len(papers) == count
    assert all(paper["notes"] in ("", f"On {paper['title']} {paper['doi']}.") for paper in papers)
    assert all(paper["former_titles"] == [] for paper in papers)


@pytest.mark.parametrize("details", DETAILS.values(), ids=DETAILS)
@pytest.mark.parametrize("then", [(1, 2), (2, 0, 1), (2,)])
def test_keys_that_move_take_no_paper_along(site, details, then):
    site.sync(library(0, 1, 2, details=details))
    report = site.sync(library(*then, details=details))
    assert (report["added"], len(report["removed"])) == ([], 3 - len(then))
    assert sorted(paper["title"] for paper in site.papers()) == sorted(TITLES[number] for number in then)
    note_each(site)
    site.sync(library(0, 1, 2, details=details))
    assert_notes_are_in_place(site, 3)


@pytest.mark.parametrize(
    "titles", [["Editorial"] * 3, [f"Tides of the North, Part {part}" for part in ("I", "II", "III")]]
)
def test_keys_that_move_among_alike_titles(site, titles):
    site.sync(library(0, 1, 2, details=DETAILS["DOIs"], titles=titles))
    note_each(site)
    site.sync(library(1, 2, details=lambda number: DETAILS["DOIs"](number) | {"issue": "1"}, titles=titles))
    assert_notes_are_in_place(site, 3)


@pytest.mark.parametrize("is_dropped", [False, True])
@pytest.mark.parametrize("details", DETAILS.values(), ids=DETAILS)
def test_a_new_record_that_takes_a_key_is_a_new_paper(site, details, is_dropped):
    site.sync(library(0, details=details))
    note_each(site)
    if is_dropped:
        site.ok("drop", site.paper()["slug"])
    assert site.sync(library(1, details=details))["added"] == ["urchin-grazing-at-night"]
    assert_notes_are_in_place(site, 2 - is_dropped)


@pytest.mark.parametrize("details", [{"doi": "10.1234/a"}, {"abstract": CORAL["abstract"]}, DETAILS["pages"](1)])
def test_a_wholly_new_title_is_followed_where_more_than_the_key_stays(site, details):
    site.sync(library(0, details=lambda _: details))
    assert site.sync(library(1, details=lambda _: details))["changed"] == ["kelp-forests-of-the-north"]
    assert site.paper()["title"] == TITLES[1]


def test_an_identifier_that_moves_to_the_right_record(site):
    site.sync(library(0, 1, details=lambda number: {} if number else {"eprint": "2501.10000"}))
    note_each(site)
    site.sync(library(0, 1, details=lambda number: {"eprint": "2501.10000"} if number else {}))
    assert_notes_are_in_place(site, 2)
    assert [paper["arxiv"] for paper in site.papers()] == [None, "2501.10000"]


PASTED = {
    "titles alone": [{"title": title} for title in TITLES[:2]],
    "abstracts": [CORAL, PREFILL],
    "one abstract": [CORAL, {"title": TITLES[1]}],
    "abstracts, by one team": [CORAL | ADA, PREFILL | ADA],
}


@pytest.mark.parametrize(
    "identifier", [{"arxiv": "2501.10000"}, {"url": "arxiv.org/abs/2501.10000v2"}, {"pmid": "123"}]
)
@pytest.mark.parametrize("case", PASTED)
def test_one_identifier_under_unrelated_titles_hides_no_paper(site, new_site, case, identifier):
    records = [record | identifier for record in PASTED[case]]
    assert site.ingest(records)["papers"] == 2
    assert len(site.ok("review", "--json").json) == 1
    assert site.ingest([identifier])["papers"] == 2
    other = new_site()
    assert [other.ingest([record])["papers"] for record in (identifier, *records)] == [1, 1, 2]


def test_a_teams_title_may_change_between_lists_but_not_within_one(site, new_site):
    first, renamed, other = (
        ADA | {"title": title, "arxiv": "2501.10000"} for title in (TITLES[0], "Why Cold Seas Grow Kelp", TITLES[1])
    )
    assert [site.ingest([record])["papers"] for record in (first, renamed, other)] == [1, 1, 2]
    grown = new_site()
    assert [grown.ingest(records)["papers"] for records in ([first], [first, renamed])] == [1, 2]


@pytest.mark.parametrize(
    "other",
    [
        {"title": TITLES[1], "pages": "30--40", "author": "Ada Example and Cy Test"},
        {"title": f"Correction to: {TITLES[0]}", "doi": "", "pages": "99"},
    ],
    ids=["another chapter with the book's DOI", "its correction"],
)
def test_a_shared_doi_or_title_does_not_make_another_work_a_correction(site, other):
    first = ADA | {"key": "k", "title": TITLES[0], "doi": "10.1234/book", "pages": "1--20"}
    site.sync(bib(first))
    note_each(site)
    site.sync(bib(first | other))
    assert_notes_are_in_place(site, 2)


def save(site, folder, records):
    (site.inbox / folder).mkdir(exist_ok=True)
    return site.dump(records, f"{folder}/library.jsonl")


def titles(site):
    return {paper["title"] for paper in site.papers()}


def test_two_libraries_of_one_name_are_followed_apart(site):
    ada, bo = [CORAL, *made_up(2)], [CORAL, PREFILL, ROUNDING]
    site.ok("ingest", save(site, "ada", ada), "--sync")
    assert "both are followed" in site.ok("ingest", save(site, "bo", bo), "--sync").err
    assert len(titles(site)) == 5
    site.ok("ingest", save(site, "ada", ada[1:2]), save(site, "bo", bo[:2]), "--sync")
    assert titles(site) == {paper["title"] for paper in (ada[1], *bo[:2])}
    assert "2 dumps are called" in site.refused("forget", "library.jsonl")


def test_two_libraries_that_are_saved_to_one_place_in_turn(site):
    ada, bo = made_up(3), [CORAL, PREFILL, ROUNDING]
    assert [site.sync(records)["papers"] for records in (ada, bo, ada[1:], bo[1:])] == [3, 6, 5, 4]


def test_a_library_that_has_moved_is_still_followed(site):
    papers = made_up(3)
    site.ok("ingest", save(site, "monday", papers), "--sync")
    site.ok("ingest", save(site, "friday", [*papers[1:], CORAL]), "--sync")
    assert titles(site) == {paper["title"] for paper in (*papers[1:], CORAL)}


def test_two_branches_begin_two_libraries_of_one_name(site):
    on_two_branches(site, lambda: site.sync(made_up(2)), lambda: site.sync([CORAL, PREFILL]))
    site.ok("reconcile")
    commit(site)
    assert len(titles(site)) == 4 and git(site, "status", "--short").stdout == ""
    assert site.sync([CORAL, ROUNDING])["removed"] == ["chunked-prefill-for-smooth-serving"]
