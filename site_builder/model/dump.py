"""A dump is a file or a service's reply that lists papers. Each paper in it is an entry."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from site_builder.model.fields import Facts
from site_builder.text.slugs import slugify

_FILE_ENDINGS = re.compile(r"(?:\.[a-z]{2,5}){1,2}$")  # ".txt", ".jsonl.gz"

Ref = tuple[str, int]
"""Names an entry: its dump's id, and its position."""


class Dump(NamedTuple):
    """This is one ingested text, known by the hash of its content."""

    id: str
    name: str
    format: str
    added: str = ""  # When it was ingested, in RFC 3339.
    taken: str = ""  # The day on which it was copied or downloaded.
    heading_day: str = ""  # "MM-DD", from a page that heads itself with a day but no year.
    year: int = 0  # This is the year of the days that it prints without one.
    year_from: str = ""  # "given", "paper", "printed" or "clock"; the last two are guesses.
    lookup: bool = False  # `enrich` made it, so it is no part of the archive.
    part_of: str = ""  # The id of the whole text, if a `keep` rule took only some of its entries.
    after: str = ""  # When the dump before it came. Where another lies between, git has joined two branches.
    synced: bool = False  # The next file of its name that is ingested with --sync replaces it.
    library: str = ""  # Tells apart synced files of one name that are different libraries. The first has none.
    folder: str = ""  # A hash of the folder in which a synced file lay.
    is_backup: bool = False
    restored_from: str = ""  # The id of the backup, if this stands in for what the backup's site had.
    replaced: bool = False  # Its entries are gone. It still tells when its papers came.
    skipped: int = 0  # How many entries could not be read.

    @property
    def day_added(self) -> str:
        return self.added[:10]

    @property
    def slug(self) -> str:
        """The slug names the dump's receipt and its page in the archive."""
        return f"{self.day_added}-{_name_as_slug(self.name)}-{self.id[:8]}"


@lru_cache(maxsize=4096)
def _name_as_slug(name: str) -> str:
    return slugify(_FILE_ENDINGS.sub("", name)[:32], "dump")


class Stretch(NamedTuple):
    """From this line of a document up to the next stretch, all stands under the same headings."""

    line: int
    path: tuple[str, ...]  # The outermost heading comes first.
    description: str = ""


class Entry(NamedTuple):
    """An entry is one paper as one dump lists it."""

    facts: Facts
    dump: str = ""
    position: int = 0  # It counts from 1, unreadable entries included.
    version: int = 0  # Only arXiv numbers its versions.
    as_of: str = ""  # The day on which the source had this text; it decides between versions.
    yearless_day: str = ""  # "MM-DD", where the dump printed a day without its year.
    implied_date: str = ""  # The month of its arXiv identifier, where it has no date. Any date goes before it.
    key: str = ""  # What the tool that wrote the dump calls it, such as a cite key.
    is_replacement: bool = False  # It announces a new version of an older paper. The receipt keeps this.
    listed_in: tuple[tuple[str, int], ...] = ()  # A backup's line names the dumps on its site, with positions.
    own_values: tuple[str, ...] = ()  # Those of its tags, keywords and links that were private, and were taken.

    # What is known only while its dump is being taken in.
    with_private: Facts | None = None  # Its facts with the owner's notes and tags, if it has any.
    line: int | None = None
    sections: tuple[tuple[str, ...], ...] = ()  # The headings of each section that has it, if those become topics.
    listed_on: str = ""  # The day of Daily Papers on which it stands: "2025-07-18", or "07-18".

    # What an export of ours says besides. It goes into the paper's file, not into the ledger.
    wanted_slug: str = ""
    backup: dict[str, Any] | None = None
    is_whole_paper: bool = False  # It was the paper of that slug on its site, and so is no other of its dump.

    @property
    def ref(self) -> Ref:
        return self.dump, self.position
