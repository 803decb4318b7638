"""The tokens of a Markdown list, in which HTML headings and folded sections count as Markdown's own headings."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from site_builder.ingest.readers._markdown.headings import FOLD_LEVEL, is_mere_caption
from site_builder.ingest.readers.base import LineCounter
from site_builder.text.markdown_base import new_parser

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_HEADING_OR_END_OF_FOLD = re.compile(
    r"<(?P<tag>h[1-6]|summary)\b[^<>]{0,200}>(?P<text>.{0,1000}?)</(?P=tag)>|</details>", re.I | re.S
)
_NOT_SHOWN_AS_TEXT = re.compile(r"\s*<(?:!|\?|pre|script|style|textarea)", re.I)
_CENTRED = re.compile(r"align=\W?center|<center", re.I)
_LINES_OF_BANNER = 20
_ONE_LINE_COMMENT = re.compile(r"<!--[^>]*-->")


def tokens_of(lines: list[str]) -> list["Token"]:
    tokens: list[Token] = []
    for token in _parser(html_blocks=True).parse("\n".join(_with_whole_tables(lines))):
        if token.type == "html_block" and token.level == 0 and not _NOT_SHOWN_AS_TEXT.match(token.content):
            tokens += _tokens_in_html(token)
        else:
            tokens.append(token)
    return tokens


@cache
def _parser(*, html_blocks: bool) -> "MarkdownIt":
    parser = new_parser(html=True)
    return parser if html_blocks else parser.disable(["html_block", "code"])


def _with_whole_tables(lines: list[str]) -> list[str]:
    """An empty line or a comment between two rows would end their table, so it becomes an empty row."""
    mended = list(lines)
    last_row = None
    for index, line in enumerate(lines):
        if line.startswith("|"):
            is_header = index + 1 < len(lines) and _is_rule(lines[index + 1])
            if last_row is not None and not is_header:
                mended[last_row + 1 : index] = ["| |"] * (index - last_row - 1)
            last_row = index
        elif line.strip() and not _ONE_LINE_COMMENT.fullmatch(line.strip()):
            last_row = None
    return mended


def _is_rule(line: str) -> bool:
    return "-" in line and "|" in line and not line.strip(" |:-")


def _tokens_in_html(block: "Token") -> Iterator["Token"]:
    """A tag at the start of a line makes HTML of all up to the next empty line, bullets and tables too."""
    text, first_line = block.content, block.map[0] if block.map else 0
    lines = LineCounter(text)
    is_banner = first_line < _LINES_OF_BANNER and bool(_CENTRED.search(text))
    start = 0
    for found in _HEADING_OR_END_OF_FOLD.finditer(text):
        yield from _parsed(text[start : found.start()], first_line + lines.at(start) - 1)
        yield from _heading(found, first_line + lines.at(found.start()) - 1, is_banner)
        start = found.end()
    yield from _parsed(text[start:], first_line + lines.at(start) - 1)


def _heading(found: re.Match[str], line: int, is_banner: bool) -> list["Token"]:
    """The end of a fold is a heading without a name. A banner's heading is the list's title, whatever its level."""
    tag, text = (found["tag"] or "summary").lower(), " ".join((found["text"] or "").split())
    if tag == "summary" and text and is_mere_caption(re.sub(r"<[^<>]*>", "", text)):
        return []
    tokens = _parsed(f"# {text}", line)
    if tag == "summary":
        tokens[0].tag = f"h{FOLD_LEVEL}"
    elif not is_banner:
        tokens[0].tag = tag
    return tokens


def _parsed(text: str, first_line: int) -> list["Token"]:
    tokens = _parser(html_blocks=False).parse(text)
    for token in tokens:
        if token.map:
            token.map = [line + first_line for line in token.map]
    return tokens
