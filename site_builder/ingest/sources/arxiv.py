"""Asks arXiv for categories and searches, and looks papers up there by identifier and by title."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from typing import TYPE_CHECKING

from site_builder.biblio import dates
from site_builder.biblio import identifiers as ids
from site_builder.biblio.tex.plain import without_tex
from site_builder.errors import excerpt, refusal
from site_builder.ingest.sources._arxiv_query import ARCHIVES, CATEGORIES, categories_in, spelt_out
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
    in_slices,
)
from site_builder.ingest.sources._client import Client
from site_builder.ingest.sources._service import BadReplyError
from site_builder.model.dump import Entry
from site_builder.model.fields import Facts
from site_builder.text.slips import nearest

if TYPE_CHECKING:
    from site_builder.ingest.read.dump import NewDump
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
_MOST_RESULTS = 10_000  # arXiv's search fails beyond so many results.
_ANNOUNCEMENT_DAYS = 7  # Most papers are announced within a week of their submission, by which the listing is sorted.
_MODERATION_DAYS = 90  # Those that moderation holds take weeks.
_LONG_MODERATION_DAYS = 730  # A listing is read so far back if that takes no more than this many results:
_CHEAP_RESULTS = 1000
_YARDSTICKS = 10  # So many papers from just before a slice show which identifiers were given out by then.
_ALWAYS_TAKEN = 100  # The newest so many are taken, however old.
_DAYS_UNTIL_PUBLISHED = 30
_OPENING_DAY = "1991-01-01"
_TITLE_WORDS = 30
_QUERY_SIGN = re.compile(r'["\\()\[\]{}^~*?]')
_QUERY_OPERATOR = re.compile(r"\b(?:AND|OR|ANDNOT)\b")


def _category(category: str) -> Query:
    return _search(f"cat:{category.removeprefix('cat:')}")


def _search(search: str) -> Query:
    return Query(f"arXiv {search}", partial(_newest, search), catches_up=True)


def _newest(typed: str, client: Client, wanted: Wanted) -> Pages:
    search = spelt_out(typed)
    if search != typed:
        client.say(f"Asking arXiv for {search}")
    for category in categories_in(search):
        _check_category(client, category)
    if wanted.limit:
        return _listing(client, search, most=wanted.limit)
    return in_slices(
        wanted, _Announcements(client, search, wanted.since).between, _ANNOUNCEMENT_DAYS, _ANNOUNCEMENT_DAYS
    )


def _check_category(client: Client, category: str) -> None:
    """arXiv finds nothing in a category that it does not have, and does not say why."""
    if any(fnmatchcase(known, category) for known in CATEGORIES):
        return
    if not next(_pages(client, {"search_query": f"cat:{category}"}, most=1, doubts_empty=True)).size:
        known = {name.lower(): name for name in (*CATEGORIES, *ARCHIVES)}
        remedy = "The names are at https://arxiv.org/category_taxonomy."
        if meant := nearest(category.lower(), known):
            remedy = f"Did you mean `{known[meant]}`? {remedy}"
        raise refusal(f"arXiv has no category {excerpt(category)}", remedy)


@dataclass
class _Announcements:
    """Lists the new papers of one search, a slice at a time."""

    client: Client
    search: str
    since: str
    is_first_slice: bool = True
    total: int = 0  # A later slice's listing holds an earlier one's, so it cannot be empty after one that was not.

    def between(self, first: str, last: str) -> Pages:
        """Yield the papers submitted on these days.

        The first slice also has older ones that were announced only then.
        """
        looks_back = self.is_first_slice and bool(self.since)
        always_taken = _ALWAYS_TAKEN if self.is_first_slice else 0
        self.is_first_slice = False
        held = _Held(first)
        listed = 0
        until = last if last < dates.today() else ""
        for page in _listing(self.client, self.search, until, known_total=self.total, doubts_empty=looks_back):
            self.total = max(self.total, page.total or 0)
            held.learn_from(page.entries)
            entries = [
                entry
                for position, entry in enumerate(page.entries, listed + 1)
                if (entry.facts.date or first) >= first or position <= always_taken or (looks_back and held.was(entry))
            ]
            yield page._replace(entries=entries)
            listed += len(page.entries)
            days_back = _LONG_MODERATION_DAYS if listed < _CHEAP_RESULTS else _MODERATION_DAYS
            oldest = dates.days_after(first, -days_back) if looks_back else first
            if listed >= always_taken and (_last_day(page) or oldest) < oldest:
                return
        if not listed and not self.since:
            self.client.say(f"arXiv has no paper at all for {self.search}. Check the query.")


@dataclass
class _Held:
    """Tells which papers from before a day were announced only since.

    The API does not say when a paper was announced, but identifiers are given out in that order, and name the month.
    """

    day: str
    lowest: str = ""  # No paper that was submitted since that day has a lower identifier.
    yardsticks: list[Facts] = field(default_factory=list)  # These were submitted last before that day.

    def learn_from(self, entries: Sequence[Entry]) -> None:
        for facts in (entry.facts for entry in entries if entry.facts.arxiv):
            if facts.date >= self.day:
                self.lowest = min(self.lowest or facts.arxiv, facts.arxiv)
            elif len(self.yardsticks) < _YARDSTICKS:
                self.yardsticks.append(facts)

    def was(self, entry: Entry) -> bool:
        identifier, submitted = entry.facts.arxiv, entry.facts.date
        if not identifier:
            return False
        month, month_of_day = ids.arxiv_month(identifier), self.day[: len("YYYY-MM")]
        if month > month_of_day:
            return True
        if month < month_of_day and submitted < dates.days_after(self.day, -_MODERATION_DAYS):
            return False
        due = dates.days_after(submitted, _ANNOUNCEMENT_DAYS)
        overtaken_by = [self.lowest, *(one.arxiv for one in self.yardsticks if one.date >= due)]
        return any(identifier > other for other in overtaken_by if other)


def _listing(
    client: Client,
    search: str,
    last_day: str = "",
    most: int = _MOST_RESULTS,
    known_total: int = 0,
    *,
    doubts_empty: bool = False,
) -> Iterator["NewDump"]:
    """Yield a search's pages, newest first.

    Where one search can go no further, the next starts at the day that it has come to.
    """
    span = f"submittedDate:[{_OPENING_DAY}0000 TO {last_day}2359]".replace("-", "")
    query = f"({search}) AND {span}" if last_day else search
    parameters = {"search_query": query, "sortBy": "submittedDate", "sortOrder": "descending"}
    listed, day_reached = 0, last_day
    for page in _pages(client, parameters, min(most, _MOST_RESULTS), known_total, doubts_empty=doubts_empty):
        listed += page.size
        day_reached = _last_day(page) or day_reached
        yield page
    if listed >= _MOST_RESULTS:
        if day_reached == last_day:
            raise refusal(f"It has over {_MOST_RESULTS:,} results on one day", "Narrow the query.")
        yield from _listing(client, search, day_reached)


def _last_day(page: "NewDump") -> str:
    return page.entries[-1].facts.date if page.entries else ""


def _pages(
    client: Client, parameters: Mapping[str, object], most: int, known_total: int = 0, *, doubts_empty: bool = False
) -> Iterator["NewDump"]:
    """Advances by what arrived, since arXiv may send less than was asked for.

    With `doubts_empty`, a reply that has no result at all is only believed the second time.
    """
    start, total = 0, known_total
    while True:
        url = SERVICE.url("/api/query", {**parameters, "start": start, "max_results": min(_PAGE_SIZE, most - start)})
        ask = partial(client.page, SERVICE, url, "feed", partial(_check_not_a_false_end, start, total))
        page = ask()
        if doubts_empty and not page.size:
            page = ask()
        yield page
        start += page.size
        total = page.total or 0
        if start >= min(total, most):
            return


def _check_not_a_false_end(start: int, total_before: int, page: "NewDump") -> None:
    if not page.size and start < max(total_before, page.total or 0):
        raise BadReplyError("An empty page came in mid-listing")


def _may_be_published_now(paper: "Paper") -> bool:
    """A preprint's authors may give arXiv its DOI, with which Crossref then gives the rest.

    They may also withdraw it.
    """
    has_had_time = dates.days_after(paper.day_added, _DAYS_UNTIL_PUBLISHED) <= dates.today()
    return has_had_time and not paper.facts.doi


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
