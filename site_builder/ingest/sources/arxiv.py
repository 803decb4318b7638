"""arXiv's API: categories and searches for `fetch`; look-ups by identifier and by title for `enrich`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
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
from site_builder.ingest.sources._client import Client
from site_builder.ingest.sources._errors import BadReplyError
from site_builder.ingest.sources._slices import in_slices
from site_builder.model.dump import Entry
from site_builder.model.errors import refusal
from site_builder.model.fields import Facts
from site_builder.text import dates
from site_builder.text.maths import without_tex

if TYPE_CHECKING:
    from site_builder.ingest.dumps.read import NewDump
    from site_builder.model.paper import Paper

SERVICE = Service(
    "arXiv",
    gap=3.0,
    origin="https://export.arxiv.org",
    variable="PAPERSHELF_ARXIV_URL",
    domain="arxiv.org",
    throttles_with=(406, 429),
)
_PAGE_SIZE = 500
_RESULTS_FOR_TITLES = 200
_MOST_RESULTS = 10_000  # Its search fails beyond.
_ANNOUNCEMENT_DAYS = 7  # Most papers are announced within a week of their submission, by which the listing is sorted.
_MODERATION_DAYS = 90  # Those that moderation holds take weeks.
_ALWAYS_TAKEN = 100  # The newest so many, however old.
_DAYS_UNTIL_PUBLISHED = 30
_OPENING_DAY = "1991-01-01"
_TITLE_WORDS = 30
_QUERY_SIGN = re.compile(r'["\\()\[\]{}^~*?]')
_QUERY_OPERATOR = re.compile(r"\b(?:AND|OR|ANDNOT)\b")


def _category(category: str) -> Query:
    return _search(f"cat:{category}")


def _search(search: str) -> Query:
    return Query(f"arXiv {search}", partial(_newest, search), catches_up=True)


def _newest(search: str, client: Client, wanted: Wanted) -> Pages:
    if wanted.limit:
        return _listing(client, search, most=wanted.limit)
    return in_slices(
        wanted, _Announcements(client, search, wanted.since).between, _ANNOUNCEMENT_DAYS, _ANNOUNCEMENT_DAYS
    )


@dataclass
class _Announcements:
    """The new papers of one search, a slice at a time."""

    client: Client
    search: str
    since: str
    is_first_slice: bool = True
    total: int = 0  # A later slice's listing holds an earlier one's, so it cannot be empty after one that was not.

    def between(self, first: str, last: str) -> Pages:
        """Those submitted on these days. The first slice also has older ones that were announced only then."""
        looks_back = self.is_first_slice and bool(self.since)
        oldest = dates.days_after(first, -_MODERATION_DAYS) if looks_back else first
        always_taken = _ALWAYS_TAKEN if self.is_first_slice else 0
        self.is_first_slice = False
        in_time: list[str] = []  # The identifiers of the papers submitted on these days, which are listed first.
        listed = 0
        for page in _listing(self.client, self.search, last if last < dates.today() else "", known_total=self.total):
            self.total = max(self.total, page.total or 0)
            in_time += [one.facts.arxiv for one in page.entries if one.facts.arxiv and one.facts.date >= first]
            lowest = min(in_time, default=None)
            entries = []
            for position, entry in enumerate(page.entries, listed + 1):
                day = entry.facts.date or first
                if day >= first or position <= always_taken or (day >= oldest and _came_after(entry, lowest)):
                    entries.append(entry)
            yield page._replace(entries=entries)
            listed += len(page.entries)
            if listed >= always_taken and (_last_day(page) or oldest) < oldest:
                return


def _came_after(entry: Entry, identifier: str | None) -> bool:
    """The API does not say when a paper was announced, but identifiers are given out in that order."""
    return identifier is not None and entry.facts.arxiv > identifier


def _listing(
    client: Client, search: str, last_day: str = "", most: int = _MOST_RESULTS, known_total: int = 0
) -> Iterator["NewDump"]:
    """Newest first. Where one search can go no further, the next starts at the day that it has come to."""
    span = f"submittedDate:[{_OPENING_DAY}0000 TO {last_day}2359]".replace("-", "")
    query = f"({search}) AND {span}" if last_day else search
    parameters = {"search_query": query, "sortBy": "submittedDate", "sortOrder": "descending"}
    listed, day_reached = 0, last_day
    for page in _pages(client, parameters, min(most, _MOST_RESULTS), known_total):
        listed += page.size
        day_reached = _last_day(page) or day_reached
        yield page
    if listed >= _MOST_RESULTS:
        if day_reached == last_day:
            raise refusal(f"It has over {_MOST_RESULTS:,} results on one day", "Narrow the query.")
        yield from _listing(client, search, day_reached)


def _last_day(page: "NewDump") -> str:
    return page.entries[-1].facts.date if page.entries else ""


def _pages(client: Client, parameters: Mapping[str, object], most: int, known_total: int = 0) -> Iterator["NewDump"]:
    """Advances by what arrived, since arXiv may send less than was asked for."""
    start, total = 0, known_total
    while True:
        url = SERVICE.url("/api/query", {**parameters, "start": start, "max_results": min(_PAGE_SIZE, most - start)})
        page = client.page(SERVICE, url, "feed", partial(_check_not_a_false_end, start, total))
        yield page
        start += page.size
        total = page.total or 0
        if start >= min(total, most):
            return


def _check_not_a_false_end(start: int, total_before: int, page: "NewDump") -> None:
    if not page.size and start < max(total_before, page.total or 0):
        raise BadReplyError("An empty page came in mid-listing")


def _may_be_published_now(paper: "Paper") -> bool:
    """Its authors tell arXiv the DOI, with which Crossref then gives the rest."""
    has_had_time = dates.days_after(paper.time_added[:10], _DAYS_UNTIL_PUBLISHED) <= dates.today()
    return has_had_time and not paper.facts.doi and not paper.facts.venue


def _by_identifier(client: Client, papers: Sequence[Facts]) -> Candidates:
    identifiers = list(dict.fromkeys(facts.arxiv for facts in papers))
    pages = list(_pages(client, {"id_list": ",".join(identifiers)}, len(identifiers)))
    return Candidates(_whole_entries(pages))


def _by_title(client: Client, papers: Sequence[Facts]) -> Candidates:
    titles = [title for facts in papers for title in (facts.title, *facts.former_titles[:1])]
    search = " OR ".join(f'ti:"{_as_phrase(title)}"' for title in titles)
    pages = list(_pages(client, {"search_query": search}, _RESULTS_FOR_TITLES))
    return Candidates(_whole_entries(pages), is_all=(pages[-1].total or 0) <= _RESULTS_FOR_TITLES)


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
        Lookup(by="arxiv", batch_size=100, find=_by_identifier, format="feed", may_have_news=_may_be_published_now),
        Lookup(by="title", batch_size=20, find=_by_title, format="feed"),
    ],
)
