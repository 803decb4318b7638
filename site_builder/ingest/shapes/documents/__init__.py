"""The splitter for Markdown and HTML.

Both become lines within a tree of blocks (tree.py). Each line is cut (cuts.py) at its labels and then into phrases
(phrases.py), whose roles (roles.py) give its pieces (pieces.py), one of which may be a title. The kinds of line that
open a paper are found by a vote (units.py), and what follows each is its item (items.py), together with what the
headings above it say (sections.py). Whatever is doubtful is reported (doubts.py).
"""

import re
from collections.abc import Sequence

from site_builder.biblio import links
from site_builder.ingest.formats.base import RawDump
from site_builder.ingest.shapes.documents import scholar
from site_builder.ingest.shapes.documents.doubts import warn_of_misreadings
from site_builder.ingest.shapes.documents.items import items_of
from site_builder.ingest.shapes.documents.tree import html_lines, markdown_lines
from site_builder.ingest.shapes.labels import NOTES, label_of
from site_builder.ingest.shapes.looks import is_paper_url
from site_builder.ingest.shapes.mapper import read_items
from site_builder.ingest.shapes.slots import Slot

_PAGE_TITLE = re.compile(r"<title>([^<]{1,200})<", re.I)
_NAMES_PAPER = re.compile(r"(?<![^&])(?:doi=[^&]+|id=10\.[^&]+|^id=[\w-]{8,13}$)")


def read_markdown(source: Sequence[str], raw: RawDump) -> None:
    """A list in Markdown counts as published, but of its notes only those within a reference are sure to be."""
    items = items_of(markdown_lines(source, raw.name), raw)
    annotated = {item.line for item in items if [slot.field for slot in item.slots if _may_be_note(slot)] == [NOTES]}
    start = len(raw.entries)
    read_items(items, raw, may_refuse=not start)
    warn_of_misreadings(raw.entries[start:], raw)
    for entry in raw.entries[start:]:
        if entry.fields.get(NOTES) and entry.line not in annotated:
            entry.fields["is_public"] = False


def _may_be_note(slot: Slot) -> bool:
    return slot.field in ("", NOTES)


def read_html(source: str, raw: RawDump) -> None:
    lines = html_lines(source, raw.name)
    name = _PAGE_TITLE.search(source)
    read_items(list(scholar.results_in(lines)) or items_of(lines, raw, name[1] if name else ""), raw)
    warn_of_misreadings(raw.entries, raw)


def read_mail(source: str, raw: RawDump) -> None:
    """A mail's headings, greetings and links may tell who subscribed to what, so only its papers are kept."""
    lines = html_lines(source, raw.name)
    items = list(scholar.results_in(lines))
    if not items:
        items = [item._replace(slots=list(map(_impersonal, item.slots)), shared=()) for item in items_of(lines, raw)]
    read_items(items, raw, may_refuse=not raw.entries)


def _impersonal(slot: Slot) -> Slot:
    urls = (_without_tracking(scholar.unwrapped(url)) for url in slot.links)
    is_private = slot.is_labelled and not slot.field and not label_of(slot.name)
    return slot._replace(
        links=tuple(url for url in urls if is_paper_url(url) or links.is_code(url)), is_private=is_private
    )


def _without_tracking(url: str) -> str:
    """Of a query, only a DOI or OpenReview's short `id` says which paper is meant."""
    address, _, query = url.partition("#")[0].partition("?")
    kept = _NAMES_PAPER.search(query)
    return f"{address}?{kept[0]}" if kept else address
