"""An edition as lines of text. They say all that templates/mail.html does."""

from collections.abc import Iterator
from typing import NamedTuple

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.edition import Edition
from site_builder.model.paper import Paper
from site_builder.text.markdown.signed import notes_in
from site_builder.view import wording
from site_builder.view.edition import place_in_mail
from site_builder.view.notes.place import place_of_note
from site_builder.view.notes.plain import QUOTE, Line, LineWriter, Span
from site_builder.view.paper import PaperView


class Piece(NamedTuple):
    """A piece is the top, the end, a paper with all that is said of it, or a stretch of the owner's text."""

    name: str  # It stays when the edition is edited around the piece, and for a paper also within it.
    lines: list[Line]


def subject(digest: Digest, edition: Edition) -> str:
    return f"{digest.settings.title}: {edition.title}"


def pieces(digest: Digest, edition: Edition) -> Iterator[Piece]:
    base_url, language = digest.settings.base_url, digest.language
    own_page = base_url + urls.edition(edition.name)
    title = Line([Span(subject(digest, edition), "bold", own_page)], "heading")
    yield Piece("top", [title, Line([Span(language.date(edition.date))])])

    writer = LineWriter(place_in_mail(digest, edition))
    for at, block in enumerate(edition.blocks):
        text = writer.lines(block.text)
        if block.paper is not None:
            paper = digest.papers[block.paper]
            yield Piece(f"paper {paper.id}", [*_about(digest, paper), *_voices(digest, paper, text)])
        elif block.slug:
            title = Line([Span(block.title or block.slug, "bold")], "title")
            yield Piece(f"paper {block.slug}", [title, *_voices(digest, None, text)])
        elif text:
            yield Piece(f"text {block.text}" if at or block.heading_level else "introduction", text)

    on_the_web = Span(language.gettext("Read it on the web"), url=own_page)
    all_editions = Span(language.gettext("All editions"), url=base_url + urls.EDITIONS)
    yield Piece("end", [Line([on_the_web, all_editions], "links")])


def _about(digest: Digest, paper: Paper) -> Iterator[Line]:
    view = PaperView(paper, digest.language)
    yield Line([Span(view.title, "bold", digest.settings.base_url + view.path)], "title")
    yield from (Line([Span(text)]) for text in (" · ".join(view.details), view.plain_sentence) if text)
    if links := view.direct_links:
        yield Line([Span(link.title, url=link.path) for link in links], "links")


def _voices(digest: Digest, paper: Paper | None, comment: list[Line]) -> Iterator[Line]:
    """Yield the first paragraph of each note under its name, and then the edition's comment."""
    said = []
    if paper:
        writer = LineWriter(place_of_note(paper, digest.settings.base_url))
        said = [(note.by, writer.first_paragraph(note.text)) for note in notes_in(paper.notes)]
    last_name, owner = None, wording.voice(digest.settings.author, digest.language)
    for name, lines in (*said, ("", comment)):
        if lines:
            gap = [Line()] * (last_name is not None)
            heading = [] if name == last_name else [Line([Span(f"{name or owner}:", "bold")])]
            yield from (line.indented(QUOTE) for line in (*gap, *heading, *lines))
            last_name = name
