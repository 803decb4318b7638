"""`fetch` misses nothing, from any service, however long the gap."""

import json
import re

import pytest

from tests.support import layouts, tree
from tests.support.internals import scale_down
from tests.support.stand_ins import NOON, articles, biorxiv_reply, day, listed, pubmed_records

pytestmark = pytest.mark.usefixtures("service")
GONE = dict.fromkeys(range(1, 500), (404, {}, ""))
OPTIONS = {
    "papers": ("--arxiv", "cat:cs.LG OR cat:cs.AI"),
    "records": ("--pubmed", "reefs"),
    "preprints": ("--biorxiv", "Cell Biology"),
    "works": ("--journal", "12345679"),
}


@pytest.fixture
def go_to(monkeypatch):
    """Sets the clock to so many days after the start."""
    return lambda days: monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + days * 86400))


def stock(service, kind, days, each=2):
    """So many papers on each of these days, newest first."""
    make = listed if kind == "papers" else articles
    papers = [paper | {"date": day(days[number // each])} for number, paper in enumerate(make(len(days) * each))]
    setattr(service, kind, papers[::-1])
    return papers


def titles(papers):
    return {paper["title"] for paper in papers}


@pytest.mark.parametrize("kind", OPTIONS)
def test_a_long_gap_is_closed_slice_by_slice_by_runs_that_all_fail(site, service, go_to, kind):
    site.ok("fetch", *OPTIONS[kind])
    wanted, reached = stock(service, kind, range(1, 60)), []
    go_to(60)
    for _ in range(5):
        service.faults = dict.fromkeys(range(len(service.requests) + 5, 999), (404, {}, ""))
        status = site.run("fetch", *OPTIONS[kind]).status
        reached.append((site.content / "fetched.tsv").read_text().split("\t")[-2])
        if not status:
            break
    assert len(reached) > 1 and reached == sorted(set(reached)) and reached[-1] == day(60)
    assert titles(site.papers()) == titles(wanted) and all(len(one["sources"]) == 1 for one in site.papers())


@pytest.mark.parametrize("kind", OPTIONS)
def test_paging_keep_and_a_second_run(site, service, kind):
    papers = stock(service, kind, [-2, -1], each=120)
    report = site.ok("fetch", *OPTIONS[kind], "--keep", "coral", "--json").json
    wanted = [paper for paper in papers if re.search(r"\bcoral\b", f"{paper['title']} {paper['abstract']}", re.I)]
    assert titles(site.papers()) == titles(wanted) and report["passed_over"] == 240 - len(wanted)
    before = tree(site.content)
    assert site.ok("fetch", *OPTIONS[kind], "--keep", "coral", "--json").json["new"] == 0
    assert tree(site.content) == before


@pytest.mark.parametrize("kind", OPTIONS)
def test_a_limit_takes_the_newest_however_old(site, service, kind):
    papers = stock(service, kind, range(-900, -800), each=1)
    site.ok("fetch", *OPTIONS[kind], "--limit", "7")
    assert titles(site.papers()) == titles(papers[-7:]) and not (site.content / "fetched.tsv").exists()


def test_a_paper_that_moderation_held_is_fetched_and_the_backlog_is_not(site, service, go_to):
    papers = stock(service, "papers", range(-120, 0), each=3)
    assert site.ok("fetch", "--arxiv", "x", "--json").json["new"] == 100
    go_to(1)
    held = listed(1, seed=9, day=day(-70))[0]
    service.papers = sorted([*papers, held], key=lambda paper: paper["date"])[::-1]
    assert site.ok("fetch", "--arxiv", "x", "--json").json["titles"] == [held["title"]]


@pytest.mark.slow
def test_arxiv_is_read_beyond_the_end_of_one_search(site, service, monkeypatch):
    scale_down(monkeypatch, arxiv_results=100)
    service.most_results = 100
    papers = stock(service, "papers", range(-7, 0), each=40)
    site.ok("fetch", "--arxiv", "cat:cs.LG OR cat:cs.AI")
    assert titles(site.papers()) == titles(papers)
    assert service.requests[-1]["search_query"].startswith("(cat:cs.LG OR cat:cs.AI) AND submittedDate:[")
    stock(service, "papers", [-1], each=150)
    assert "Narrow the query" in site.run("fetch", "--arxiv", "x").err


def test_pubmed_is_read_beyond_the_end_of_one_search(site, service, monkeypatch):
    scale_down(monkeypatch, pubmed_results=99)
    service.most_results = 100
    papers = stock(service, "records", range(-7, 0), each=40)
    site.ok("fetch", "--pubmed", "reefs")
    assert titles(site.papers()) == titles(papers)
    stock(service, "records", [-1], each=150)
    assert "Narrow the query" in site.run("fetch", "--pubmed", "polyps").err


def test_pubmed_takes_a_long_query_and_names_unknown_terms(site, service):
    service.records, query = articles(2), " OR ".join(f'"réef {number}"[Title]' for number in range(99)) + " OR zzz"
    assert "does not know “zzz”" in site.ok("fetch", "--pubmed", query).err
    assert service.requests[0]["term"] == query and len(site.papers()) == 2


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("records", "<eSearchResult><ERROR>The backend failed</ERROR></eSearchResult>"),
        ("records", "<eSearchResult><Count>2</Count><IdList/></eSearchResult>"),
        ("records", "<eSearchResult><Count>50000</Count><IdList/></eSearchResult>"),
        ("preprints", json.dumps({"messages": [{"status": "database down"}], "collection": []})),
        *((kind, "<html><body>Busy</body></html>") for kind in OPTIONS),
    ],
)
def test_an_error_with_status_200_is_not_taken_for_an_empty_day(site, service, kind, body):
    setattr(service, kind, stock(service, kind, [-1]))
    service.faults = dict.fromkeys(range(1, 6), (200, {}, body))
    assert "tried 5 times" in site.refused("fetch", *OPTIONS[kind])


def test_preprints_keep_their_server_category_and_versions(site, service):
    first, revised, medical, other = (paper | {"doi": f"10.1101/{paper['pmid']}"} for paper in articles(4))
    service.preprints = [
        first | {"date": day(-3)},
        first | {"version": "2", "title": "A Better Title", "date": day(-1)},
        revised | {"version": "3"},
        medical | {"server": "medrxiv", "category": "epidemiology"},
        other | {"category": "ecology"},
    ]
    site.append("content/site.yml", "sources:\n  biorxiv_categories: cell biology\n  medrxiv_categories: [all]\n")
    site.ok("fetch")
    found = {paper["title"]: (paper["venue"], paper["date"], paper["replacement"]) for paper in site.papers()}
    assert found == {
        "A Better Title": ("bioRxiv", day(-3), False),
        revised["title"]: ("bioRxiv", day(-1), True),
        medical["title"]: ("medRxiv", day(-1), False),
    }
    assert site.papers()[0]["authors"] == ["A. Example", "B. Sample"]


def test_a_journal_brings_retractions_but_no_issues(site, service, go_to):
    paper, notice, issue = articles(3, day=day(-300))
    service.works = [paper]
    site.ok("fetch", "--journal", "1234-5679")
    updates = [{"type": "retraction", "DOI": doi} for doi in (paper["doi"].upper(), "10.5555/not-ours")]
    service.works += [
        notice | {"date": day(2), "crossref": {"update-to": updates}},
        issue | {"date": day(2), "crossref": {"type": "journal-issue", "title": []}},
    ]
    go_to(2)
    site.ok("fetch", "--journal", "1234-5679")
    assert {one["title"]: one["retracted"] for one in site.papers()} == {paper["title"]: True, notice["title"]: False}
    assert "no paper with the ISSN" in site.ok("fetch", "--journal", "0000-000x").err
    assert site.run("fetch", "--journal", "Nature").status == 2


@pytest.mark.parametrize(
    ("kind", "variables", "headers", "gap"),
    [
        ("records", {}, {}, 1 / 3),
        ("records", {"NCBI_API_KEY": "k3y"}, {}, 1 / 10),
        ("preprints", {}, {}, 1),
        ("works", {}, {"x-rate-limit-limit": 50, "x-rate-limit-interval": "1s"}, 1),
        ("works", {"PAPERSHELF_CONTACT_EMAIL": "a@example.org"}, {}, 1 / 3),
        ("works", {}, {"x-rate-limit-limit": 2, "x-rate-limit-interval": "10s"}, 5),
    ],
)
def test_each_service_is_asked_at_its_rate(site, service, monkeypatch, kind, variables, headers, gap):
    monkeypatch.setattr("time.monotonic", lambda: 0)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    stock(service, kind, [-1], each=40)
    service.reply_headers = headers
    site.ok("fetch", *OPTIONS[kind])
    assert len(service.waits) == len(service.requests) - 1 > 0
    assert all(gap <= wait <= 1.15 * gap for wait in service.waits)


def test_a_source_that_fails_for_three_days_fails_the_check(site, service, go_to):
    site.append("content/site.yml", f"sources:\n  feeds: [{service.url}/rss]\n")
    service.faults, statuses = GONE, []
    site.refused("fetch")
    for number in (0, 0, 1, 2):
        go_to(number)
        site.run("fetch", "--remember-failures")
        statuses.append(site.run("sources").status)
    assert statuses == [0, 0, 0, 1] and "/rss has failed on 3 days in a row" in site.run("sources").err
    service.faults = {}
    site.ok("fetch")
    assert site.ok("sources", "--json").json["sources"][0]["days_failed"] == 0


def test_a_failure_three_days_after_the_last_success_fails_the_check(site, service, go_to):
    site.append("content/site.yml", "sources:\n  arxiv_categories: [cs.LG]\n")
    site.ok("fetch")
    go_to(3)
    site.ok("sources")
    service.faults = GONE
    site.run("fetch", "--remember-failures")
    assert f"has failed since {day(0)}" in site.refused("sources")


def test_feeds_that_differ_only_in_their_parameters_fail_apart(site, service, go_to):
    site.append("content/site.yml", f"sources:\n  feeds: ['{service.url}/rss?j=a', '{service.url}/rss?j=b']\n")
    service.faults = dict.fromkeys((2, 4, 6), (404, {}, ""))
    for number in range(3):
        go_to(number)
        site.run("fetch", "--remember-failures")
    assert [one["days_failed"] for one in site.run("sources", "--json").json["sources"]] == [0, 3]


@pytest.mark.parametrize(
    ("kind", "empty", "request_number"),
    [("papers", layouts.arxiv_api([], 0), 2), ("records", "<PubmedArticleSet></PubmedArticleSet>", 2)],
)
def test_a_false_empty_reply_loses_no_slice(site, service, go_to, kind, empty, request_number):
    site.ok("fetch", *OPTIONS[kind])
    wanted = stock(service, kind, range(1, 40), each=1)
    service.faults = {len(service.requests) + request_number: (200, {}, empty)}
    go_to(40)
    site.ok("fetch", *OPTIONS[kind])
    assert titles(site.papers()) == titles(wanted)


def test_a_trial_with_another_rule_does_not_count_as_catching_up(site, service, go_to):
    site.append("content/site.yml", "sources:\n  journals: [1234-5679]\n")
    site.ok("fetch")
    wanted = stock(service, "works", range(1, 40), each=1)
    go_to(40)
    assert site.ok("fetch", "--journal", "1234-5679", "--keep", "nothing", "--json").json["passed_over"] == 39
    site.ok("fetch")
    assert titles(site.papers()) == titles(wanted)


def test_a_notice_in_pubmed_marks_its_paper(site, service):
    paper, notice = service.records = articles(2)
    site.ingest([{"title": paper["title"], "pmid": paper["pmid"]}])
    target = f'<CommentsCorrections RefType="RetractionOf"><PMID>{paper["pmid"]}</PMID></CommentsCorrections>'
    record = pubmed_records([notice]).replace(
        "</Article>", f"</Article><CommentsCorrectionsList>{target}</CommentsCorrectionsList>"
    )
    service.records, service.faults = [notice], {2: (200, {}, record)}
    site.ok("fetch", "--pubmed", "x", "--limit", "1")
    assert {one["pmid"]: one["retracted"] for one in site.papers()} == {paper["pmid"]: True, notice["pmid"]: False}


@pytest.mark.parametrize("numbers", [[1], [1, 2], [2], [3], [2, 3, 4], [2, 4]])
@pytest.mark.parametrize("count", [60, 70])
def test_a_false_empty_page_does_not_end_a_biorxiv_listing(site, service, numbers, count):
    wanted = stock(service, "preprints", [-1], each=count)
    service.faults = dict.fromkeys(numbers, (200, {}, biorxiv_reply([])))
    site.ok("fetch", "--biorxiv", "all")
    assert titles(site.papers()) == titles(wanted)


def test_a_biorxiv_listing_that_stays_empty_midway_is_no_success(site, service):
    stock(service, "preprints", [-1], each=70)
    service.faults = dict.fromkeys(range(2, 99), (200, {}, biorxiv_reply([])))
    assert site.run("fetch", "--biorxiv", "all").status == 1
    assert len(site.papers()) == 30 and not (site.content / "fetched.tsv").exists()


@pytest.mark.parametrize("options", [(), ("--limit", "5")])
def test_a_mistyped_biorxiv_category_takes_nothing(site, service, options):
    stock(service, "preprints", [-1], each=70)
    message = site.refused("fetch", "--biorxiv", "cell_biolgy", *options)
    assert "no category “cell_biolgy”" in message and "`cell_biology`" in message and len(service.requests) == 1


@pytest.mark.parametrize(("name", "wanted"), [("cs", "cs.LG"), ("cs.lg", "cs.LG"), ("math", "math.CO"), ("cs.ZZ",) * 2])
def test_an_arxiv_category_is_found_as_people_write_it(site, service, name, wanted):
    categories = [wanted, "math-ph", "stat.ML"]
    service.papers = [one | {"category": category} for one, category in zip(listed(3), categories, strict=True)]
    site.append("content/site.yml", f"sources:\n  arxiv_categories: [{name}]\n")
    site.ok("fetch")
    assert site.paper()["title"] == service.papers[0]["title"]


@pytest.mark.parametrize("query", ["cat:cs.LGG", "cat:cs.AI OR cat:cs.LGG", "ti:x AND cat:(cs.LGG OR stat)"])
def test_a_mistyped_arxiv_category_is_an_error(site, service, query):
    service.papers = listed(2)
    message = site.refused("fetch", "--arxiv", query)
    assert "no category “cs.LGG”" in message and "Did you mean `cs.LG`?" in message


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("au:del_example", 'au:"del example"'),
        ("ti:x AND (au:del_example OR au:(van_sample))", 'ti:x AND (au:"del example" OR (au:"van sample"))'),
        ("coral reefs", "(coral AND reefs)"),
        ("cat:cs.LG (reef OR kelp)", "cat:cs.LG AND (reef OR kelp)"),
        ("(cat:cs.LG OR cat:cs.CV) kelp", "(cat:cs.LG OR cat:cs.CV) AND kelp"),
        ("ti:coral reefs or abs:“deep sea”", '(ti:coral AND ti:reefs) OR abs:"deep sea"'),
        ("cat:astro-ph dust", "cat:astro-ph* AND dust"),
        ("cs.LG stat.ML", "(cat:cs.LG OR cat:stat.ML)"),
        ("ti:(coral reefs)", "(ti:coral ti:reefs)"),
        ('abs:"cat:cs and a_b" ANDNOT submittedDate:[2020 TO 2021]',) * 2,
    ],
)
def test_an_arxiv_query_means_the_same_in_every_slice(site, service, go_to, typed, sent):
    site.ok("fetch", "--arxiv", typed)
    go_to(20)
    site.ok("fetch", "--arxiv", typed)
    searches = {re.sub(r"^\((.*)\) AND submittedDate:\[1991.*", r"\1", one["search_query"]) for one in service.requests}
    assert searches == {sent} and f"arXiv {typed}\t" in (site.content / "fetched.tsv").read_text()


@pytest.mark.parametrize("held_for", [60, 200])
@pytest.mark.parametrize("has_a_later_one", [False, True])
def test_a_held_paper_is_fetched_whatever_else_its_query_has(site, service, go_to, held_for, has_a_later_one):
    papers = stock(service, "papers", range(-220, -20), each=3)
    for number, paper in enumerate(papers):
        paper["arxiv"] = f"{paper['date'][2:7].replace('-', '')}.{number:05}"
    site.ok("fetch", "--arxiv", "x")
    go_to(1)
    held, later = listed(2, seed=9)
    new = [held | {"arxiv": "2605.20000", "date": day(-held_for)}]
    new += [later | {"arxiv": "2605.20001", "date": day(0)}] * has_a_later_one
    service.papers = sorted([*papers, *new], key=lambda paper: paper["date"])[::-1]
    assert set(site.ok("fetch", "--arxiv", "x", "--json").json["titles"]) == titles(new)


def test_a_false_empty_first_reply_of_arxiv_loses_nothing(site, service, go_to):
    site.ok("fetch", "--arxiv", "x")
    wanted = stock(service, "papers", range(1, 12), each=1)
    service.faults = {len(service.requests) + 1: (200, {}, layouts.arxiv_api([], 0))}
    go_to(12)
    site.ok("fetch", "--arxiv", "x")
    assert titles(site.papers()) == titles(wanted)


def test_a_record_that_pubmed_indexes_late_is_fetched(site, service, go_to):
    site.ok("fetch", "--pubmed", "reefs[MeSH]")
    late, _long_indexed = service.records = articles(2, day=day(-100))
    late["indexed"] = day(1)
    go_to(2)
    site.ok("fetch", "--pubmed", "reefs[MeSH]")
    assert site.paper()["title"] == late["title"]
