"""What to ask arXiv and Hugging Face, and how to page through their replies."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import count
from urllib.parse import urlencode, urlsplit

from site_builder.ingest.read import NewDump
from site_builder.ingest.sources.client import Client, Service
from site_builder.model.dump import Entry
from site_builder.text.maths import without_tex

ARXIV = Service("arXiv", 3.0)
HUGGING_FACE = Service("Hugging Face", 0.6)  # 500 calls in 5 minutes.
ARXIV_PAGE = 200
ARXIV_MOST_RESULTS = 30_000
_HF_PAGE = 100
_HF_MOST_PAGES = 100


def _url(variable: str, origin: str, path: str, query: dict[str, object]) -> str:
    return f"{(os.environ.get(variable) or origin).rstrip('/')}{path}?{urlencode(query)}"


def arxiv_pages(client: Client, query: dict[str, object], most: int = ARXIV_MOST_RESULTS) -> Iterator[NewDump]:
    """Advances by what arrived, and never takes an empty page in mid-listing for the end."""
    start, total, most = 0, 0, min(most, ARXIV_MOST_RESULTS)

    def false_end(page: NewDump) -> str:
        is_empty = not page.entries and not page.skipped
        return "An empty page came in mid-listing" if is_empty and start < max(total, page.total or 0) else ""

    while True:
        paging = {"start": start, "max_results": min(ARXIV_PAGE, most - start)}
        url = _url("PAPERSHELF_ARXIV_URL", "https://export.arxiv.org", "/api/query", query | paging)
        page = client.dump(ARXIV, url, "feed", false_end)
        yield page
        start, total = start + len(page.entries) + page.skipped, page.total or 0
        if start >= min(total, most):
            return


def arxiv_newest(client: Client, search: str, most: int) -> Iterator[NewDump]:
    return arxiv_pages(client, {"search_query": search, "sortBy": "submittedDate", "sortOrder": "descending"}, most)


def arxiv_by_id(client: Client, identifiers: Sequence[str]) -> list[Entry]:
    pages = arxiv_pages(client, {"id_list": ",".join(identifiers)}, len(identifiers))
    return [entry for page in pages for entry in page.entries]


def arxiv_by_title(client: Client, titles: Sequence[str]) -> tuple[list[Entry], bool]:
    """The candidates for all titles at once, and whether arXiv has no more than these."""
    # Nothing in a title may act as query syntax.
    plain = (re.sub(r'["\\()\[\]{}^~*?]|\b(?:AND|OR|ANDNOT)\b', _defused, without_tex(title)) for title in titles)
    search = " OR ".join(f'ti:"{" ".join(title.split()[:30])}"' for title in plain)
    pages = list(arxiv_pages(client, {"search_query": search}, ARXIV_PAGE))
    return [entry for page in pages for entry in page.entries], (pages[-1].total or 0) <= ARXIV_PAGE


def _defused(found: re.Match[str]) -> str:
    return found[0].lower() if found[0].isalpha() else " "


def _hf_url(path: str, query: dict[str, object]) -> str:
    return _url("PAPERSHELF_HF_URL", "https://huggingface.co", path, query)


def hf_daily(client: Client, day: str) -> Iterator[NewDump]:
    """One day's papers; without a day, the latest."""
    seen: set[str] = set()
    for number in count():
        query: dict[str, object] = {"date": day} if day else {}
        page = client.dump(HUGGING_FACE, _hf_url("/api/daily_papers", query | {"p": number, "limit": _HF_PAGE}), "json")
        if not page.entries or page.dump.id in seen or number == _HF_MOST_PAGES:
            return
        seen.add(page.dump.id)
        yield page


def hf_search(client: Client, query: str) -> Iterator[NewDump]:
    yield client.dump(HUGGING_FACE, _hf_url("/api/papers/search", {"q": query[:250], "limit": 120}), "json")


def feed(client: Client, url: str) -> Iterator[NewDump]:
    host = urlsplit(url).hostname or url
    yield client.dump(ARXIV if f".{host}".endswith(".arxiv.org") else Service(host, 1.0), url)
