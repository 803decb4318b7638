"""Finds the links in the owner's Markdown, each with its line."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from site_builder.model.links import OwnLink, wiki_target
from site_builder.text import markdown
from site_builder.text.markdown.signed import notes_in
from site_builder.text.slugs import slugify

if TYPE_CHECKING:
    from markdown_it.token import Token

_MEANINGFUL_ESCAPE = re.compile("%(?=23|3[fF]|25[0-9a-fA-F]{2})")
_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")


def is_elsewhere(url: str) -> bool:
    return bool(_ELSEWHERE.match(url))


def target_of(token: "Token") -> str | None:
    """Return where a link leads, or None if the token is no link within the site."""
    if token.type in ("wiki_link", "wiki_image"):
        return wiki_target(token.meta["name"])
    url = token.attrGet("src") if token.type == "image" else token.attrGet("href")
    return None if url is None or is_elsewhere(str(url)) else as_target(str(url))


def as_target(url: str) -> str:
    """Undo percent escapes, except those that keep a `#` or `?` a part of a file's name."""
    return unquote(_MEANINGFUL_ESCAPE.sub("%25", url))


def heading_anchors(text: str) -> set[str]:
    tokens = markdown.parser().parse(markdown.without_comments(text))
    return {slugify(words.content, "section") for opening, words in pairwise(tokens) if opening.type == "heading_open"}


def links_in(text: str, first_line: int) -> tuple[OwnLink, ...]:
    if "[" not in text:
        return ()
    links = []
    for note in notes_in(text, keep_lines=True):
        env: dict[str, Any] = {}
        blocks = markdown.parser().parse(note.text, env)
        found = (link for block in blocks for link in _in_block(block, env.get("references", {})))
        links += [OwnLink(target, first_line + note.lines_before + line) for target, line in found]
    return tuple(dict.fromkeys(links))


def _in_block(block: "Token", definitions: Mapping[str, Any]) -> Iterator[tuple[str, int]]:
    line, counted = block.map[0] if block.map else 0, 0
    for token in block.children or ():
        if (target := target_of(token)) is not None:
            offset = token.meta.get("offset", counted)
            line, counted = line + block.content.count("\n", counted, offset), offset
            definition = definitions.get(token.meta.get("label", ""))  # `[label]: address`
            yield target, definition["map"][0] if definition else line
