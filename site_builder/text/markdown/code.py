"""Which places in Markdown are code. The parser tells no offsets, so it reads a copy in which they are marked."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LazyParser = Callable[[], "MarkdownIt"]

_EDGE = "\ufdd2"  # A noncharacter.
_MARK = re.compile(rf"{_EDGE}(\d+){_EDGE}")
_SIGNS_OF_CODE = ("`", "~~~", "    ", "\t")
_WORD_GOES_ON = re.compile(r"[a-zA-Z0-9]")


class Code(Enum):
    FENCED = auto()
    OTHER = auto()  # Indented, or within a line.
    UNCLOSED = auto()  # After a fence that has no end.
    ACCIDENTAL = auto()  # Between backticks that seem to be ``quotes'' or apostrophes.
    FORMULA = auto()


def code_at(markdown: str, places: Sequence[int], parser: LazyParser, with_formulas: bool = False) -> dict[int, Code]:
    """Tell which of these offsets, given in rising order, are in code, and in which kind."""
    signs = (*_SIGNS_OF_CODE, "$", "\\") if with_formulas else _SIGNS_OF_CODE
    if not places or not any(sign in markdown for sign in signs):
        return {}
    source = markdown.replace(_EDGE, "\ufffd")
    marked = (f"{_EDGE}{start}{_EDGE}{source[start:end]}" for start, end in pairwise([*places, len(source)]))
    blocks = parser().parse(source[: places[0]] + "".join(marked))
    found = ((code, kind) for code, kind in _code_in(blocks) if with_formulas or kind is not Code.FORMULA)
    return {int(place): kind for code, kind in found for place in _MARK.findall(code)}


def outside_fences(pattern: re.Pattern[str], markdown: str, parser: LazyParser) -> list[re.Match[str]]:
    matches = list(pattern.finditer(markdown))
    has_fence = "```" in markdown or "~~~" in markdown
    code = code_at(markdown, [found.start() for found in matches], parser) if has_fence else {}
    return [found for found in matches if code.get(found.start()) is not Code.FENCED]


def replaced_outside_code(
    pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str], markdown: str, parser: LazyParser
) -> str:
    """Do what `pattern.sub` does, but leave a match that starts in code."""
    matches = list(_overlapping(pattern, markdown))
    code = code_at(markdown, [found.start() for found in matches], parser)
    parts, end = [], 0
    for found in matches:
        if found.start() >= end and code.get(found.start(), Code.ACCIDENTAL) is Code.ACCIDENTAL:
            parts += [markdown[end : found.start()], replace(found)]
            end = found.end()
    return "".join(parts) + markdown[end:]


def _overlapping(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    found = pattern.search(text)
    while found:
        yield found
        found = pattern.search(text, found.start() + 1)


def _code_in(blocks: Sequence["Token"]) -> Iterator[tuple[str, Code]]:
    for block in blocks:
        if block.type == "fence":
            first, end = block.map or (0, 0)
            lines = block.content.removesuffix("\n").count("\n") + 1
            yield block.content, Code.FENCED if end - first == lines + 2 else Code.UNCLOSED
        elif block.type == "code_block":
            yield block.content, Code.OTHER
        inline = block.children or []
        for at, token in enumerate(inline):
            if token.type == "code_inline":
                after = "".join(following.content for following in inline[at + 1 : at + 2])
                is_accident = _WORD_GOES_ON.match(after) or (token.markup == "``" and "''" in token.content)
                yield token.content, Code.ACCIDENTAL if is_accident else Code.OTHER
            elif token.type == "maths":
                yield token.content, Code.FORMULA
