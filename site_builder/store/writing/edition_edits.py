"""Edits of an edition's text. Each changes only the lines concerned, and is read again before it is returned."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from site_builder.errors import refusal
from site_builder.store.settings.language import Language
from site_builder.store.writing import editions, front_matter
from site_builder.store.writing.edition_lines import Form
from site_builder.store.writing.edition_pieces import (
    ANY_SET_ASIDE,
    SET_ASIDE,
    EditionText,
    Part,
    pieces_in,
    refuse_open_ends,
    rewritten,
    start_of_line,
    trimmed,
)
from site_builder.text import markdown
from site_builder.text.clean import clean

# A backslash at these places keeps a private comment inside another from ending it.
_INSIDE_A_SIGN = r"(?<=--){0}(?=\\*>)|(?<=<){0}(?=\\*!--)|(?<=%){0}(?=\\*%)"
_NO_CHARACTER = re.compile(r"[\x00\ud800-\udfff]")
_ORDER_OF_KEYS = ("title", "date", "draft", "where", "only_picks", editions.RECORD)


class Outline(NamedTuple):
    title: str
    introduction: str
    parts: list[Part]


def outline(text: str, file: str) -> Outline:
    edition = EditionText(text, file)
    introduction, *parts = (piece.part for piece in edition.pieces[edition.introduction :])
    return Outline(editions.parse(text, file, Language()).title, introduction.comment, parts)


def with_fields(text: str, values: Mapping[str, object]) -> str:
    """Set keys of the front matter, or take them out with `front_matter.REMOVE`."""
    _, source, body = front_matter.split_front_matter(text, "")
    edited = front_matter.edit(source, values, _ORDER_OF_KEYS, front_matter.comments_in(source))
    if edited == source:
        return text
    front = text.removesuffix(body)
    return (
        front.replace(f"\n{source}", f"\n{edited}", 1) if source and source in front else f"---\n{edited}---\n"
    ) + body


def with_title(text: str, title: str) -> str:
    """Without a title, an edition is called by its name."""
    edition, title = EditionText(text), clean(title)
    if not edition.has_title_line:
        return with_fields(text, {"title": title or front_matter.REMOVE})
    piece = edition.pieces[1]
    lines = [f"# {title}", *piece.lines[len(piece.head) :]]
    if title == piece.part.title:
        return text
    if not title or "](" in title or title.endswith(" #") or markdown.without_comments(title) != title:
        raise refusal("This edition's first heading is its title, and cannot say that", "Give it plain words.")
    edition.pieces[1] = piece._replace(lines=lines, head=lines[:1], shown=None)
    return edition.text()


def with_introduction(text: str, new: str) -> str:
    edition = EditionText(text)
    return _with_text(edition, edition.introduction, new) or text


def with_comment(text: str, slug: str, new: str) -> str:
    edition = EditionText(text)
    return _with_text(edition, edition.places_of(slug)[0], new) or text


def moved(text: str, slug: str, step: int) -> str:
    """Swap a paper with the part before it (-1) or after it (+1), which may be a heading."""
    edition = EditionText(text)
    at, pieces = edition.places_of(slug)[0], edition.pieces
    if not edition.introduction < at + step < len(pieces):
        return text
    one, other = pieces[at], pieces[at + step]
    pieces[at], pieces[at + step] = other._replace(gap=one.gap), one._replace(gap=other.gap)
    return edition.text()


def without(text: str, *slugs: str) -> str:
    """Cut papers. The comments on them are set aside at the end of the file, where only the owner sees them."""
    edition = EditionText(text)
    pieces, set_aside = edition.pieces, list[str]()
    for at in sorted({at for slug in slugs for at in edition.places_of(slug)}, reverse=True):
        piece, before = pieces.pop(at), pieces[at - 1]
        stays = [*piece.others, *piece.gap]
        if any(stays) or any(before.gap):
            stays = [*before.gap, *(stays[1:] if stays[:1] == [""] and before.gap[-1:] == [""] else stays)]
        elif at < len(pieces) and len(before.gap) > len(stays):
            stays = list(before.gap)
        pieces[at - 1] = before._replace(gap=stays)
        if piece.part.comment:
            comment = re.sub(_INSIDE_A_SIGN.format(""), r"\\", piece.part.comment)
            set_aside[:0] = [*SET_ASIDE.format(slug=piece.part.slug, comment=comment).split("\n"), ""]
    pieces[-1] = pieces[-1]._replace(gap=[*pieces[-1].gap, *set_aside])
    return edition.text()


def with_links(text: str, links: Sequence[str], heading: str) -> str:
    """Add papers as the last under that heading, or else after all others, in the form that their neighbour has."""
    edition = EditionText(text)
    pieces = edition.pieces
    papers = [at for at, piece in enumerate(pieces) if piece.part.slug]
    section = next((at for at, piece in enumerate(pieces) if not piece.part.slug and piece.part.title == heading), None)
    if section is None:
        last = papers[-1] if papers else len(pieces) - 1
    else:
        last = section + len(list(takewhile(lambda piece: piece.part.slug, pieces[section + 1 :])))
    before = pieces[last]
    like = before if before.part.slug else pieces[papers[0]] if papers else None
    line_start = start_of_line(like.lines[0]) if like else "### "
    new = [pieces_in(line_start + link, has_one_layout=True)[-1] for link in links]
    gap = [] if before.start.form is Form.BULLET and not pieces[last - 1].gap else [""]
    *spaced, final = (piece._replace(gap=gap) for piece in (before, *new))
    pieces[last : last + 1] = *spaced, final._replace(gap=before.gap)
    return edition.text()


def link_in(text: str, slug: str) -> str:
    """Return the link that stands for a paper, as it is written."""
    edition = EditionText(text)
    line = edition.pieces[edition.places_of(slug)[0]].head[0]
    return line.removeprefix(start_of_line(line))


def comments_set_aside(text: str) -> list[str]:
    """Return the slugs of the papers that they are about."""
    return [found["slug"] for found in ANY_SET_ASIDE.finditer(text)]


def with_comment_back(text: str, former_slug: str, slug: str) -> str:
    """Put a comment that was set aside under its paper, after anything that has been written there since."""
    found = next(found for found in ANY_SET_ASIDE.finditer(text) if found["slug"] == former_slug)
    edition = EditionText(text[: found.start()].removesuffix("\n") + text[found.end() :].removeprefix("\n"))
    at = edition.places_of(slug)[0]
    comment = re.sub(_INSIDE_A_SIGN.format(r"\\"), "", found["comment"])
    return _with_text(edition, at, f"{edition.pieces[at].part.comment}\n\n{comment}") or edition.text()


def _with_text(edition: EditionText, at: int, typed: str) -> str | None:
    """Return None if the piece says that already."""
    new = trimmed(re.split(r"\r\n?|\n", _NO_CHARACTER.sub("\ufffd", typed)))
    if new == edition.pieces[at].part.comment:
        return None
    refuse_open_ends(new)
    edition.pieces[at] = rewritten(edition.pieces[at], new)
    return edition.text()
