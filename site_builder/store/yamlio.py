"""Reads YAML as owners write it: every scalar is text (so `2501.10000` and `no` stay), and every key knows its line."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import yaml

from site_builder import limits
from site_builder.errors import Problem, ShelfError, excerpt
from site_builder.model.query import Query
from site_builder.store.git import conflicts
from site_builder.text.slips import nearest

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NEEDS_NO_QUOTES = re.compile(
    r"""
    [^\W\d_]                                        # A letter,
    [^\x00-\x1f\x7f-\xa0\u2028\u2029\ufeff-\uffff]*  # then printable characters,
    (?<![ :])                                       # the last of which is no space or colon;
    | \d{4}-\d\d-\d\d                               # or a day.
    """,
    re.VERBOSE,
)
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_NUMBER = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,15})?")


class BrokenError(ShelfError):
    """The text is not valid YAML, as against valid YAML that is beyond our limits."""


class Fields(dict[str, Any]):
    """The typed getters of this mapping refuse a wrong value by file and line."""

    __slots__ = ("file", "line", "lines")

    def __init__(self, file: str, line: int) -> None:
        self.file = file
        self.line = line
        self.lines: dict[str, int] = {}

    def problem(self, key: str, cause: str, remedy: str) -> Problem:
        return Problem(cause, remedy, self.file, self.lines.get(key, self.line))

    def error(self, key: str, cause: str, remedy: str) -> ShelfError:
        return ShelfError(self.problem(key, cause, remedy))

    def text(self, key: str) -> str:
        value = self.get(key) or ""
        if not isinstance(value, str):
            raise self.error(key, f"`{key}` must be text", "Put its value in double quotes.")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        """Read a list, or one line with commas."""
        value = self.get(key) or []
        if isinstance(value, str):
            return tuple(filter(None, map(str.strip, value.split(","))))
        if not isinstance(value, list) or not all(item is None or isinstance(item, str) for item in value):
            raise self.error(key, f"`{key}` must be a list of texts", f'Write it as `{key}: ["one", "two"]`.')
        return tuple(filter(None, value))

    def number(self, key: str, least: int = 0) -> int | None:
        if not (value := self.text(key)):
            return None
        if not re.fullmatch("[0-9]{1,9}", value) or int(value) < least:
            raise self.error(key, f"`{key}` is {excerpt(value)}", f"Give a whole number of at least {least}.")
        return int(value)

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.text(key).lower()
        if value and value not in _FLAGS:
            raise self.error(key, f"`{key}` is {excerpt(value)}", "Write `true` or `false`.")
        return _FLAGS.get(value, default)

    def query(self, key: str) -> Query:
        """A list of queries means any of them."""
        value = self.get(key)
        text = " OR ".join(f"({one})" for one in self.texts(key)) if isinstance(value, list) else self.text(key)
        return Query(text, self.file, self.lines.get(key))

    def section(self, key: str) -> "Fields":
        value = self.get(key) or Fields(self.file, self.lines.get(key, self.line))
        if not isinstance(value, Fields):
            raise self.error(key, f"`{key}` must hold `name: value` lines", "Indent them below it.")
        return value

    def allow_only(self, known: Collection[str], noun: str) -> None:
        for key in self:
            if key not in known:
                raise self.error(key, f"Unknown {noun} {excerpt(key)}", suggestion(key, known))


def suggestion(name: str, known: Collection[str]) -> str:
    meant = nearest(name, known)
    return f"Did you mean `{meant}`?" if meant else f"Use one of: {', '.join(known)}."


def load(text: str, file: str, first_line: int = 1, *, typed: bool = False) -> Fields:
    """With `typed`, unquoted numbers and `true` and `false` are no text, as far as that loses nothing."""
    with _naming_faults(text, file, first_line):
        return _Builder(text, file, first_line, typed).document()


def load_all(text: str, file: str, first_line: int = 1) -> list[Any]:
    """Return every document of the text, whether it is a mapping, a list or a scalar."""
    with _naming_faults(text, file, first_line):
        builder = _Builder(text, file, first_line, typed=False)
        return [builder.value(event, 0) for event in builder.events if isinstance(event, yaml.NodeEvent)]


@contextmanager
def _naming_faults(text: str, file: str, first_line: int) -> Iterator[None]:
    conflicts.refuse_markers(text, file)
    try:
        yield
        return
    except yaml.MarkedYAMLError as error:
        unclosed = error.context_mark and re.search("quoted|flow|simple key", error.context or "")
        mark = error.context_mark if unclosed else error.problem_mark
        cause, line = error.problem or "", first_line + (mark.line if mark else 0)
    except yaml.reader.ReaderError as error:
        cause, line = error.reason, first_line + text.count("\n", 0, error.position)
    remedy = "Indent with spaces, close quotes and brackets, and put a value that holds `: ` in double quotes."
    raise BrokenError(Problem(f"Broken YAML ({cause})", remedy, file, line))


class _Builder:
    """Builds values from parser events, which bounds nesting and sees aliases before they can multiply."""

    def __init__(self, text: str, file: str, first_line: int, typed: bool) -> None:
        self.events: Iterator[Any] = iter(_LOADER(text).get_event, None)
        self.typed = typed
        self.file = file
        self.first_line = first_line

    def line(self, event: Any) -> int:
        return self.first_line + int(event.start_mark.line)

    def error(self, event: Any, cause: str, remedy: str) -> ShelfError:
        return ShelfError(Problem(cause, remedy, self.file, self.line(event)))

    def document(self) -> Fields:
        found = Fields(self.file, self.first_line)
        for event in self.events:
            if isinstance(event, yaml.NodeEvent) and (value := self.value(event, 0)) is not None:
                if found or not isinstance(value, Fields):
                    raise self.error(event, "Expected one set of `name: value` lines", "Rewrite it in that form.")
                found = value
        return found

    def value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is yaml.AliasEvent:
            raise self.error(event, "YAML aliases (`*name`) are not read", "Write the value out, or put it in quotes.")
        if event.tag or event.anchor:
            raise self.error(event, "YAML tags, anchors and aliases are not read", "Put the value in double quotes.")
        if kind is yaml.ScalarEvent:
            if event.style:  # It is in quotes, or is a block.
                return event.value
            if event.value in _NULLS:
                return None
            return _typed(event.value) if self.typed else event.value
        if depth >= limits.NESTING:
            raise self.error(event, f"Nesting is over the limit of {limits.NESTING} levels", "Flatten the value.")
        if kind is yaml.SequenceStartEvent:
            items = []
            while type(event := next(self.events)) is not yaml.SequenceEndEvent:
                items.append(self.value(event, depth + 1))
            return items
        fields = Fields(self.file, self.line(event))
        while type(event := next(self.events)) is not yaml.MappingEndEvent:
            if type(event) is not yaml.ScalarEvent:
                raise self.error(event, "A key must be plain text", "Put a value that starts with `{` in quotes.")
            if event.value in fields:
                cause = f"The key {excerpt(event.value)} stands twice"
                remedy = "Keep one of the two; after a git merge, run `papershelf reconcile`."
                raise BrokenError(Problem(cause, remedy, self.file, self.line(event)))
            fields.lines[event.value] = self.line(event)
            fields[event.value] = self.value(next(self.events), depth + 1)
        return fields


def _typed(text: str) -> object:
    """`5` and `4.5` are numbers, but `007` and `2501.10000` would lose their zeros."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if _NUMBER.fullmatch(text):
        number = float(text) if "." in text else int(text)
        if str(number) == text:
            return number
    return text


def comment_columns(text: str) -> dict[int, int]:
    """Return the column at which each line's comment starts, in sound YAML. Lines and columns count from 0."""
    if "#" not in text:
        return {}
    lines = text.split("\n")
    free_from = dict.fromkeys(range(len(lines)), 0)  # A comment can only follow the last scalar of its line.
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.ScalarEvent) and event.start_mark and event.end_mark:
            for number in range(event.start_mark.line, min(event.end_mark.line, len(lines))):
                free_from[number] = len(lines[number])
            free_from[event.end_mark.line] = event.end_mark.column
    columns = {number: line.find("#", free_from[number]) for number, line in enumerate(lines)}
    return {number: column for number, column in columns.items() if column >= 0}


def scalar(value: object) -> str:
    """Return text that any YAML reader takes for this very value."""
    if (
        isinstance(value, str)
        and _NEEDS_NO_QUOTES.fullmatch(value)
        and ": " not in value
        and " #" not in value
        and value.lower() not in (*_FLAGS, "null", "y", "n")
    ):
        return value
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def field(key: str, value: object, indent: str = "") -> str:
    if not key.isidentifier():
        key = scalar(key)
    if isinstance(value, (list, tuple)) and value:
        return f"{indent}{key}:\n" + "".join(f"{indent}  - {scalar(item)}\n" for item in value)
    return f"{indent}{key}: {scalar(value)}\n"
