"""`fetch` and `enrich`, only ever against a server of our own that plays the services."""

import gzip
import json
import shutil
import ssl
import subprocess
import sys
import time

import pytest

from tests.support import CORAL, MB, PREFILL, ROUNDING, layouts, need, tree
from tests.support.internals import add_sources, scale_down
from tests.support.stand_ins import NOON, PEOPLE, Service, day, listed

pytestmark = pytest.mark.usefixtures("service")


def test_fetch_pages_by_what_arrived_and_keeps_the_pace(site, service):
    service.papers = listed(200)
    assert site.ok("fetch", "--arxiv", "cat:cs.LG", "--limit", "150", "--json").json["new"] == 150
    assert [request["start"] for request in service.requests] == ["0", "70", "140"]
    assert len(service.waits) == 2 and all(2 < wait <= 3 for wait in service.waits)
    before = tree(site.content)
    assert (
        site.ok("fetch", "--arxiv", "cat:cs.LG", "--limit", "150", "--json").json["seen"] == 150
        and tree(site.content) == before
    )


@pytest.mark.parametrize(
    ("fault", "wait"),
    [
        ((429, {}, ""), 3),
        ((429, {"Retry-After": 40}, ""), 40),
        ((429, {"RateLimit": '"api";r=0;t=55'}, ""), 55),
        ((429, {"Retry-After": "soon"}, ""), 3),
        ((502, {"RateLimit": '"api";r=9;t=55'}, ""), 3),
        ((408, {}, ""), 3),
        ((503, {}, "busy"), 3),
        ((200, {}, layouts.arxiv_api([], 100)), 3),
        ((200, {}, layouts.arxiv_api([], 0)), 3),
        ((200, {}, layouts.arxiv_api(listed(3))[:-300]), 3),
        ((200, {"Content-Length": 9999}, "<feed>"), 3),
        (None, 3),
    ],
)
def test_a_passing_failure_is_retried(site, service, monkeypatch, fault, wait):
    scale_down(monkeypatch, silence_seconds=1.0)
    service.papers, service.faults = listed(100), {2: fault}
    result = site.ok("fetch", "--arxiv", "all:x", "--limit", "100", "--json")
    assert result.json["papers"] == 100 and wait in service.waits and f"trying again in {wait} s" in result.err


BUSY, CUT, MOVED = (502, {}, ""), (200, {"Content-Length": 9999}, "<feed>"), (302, {"Location": "/moved"}, "")


@pytest.mark.parametrize(
    ("replies", "cause", "waits"),
    [
        ([BUSY] * 5, "HTTP status 502 (tried 5 times)", [3, 3, 4, 8]),
        ([(503, {}, "")] * 6, "503 (tried 6 times)", [3, 6, 12, 24, 48]),
        ([BUSY, CUT, BUSY, (200, {}, "Hello"), CUT], "(tried 5 times)", [3, 3, 4, 8]),
        ([BUSY, BUSY, MOVED, CUT, BUSY, BUSY], "(tried 5 times)", [3, 3, 3, 4, 8]),
        ([None, BUSY, None, None], "timed out (tried 4 times)", [3, 3, 4]),
        ([(429, {"Retry-After": 331}, "")], "429 (tried 1 time)", []),
        ([(429, {"Retry-After": "Fri, 31 Dec 2100 23:59:59 GMT"}, "")], "429 (tried 1 time)", []),
        ([MOVED] * 6, "More than 5 redirects", [3] * 5),
    ],
)
def test_all_failures_share_one_budget(site, service, monkeypatch, replies, cause, waits):
    scale_down(monkeypatch, silence_seconds=0.5)
    service.faults = dict(enumerate(replies, 1))
    assert cause in site.refused("fetch", "--arxiv", "all:x")
    assert (len(service.requests), service.waits) == (len(replies), waits)


def test_each_try_may_follow_five_redirects(site, service):
    service.papers, service.faults = listed(2), dict(enumerate([*[MOVED] * 5, CUT, *[MOVED] * 5], 1))
    assert site.ok("fetch", "--feed", f"{service.url}/rss", "--json").json["new"] == 2


@pytest.mark.parametrize("status", [302, 503])
def test_the_body_of_a_redirect_or_a_failure_is_not_waited_for(site, service, status):
    service.papers = listed(2)
    service.faults = {1: (status, {"Location": "/moved", "Content-Length": 9999, "X-Stall": "yes"}, "x")}
    start = time.monotonic()
    site.ok("fetch", "--feed", f"{service.url}/rss")
    assert time.monotonic() - start < 5


def test_a_slow_reply_counts_as_a_time_out(site, service, monkeypatch):
    scale_down(monkeypatch, reply_seconds=-1)
    assert "too slow (tried 3 times)" in site.refused("fetch", "--arxiv", "all:x")


def test_the_proxy_is_chosen_anew_after_a_redirect(site, service, monkeypatch):
    """Our server is also the proxy, and `localhost` plays a host that lies behind it."""
    scale_down(monkeypatch, hosts_without_proxy=("127.0.0.1",))
    monkeypatch.setenv("http_proxy", service.url)
    monkeypatch.setenv("no_proxy", "")
    behind = f"{service.url.replace('127.0.0.1', 'localhost')}/behind"
    service.papers = listed(2)
    service.faults = {1: (302, {"Location": behind}, ""), 2: (302, {"Location": f"{service.url}/back"}, "")}
    site.ok("fetch", "--feed", f"{service.url}/rss")
    assert service.targets == ["/rss", behind, "/back"]


def test_a_service_that_throttles_for_minutes_is_waited_for_and_then_left_alone(site, service):
    service.papers, service.faults = listed(1), dict.fromkeys(range(1, 8), (406, {}, ""))
    assert site.ok("fetch", "--arxiv", "a", "--json").json["new"] == 1 and sum(service.waits) > 300
    service.faults = dict.fromkeys(range(99), (429, {}, ""))
    assert "cat:cs.AI failed: arXiv is turning requests away" in site.refused(
        "fetch", "--arxiv", "a", "--arxiv", "cat:cs.AI"
    )
    assert len(service.requests) == 8 + 8


def test_a_feed_that_answers_406_is_not_asked_again(site, service):
    service.faults = {1: (406, {}, "")}
    assert "406" in site.refused("fetch", "--feed", f"{service.url}/rss") and not service.waits


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((500, {}, ""), "tried 5 times"),
        ((404, {}, ""), "404"),
        ((400, {}, "<feed><entry><summary>start &lt; 0</summary></entry></feed>"), "400 (start < 0)"),
        ((302, {"Location": "file:///no/such/file"}, ""), "Only http"),
        ((200, {}, "<feed>" + " " * 2 * MB), "size limit"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 2 * MB, mtime=0)), "size limit"),
        (
            (200, {}, "<feed><entry><id>http://arxiv.org/api/errors#x</id><summary>bad query</summary></entry></feed>"),
            "bad query",
        ),
    ],
)
def test_a_failed_source_keeps_its_good_pages_and_spares_the_others(site, service, monkeypatch, fault, cause):
    scale_down(monkeypatch, reply_bytes=MB)
    service.papers, service.days = listed(100), {"2025-03-14": listed(3, seed=1)}
    service.faults = dict.fromkeys(range(2, 7 if fault[0] == 500 else 3), fault)
    result = site.run("fetch", "--arxiv", "all:x", "--hf-date", "2025-03-14", "--limit", "100")
    assert result.status == 1 and cause in result.err and len(site.papers()) == 70 + 3


def test_fetch_catches_up_since_its_last_success(site, service, monkeypatch):
    site.append("content/site.yml", "sources:\n  arxiv_categories: [cs.LG]\n  hf_daily: true\n")
    service.days = {day(ahead): listed(1, seed=ahead + 1) for ahead in range(4)}
    assert site.ok("fetch", "--json").json["papers"] == 1
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 20 * 86400))
    service.papers = [*listed(110, seed=8, day="2026-05-30"), *listed(200, seed=7, day="2026-04-01")]
    service.faults = dict.fromkeys(range(500), (503, {}, ""))
    site.refused("fetch")
    service.faults = {}
    assert site.ok("fetch", "--json").json["papers"] == 4 + 110


def test_feeds_and_searches(site, service):
    service.papers = listed(2)
    report = site.ok("fetch", "--feed", f"{service.url}/rss?token=secret", "--hf-search", "reefs", "--json").json
    assert (report["read"], report["papers"]) == (4, 2) and not any(
        b"secret" in data for data in tree(site.content).values()
    )


def test_each_value_of_a_setting_is_a_source_with_its_own_name(site, service):
    service.papers, service.days = listed(1), {day(0): listed(1, seed=1)}
    site.append("content/site.yml", f"sources:\n  feeds: {service.url}/a,b?key=1\n  hf_searches: reefs, corals\n")
    site.append("content/site.yml", "  hf_daily: yes\n  arxiv_categories: cs.AI, cs.LG\n")
    names = [file["file"] for file in site.ok("fetch", "--json").json["files"]]
    catching_up = ["arXiv cat:cs.AI", "arXiv cat:cs.LG", "Hugging Face Daily Papers"]
    assert names == [*catching_up, "Hugging Face search reefs, corals", f"{service.url.removeprefix('http://')}/a,b"]
    rows = (site.content / "fetched.tsv").read_text().splitlines()[1:]
    assert rows == [f"{name}\t2026-05-29\t1" for name in sorted(catching_up)]


@pytest.mark.parametrize("command", ["build", "check", "review", "init", "enrich", "fetch --hf-search reefs"])
def test_a_mistake_under_sources_is_refused_by_file_and_line(site, command):
    mistakes = {"hf_dayly: true": "`hf_daily`?", "hf_daily: often": "`true` or `false`", "feeds: [x]": "not an http"}
    for line, cause in mistakes.items():
        site.write("content/site.yml", f"sources:\n  arxiv_categories: [cs.LG]\n  {line}\n")
        message = site.refused(*command.split())
        assert "content/site.yml:3" in message and cause in message


@pytest.mark.parametrize(("command", "unwanted"), [("build", ["urllib3"]), ("fetch --help", ["urllib3", "yaml"])])
def test_knowing_the_sources_loads_nothing_heavy(site, command, unwanted):
    site.append("content/site.yml", "sources:\n  hf_daily: true\n")
    python = [sys.executable, "-X", "importtime", "-m", "site_builder", "-C", site.root]
    trace = subprocess.run([*python, *command.split()], capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition(" ")[2] for line in trace.splitlines()}
    assert any(".sources." in name for name in imported) and imported.isdisjoint(unwanted)


REEF_SOURCE = """
from site_builder.ingest.sources._base import Candidates, ListSetting, Lookup, Option, Query, Service, Source

SERVICE = Service("Reef Index", gap=7, variable="PAPERSHELF_REEF_URL")


def shelf(name):
    def fetch(client, wanted):
        yield client.page(SERVICE, SERVICE.url("/search", {"shelf": name, "since": wanted.since}), "json")

    return Query(f"Reef Index {name}", fetch, catches_up=True)


def check(name):
    if not name.isalpha():
        raise ValueError(f"{name} is no shelf")


def by_doi(client, papers):
    return Candidates(client.page(SERVICE, SERVICE.url("/search", {"doi": papers[0].doi}), "json").entries)


def by_title(client, papers):
    return Candidates(client.page(SERVICE, SERVICE.url("/search", {"title": papers[0].title}), "json").entries)


SOURCE = Source(
    SERVICE,
    settings=[ListSetting("reef_shelves", shelf, check)],
    options=[Option("--reef-shelf", "NAME", "A shelf of the Reef Index.", shelf, check)],
    lookups=[Lookup("doi", 1, by_doi, "json"), Lookup("title", 1, by_title, "json")],
)
"""


@pytest.fixture
def reef_index(service, monkeypatch, tmp_path_factory):
    """A made-up source, added as one file."""
    folder = tmp_path_factory.mktemp("sources")
    (folder / "reef_index.py").write_text(REEF_SOURCE)
    add_sources(monkeypatch, folder)
    monkeypatch.setenv("PAPERSHELF_REEF_URL", service.url)


def test_one_file_gives_a_source_its_option_setting_pace_and_catching_up(site, service, reef_index):
    service.papers = listed(2)
    assert "A shelf of the Reef Index." in site.ok("fetch", "--help").out
    assert site.run("fetch", "--reef-shelf", "42").status == 2
    assert site.ok("fetch", "--reef-shelf", "polyps", "--json").json["new"] == 2
    site.write("content/site.yml", "sources:\n  reef_shelves: [polyps, algae]\n")
    site.ok("fetch")
    assert service.requests[1:] == [{"shelf": "polyps", "since": "2026-05-29"}, {"shelf": "algae"}]
    assert service.waits == [pytest.approx(7, abs=1)]
    site.write("content/site.yml", "sources:\n  reef_shelves: [42]\n")
    assert "content/site.yml:2: 42 is no shelf" in site.refused("build")


def test_enrich_asks_by_identifier_first_and_then_each_source_in_turn(site, service, reef_index):
    coral = CORAL | {"doi": "10.1234/coral"}
    site.ingest([coral, PREFILL])
    complete = PEOPLE | {"date": "2025-03-14"}
    replies = [json.dumps([coral | complete]), layouts.arxiv_api([], 0), json.dumps([PREFILL | complete])]
    service.faults = {number: (200, {}, reply) for number, reply in enumerate(replies, 1)}
    report = site.ok("enrich", "--json").json
    assert (report["asked"], report["found"]) == (2, 2)
    assert [next(iter(request)) for request in service.requests] == ["doi", "search_query", "title"]
    assert [paper["sources"][-1]["dump"] for paper in site.papers()] == ["Reef Index look-up"] * 2


def test_a_paper_only_rests_once_every_source_has_answered(site, service, reef_index):
    site.ingest([PREFILL])
    service.faults = {1: (404, {}, "")}
    assert site.run("enrich").status == 1 and len(service.requests) == 2
    assert site.ok("enrich", "--json").json["asked"] == 1
    assert site.ok("enrich", "--json").json["resting"] == 1


def test_enrich_batches_resumes_and_does_not_ask_again(site, service):
    service.papers = listed(45)
    site.ingest([{"title": paper["title"]} for paper in (*service.papers, CORAL)])
    service.faults = dict.fromkeys(range(2, 7), (502, {}, ""))
    assert site.run("enrich").status == 1 and sum(bool(paper["arxiv"]) for paper in site.papers()) == 20
    assert site.ok("enrich", "--json").json["found"] == 25 and service.asked()["query"] == 8
    assert site.ok("enrich", "--json").json["resting"] == 1 and service.asked()["query"] == 8
    assert site.ok("enrich", "--retry", "--json").json["asked"] == 1


def test_enrich_takes_only_a_verified_match(site, service):
    others = [
        CORAL | {"title": PREFILL["title"]},
        ROUNDING | {"title": f"{ROUNDING['title']} 2"},
        *[{"title": CORAL["title"], "abstract": "x"}] * 2,
    ]
    service.papers = [paper | other for paper, other in zip(listed(4), others, strict=True)]
    site.ingest([PREFILL, {"title": ROUNDING["title"]}, {"title": CORAL["title"]}])
    assert site.ok("enrich", "--json").json["found"] == 0


def test_enrich_keeps_edits_and_merges_what_is_one(site, service):
    service.papers = [listed(1)[0] | PREFILL]
    slug = site.read([PREFILL])[0]["slug"]
    site.file(slug).write_text(site.file(slug).read_text().replace("---\n\n", "date: 2024\n---\n\n") + "\nMine.\n")
    site.ingest(service.papers[0]["arxiv"])
    site.ok("enrich")
    paper = site.paper()
    assert [paper[key] for key in ("slug", "date", "notes", "authors", "arxiv")] == [
        slug,
        "2024",
        "Mine.",
        PEOPLE["authors"],
        "2503.00000",
    ]


def test_a_source_keeps_by_its_own_rule_or_the_sites(site, service):
    service.papers = listed(9)
    sources = "sources:\n  arxiv_categories: [cs.LG]\n  hf_searches:\n    - {name: all, keep: venue:none OR gene}\n"
    site.append("content/site.yml", f"keep: {service.papers[0]['arxiv']}\n{sources}")
    report = site.ok("fetch", "--json").json
    wanted = [
        paper for paper in service.papers if "gene" in paper["abstract"].lower().split() or paper is service.papers[0]
    ]
    assert {paper["arxiv"] for paper in site.papers()} == {paper["arxiv"] for paper in wanted}
    assert 1 < report["new"] < 9 and report["read"] == report["new"] + report["seen"] + report["passed_over"]


def test_a_bad_certificate_is_not_tried_again(site, service, tmp_path, monkeypatch):
    need(shutil.which("openssl"), "openssl on PATH")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split()
    subprocess.run(["openssl", *request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    secure = Service(tls)
    message = site.refused("fetch", "--feed", f"{secure.url}/rss")
    assert "certificate cannot be trusted (self" in message and "later" not in message and not service.waits
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    site.ok("fetch", "--feed", f"{secure.url}/rss")
    secure.shutdown()


@pytest.mark.parametrize(
    ("title", "encoding", "charset", "declared"),
    [
        ("Łąka", "iso-8859-2", "; charset=ISO-8859-2", ""),
        ("Риф", "koi8-r", '; charset="koi8-r"', "windows-1251"),
        ("Łąka", "iso-8859-2", "", "ISO-8859-2"),
        ("“Récif”", "cp1252", "; charset=iso-8859-1", ""),
        ("Łąka", "utf-8", "; charset=iso-8859-1", ""),
        ("Łąka", "utf-8-sig", "; charset=koi8-r", ""),
        ("Łąka", "iso-8859-2", "; charset=utf-8", "ISO-8859-2"),
        ("Łąka", "utf-8", "; charset=no-such", ""),
    ],
)
def test_a_stated_charset_comes_before_a_guess(site, service, title, encoding, charset, declared):
    start = f'<?xml version="1.0" encoding="{declared}"?>' if declared else ""
    body = f"{start}<rss><channel><item><title>On {title}</title></item></channel></rss>".encode(encoding)
    service.faults = {1: (200, {"Content-Type": f"application/rss+xml{charset}"}, body)}
    site.ok("fetch", "--feed", f"{service.url}/rss")
    assert site.paper()["title"] == f"On {title}"


def test_atoms_links_are_read_by_their_relation_and_base(site, service):
    others = """<link rel="replies" href="comments"/><link rel="license" href="https://example.org/by"/>
    <link rel="edit" href="edit"/><link rel="enclosure" type="image/png" href="a.png"/>
    <link rel="related" href="https://doi.org/10.5555/other"/>
    <link rel="via" href="https://arxiv.org/abs/2503.00001"/>"""
    feed = f"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="papers/">
    <entry><title>First</title>{others}<link href="1"/>
    <link rel="enclosure" type="application/pdf" href="/1.pdf"/></entry>
    <entry xml:base="https://example.org/a/"><title>Second</title><link xml:base="b/" rel="alternate" href="2"/></entry>
    </feed>"""
    service.faults = {1: (302, {"Location": "/moved/feed?token=x"}, ""), 2: (200, {}, feed)}
    site.ok("fetch", "--feed", f"{service.url}/rss")
    assert [(one["links"], one["doi"], one["arxiv"]) for one in site.papers()] == [
        ([f"{service.url}/moved/papers/1", f"{service.url}/1.pdf"], None, None),
        (["https://example.org/a/b/2"], None, None),
    ]
