"""`<!-- this -->` and `%% this %%` are for the owner's eyes, unless they stand in code. In doubt, they are hidden."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from site_builder.text.markdown.code import Code, LazyParser, code_at

OPENING, PERCENTS = "<!--", "%%"
_CLOSING = "-->"
CLOSING_OF = {OPENING: _CLOSING, PERCENTS: PERCENTS}
_SIGN = re.compile(r"\\[\\<%]|(?P<sign><!--|-->|%%(?:%(?!%))?)")
# "50%% of", but not a year's "2020%%"; and "a%%20b" in an address.
_NO_COMMENT = re.compile(r"(?<=\d)(?<!\d{4})%%(?![^\W\d])|(?<=\S)%%\d[\dA-F]")
_PAIR = re.compile(r"%% [^$%\n]*+(?<= )%%")  # It looks like a formula only between two sums of money.
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_MOST_READINGS = 5


class Span(NamedTuple):
    start: int
    end: int
    is_closed: bool = True  # One that is not runs to the end of the text.


def may_have_any(markdown: str) -> bool:
    return OPENING in markdown or PERCENTS in markdown


def removed(markdown: str, parser: LazyParser, keep_lines: bool, only_closed: bool) -> str:
    """A backtick in one comment can make the next look like code, so what is left is read again."""
    for _ in range(_MOST_READINGS):
        shown = _without(markdown, spans(markdown, parser), keep_lines, only_closed)
        if shown == markdown or not may_have_any(shown):
            return shown
        markdown = shown
    return _without(markdown, _spans(markdown, _signs(markdown), {}), keep_lines, only_closed)


def spans(markdown: str, parser: LazyParser) -> Iterator[Span]:
    signs = _signs(markdown)
    return _spans(markdown, signs, code_at(markdown, list(signs), parser, with_formulas=PERCENTS in markdown))


def _signs(markdown: str) -> dict[int, str]:
    return {found.start(): found[0] for found in _SIGN.finditer(markdown) if found["sign"]}


def _spans(markdown: str, signs: dict[int, str], code: dict[int, Code]) -> Iterator[Span]:
    angles = [start for start, sign in signs.items() if PERCENTS not in sign]
    closings = {start: after for start, after in pairwise(angles) if signs[after] == _CLOSING}
    percents = _Percents(markdown, signs, code, set(_within_angles(signs, closings.keys() - code.keys())))
    end = 0
    for start, sign in signs.items():
        if start < end or sign == _CLOSING:
            continue
        span = _in_angles(markdown, start, closings.get(start), code) if sign == OPENING else percents.span_at(start)
        if span:
            end = span.end
            yield span


def _within_angles(signs: dict[int, str], openings: Collection[int]) -> Iterator[int]:
    is_within = False
    for start, sign in signs.items():
        if PERCENTS not in sign:
            is_within = sign == OPENING and start in openings
        elif is_within:
            yield start


def _in_angles(markdown: str, start: int, closing: int | None, code: dict[int, Code]) -> Span | None:
    if not _is_comment(code, start, closing):
        return None
    found = markdown.find(_CLOSING, start + len(OPENING))
    return Span(start, len(markdown), is_closed=False) if found < 0 else Span(start, found + len(_CLOSING))


def _is_comment(code: dict[int, Code], opening: int, closing: int | None) -> bool:
    """Whether a `<!--` opens a comment. `closing` is the offset of the next sign, if that is a `-->`."""
    match code.get(opening):
        case Code.FENCED:
            return False
        case Code.OTHER:
            return closing is not None and code.get(closing, Code.FORMULA) is Code.FORMULA
        case Code.UNCLOSED | Code.ACCIDENTAL:
            return closing is not None
    return True


class _Percents:
    """One sign both opens and closes, so one that is wrongly paired would turn all later comments inside out.

    A sign after a number, or within code, a formula or the other kind of comment, is doubtful. It counts only if a
    sure one would else lack a partner.
    """

    def __init__(self, markdown: str, signs: dict[int, str], code: dict[int, Code], in_angles: set[int]) -> None:
        self._markdown, self._signs, self._code = markdown, signs, code
        self._starts = [at for at, sign in signs.items() if PERCENTS in sign and code.get(at) is not Code.FENCED]
        paired = {at for pair in _PAIR.finditer(markdown) for at in (pair.start(), pair.end() - len(PERCENTS))}
        doubtful = [
            at
            for at, start in enumerate(self._starts)
            if code.get(start) is Code.OTHER
            or (code.get(start) is Code.FORMULA and start not in paired)
            or start in in_angles
            or _NO_COMMENT.match(markdown, start)
        ]
        self._next_doubtful = dict(pairwise([*doubtful, len(self._starts)]))
        breaks = [found.start() for found in _BLANK_LINE.finditer(markdown)] if doubtful else []
        self._paragraphs = [bisect_left(breaks, start) for start in self._starts]
        self._sure_in = Counter(number for at, number in enumerate(self._paragraphs) if at not in self._next_doubtful)

    def span_at(self, start: int) -> Span | None:
        if self._code.get(start) is Code.FENCED:
            return None
        at = bisect_left(self._starts, start)
        if at in self._next_doubtful:
            closing = self._closing_beyond(at)
        elif at + 1 < len(self._starts):
            closing = self._closing_beyond(at + 1) or at + 1
        else:
            return None if start in self._code else Span(start, len(self._markdown), is_closed=False)
        if closing is None:
            return None
        return Span(start, self._starts[closing] + len(self._signs[self._starts[closing]]))

    def _closing_beyond(self, at: int) -> int | None:
        """Find the sign up to which all is hidden, if this one is doubtful and a sure one after it lacks a partner."""
        following = self._next_doubtful.get(at)
        if following is None:
            return None
        next_paragraph = bisect_right(self._paragraphs, self._paragraphs[at])
        if (min(following, next_paragraph) - at - 1) % 2 == 0:
            return None
        if following < next_paragraph:  # Either of the two doubtful signs may be the partner.
            return following
        # The sure sign may also open a comment that a lone one in a later paragraph closes.
        is_last = following == len(self._starts)
        end = following if is_last else bisect_left(self._paragraphs, self._paragraphs[following])
        is_closed_later = next_paragraph < end and self._sure_in[self._paragraphs[next_paragraph]] % 2
        return None if is_closed_later and (end - at - 1) % 2 == 0 else at + 1


def _without(markdown: str, found: Iterator[Span], keep_lines: bool, only_closed: bool) -> str:
    parts, shown_from = [], 0
    for start, end, is_closed in found:
        if is_closed or not only_closed:
            parts += [markdown[shown_from:start], "\n" * markdown.count("\n", start, end) if keep_lines else ""]
            shown_from = end
    return "".join(parts) + markdown[shown_from:]
