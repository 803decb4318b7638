"""Small inputs on which importers fail, and the neighbours of each."""

import json

import pytest

from tests.support import SHARED, shared_json

_FILE = SHARED / "cases/imports.json"
NAMES = [case["case"] for case in json.loads(_FILE.read_text("utf-8"))] if _FILE.exists() else ["all"]


@pytest.mark.parametrize("name", NAMES)
def test_the_shared_cases(site, name):
    (case,) = (case for case in shared_json("cases/imports.json") if case["case"] == name)
    files = [site.dump(text, file) for file, text in case["files"].items()]
    if not case["papers"]:
        assert site.refused("ingest", *files)
        return
    report = site.ok("ingest", *files, "--json").json
    papers = site.papers()
    assert len(papers) == len(case["papers"])
    assert [{key: paper[key] for key in one} for paper, one in zip(papers, case["papers"], strict=True)] == case[
        "papers"
    ]
    assert report["warnings"] or not case.get("warns")


def ris(*lines):
    return "".join(f"{line}\n" for line in ("TY  - JOUR", "TI  - Sorting Pebbles by Weight", *lines, "ER  - "))


@pytest.mark.parametrize(
    ("lines", "field", "value"),
    [
        (["UR  - https://link.springer.com/content/pdf/10.1007%2Fs1-2.pdf"], "doi", "10.1007/s1-2"),
        (["UR  - https://iopscience.iop.org/article/10.1088/1361-6560/ab1/meta"], "doi", "10.1088/1361-6560/ab1"),
        (["UR  - https://academic.oup.com/nar/article/doi/10.1093/nar/gkab1/6123456"], "doi", "10.1093/nar/gkab1"),
        (["UR  - https://dl.acm.org/doi/pdf/10.1145/1.2?download=true"], "doi", "10.1145/1.2"),
        (["UR  - https://www.biorxiv.org/content/10.1101/2020.01.02.3v2.full"], "doi", "10.1101/2020.01.02.3"),
        (["UR  - https://dl.acm.org/doi/10.5555/1.2"], "doi", None),
        (["UR  - https://example.org/doi/10.1000/a", "UR  - https://example.org/doi/10.1000/b"], "doi", None),
        (["DO  - 10.1000/own", "UR  - https://example.org/doi/10.1000/other"], "doi", "10.1000/own"),
        (["DO  - https://doi.org/10.1000/really/full"], "doi", "10.1000/really/full"),
        (["UR  - https://arxiv.org/ftp/physics/papers/0601/0601001.pdf"], "arxiv", "physics/0601001"),
        (["UR  - https://arxiv.org/abs/hep-th/9901001"], "date", "1999-01"),
        (["UR  - https://arxiv.org/abs/2303.00001", "PY  - 2024"], "date", "2024"),
        (["UR  - https://github.com/example/reading/raw/main/a.PDF?raw=true"], "code", []),
        (["UR  - https://github.com/example/to.pdf"], "code", ["https://github.com/example/to.pdf"]),
        (["AB  - **Abstract:** We weigh pebbles."], "abstract", "We weigh pebbles."),
        (["AB  - 摘要：我们称量卵石。"], "abstract", "我们称量卵石。"),
        (["AB  - Abstract algebra sorts pebbles."], "abstract", "Abstract algebra sorts pebbles."),
        (["SP  - S93", "EP  - 9"], "pages", "S93-S99"),
        (["SP  - 45", "EP  - 2"], "pages", "45-2"),
        (["AU  - A. Example, B. Sample"], "authors", ["A. Example", "B. Sample"]),
        (["AU  - Ada Example, Ben Sample and Cy Tester"], "authors", ["Ada Example", "Ben Sample", "Cy Tester"]),
        (["AU  - García Example, Ada Maria"], "authors", ["Ada Maria García Example"]),
    ],
)
def test_what_all_formats_share(site, lines, field, value):
    assert site.read(ris(*lines))[0][field] == value


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("Lee, Kim, Cho, Han, and van Park", ["Lee", "Kim", "Cho", "Han", "van Park"]),
        ("Example, Ada & Sample, Ben", ["Ada Example", "Ben Sample"]),
        ("Example, A. & Sample", ["A. Example", "Sample"]),
    ],
)
def test_surnames_in_a_row(site, written, names):
    assert site.read([{"title": "Sorting Pebbles by Weight", "authors": written}])[0]["authors"] == names


def test_a_dumps_day_is_better_than_the_month_of_the_identifier(site):
    paper = {"title": "Sorting Pebbles by Weight", "arxiv": "2303.00001"}
    site.ingest([paper])
    assert site.read([paper | {"date": "2023-04-02"}])[0]["date"] == "2023-04-02"
