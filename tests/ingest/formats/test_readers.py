import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import CORAL, PREFILL, ROUNDING, layouts, shared, shared_json
from tests.support.internals import ShelfError, read
from tests.support.layouts import LAYOUTS, PAPERS, daily, entry

each_layout = pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "windows-1252": lambda text: text.encode("cp1252", "ignore"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@each_layout
def test_every_format_gives_the_same_papers(site, layout):
    keys = [key for key in PAPERS[0] if key not in LAYOUTS[layout]]
    found = site.read(layout(PAPERS))
    assert [{key: paper[key] for key in keys} for paper in found] == [
        {key: paper[key] for key in keys} for paper in PAPERS
    ]


@each_layout
@pytest.mark.parametrize("saved", SAVED)
def test_how_a_file_is_saved_does_not_matter(layout, saved):
    assert read(SAVED[saved](layout(PAPERS))) == read(layout(PAPERS))


def test_all_formats_together_are_two_papers(site):
    for layout in LAYOUTS:
        site.dump(layout(PAPERS))
    assert site.ok("ingest", site.inbox, "--json").json["papers"] == 2
    assert [{key: paper[key] for key in PAPERS[0]} for paper in site.papers()] == PAPERS


@each_layout
@settings(max_examples=15)
@given(words=st.lists(st.text("abcdeéßñжд中", min_size=4, max_size=9), min_size=3, max_size=7))
def test_any_title_comes_through(layout, words):
    title = " ".join(words).title()
    assert [facts.title for facts in read(layout([PAPERS[0] | {"title": title}, PAPERS[1]]))] == [
        title,
        PAPERS[1]["title"],
    ]


@each_layout
@settings(max_examples=25)
@given(data=st.data())
def test_damaged_input_is_read_or_refused(layout, data):
    text = layout(PAPERS)
    start = data.draw(st.integers(0, len(text)))
    damaged = (
        text[:start]
        + data.draw(st.text('{}[]<>"\\,&$@\n0', max_size=4))
        + text[start + data.draw(st.integers(0, 80)) :]
    )
    try:
        assert all(facts.title or facts.waiting for facts in read(damaged))
    except ShelfError as error:
        assert error.problems[0].file == "dump" and error.problems[0].remedy


@pytest.mark.parametrize(
    "name", ["hf_api", "arxiv_api", "arxiv_rss", "mail", "arxiv_search", "bibtex", "ris", "csl", "sheet", "json_lines"]
)
def test_a_cut_download_keeps_its_whole_entries(site, name):
    text = getattr(layouts, name)(PAPERS)
    report = site.ingest(text[: text.index("rounds each weight")])
    assert report["warnings"] and site.paper()["title"] == PREFILL["title"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('{"title": "First Paper"}\n{"title": broken}\n{"title": "Last Paper"}\n', 2),
        ('[\n{"title": "First Paper"},\n{"title" "x"},\n{"title": "Last Paper"}\n]', 3),
        ('title,year\nFirst Paper,2020\n"Never closed,2021\nLast Paper,2022\n', 3),
        ("title,year\nFirst Paper,2020\nOne, two,2021\nLast Paper,2022\n", 3),
        ("@misc{a, title={First Paper}}\n@misc{b, title={Open {brace},\n}\n@misc{c, title={Last Paper}}\n", 2),
        ("TY  - JOUR\nTI  - First Paper\nTY  - JOUR\nPY  - 2020\nER  -\nTY  - JOUR\nTI  - Last Paper\n", 3),
        (
            "<feed>\n<entry><title>First Paper</title></entry>\n<entry><title>a <"
            " b</title></entry>\n<entry><title>Last Paper</title></entry></feed>",
            3,
        ),
    ],
)
def test_one_bad_record_costs_only_itself(site, text, line):
    report = site.ingest(text)
    assert (report["skipped"], [warning["line"] for warning in report["warnings"]]) == (1, [line])
    assert [(paper["title"], paper["sources"][0]["entry"]) for paper in site.papers()] == [
        ("First Paper", 1),
        ("Last Paper", 3),
    ]


THREE = [PREFILL, ROUNDING, CORAL]


@pytest.mark.parametrize(
    "text",
    [
        daily(*map(entry, THREE)),
        "\n\n".join(map(entry, THREE)),
        "\n".join(f"{paper['title']}\n{paper['abstract']}" for paper in THREE),
        "Get trending papers in your email inbox!\nSubscribe"
        + "\n".join(f"{paper['title']}\n{paper['abstract']}" for paper in THREE),
        daily(*map(entry, THREE)) * 2,
        daily(entry(PREFILL), entry(ROUNDING, ""), entry(CORAL, "some-lab Some Lab\n·\nMar 3, 2024")),
    ],
)
def test_daily_papers_layouts(site, text):
    assert [(paper["title"], paper["abstract"]) for paper in site.read(text)] == [
        tuple(paper.values()) for paper in THREE
    ]


def test_a_missing_line_shifts_nothing(site):
    report = site.ingest(
        daily(
            entry(PREFILL | {"abstract": ""}),
            entry(ROUNDING | {"title": ""}),
            entry(CORAL, "lab The Lab\n·\nMay 5, 2023"),
        )
    )
    assert [warning["line"] for warning in report["warnings"]] == [13]
    found = [
        (paper["abstract"], paper["author_count"], paper["organization"], paper["date"]) for paper in site.papers()
    ]
    assert found == [("", 4, None, "2024-03-03"), (CORAL["abstract"], None, "The Lab", "2023-05-05")]


@pytest.mark.parametrize(
    "content",
    [
        "",
        "Dear team,\n\nthe meeting has moved to Tuesday. Please bring your notes.\n",
        "name,price\nApple,3\n",
        '{"name": "tool", "version": "1.0"}',
        "# Tool\n\n- Install it\n- See [the docs](https://example.org)\n",
        "<html><body><p>Hello</p></body></html>",
        '<dd><div class="list-title">Title: Tidal Clocks</div></dd>',
        b"%PDF-1.7",
        bytes(range(256)) * 4,
        '{"error": "Too many requests"}',
        "<feed><entry><id>http://arxiv.org/api/errors#bad</id><title>Error</title><summary>bad"
        " id</summary></entry></feed>",
    ],
)
def test_what_is_no_dump_is_refused_with_all_else(site, content):
    assert "odd.txt" in site.refused("ingest", site.dump([PREFILL]), site.dump(content, "odd.txt"))


@pytest.mark.parametrize("content", [layouts.arxiv_api([]), layouts.arxiv_rss([]), "[]"])
def test_an_empty_feed_is_no_error(site, content):
    assert site.ingest(content)["read"] == 0


@pytest.mark.parametrize(
    "written",
    [
        "2025-07-18",
        "2025/7/18",
        "18 July 2025",
        "Jul 18, 2025",
        "18.07.2025",
        "7/18/25",
        "18-Jul-25",
        "45856",
        "2025年7月18日",
        "18. Juli 2025",
    ],
)
def test_spellings_of_a_date(written):
    assert read(f"title;date\nA Paper;{written}\n")[0].date == "2025-07-18"


def test_an_ambiguous_date_needs_settling(site, new_site):
    text = "title,date\nA Paper,03/04/2025\n"
    assert "dump-0.txt:2" in (message := site.refused("ingest", site.dump(text))) and "--date-order" in message
    assert site.read(text, "--date-order", "dmy")[0]["date"] == "2025-04-03"
    assert new_site().read(f"{text}Another One,12/25/2024\n")[0]["date"] == "2025-03-04"


def test_an_identifier_survives_being_taken_for_a_number():
    assert [facts.arxiv for facts in read("title,arxiv\nOne,2501.1\nTwo,704.0001\n")] == ["2501.10000", "0704.0001"]
    assert read('{"title": "One", "arxiv": 2501.10000}')[0].arxiv == "2501.10000"


def test_identifiers_wait_and_titles_need_their_format(site):
    site.ingest("2503.10000v2\nhttps://arxiv.org/pdf/hep-th/9901001.pdf\n")
    site.build()
    assert "enrich" in site.page("papers/arxiv-2503-10000").text
    titles = f"{PREFILL['title']}\n{CORAL['title']}\n"
    assert "--format titles" in site.refused("ingest", site.dump(titles))
    assert site.ingest(titles, "--format", "titles")["new"] == 2


def test_standard_input(site):
    out, _ = site.start("ingest", "-", "--json", stdin=-1).communicate(layouts.ris(PAPERS))
    assert json.loads(out)["new"] == 2


@pytest.mark.slow
def test_real_samples():
    for sample in shared_json("samples/manifest.json"):
        data = shared(f"samples/{sample['file']}").read_bytes()
        if sample["file"].endswith("error.xml"):
            with pytest.raises(ShelfError, match="error reply"):
                read(data)
            continue
        found = read(data)
        titles = [facts.title for facts in found] or [None]
        expected = [sample[key] for key in ("records", "with_abstract", "first_title", "last_title")]
        if sample["file"] == "csv/zotero.csv":
            expected[1] -= 1  # The manifest counts "An abstract is unavailable."
        assert [len(found), sum(bool(facts.abstract) for facts in found), titles[0], titles[-1]] == expected, sample[
            "file"
        ]
