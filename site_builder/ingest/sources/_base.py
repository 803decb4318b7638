"""A source's file declares its `SOURCE` from these parts."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from site_builder.biblio import dates
from site_builder.errors import Problem
from site_builder.ingest.sources._client import Client
from site_builder.ingest.sources._service import Service as Service  # A source takes all its parts from here.
from site_builder.model.dump import Entry
from site_builder.model.fields import Facts
from site_builder.model.query import Query as Rule
from site_builder.text.clean import clean

if TYPE_CHECKING:
    from site_builder.ingest.read.dump import NewDump
    from site_builder.model.paper import Paper
    from site_builder.store.yamlio import Fields
_SLICE_DAYS = 14


class Reached(NamedTuple):
    """Says that the pages so far are all that there is up to this day."""

    day: str


Pages = Iterator["NewDump | Reached"]
"""A service's replies, each read as a dump. The next is only asked for when it is needed."""

Check = Callable[[str], None]
"""Raises ValueError, with the cause, for a value that is wrong."""


def any_value(_value: str) -> None:
    """Let every value pass."""


class Wanted(NamedTuple):
    """Says how far back a query is to go."""

    since: str  # The day of its last success, or "" if it has had none.
    limit: int | None  # From --limit: the newest so many, however old.


class Query(NamedTuple):
    """A query is one thing to fetch, such as a search or a category. All its pages become one dump."""

    name: str  # It is published, so it holds no secret.
    fetch: Callable[[Client, Wanted], Pages]
    catches_up: bool = False  # Whether the day of its last success is remembered.
    keep: Rule | None = None  # A query's own rule replaces the site's.

    @property
    def dump_name(self) -> str:
        """Return the name as one clean line, by which content/fetched.tsv also knows the query."""
        return clean(self.name)


class Option(NamedTuple):
    """Declares an option of `papershelf fetch`. It can be repeated, and each value is one query."""

    flag: str
    metavar: str
    help: str
    query: Callable[[str], Query]
    check: Check = any_value


class ListSetting(NamedTuple):
    """Declares a key under `sources:` that holds a list, of which each value is one query."""

    key: str
    query: Callable[[str], Query]
    check: Check = any_value
    split_at_commas: bool = False  # Whether `key: a, b` is two values. A search or a URL may hold commas.

    def queries(self, section: "Fields") -> list[Query]:
        items = section.get(self.key)
        if isinstance(items, dict):
            items = [items]
        if not isinstance(items, list) or not any(isinstance(item, dict) for item in items):
            is_one_value = isinstance(items, str) and not self.split_at_commas
            items = (section.text(self.key),) if is_one_value else section.texts(self.key)
        return [self._query(section, item) for item in items if item]

    def _query(self, section: "Fields", item: "str | Fields") -> Query:
        """An item with a rule of its own is written `{name: cs.LG, keep: has:code}`."""
        keep = None
        if isinstance(item, dict):
            names = [key for key in item if key != "keep"]
            if len(names) != 1 or "keep" not in item:
                raise section.error(
                    self.key, "This is no source", "Give its value alone, or as `name:` beside `keep:`."
                )
            keep, item = item.query("keep"), item.text(names[0])
        try:
            self.check(str(item))
        except ValueError as error:
            raise section.error(self.key, str(error), "Correct it.") from None
        return self.query(str(item))._replace(keep=keep)


class FlagSetting(NamedTuple):
    """Declares a key under `sources:` that turns one query on."""

    key: str
    query: Query

    def queries(self, section: "Fields") -> list[Query]:
        if isinstance(section.get(self.key), dict):
            own = section.section(self.key)
            own.allow_only(["keep"], "key")
            return [self.query._replace(keep=own.query("keep"))]
        return [self.query] if section.flag(self.key) else []


class TextSetting(NamedTuple):
    """Declares a key under `sources:` that tells a service who is asking. Its environment variable comes first."""

    key: str
    variable: str

    def value(self, section: "Fields") -> str:
        return (os.environ.get(self.variable) or section.text(self.key)).strip()

    def queries(self, section: "Fields") -> list[Query]:
        self.value(section)  # Refuses anything but a text.
        return []


CONTACT = TextSetting("contact_email", "PAPERSHELF_CONTACT_EMAIL")


class Candidates(NamedTuple):
    """Candidates are what a look-up brought. `enrich` works out which entry, if any, is which paper."""

    entries: Sequence[Entry]
    is_all: bool = True  # False if the service has more results; `enrich` then asks for fewer papers at once.
    notices: Sequence[Facts] = ()
    warnings: Sequence[Problem] = ()  # They say why there is no entry.

    @classmethod
    def of(cls, pages: Iterable["NewDump"]) -> "Candidates":
        pages = list(pages)
        entries = [entry for page in pages for entry in page.entries if not entry.facts.waiting]
        # A paper that was taken back may have lost its title and abstract, and with them its likeness to ours.
        taken_back = [entry.facts for entry in entries if entry.facts.retracted or entry.facts.withdrawn]
        return cls(entries, notices=[*(notice for page in pages for notice in page.notices), *taken_back])


class Lookup(NamedTuple):
    """Declares a way in which `enrich` can ask a service for papers."""

    by: str  # The field that a paper must have: "title", "links", or an identifier such as "doi".
    batch_size: int
    find: Callable[[Client, Sequence[Facts]], Candidates]
    format: str  # The service replies in this format.
    suits: Callable[[Facts], bool] = lambda _facts: True
    may_have_news: Callable[["Paper"], bool] = lambda _paper: False  # A complete paper may yet be retracted.


class Source(NamedTuple):
    service: Service | None = None  # None if each query names its own host. A source with look-ups has one.
    settings: Sequence[ListSetting | FlagSetting | TextSetting] = ()
    options: Sequence[Option] = ()
    lookups: Sequence[Lookup] = ()  # A paper is asked for once: by an identifier if it can be, or else by title.
    order: int = 0  # Sources take their turns by this, and then by the names of their files.


def in_slices(wanted: Wanted, listing: Callable[[str, str], Pages], overlap_days: int, first_days: int) -> Pages:
    """Asks `listing` for what came from one day to another, both included, and the oldest days first.

    It starts `overlap_days` before the last success, since services list some papers late; or, if there
    has been none, `first_days` before today.
    """
    today = dates.today()
    reached = min(wanted.since or today, today)
    first = dates.days_after(reached, -overlap_days if wanted.since else -first_days)
    while (reached := dates.days_after(reached, _SLICE_DAYS)) < today:
        yield from listing(first, reached)
        yield Reached(reached)
        first = dates.days_after(reached, 1)
    yield from listing(first, today)
