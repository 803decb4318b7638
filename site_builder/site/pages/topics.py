"""The overview of the topics, and each topic's list of papers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.analyse.digest import Digest
from site_builder.analyse.similarity.neighbours import neighbouring_groups
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.model.paper import UNSORTED, Reason
from site_builder.site.charts import Chart, Timeline
from site_builder.site.orders import orders_of, pages_in_other_orders
from site_builder.site.paging import paged
from site_builder.site.templates import Link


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
    topics = _topic_views(digest)
    by_size = sorted(topics.values(), key=lambda topic: (topic.slug == UNSORTED, -topic.size, topic.name))
    yield Page(urls.TOPICS, "topics.html", digest.language.gettext("Topics"), context={"topics": by_size})

    filled = {slug: papers for slug, papers in digest.members.items() if papers and slug != UNSORTED}
    neighbours = neighbouring_groups(digest.likeness.space, filled)
    for slug, topic in topics.items():
        family = (topic.parent, *topic.children)
        near = [link for other in neighbours.get(slug, ()) if (link := _link(digest, other)) not in family]
        orders = orders_of(digest, topic.path, digest.members[slug])
        yield from pages_in_other_orders(digest, orders, topic.name, digest.members[slug])
        for pager, papers in paged(topic.path, digest.members[slug], digest.settings.page_size):
            why = _reasons(digest, papers, slug)
            context = {
                "topic": topic,
                "papers": papers,
                "pager": pager,
                "why": why,
                "neighbours": near,
                "orders": orders,
            }
            title = pager.title(topic.name, digest.language)
            yield Page(pager.own_path, "topic.html", title, topic.description, context, cards=papers)


def _topic_views(digest: Digest) -> dict[str, TopicView]:
    dates = [paper.facts.date for paper in digest.papers]
    timeline, views = Timeline(dates, digest.language), {}
    for slug, papers in digest.members.items():
        topic, chart = digest.topic_of_slug[slug], timeline.chart([dates[number] for number in papers])
        parent = _link(digest, topic.parent) if topic.parent else None
        children = [_link(digest, one.slug) for one in digest.topics if one.parent == slug and digest.members[one.slug]]
        views[slug] = TopicView(
            slug, topic.name, topic.description, urls.topic(slug), len(papers), chart, parent, children
        )
    return views


def _link(digest: Digest, slug: str) -> Link:
    return Link(digest.topic_of_slug[slug].name, urls.topic(slug))


def _reasons(digest: Digest, papers: Sequence[int], topic: str) -> dict[int, Reason]:
    """Why each of these papers is in the topic."""
    return {
        number: membership.why
        for number in papers
        for membership in digest.papers[number].memberships
        if membership.topic == topic
    }
