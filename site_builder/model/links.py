"""These types describe the links in what the owner writes."""

from typing import NamedTuple

THEMES_ANCHORS = ("main", "related")
"""The owner's first heading of such a name has the anchor `related-1`."""


class OwnLink(NamedTuple):
    """This is a link or an image that names no other site."""

    target: str  # As written, with percent escapes only for `%#?`: `../pages/about.md#us`, `[[weave]]`.
    line: int

    # analyse/links.py adds these.
    address: str | None = None  # It starts at the site's root, and is None if the link leads nowhere.
    title: str = ""  # This is the title of the paper, page or edition there.


class Mention(NamedTuple):
    """This is a note, an edition or a page that links to a paper."""

    kind: str  # "edition", "note" or "page"
    title: str
    path: str


def wiki_target(name: str) -> str:
    return f"[[{name}]]"


def wiki_name(target: str) -> str:
    """Return the name in a `[[wiki link]]`, or "" for an ordinary link."""
    return target[2:-2] if target.startswith("[[") and target.endswith("]]") else ""
