"""JSON and JSON Lines: our own export, Hugging Face's API, CSL JSON, the arXiv snapshot and the usual key names."""

import json
import re
from collections.abc import Iterator
from typing import Any

from site_builder.ingest.readers import _json, _zotero_json
from site_builder.ingest.readers.base import LineCounter, RawDump, Reader, any_of, too_deep
from site_builder.model import limits

_JSON_START = re.compile(
    any_of(
        r'\{\s*["}]',  # An object.
        r'\[\s*(?:\{|\]\s*\Z|")',  # A list of objects, of nothing or of texts; not a Markdown link.
    )
)
_GAP = re.compile(r"(?:[\s,]+|(?://|#)[^\n]*)*+")  # Spaces, commas and comments between values.
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'  # One that is not closed ends with its line.
_STRING_OR_BRACKET = re.compile(rf"{_STRING}|[\[\]{{}}]")
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_LIST_OF_PAPERS = re.compile(rf'"{any_of(*_json.LIST_KEYS)}"\s*:\s*(?P<bracket>\[)')  # "results": [


def recognises(text: str) -> bool:
    start = _after_gap(text, 0)
    return bool(_JSON_START.match(text[start : start + 2000]))


def read(text: str, raw: RawDump) -> None:
    if _zotero_json.is_library(text):
        library = _zotero_json.Library(raw)
        for line, value in values(text, raw):
            library.add(value, line)
        library.finish()
    else:
        for line, value in values(text, raw):
            _json.add_papers(value, line, raw)


def values(text: str, raw: RawDump) -> Iterator[tuple[int, object]]:
    """Each with its line. The readers of one service's JSON start here too."""
    return _Scanner(text, raw).values()


def _after_gap(text: str, offset: int) -> int:
    found = _GAP.match(text, offset)
    return found.end() if found else offset


def _decode_leniently(text: str, name: str, line: int) -> Any:
    """Forgives the comma that hand editing leaves before a closing bracket."""
    try:
        return _json.decode(text, name, line)
    except json.JSONDecodeError:
        return _json.decode(_STRING_OR_LAST_COMMA.sub(r"\1", text), name, line)


class _Scanner:
    """Yields values one at a time, also from within a list, so that a broken one costs only itself."""

    def __init__(self, text: str, raw: RawDump) -> None:
        self.text = text
        self.raw = raw
        self.lines = LineCounter(text)
        self.in_list = False

    def values(self) -> Iterator[tuple[int, object]]:
        """Each with its line."""
        text = self.text
        start = _after_gap(text, 0)
        while start < len(text):
            list_bracket = "]" if self.in_list else "["
            if text[start] == list_bracket:
                self.in_list = not self.in_list
                end = start + 1
            else:
                line = self.lines.at(start)
                end = self._end_as_line(start) or self._end_by_brackets(start, line)
                try:
                    yield line, _decode_leniently(text[start:end], self.raw.name, line)
                except json.JSONDecodeError as error:
                    end = self._recover(start, end, line, error)
            start = _after_gap(text, end)
        if self.in_list:
            self.raw.cut_off(self.lines.at(len(text.rstrip())))

    def _end_as_line(self, start: int) -> int | None:
        """The end of the line, if it is clear without counting brackets that the value ends there."""
        text = self.text
        if self.in_list:
            return None
        if text[start] != "{":
            return self._end_of_line(start)
        if not self._starts_line(start):
            return None
        end = self._end_of_line(start)
        is_one_of_json_lines = text.startswith("}\n{", end - 1) and "}{" not in text[start:end]
        return end if is_one_of_json_lines else None

    def _end_by_brackets(self, start: int, line: int) -> int:
        text, depth = self.text, 0
        for token in _STRING_OR_BRACKET.finditer(text, start):
            mark = text[token.start()]
            if mark == "{" and depth and self._is_next_json_line(start, token.start()):
                return token.start()
            if mark in "[{":
                depth += 1
            elif mark in "]}":
                depth -= 1
            if depth > limits.NESTING:
                raise too_deep(self.raw.name, line)
            if depth <= 0:
                is_part_of_value = token.start() == start or text[start] in "[{"  # Not so after a number, say.
                return token.end() if is_part_of_value else token.start()
        return len(text)

    def _starts_line(self, offset: int) -> bool:
        return offset == 0 or self.text[offset - 1] == "\n"

    def _end_of_line(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end

    def _is_next_json_line(self, start: int, brace: int) -> bool:
        """Whether a brace begins the next of JSON Lines, although the value from `start` was never closed."""
        if self.in_list or not self._starts_line(brace):
            return False
        return self.text.startswith('{"', start) and not _LIST_OF_PAPERS.search(self.text, start, start + 500)

    def _recover(self, start: int, end: int, line: int, error: json.JSONDecodeError) -> int:
        """Returns where to go on after a value that is not JSON. Unless papers are listed in it, it is reported."""
        broken = self.text[start:end]
        papers = _LIST_OF_PAPERS.search(broken, 0, 5000)
        if not self.in_list and papers and '"title"' not in broken[: papers.start()]:
            return start + papers.start("bracket")
        if end >= len(self.text.rstrip()) and not broken.rstrip().endswith(("}", "]")):
            self.raw.cut_within_entry(line)
            self.in_list = False
        elif broken.strip(" \n}]"):
            self.raw.skip(line + error.lineno - 1, f"it is not valid JSON ({error.msg.removesuffix(' at')})")
        return end


READER = Reader("json", recognises, read, order=10, other_names=("jsonl", "csl-json", "hf-api-json"), may_be_empty=True)
