"""Nested JSON and YAML, XML, sheets and labelled text, which are read by their shape."""

import contextlib
import csv
import io
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.data_layouts import DATA_LAYOUTS
from tests.support.internals import ShelfError, dump_of, read, read_with_private

PEBBLES, SHELLS = "Sorting Pebbles by Weight", "Counting Shells at Low Tide"
TWO = [{"title": PEBBLES, "authors": ["Ada Example"]}, {"title": SHELLS, "authors": ["Bo Sample"]}]


def facts(dump, *names):
    text = dump if isinstance(dump, str) else json.dumps(dump)
    return [tuple(getattr(one, name) for name in names) for one in read(text)]


@pytest.mark.parametrize(
    "dump",
    [
        {"year": 2021, "conference": "Shore Days", "papers": TWO},
        {"meta": {"year": 2021, "venue": "Shore Days"}, "sessions": [{"title": "Morning", "talks": TWO}]},
        {"conference": {"name": "Shore Days", "year": 2021}, "data": {"hits": [{"info": one} for one in TWO]}},
        {"venue": "Shore Days", "2021": TWO},
        f"year: 2021\nvenue: Shore Days\npapers:\n- title: {PEBBLES}\n- title: {SHELLS}\n",
        f"<volume><meta><year>2021</year><booktitle>Shore Days</booktitle></meta><paper><title>{PEBBLES}</title>"
        f"</paper><paper><title>{SHELLS}</title></paper></volume>",
        f"Conference: Shore Days\nYear: 2021\n\nTitle: {PEBBLES}\nAuthor: Ada Example\n\nTitle: {SHELLS}",
    ],
)
def test_what_is_said_once_reaches_all(dump):
    assert facts(dump, "title", "venue", "date") == [(title, "Shore Days", "2021") for title in (PEBBLES, SHELLS)]


def test_a_papers_own_year_wins_and_a_lists_day_is_not_its_papers():
    assert facts({"year": 2021, "papers": [TWO[0] | {"year": 2019}, TWO[1]]}, "date") == [("2019",), ("2021",)]
    assert facts({"date": "2024-01-03", "status": "ok", "papers": TWO}, "date", "extra") == [("", ())] * 2


def test_what_a_paper_cites_or_holds_is_no_paper():
    paper = {"title": PEBBLES, "references": [TWO[1]], "journal": {"name": "Letters", "volume": "7"}}
    paper["uploader"] = {"name": "Cy", "email": "cy@example.org", "description": "A keen collector"}
    assert facts([paper], "title", "venue", "volume", "abstract") == [(PEBBLES, "Letters", "7", "")]


@pytest.mark.parametrize(
    "dump",
    [
        {"title": {"0": PEBBLES, "1": SHELLS}, "authors": {"0": "Ada Example", "1": "Bo Sample"}},
        {PEBBLES: {"authors": "Ada Example, Cy Test"}, SHELLS: {"authors": "Bo Sample, Cy Test"}},
        {"2501.00001": TWO[0], "2501.00002": TWO[1]},
        f'<l><doc><field name="title">{PEBBLES}</field></doc><doc><field name="title">{SHELLS}</field></doc></l>',
        f'<papers><paper title="{PEBBLES}" year="2020"/><paper title="{SHELLS}" year="2021"/></papers>',
        f"{{Reference Type}}: Book\n{{Title}}: {PEBBLES}\n{{Year}}: 2020\n\n{{Title}}: {SHELLS}\n{{Year}}: 2021\n",
        f"1. Title: {PEBBLES}\n   Year: 2020\n2. Title: {SHELLS}\n   Year: 2021\n",
        f"Authors: Ada Example\nTitle: {PEBBLES}\nAuthors: Bo Sample\nTitle: {SHELLS}\n",
    ],
)
def test_other_arrangements(dump):
    assert facts(dump, "title")[:2] == [(PEBBLES,), (SHELLS,)]


@pytest.mark.parametrize("box", [lambda value: value, lambda value: {"value": value}])
def test_openreview_without_its_reviews(box):
    content = {"title": PEBBLES, "authors": [{"fullname": "Ada Example"}], "authorids": ["ada@example.org"]}
    content |= {"TL;DR": "They sink.", "venue": "Submitted to ICLR 2021", "pdf": "/pdf/1.pdf"}
    notes = [
        {"id": "a", "forum": "a", "cdate": 1601308800000, "content": {key: box(one) for key, one in content.items()}},
        {"id": "b", "forum": "a", "replyto": "a", "content": {"title": box("A fine paper"), "review": box("Fine.")}},
        {"id": "c", "forum": "a", "replyto": "a", "content": {"rating": box("3"), "review": box("Weak.")}},
    ]
    dump = dump_of(json.dumps({"notes": [note | {"invitation": "Shore/-/Submission"} for note in notes]}))
    (paper,) = (entry.facts for entry in dump.entries)
    assert (paper.authors, paper.date, paper.summary) == (("Ada Example",), "2020-09-28", "They sink.")
    assert (paper.links, paper.venue, paper.extra) == (("https://openreview.net/forum?id=a",), "", ())
    assert (dump.skipped, dump.warnings) == (0, [])


def test_dblp_with_its_named_characters_and_without_home_pages():
    text = """<?xml version="1.0"?><!DOCTYPE dblp SYSTEM "dblp.dtd"><dblp>
    <www key="homepages/1" mdate="2020-01-01"><author>Bo Sample</author><title>Home Page</title></www>
    <inproceedings key="conf/a" mdate="2020-01-01"><author orcid="1">Ada Ex&auml;mple</author>
    <title>R&D in H<sub>2</sub>O.</title><year>1998</year><url>db/conf/a.html</url></inproceedings></dblp>"""
    assert facts(text, "title", "authors", "kind", "extra") == [("R&D in H₂O", ("Ada Exämple",), "conference", ())]


def test_the_anthology_gives_a_journal_its_volume():
    meta = "<booktitle>Letters, Volume 7, Number 1</booktitle><venue>l</venue><journal-volume>7</journal-volume>"
    paper = f"<paper><title>{PEBBLES}</title><url>J89-1001</url><bibkey>a</bibkey></paper>"
    found = facts(f"<volume><meta>{meta}</meta>{paper * 2}</volume>", "venue", "volume", "links")
    assert found[0] == ("Letters", "7", ("https://aclanthology.org/J89-1001/",))


def test_broken_or_cut_xml_keeps_the_whole_papers_and_names_the_line():
    paper = "<paper><title>{}</title><year>2020</year></paper>\n"
    text = '<?xml version="1.0"?><list>\n' + "".join(map(paper.format, (PEBBLES, SHELLS, "Deep Wells"))) + "</list>"
    cut, broken = dump_of(text[:-30]), dump_of(text.replace("</paper>", "", 1))
    assert (len(cut.entries), cut.is_cut, cut.warnings[0].line) == (2, True, 4)
    assert (len(broken.entries), broken.warnings[0].line) == (3, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [('<!DOCTYPE a [<!ENTITY b "c">]><a><title>&b;</title></a>', "entities"), ("<x>" * 200 + "</x>" * 200, "Nesting")],
)
def test_limits_of_xml(text, cause):
    with pytest.raises(ShelfError, match=cause):
        read(text)


def test_facts_in_attributes_and_pages_in_two_parts():
    paper = f'<info>See<title>{PEBBLES}</title><author>Ada Example</author><venue pages="3-9">Letters</venue></info>'
    assert facts(f"<body>{paper * 2}</body>", "title", "venue", "pages")[0] == (PEBBLES, "Letters", "3-9")
    assert facts([{"title": PEBBLES, "pages": {"end": 10, "start": 9}}], "pages") == [("9-10",)]


def test_sections_of_whole_references():
    papers = [
        {"reference": f"Example, A., & Sample, B. (2020). {title}. Letters, 7(1), 1-9."} for title in (PEBBLES, SHELLS)
    ]
    assert facts([{"title": "Journal papers", "works": papers}], "title") == [(PEBBLES,), (SHELLS,)]


def test_pictures_and_paths_are_neither_links_nor_own_keys():
    paper = {"title": PEBBLES, "mediaUrl": "https://example.org/a.png", "pdf_path": "/home/ada/a.pdf"}
    assert facts([paper], "links", "extra") == [((), ())]


def test_scholars_excerpts_are_snippets():
    header = "Cites,Authors,Title,Source,Publisher,CitesURL,GSRank,Abstract\n"
    row = f"1,A Example,{PEBBLES},Journal of …,example.org,https://scholar.google.com/x,1,… we weigh …\n"
    assert facts(header + row, "is_snippet", "venue", "publisher", "links", "extra") == [(True, "", "", (), ())]


@pytest.mark.parametrize("label", ["Notes", "Comments", "Reviewer comments", "My opinion"])
@pytest.mark.parametrize("shape", ["Title,Year,{0}\n{1},2020,Dull\n", "Title: {1}\nYear: 2020\n{0}: Dull\n\n" * 2])
def test_notes_and_comments_are_private(label, shape):
    text = shape.format(label, PEBBLES)
    assert "Dull" not in repr(read(text))
    assert read_with_private(text)[0].source_notes == ("Dull",)


def test_labelled_values_go_on_over_lines():
    text = f"Title: {PEBBLES}\nAuthors:\n  Ada Example\n  Bo Sample\n"
    text += "Abstract: We weigh\nthem. Aim: heaps.\n\nThey sink.\n"
    found = facts(f"{text}-----\n{text}", "authors", "abstract")
    assert found == [(("Ada Example", "Bo Sample"), "We weigh them. Aim: heaps. They sink.")] * 2


@pytest.mark.parametrize(
    "dump",
    [
        [{"name": "Ada Example", "title": "Professor of Pebbles", "email": "ada@example.org"}],
        {"name": "pebbles", "version": "1.0", "author": "Ada Example"},
        {"products": [{"title": "A Bucket for Wet Pebbles", "price": 3}, {"title": "A Spade", "price": 4}]},
        "Name,Affiliation,Website\nAda Example,Shore Lab,https://example.org/a\nBo Sample,Sea Lab,\n",
        "Name,Price\nA Large Bucket for Wet Pebbles,3\nA Small Spade for Dry Sand,4\n",
        '<?xml version="1.0"?><project><name>pebbles</name><dependency><id>a</id></dependency></project>',
        '<?xml version="1.0"?><page><title>My Papers</title><content>Coming soon</content></page>',
        "Name: Ada Example\nRoom: 12\n\nName: Bo Sample\nRoom: 13\n",
    ],
)
def test_other_things_are_refused(dump):
    with pytest.raises(ShelfError):
        facts(dump)


@pytest.mark.parametrize(
    "dump",
    [
        "Code word,Heap\nPebbles,Wet\nShells,Dry\n",
        json.dumps({"rows": [{"Code word": "Pebbles", "heap": "Wet"}, {"Code word": "Shells", "heap": "Dry"}]}),
        "<rows><r><code-word>Pebbles</code-word><heap>Wet</heap></r><r><code-word>Shells</code-word></r></rows>",
    ],
)
def test_the_owner_can_name_the_titles(site, dump):
    assert "--map" in site.refused("ingest", site.dump(dump))
    assert {paper["title"] for paper in site.read(dump, "--map", "Code word=title")} == {"Pebbles", "Shells"}


def test_a_fixed_schema_is_explained_and_keeps_unknown_keys(site):
    dump = json.dumps([{"title": PEBBLES, "container-title": "Letters", "heap": "Wet"}])
    assert facts(dump, "extra") == [((("heap", "Wet"),),)]
    shown = site.ok("ingest", site.dump(dump), "--explain").out
    assert "container-title" in shown and "heap" in shown


WORDS = st.lists(st.sampled_from("Pebbles wet Shells tide, R&D sort: weight 3 Été of".split()), max_size=6)
TITLES = st.lists(WORDS.map(lambda words: " ".join(["Sorting", *words, "heaps"])), min_size=2, max_size=5)


@given(TITLES, st.sampled_from(DATA_LAYOUTS))
def test_any_titles_come_through_in_their_order(titles, layout):
    papers = [{"title": title, "authors": ["Ada Example", "Bo Sample"]} for title in titles]
    assert facts(layout(papers), "title", "authors") == [(title, ("Ada Example", "Bo Sample")) for title in titles]


KEYS = st.sampled_from(
    "title name authors author paper papers value doi year date links url notes forum id journal versions content"
    " abstract_inverted_index date-parts tags meta upvotes discussionId issued itemType".split()
)
LEAVES = st.sampled_from([PEBBLES, "Ada Example", "", "2501.00001", "https://example.org/a", 2020, None, True])
TREES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5))


def as_xml(value, tag="root"):
    if isinstance(value, list):
        return "".join(as_xml(member, tag) for member in value)
    inner = "".join(as_xml(one, key) for key, one in value.items()) if isinstance(value, dict) else escape(str(value))
    return f"<{tag}>{inner}</{tag}>"


@given(st.lists(st.dictionaries(KEYS, TREES, min_size=1, max_size=6), min_size=1, max_size=3))
def test_any_tree_is_read_or_refused(rows):
    sheet = io.StringIO()
    csv.writer(sheet).writerows([rows[0], *(row.values() for row in rows)])
    labelled = "\n\n".join("\n".join(f"[{key}] {value}" for key, value in row.items()) for row in rows)
    yaml = "".join("- " + "  ".join(f"{key}: {json.dumps(one)}\n" for key, one in row.items()) for row in rows)
    for text in (json.dumps(rows), as_xml({"row": rows}), sheet.getvalue(), labelled, yaml):
        with contextlib.suppress(ShelfError):
            assert all(one.title or one.identifiers() for one in read(text))


def test_blocks_of_lines_without_labels():
    titles = [PEBBLES, SHELLS, "Why Driftwood Floats So Well"]
    blocks = [f"#\n202{n}\nAda Example, Bo Sample\n{title}\nPebble Letters\n" for n, title in enumerate(titles)]
    text = "\n".join(["Each paper has its lines: year; authors; title; journal\n", *blocks])
    assert facts(text, "title", "authors", "venue", "date") == [
        (title, ("Ada Example", "Bo Sample"), "Pebble Letters", f"202{n}") for n, title in enumerate(titles)
    ]
    assert dump_of(text).skipped == 1


def test_a_header_whose_labels_are_loose():
    assert facts(f"#,Lead Authors,Title\n1,Ada Example,{PEBBLES}\n", "title", "authors") == [
        (PEBBLES, ("Ada Example",))
    ]


def test_the_doi_of_a_papers_data_is_not_its_own():
    assert facts([TWO[0] | {"dataset": "10.1234/sand"}], "doi", "extra") == [("", (("dataset", "10.1234/sand"),))]


def test_a_volume_of_many_words_is_the_venue():
    paper = TWO[0] | {"volume": "accepted for the next issue", "journal": "Pebble Letters"}
    assert facts([paper], "venue") == [("Pebble Letters",)]
    assert facts([TWO[0] | {"volume": "Annals of Shore Life"}], "venue", "volume") == [("Annals of Shore Life", "")]


def test_escaped_commas_within_names():
    paper = {"title": PEBBLES, "author": r"Example\, Ada, Sample\, Bo"}
    assert facts([paper], "authors") == [(("Ada Example", "Bo Sample"),)]


def test_what_a_venue_says_besides_its_name():
    papers = [
        TWO[0] | {"venue": "PEBCON 2021", "venue_url": "https://example.org/pebcon"},
        TWO[1] | {"venue": "Shell Letters, 12(3), 45-67", "year": 2019},
    ]
    assert facts(papers, "venue", "volume", "date", "links") == [
        ("PEBCON 2021", "", "2021", ()),
        ("Shell Letters", "12", "2019", ()),
    ]


@pytest.mark.parametrize("label", ["DOI", "arXiv"])
def test_another_link_in_the_place_of_an_identifier(label):
    dump = dump_of(f"Title,{label}\n{PEBBLES},https://example.org/pebbles\n{SHELLS},https://arxiv.org/abs/2501.00001\n")
    assert (dump.entries[0].facts.links, dump.warnings) == (("https://example.org/pebbles",), [])


def test_quotes_go_only_where_they_are_the_lists_habit():
    quoted = [one | {"title": f"‘{one['title']}.’"} for one in TWO]
    assert facts(quoted, "title") == [(PEBBLES,), (SHELLS,)]
    assert facts([quoted[0], TWO[1]], "title")[0] == (quoted[0]["title"],)


def test_what_scripts_write_for_a_missing_value():
    text = f"Title,Authors,DOI,Abstract\n{PEBBLES},['N/A'],Unknown,...\n"
    assert (facts(text, "authors", "abstract"), dump_of(text).warnings) == ([((), "")], [])


def test_numbered_keys_are_a_list():
    papers = {"title1": PEBBLES, "authors1": "Ada Example", "title2": SHELLS, "authors2": "Bo Sample"}
    assert facts({"title": "My work", "papers": papers}, "title", "authors") == facts(TWO, "title", "authors")


@pytest.mark.parametrize("rule", ["*" * 30, "---", "======"])
def test_labelled_papers_between_rules(rule):
    text = "".join(f"Title: {title}\nAuthors: Ada Example\nYear: 2020\n{rule}\n" for title in (PEBBLES, SHELLS))
    assert facts(text, "title") == [(PEBBLES,), (SHELLS,)]


def test_a_reference_with_named_characters_alone_in_its_section():
    reference = f"Ada Ex&amp;auml;mple and Bo Sample. {PEBBLES}. Pebble Letters, 3(2):1-9, 2020."
    text = f"<list><section><title>Articles</title><paper><reference>{reference}</reference></paper></section></list>"
    text = text.replace("</list>", f"<section><paper><title>{SHELLS}</title><year>2020</year></paper></section></list>")
    assert facts(text, "title", "authors")[0] == (PEBBLES, ("Ada Exämple", "Bo Sample"))


@pytest.mark.parametrize("row", ["Example A, Sample B\t2020\t{}\n", '"Example A, Sample B",2020,{}\n'])
def test_a_table_without_a_header(row):
    text = row.format(PEBBLES) + row.format(SHELLS)
    assert facts(text, "title", "date") == [(PEBBLES, "2020"), (SHELLS, "2020")]


def test_an_acronym_that_several_papers_share_is_not_their_name():
    papers = [one | {"journal": "Pebble Letters", "acronym": "PL"} for one in TWO]
    assert facts(papers, "short_title", "extra") == [("", (("acronym", "PL"),))] * 2


@given(st.lists(st.sampled_from(["", "#", "2020", PEBBLES, "Ada Example, Bo Sample", "3. "]) | st.text(max_size=20)))
def test_any_lines_are_read_as_blocks_or_refused(lines):
    start = "".join(f"{title}\nAda Example, Bo Sample\n\n" for title in (PEBBLES, SHELLS, "Why Driftwood Floats") * 9)
    with contextlib.suppress(ShelfError):
        assert (PEBBLES,) in facts(start + "\n".join(lines), "title")


def test_an_empty_entry_is_reported_and_keeps_its_position(site):
    report = site.ingest(
        [{"title": "Tidal Clocks of the Reef"}, {"title": "", "abstract": ""}, {"title": "Kelp Farms"}]
    )
    assert report["skipped"] == 1 and [paper["sources"][0]["entry"] for paper in site.papers()] == [1, 3]
