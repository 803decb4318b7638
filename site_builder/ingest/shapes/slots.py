"""What a splitter yields. It knows a syntax and nothing of papers: it gives `mapper.read_items` one `Item` for each
time that the unit repeats, with one `Slot` for each value in it.

    items = [Item(line, [Slot(key, str(value)) for key, value in row.items()]) for line, row in rows]
    read_items(items, raw)

A splitter leaves nothing out and converts nothing. The mapper drops blanks, bookkeeping and e-mail addresses, keeps
notes private, reports the items that are no papers, and refuses a file without titles. A dialect whose labels mean
something unusual is a few rows in dialects.py.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from site_builder.ingest.shapes.looks import Look


class Slot(NamedTuple):
    """One value of an item. Several of one name add up, as the `<author>` elements of a paper do."""

    name: str  # What the owner types in --map: a label ("Published in", "content.title"), or a place ("italic 2").
    text: str  # The value as it reads. That of a list is its members with "; " between them.
    links: tuple[str, ...] = ()  # The addresses behind the text.
    value: object = None  # A list, object, number or flag, which the field gets in place of the text.
    is_labelled: bool = True  # Whether the name is the file's own word for it, and not a place.
    field: str = ""  # Given only where the syntax itself tells the field. The owner can still overrule it.
    is_private: bool = False  # It is kept only as a private note, unless the owner maps it.
    look: Look | None = None  # Given only where the text around it tells more than `look_of` can.


class Item(NamedTuple):
    line: int | None
    slots: Sequence[Slot]
    shared: Sequence[Slot] = ()  # Given once for many items, the nearest first. The item's own values come before them.
    layout: str = ""  # Items of one layout are judged together. It should be the same in later files of this shape.
    marks: Mapping[str, object] = {}  # What the entry gets besides its slots, such as `is_public`.
