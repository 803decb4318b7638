"""Lines of a list, whose parts are told apart by evidence and by the habits of the other lines."""

import pytest

from tests.support.internals import read, read_dump

PAPERS = [
    ("Sorting Pebbles by Weight on a Sandy Beach", ("Ada Example", "Bo Sample"), "ICML", "2020"),
    ("Counting shells at low tide", ("Cy Tester", "Ed Trial", "Ida van Probe"), "Journal of Shores", "2019"),
    ("Wet, Dry and Salty: Three Kinds of Sand", ("Ida van Probe", "Ed Trial"), "Marine Ecology", "2021"),
    ("Why do gulls stand on one leg?", ("Bo Sample",), "Geomorphology", "2018"),
    ("A census of crabs in winter", ("Ed Trial", "Ada Example", "Bo Sample"), "Mar. Geol. Lett.", "2017"),
    ("ShoreNet: Learning to Walk on Stones", ("Ada Example", "Cy Tester"), "Proceedings of Sand Days", "2022"),
]
TITLES = [paper[0] for paper in PAPERS]
USUAL = "- **{title}**. {names}. {venue}, {year}."


def listing(item, last=", ", head="# Publications\n\n"):
    def line(title, authors, venue, year):
        names = last.join(filter(None, (", ".join(authors[:-1]), authors[-1])))
        text = item.format(title=title, names=names, venue=venue, year=year, url=f"https://example.org/{year}.pdf")
        return text.replace("?.", "?").replace("..", ".")

    return head + "".join(f"{line(*paper)}\n" for paper in PAPERS)


def found(text):
    return [(facts.title, facts.authors, facts.venue, facts.date[:4]) for facts in read(text)]


def warnings(text):
    return [problem.cause for problem in read_dump(text.encode(), "list").warnings]


@pytest.mark.parametrize(
    "item",
    [
        USUAL,
        "- {title}\n\n{names}\n\n{venue}, {year}\n",
        "- ({year}) {title}. {names}. {venue}. [link]({url})",
        '- {names}, "[*{title}*]({url})," in **{venue},** vol. 44, no. 10, pp. 39-48, May {year}.',
        "- {names}, {title}, {venue} **12**, 345 ({year}).",
        "- {names}. {title}[J]. {venue}, {year}, 12(3): 45-67.",
        "- [x] <[{title}]({url})> by {names}. {venue} {year}.",
        "- {names}. {title}. _{venue}_, {year} – [Here to access the paper]({url})",
        "- **[{year}]** {title}, *{venue}*. {names}",
        "- Paper 12: {title} — {names} [[{venue} {year}]({url})]",
        "- ({title})[{url}] - {names} - {venue} ({year})",
        "**{title}**<br>{names}<br>{venue}, Lisbon, Portugal, June 3-5, {year}\n",
        "### {title}\n- **Authors**: {names}\n- **Venue**: {venue}, vol. 12, pp. 3-9, {year}\n- [View on arXiv]({url})",
        "<dl><dt><li><b>{title}</b></li></dt><dd>{names}.<br><u>{venue}</u>. <i>May 10, {year}</i></dd></dl>",
    ],
)
def test_each_part_goes_to_its_field(item):
    assert found(listing(item)) == PAPERS
    assert not warnings(listing(item))


@pytest.mark.parametrize("word", ["et", "und", "y", "e", "och"])
def test_other_languages_join_names_too(word):
    assert found(listing("- {names}. {title}. *{venue}*, {year}.", last=f" {word} ")) == PAPERS


@pytest.mark.parametrize(
    ("written", "authors"),
    [
        ("Ada Example et Bo Sample.", ["Ada Example", "Bo Sample"]),
        ("Example, A. y Sample, B.", ["A. Example", "B. Sample"]),
        ("Ada Example y Sample", ["Ada Example y Sample"]),
        ("Ada Example, Bo Sample, others", ["Ada Example", "Bo Sample"]),
    ],
)
def test_a_labelled_list_of_names(site, written, authors):
    assert site.read([{"title": TITLES[0], "authors": written}])[0]["authors"] == authors


def test_chinese_names_keep_the_one_with_a_mark():
    (facts,) = read(
        "# 论文\n- 张小三\\*, 李四, 王小五. [海滩卵石的一种快速分选方法](https://example.org/a.pdf). *海岸*, 2016."
    )
    assert (facts.authors, facts.venue) == (("张小三", "李四", "王小五"), "海岸")


def test_a_data_file_may_have_emphasis(site):
    (paper,) = site.read([{"title": "Counting _Uca rapax_ at x_1 and y_2", "authors": "__Ada Example__, Bo Sample"}])
    assert (paper["title"], paper["authors"]) == ("Counting Uca rapax at x_1 and y_2", ["Ada Example", "Bo Sample"])


@pytest.mark.parametrize("line", ["Monday 14 June 2021", "_Humans, Sand Dunes, Female, Tides, Salt_"])
def test_a_weekday_and_keywords_are_no_venue(line):
    assert {facts.venue for facts in read(listing(f"## {{title}}\n{{names}}\n\n{line}\n\n{{url}}\n"))} == {""}


def test_a_line_may_be_wrapped_within_a_name():
    (facts,) = read(f'# Papers\n- A. Example, B.\n  Sample, and C. Tester, "{TITLES[0]}," *Reefs*, 2020.')
    assert facts.authors == ("A. Example", "B. Sample", "C. Tester")


def test_a_long_name_stays_among_its_neighbours():
    names = ("Ada Example", "Bo Sample", "Ida Maria Ur Probe Trial", "Cy Tester")
    assert {facts.authors for facts in read(listing(f"- **{{title}}**\n  *{', '.join(names)}*"))} == {names}


def test_a_link_may_hold_the_venue_too():
    assert found(listing("- [{title}, {venue}, {year}]({url})")) == [(paper[0], (), *paper[2:]) for paper in PAPERS]


@pytest.mark.parametrize("label", ["", "Authors: "])
def test_affiliations_are_kept(label):
    names = "Ada Example (Shore University); Bo Sample (Reef Institute); Cy Tester (Shore University)"
    for facts in read(listing(f"- **{{title}}**\n  - {label}{names}")):
        assert facts.authors == ("Ada Example", "Bo Sample", "Cy Tester")
        assert facts.organization == "Shore University; Reef Institute"


@pytest.mark.parametrize(
    "other",
    [
        "## Invited Talks\n- **Ten Ways to Dry a Net**. Ada Example. Shore Conference, 2020.",
        "- Invited Talk 2: **Ten Ways to Dry a Net**. Ada Example, Bo Sample. ICML, 2020.",
        "## Patents\n- **Ten Ways to Dry a Net**. Ada Example, Bo Sample. 2020.",
        "- **Ten Ways to Dry a Net**. Ada Example, Bo Sample. US Patent 1,234,567, 2020.",
    ],
)
def test_talks_and_patents_are_passed_over_with_a_word(other):
    assert found(listing(USUAL) + other) == PAPERS
    assert "Ten Ways to Dry a Net” was passed over" in "".join(warnings(listing(USUAL) + other))


@pytest.mark.parametrize("heading", ["目录", "📚 目录 (Contents)", "Inhaltsverzeichnis"])
def test_contents_are_no_section_in_any_language(heading):
    papers = read(listing(USUAL, head=f"# Stones\n## {heading}\n- [Sand](#sand)\n### Sand\n"))
    assert [(facts.title, facts.tags) for facts in papers] == [(title, ("Sand",)) for title in TITLES]


@pytest.mark.parametrize(
    ("name", "year"), [("Shore Workshop 2019", "2019"), ("Workshops 2018 and 2019", ""), ("Ada 2019", "")]
)
def test_the_page_of_a_meeting_gives_its_year(name, year):
    page = listing("<li><b>{title}</b><br>{names}", head=f"<html><title>{name}</title><ul>")
    assert {facts.date for facts in read(page)} == {year}


def test_bare_titles_are_papers_where_a_heading_says_so():
    assert [facts.title for facts in read(listing("- {title}", head="# Papers\n## Sand\n"))] == TITLES


def test_unclear_markdown_is_refused_with_the_map_that_settles_it(site):
    file = site.dump(listing("- {title}", head="# Things\n"), "list.md")
    assert "--map 'text=title'" in site.run("ingest", file).err
    site.ok("ingest", file, "--map", "text=title")
    assert {paper["title"] for paper in site.papers()} == set(TITLES)


@pytest.mark.parametrize(
    ("odd", "doubt"),
    [
        ("- **Ten Ways to Dry a Net (see pp. 3**. Ada Example, Bo Sample. ICML, 2020.", "its title seems to hold"),
        ("- **Ten Ways to Dry a Net**. the whole lab. ICML, 2020.", "no authors were found"),
        ("- We also wrote about how nets dry in the sun, with some friends.", "was passed over"),
    ],
)
def test_an_item_that_does_not_fit_is_reported(odd, doubt):
    (warning,) = warnings(listing(USUAL) + odd)
    assert doubt in warning


def test_a_column_that_belies_its_header_is_kept():
    row = "| [{title}]({url}) | Wet Net | F | Soon | ⭐⭐ |"
    facts = read(listing(row, head="# List\n\n| Paper | Name | Type | Page | Stars given |\n|-|-|-|-|-|\n"))[0]
    assert (facts.short_title, facts.authors) == ("Wet Net", ())
    assert dict(facts.extra) == {"type": "F", "page": "Soon", "stars_given": "⭐⭐"}
