"""Read the blocks of a BibTeX file. Comments and the slips of hand editing cost as little as they can."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from site_builder import limits
from site_builder.ingest.formats.base import LineCounter, line_at, too_deep

_OPENING = r"@[ \t]*(?P<kind>[a-zA-Z]+)\s{0,40}(?P<bracket>[{(])"  # @article{
ENTRY_START = re.compile(rf"(?m)^[ \t]*{_OPENING}")
_BLOCK_OR_COMMENT = re.compile(rf"%.*|(?<!\w){_OPENING}")
_NEXT_COMMENT = re.compile("(?i)@comment")
_KEY = re.compile(r"\s*+(?P<key>[^,{}=\n]*+)(?:\s*+,|(?=\s*+\})|(?=\n))")
_GAP = re.compile(r"(?:[\s,]++|%.*+)*+")
_FIELD_NAME = re.compile(r"(?P<name>[^\W\d][\w:.+/-]{0,80}+(?:[ ][A-Z]\w{1,20}+){0,3})\s*+=\s*+")  # "year = "
_WORD = r"""[^\s,#{}"%=()]++"""
_BARE = re.compile(rf"{_WORD}(?:[ ]{_WORD}(?!\s*=))*+")
_JOIN = re.compile(r"\s*+#\s*+")
_STRAY = re.compile(r"(?:[^\s{}]++|[ \t]++(?![\w-]++\s*+=))*+")  # It ends at a line break, a brace or the next field.
_FIELD_AFTER_THE_END = re.compile(r"""[\s,]*+\w+\s*+=\s*+[{"\d]""")
_SIMPLE_VALUE = re.compile(r"\{[^{}\\]*+\}")
_MARKS = re.compile(r'\\.|[{}"]')
_STRICT_MARKS = re.compile(r'[{}"]')  # BibTeX itself counts an escaped brace too: file = {C:\papers\}


class Field(NamedTuple):
    name: str
    pieces: list[str]  # What `#` joins, each with its braces or quotes.


class Block(NamedTuple):
    """This is one `@kind{key, ...}`."""

    line: int
    kind: str
    key: str
    fields: list[Field]
    stray_texts: list[str]
    is_broken: bool = False


class _BrokenError(Exception):
    """A value or an entry is never closed."""


def blocks(text: str, name: str) -> Iterator[Block]:
    """Yield all blocks but `@comment` and `@preamble`. None reaches past the next line that starts one."""
    lines, position, end = LineCounter(text), 0, 0
    while found := _BLOCK_OR_COMMENT.search(text, position):
        position, kind = found.end(), (found["kind"] or "").lower()
        if kind == "comment":
            position = _end_of_comment(text, found, name)
        elif kind:
            if end < position:
                following = ENTRY_START.search(text, position)
                end = following.start() if following else len(text)
            block, position = _block(text, found, end, lines.at(found.start()), name)
            if kind != "preamble":
                yield block


def _end_of_comment(text: str, opening: re.Match[str], name: str) -> int:
    following = _NEXT_COMMENT.search(text, opening.end())
    scanner = _Scanner(text, name, opening.end() - 1, following.start() if following else len(text), _STRICT_MARKS)
    try:
        scanner.delimited()
    except _BrokenError:
        return opening.end()
    return scanner.position


def _block(text: str, opening: re.Match[str], end: int, line: int, name: str) -> tuple[Block, int]:
    kind = opening["kind"].lower()
    key = None if kind == "string" else _KEY.match(text, opening.end(), end)
    for marks in (_MARKS, _STRICT_MARKS):
        scanner = _Scanner(text, name, key.end() if key else opening.end(), end, marks)
        try:
            fields, stray_texts = scanner.fields(closing="}" if opening["bracket"] == "{" else ")")
        except _BrokenError:
            continue
        return Block(line, kind, key["key"].strip() if key else "", fields, stray_texts), scanner.position
    return Block(line, kind, "", [], [], is_broken=True), end


class _Scanner:
    def __init__(self, text: str, name: str, position: int, end: int, marks: re.Pattern[str]) -> None:
        self.position = position
        self._text, self._name, self._end, self._marks = text, name, end, marks

    def fields(self, closing: str) -> tuple[list[Field], list[str]]:
        """Return the fields, and the texts among them that are none."""
        fields, stray_texts = [], []
        while True:
            self._take(_GAP)
            if self._next() == closing:
                break
            if name := self._take(_FIELD_NAME):
                fields.append(Field(name["name"].lower(), self._pieces()))
            elif self._next() == "{":
                stray_texts.append(self.delimited())
            elif (stray := self._take(_STRAY)) and stray[0]:
                stray_texts.append(stray[0])
            else:
                raise _BrokenError
        self.position += 1
        if too_late := _FIELD_AFTER_THE_END.match(self._text, self.position, self._end):  # There is a brace too many.
            stray_texts.append(f"{too_late[0].strip()}…")
        return fields, stray_texts

    def delimited(self) -> str:
        """Return the value in braces or quotes that starts here."""
        if simple := self._take(_SIMPLE_VALUE):
            return simple[0]
        start, depth = self.position, 0
        closing = '"' if self._next() == '"' else "}"
        for mark in self._marks.finditer(self._text, start + 1, self._end):
            if mark[0] == closing and not depth:
                self.position = mark.end()
                return self._text[start : self.position]
            depth += (mark[0] == "{") - (mark[0] == "}")
            if depth >= limits.NESTING:
                raise too_deep(self._name, line_at(self._text, mark.start()))
        raise _BrokenError

    def _pieces(self) -> list[str]:
        pieces = []
        while True:
            if self._next() in ("{", '"'):
                pieces.append(self.delimited())
            elif bare := self._take(_BARE):
                pieces.append(bare[0])
            if not self._take(_JOIN):
                return pieces

    def _next(self) -> str:
        return self._text[self.position] if self.position < self._end else ""

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self._text, self.position, self._end)
        if found:
            self.position = found.end()
        return found
