"""arXiv's API: categories and searches for `fetch`; look-ups by identifier and by title for `enrich`."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from site_builder.ingest.sources._base import (
    Candidates,
    ListSetting,
    Lookup,
    Option,
    Pages,
    Query,
    Service,
    Source,
    Wanted,
)
from site_builder.ingest.sources._client import BadReplyError, Client
from site_builder.model.dump import Entry
from site_builder.model.fields import Facts
from site_builder.text import dates
from site_builder.text.maths import without_tex

if TYPE_CHECKING:
    from site_builder.ingest.read import NewDump

SERVICE = Service(
    "arXiv", gap=3.0, origin="https://export.arxiv.org", variable="PAPERSHELF_ARXIV_URL", domain="arxiv.org"
)
_PAGE_SIZE = 200
_MOST_RESULTS = 30_000
_ANNOUNCEMENT_DAYS = 7  # A paper is announced up to a week after its submission, by which the listing is sorted.
_FIRST_FETCH_AT_LEAST = 100
_TITLE_WORDS = 30
_QUERY_SIGN = re.compile(r'["\\()\[\]{}^~*?]')
_QUERY_OPERATOR = re.compile(r"\b(?:AND|OR|ANDNOT)\b")


def _category(category: str) -> Query:
    return _search(f"cat:{category}")


def _search(search: str) -> Query:
    return Query(f"arXiv {search}", partial(_newest, search), catches_up=True)


def _newest(search: str, client: Client, wanted: Wanted) -> Pages:
    parameters = {"search_query": search, "sortBy": "submittedDate", "sortOrder": "descending"}
    if wanted.limit:
        return _pages(client, parameters, min(wanted.limit, _MOST_RESULTS))
    oldest = dates.days_after(wanted.since or dates.today(), -_ANNOUNCEMENT_DAYS)
    at_least = 0 if wanted.since else _FIRST_FETCH_AT_LEAST
    return _back_to(oldest, at_least, _pages(client, parameters, _MOST_RESULTS))


def _back_to(oldest: str, at_least: int, pages: Pages) -> Pages:
    """Leaves out the entries from before that day, except among the first few, and ends where they begin."""
    taken = 0
    for page in pages:
        entries = []
        for position, entry in enumerate(page.entries, taken + 1):
            if position <= at_least or not entry.facts.date or entry.facts.date >= oldest:
                entries.append(entry)
        yield page._replace(entries=entries)
        if len(entries) < len(page.entries):
            return
        taken += len(entries)


def _pages(client: Client, parameters: Mapping[str, object], most: int) -> Pages:
    """Advances by what arrived, since arXiv may send less than was asked for."""
    start = total = 0
    while True:
        url = SERVICE.url("/api/query", {**parameters, "start": start, "max_results": min(_PAGE_SIZE, most - start)})
        page = client.page(SERVICE, url, "feed", partial(_check_not_a_false_end, start, total))
        yield page
        start += len(page.entries) + page.skipped
        total = page.total or 0
        if start >= min(total, most):
            return


def _check_not_a_false_end(start: int, total_before: int, page: "NewDump") -> None:
    is_empty = not page.entries and not page.skipped
    if is_empty and start < max(total_before, page.total or 0):
        raise BadReplyError("An empty page came in mid-listing")


def _by_identifier(client: Client, papers: Sequence[Facts]) -> Candidates:
    identifiers = list(dict.fromkeys(facts.arxiv for facts in papers))
    pages = list(_pages(client, {"id_list": ",".join(identifiers)}, len(identifiers)))
    return Candidates(_whole_entries(pages))


def _by_title(client: Client, papers: Sequence[Facts]) -> Candidates:
    titles = [title for facts in papers for title in (facts.title, *facts.former_titles[:1])]
    search = " OR ".join(f'ti:"{_as_phrase(title)}"' for title in titles)
    pages = list(_pages(client, {"search_query": search}, _PAGE_SIZE))
    return Candidates(_whole_entries(pages), is_all=(pages[-1].total or 0) <= _PAGE_SIZE)


def _as_phrase(title: str) -> str:
    """Nothing in a title may act as query syntax."""
    text = _QUERY_SIGN.sub(" ", without_tex(title))
    text = _QUERY_OPERATOR.sub(lambda operator: operator[0].lower(), text)
    return " ".join(text.split()[:_TITLE_WORDS])


def _whole_entries(pages: Sequence["NewDump"]) -> list[Entry]:
    entries = (entry for page in pages for entry in page.entries)
    return [entry for entry in entries if entry.facts.arxiv and not entry.facts.waiting]


SOURCE = Source(
    SERVICE,
    settings=[
        ListSetting("arxiv_categories", _category, split_at_commas=True),
        ListSetting("arxiv_queries", _search),
    ],
    options=[Option("--arxiv", "QUERY", "An arXiv query, such as cat:cs.LG.", _search)],
    lookups=[
        Lookup(by="arxiv", batch_size=100, find=_by_identifier, format="feed"),
        Lookup(by="title", batch_size=20, find=_by_title, format="feed"),
    ],
)
