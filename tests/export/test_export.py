import csv
import io
import json
import shutil
import subprocess

import pybtex.database
import pytest
import rispy

from tests.support import CORAL, NODE_MODULES, PREFILL, ROUNDING, facts, need

AWKWARD = [
    PREFILL
    | {
        "authors": ["Ada van Example", "Bo Sample Jr.", "Research and Test Group"],
        "arxiv": "2503.10000",
        "date": "2025-03-14",
        "former_titles": ["Old; older", "Oldest"],
    },
    ROUNDING
    | {
        "author_count": 7,
        "organization": "R&D Lab",
        "date": "2024-02",
        "date_inferred": True,
        "upvotes": 3,
        "keywords": ["a, b", "c"],
    },
    CORAL
    | {
        "venue": "Reef Letters",
        "kind": "article",
        "volume": "4",
        "issue": "2",
        "pages": "10-20",
        "doi": "10.1234/a_b",
        "date": "2019",
        "authors": ["李明"],
    },
    {
        "title": '=HYPERLINK("x") 100% of C# & R_1 -- {a, b} ~ ^',
        "abstract": r"@misc{x, costs $5 and } then $\frac{a}{b}$ in C:\temp.",
        "authors": ["-Cy Test"],
    },
    {"arxiv": "hep-th/9901001"},
]
FORMATS = ["jsonl", "csv", "bibtex", "ris", "csl-json"]


def comparable(site):
    return sorted(
        (facts(paper, "tags") | {"topics": sorted(paper["topics"])} for paper in site.papers()),
        key=lambda paper: paper["title"],
    )


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_ingests_back_to_the_same_papers(site, new_site, format):
    site.ingest(AWKWARD)
    other, exported = new_site(), site.ok("export", "--format", format).out
    other.ingest(exported)
    assert comparable(other) == comparable(site)
    assert site.ingest(exported)["new"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
def test_the_real_papers_come_back(real_site, site, format):
    site.ingest(real_site.ok("export", "--format", format).out)
    assert comparable(site) == comparable(real_site)


def test_independent_parsers_accept_the_exports(site):
    slugs = sorted(paper["slug"] for paper in site.read(AWKWARD))
    exported = {format: site.ok("export", "--format", format).out for format in FORMATS}
    assert list(pybtex.database.parse_string(exported["bibtex"], "bibtex").entries) == slugs
    assert [record["id"] for record in rispy.loads(exported["ris"])] == slugs
    assert [item["id"] for item in json.loads(exported["csl-json"])] == slugs
    assert r"100\% of C\# \& R\_1" in exported["bibtex"]
    assert not any(
        cell.startswith(("=", "+", "-", "@")) for row in csv.reader(io.StringIO(exported["csv"])) for cell in row
    )


def test_export_of_one_topic(site):
    site.ingest(AWKWARD)
    assert (
        json.loads(site.ok("export", "--format", "jsonl", "--topic", "quantization").out)["title"] == ROUNDING["title"]
    )
    assert "quantization" in site.refused("export", "--format", "jsonl", "--topic", "quantisation")


def test_lunr_js_loads_and_queries_the_index(site):
    need(shutil.which("node") and (NODE_MODULES / "lunr").is_dir(), "Node and lunr from npm")
    script = "const index = require(process.argv[1]).Index.load(JSON.parse(require('fs').readFileSync(0, 'utf8')));"
    script += "console.log(index.search('spawned').map((hit) => hit.ref).join())"

    def found():
        index = site.ok("export", "--format", "lunr").out
        return subprocess.run(
            ["node", "-e", script, NODE_MODULES / "lunr"], input=index, capture_output=True, text=True, check=True
        ).stdout.strip()

    assert found() == ""
    site.ingest([*AWKWARD, {"title": "x𝒜y and xｚy sort differently in UTF-16"}])
    assert found() == "coral-spawning-under-moonlight"
