"""All that a site is rendered from."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.analyse.topics.rules import Membership
from site_builder.model.paper import Dump, Page, Paper, Topic
from site_builder.store.config import Settings


class Sighting(NamedTuple):
    dump: Dump
    position: int


class Item(NamedTuple):
    """A paper, with what a build has worked out about it."""

    paper: Paper
    file: str
    memberships: tuple[Membership, ...]
    sentence: str
    sightings: tuple[Sighting, ...] = ()

    @property
    def topics(self) -> list[str]:
        return [membership.topic for membership in self.memberships]

    @property
    def arrival(self) -> Dump | None:
        """The dump that brought it; None for a hand-written paper."""
        return next((dump for dump, _ in self.sightings if not dump.lookup), None)

    @property
    def added(self) -> str:
        """A time in RFC 3339. A hand-written paper that does not say counts as added on its date."""
        if not self.paper.added and (arrival := self.arrival):
            return arrival.added
        day = self.paper.added or self.paper.facts.date or "1970"
        return f"{day}{'-01-01'[len(day) - 4 :]}T00:00:00.000Z"


class Digest(NamedTuple):
    settings: Settings
    topics: Sequence[Topic]
    pages: Sequence[Page]
    items: Sequence[Item]  # In the order of their arrival, which gives them their numbers in the search index.
    dumps: Sequence[Dump]
