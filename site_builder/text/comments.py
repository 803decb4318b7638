"""`<!-- this -->` is for the owner's eyes, unless it stands in code. Where that is in doubt, it is hidden."""

import re
from collections.abc import Iterator

from site_builder.text.code import Code, LazyParser, code_at

_OPENING, _CLOSING = "<!--", "-->"
_SIGN = re.compile(r"\\[\\<]|(?P<sign><!--|-->)")
_MOST_READINGS = 5


def removed(markdown: str, parser: LazyParser, keep_lines: bool) -> str:
    """A backtick in one comment can make the next look like code, so what is left is read again."""
    for _ in range(_MOST_READINGS):
        signs = _signs(markdown)
        shown = _without(markdown, _comments(markdown, signs, code_at(markdown, signs, parser)), keep_lines)
        if shown == markdown or _OPENING not in shown:
            return shown
        markdown = shown
    return _without(markdown, _comments(markdown, _signs(markdown), {}), keep_lines)


def _signs(markdown: str) -> list[int]:
    return [found.start() for found in _SIGN.finditer(markdown) if found["sign"]]


def _comments(markdown: str, signs: list[int], code: dict[int, Code]) -> Iterator[tuple[int, int]]:
    """The start and end of each. One that is never closed hides the rest."""
    end = 0
    for at, start in enumerate(signs):
        if start < end or not markdown.startswith(_OPENING, start):
            continue
        closing = next((sign for sign in signs[at + 1 : at + 2] if markdown.startswith(_CLOSING, sign)), None)
        if _is_comment(code, start, closing):
            found = markdown.find(_CLOSING, start + len(_OPENING))
            end = len(markdown) if found < 0 else found + len(_CLOSING)
            yield start, end


def _is_comment(code: dict[int, Code], opening: int, closing: int | None) -> bool:
    """`closing` is the next sign, if that closes a comment."""
    match code.get(opening):
        case Code.FENCED:
            return False
        case Code.OTHER:
            return closing is not None and closing not in code
        case Code.UNCLOSED | Code.ACCIDENTAL:
            return closing is not None
    return True


def _without(markdown: str, spans: Iterator[tuple[int, int]], keep_lines: bool) -> str:
    parts, shown_from = [], 0
    for start, end in spans:
        parts += [markdown[shown_from:start], "\n" * markdown.count("\n", start, end) if keep_lines else ""]
        shown_from = end
    return "".join(parts) + markdown[shown_from:]
