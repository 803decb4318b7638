"""In RIS, MEDLINE, .enw and Web of Science, each value starts with a tag and may go on over further lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from site_builder.biblio import dates, names
from site_builder.errors import excerpt
from site_builder.ingest.formats.base import RawDump

_WITH_INITIALS = re.compile(r"[^,]+, (?:\w\.[ -]?)+")  # "Example, A. B."


class Syntax(NamedTuple):
    tag: re.Pattern[str]  # Matches up to the value, with the tag as its first group.
    start: str  # The tag that opens an entry.
    title: str
    end: str = ""  # The tag that closes one, if the format has that.
    of_file: tuple[str, ...] = ()  # Tags that belong to no entry.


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
    tags: dict[str, list[Value]] = field(default_factory=dict)  # The same values, by their tags.
    is_last: bool = False  # Whether the file ended while it was open.

    def add(self, tag: str, lines: list[str]) -> None:
        self.values.append(value := Value(tag, lines))
        self.tags.setdefault(tag, []).append(value)

    def all(self, *tags: str) -> list[str]:
        return [text for tag in tags for value in self.tags.get(tag, ()) if (text := value.text)]

    def first(self, *tags: str) -> str:
        """Return the first value under the first of the tags that has one, or ""."""
        return next(iter(self.all(*tags)), "")

    def lines(self, *tags: str) -> list[str]:
        """Return each line under these tags as a value of its own."""
        return [line for value in self.values if value.tag in tags for line in value.lines if line]


def entries(text: str, raw: RawDump, syntax: Syntax) -> Iterator[Tagged]:
    entry, follows_blank, follows_stray = None, False, False
    for number, line in enumerate(text.split("\n"), 1):
        found = syntax.tag.match(line)
        if not line.strip() or (found and found[1] in syntax.of_file):
            follows_blank = True
            continue
        if found:
            tag = found[1]
            if entry and (tag == syntax.end or _starts_another(tag, entry, follows_blank, syntax)):
                yield entry
                entry = None
            if tag != syntax.end:
                entry = entry or Tagged(number)
                if tag == syntax.title and tag in entry.tags:
                    _passed_over(f"The second title {excerpt(line[found.end() :])}", number, raw)
                entry.add(tag, [line[found.end() :].strip()])
        elif entry:
            entry.values[-1].lines.append(line.strip())
        elif not follows_stray:
            _passed_over(f"The text {excerpt(line.strip())} outside any entry", number, raw)
        follows_blank, follows_stray = False, not entry and not found
    if entry:
        entry.is_last = True
        yield entry


def _starts_another(tag: str, entry: Tagged, follows_blank: bool, syntax: Syntax) -> bool:
    """Some tools leave the opening tag out or put it later, and then only a blank line parts their entries."""
    if tag == syntax.start and tag in entry.tags:
        return True
    return follows_blank and syntax.title in entry.tags and tag in (syntax.start, entry.values[0].tag)


def _passed_over(what: str, line: int, raw: RawDump) -> None:
    remedy = "If it belongs to a paper of its own, mend that entry's first line."
    raw.warn(line, f"{what} was passed over", remedy)


def marked_name(name: str) -> object:
    """In RIS and EndNote the family name comes first. An organisation ends in a comma, or has its own doubled."""
    whole = name.rstrip(", ")
    if _WITH_INITIALS.fullmatch(whole):  # EBSCO and EndNote also leave a comma after these.
        return whole
    if name.endswith(",") or ",," in name:
        return {"literal": whole.replace(",,", ",")}
    return {"person": name} if names.ends_in_initials(name) else name


def dated(year: str, rest: str) -> dict[str, str]:
    """Return the fields for a year that stands apart from its "Mar 4", "SEP-OCT" or "Spring"."""
    if not re.search(r"[^\W\d]", rest) or re.search(r"\d{4}", rest):
        return {"year": year, "date": rest}
    try:
        plain_year = dates.parse(year)[:4]
    except ValueError:  # The user is told of it when the entry is cleaned.
        return {"year": year}
    return {"year": year, "date": f"{plain_year} {rest}" if plain_year else ""}


def mesh_heading(mesh: str) -> str:
    """Return the heading without its subheadings and the star of a major topic: "*Acne Vulgaris/therapy"."""
    return mesh.partition("/")[0].lstrip("*")
