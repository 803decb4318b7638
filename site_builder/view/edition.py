"""An edition as templates know it: on its page, in a list, and in a mail or a feed."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.edition import Block, Edition
from site_builder.text.markdown.signed import notes_in
from site_builder.view.notes.html import Writer
from site_builder.view.notes.place import Place, place_of_note
from site_builder.view.notes.plain import first_words
from site_builder.view.paper import PaperView
from site_builder.view.templates import Link
from site_builder.view.wording import marked_title

_TITLES_IN_A_TEASER = 6
_SUMMARY_CHARS = 240
_BELOW_A_TITLE = 4  # The level of a heading in a note or a comment.
_LONGEST_WORD = 40
_LONGEST_GREETING = 30  # "Hi all,"


class WholeNote(NamedTuple):
    by: str  # It is empty for an unsigned note.
    html: Markup


class Part(NamedTuple):
    """A block of an edition: the owner's text, or a paper with its comment. A paper that is gone has only `title`."""

    html: Markup
    number: int | None
    paper: PaperView | None
    title: str
    notes: Sequence[WholeNote] = ()  # Only in a mail or a feed. On a page, the paper's card has them.


class EditionView(NamedTuple):
    title: str
    path: str
    date: str
    is_draft: bool
    size: int
    summary: str
    parts: Sequence[Part] = ()
    starts_with_heading: bool = False  # Whether a heading comes before the first paper.
    introduction: Markup = Markup()  # Its first paragraph, for a page at the site's root.
    first_papers: Sequence[Link] = ()

    @property
    def time(self) -> str:
        return f"{self.date}T00:00:00.000Z"


def _introduction(edition: Edition) -> str:
    first = edition.blocks[0] if edition.blocks else Block("", 0)
    if first.slug:
        return ""
    greeting, _, rest = first.text.partition("\n\n")
    return rest if rest and greeting.endswith((",", "!", "，")) and len(greeting) <= _LONGEST_GREETING else first.text


def _shortened(text: str) -> str:
    """Cut after a word, unless there is no space near the end, as in Chinese."""
    text = " ".join(text.split())
    if len(text) <= _SUMMARY_CHARS:
        return text
    space = text.rfind(" ", _SUMMARY_CHARS - _LONGEST_WORD, _SUMMARY_CHARS)
    return f"{text[: space if space > 0 else _SUMMARY_CHARS - 1]}…"


def _view(digest: Digest, edition: Edition) -> EditionView:
    titles = (marked_title(digest.papers[number].facts, digest.language) for number in edition.papers)
    introduction = first_words(_introduction(edition), Place("", urls.edition(edition.name), edition.links))
    summary = _shortened(introduction or "; ".join(titles))
    return EditionView(
        edition.title, urls.edition(edition.name), edition.date, edition.is_draft, len(edition.papers), summary
    )


def teaser(digest: Digest, edition: Edition) -> EditionView:
    view = _view(digest, edition)
    papers = [PaperView(digest.papers[number], digest.language) for number in edition.papers[:_TITLES_IN_A_TEASER]]
    place = Place(urls.root_from(urls.HOME), view.path, edition.links)
    return view._replace(
        introduction=Writer(place).first_paragraph(_introduction(edition)),
        first_papers=[Link(paper.marked_title, paper.path) for paper in papers],
    )


def for_page(digest: Digest, edition: Edition) -> EditionView:
    path = urls.edition(edition.name)
    return _whole(digest, edition, Place(urls.root_from(path), path, edition.links, is_own_page=True))


def for_mail(digest: Digest, edition: Edition) -> EditionView:
    return _whole(digest, edition, place_in_mail(digest, edition))


def place_in_mail(digest: Digest, edition: Edition) -> Place:
    return Place(digest.settings.base_url, urls.edition(edition.name), edition.links)


def _whole(digest: Digest, edition: Edition, place: Place) -> EditionView:
    highest = min(filter(None, (block.heading_level for block in edition.blocks)), default=0)
    parts, writer = [], Writer(place)
    for block in edition.blocks:
        top_heading = 2 + block.heading_level - highest if block.heading_level else _BELOW_A_TITLE
        paper, notes = None if block.paper is None else digest.papers[block.paper], []
        if paper and place.is_simple:
            writer.place = place_of_note(paper, digest.settings.base_url)
            notes = [WholeNote(note.by, writer.html(note.text, _BELOW_A_TITLE)) for note in notes_in(paper.notes)]
            writer.place = place
        view = PaperView(paper, digest.language) if paper else None
        parts.append(Part(writer.html(block.text, top_heading), block.paper, view, block.title, notes))
    first = next((block for block in edition.blocks if block.slug or block.heading_level), None)
    return _view(digest, edition)._replace(parts=parts, starts_with_heading=not first or not first.slug)
