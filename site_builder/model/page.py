"""A site is made of pages and files."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from site_builder.model import urls
from site_builder.model.links import OwnLink


class Page(NamedTuple):
    """This is a page or feed, yet to be rendered.

    It holds all that it shows, so a build skips one that is as it was.
    """

    path: str
    template: str
    title: str = ""
    description: str = ""
    context: Mapping[str, Any] = {}
    cards: Sequence[int] = ()  # The numbers of the papers whose cards it shows.
    is_further: bool = False  # It follows the first page of a list, so on a large site its cards are brief.
    origin: str = ""  # The owner's file, if it comes from one.
    in_sitemap: bool = True
    gives_way: bool = False  # To any other file at its address, which a site may have had before this page existed.

    @property
    def file(self) -> str:
        return urls.file_of(self.path)

    @property
    def root(self) -> str:
        return urls.root_from(self.path)


class File(NamedTuple):
    path: str
    content: bytes


class PlainPage(NamedTuple):
    """This is one of the owner's files in content/pages/."""

    slug: str
    title: str
    markdown: str
    file: str
    anchor: str  # This is the anchor of the heading that became the title.
    links: Sequence[OwnLink]
    is_draft: bool
    former_slug: str = ""  # It redirects here.
