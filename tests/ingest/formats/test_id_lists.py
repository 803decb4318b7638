"""Lists of DOIs and PMIDs, whose papers wait for `enrich`."""

import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "10.5555/PEB.1\nhttps://doi.org/10.5555%2Fpeb.2\n- DOI: 10.5555/peb.3 # good",
            "10.5555/peb.1 10.5555/peb.2 10.5555/peb.3",
        ),
        ("10.5555/(SICI)1-2(199601)1:1<1::AID-P1>3.0.CO;2-X\n", "10.5555/(sici)1-2(199601)1:1<1::aid-p1>3.0.co;2-x"),
        ("31000001\n9000002\n", "31000001 9000002"),
        ("31000001, 9000002;27000003", "31000001 9000002 27000003"),
        ("PMID\n1999\n2004\n", "1999 2004"),
        (
            "PMID: 12\nhttps://pubmed.ncbi.nlm.nih.gov/31000001/\narXiv 2501.10000\n10.5555/a",
            "12 31000001 2501.10000 10.5555/a",
        ),
    ],
)
def test_identifiers_wait(site, text, expected):
    assert not site.ingest(text)["warnings"]
    assert [paper["title"].partition(":")[2] for paper in site.papers()] == expected.split()


@pytest.mark.parametrize(
    "text",
    [
        "2019\n2020\n2024\n",
        "1\n2\n3\n",
        "100001\n100002\n100003\n",
        "20240105\n20240212\n",
        "90210\n10115\n",
        "price\n250000\n315000\n410000\n",
    ],
)
def test_other_numbers_are_no_pmids(site, text):
    assert "not a dump" in site.refused("ingest", site.dump(text))


def test_a_year_among_identifiers_is_reported(site):
    report = site.ingest("10.5555/peb.1\n2024\n31000001\n")
    assert (report["new"], [warning["line"] for warning in report["warnings"]]) == (2, [2])


def test_a_json_record_may_have_nothing_but_an_identifier(site):
    papers = site.read([{"title": "Deep Wells"}, {"doi": "10.5555/a1"}, {"pmid": "12345678"}])
    assert [(paper["doi"], paper["pmid"]) for paper in papers[1:]] == [("10.5555/a1", None), (None, "12345678")]
