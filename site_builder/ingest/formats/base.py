"""This file says what a reader is, what it hands over, and which errors it may raise."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from site_builder import limits
from site_builder.errors import Problem, ShelfError, refusal
from site_builder.model.dump import Stretch
from site_builder.model.fields import Facts
from site_builder.model.own_fields import OwnField
from site_builder.runtime.files import too_large

_MOST_DIGITS = 12


class RawEntry(NamedTuple):
    """This is an entry before it is cleaned: its values are still as the dump spelt them."""

    line: int | None
    fields: dict[str, Any]  # Under the names of the field table and of `columns`, and `not_kept` and `is_public`.
    fault: str = ""  # Why it could not be read, in which case it has no fields.


class SlotReport(NamedTuple):
    """This tells where one slot of a list that was read by its shape went."""

    shape: str  # A short signature, which later files of the same shape share.
    name: str  # What the owner types in --map.
    example: str
    field: str  # A field, an own key or "none".


@dataclass
class RawDump:
    """This is what a reader has found in a dump. The reader is given an empty one, and fills it."""

    name: str
    strings: Mapping[str, str] = field(default_factory=dict)  # BibTeX's abbreviations, from the other files.
    entries: list[RawEntry] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    heading_day: str = ""  # "MM-DD", from a page that heads itself with a day.
    taken: str = ""  # That day in full, if the page also gives its year.
    is_cut: bool = False
    has_tags_as_keywords: bool = False  # Its manager writes its user's tags as keywords, so those are all private.
    total: int | None = None  # How many results a service says that there are, over all its pages.
    next_cursor: str = ""  # By which the service gives the page after this.
    notices: list[Facts] = field(default_factory=list)  # They say that other papers were retracted or withdrawn.
    address: str = ""  # From which a reply came. Its links may be relative to that.
    # The owner's choices of a field for each slot, by the shape's signature. Those under "" hold for any shape.
    maps: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    own_fields: Sequence[OwnField] = ()
    slots: list[SlotReport] = field(default_factory=list)
    outline: list[Stretch] = field(default_factory=list)
    is_catalogue: bool = False  # Its sections become topics, so rows that are no papers are wanted too.

    def add(self, line: int | None, fields: dict[str, Any]) -> None:
        self.entries.append(RawEntry(line, fields))

    def skip(self, line: int | None, fault: str) -> None:
        self.entries.append(RawEntry(line, {}, fault))

    def warn(self, line: int | None, cause: str, remedy: str) -> None:
        self.warnings.append(Problem(cause, remedy, self.name, line))

    def cut_within_entry(self, line: int) -> None:
        self.is_cut = True
        self.skip(line, "the file is cut off within it")

    def cut_off(self, line: int) -> None:
        self.is_cut = True
        cause = "The file is cut off here; the whole entries before the cut were read"
        self.warn(line, cause, "Download it again to get the rest.")


class Reader(NamedTuple):
    """This is an input format. Both functions are given the dump's text, or with `takes_bytes` its bytes."""

    name: str  # --format takes this name.
    recognises: Callable[[Any], bool]
    read: Callable[[Any, RawDump], None]
    order: int  # Lower is asked first, so the more distinctive a format, the lower.
    other_names: tuple[str, ...] = ()
    may_be_empty: bool = False  # Whether a dump without papers is fine, as a feed is on a holiday.
    takes_bytes: bool = False  # A binary format. These are asked before the dump is decoded as text.
    hint: str = ""  # The user is told this when no format recognises a file.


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


def total_in(value: object) -> int | None:
    """Read how many results a service says that there are. Even in JSON, the number comes as a text."""
    text = str(value)
    return int(text[:_MOST_DIGITS]) if text.isdecimal() else None


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


class LineCounter:
    """This does what `line_at` does for offsets that only move forward, without counting from the start each time."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._offset = 0
        self._line = 1

    def at(self, offset: int) -> int:
        self._line += self._text.count("\n", self._offset, offset)
        self._offset = offset
        return self._line
