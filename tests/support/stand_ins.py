"""One server of our own that plays arXiv, Hugging Face, PubMed, bioRxiv and Crossref, as each documents itself."""

import json
import re
import threading
from collections import Counter
from datetime import date, timedelta
from fnmatch import fnmatchcase
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from tests.support import layouts, made_up

NOON = 1780056000  # 29 May 2026
PEOPLE = {"authors": ["Ada Example", "Bo Sample"]}
ORIGINS = [f"PAPERSHELF_{name}_URL" for name in ("ARXIV", "HF", "PUBMED", "BIORXIV", "CROSSREF")]


def day(number):
    """The date so many days after that of NOON."""
    return (date(2026, 5, 29) + timedelta(number)).isoformat()


def listed(count, seed=0, day="2025-03-14"):
    return [
        paper | PEOPLE | {"arxiv": f"2503.{seed}{number:04}", "date": day}
        for number, paper in enumerate(made_up(count, seed))
    ]


def articles(count, seed=0, day="2026-05-28"):
    """For all the services but arXiv and Hugging Face."""
    return [
        paper | PEOPLE | {"doi": f"10.5555/{seed}.{number}", "pmid": f"3{seed:02}{number:05}", "date": day}
        for number, paper in enumerate(made_up(count, seed))
    ]


class Service(ThreadingHTTPServer):
    def __init__(self, tls=None, host="127.0.0.1"):
        super().__init__((host, 0), Handler)
        self.url = f"{'https' if tls else 'http'}://{host}:{self.server_address[1]}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.papers, self.days = [], {}  # arXiv's, newest first, and Hugging Face's.
        self.records, self.preprints, self.works = [], [], []  # PubMed's, bioRxiv's and Crossref's.
        self.requests, self.headers, self.waits = [], [], []
        self.targets = []  # As they were asked for: a path, or a whole address if this server is the proxy.
        self.faults = {}  # By the number of the request: status, headers and body; or None for no reply at all.
        self.pages = {}  # Web pages, by their paths: status, headers and body.
        self.most_results, self.page_size, self.reply_headers = 10_000, 70, {}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def asked(self):
        """How often each path was asked for."""
        return Counter(urlsplit(target).path.rpartition("/")[2] for target in self.targets)

    def reply(self, path, query):
        """A body, or a status and a body."""
        if path == "/api/query":
            return self.arxiv(query)
        if path == "/api/daily_papers":
            return layouts.hf_api(self.days.get(query.get("date"), [])[int(query["p"]) * 2 :][:2])
        if path == "/entrez/eutils/esearch.fcgi":
            return self.esearch(query)
        if path == "/entrez/eutils/efetch.fcgi":
            return pubmed_records([one for one in self.records if one["pmid"] in query["id"].split(",")])
        if path.endswith("/na/json"):
            return self.preprint(*unquote(path).removesuffix("/na/json").split("/", 3)[2:])
        if path.startswith("/details/"):
            return self.biorxiv(*path.split("/")[2:6], query.get("category"))
        if path.startswith("/works"):
            return self.crossref(unquote(path.removeprefix("/works").removeprefix("/")), query)
        return layouts.hf_api(self.papers) if "search" in path else layouts.arxiv_rss(self.papers)

    def arxiv(self, query):
        search, start, most = query.get("search_query", ""), int(query["start"]), int(query["max_results"])
        if start + most > self.most_results:
            return 500, ""
        found = [paper for paper in self.papers if paper["arxiv"] in query.get("id_list", paper["arxiv"])]
        if titles := re.findall(r'ti:"([^"]*)"', search):
            found = [paper for paper in found if any(title.lower() in paper["title"].lower() for title in titles)]
        if categories := re.findall(r"cat:([^\s()]+)", search):
            found = [
                one for one in found if any(fnmatchcase(one.get("category", "cs.LG"), name) for name in categories)
            ]
        if span := re.search(r" AND submittedDate:\[(\d{12}) TO (\d{12})\]$", search):
            found = [paper for paper in found if span[1] <= paper["date"].replace("-", "") + "1000" <= span[2]]
        feed = layouts.arxiv_api(found[start:][: min(self.page_size, most)], len(found))
        for paper in found:
            for name in paper.keys() & {"doi", "comment"}:
                element = f'<a:{name} xmlns:a="http://arxiv.org/schemas/atom">{paper[name]}</a:{name}>'
                feed = feed.replace(f"{paper['arxiv']}v1</id>", f"{paper['arxiv']}v1</id>{element}")
        return feed

    def esearch(self, query):
        found, start = self.records, int(query["retstart"])
        if query.get("datetype") == "edat":
            found = [one for one in found if query["mindate"] <= one["date"].replace("-", "/") <= query["maxdate"]]
        if indexed := re.search(r'"([\d/]+)"\[mhda\] : "([\d/]+)"\[mhda\]', query["term"]):
            found = [
                one for one in found if indexed[1] <= one.get("indexed", one["date"]).replace("-", "/") <= indexed[2]
            ]
        if start >= self.most_results - 1:
            return "<eSearchResult><ERROR>Too far</ERROR></eSearchResult>"
        ids = "".join(f"<Id>{one['pmid']}</Id>" for one in found[start:][: min(self.page_size, int(query["retmax"]))])
        unknown = "<ErrorList><PhraseNotFound>zzz</PhraseNotFound></ErrorList>" if "zzz" in query["term"] else ""
        head = '<?xml version="1.0"?>\n<!DOCTYPE eSearchResult PUBLIC "-//NLM//DTD esearch//EN" "esearch.dtd">\n'
        return f"{head}<eSearchResult><Count>{len(found)}</Count><IdList>{ids}</IdList>{unknown}</eSearchResult>"

    def biorxiv(self, server, first, last, offset, category):
        rows = [preprint_row(one) for one in sorted(self.preprints, key=lambda one: one["date"])]
        rows = [row for row in rows if first <= row["date"] <= last and row["server"] == server]
        category = category if category in ("cell_biology", "ecology", "epidemiology") else "all"
        rows = [row for row in rows if category in ("all", row["category"].replace(" ", "_"))]
        page = rows[int(offset) :][:30]
        return biorxiv_reply(page, total=str(len(rows) + 2), category=category.replace("_", " "))

    def preprint(self, server, doi):
        rows = map(preprint_row, self.preprints)
        return biorxiv_reply([row for row in rows if (row["server"], row["doi"]) == (server, doi)])

    def crossref(self, doi, query):
        found = self.works
        if doi:
            found = [work(one) for one in found if one["doi"] == doi]
            return json.dumps({"message-type": "work", "message": found[0]}) if found else (404, "Resource not found.")
        filters = [one.partition(":")[::2] for one in query.get("filter", "").split(",") if one]
        if {name for name, _ in filters} - {"doi", "issn", "from-created-date", "until-created-date"}:
            return 400, json.dumps({"status": "failed", "message": [{"message": "No such filter"}]})
        given, dois = dict(filters), [value for name, value in filters if name == "doi"]
        found = [one for one in found if one["doi"] in dois or not dois]
        found = [one for one in found if given.get("issn", "1234-5679") == "1234-5679"]
        first, last = given.get("from-created-date", ""), given.get("until-created-date", "9")
        found = [one for one in found if first <= one["date"] <= last]
        if query.get("sort") == "created":
            found.sort(key=lambda one: one["date"], reverse=query["order"] == "desc")
        if words := set(query.get("query.bibliographic", "").split()):
            found.sort(key=lambda one: -len(words & set(one["title"].split())))
        start = int(query.get("cursor", "*").replace("*", "+0/=").strip("+/="))
        items = [work(one) for one in found[start:][: int(query["rows"])]]
        message = {"total-results": len(found), "next-cursor": f"+{start + len(items)}/=", "items": items}
        return json.dumps({"status": "ok", "message-type": "work-list", "message": message})


def pubmed_records(records):
    article = """<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><Journal><Title>Reef Letters</Title>
<JournalIssue><PubDate><Year>{date:.4}</Year></PubDate></JournalIssue></Journal><ArticleTitle>{title}</ArticleTitle>
<ELocationID EIdType="doi">{doi}</ELocationID><Abstract><AbstractText>{abstract}</AbstractText></Abstract>
<AuthorList><Author><LastName>Example</LastName><ForeName>Ada</ForeName></Author></AuthorList>
<PublicationTypeList><PublicationType>{type}</PublicationType></PublicationTypeList></Article></MedlineCitation>
</PubmedArticle>"""
    records = ({"type": "Journal Article"} | one | {"title": escape(one["title"])} for one in records)
    return f"<PubmedArticleSet>{''.join(article.format(**one) for one in records)}</PubmedArticleSet>"


def biorxiv_reply(rows, **about):
    message = {"status": "ok", **about} if rows else {"status": "no posts found"}
    return json.dumps({"messages": [message], "collection": rows})


def preprint_row(paper):
    row = {"version": "1", "category": "cell biology", "published": "NA", "server": "biorxiv"}
    return row | paper | {"authors": "Example, A.; Sample, B."}


def work(paper):
    """What is under `crossref` in the paper replaces a part of its record."""
    return {
        "DOI": paper["doi"].upper(),
        "type": "journal-article",
        "title": [paper["title"]],
        "abstract": f"<jats:p>{paper['abstract']}</jats:p>",
        "author": [dict(zip(("given", "family"), name.split(), strict=True)) for name in paper["authors"]],
        "issued": {"date-parts": [list(map(int, paper["date"].split("-")))]},
        "container-title": ["Reef"],
    } | paper.get("crossref", {})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(urlsplit(self.path).query)

    def do_POST(self):
        self.answer(self.rfile.read(int(self.headers["Content-Length"])).decode())

    def answer(self, parameters):
        server, path = self.server, urlsplit(self.path).path
        server.targets.append(self.path)
        server.headers.append(self.headers)
        server.requests.append(query := dict(parse_qsl(parameters)))
        if len(server.requests) in server.faults:
            reply = server.faults[len(server.requests)]
        elif path in server.pages:
            reply = server.pages[path]
        elif "Accept" not in self.headers or ("eutils" in path and len(urlsplit(self.path).query) > 1000):
            reply = (414 if "Accept" in self.headers else 406, {}, "")
        else:
            body = server.reply(path, query)
            reply = (200, server.reply_headers, body) if isinstance(body, str) else (body[0], {}, body[1])
        if reply is None:
            threading.Event().wait(1.5)
        else:
            self.send(*reply)

    def send(self, status, headers, body):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
        if "X-Stall" in headers:
            threading.Event().wait(5)

    def log_message(self, *_):
        pass
