"""The home page: the latest edition, the picks, and what is new or else the table of contents."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from site_builder.analyse.contents import Contents
from site_builder.analyse.digest import Digest
from site_builder.biblio import dates
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.model.paper import UNSORTED
from site_builder.site.pages._news import News, news_of
from site_builder.view.edition import teaser

_CARDS = 12
_CARDS_UNDER_AN_EDITION = 8
_PICKS = 4
_DAYS = 3
_TOPICS_NAMED = 12
_EARLIER_WEEKS = 4


class Arrival(NamedTuple):
    """What one day brought."""

    day: str
    size: int
    papers: Sequence[int]  # The few that are shown.
    path: str  # Its week in the archive.


class Chapter(NamedTuple):
    """A topic in the table of contents."""

    title: str
    path: str
    description: str
    size: int
    children: Sequence["Chapter"]


def pages(digest: Digest) -> Iterator[Page]:
    news = news_of(digest)
    edition = digest.editions[0] if digest.editions else None
    all_picks = digest.picks
    picks = [number for number in all_picks if digest.papers[number].is_news][:_PICKS]
    chapters = _chapters(digest, Contents(digest), "") if digest.settings.home == "contents" else []
    room = 0 if chapters else (_CARDS_UNDER_AN_EDITION if edition else _CARDS) - len(picks)
    arrivals = _arrivals(digest, news, picks, room)
    mondays = [] if chapters else list(news.by_week)
    context = {
        "edition": edition and teaser(digest, edition),
        "picks": picks,
        "pick_count": len(all_picks),
        "chapters": chapters,
        "arrivals": arrivals,
        "topics": [group._replace(papers=()) for group in news.groups(mondays[0])[:_TOPICS_NAMED]] if mondays else [],
        "weeks": [news.week(monday) for monday in mondays[:_EARLIER_WEEKS]],
        "total": len(digest.papers),
    }
    cards = [*picks, *(number for arrival in arrivals for number in arrival.papers)]
    yield Page(urls.HOME, "home.html", digest.settings.title, digest.settings.description, context, cards)


def _chapters(digest: Digest, contents: Contents, parent: str) -> list[Chapter]:
    topics = [*contents.children[parent], *([] if parent else [digest.topic_of_slug[UNSORTED]])]
    sizes = {topic: size for topic in topics if (size := len(digest.members.get(topic.slug, ())))}
    return [
        Chapter(one.name, urls.topic(one.slug), one.description, sizes[one], _chapters(digest, contents, one.slug))
        for one in sorted(sizes, key=lambda topic: contents.rank(topic.slug, sizes[topic]))
    ]


def _arrivals(digest: Digest, news: News, shown: Sequence[int], room: int) -> list[Arrival]:
    arrivals = []
    for day, numbers in islice(news.by_day.items(), _DAYS):
        if room > 0:
            latest_first = sorted(numbers, key=lambda number: digest.papers[number].time_added, reverse=True)
            papers = [number for number in news.best_first(latest_first) if number not in shown][:room]
            arrivals.append(Arrival(day, len(numbers), papers, urls.week(dates.monday_of(day))))
            room -= len(papers)
    return arrivals
