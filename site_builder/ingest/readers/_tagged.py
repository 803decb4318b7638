"""Records in which each value starts with a tag and may go on over further lines: MEDLINE, .enw, Web of Science."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from site_builder.ingest.readers.base import RawDump
from site_builder.model.errors import excerpt


class Syntax(NamedTuple):
    tag: re.Pattern[str]  # Matches up to the value, with the tag as its first group.
    start: str  # The tag that opens a record.
    title: str
    end: str = ""  # The tag that closes one, if the format has that.
    of_file: tuple[str, ...] = ()  # Tags that belong to no record.


class Value(NamedTuple):
    tag: str
    lines: list[str]

    @property
    def text(self) -> str:
        return " ".join(self.lines).strip()


@dataclass
class Tagged:
    line: int
    values: list[Value] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)
    is_last: bool = False  # Whether the file ended while it was open.

    def add(self, tag: str, lines: list[str]) -> None:
        self.values.append(Value(tag, lines))
        self.tags.add(tag)

    def all(self, *tags: str) -> list[str]:
        """In the order of the record."""
        return [value.text for value in self.values if value.tag in tags and value.text]

    def first(self, *tags: str) -> str:
        """Under the first of the tags that has a value; or ""."""
        return next((text for tag in tags if tag in self.tags for text in self.all(tag)), "")

    def lines(self, *tags: str) -> list[str]:
        """For tags under which each line is a value of its own."""
        return [line for value in self.values if value.tag in tags for line in value.lines if line]


def records(text: str, raw: RawDump, syntax: Syntax) -> Iterator[Tagged]:
    record, follows_blank, follows_stray = None, False, False
    for number, line in enumerate(text.split("\n"), 1):
        found = syntax.tag.match(line)
        if not line.strip() or (found and found[1] in syntax.of_file):
            follows_blank = True
            continue
        if found:
            tag = found[1]
            if record and (tag == syntax.end or _starts_another(tag, record, follows_blank, syntax)):
                yield record
                record = None
            if tag != syntax.end:
                record = record or Tagged(number)
                if tag == syntax.title and tag in record.tags:
                    _passed_over(f"The second title {excerpt(line[found.end() :])}", number, raw)
                record.add(tag, [line[found.end() :].strip()])
        elif record:
            record.values[-1].lines.append(line.strip())
        elif not follows_stray:
            _passed_over(f"The text {excerpt(line.strip())} outside any record", number, raw)
        follows_blank, follows_stray = False, not record and not found
    if record:
        record.is_last = True
        yield record


def _starts_another(tag: str, record: Tagged, follows_blank: bool, syntax: Syntax) -> bool:
    """Some tools leave the opening tag out or put it later, and then only a blank line parts their records."""
    if tag == syntax.start and tag in record.tags:
        return True
    return follows_blank and syntax.title in record.tags and tag in (syntax.start, record.values[0].tag)


def _passed_over(what: str, line: int, raw: RawDump) -> None:
    remedy = "If it belongs to a paper of its own, mend that record's first line."
    raw.warn(line, f"{what} was passed over", remedy)
