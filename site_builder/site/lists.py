"""The pages that list papers: home, all papers, topics and the archive."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from markupsafe import Markup

from site_builder.model.paper import Dump, Topic
from site_builder.runtime.parallel import batches
from site_builder.site.charts import Chart, Timeline
from site_builder.site.digest import Digest
from site_builder.site.papers import ROOT_MARK, dump_link
from site_builder.site.templates import Link, PageView, Renderer
from site_builder.store.config import UNSORTED
from site_builder.store.output import Writer
from site_builder.text import dates
from site_builder.text.plural import count_of

_UNSORTED = Topic(UNSORTED, "Unsorted", "Papers that fit no topic yet.")
_ARCHIVE_PAGE = 200
_HOME_CARDS = 40
_HOME_DUMPS = 6
_HOME_WHOLE_UP_TO = 25
_HOME_CARDS_A_TOPIC = 3


class Plan(NamedTuple):
    """A page that is yet to be rendered. Its cards are still the numbers of their papers."""

    template: str
    page: PageView
    variables: dict[str, Any]
    papers: Sequence[int] = ()
    origin: str = ""  # The owner's file, if it comes from one.


class Pager(NamedTuple):
    number: int
    total: int
    base: str

    def path(self, number: int) -> str:
        return self.base if number == 1 else f"{self.base}page/{number}/"

    @property
    def nearby(self) -> list[int | None]:
        """The pages to link to; None stands for a gap."""
        shown = sorted({1, self.total, *range(max(1, self.number - 1), min(self.total, self.number + 1) + 1)})
        return [
            entry
            for before, number in zip([0, *shown], shown, strict=False)
            for entry in ([number] if number == before + 1 else [None, number])
        ]


class Group(NamedTuple):
    title: str
    anchor: str
    papers: Sequence[int]
    size: int
    path: str = ""  # Where the whole group is.


class TopicView(NamedTuple):
    slug: str
    name: str
    description: str
    path: str
    size: int
    chart: Chart


class DumpView(NamedTuple):
    name: str
    path: str
    added: str
    taken: str
    new: int
    seen: int


def with_cards(plans: Sequence[Plan], cards: Sequence[str]) -> tuple[Sequence[Plan], dict[int, str]]:
    """Some plans with just the cards that they show, to be sent to another process."""
    return plans, {number: cards[number] for plan in plans for number in plan.papers}


def write_plans(renderer: Renderer, writer: Writer, work: tuple[Sequence[Plan], dict[int, str]]) -> int:
    """Returns how many files changed."""
    plans, cards = work

    def card(root: str, number: int) -> Markup:
        return Markup(cards[number].replace(ROOT_MARK, root))

    pages = (
        renderer.page(plan.template, plan.page, {"card": partial(card, plan.page.root), **plan.variables})
        for plan in plans
    )
    return writer.write(list(pages))


def _paged(
    base: str, title: str, description: str, papers: Sequence[Any], size: int
) -> Iterator[tuple[PageView, Pager, Sequence[Any]]]:
    pages = batches(papers, size) or [[]]
    for number, part in enumerate(pages, 1):
        pager = Pager(number, len(pages), base)
        yield (
            PageView(pager.path(number), title if number == 1 else f"{title}, page {number}", description),
            pager,
            part,
        )


class Lists:
    def __init__(self, digest: Digest) -> None:
        self._digest = digest
        self._items = items = digest.items
        self._topics = {topic.slug: topic for topic in (*digest.topics, _UNSORTED)}
        self._newest_first = sorted(range(len(items)), key=lambda at: (items[at].paper.facts.date, at), reverse=True)
        self.members: dict[str, list[int]] = {slug: [] for slug in self._topics}
        self._new: defaultdict[str, list[int]] = defaultdict(list)
        self._seen: defaultdict[str, list[int]] = defaultdict(list)
        for at in self._newest_first:
            for slug in items[at].topics or [UNSORTED]:
                self.members[slug].append(at)
        for at, item in enumerate(items):
            first, *later = list(dict.fromkeys(dump.id for dump, _ in item.sightings if not dump.lookup)) or [""]
            self._new[first].append(at)
            for dump_id in later:
                self._seen[dump_id].append(at)
        self._dumps = [dump for dump in reversed(digest.dumps) if not dump.lookup]
        timeline = Timeline([item.paper.facts.date for item in items])
        self.topic_views = {
            slug: TopicView(
                *topic[:3],
                f"topics/{slug}/",
                len(papers),
                timeline.chart([items[at].paper.facts.date for at in papers]),
            )
            for slug, topic in self._topics.items()
            if (papers := self.members[slug]) or slug != UNSORTED
        }

    def plans(self, neighbours: Mapping[str, Sequence[str]]) -> Iterator[Plan]:
        yield self._home()
        size = self._digest.settings.page_size
        for page, pager, papers in _paged("papers/", "All papers", "", self._newest_first, size):
            yield Plan("papers.html", page, {"papers": papers, "pager": pager, "total": len(self._items)}, papers)
        by_size = sorted(self.topic_views.values(), key=lambda topic: (topic.slug == UNSORTED, -topic.size, topic.name))
        yield Plan("topics.html", PageView("topics/", "Topics"), {"topics": by_size})
        for slug, topic in self.topic_views.items():
            near = [Link(self._topics[other].name, f"topics/{other}/") for other in neighbours.get(slug, ())]
            for page, pager, papers in _paged(topic.path, topic.name, topic.description, self.members[slug], size):
                why = {
                    at: membership.why
                    for at in papers
                    for membership in self._items[at].memberships
                    if membership.topic == slug
                }
                yield Plan(
                    "topic.html",
                    page,
                    {"topic": topic, "papers": papers, "pager": pager, "why": why, "neighbours": near},
                    papers,
                )
        for page, pager, dumps in _paged("archive/", "Archive", "", self._dumps, _ARCHIVE_PAGE):
            yield Plan("archive.html", page, {"dumps": [self._dump_view(dump) for dump in dumps], "pager": pager})
        for dump in self._dumps:
            yield from self._dump_pages(dump)

    def _dump_view(self, dump: Dump) -> DumpView:
        taken = dump.taken if dump.year_from != "printed" else ""
        return DumpView(*dump_link(dump), dump.added[:10], taken, len(self._new[dump.id]), len(self._seen[dump.id]))

    def _by_topic(self, papers: Sequence[int], base: str) -> list[Group]:
        """Each paper under its strongest topic, with the page of the archive on which each group starts."""
        groups: defaultdict[str, list[int]] = defaultdict(list)
        for at in sorted(papers, key=lambda at: -(self._items[at].paper.facts.upvotes or 0)):
            groups[(self._items[at].topics or [UNSORTED])[0]].append(at)
        found, start = [], 0
        for slug, group in sorted(groups.items(), key=lambda group: (group[0] == UNSORTED, -len(group[1]), group[0])):
            path = f"{Pager(1, 1, base).path(1 + start // _ARCHIVE_PAGE)}#new-{slug}" if base else f"topics/{slug}/"
            found.append(Group(self._topics[slug].name, f"new-{slug}", group, len(group), path))
            start += len(group)
        return found

    def _dump_pages(self, dump: Dump) -> Iterator[Plan]:
        view = self._dump_view(dump)
        groups = self._by_topic(self._new[dump.id], view.path)
        if seen := self._seen[dump.id]:
            groups.append(
                Group(
                    "Seen before",
                    "seen",
                    seen,
                    len(seen),
                    f"{Pager(1, 1, view.path).path(1 + view.new // _ARCHIVE_PAGE)}#seen",
                )
            )
        rows = [(number, at) for number, group in enumerate(groups) for at in group.papers]
        groups = [group._replace(papers=()) for group in groups]
        description = f"{count_of(view.new, 'new paper')}, added {dates.spoken(view.added)}."
        for page, pager, part in _paged(view.path, view.name, description, rows, _ARCHIVE_PAGE):
            here = [
                groups[number]._replace(papers=[at for _, at in run])
                for number, run in groupby(part, lambda row: row[0])
            ]
            yield Plan(
                "dump.html",
                page,
                {"dump": view, "contents": groups, "groups": here, "pager": pager},
                [at for _, at in part],
            )

    def _home(self) -> Plan:
        arrivals = [
            (dump.added, self._dump_view(dump), self._new[dump.id]) for dump in self._dumps if self._new[dump.id]
        ]
        if by_hand := sorted(self._new[""], key=lambda at: self._items[at].added, reverse=True)[:_HOME_WHOLE_UP_TO]:
            added = self._items[by_hand[0]].added
            arrivals.append((added, DumpView("", "", "", "", len(by_hand), 0), by_hand))
        sections: list[tuple[DumpView, list[Group]]] = []
        shown = 0
        for _, view, papers in sorted(arrivals, key=lambda arrival: arrival[0], reverse=True)[:_HOME_DUMPS]:
            if shown < _HOME_CARDS:
                most = None if len(papers) <= _HOME_WHOLE_UP_TO else _HOME_CARDS_A_TOPIC
                groups = self._by_topic(papers, view.path)
                most = _HOME_WHOLE_UP_TO if most and len(groups) <= 2 else most
                sections.append((view, [group._replace(papers=group.papers[:most]) for group in groups]))
                shown += sum(len(group.papers) for group in sections[-1][1])
        earlier = [view for _, view, _ in arrivals if view.path and all(view != section[0] for section in sections)][:5]
        counts = sorted(Counter(item.added for item in self._items if item.arrival or item.paper.added).items())[-400:]
        variables = {
            "sections": sections,
            "earlier": earlier,
            "total": len(self._items),
            "additions": json.dumps(counts),
        }
        page = PageView("", self._digest.settings.title, self._digest.settings.description)
        return Plan(
            "home.html", page, variables, [at for _, groups in sections for group in groups for at in group.papers]
        )
