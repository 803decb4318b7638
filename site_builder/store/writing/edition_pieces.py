"""Takes an edition's text apart into the lines of each paper and heading, and puts it together again."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from site_builder.errors import ShelfError, excerpt, refusal
from site_builder.store.writing import editions, front_matter
from site_builder.store.writing.edition_lines import (
    LINK_FIRST,
    TEXT_ENDS,
    TEXT_STARTS,
    Form,
    Layout,
    Start,
    layout_of,
    unindented,
)
from site_builder.text import markdown
from site_builder.text.clean import clean
from site_builder.text.markdown.comments import CLOSING_OF

HINT = """\
<!-- Write your introduction here. Move or delete any line below, and write your comment on a paper under its line.
     A heading or a line of three hyphens ends a comment. To add a paper, link to its file in the same way.
     A link's text is for you: readers see the paper's title. -->"""
_ANY_HINT = re.compile(r"^<!-- Write your introduction here\. Move or .*\n.*\n.*the paper's title\. -->$", re.MULTILINE)

SET_ASIDE = "<!-- Your comment on {slug}, which returns if the paper does:\n{comment}\n-->"
ANY_SET_ASIDE = re.compile(
    "^" + SET_ASIDE.format(slug=r"(?P<slug>\S+)", comment="(?P<comment>(?:(?!-->|<!--).)*?)") + "$",
    re.MULTILINE | re.DOTALL,
)
_LINE_START = re.compile(r" *(?:#{1,6}|[-+*]|\d{1,9}[.)]) +|")


class Part(NamedTuple):
    """A part is a paper with its comment or, without a slug, a heading or a rule with the text under it."""

    slug: str
    title: str
    comment: str


class Piece(NamedTuple):
    """A piece holds the lines of a part, or of the introduction."""

    part: Part
    start: Start
    lines: Sequence[str]
    gap: Sequence[str] = ("",)  # Empty lines and others' definitions follow it, and stay when it moves.
    head: Sequence[str] = ()  # Its first lines, without any comment.
    others: Sequence[str] = ()  # These are among its lines, and no part of its comment.
    shown: Sequence[str] | None = None  # What readers get of its lines. It is None once they were written anew.


class EditionText:
    """Change its `pieces`, and `text` writes them so that each is read back as it was meant."""

    def __init__(self, text: str, file: str = "") -> None:
        fields, body = front_matter.split_page(text, file)
        self._front = text.removesuffix(body)
        self._front += "\n" if self._front and not self._front.endswith("\n") else ""
        self._has_one_layout = bool(editions.day_drafted(fields))
        self.pieces = pieces_in(body if body.endswith("\n") else f"{body}\n", self._has_one_layout)
        has_text_first = _filled(self.pieces[0].shown or ())
        starts_with_title = len(self.pieces) > 1 and self.pieces[1].start.block.heading_level == 1
        self.has_title_line = starts_with_title and not has_text_first and not clean(fields.text("title"))
        self.introduction = int(self.has_title_line)

    def places_of(self, slug: str) -> list[int]:
        if places := [at for at, piece in enumerate(self.pieces) if slug and piece.part.slug == slug]:
            return places
        raise refusal(f"The paper {excerpt(slug)} is not in this edition", "Look at the edition again.")

    def text(self) -> str:
        """Where lines would be read otherwise in their new place, they are set apart, or else held together."""
        pieces, tries = list(self.pieces), Counter[int]()
        while True:
            body = "\n".join(line for piece in pieces for line in (*piece.lines, *piece.gap))
            pairs = enumerate(zip_longest(pieces, pieces_in(body, self._has_one_layout)))
            at = next((at for at, (meant, read) in pairs if not _is_read_as_meant(meant, read)), None)
            if at is None:
                front_matter.split_page(self._front + body, "")
                return self._front + body
            typed = (at for at, piece in enumerate(pieces) if piece.shown is None and tries[at] < 2)
            at = next(typed, min(at, len(pieces) - 1))  # New text is the first suspect.
            piece = pieces[at]
            tries[at] += 1
            if tries[at] == 1:
                pieces[at] = piece._replace(gap=_spaced(piece.gap))
            elif tries[at] == 2:
                refuse_open_ends(piece.part.comment)
                pieces[at] = rewritten(piece, piece.part.comment, is_held_together=True)
            else:
                cause = f"The text at {excerpt(piece.part.title or 'the introduction')} would run into other text"
                raise refusal(cause, "Close each code fence, `<!--` and `%%` there, or edit the edition's file.")


def refuse_open_ends(text: str) -> None:
    if opening := markdown.open_comment(text):
        raise _never_ends(f"private comment with `{opening}`", CLOSING_OF[opening], text)
    if fence := markdown.open_fence(markdown.without_comments(text)):
        raise _never_ends("code fence", fence, text)


def _never_ends(what: str, closing: str, text: str) -> ShelfError:
    cause = f"A {what} in {excerpt(text)} never ends, and would swallow the papers after it"
    return refusal(cause, f"Close it with {closing}")


def rewritten(piece: Piece, comment: str, *, is_held_together: bool = False) -> Piece:
    """Give a piece a new comment. A short one stays on its paper's line, if the one before stood there."""
    head, lines = list(piece.head), comment.split("\n") if comment else []
    had_it_on_the_line = piece.start.block.slug and piece.start.block.text and piece.start.form is not Form.HEADING
    if is_held_together:
        lines = [TEXT_STARTS, *lines, TEXT_ENDS]
    elif had_it_on_the_line and len(lines) == 1 and comment[0].isalpha():
        dash = piece.lines[0].removeprefix(head[0]).removesuffix(_split_line(piece.lines[0])[1])
        head[0] += (dash if dash.strip() not in ("", ",", ".") else " — ") + lines.pop()
    below = ["", *(" " * piece.start.indent + line if line else "" for line in lines)] if lines else []
    gap = [*_spaced(piece.others), *piece.gap] if piece.others else piece.gap
    return piece._replace(
        part=piece.part._replace(comment=comment),
        lines=[*head, *below],
        gap=_spaced(gap) if below else gap,
        others=(),
        shown=None,
    )


def _spaced(gap: Sequence[str]) -> list[str]:
    """Return the lines with an empty one at either end."""
    return ["", *trimmed(gap).split("\n"), ""] if trimmed(gap) else list(gap) or [""]


def _is_read_as_meant(meant: Piece | None, read: Piece | None) -> bool:
    if not meant or not read or meant.part.slug != read.part.slug:
        return False
    if _filled([*meant.lines, *meant.gap]) != _filled([*read.lines, *read.gap]):
        return False
    if meant.shown is None:
        return meant.part.comment == read.part.comment
    return _filled(meant.shown) == _filled(read.shown or ())


def _filled(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if line.strip()]


def trimmed(lines: Sequence[str]) -> str:
    return re.sub(r"\A\s*\n", "", "\n".join(lines)).rstrip()


def pieces_in(body: str, has_one_layout: bool) -> list[Piece]:
    lines, layout = body.split("\n"), layout_of(body, has_one_layout)
    hint, set_aside = _lines_of(_ANY_HINT, body), _lines_of(ANY_SET_ASIDE, body)
    marks = {line for stretch in layout.held_together for line in (stretch[0], stretch[-1])}
    defining = {at for definition in layout.definitions for at in definition.lines}
    of_others = hint | set_aside | set(_shared_definitions(layout))
    pieces = []
    for start, stretch in layout.stretches():
        own = [at for at in range(start.end, stretch.stop) if at not in of_others and lines[at].strip()]
        hint_above = [at + 1 for at in hint if at in stretch and not start.end and (not own or at < own[0])]
        head_end = max(hint_above, default=start.end)
        end = own[-1] + 1 if own else head_end
        head, on_the_line = lines[stretch.start : head_end], ""
        if start.block.slug:
            head[0], on_the_line = _split_line(head[0])
        below = [unindented(lines[at], start.indent) for at in range(head_end, end) if at not in of_others | marks]
        title = start.block.title or (start.block.text.partition(" ")[2] if start.block.heading_level else "")
        part = Part(start.block.slug, title, trimmed([on_the_line, *below]))
        others = [lines[at] for at in range(head_end, end) if at in of_others]
        shown = [layout.shown[at] for at in stretch if at not in defining]
        pieces.append(Piece(part, start, lines[stretch.start : end], lines[end : stretch.stop], head, others, shown))
    return pieces


def _lines_of(pattern: re.Pattern[str], body: str) -> set[int]:
    spans = ((body.count("\n", 0, found.start()), found[0].count("\n")) for found in pattern.finditer(body))
    return {first + more for first, count in spans for more in range(count + 1)}


def _shared_definitions(layout: Layout) -> Iterator[int]:
    """Return the lines of the footnotes and link definitions that are not just for the text in which they stand."""
    defining = {at for definition in layout.definitions for at in definition.lines}
    texts = {
        stretch: " ".join(" ".join(layout.shown[at] for at in stretch if at not in defining).casefold().split())
        for _, stretch in layout.stretches()
    }
    times_defined = Counter(label for label, _ in layout.definitions)
    for label, lines in layout.definitions:
        users = [stretch for stretch, text in texts.items() if f"[{label.casefold()}]" in text]
        is_own = any(lines.start in user for user in users) and len(users) <= times_defined[label]
        if not is_own and not any(lines.start in stretch for stretch in layout.held_together):
            yield from lines


def start_of_line(line: str) -> str:
    return found[0] if (found := _LINE_START.match(line)) else ""


def _split_line(line: str) -> tuple[str, str]:
    """Return a paper's line up to the end of its link, and the comment that follows on the line."""
    found = LINK_FIRST.fullmatch(line, len(start_of_line(line)))
    return (line[: found.start("gap")], found["comment"]) if found and found["comment"].strip("# ") else (line, "")
