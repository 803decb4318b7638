"""How much of the news a feed holds, and what the owner is told where a limit cuts it."""

import heapq
from collections.abc import Iterator, Sequence

from site_builder.analyse import arrival
from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.errors import Problem
from site_builder.store import config
from site_builder.store.names_file import AUTHORS
from site_builder.text import dates
from site_builder.text.plural import count_of

PAPERS_FOR_A_FEED = 5
"""An author has a feed from so many papers on."""

_RECENT_DAYS = 14
_AT_LEAST = 100
_MOST_IN_THE_SITES_FEED = 1000
_MOST_IN_ANOTHER_FEED = 300


def first_recent_day(last_day: str) -> str:
    return dates.days_after(last_day, 1 - _RECENT_DAYS)


class FeedLimits:
    """A feed is named by the path of its list. Days count back from the last addition: a build reads no clock."""

    def __init__(self, digest: Digest) -> None:
        self._digest = digest
        days = {number: paper.day_added for number, paper in enumerate(digest.papers) if paper.is_news}
        self._first_day = first_recent_day(arrival.last_day(digest.papers, digest.dumps))
        self._news = days.keys()
        self._recent = {number for number, day in days.items() if day >= self._first_day}

    def held(self, of: str, papers: Sequence[int]) -> list[int]:
        """Those of a list's papers that are in its feed, the latest first."""
        news = [number for number in papers if number in self._news]
        wanted = self._digest.settings.feed_size or max(_AT_LEAST, len(self._recent.intersection(news)))
        return heapq.nsmallest(min(wanted, self._most(of)), news, self._digest.places_by_arrival.__getitem__)

    def notices(self) -> Iterator[Problem]:
        settings, since = self._digest.settings, dates.spoken(self._first_day)
        if left_out := sum(day >= self._first_day for day in self._digest.days_of_unpublished):
            cause = f"`max_papers` keeps {count_of(left_out, 'paper')} added since {since} off the site and its feeds"
            yield Problem(cause, "Raise it to publish them.", config.SETTINGS_FILE)
        if settings.base_url and (cut := self._cut_feeds()):
            (of, recent), *others = cut.items()
            cause = f"{urls.feed(of)} holds only {self._most(of):,} of the {recent:,} papers added since {since}"
            if others:
                cause += f", and the limit also cuts {count_of(len(others), 'other feed')}"
            remedy = f"Subscribers may miss the rest; `feed_size: {max(cut.values())}` would hold them all."
            yield Problem(cause, remedy, config.SETTINGS_FILE)

    def _most(self, of: str) -> int:
        return self._digest.settings.feed_size or (_MOST_IN_ANOTHER_FEED if of else _MOST_IN_THE_SITES_FEED)

    def _cut_feeds(self) -> dict[str, int]:
        """With the number of recent papers that each should hold."""
        long_lists = ((of, papers) for of, papers in self._lists() if len(papers) > self._most(of))
        recent = {of: len(self._recent.intersection(papers)) for of, papers in long_lists}
        return {of: count for of, count in recent.items() if count > self._most(of)}

    def _lists(self) -> Iterator[tuple[str, Sequence[int]]]:
        yield urls.HOME, range(len(self._digest.papers))
        for slug, papers in self._digest.members.items():
            yield urls.topic(slug), papers
        for group in self._digest.groups[AUTHORS].with_pages:
            if len(group.papers) >= PAPERS_FOR_A_FEED:
                yield urls.group(AUTHORS, group.slug), group.papers
