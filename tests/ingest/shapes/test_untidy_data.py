"""Data whose labels are the list's own, or mean something else than usual."""

import json

import pytest

from tests.support.internals import dump_of, read

PEBBLES, SHELLS = "Sorting Pebbles by Weight and Colour", "Counting Shells at the Lowest Tide"
PEOPLE = ("Ada Example", "Bo Sample")
REFERENCE = "Example, A., & Sample, B. (2020). {}. <i>Journal of Shores</i>, 12(3), 45-67."


def facts(dump, *names):
    text = dump if isinstance(dump, str) else json.dumps(dump)
    return [tuple(getattr(one, name) for name in names) for one in read(text)]


def both(**values):
    return [{"title": title} | values for title in (PEBBLES, SHELLS)]


@pytest.mark.parametrize(
    "text",
    [
        f"Name,Paper,Year\n{PEBBLES},https://example.org/1,2020\n{SHELLS},https://example.org/2,2021\n",
        f"Publication Title,Venue,Year\n{PEBBLES},CHI,2020\n{SHELLS},CHI,2021\n",
        f"Title^Venue^Year\n{PEBBLES}^CHI^2020\n{SHELLS}^CHI^2021\n",
        f"- name: {PEBBLES}\n  link: https://example.org/1\n- name: {SHELLS}\n  link: https://example.org/2\n",
        "cite,url\n" + "".join(f'"{REFERENCE.format(title)}",\n' for title in (PEBBLES, SHELLS)),
    ],
)
def test_titles_are_found_under_other_labels(text):
    assert facts(text, "title") == [(PEBBLES,), (SHELLS,)]


def test_yaml_may_hold_whole_references_in_sections():
    section = "- title: {}\n  items:\n  - citation: '{}'\n    links:\n    - https://example.org/a: PDF\n"
    text = "- title: Publications\n  level: 1\n" + "".join(
        section.format(name, REFERENCE.format(title)) for name, title in (("Journals", PEBBLES), ("Others", SHELLS))
    )
    assert facts(text, "title", "authors", "venue", "links") == [
        (title, ("A. Example", "B. Sample"), "Journal of Shores", ("https://example.org/a",))
        for title in (PEBBLES, SHELLS)
    ]


@pytest.mark.parametrize(
    "dump",
    [
        f'title,author_1,author_2,city_last_author\n{PEBBLES},Ada Example,Bo Sample,"Port Town, West Shore"\n',
        both(authors="**Ada Example**[*], Bo Sample†"),
        [{"title": PEBBLES, "team": ", ".join(PEOPLE)}, {"title": SHELLS, "team": "Cy Test, Bo Sample"}],
    ],
)
def test_authors_are_found_however_they_are_laid_out(dump):
    assert facts(dump, "authors")[0] == (PEOPLE,)


def test_reviewers_are_no_authors():
    rows = [{"title": PEBBLES, "reviewers": ", ".join(PEOPLE)}, {"title": SHELLS, "reviewers": "Cy Test, Bo Sample"}]
    assert facts(rows, "authors") == [((),)] * 2


def test_coauthors_are_authors_and_the_press_is_no_paper():
    text = json.dumps(both(coauthors=[{"name": "Bo Sample"}], media=[{"title": "A Stone Turned", "by": "Cy Test"}]))
    assert facts(text, "title", "authors") == [(PEBBLES, ("Bo Sample",)), (SHELLS, ("Bo Sample",))]
    assert "only co-authors" in dump_of(text).warnings[0].cause


@pytest.mark.parametrize(
    "values",
    [
        {"place": "Journal of Shores, 12(3), 45-67, 2020"},
        {"journal": "Journal of Shores", "info": "12 (3), 45-67. 2020"},
        {"journal": "Journal of Shores", "year": "2020;12(3):45-67"},
        {"journal": "Journal of Shores", "year": 2020, "volume": "12(3)", "pages": "45-67"},
    ],
)
def test_the_numbers_of_a_citation_are_parted(values):
    assert facts(both(**values), "venue", "date", "volume", "issue", "pages")[0] == (
        *("Journal of Shores", "2020", "12", "3", "45-67"),
    )


def test_a_submissions_number_is_no_issue_and_a_hall_no_venue():
    assert facts(both(number=7), "issue")[0] == ("",)
    programme = {"conference": "ICML 2020", "venue": "Pier Hall, Port Town", "papers": both()}
    assert facts(programme, "venue")[0] == ("ICML 2020",)


def test_a_groups_id_may_be_its_year_and_a_kind_may_hold_the_facts():
    paper = f"<paper><title>{PEBBLES}</title><phdthesis><school>Shore University</school></phdthesis></paper>"
    other = f"<paper><title>{SHELLS}</title></paper>"
    text = f'<papers><group id="2010">{paper}{other}</group></papers>'
    assert facts(text, "date", "school") == [("2010", "Shore University"), ("2010", "")]


def test_reviews_and_revisions_within_a_submission_are_no_papers():
    content = {"title": PEBBLES, "authors": list(PEOPLE)}
    review = {"id": "r", "forum": "a", "replyto": "a", "content": {"title": "Fine work, on the whole"}}
    note = {"id": "a", "forum": "a", "content": content, "revisions": [{"content": content}], "notes": [review]}
    assert facts({"submissions": [note]}, "title") == [(PEBBLES,)]


def test_a_title_may_come_in_several_languages():
    rows = [{"title": {"zh": "卵石", "en": PEBBLES}, "year": 2020}]
    assert facts(rows, "title", "extra") == [(PEBBLES, (("title_zh", "卵石"),))]


def test_publish_or_perish_keeps_its_counts_and_zeros_to_itself():
    rows = both(source="Journal of Shores", rank=1, cites=3, ecc=3, volume=0, startpage=0, endpage=0)
    assert facts(rows, "venue", "volume", "pages", "extra")[0] == ("Journal of Shores", "", "", ())


@pytest.mark.parametrize(
    ("link", "kept"),
    [
        ("https://docs.google.com/spreadsheet/ccc?key=0Ab1Cd2Ef3Gh4Ij5Kl6Mn7", None),
        ("https://example.org/ccc?key=0Ab1Cd2Ef3Gh4Ij5Kl6Mn7", "https://example.org/ccc"),
        ("https://www.researchgate.net/publication/1?_sg=a1b2c3", "https://www.researchgate.net/publication/1"),
        ("https://www.researchgate.net/publication/1?_sg%5B0%5D=a1b2", "https://www.researchgate.net/publication/1"),
    ],
)
def test_a_link_keeps_what_names_its_page_and_loses_what_names_its_reader(link, kept):
    assert facts(both(url=link), "links")[0] == ((kept or link,),)


def test_a_cell_may_hold_markdown_or_full_width_digits():
    text = f"Title,Journal,Volume\n**{PEBBLES}**,Shores,１２\n[{SHELLS}](https://example.org/a),Shores,3\n"
    assert facts(text, "title", "volume", "links") == [(PEBBLES, "12", ()), (SHELLS, "3", ("https://example.org/a",))]


@pytest.mark.parametrize("dash", "-–")
def test_a_scraped_byline_of_scholar_is_parted(dash):
    rows = both(authors=f"A Example, B Sample {dash} Shell Letters, 2024")
    assert facts(rows, "authors", "venue", "date")[0] == (("A Example", "B Sample"), "Shell Letters", "2024")


def test_words_sources_have_their_people_deep_down():
    people = "<b:NameList><b:Person><b:First>{}</b:First><b:Last>{}</b:Last></b:Person></b:NameList>".format
    roles = f"<b:Author>{people('Ada', 'Example')}</b:Author><b:Editor>{people('Bo', 'Sample')}</b:Editor>"
    source = f"<b:Tag>Ada20</b:Tag><b:SourceType>Book</b:SourceType><b:Title>{PEBBLES}</b:Title>"
    text = f"<b:Sources><b:Source>{source}<b:Author>{roles}</b:Author></b:Source></b:Sources>"
    assert facts(text, "authors", "editors", "kind", "cite_key") == [(PEOPLE[:1], PEOPLE[1:], "book", "Ada20")]


def test_authors_in_a_shape_that_is_not_understood_are_reported():
    dump = dump_of(json.dumps(both(authors={"senior": [{"who": "Ada Example"}], "junior": [{"who": "Bo Sample"}]})))
    assert "No name could be read" in dump.warnings[0].cause


def test_an_items_bibtex_fills_its_gaps():
    entry = "@article{a, title={Another}, author={Example, Ada and Sample, Bo}, year=2020, journal={Shores}}"
    rows = both(coauthors="Bo Sample", bibtex=entry)
    assert facts(rows, "title", "authors", "date", "venue")[0] == (PEBBLES, PEOPLE, "2020", "Shores")


@pytest.mark.parametrize(
    ("values", "name", "value"),
    [
        ({"authors": ["<b>Ada Example</b>", "Bo Sample"]}, "authors", PEOPLE),
        ({"title": f"{PEBBLES} (with Ada Example and Bo Sample)"}, "authors", PEOPLE),
        ({"title": f"{PEBBLES} (with an appendix on shells)"}, "authors", ()),
        ({"cite": "Journal of Shores, 23(3):310-321, 2014"}, "venue", "Journal of Shores"),
        ({"cite": "ask me first"}, "extra", (("cite", "ask me first"),)),
        ({"journal": "Shore Letters (2020)"}, "venue", "Shore Letters"),
        ({"pages": "pp 12-15"}, "pages", "12-15"),
        ({"type": "Proceedings", "venue": "Shore Days", "authors": "Ada Example"}, "kind", "conference"),
    ],
)
def test_a_value_is_read_as_its_writer_meant_it(values, name, value):
    assert facts(both(**values), name)[0] == (value,)


@pytest.mark.parametrize(
    ("other", "meeting"),
    [("25/04/2026", "2026-04-03 14:00"), ("04/25/2026", "2026-03-04 14:00"), ("05/04/2026", "03/04/2026 14:00")],
)
def test_a_journal_clubs_columns_are_own_keys_and_its_days_are_settled_together(other, meeting):
    text = (
        "Title,Presenter,Meeting,Rating\n"
        f"{PEBBLES},Ada Example; Bo Sample,03/04/2026 14:00,4\n{SHELLS},Cy Test; Bo Sample,{other},5\n"
    )
    extra = (("presenter", "Ada Example; Bo Sample"), ("meeting", meeting), ("rating", 4))
    assert facts(text, "authors", "date", "extra")[0] == ((), "", extra)


@pytest.mark.parametrize(("label", "value"), [("Presented by", "Ada Example"), ("Meeting date", "2026-04-03")])
def test_what_tells_of_a_meeting_is_no_fact_of_the_paper(label, value):
    ((authors, date, extra),) = facts(f"Title,{label}\n{PEBBLES},{value}\n", "authors", "date", "extra")
    assert (authors, date, [text for _, text in extra]) == ((), "", [value])


def test_yaml_may_nest_every_fact():
    item = (
        "- title:\n    name: {}\n    link: https://example.org/a\n  authors:\n  - name: Ada Example\n  - me: true\n"
        "  published:\n    journal: Shores\n    year: 2020\n"
    )
    text = item.format(PEBBLES) + item.format(SHELLS)
    assert facts(text, "title", "authors", "author_count", "venue", "date", "links")[0] == (
        *(PEBBLES, PEOPLE[:1], 2, "Shores", "2020", ("https://example.org/a",)),
    )
    assert ["`me` stands for the owner" in problem.cause for problem in dump_of(text).warnings] == [True]


def test_keys_in_the_place_of_names_are_reported():
    assert "keys, and not names" in dump_of(json.dumps(both(authors=["ada", "bo-s"]))).warnings[0].cause


def test_nested_yaml_that_cannot_be_read_is_not_taken_for_labelled_text(site):
    item = "  {}:\n    title: {}\n    authors: Ada Example\n    links:\n      pdf: !!str a.pdf\n"
    text = "papers:\n" + item.format("a", PEBBLES) + item.format("b", SHELLS)
    assert "YAML tags" in site.refused("ingest", site.dump(text))


def test_rows_of_markdown_within_json_are_read_as_their_table():
    titles = ["Sorting Pebbles by Weight", "Counting Shells at Low Tide", "Why Do Gulls Stand on One Leg?"]
    row = "|**2025-03-04**|**{}**|Ada Example et.al.|[paper](https://arxiv.org/abs/2503.1000{})|{}|\n"
    fold = "<details><summary>detail</summary>ICML 2025</details>"
    found = read(json.dumps({"Shores": {title: row.format(title, at, fold) for at, title in enumerate(titles)}}))
    assert [(facts.title, facts.authors, facts.arxiv, facts.venue) for facts in found] == [
        (title, ("Ada Example",), f"2503.1000{at}", "ICML") for at, title in enumerate(titles)
    ]


def test_joint_with_is_no_part_of_a_name():
    found = read(json.dumps(both(authors="Joint with B. Sample, C. Tester")))
    assert [(facts.authors, facts.more_authors) for facts in found] == [(("B. Sample", "C. Tester"), True)] * 2


def test_a_kind_of_paper_is_no_venue():
    assert not any(facts.venue for facts in read(json.dumps(both(status="Journal Article"))))
    found = read(json.dumps(both(status="Journal Article", journal_details="Pebbles")))
    assert [facts.venue for facts in found] == ["Pebbles"] * 2


def test_talks_are_left_out_only_where_they_lack_the_authors_that_papers_have():
    talk = {"title": "What the Tide Has Taught Me", "type": "talk"}
    dump = dump_of(json.dumps([*both(authors=PEOPLE, type="talk"), talk]))
    assert [entry.facts.title for entry in dump.entries] == [PEBBLES, SHELLS]
    assert "Left out: 1 talk without authors" in [warning.cause for warning in dump.warnings]
    assert len(facts([*both(type="poster"), talk], "title")) == 3


@pytest.mark.parametrize(
    "values",
    [
        {"authors": "Ada Example, Bo Sample · <em>Wet Stones</em> · 2020"},
        {"authors": PEOPLE, "year": 2020, "journalLong": "Wet Stones", "journalShort": "Wet St."},
        {"authors": PEOPLE, "year": 2020, "bibtex": "@article{a, title={A}, journal={Wet Stones}}"},
    ],
)
def test_a_venue_is_found_outside_its_usual_slot(values):
    assert facts(both(**values), "authors", "venue", "date") == [(PEOPLE, "Wet Stones", "2020")] * 2


@pytest.mark.parametrize(
    ("first", "second"), [("Example, Sample, Other", ("Sample", "Bo")), ("Example, Ada", ("Bo Sample",))]
)
def test_the_other_rows_tell_two_surnames_from_one_name(first, second):
    assert facts(f'Title,Authors\n{PEBBLES},"{first}"\n{SHELLS},"Sample, Bo"\n', "authors")[1] == (second,)
