"""The nouns. They are tuples because a build passes 100,000 of them between processes."""

from collections.abc import Callable
from typing import Any, NamedTuple

FORMAT = 1
"""The version of the files in content/."""

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much is done, and how much there is."""


def silent(_task: str, _done: int, _total: int) -> None:
    """Progress that nobody watches."""


class Facts(NamedTuple):
    """What is known of a paper. An empty value means unknown."""

    title: str = ""
    former_titles: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    author_count: int | None = None
    organization: str = ""
    date: str = ""
    date_inferred: bool = False
    arxiv: str = ""
    doi: str = ""
    venue: str = ""
    kind: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    categories: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    code: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    upvotes: int | None = None
    abstract: str = ""

    def known(self) -> dict[str, Any]:
        return {name: value for name, value, empty in zip(self._fields, self, NO_FACTS, strict=True) if value != empty}

    @property
    def head_count(self) -> int | None:
        """How many authors there are: `author_count` is only set where the names fall short."""
        return self.author_count or len(self.authors) or None

    @property
    def waiting(self) -> bool:
        """Known by its identifier alone, until `enrich` looks it up."""
        return bool(self.arxiv) and self.title in ("", waiting_title(self.arxiv))


NO_FACTS = Facts()
LIST_FACTS = tuple(name for name, empty in NO_FACTS._asdict().items() if empty == ())


def waiting_title(arxiv: str) -> str:
    return f"arXiv:{arxiv}"


class Entry(NamedTuple):
    """One record of one dump."""

    facts: Facts
    dump: str
    position: int
    version: int = 0
    as_of: str = ""  # The day on which the source had this text; it decides between versions.
    year_omitted: bool = False  # The source printed a day without its year.

    @property
    def ref(self) -> str:
        return f"{self.dump}:{self.position}"


class Dump(NamedTuple):
    """One ingested text, known by the hash of its content."""

    id: str
    name: str
    format: str
    added: str
    taken: str = ""
    heading_day: str = ""  # "MM-DD", from a page that heads itself with a day but no year.
    year_from: str = ""  # "given", "paper", "printed" or "clock"; the last two are guesses.
    lookup: bool = False  # Made by `enrich`, so no part of the archive.


class Paper(NamedTuple):
    """One file of content/papers/."""

    slug: str
    facts: Facts
    topics: tuple[str, ...] = ()
    not_topics: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    notes: str = ""
    styled_abstract: str = ""  # The abstract's Markdown, where the owner used any.
    added: str = ""


class Topic(NamedTuple):
    slug: str
    name: str
    description: str = ""
    phrases: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()


class Page(NamedTuple):
    """One of the owner's plain pages."""

    slug: str
    title: str
    markdown: str
    file: str
