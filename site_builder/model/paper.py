"""A paper holds what its file says, and what is worked out about it when a site is read."""

from collections.abc import Mapping, Sequence
from enum import IntEnum, auto
from typing import Any, NamedTuple

from msgspec import Struct

from site_builder.biblio import dates
from site_builder.model import drafts
from site_builder.model.dump import Dump
from site_builder.model.fields import Facts
from site_builder.model.links import OwnLink
from site_builder.model.own_fields import Filled

UNSORTED = "unsorted"
"""The slug of the topic that holds the papers which have no other."""


class Topic(NamedTuple):
    slug: str
    name: str
    description: str = ""
    phrases: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()  # Slugs of papers. It also takes those that are like them.
    parent: str = ""  # The topic of this slug holds this one's papers too.
    papers: tuple[str, ...] | None = None  # A section of a list has these slugs, in this order.

    @property
    def is_section(self) -> bool:
        return self.papers is not None


class Cause(IntEnum):
    """A cause is what puts a paper into a topic."""

    TITLE = auto()  # The topic's phrases stand in that part of its text.
    ABSTRACT = auto()
    KEYWORDS = auto()
    CATEGORY = auto()
    TAG = auto()
    OWNER = auto()
    SUBTOPIC = auto()
    EXAMPLE = auto()
    LIKENESS = auto()  # The paper is like an example.


class Reason(Struct, frozen=True, array_like=True, gc=False):
    """A reason is cached, so it is in no language. view/wording.py puts it into words."""

    cause: Cause
    names: tuple[str, ...] = ()  # The phrases, or the category, tag, subtopic or example.
    times: int = 0  # How often the phrases stand there, if any is repeated.
    is_last_resort: bool = False


class Membership(NamedTuple):
    """This is a topic that a paper is in, and the reason."""

    topic: str
    name: str
    why: Reason
    is_broader: bool = False  # The paper is also in a topic below this one.


class Comment(NamedTuple):
    """This is a `# comment` in a paper's front matter, and the key at which it stands."""

    key: str
    text: str


class EntryRef(NamedTuple):
    """This is where one of a paper's entries stands."""

    dump: Dump
    position: int


class Paper(NamedTuple):
    slug: str
    facts: Facts

    # What only the owner writes.
    topics: tuple[str, ...] = ()
    not_topics: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    added: str = ""
    verdict: bool | None = None  # The file's `pick`: true for a pick, and false for a skip.
    notes: str = ""
    styled_abstract: str = ""  # The abstract's Markdown, where the owner used any.
    extra: Mapping[str, Any] = {}  # The keys of the front matter that mean nothing to Papershelf.
    comments: tuple[Comment, ...] = ()

    record: str = ""  # Which values came from entries; see store/papers/record.py.

    # analyse/ adds these.
    id: str = ""
    file: str = ""
    filled: tuple[Filled, ...] = ()  # The keys of `extra` that site.yml declares, in its order.
    memberships: tuple[Membership, ...] = ()  # The strongest comes first.
    key_sentence: str = ""
    own_links: tuple[OwnLink, ...] = ()  # They stand in its notes and its styled abstract.
    entries: tuple[EntryRef, ...] = ()  # The earliest comes first.
    arrived: str = ""  # When it came, in RFC 3339; see analyse/arrival.py.
    is_by_hand: bool = False  # Its file was there before any dump listed it.
    is_replacement: bool = False  # It came only in lists of papers that have a new version.
    edition_comments: tuple[str, ...] = ()  # There is one for each published edition that has it, and it may be empty.

    @property
    def slugs(self) -> tuple[str, ...]:
        """The current slug comes first, and then the former ones."""
        return (self.slug, *self.aliases)

    @property
    def pick(self) -> bool:
        return self.verdict is True

    @property
    def skip(self) -> bool:
        return self.verdict is False

    @property
    def is_draft(self) -> bool:
        """Whether it is held back. Its mark is a key of the owner's, and so stays in the file as it was typed."""
        return bool(self.extra and drafts.marks_in(self.extra))

    def values_in(self, field: str) -> tuple[str, ...]:
        return next((values for own, values in self.filled if own.name == field), ())

    @property
    def topic_slugs(self) -> list[str]:
        return [membership.topic for membership in self.memberships]

    @property
    def main_topic(self) -> str:
        return self.memberships[0].topic if self.memberships else UNSORTED

    @property
    def dumps(self) -> list[Dump]:
        """These are the dumps that list it, the earliest first. A paper written by hand has none."""
        return list(dict.fromkeys(entry.dump for entry in self.entries if not entry.dump.lookup))

    @property
    def time_added(self) -> str:
        """The time is in RFC 3339."""
        if self.arrived and not self.added:
            return self.arrived
        return f"{dates.first_day(self.added or self.facts.date or '1970')}T00:00:00.000Z"

    @property
    def day_added(self) -> str:
        return self.time_added.partition("T")[0]

    @property
    def is_news(self) -> bool:
        """A paper is announced once it has a title, unless it came only as a new version and is no pick."""
        return (self.pick or not self.is_replacement) and not self.facts.waiting


def numbers_by_slug(papers: Sequence[Paper]) -> dict[str, int]:
    """A paper is also found by the slugs that it had before it was merged or renamed."""
    earlier = {slug: number for number, paper in enumerate(papers) for slug in (paper.id, *paper.aliases)}
    return earlier | {paper.slug: number for number, paper in enumerate(papers)}
