"""A dump is a file or a service's reply that lists papers. Each of its records is an entry."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from site_builder.model.fields import Facts
from site_builder.text.slugs import slugify

_FILE_ENDINGS = re.compile(r"(?:\.[a-z]{2,5}){1,2}$")  # ".txt", ".jsonl.gz"

Ref = tuple[str, int]
"""Names an entry: its dump's id, and its position."""


class Dump(NamedTuple):
    """One ingested text, known by the hash of its content."""

    id: str
    name: str
    format: str
    added: str = ""  # When it was ingested, in RFC 3339.
    taken: str = ""  # The day on which it was copied or downloaded.
    heading_day: str = ""  # "MM-DD", from a page that heads itself with a day but no year.
    year: int = 0  # That of the days which it prints without one.
    year_from: str = ""  # "given", "paper", "printed" or "clock"; the last two are guesses.
    lookup: bool = False  # Made by `enrich`, so no part of the archive.
    part_of: str = ""  # The id of the whole text, if a `keep` rule took only some of its entries.
    after: str = ""  # When the dump before it came. Where another lies between, git has joined two branches.
    synced: bool = False  # The next file of its name that is ingested with --sync replaces it.
    replaced: bool = False  # Its entries are gone. It still tells when its papers came.
    skipped: int = 0  # How many entries could not be read.

    @property
    def day_added(self) -> str:
        return self.added[:10]

    @property
    def slug(self) -> str:
        """Names its receipt and its page in the archive."""
        return f"{self.day_added}-{_name_as_slug(self.name)}-{self.id[:8]}"


@lru_cache(maxsize=4096)
def _name_as_slug(name: str) -> str:
    return slugify(_FILE_ENDINGS.sub("", name)[:32], "dump")


class Entry(NamedTuple):
    """One record of one dump."""

    facts: Facts
    dump: str = ""
    position: int = 0  # Counts from 1, unreadable entries included.
    version: int = 0  # arXiv's.
    as_of: str = ""  # The day on which the source had this text; it decides between versions.
    yearless_day: str = ""  # "MM-DD", where the dump printed a day without its year.
    key: str = ""  # What the tool that wrote the dump calls it, such as a cite key.
    is_replacement: bool = False  # It announces a new version of an older paper. The receipt keeps this.

    # What an export of ours says besides. It goes into the paper's file, not into the ledger.
    wanted_slug: str = ""
    backup: dict[str, Any] | None = None
    is_whole_paper: bool = False  # It was the paper of that slug on its site, and so is no other of its dump.

    @property
    def ref(self) -> Ref:
        return self.dump, self.position
