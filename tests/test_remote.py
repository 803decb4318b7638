"""`fetch` and `enrich`, only ever against a server of our own that plays arXiv and Hugging Face."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from site_builder.ingest.sources import client
from site_builder.model import limits
from site_builder.text import dates
from tests import layouts
from tests.support import CORAL, PREFILL, ROUNDING, made_up, tree

NOON = 1780056000  # 29 May 2026
PEOPLE = {"authors": ["Ada Example", "Bo Sample"]}


def listed(count, seed=0, day="2025-03-14"):
    return [
        paper | PEOPLE | {"arxiv": f"2503.{seed}{number:04}", "date": day}
        for number, paper in enumerate(made_up(count, seed))
    ]


class Service(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.papers, self.days, self.requests, self.waits = [], {}, [], []
        self.faults = {}  # By the number of the request: status, headers and body; or None for no reply at all.

    def reply(self, path, query):
        if path == "/api/daily_papers":
            return layouts.hf_api(self.days.get(query.get("date"), [])[int(query["p"]) * 2 :][:2])
        if path != "/api/query":
            return layouts.hf_api(self.papers) if "search" in path else layouts.arxiv_rss(self.papers)
        titles = re.findall(r'ti:"([^"]*)"', query.get("search_query", ""))
        found = [
            paper
            for paper in self.papers
            if not titles or any(title.lower() in paper["title"].lower() for title in titles)
        ]
        found = [paper for paper in found if paper["arxiv"] in query.get("id_list", paper["arxiv"])]
        return layouts.arxiv_api(found[int(query["start"]) :][: min(70, int(query["max_results"]))], len(found))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        self.server.requests.append(query := dict(parse_qsl(parts.query)))
        fault = self.server.faults.get(len(self.server.requests), (200, {}, self.server.reply(parts.path, query)))
        if fault is None:
            threading.Event().wait(1.5)
            return
        status, headers, body = fault
        self.send_response(status)
        for name, value in ({"Content-Length": len(body.encode())} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def service(monkeypatch):
    server = Service()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    for name in ("PAPERSHELF_ARXIV_URL", "PAPERSHELF_HF_URL"):
        monkeypatch.setenv(name, server.url)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON))
    monkeypatch.setattr(client, "sleep", server.waits.append)
    yield server
    server.shutdown()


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
        ((503, {}, "busy"), 3),
        ((200, {}, layouts.arxiv_api([], 100)), 3),
        ((200, {}, layouts.arxiv_api([], 0)), 3),
        ((200, {}, layouts.arxiv_api(listed(3))[:-300]), 3),
        ((200, {"Content-Length": 9999}, "<feed>"), 3),
        (None, 3),
    ],
)
def test_a_passing_failure_is_retried(site, service, monkeypatch, fault, wait):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 1.0)
    service.papers, service.faults = listed(100), {2: fault}
    assert site.ok("fetch", "--arxiv", "all:x", "--limit", "100", "--json").json["papers"] == 100
    assert wait in service.waits


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((500, {}, ""), "tried 5 times"),
        ((404, {}, ""), "404"),
        ((302, {"Location": "file:///no/such/file"}, ""), "Only http"),
        ((200, {}, "<feed>" + " " * 2 * limits.MB), "size limit"),
        (
            (200, {}, "<feed><entry><id>http://arxiv.org/api/errors#x</id><summary>bad query</summary></entry></feed>"),
            "bad query",
        ),
    ],
)
def test_a_failed_source_stores_nothing_and_spares_the_others(site, service, monkeypatch, fault, cause):
    monkeypatch.setattr(limits, "REPLY_BYTES", limits.MB)
    service.papers, service.days = listed(100), {"2025-03-14": listed(3, seed=1)}
    service.faults = dict.fromkeys(range(2, 7 if fault[0] == 500 else 3), fault)
    result = site.run("fetch", "--arxiv", "all:x", "--hf-date", "2025-03-14", "--limit", "100")
    assert result.status == 1 and cause in result.err and len(site.papers()) == 3


def test_fetch_catches_up_since_its_last_success(site, service, monkeypatch):
    site.append("content/site.yml", "sources:\n  arxiv_categories: [cs.LG]\n  hf_daily: true\n")
    service.days = {dates.days_after(dates.today(), ahead): listed(1, seed=ahead + 1) for ahead in range(4)}
    assert site.ok("fetch", "--json").json["papers"] == 1
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 20 * 86400))
    service.papers = [*listed(80, seed=7, day="2026-05-30"), *listed(200, seed=8, day="2026-04-01")]
    service.faults = dict.fromkeys(range(500), (503, {}, ""))
    site.refused("fetch")
    service.faults = {}
    assert site.ok("fetch", "--json").json["papers"] == 4 + 80


def test_feeds_and_searches(site, service):
    service.papers = listed(2)
    report = site.ok("fetch", "--feed", f"{service.url}/rss?token=secret", "--hf-search", "reefs", "--json").json
    assert (report["read"], report["papers"]) == (4, 2) and not any(
        b"secret" in data for data in tree(site.content).values()
    )


def test_enrich_batches_resumes_and_does_not_ask_again(site, service):
    service.papers = listed(45)
    site.ingest([{"title": paper["title"]} for paper in (*service.papers, CORAL)])
    service.faults = dict.fromkeys(range(2, 7), (503, {}, ""))
    assert site.run("enrich").status == 1 and sum(bool(paper["arxiv"]) for paper in site.papers()) == 20
    assert site.ok("enrich", "--json").json["found"] == 25 and len(service.requests) == 8
    assert site.ok("enrich", "--json").json["resting"] == 1 and len(service.requests) == 8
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
