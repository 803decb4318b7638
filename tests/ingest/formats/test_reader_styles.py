"""The many ways in which people and databases write one paper down."""

import json

import pytest

from tests.support import CORAL, PREFILL
from tests.support.internals import read
from tests.support.layouts import daily, entry

TITLE, URL = "Tidal Clocks of the Deep Reef", "https://arxiv.org/abs/2503.10000"
BOTH = ("Ada Example", "Bo Sample")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"- Ada Example and Bo Sample. 2019. [{TITLE}]({URL}). In NAACL.", {"authors": BOTH, "date": "2019"}),
        (f'- A. Example, B. Sample, "{TITLE}," in Reefs, 2017. [pdf]({URL})', {"authors": ("A. Example", "B. Sample")}),
        (f"- Ada Example, Bo Sample. {TITLE}. NeurIPS 2020. [paper]({URL})", {"authors": BOTH, "date": "2020"}),
        (f"- Ada Example, Bo Sample: {TITLE}. ICCV 2017 [paper]({URL})", {"authors": BOTH, "venue": "ICCV"}),
        (f"- Example, A., & Sample, B. (2018). {TITLE}. [pdf]({URL})", {"date": "2018"}),
        (f"- {TITLE} (2016), A. Example et al. [[pdf]]({URL})", {"authors": ("A. Example",), "date": "2016"}),
        (f"- **ICLR 2021** {TITLE} [paper]({URL})", {"date": "2021"}),
        (f"- **Example University**. {TITLE}. [paper]({URL})", {"authors": ()}),
        (f"- [{TITLE}]({URL}) - UC Somewhere, Example University", {"authors": ()}),
        (
            f"1. :fire: **[ACL'24]** {TITLE} [[Paper]({URL})] [[Code](https://github.com/a/b)]",
            {"code": ("https://github.com/a/b",)},
        ),
        (f"- **{TITLE}**\n  - Authors: Ada Example, Bo Sample\n  - [Paper]({URL})", {"authors": BOTH}),
        (f"- **TiDe** - {TITLE} ([arxiv]({URL}))", {"title": TITLE}),
        (f"- **TiDe**, TiDe: {TITLE}, arXiv, 2023. [[Paper]({URL})]", {"title": f"TiDe: {TITLE}"}),
        (f"- Ada Example, Bo Sample:\n  [{TITLE}]({URL})", {"authors": BOTH}),
        (f"- Findings of WMT 2023 [paper]({URL})", {"title": "Findings of WMT 2023"}),
        (f"# List\n### {TITLE}\n- Paper: {URL}\n- Code: https://github.com/a/b", {"code": ("https://github.com/a/b",)}),
        (f"# List\n### [{TITLE}]({URL})\nAda Example, Bo Sample", {"authors": BOTH}),
        (
            f"# List\n**{TITLE}** \\\n*Ada Example, Bo Sample* \\\nICLR 2021. [[Paper]({URL})]",
            {"authors": BOTH, "date": "2021"},
        ),
        (f"# List\n## Videos\n- [{TITLE}]({URL})\n- [A Talk on Reefs](https://example.org/a.pdf)", {}),
        (
            f"| Date | Title | Authors | PDF |\n|-|--|--|--|\n|**2025-03-14**|**{TITLE}**|Ada"
            f" Example et.al.|[2503.10000]({URL})|",
            {"authors": BOTH[:1]},
        ),
    ],
)
def test_markdown(text, expected):
    (facts,) = read(text)
    expected = {"title": TITLE, "arxiv": "2503.10000"} | expected
    assert {key: getattr(facts, key) for key in expected} == expected


OPENALEX = {
    "title": TITLE,
    "authorships": [{"author": {"display_name": name}} for name in BOTH],
    "abstract_inverted_index": {"rise": [1], "Tides": [0]},
    "primary_location": {"source": {"display_name": "Reefs"}},
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"PT\tAU\tTI\tPY\tPD\tDA\nJ\tExample, A\t{TITLE}\t2021\tMAR 15\t2024-05-01\n", {"date": "2021-03-15"}),
        (f"TY  - JOUR\nTI  - {TITLE}\nPY  - 2018\nDA  - 2024/05/01\nER  -\n", {"date": "2018"}),
        (
            f'Title,Authors\n{TITLE},"Example A, Sample BC; Reef Group."\n',
            {"authors": ("A Example", "BC Sample", "Reef Group")},
        ),
        (f"@article{{a, title={{{TITLE}}} author={{family=Example, given=Ada}}}}", {"authors": BOTH[:1]}),
        (f"@article{{a, title={{{TITLE}}}}}\n@article{{, title={{No Key}}}}", {"venue": ""}),
        (json.dumps({"results": [OPENALEX]}), {"authors": BOTH, "abstract": "Tides rise", "venue": "Reefs"}),
    ],
)
def test_databases(text, expected):
    facts = read(text)[0]
    assert {key: getattr(facts, key) for key in ("title", *expected)} == {"title": TITLE} | expected


@pytest.mark.parametrize(
    "abstract",
    [
        f"{PREFILL['abstract']}\nCode: https://github.com/a/b",
        f"{PREFILL['abstract']}\n\n1. It is fast\n\n2. It is small",
        "We present a disk that is quick. Code is at https://github.com/a/c",
    ],
)
def test_what_follows_an_abstract_is_no_paper(abstract):
    found = read(daily(entry(PREFILL | {"abstract": abstract}), entry(CORAL)).replace("byAK", "by\nAK"))
    assert [(facts.title, facts.author_count) for facts in found] == [(PREFILL["title"], 4), (CORAL["title"], 4)]


def test_a_copy_cut_in_an_abstract_loses_only_that_entry(site):
    report = site.ingest(daily(entry(PREFILL), entry(CORAL, ""))[:-30].rstrip())
    assert (report["read"], report["skipped"]) == (1, 1)


@pytest.mark.parametrize(
    "text",
    [
        f'```json\n{{"title": "{TITLE}", "arxiv": "2503.10000",}}\n```\n',
        f'title,arxiv\n\x1b[32m{TITLE}\x1b[0m,"2,503.1"\n',
        f"-\xa0[{TITLE}]({URL})\n",
        f"TY  – JOUR\nTI  – {TITLE}\nUR  – {URL}\n",
    ],
)
def test_what_copying_and_typing_leave_behind(text):
    assert [(facts.title, facts.arxiv) for facts in read(text)] == [(TITLE, "2503.10000")]


def test_commas_in_an_abstract_make_no_header():
    abstract = f"{PREFILL['abstract']} We index by size, title, author, shape, colour, and weight."
    assert [facts.abstract for facts in read(daily(entry(PREFILL | {"abstract": abstract})))] == [abstract]
