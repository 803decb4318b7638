"""A field of the owner's own is a key of the papers' files that `fields:` in site.yml declares."""

from enum import StrEnum
from typing import NamedTuple

YES, NO = "true", "false"


class OwnType(StrEnum):
    TEXT = "text"
    LIST = "list"
    NUMBER = "number"
    DATE = "date"
    FLAG = "flag"
    LINK = "link"


class OwnField(NamedTuple):
    name: str
    label: str
    type: OwnType = OwnType.TEXT
    card: bool = False
    group: bool = False
    schedule: bool = False
    time: str = ""  # A meeting starts at this "HH:MM", unless its value has a time.
    minutes: int = 60
    time_zone: str = ""
    date_order: str = ""  # "dmy" or "mdy" tells which day 3/4/2026 is.

    @property
    def kind(self) -> str:
        """With `group` it is a kind of name, as "tags" is, and its pages stand in this folder."""
        return f"by/{self.name}"

    @property
    def has_words(self) -> bool:
        return self.type in (OwnType.TEXT, OwnType.LIST)


TIMES_MOVED = OwnField("times_moved", "", OwnType.NUMBER)
"""Under this key the desk counts the changes of a paper's meeting, by which calendars tell the latest version."""


class Filled(NamedTuple):
    """This is what a paper has in one field. Only a list has several values.

    Each is text in one spelling: "4.5", "true", "2026-03", "2026-03-12" or "2026-03-12 16:00".
    """

    field: OwnField
    values: tuple[str, ...]


def day_in(moment: str) -> str:
    """Return a date's value without its time of day."""
    return moment.partition(" ")[0]


def time_in(moment: str) -> str:
    """Return "HH:MM", without any offset, or ""."""
    return moment.partition(" ")[2][: len("HH:MM")]
