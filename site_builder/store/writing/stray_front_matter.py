"""Finds front matter that is not where it is read. As text it would be published, with all that it was to hold back."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from site_builder.errors import Problem, ShelfError
from site_builder.model import drafts
from site_builder.text import markdown
from site_builder.text.markdown.code import Code, code_at

_MARGIN = " \t\xa0\ufeff\u200b"
_FENCE = re.compile(r"(?:(?:[-‐-―−] ?){2,}+|[–—]|[+*_=;]{3,}+)(?: ?(?:ya?ml|toml))?", re.IGNORECASE)
_OTHER_ENDS = ("...", "…")
_KEY_AND_VALUE = r"""["']?(?P<key>\w[\w -]{0,40}?)["']? *+(?:=|:(?![:/])) *+(?P<value>.*)"""
_PAIR = re.compile(rf"(?:-{{2,}}+ *+)?{_KEY_AND_VALUE}")  # It may have slipped onto the line of the dashes.
_ANY_PAIR = re.compile(rf"(?m)^[-{_MARGIN}]*+{_KEY_AND_VALUE}")
_GOES_ON = re.compile(r"$|[ \t#\[\]{}]|- ")  # An empty line, a comment, or more of a value.
_USUAL_KEYS = (
    "title date author authors tags aliases layout slug permalink description categories draft private publish"
    " topics not_topics pick added doi arxiv venue papershelf"
).split()
_MOVE_UP = "Make it one block between two lines of `---`, at the very top of the file. To show it, fence it with ```."


class Stray(NamedTuple):
    line: int
    cause: str
    remedy: str
    pairs: Sequence[tuple[str, str]]

    def problem(self, file: str) -> Problem:
        return Problem(self.cause, self.remedy, file, self.line)


def refuse_strays(text: str, body: str, file: str) -> None:
    if strays := strays_in(text, body):
        raise ShelfError(strays[0].problem(file))


def strays_in(text: str, body: str) -> list[Stray]:
    """`body` is the end of `text`, after its proper front matter. Code and comments may hold anything."""
    if not _ANY_PAIR.search(body):
        return []
    shown = markdown.without_comments(body, keep_lines=True)
    lines = shown.split("\n")
    top = next((at for at, line in enumerate(lines) if line.strip(_MARGIN) and not line.startswith("#")), 0)
    blocks = [block for block in _blocks(lines) if _is_front_matter(block, is_first=block.start == top)]
    offsets = [0]
    for line in lines if blocks else ():
        offsets.append(offsets[-1] + len(line) + 1)
    places = [offsets[block.start] + len(lines[block.start].rstrip()) for block in blocks]
    code = code_at(shown, places, markdown.parser)
    lines_before = text.count("\n", 0, len(text) - len(body))
    return [
        Stray(lines_before + block.start + 1, *_fault(block, lines[block.start], lines_before > 0), block.pairs)
        for block, place in zip(blocks, places, strict=True)
        if code.get(place) is not Code.FENCED and (code.get(place) is not Code.OTHER or block.start == top)
    ]


def pairs_in(source: str) -> list[tuple[str, str]]:
    """Return the outermost keys with their values, even of front matter that is broken."""
    return _pairs(source.split("\n"))


class _Block(NamedTuple):
    """A block is lines of keys and values, after a fence or as a paragraph of their own."""

    start: int
    opening: str
    pairs: list[tuple[str, str]]
    is_closed: bool
    is_tight: bool  # No empty line follows its opening, as one would a rule in prose.


def _blocks(lines: Sequence[str]) -> Iterator[_Block]:
    bare = [line.strip(_MARGIN) for line in lines]
    for start, line in enumerate(bare):
        is_fence = bool(_FENCE.fullmatch(line))
        starts_paragraph = not start or bare[start - 1][:1] in ("", "#")
        if not is_fence and not (starts_paragraph and _PAIR.match(line) and (not start or ":" in line)):
            continue
        first = end = start + is_fence
        while end < len(lines) and not _FENCE.fullmatch(bare[end]) and (is_fence or bare[end]):
            if not _PAIR.match(bare[end]) and not _GOES_ON.match(lines[end]):
                break
            end += 1
            if not is_fence and bare[end - 1].startswith("#"):  # The next block starts there.
                break
        is_closed = end < len(lines) and (bool(_FENCE.fullmatch(bare[end])) or bare[end] in _OTHER_ENDS)
        own = lines[first:end] if is_closed else list(takewhile(str.strip, lines[first:end]))
        if pairs := _pairs(own):
            yield _Block(start, line if is_fence else "", pairs, is_closed, bool(bare[first]))


def _pairs(lines: Sequence[str]) -> list[tuple[str, str]]:
    found = [
        (len(line) - len(line.lstrip(_MARGIN)), pair) for line in lines if (pair := _PAIR.match(line.strip(_MARGIN)))
    ]
    outermost = (pair for indent, pair in found if indent <= found[0][0])
    return [(pair["key"], pair["value"].partition(" #")[0].strip("\"', ")) for pair in outermost]


def _is_front_matter(block: _Block, is_first: bool) -> bool:
    """Tell front matter from prose such as "Status: draft" or "Date: Friday" below a rule, whose labels have
    capitals.
    """
    is_fenced = bool(block.opening) and block.is_closed
    has_its_shape = is_fenced and block.is_tight
    stands_out = is_first or block.opening or block.is_closed
    marks = [key for key, value in block.pairs if drafts.is_mark(key, value)]
    if any(has_its_shape or drafts.is_unmistakable(key) or (stands_out and key.islower()) for key in marks):
        return True
    keys = [key for key, _ in block.pairs]
    if is_fenced and block.opening.startswith("+"):
        return True
    if has_its_shape and ("Title" in keys or (is_first and len(keys) > 1 and all(map(str.islower, keys)))):
        return True
    return block.is_closed and (is_fenced or is_first) and any(key in _USUAL_KEYS for key in keys)


def _fault(block: _Block, line: str, is_second: bool) -> tuple[str, str]:
    """Return the cause and the remedy."""
    if block.opening.startswith("+"):
        return "Front matter between `+++` is not read", "Write it as `name: value` lines between two lines of `---`."
    if is_second:
        return "This is a second front matter, and only the first is read", _MOVE_UP
    if not block.opening:
        return "This front matter lacks its line of `---`", _MOVE_UP
    if block.opening != "---":
        return f"Front matter starts with `---`, and not with `{block.opening[:20]}`", _MOVE_UP
    if line[0] in _MARGIN:
        return "This front matter is indented", _MOVE_UP
    return "This front matter is not at the top of the file", _MOVE_UP
