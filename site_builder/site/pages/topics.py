"""The overview of the topics, and each topic's list of papers with its chart over time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.analyse.contents import Contents
from site_builder.analyse.digest import Digest
from site_builder.analyse.similarity.neighbours import neighbouring_groups
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.model.paper import UNSORTED, Cause, Reason
from site_builder.site.paging import data_page, list_pages
from site_builder.store.settings.language import Language
from site_builder.view.templates import Link

_MOST_BARS = 16
_FEWEST_FOR_A_TREND = 5
_BEYOND_CHANCE = 1.65  # Standard deviations: one topic in twenty rises by chance.
_SMALLEST_TREND = 0.15


class Bar(NamedTuple):
    label: str
    papers: int
    share: float  # Its height is this share of the tallest bar's.


class Chart(NamedTuple):
    bars: list[Bar]
    unit: str
    undated: int
    trend: str  # "rising", "falling", or "" where the papers show neither.


class TopicView(NamedTuple):
    slug: str
    name: str
    description: str
    path: str
    size: int
    chart: Chart
    parent: Link | None
    children: list[Link]


def pages(digest: Digest) -> Iterator[Page]:
    contents = Contents(digest)
    topics = _topic_views(digest, contents)
    in_order = sorted(topics.values(), key=lambda topic: (contents.rank(topic.slug, topic.size), topic.name))
    yield Page(urls.TOPICS, "topics.html", digest.language.gettext("Topics"), context={"topics": in_order})
    names = [(slug, contents.distinct_name(slug)) for slug in topics if slug != UNSORTED]
    yield data_page(urls.TOPIC_NAMES, names)  # A reader can mute any of them on any list.

    filled = {slug: papers for slug, papers in digest.members.items() if papers and slug != UNSORTED}
    neighbours = neighbouring_groups(digest.likeness.for_pages.dense, filled, digest.lineages)
    for slug, topic in topics.items():
        near = [Link(contents.distinct_name(other), urls.topic(other)) for other in neighbours.get(slug, ())]
        context = {"slug": slug, "name": topic.name, "parent": topic.parent}
        name, papers = contents.distinct_name(slug), contents.all_papers(slug)
        whole = Page(topic.path, "topic.html", name, topic.description, context, papers)
        own_order = "listed" if digest.topic_of_slug[slug].is_section else "published"
        for page in list_pages(digest, whole, {"topic": topic, "neighbours": near}, own_order):
            yield page._replace(context={**page.context, "why": _reasons(digest, page.cards, slug)})


def _topic_views(digest: Digest, contents: Contents) -> dict[str, TopicView]:
    dates = [paper.facts.date for paper in digest.papers]
    timeline, views = Timeline(dates, digest.language), {}
    for slug, papers in digest.members.items():
        topic, chart = digest.topic_of_slug[slug], timeline.chart([dates[number] for number in papers])
        parent = _link(digest, topic.parent) if topic.parent else None
        children = [_link(digest, one.slug) for one in contents.children[slug] if digest.members[one.slug]]
        views[slug] = TopicView(
            slug, topic.name, topic.description, urls.topic(slug), len(papers), chart, parent, children
        )
    return views


def _link(digest: Digest, slug: str) -> Link:
    return Link(digest.topic_of_slug[slug].name, urls.topic(slug))


def _reasons(digest: Digest, papers: Sequence[int], topic: str) -> dict[int, Reason]:
    """Tell why each of these papers is in the topic. That a section lists a paper needs no saying."""
    plain = (Cause.OWNER, Cause.SUBTOPIC) if digest.topic_of_slug[topic].is_section else ()
    return {
        number: membership.why
        for number in papers
        for membership in digest.papers[number].memberships
        if membership.topic == topic and membership.why.cause not in plain
    }


class Timeline:
    """The periods of a whole site, so that the charts of its topics can be compared."""

    def __init__(self, all_dates: Sequence[str], language: Language) -> None:
        self._language = language
        dated = sorted(filter(None, all_dates))
        self._unit, periods = _periods(dated)
        self._periods = periods[-_MOST_BARS:]
        self._gathers_earlier = len(periods) > _MOST_BARS
        self._recent_from = dated[len(dated) * 2 // 3] if dated else ""
        self._recent_share = sum(date >= self._recent_from for date in dated) / len(dated) if dated else 0.0

    def chart(self, topic_dates: Sequence[str]) -> Chart:
        dated = list(filter(None, topic_dates))
        return Chart(self._bars(dated), self._unit, len(topic_dates) - len(dated), self._trend(dated))

    def _bars(self, dated: Sequence[str]) -> list[Bar]:
        if not dated:
            return []
        first = self._periods[0]
        counts = Counter(max(date[: len(first)], first) for date in dated)
        tallest = max(counts.values())
        bars = [Bar(self._language.date(period), counts[period], counts[period] / tallest) for period in self._periods]
        if self._gathers_earlier:
            bars[0] = bars[0]._replace(label=f"≤{bars[0].label}")
        return bars

    def _trend(self, dated: Sequence[str]) -> str:
        """Whether the topic has more or less than its share of the site's newest third, beyond chance."""
        expected = self._recent_share * len(dated)
        excess = sum(date >= self._recent_from for date in dated) - expected
        noise = (expected * (1 - self._recent_share)) ** 0.5
        if len(dated) < _FEWEST_FOR_A_TREND or abs(excess) <= max(_BEYOND_CHANCE * noise, _SMALLEST_TREND * expected):
            return ""
        return "rising" if excess > 0 else "falling"


def _periods(dated: Sequence[str]) -> tuple[str, list[str]]:
    """Return the months from the first date to the last, if all dates have one and they are few, or else the years."""
    if not dated:
        return "year", []
    first, last = dated[0], dated[-1]
    years = [str(year) for year in range(int(first[:4]), int(last[:4]) + 1)]
    if all("-" in date for date in dated):
        months = (f"{year}-{month:02}" for year in years for month in range(1, 13))
        spanned = [month for month in months if first[: len(month)] <= month <= last]
        if len(spanned) <= _MOST_BARS:
            return "month", spanned
    return "year", years
