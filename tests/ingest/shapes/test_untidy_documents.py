"""Layouts of Markdown and web pages in which one thing looks like another."""

import pytest

from tests.support.internals import dump_of, read

TITLES = ["Sorting Pebbles by Weight", "Counting Shells at Low Tide", "Why Do Gulls Stand on One Leg?"]


def listing(item, head="# Papers\n"):
    return head + "".join(item.format(title=title, number=number) + "\n" for number, title in enumerate(TITLES))


def titles(text):
    return [facts.title for facts in read(text)]


def test_linked_titles_are_titles_under_any_header():
    row = "| [{title}](https://arxiv.org/abs/2503.1000{number}) | Ada, Bo, Cy |"
    assert titles(listing(row, "# Club\n| Topic | Presenters |\n|-|-|\n")) == TITLES


@pytest.mark.parametrize("name", ["Wet Stones", "Adaptive Sorting"])
def test_the_words_before_a_titles_colon_are_no_author(name):
    found = read(listing(f"- **{name}: {{title}} (KDD 2013)**\n  - Ada Example, Bo Sample"))
    assert [(facts.title, facts.authors[0]) for facts in found] == [(f"{name}: {one}", "Ada Example") for one in TITLES]


@pytest.mark.parametrize("journal", ["Phys. Rev. E", "J. Chem. Phys.", "Soft Stones"])
@pytest.mark.parametrize("link", ["", " https://example.org/{number}"])
def test_a_journal_after_the_authors_is_neither_title_nor_author(journal, link):
    found = read(
        listing(f"<li><b>{{title}}</b><br>A. Example, B. Sample, {journal} 12, 345 (2020){link}", "<html><ol>")
    )
    assert [(facts.title, facts.authors, facts.venue.rstrip(".")) for facts in found] == [
        (title, ("A. Example", "B. Sample"), journal.rstrip(".")) for title in TITLES
    ]


@pytest.mark.parametrize("title", ["(Short Paper){title}", "{title} (Open Access)"])
def test_a_status_is_no_part_of_the_title(title):
    assert titles(listing(f"<li><b>{title}</b><br>Ada Example, Bo Sample", "<html><ol>")) == TITLES


def test_a_bold_venue_ends_the_title():
    assert titles(listing("- Example, A. and Sample, B. (2020). {title}, **Submitted to Reef Letters**")) == TITLES


def test_a_doi_counts_where_its_link_is_broken():
    (facts,) = read(f"# Papers\n- Example, A. (2020). {TITLES[0]}. *Reefs*. [doi:10.1234/a](https://doi:10.1234/a)")
    assert facts.doi == "10.1234/a"


@pytest.mark.parametrize(
    ("written", "authors"),
    [
        ("Example, Sample, Tester, Probe", ("Example", "Sample", "Tester", "Probe")),
        ("De Example, Sample, van Tester, Probe", ("De Example", "Sample", "van Tester", "Probe")),
        ("Example, Sample, Tester", ("Example", "Sample", "Tester")),
        ("Example, Ada and Sample, Bo", ("Ada Example", "Bo Sample")),
        (
            "Ada Example, Shore University, Sandy Bay, United States\n  - Bo Sample, Reef Institute, Long Beach, USA",
            ("Ada Example", "Bo Sample"),
        ),
        (
            "Ada Example (Shore University, Sandy Bay, Canada), Bo Sample (Sandy Bay, Canada)",
            ("Ada Example", "Bo Sample"),
        ),
        ("Ada Example, Bo Sample\n  - Sandy Bay, United Kingdom", ("Ada Example", "Bo Sample")),
    ],
)
def test_only_whole_people_are_authors(written, authors):
    assert [facts.authors for facts in read(listing(f"- **{{title}}**\n  - {written}"))] == [authors] * 3


@pytest.mark.parametrize(
    "loop",
    [
        "{% for paper in site.papers %}\n"
        "- **{{title}}**, {{ paper.authors | join: ', ' }} [pdf]({{paper.pdf}})\n{% endfor %}",
        "{% assign by_year = site.papers | group_by: 'year' | sort: 'name' %}\n{% for p in by_year %}\n"
        "<li><a href='{{ p.url }}.pdf'>{{ p.title }}</a> by {{ p.authors }}, "
        "published in {{ p.venue }}</li>{% endfor %}",
        "{% include paper.html\n  title='Some Words for the Title'\n  authors='Ada Example, Bo Sample'\n%}",
        "{% comment %}\n- **Some Words for the Title**. Ada Example, Bo Sample. ICML 2020.\n{% endcomment %}",
    ],
)
def test_a_template_is_no_paper(loop):
    assert titles(listing("- **{title}**. Ada Example, Bo Sample. ICML 2020.") + f"\n{loop}\n") == TITLES


@pytest.mark.parametrize(
    "item",
    [
        "- {}. Ada Example, Bo Sample. ICML 2020.",
        "<p>{}</p><p>Ada Example, Bo Sample</p>",
        "- Ada Example, Bo Sample. {}. ICML 2020.",
        "- **{}**, Ada Example, Bo Sample",
        "- *{}* — [PDF](https://example.org/{{}}.pdf) — *Ada Example and Bo Sample*",
    ],
)
@pytest.mark.parametrize("short", ["Wet Stones", "Salty Sand Dunes"])
def test_a_short_title_is_no_name(item, short):
    found = read("# Papers\n\n## Sand\n\n" + "\n".join(map(item.format, [*TITLES[:2], short, "Ten Ways to Dry a Net"])))
    assert (found[2].title, found[2].authors) == (short, ("Ada Example", "Bo Sample"))


def test_each_linked_title_of_a_line_is_a_paper():
    links = (f"[{title}](https://arxiv.org/abs/2503.1000{number})" for number, title in enumerate(TITLES))
    found = read(f"# Papers\n- {', '.join(links)}\n")
    assert [(facts.title, facts.arxiv[-1]) for facts in found] == list(zip(TITLES, "012", strict=True))


@pytest.mark.parametrize(
    ("head", "item"),
    [
        ("<html><h1>Days</h1><h2>Table of Contents</h2><ul>", "<li><a href='{number}.pdf'>{title}</a><br>Ada Example"),
        ("# [Papers](https://example.org)\n## ICML 2020\n### Sand\n", "- {title} on a **very long sandy beach**"),
        ("# Papers\n", "- Example, A.\\*, Sample, B. (2020). {title} at the shore. **Biology of Sand** 3(2): 1-9."),
        ("# Papers\n", "- Example, A. and Sample, B. (2020). {title} in\nsand: a study. *Reef Letters*, 3(2), 1-9."),
        (
            "# [Papers](https://example.org)\n",
            '- "{title} / the “Wet” Case", A. Example, B. Sample, Reef Letters, 2020',
        ),
        ("# Papers\n", "- **{title}**\n  *Ada Example, Bo Sample, Cy O¡¯Test.* ICML 2020."),
    ],
)
def test_a_title_is_found_whole(head, item):
    found = titles(listing(item, head))
    assert [title[: len(start)] for title, start in zip(found, TITLES, strict=True)] == TITLES
    assert not any(title.endswith((" in", " a")) or "Example" in title for title in found)


def test_a_linked_title_before_a_year_is_no_author():
    (facts,) = read("# Papers\n- [Pebbles Made Simple](https://example.org/a.pdf) (2001): It sorts stones. We like it.")
    assert (facts.title, facts.authors) == ("Pebbles Made Simple", ())


def test_a_list_of_coauthors_is_reported(site):
    result = site.run(
        "ingest", site.dump(listing("<li><b>{title}</b><br>With Ada B. Example and Bo Sample.", "<html>"))
    )
    assert "only the co-authors" in result.err
    assert {paper["authors"][0] for paper in site.papers()} == {"Ada B. Example"}


def test_spans_that_only_a_style_sheet_parts_are_parted():
    item = "<h3>{title}</h3><p>Ada Example, Bo Sample</p><p><span class=a>journal</span><span class=b>2015</span></p>"
    assert [facts.date for facts in read(listing(item, "<html><h1>Papers</h1>"))] == ["2015"] * 3


@pytest.mark.parametrize(
    ("head", "item"),
    [
        ("", "# {title}\n\n**Title (DE)**: Steine am Strand, Teil {number}\n\n**Authors**: Ada Example, Bo Sample\n"),
        ("<html><ol>", "<li><b>{title}</b><br>Ada Example and Bo Sample. <i>Shore Studies</i>. Reef Press, 2021."),
        ("<html><ol>", "<li>Ada Example and Bo Sample, <b>``{title}''</b>. Reefs 2023, 25, 1228."),
        ("<html>", "<p><b>{title}</b><br>Ada Example, Bo Sample<br>IEEE Trans. Wet Stones. Syst., 3(1), 4-9, 2020"),
        ("<html><ul>", "<li><b>Ada Example</b>: <i>{title}</i> <a href='{number}.pdf'>pdf</a>"),
        ("# Papers\n", "- {title}, Shoresys 2014, (slides), [paper](https://example.org/{number}.pdf)"),
    ],
)
def test_what_stands_beside_a_title_is_not_taken_for_it(head, item):
    assert titles(listing(item, head)) == TITLES


def test_editors_are_no_authors():
    item = "<li><b>{title}</b><br>Ada Example and Bo Sample. In Cy Tester and Ed Trial (eds.), <i>Shores</i>, 2021."
    assert [facts.authors for facts in read(listing(item, "<html><ol>"))] == [("Ada Example", "Bo Sample")] * 3


def test_talks_at_conferences_are_no_papers():
    talks = "## Talks and Conferences\n- *Ten Ways to Dry a Net* - Shore Conference, Aug 2025.\n"
    assert titles(listing("- **{title}**. Ada Example, Bo Sample. ICML 2020.") + talks) == TITLES


@pytest.mark.parametrize(
    ("byline", "authors"),
    [("<b>Cy Tester:</b>", ("Cy Tester",)), ("Cy Tester and Ed Sampling,", ("Cy Tester", "Ed Sampling"))],
)
def test_an_unusual_byline_is_read_like_its_neighbours(byline, authors):
    usual = listing("<li><b>Ada Example and Bo Sample:</b> <i>{title}</i>", "<html><ul>")
    last = read(f"{usual}<li>{byline} <i>Ten ways to dry a net</i>")[-1]
    assert (last.title, last.authors) == ("Ten ways to dry a net", authors)


@pytest.mark.parametrize("quotes", ['""', "“”"])
def test_a_line_may_break_within_a_quoted_title(quotes):
    found = titles(
        listing(f"- A. Example, et al. {quotes[0]}Wet Stones\n  Or {{title}}{quotes[1]}. Reef Letters (2020)")
    )
    assert found == [f"Wet Stones Or {title}" for title in TITLES]


def test_dblps_number_of_a_namesake_costs_no_author():
    found = read(listing("<li><b>{title}</b><br>Bo Li 0001, Ada Example, Cy Tester 0012<br>ICML, 2020", "<html><ol>"))
    assert [facts.authors for facts in found] == [("Bo Li", "Ada Example", "Cy Tester")] * 3


@pytest.mark.parametrize("venue", ["Shore Companion", "IEEE Trans. Pebble Distrib. Syst."])
def test_a_badge_that_repeats_the_venue_is_no_author(venue):
    card = f"<div><p>{venue}</p><p><b>{{title}}</b><br>Ada Example, Bo Sample<br>{venue}, pp. 3-9, 2020</p></div>"
    found = read(listing(card, "<html>"))
    assert [(facts.authors, facts.venue) for facts in found] == [(("Ada Example", "Bo Sample"), venue)] * 3


def test_a_bold_title_may_name_a_workshop():
    item = "<li><b>{title}</b><br><b>Ada Example</b>, Bo Sample<br>ICML, 2020"
    odd = item.format(title="SAND Workshop Introduction")
    assert titles(listing(item, "<html><ol>") + listing(item, "") + odd)[-1] == "SAND Workshop Introduction"
    (warning,) = dump_of(listing(item, "<html><ol>") + odd).warnings
    assert "SAND Workshop Introduction” was passed over" in warning.cause


@pytest.mark.parametrize("venue", ["IEEE Reef Science Letters", "Design, Salt & Sand in Europe Conference"])
def test_a_venue_before_a_colon_takes_nothing_of_the_title(venue):
    found = read(listing(f"- (2020) {venue}: WetSim: {{title}} [[paper](https://example.org/{{number}}.pdf)]"))
    assert [(facts.title, facts.venue) for facts in found] == [(f"WetSim: {title}", venue) for title in TITLES]


@pytest.mark.parametrize(("source", "year"), [("TSAND, 22", "2022"), ("TSAND, 22 (2019)", "2019")])
def test_two_digits_after_an_acronym_are_the_year_if_there_is_no_other(source, year):
    found = read(listing(f"1. **{{title}}**. {source}. [paper](https://example.org/{{number}}.pdf)"))
    assert [(facts.venue, str(facts.date)) for facts in found] == [("TSAND", year)] * 3


def test_japanese_references_have_authors_and_a_venue():
    line = "1. 山田太郎, 佐々木花子. 小石を分ける手法{number}の提案, 第3回砂浜シンポジウム, pp.1-4, 2020年6月."
    assert [(facts.title, facts.authors, facts.venue) for facts in read(listing(line))] == [
        (f"小石を分ける手法{number}の提案", ("山田太郎", "佐々木花子"), "第3回砂浜シンポジウム") for number in range(3)
    ]


@pytest.mark.parametrize("said", ["Accept by ICML 2020", "This paper was accepted to ICML 2020"])
def test_the_words_that_announce_a_venue_are_no_part_of_it(said):
    found = read(listing(f"<li><b>{{title}}</b><br>Ada Example, Bo Sample<br>{said}", "<html><ol>"))
    assert [facts.venue for facts in found] == ["ICML"] * 3


def test_the_name_of_a_meeting_above_its_papers_is_none_and_gives_their_year():
    head = """<html><h3>Weighing the Stones, Shells and Sands of Northern Shores</h3>
        <h4>Workshop co-located with Pebcon 2016 - Osaka, Japan, 12 December 2016</h4>
        <h4>Proceedings are <a href="https://example.org/all.pdf">here</a></h4><h3>Accepted papers</h3><table>"""
    found = read(listing("<tr><td>{title}<br>Ada Example and Bo Sample</td></tr>", head))
    assert [(facts.title, facts.date) for facts in found] == [(title, "2016") for title in TITLES]


@pytest.mark.parametrize(("number", "year"), [("1811", "2018"), ("1911", "2019")])
def test_a_pages_year_is_not_believed_if_none_of_its_many_preprints_has_it(number, year):
    item = f'<li><a href="https://arxiv.org/abs/{number}.1000{{number}}">{{title}}</a><br>Ada Example, Bo Sample'
    found = read(listing(item, "<html><title>Shore Workshop 2019</title><ul>"))
    assert [facts.date == "2019" for facts in found] == [year == "2019"] * 3


def test_a_degree_is_no_part_of_a_linked_title():
    item = '<p><a href="https://example.org/{number}.pdf">Example, A. 2007. {title}. PhD thesis, Shore University.</a>'
    assert titles(listing(item, "<html>"))[:2] == TITLES[:2]
