"""An edition as lines of text. They say all that templates/mail.html does."""

from collections.abc import Iterator, Sequence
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

    place = place_in_mail(digest, edition)
    writer = LineWriter(place)
    for at, block in enumerate(edition.blocks):
        paper, notes = None if block.paper is None else digest.papers[block.paper], []
        if paper:
            writer.place = place_of_note(paper, base_url)
            notes = [(note.by, writer.lines(note.text)) for note in notes_in(paper.notes)]
            writer.place = place
        text = writer.lines(block.text)
        quoted = _quoted_notes(digest, [*notes, ("", text)])
        if paper:
            yield Piece(f"paper {paper.id}", [*_about(digest, paper), *quoted])
        elif block.slug:
            yield Piece(f"paper {block.slug}", [Line([Span(block.title or block.slug, "bold")], "title"), *quoted])
        elif text:
            yield Piece(f"text {block.text}" if at or block.heading_level else "introduction", text)

    on_the_web = Span(language.gettext("Read it on the web"), url=own_page)
    all_editions = Span(language.gettext("All editions"), url=base_url + urls.EDITIONS)
    yield Piece("end", [Line([on_the_web, all_editions], "links")])


def _about(digest: Digest, paper: Paper) -> Iterator[Line]:
    view = PaperView(paper, digest.language)
    yield Line([Span(view.title, "bold", digest.settings.base_url + view.path)], "title")
    details = [Span(view.standing, "bold"), Span(" · ".join(view.details).removeprefix(view.standing))]
    for spans in (details, [Span(view.plain_sentence)]):
        if written := [span for span in spans if span.text]:
            yield Line(written)
    if links := view.direct_links:
        yield Line([Span(link.title, url=link.path) for link in links], "links")


def _quoted_notes(digest: Digest, said: Sequence[tuple[str, list[Line]]]) -> Iterator[Line]:
    """Quote each text under its writer's name. An empty name is the owner's."""
    last_name, owner = None, wording.voice(digest.settings.author, digest.language)
    for name, lines in said:
        if lines:
            gap = [Line()] * (last_name is not None)
            heading = [] if name == last_name else [Line([Span(f"{name or owner}:", "bold")])]
            yield from (line.indented(QUOTE) for line in (*gap, *heading, *lines))
            last_name = name
