"""A digest is a site's papers with all that is worked out about them. Pages and exports are made from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

from site_builder.analyse.groups import Groups
from site_builder.analyse.similarity.likeness import Likeness
from site_builder.biblio.tex.plain import without_tex
from site_builder.errors import Problem
from site_builder.model.dump import Dump
from site_builder.model.edition import Edition
from site_builder.model.links import Mention
from site_builder.model.page import PlainPage
from site_builder.model.paper import UNSORTED, Paper, Topic, numbers_by_slug
from site_builder.store.history.feed_id import FeedIds
from site_builder.store.settings.config import Settings
from site_builder.store.settings.language import Language
from site_builder.store.settings.names_file import KINDS, NameRule

NOTHING_IN_COMMON = "The papers to go by share no word with any other, so the order says nothing."


class Linked(NamedTuple):
    """This holds what following the owner's links has shown."""

    files: Mapping[str, Path] = {}  # These are to be published, under their addresses.
    mentions: Mapping[int, Sequence[Mention]] = {}  # The key is the number of the paper that is mentioned.
    problems: Sequence[Problem] = ()
    looked_for: Sequence[str] = ()  # These paths from the site's folder need not exist.


@dataclass(eq=False)
class Digest:
    settings: Settings
    language: Language
    topics: Sequence[Topic]
    plain_pages: Sequence[PlainPage]
    dumps: Sequence[Dump]  # The earliest comes first.
    papers: Sequence[Paper]  # They are in the order of arrival, and a paper's place here is its number.
    likeness: Likeness
    warnings: Sequence[Problem]
    mistakes: Sequence[Problem]  # These are warnings to `build`, and errors to `check`.
    editions: Sequence[Edition]  # The latest comes first.
    name_rules: Sequence[NameRule]
    feed_id: FeedIds
    days_of_unpublished: Sequence[str]  # These are the days on which the papers came that `max_papers` leaves out.
    linked: Linked = Linked()  # noqa: RUF009 (it cannot be changed)

    @cached_property
    def newest_first(self) -> list[int]:
        """Return the papers' numbers, by the date of publication."""
        dated = [(paper.facts.date, number) for number, paper in enumerate(self.papers)]
        return [number for _, number in sorted(dated, reverse=True)]

    @cached_property
    def places_by_date(self) -> list[int]:
        return _places(self.newest_first)

    @cached_property
    def places_by_arrival(self) -> list[int]:
        """Return each paper's place, the latest first.

        Within a day the picks lead, and of those of one time the first.
        """
        keys = [(paper.day_added, paper.pick, paper.time_added) for paper in self.papers]
        return _places(sorted(range(len(keys)), key=keys.__getitem__, reverse=True))

    @cached_property
    def places_by_title(self) -> list[int]:
        keys = [anyascii(without_tex(paper.facts.title)).lower().lstrip("\"'([") for paper in self.papers]
        return _places(sorted(range(len(keys)), key=keys.__getitem__))

    @cached_property
    def groups(self) -> dict[str, Groups]:
        """Return the authors, the venues and the tags."""
        return {kind: Groups(kind, self.papers, self.name_rules) for kind in KINDS}

    @cached_property
    def picks(self) -> list[int]:
        """The picks that were added last come first."""
        picks = (number for number, paper in enumerate(self.papers) if paper.pick)
        return sorted(picks, key=lambda number: self.papers[number].time_added, reverse=True)

    @cached_property
    def skips(self) -> list[int]:
        return [number for number, paper in enumerate(self.papers) if paper.skip]

    @cached_property
    def number_of_slug(self) -> dict[str, int]:
        return numbers_by_slug(self.papers)

    @cached_property
    def members(self) -> dict[str, list[int]]:
        """Return the papers of each topic, newest first. `unsorted` is among the topics if any paper has no other."""
        found: dict[str, list[int]] = {topic.slug: [] for topic in self.topics}
        for number in self.newest_first:
            for slug in self.papers[number].topic_slugs or [UNSORTED]:
                found.setdefault(slug, []).append(number)
        return found

    @cached_property
    def topic_of_slug(self) -> dict[str, Topic]:
        gettext = self.language.gettext
        unsorted = Topic(UNSORTED, gettext("Unsorted"), gettext("Papers that fit no topic yet."))
        return {topic.slug: topic for topic in (*self.topics, unsorted)}

    @cached_property
    def lineages(self) -> dict[str, list[str]]:
        """Return, for each topic of `members`, its own slug, its parent's, and so on."""
        lineages = {slug: [slug] for slug in self.members}
        for lineage in lineages.values():
            while parent := self.topic_of_slug[lineage[-1]].parent:
                lineage.append(parent)
        return lineages


def _places(in_order: Sequence[int]) -> list[int]:
    places = [0] * len(in_order)
    for place, number in enumerate(in_order):
        places[number] = place
    return places
