"""References in the usual styles, in Markdown and in plain text, and PubMed's two text formats."""

import pytest

from tests.support.internals import read, read_with_private

TITLE = "Sorting pebbles by weight"
ARTICLE = {"date": "2019", "venue": "Shell Letters", "volume": "12", "issue": "3", "pages": "145-167"}
BOOK = {"date": "1863", "kind": "book", "publisher": "Reef Press", "address": "London"}
CHAPTER = {
    "date": "2010",
    "kind": "chapter",
    "venue": "Handbook of Shores",
    "pages": "10-25",
    "publisher": "Reef Press",
}
APA = f"Example, A. (2019). {TITLE}. *Shell Letters*, *12*(3), 145–167."
SICI = "10.5555/(SICI)1-2(199804)17:8<857::AID-P7>3.0.CO;2-E"
REFERENCES = [
    (APA, ARTICLE | {"authors": ("A. Example",)}),
    (
        f"Example, A. B., van Test, J.-P., … Sample, C. (2019a). {TITLE}. *Shell Letters*, 12(3), 145-167."
        " doi: 10.5555/a",
        ARTICLE | {"authors": ("A. B. Example", "J.-P. van Test", "C. Sample"), "doi": "10.5555/a"},
    ),
    (
        f"Example, A., M.e Test, B., & Sample, C. (2019). {TITLE}. *Shell Letters*, 2019(3), 1-9.",
        {"authors": ("A. Example", "B. M.e Test", "C. Sample"), "volume": "2019"},
    ),
    (f"Example AB. {TITLE}. Shell Letters. 2019;12(3):145-67.", ARTICLE | {"authors": ("AB Example",)}),
    (f"Example A. {TITLE}. Shell Lett. 1991.", {"authors": ("A Example",), "venue": "Shell Lett", "date": "1991"}),
    (
        f"Example A, Sample BC; Reef Study Group. {TITLE}. Shell Lett. 2019 Mar 4;12:e1002. doi:10.5555/a. PMID: 12345",
        {"authors": ("A Example", "BC Sample", "Reef Study Group"), "date": "2019-03-04", "pmid": "12345"},
    ),
    (
        f'Example, Ada B. 2019. "{TITLE}." *Shell Letters* 12 (3): 145–67.',
        ARTICLE | {"authors": ("Ada B. Example",)},
    ),
    (
        f"Example, Ada, and Bo Sample. “{TITLE}.” *Shell Letters* 12, no. 3 (2019): 145–67.",
        ARTICLE | {"authors": ("Ada Example", "Bo Sample")},
    ),
    (
        f'Ada Bea Example, "{TITLE}," *Shell Letters* 12, no. 3 (2019): 145–67.',
        ARTICLE | {"authors": ("Ada Bea Example",)},
    ),
    (f'Example, Ada, et al. "{TITLE}." *Shell Letters*, vol. 12, no. 3, 2019, pp. 145-67.', ARTICLE),
    (f"Example, A. and Sample, B. (2019) '{TITLE}', *Shell Letters*, 12(3), pp. 145–167.", ARTICLE),
    (f'[7] A. Example and B. Sample, "{TITLE}," *Shell Letters*, vol. 12, no. 3, pp. 145–167, 2019.', ARTICLE),
    (
        f"Example, A. & Sample, B. {TITLE}. *Phys. Rev. Shells* **12**, 1900–1920 (2019).",
        {"venue": "Phys. Rev. Shells", "volume": "12", "pages": "1900-1920", "date": "2019"},
    ),
    (f"Example, A. (2019). {TITLE}. arXiv preprint arXiv:1901.00001.", {"arxiv": "1901.00001", "venue": ""}),
    (f"Example, A. (2019). {TITLE}. *Shores*, 2, 1-9. doi:{SICI}", {"doi": SICI.lower()}),
    (f"Example, A. (2019). {TITLE}. *Shores*, 2, 1-9. — A classic", {"source_notes": ("A classic",)}),
    (f"World Reef Organization. (2020). *{TITLE}*.", {"authors": ("World Reef Organization",), "date": "2020"}),
    (f"Example, Ada. *{TITLE}*. London: Reef Press, 1863.", BOOK),
    (f"Example, Ada. 1863. *{TITLE}*. London: Reef Press. Dull.", BOOK | {"source_notes": ("Dull.",)}),
    (f"Example, Ada. *{TITLE}*. London: Reef Press, 1863. Dull.", BOOK),
    (f"Example A, Sample B, et al. {TITLE}. Shell Notes. 2019;5:1-9.", {"more_authors": True, "head_count": None}),
    (f'A. Example et al., "{TITLE}," in *Proc. PEBCON*, 2017.', {"authors": ("A. Example",), "more_authors": True}),
    (f"Example A. {TITLE}. Shell Notes. 2002;42 Suppl 2:S93-9.", {"volume": "42", "issue": "Suppl 2"}),
    (f"Example AB. {TITLE}. Shorehouse; 1970.", {"publisher": "Shorehouse", "date": "1970"}),
    (f"Example A. {TITLE}. Shell Notes. 2019;52 LNPS(PEB):1-9.", {"volume": "52 LNPS", "issue": "PEB"}),
    (f"Example A. {TITLE}. 2nd ed. London: Reef Press; 1863.", BOOK | {"edition": "2nd"}),
    (f"Example, A. (1863). *{TITLE}*. Reef Press.", BOOK | {"address": ""}),
    (f"Example, A. (2010). {TITLE}. In B. Sample (Ed.), *Handbook of Shores* (pp. 10–25). Reef Press.", CHAPTER),
    (f"Example A. {TITLE}. In: Sample B, editor. Handbook of Shores. Lima: Reef Press; 2010. p. 10-25.", CHAPTER),
    (
        f"Example, A. (2010) '{TITLE}', in Sample, B. (ed.) *Handbook of Shores*. Lima: Reef Press, pp. 10–25.",
        CHAPTER | {"editors": ("B. Sample",)},
    ),
    (
        f'Example, Ada. "{TITLE}." *Handbook of Shores*, edited by Bo Sample, Reef Press, 2010, pp. 10-25.',
        CHAPTER | {"editors": ("Bo Sample",)},
    ),
    (
        f'A. Example, "{TITLE}," in *Proc. PEBCON*, 2017, pp. 1–9.',
        {"kind": "conference", "venue": "Proc. PEBCON", "date": "2017", "pages": "1-9"},
    ),
    (
        f'Example, Ada. "{TITLE}." PhD diss., Shore University, 2010.',
        {"kind": "thesis", "school": "Shore University", "date": "2010"},
    ),
]


def has(facts, **expected):
    assert {key: getattr(facts, key) for key in expected} == expected


@pytest.mark.parametrize("layout", ["- {}", "# List\n\n{}", "| Reference |\n|---|\n| {} |", "plain"])
@pytest.mark.parametrize(("text", "expected"), REFERENCES)
def test_a_reference_is_read_whole(text, expected, layout):
    (facts,) = read_with_private(text.replace("*", "") if layout == "plain" else layout.format(text))
    has(facts, title=TITLE, **expected)


@pytest.mark.parametrize(
    "title",
    [
        "St. Example and the Diggers",
        "Life of E. coli. I. Growth in sand",
        "Is sand wet? A trial",
        "Reefs of Peru, 1990-2019",
    ],
)
@pytest.mark.parametrize("style", ["Example A. {}. Am Reef. 1991;8:1-9.", "Example, A. (1991). {}. Am Reef, 8, 1-9."])
def test_a_title_may_hold_stops_and_numbers(title, style):
    has(read(style.format(title))[0], title=title, venue="Am Reef", date="1991")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"[Example 2019](https://doi.org/10.5555/a) - {TITLE}", {"authors": ("Example",), "date": "2019"}),
        (f"[{TITLE}](https://doi.org/10.5555/a) by Ada Example", {"authors": ("Ada Example",)}),
        (
            f"[{TITLE}](https://example.org/a), Ada Example, Shore University Press, 2005",
            {"authors": ("Ada Example",), "publisher": "Shore University Press"},
        ),
        (
            f"**{TITLE}**. Example A, Sample B. Shell Letters 12(3), 145-167 (2019). PMID: 12345",
            ARTICLE | {"authors": ("A Example", "B Sample"), "pmid": "12345"},
        ),
        (
            f"[{TITLE}](https://example.org/a), Ada Example, Reefs, 1950",
            {"authors": ("Ada Example",), "venue": "Reefs", "date": "1950"},
        ),
        (f"[{TITLE}](https://example.org/a) - Ada Example, Journal of Reefs, 1970", {"authors": ("Ada Example",)}),
        (f"[{TITLE}](https://example.org/a) (Example & Sample, 1979)", {"authors": ("Example", "Sample")}),
        (
            f"**{TITLE}**. Adaline (Ada) Example, bo sample, Cy Test, Di Trial, Ed Probe. [pdf](https://a.org/b)",
            {"authors": ("Adaline (Ada) Example", "bo sample", "Cy Test", "Di Trial", "Ed Probe"), "venue": ""},
        ),
        (f"[{TITLE}](https://doi.org/10.5555/a) (Erosion & Sediment, 1979)", {"authors": ()}),
        (f"[{TITLE}](https://doi.org/10.5555/a) (Sand and Stone, 1979)", {"authors": ()}),
        (
            f"[{TITLE}](https://doi.org/10.5555/a) Ada Example, Bo Sample. 2020. After (Trial & Probe, 1979)",
            {"authors": ("Ada Example", "Bo Sample")},
        ),
        (f"**{TITLE}** doi:10.5555/a", {"doi": "10.5555/a"}),
        (f"Ada Example, *{TITLE}* (London: Reef Press, 1863).", BOOK),
        (f"{APA}\n  Reprinted in 2021.\n  - [code](https://github.com/a/b)", {"code": ("https://github.com/a/b",)}),
        ("Wet Stones (2016), A. Example et al. [pdf](https://example.org/a.pdf)", {"title": "Wet Stones"}),
    ],
)
def test_a_bullet_in_no_style_keeps_its_facts(text, expected):
    (facts,) = read(f"# List\n- {text}")
    has(facts, **{"title": TITLE} | expected)


@pytest.mark.parametrize(
    ("heading", "is_tag"),
    [
        *((subject, True) for subject in ("Reef Genome Project", "Stone tools", "Public libraries", "1914")),
        *((other, False) for other in ("Books", "Blogs", "Online courses")),
    ],
)
def test_a_reference_is_a_paper_under_any_heading(site, heading, is_tag):
    site.ok("ingest", site.dump(f"# List\n## {heading}\n- {APA}\n"), "--strict")
    assert (site.paper()["date"], site.paper()["tags"]) == ("2019", [heading] if is_tag else [])


def test_a_heading_that_may_be_a_subject_keeps_its_linked_papers():
    (facts,) = read(f"# List\n## Stone tools\n- [{TITLE}](https://www.jstor.org/stable/1)\n")
    has(facts, title=TITLE, tags=("Stone tools",))


@pytest.mark.parametrize(
    "text",
    [
        "## Books\n- Example, Shells (1651)",
        "## Water resources\n- [Counting shells](https://example.org/shells)",
        "## Blogs\n- Example A. Counting shells.",
        "## Talks\n- Counting shells [pdf](https://example.org/a.pdf)",
        "## Sand\nExample, A. Counting shells.",
    ],
)
def test_what_may_be_a_paper_is_reported_in_a_section_without_any(site, text):
    report = site.ingest(f"# List\n- {APA}\n{text}\n", name="list.md")
    assert (report["new"], [warning["line"] for warning in report["warnings"]]) == (1, [4])


@pytest.mark.parametrize("start", ["", "# List\n", "# List\n> "])
def test_a_reference_on_each_line(start):
    second = "Sample, B. (2018). Counting shells. *Shores*, 2, 1-9."
    assert [facts.date for facts in read(f"{start}{APA}\n{second}\n")] == ["2019", "2018"]


def test_a_chapter_whose_book_has_no_title():
    (facts,) = read(f"Example, A. (2020). {TITLE}. In (Reef Press, 2020).\n")
    has(facts, title=TITLE, venue="", publisher="Reef Press")


def test_a_paragraph_whose_authors_follow_its_title_does_not_cost_the_list():
    paragraph = "Counting wet shells by hand. Example A, Sample B: Shell Lett 2020. [pdf](https://example.org/a.pdf)"
    has(read(f"# List\n- {APA}\n\n{paragraph}\n")[0], title=TITLE)


def test_a_plain_bibliography(site):
    text = """References
Example, Ada, and Bo Sample. 2019. "Sorting Pebbles
    by Weight." Shell Letters 12 (3): 145-
    67.
———. 2020. Counting Shells. Lima: Reef Press.
something else
Test, Cy. 2021. Wet Stones. Lima: Reef Press.
"""
    report = site.ingest(text)
    assert [warning["line"] for warning in report["warnings"]] == [6]
    assert [(paper["title"], len(paper["authors"]), paper["pages"]) for paper in site.papers()] == [
        ("Sorting Pebbles by Weight", 2, "145-167"),
        ("Counting Shells", 2, None),
        ("Wet Stones", 1, None),
    ]


PUBMED_SUMMARY = f"""1: Example A, Sample B. {TITLE}. Shell Lett. 2020 Feb
20;38(8):727-733. doi:
10.5555/peb.1. Epub 2020 Jan 24. Erratum in: Shell Lett. 2021;39(1):5. PMID:
31000001; PMCID: PMC1.

2: Test C. Counting shells. Shores. 2019;5:e12.
PMID: 31000002.
"""
PUBMED_ABSTRACTS = f"""1. Shell Lett. 2020 Feb 20;38(8):727-733. doi: 10.5555/peb.1. Epub 2020
Jan 24.

{TITLE}.

[Article in French]

Example A(1), Sample B(1)(2).

Author information:
(1)Shore University.

Comment in
    Shell Lett. 2021;39(1):5.

We weigh
pebbles.

Copyright © 2020 Reef Press.

DOI: 10.5555/peb.1
PMID: 31000001 [Indexed for MEDLINE]

Conflict of interest statement: None.


2. Shores. 2019;5:e12.

Counting shells.

Test C.

PMID: 31000002
"""


@pytest.mark.parametrize(("text", "abstract"), [(PUBMED_SUMMARY, ""), (PUBMED_ABSTRACTS, "We weigh pebbles.")])
def test_pubmeds_text_files(text, abstract):
    first, second = read(text)
    has(first, title=TITLE, authors=("A Example", "B Sample"), date="2020-02-20", abstract=abstract)
    has(first, venue="Shell Lett", volume="38", issue="8", pages="727-733", doi="10.5555/peb.1", pmid="31000001")
    has(second, title="Counting shells", authors=("C Test",), pages="e12", pmid="31000002")


def test_pubmeds_abstracts_cut_off(site):
    report = site.ingest(PUBMED_ABSTRACTS.removesuffix("PMID: 31000002\n"))
    assert (report["read"], report["skipped"]) == (1, 1)


@pytest.mark.parametrize("doi", [SICI, "10.5555/0012-9658(2001)082[0290:SP]2.0.CO;2"])
def test_a_doi_made_of_a_sici_is_listed_whole(doi):
    assert [facts.doi for facts in read(f"10.5555/a;{doi}\n")] == ["10.5555/a", doi.lower()]
