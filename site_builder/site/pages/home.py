"""The home page: what the latest dumps brought, by topic."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.news import DumpView, Group, News

_ENOUGH_CARDS = 40
_MOST_SECTIONS = 6
_MOST_EARLIER = 5
_SHOWN_WHOLE_UP_TO = 25
_CARDS_A_TOPIC = 3
_ADDITIONS_COUNTED = 400


class _Addition(NamedTuple):
    time: str
    dump: DumpView
    papers: Sequence[int]


def pages(digest: Digest) -> Iterator[Page]:
    news = News(digest)
    additions = _additions(digest, news)
    sections: dict[DumpView, list[Group]] = {}
    cards: list[int] = []
    for addition in additions[:_MOST_SECTIONS]:
        if len(cards) < _ENOUGH_CARDS:
            sections[addition.dump] = _shortened(news.by_topic(addition.papers, addition.dump.path))
            cards += (number for group in sections[addition.dump] for number in group.papers)
    earlier = [addition.dump for addition in additions if addition.dump.path and addition.dump not in sections]
    context = {
        "sections": list(sections.items()),
        "earlier": earlier[:_MOST_EARLIER],
        "total": len(digest.papers),
        "additions": _counts_by_time(digest),
    }
    yield Page(urls.HOME, "home.html", digest.settings.title, digest.settings.description, context, cards)


def _additions(digest: Digest, news: News) -> list[_Addition]:
    """The dumps that brought a new paper, and the papers written by hand as one more; the latest first."""
    found = [_Addition(dump.added, news.view(dump), new) for dump in news.dumps if (new := news.new_in[dump.id])]
    by_hand = sorted(news.by_hand, key=lambda number: digest.papers[number].time_added, reverse=True)
    if latest := by_hand[:_SHOWN_WHOLE_UP_TO]:
        found.append(_Addition(digest.papers[latest[0]].time_added, DumpView(new=len(latest)), latest))
    return sorted(found, key=lambda addition: addition.time, reverse=True)


def _shortened(groups: list[Group]) -> list[Group]:
    if sum(group.size for group in groups) <= _SHOWN_WHOLE_UP_TO:
        return groups
    most = _CARDS_A_TOPIC if len(groups) > 2 else _SHOWN_WHOLE_UP_TO
    return [group._replace(papers=group.papers[:most]) for group in groups]


def _counts_by_time(digest: Digest) -> str:
    """From these the page's script tells how many papers came since the reader's last visit."""
    counts = Counter(paper.time_added for paper in digest.papers if paper.added or paper.dumps)
    return json.dumps(sorted(counts.items())[-_ADDITIONS_COUNTED:])
