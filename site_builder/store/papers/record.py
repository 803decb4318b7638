"""The `papershelf:` line of a paper's file: the paper's id, and a mark for each value that came from its entries.

    papershelf: id=weave title=5d41a0 date=own tags=7b52c1.+0cc175 extra.rating=84b12b

A value that fits its mark is Papershelf's, to be derived again. Any other is the owner's.
"""

import re
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from site_builder.text.slugs import is_slug

KEY = "papershelf"
OWN = "own"
"""The mark of an owner's value that the entries happen to give as well."""
ALSO_OWN = "+"
"""This starts the mark of a list's item that both the owner and the entries give."""
RESET = "reset"
"""The mark with which the owner gives a field back. Any value fits it."""

OWN_KEY = "extra."
"""This goes before the name of an own key that a dump gave. `extra` alone has the marks of the deleted keys' names."""

_BY_HAND = "by-hand"
_ID_IN_FILE = re.compile(rf"""(?m)^{KEY}:\s+["']?id=([a-z0-9_.-]+)""")


class Record(NamedTuple):
    id: str = ""  # This is the slug that the paper had first. It stays when the file is renamed.
    marks: Mapping[str, tuple[str, ...]] = {}  # Each field has one mark, or one for each item.
    by_hand: bool = False  # The file was there before any entry.

    def marks_of_own_keys(self) -> dict[str, tuple[str, ...]]:
        return {name.removeprefix(OWN_KEY): own for name, own in self.marks.items() if name.startswith(OWN_KEY)}

    def __str__(self) -> str:
        if not self.id:
            return ""
        words = [f"id={self.id}", *(f"{name}={'.'.join(marks)}" for name, marks in self.marks.items())]
        return " ".join([*words, _BY_HAND] if self.by_hand else words)


def parse(line: str) -> Record:
    """Read the line. What cannot be understood is left out, which only makes more values the owner's."""
    words = line.split()
    values = {name: value for name, _, value in (word.partition("=") for word in words) if value}
    id = values.pop("id", "")
    if not is_slug(id):
        return Record()
    return Record(id, {name: tuple(value.split(".")) for name, value in values.items()}, _BY_HAND in words)


def id_of(line: str) -> str:
    first_word, _, _ = line.partition(" ")
    return parse(first_word).id


def id_in(text: str) -> str:
    """Return the id in a paper's file, without parsing the rest."""
    found = _ID_IN_FILE.search(text)
    return found[1] if found else ""


def mark(value: object) -> str:
    text = "\n".join(value) if isinstance(value, tuple) else str(value)
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}"[:6]
