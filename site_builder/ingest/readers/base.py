"""What a reader hands over: records with the fields of the model, still as the source spelt them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from site_builder.model import limits
from site_builder.model.errors import Problem, ShelfError, refusal
from site_builder.runtime.files import too_large


class Record(NamedTuple):
    """`fields` uses the names of `columns.by_field`. A record that could not be read has a `fault` instead."""

    line: int
    fields: dict[str, Any]
    fault: str = ""


@dataclass
class Reading:
    name: str
    records: list[Record] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    heading_day: str = ""
    taken: str = ""
    is_cut: bool = False
    total: int | None = None  # How many results a service says that there are, over all its pages.

    def add(self, line: int, fields: dict[str, Any]) -> None:
        self.records.append(Record(line, fields))

    def skip(self, line: int, fault: str) -> None:
        self.records.append(Record(line, {}, fault))

    def cut_within_entry(self, line: int) -> None:
        self.is_cut = True
        self.skip(line, "the file is cut off within it")

    def cut_off(self, line: int) -> None:
        self.is_cut = True
        cause = "The file is cut off here; the whole entries before the cut were read"
        self.warnings.append(Problem(cause, "Download it again to get the rest.", self.name, line))


class NotADumpError(ShelfError):
    """The file holds something other than papers."""


def not_a_dump(name: str, cause: str, remedy: str, line: int = 1) -> NotADumpError:
    return NotADumpError(Problem(cause, remedy, name, line))


class ServiceError(ShelfError):
    """The text is a service's reply, and the reply is an error."""


def service_error(name: str, message: str, line: int = 1) -> ServiceError:
    cause = f"This is a service's error reply, not a list of papers: {message[:200]}"
    return ServiceError(Problem(cause, "Correct the request and try again.", name, line))


def too_deep(name: str, line: int | None, limit: int = limits.NESTING) -> ShelfError:
    return refusal(f"Nesting is over the limit of {limit} levels", "Remove the deeply nested part.", name, line)


def check_markup_size(text: str, name: str) -> None:
    if len(text) > limits.MARKUP_BYTES:
        raise too_large(name, limits.MARKUP_BYTES, "This HTML or Markdown file")


class LineCounter:
    """Line numbers for offsets that only move forward."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._offset = 0
        self._line = 1

    def at(self, offset: int) -> int:
        self._line += self._text.count("\n", self._offset, offset)
        self._offset = offset
        return self._line
