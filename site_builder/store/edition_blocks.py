"""Cutting an edition's Markdown into the owner's own text, and papers with the comments on them."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote

from site_builder.model import urls
from site_builder.model.edition import Block
from site_builder.store.site import slug_of_paper_file
from site_builder.text import markdown
from site_builder.text.markdown_base import FOOTNOTE_MARK

if TYPE_CHECKING:
    from markdown_it.token import Token

_LINK_FIRST = re.compile(
    r"""
    (?: [^\w\[]{0,12} | \d{1,3}[.)][ ][^\w\[]{0,12} )                      # A number, a star or emphasis,
    \[ (?P<title>.{1,5000}?) \] \( (?P<target>[^()\s]+) (?:[ ]"[^"]*")? \)  # the link,
    [*_]{0,3} (?P<gap>[ ]*[—–:,.]|[ ]+--?(?=[ ])|) [ ]* (?P<comment>.*)     # and perhaps " — a comment".
    """,
    re.VERBOSE,
)
_LINK_TO_PAPER = re.compile(rf"(?:/|(?:\.\./)+){urls.PAPERS}(?:(?P<file>.+\.(?:md|markdown))|(?P<slug>[^/]+)/?)", re.I)


class _Start(NamedTuple):
    """Where a block starts. The lines from `end` on, up to the next start, belong to it too."""

    block: Block
    end: int
    indent: int = 0  # That of those lines, under a bullet.


def slug_linked(target: str) -> str:
    """The paper that a link leads to, as in `../papers/weave.md` or `/papers/weave/`; or ""."""
    found = _LINK_TO_PAPER.fullmatch(unquote(target).partition("#")[0])
    if not found:
        return ""
    return slug_of_paper_file(found["file"]) if found["file"] else found["slug"]


def blocks_in(body: str, first_line: int) -> list[Block]:
    """A comment runs up to the next paper, heading or rule."""
    body = markdown.without_comments(body, keep_lines=True)
    lines, env = body.split("\n"), dict[str, Any]()
    tokens = markdown.owners_parser().disable("footnote_tail").parse(body, env)
    footnotes = _take_footnotes(tokens, lines)
    starts = [_Start(Block("", 0), 0), *_starts(tokens)]
    ends = [*(start.block.line for start in starts[1:]), len(lines)]
    definitions = _definitions(env.get("references", {}), lines)
    blocks = []
    for (block, own_end, indent), end in zip(starts, ends, strict=True):
        below = [re.sub(rf"^ {{0,{indent}}}", "", line) for line in lines[own_end:end]]
        text = "\n".join((block.text, textwrap.dedent("\n".join(below)))).strip()
        if text or block.slug:
            labels = dict.fromkeys(FOOTNOTE_MARK.findall(text))
            text = "\n\n".join((text, *(footnotes[label] for label in labels if label in footnotes)))
            text = f"{text}\n\n{definitions}" if definitions and "]" in text else text
            blocks.append(block._replace(text=text, line=first_line + block.line))
    return blocks


def _take_footnotes(tokens: Sequence["Token"], lines: list[str]) -> dict[str, str]:
    """The lines of each footnote, by its label. They are blanked, to go with the block that refers to them."""
    footnotes = {}
    for token in tokens:
        if token.type == "footnote_reference_open" and token.map:
            first, end = token.map
            footnotes[token.meta["label"]] = textwrap.dedent("\n".join(lines[first:end])).rstrip()
            lines[first:end] = [""] * (end - first)
    return footnotes


def _definitions(references: Mapping[str, Any], lines: Sequence[str]) -> str:
    """The lines like `[label]: address`. Each block is rendered by itself, and so needs them."""
    return "\n".join(line for found in references.values() for line in lines[slice(*found["map"])])


def _starts(tokens: Sequence["Token"]) -> Iterator[_Start]:
    for at, token in enumerate(tokens):
        first, end = token.map or (0, 0)
        if token.type == "hr" and token.level == 0:
            yield _Start(Block("---\n", first), end)
        elif token.type == "heading_open" and token.level == 0:
            words = " ".join(tokens[at + 1].content.split("\n"))
            heading = Block(f"{'#' * int(token.tag.removeprefix('h'))} {words}", first)
            yield _Start(_paper(words, first) or heading, end)
        elif token.type == "list_item_open" and token.level == 1 and not token.attrs:  # A task is no paper.
            yield from _item_start(token, tokens[at + 1 : at + 3])
        elif token.type == "paragraph_open" and token.level == 0:
            for number, line in enumerate(tokens[at + 1].content.split("\n"), first):
                if paper := _paper(line.strip(), number, is_in_prose=True):
                    yield _Start(paper, number + 1)


def _item_start(item: "Token", inside: Sequence["Token"]) -> Iterator[_Start]:
    words = inside[-1]
    if words.type == "inline" and words.map:
        line, _, _ = words.content.partition("\n")
        if paper := _paper(line, words.map[0]):
            yield _Start(paper, paper.line + 1, indent=len(item.info + item.markup) + 1)


def _paper(text: str, line: int, *, is_in_prose: bool = False) -> Block | None:
    """In prose, a sentence that merely starts with a link to a paper stays a sentence."""
    found = _LINK_FIRST.fullmatch(text)
    if not found or not (slug := slug_linked(found["target"])):
        return None
    if is_in_prose and found["comment"] and found["gap"].strip() in ("", ",", "."):
        return None
    return Block(found["comment"], line, slug, markdown.to_text(found["title"]))
