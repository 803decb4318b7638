"""Tells which lines of an edition stand for papers, and which text belongs to each.

A heading, a bullet or a line that starts with a link to a paper's file stands for that paper, unless it is part of
the comment on another.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote

from site_builder.model import urls
from site_builder.model.edition import Block
from site_builder.store.site import slug_of_paper_file
from site_builder.text import markdown
from site_builder.text.markdown.syntax import FOOTNOTE_MARK

if TYPE_CHECKING:
    from markdown_it.token import Token

TEXT_STARTS, TEXT_ENDS = "<!-- one text from here -->", "<!-- to here -->"
"""Between these two lines, no heading, rule or link starts anything new."""

LINK_FIRST = re.compile(
    r"""
    (?: [^\w\[]{0,12} | \d{1,3}[.)][ ][^\w\[]{0,12} )                      # A number, a star or emphasis,
    \[ (?P<title>(?:\\.|[^\\\n]){1,5000}?) \]                              # the link's text,
    \( (?P<target>[^()\s]+) (?:[ ]"[^"]*")? \)                             # its target,
    [*_]{0,3} (?P<gap>[ ]*[—–:,.]|[ ]+--?(?=[ ])|) [ ]* (?P<comment>.*)     # and perhaps " — a comment".
    """,
    re.VERBOSE,
)
_LINK_TO_PAPER = re.compile(rf"(?:/|(?:\.\./)+){urls.PAPERS}(?:(?P<file>.+\.(?:md|markdown))|(?P<slug>[^/]+)/?)", re.I)


class Form(IntEnum):
    """A paper's comment may hold links in any form that comes later here than its own."""

    HEADING = auto()  # Or a rule.
    LINE = auto()
    BULLET = auto()


class Start(NamedTuple):
    """A block starts here. The lines from `end` on, up to the next start, belong to it too."""

    block: Block
    end: int
    form: Form = Form.HEADING
    indent: int = 0  # Under a bullet, those lines are indented so far.
    is_in_closing_list: bool = False


class Definition(NamedTuple):
    """This is a footnote, whose label starts with `^`, or a line like `[label]: address`."""

    label: str
    lines: range


class Layout(NamedTuple):
    shown: list[str]  # The lines, without private comments.
    starts: list[Start]  # The first is that of the introduction.
    definitions: list[Definition]
    held_together: list[range]  # Each runs from a line `TEXT_STARTS` to a line `TEXT_ENDS`.

    def stretches(self) -> Iterator[tuple[Start, range]]:
        ends = [*(start.block.line for start in self.starts[1:]), len(self.shown)]
        return ((start, range(start.block.line, end)) for start, end in zip(self.starts, ends, strict=True))


def slug_linked(target: str) -> str:
    """Return the slug that a link such as `../papers/weave.md` or `/papers/weave/` leads to, or ""."""
    found = _LINK_TO_PAPER.fullmatch(unquote(target).partition("#")[0])
    if not found:
        return ""
    return slug_of_paper_file(found["file"]) if found["file"] else found["slug"]


def layout_of(body: str, has_one_layout: bool) -> Layout:
    shown, env = markdown.without_comments(body, keep_lines=True), dict[str, Any]()
    tokens = markdown.owners_parser().disable("footnote_tail").parse(shown, env)
    lines = shown.split("\n")
    held_together = _held_together(body.split("\n"), lines)
    held = {line for stretch in held_together for line in stretch}
    possible = [start for start in _possible_starts(tokens) if start.block.line not in held]
    starts = [Start(Block("", 0), 0), *_outside_comments(possible, held_together, has_one_layout)]
    return Layout(lines, starts, list(_definitions(tokens, env)), held_together)


def blocks_in(body: str, first_line: int, has_one_layout: bool) -> list[Block]:
    """Each block is rendered by itself, and so gets the footnotes and the definitions of links that it needs."""
    layout = layout_of(body, has_one_layout)
    lines, footnotes = list(layout.shown), dict[str, dict[int, str]]()
    links = "\n".join(lines[at] for label, own in layout.definitions if not label.startswith("^") for at in own)
    for label, own in layout.definitions:
        if label.startswith("^"):
            text = textwrap.dedent("\n".join(layout.shown[own.start : own.stop])).rstrip()
            footnotes.setdefault(label[1:], {})[own.start] = text
            lines[own.start : own.stop] = [""] * len(own)
    blocks = []
    for start, stretch in layout.stretches():
        below = "\n".join(unindented(line, start.indent) for line in lines[start.end : stretch.stop])
        text = "\n".join((start.block.text, textwrap.dedent(below))).strip()
        if text or start.block.slug:
            used = (footnotes[label] for label in dict.fromkeys(FOOTNOTE_MARK.findall(text)) if label in footnotes)
            # Two comments may each have a footnote of the same label.
            text = "\n\n".join((text, *(found[max(found, key=lambda at: (at in stretch, at))] for found in used)))
            text = f"{text}\n\n{links}" if links and "]" in text else text
            blocks.append(start.block._replace(text=text, line=first_line + start.block.line))
    return blocks


def unindented(line: str, indent: int) -> str:
    return line[:indent].lstrip(" ") + line[indent:]


def _held_together(lines: Sequence[str], shown: Sequence[str]) -> list[range]:
    marks = [(at, line.strip()) for at, line in enumerate(lines) if line.strip() in (TEXT_STARTS, TEXT_ENDS)]
    pairs = pairwise((at, mark) for at, mark in marks if not shown[at].strip())
    return [range(first, last + 1) for (first, one), (last, other) in pairs if (one, other) == (TEXT_STARTS, TEXT_ENDS)]


def _definitions(tokens: Sequence["Token"], env: dict[str, Any]) -> Iterator[Definition]:
    for token in tokens:
        if token.type == "footnote_reference_open" and token.map:
            yield Definition(f"^{token.meta['label']}", range(*token.map))
    for label, found in env.get("references", {}).items():
        yield Definition(label, range(*found["map"]))


def _outside_comments(possible: Sequence[Start], held: Sequence[range], has_one_layout: bool) -> Iterator[Start]:
    """A comment runs up to the next heading or rule, or to the next paper that is written as its own paper is.

    Editions that were not drafted with one layout may mix them, where that takes no text from the paper above.
    """
    with_heading = {start.block.slug for start in possible if start.form is Form.HEADING}
    above = Start(Block("", 0), 0)
    for start in possible:
        if start.form is not Form.HEADING and start.block.slug in with_heading:
            continue
        is_in_comment = above.block.slug and start.form > above.form
        if is_in_comment and not any(above.end <= lines.start < start.block.line for lines in held):
            may_be_mixed = start.is_in_closing_list or start.form is Form.LINE
            if has_one_layout or not may_be_mixed:
                continue
        above = start
        yield start


def _possible_starts(tokens: Sequence["Token"]) -> Iterator[Start]:
    tops = [at for at, token in enumerate(tokens) if token.level == 0 and token.nesting >= 0]
    blocks = [tokens[first:end] for first, end in pairwise([*tops, len(tokens)])]
    blocks = [block for block in blocks if block[0].type != "footnote_reference_open"]
    for at, (token, *inside) in enumerate(blocks):
        first, end = token.map or (0, 0)
        if token.type == "hr":
            yield Start(Block("---\n", first), end)
        elif token.type == "heading_open":
            words = " ".join(inside[0].content.split("\n"))
            heading = Block(f"{'#' * int(token.tag.removeprefix('h'))} {words}", first)
            yield Start(_paper(words, first) or heading, end)
        elif token.type == "paragraph_open":
            for number, line in enumerate(inside[0].content.split("\n"), first):
                if paper := _paper(line.strip(), number, is_in_prose=True):
                    yield Start(paper, number + 1, Form.LINE)
        elif token.type.endswith("list_open"):
            is_last = at + 1 == len(blocks) or blocks[at + 1][0].type in ("hr", "heading_open")
            before = blocks[at - 1] if at else [token]
            is_announced = before[0].type == "paragraph_open" and before[1].content.rstrip("*_").endswith((":", "："))
            yield from _bullets(inside, may_close=is_last and not is_announced)


def _bullets(inside: Sequence["Token"], may_close: bool) -> Iterator[Start]:
    """A closing list has nothing but papers. No text follows it, and no colon ties it to the text before."""
    items = [(item, inside[at + 2]) for at, item in enumerate(inside[:-2]) if _is_outer_item(item)]
    lines = [words.content.partition("\n")[0] if words.type == "inline" else "" for _, words in items]
    is_closing = may_close and all(_paper(line, 0, is_in_prose=True) for line in lines)
    for (item, words), line in zip(items, lines, strict=True):
        if words.map and not item.attrs and (paper := _paper(line, words.map[0])):  # A task is no paper.
            yield Start(paper, paper.line + 1, Form.BULLET, len(item.info + item.markup) + 1, is_closing)


def _is_outer_item(token: "Token") -> bool:
    return token.type == "list_item_open" and token.level == 1


def _paper(text: str, line: int, *, is_in_prose: bool = False) -> Block | None:
    """In prose, a sentence that merely starts with a link to a paper stays a sentence."""
    found = LINK_FIRST.fullmatch(text)
    if not found or not (slug := slug_linked(found["target"])):
        return None
    if is_in_prose and found["comment"] and found["gap"].strip() in ("", ",", "."):
        return None
    return Block(found["comment"], line, slug, markdown.to_text(found["title"]))
