"""Learning that a paper was withdrawn or removed, from whichever source says so."""

import json

import pytest

from tests.support import CORAL, layouts, shared
from tests.support.stand_ins import NOON, articles, biorxiv_reply, listed, preprint_row, pubmed_records, work

pytestmark = pytest.mark.usefixtures("service")
ARTICLE = articles(1)[0]
NOTICE = "The authors have withdrawn this manuscript, since one sample was mixed up."


def from_crossref(**parts):
    return json.dumps({"message-type": "work", "message": work(ARTICLE) | parts})


@pytest.mark.parametrize(
    "dump",
    [
        biorxiv_reply([preprint_row(ARTICLE | {"type": "WITHDRAWN"})]),
        *(from_crossref(**{"updated-by": [{"type": kind, "DOI": "10.5555/n"}]}) for kind in ("withdrawal", "removal")),
        from_crossref(**{"update-to": [{"type": "withdrawal", "DOI": ARTICLE["doi"]}]}),
        pubmed_records([ARTICLE | {"title": "WITHDRAWN: Reefs at Night"}]),
        "@article{a, title={REMOVED: Reefs at Night}}",
        layouts.arxiv_api([listed(1)[0] | {"abstract": "This paper has been withdrawn by the author."}]),
        [CORAL | {"abstract": NOTICE}],
        '<html><meta name="citation_title" content="Reefs"><td class="comments">Withdrawn for a gap</td></html>',
    ],
)
def test_each_source_marks_a_withdrawn_paper(site, dump):
    (paper,) = site.read(dump)
    assert paper["withdrawn"] and not paper["retracted"]


def test_only_a_statement_about_the_paper_itself_counts(site):
    comments = {
        "9 pages. Withdrawn due to a gap in Lemma 2": True,
        "arXiv admin note: This submission has been removed by arXiv administrators": True,
        "We would like to withdraw this paper, as its data are wrong": True,
        "This paper was withdrawn from ICLR": False,
        "Withdrawn from the workshop": False,
        "Replaces the withdrawn paper arXiv:2401.00001": False,
        "v2 was withdrawn; Section 3 has been removed": False,
    }
    records = [paper | {"comments": text} for paper, text in zip(listed(len(comments)), comments, strict=True)]
    records.append({"title": "Withdrawn Children at School", "abstract": "The drug has been withdrawn by its maker."})
    records.append({"title": "Withdrawal: A Review", "abstract": "This paper is about why a drug was withdrawn."})
    assert [paper["withdrawn"] for paper in site.read(records)] == [*comments.values(), False, False]


@pytest.mark.slow
def test_the_withdrawals_in_a_real_mail_are_found(site):
    site.ok("ingest", shared("samples/arxiv-mail/cs-2026-01-23.txt"))
    found = {paper["arxiv"] for paper in site.papers() if paper["withdrawn"]}
    assert found == {"2508.01693", "2511.07603", "2512.08671", "2507.03251", "2510.17873"}


@pytest.mark.parametrize("told_by", ["arxiv", "biorxiv", "crossref"])
def test_enrich_learns_of_a_later_withdrawal(site, service, monkeypatch, told_by):
    paper = (
        listed(1)[0] if told_by == "arxiv" else ARTICLE | {"doi": "10.1101/1" if told_by == "biorxiv" else "10.5555/a"}
    )
    site.ingest([paper])
    if told_by == "arxiv":
        service.papers = [paper | {"comment": "This paper has been withdrawn by the authors"}]
    elif told_by == "biorxiv":
        gone = {"version": "2", "type": "WITHDRAWN", "title": "Gone", "abstract": NOTICE, "date": "2026-06-10"}
        service.preprints = [paper, paper | gone]
    else:
        removed = {"title": ["Removed"], "abstract": "", "author": [], "updated-by": [{"type": "removal"}]}
        service.works = [paper | {"crossref": removed}]
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 31 * 86400))
    report = site.ok("enrich", "--json").json
    assert (report["withdrawn"], report["retracted"]) == ([site.paper()["slug"]], []) and site.paper()["withdrawn"]
    assert site.paper()["abstract"] == paper["abstract"]


def test_a_notice_in_a_journal_marks_its_paper_and_not_itself(site, service):
    paper, notice = articles(2)
    site.ingest([paper])
    service.works = [notice | {"crossref": {"update-to": [{"type": "withdrawal", "DOI": paper["doi"]}]}}]
    site.ok("fetch", "--journal", "1234-5679")
    assert {one["doi"]: one["withdrawn"] for one in site.papers()} == {paper["doi"]: True, notice["doi"]: False}
