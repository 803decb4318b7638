"""content/decisions/: one file for each decision, with all that is needed to undo it.

This module reads a file of any kind, and knows only what a build needs: which papers a merge joins, and which entries
a split moves. The kinds themselves are in library/decisions/.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from site_builder import limits
from site_builder.model.dump import Ref
from site_builder.runtime import files
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.site import PAPERS, is_markdown, slug_of_paper_file
from site_builder.text.slugs import is_slug, short_hash

FOLDER = "content/decisions"
MERGE = "merge"
RESTORE = "Restore the file from git."
_COMMON_KEYS = ("decision", "time", "papers")
_MOVED_ENTRY = re.compile(r"([0-9a-f]+):(\d{1,9}) ([a-z0-9_.-]+)")  # dump:position paper
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")


class DecisionFile(NamedTuple):
    kind: str
    time: str
    papers: tuple[str, ...]  # These are ids. The paper that keeps its file comes first.
    details: Mapping[str, Any] = {}  # The other keys depend on the kind.
    path: str = ""

    @property
    def keep(self) -> str:
        return self.papers[0]

    @property
    def other(self) -> str:
        return self.papers[-1]

    @property
    def other_slug(self) -> str:
        other_file = self.details.get("other_file")
        return slug_of_paper_file(other_file) if other_file else self.other

    @property
    def chosen_title(self) -> str:
        """The title that the owner chose by merging, or "" if a dump brought the merge about."""
        return str(self.details.get("title", ""))

    def moved_entries(self) -> Iterator[tuple[Ref, str]]:
        """Yield each entry that the decision gives another home, with that home."""
        for found in filter(None, map(_MOVED_ENTRY.fullmatch, self.details.get("entries", ()))):
            dump, position, paper = found.groups()
            yield (dump, int(position)), paper

    def with_details(self, **details: object) -> "DecisionFile":
        return self._replace(details={**self.details, **details})

    def new_path(self) -> str:
        """Return a path that two git branches share only if they made the very same decision."""
        day, _, _ = self.time.partition("T")
        return f"{FOLDER}/{day}-{self.kind}-{self.keep[:64]}-{short_hash(self.render(), 6)}.yml"

    def render(self) -> str:
        values = {"decision": self.kind, "time": self.time, "papers": self.papers, **self.details}
        lines = (yamlio.field(key, value) for key, value in values.items() if value)
        return "".join((f"# To reverse this: papershelf undo {self.other_slug}\n", *lines))


def moved_entry(ref: Ref, paper: str) -> str:
    dump, position = ref
    return f"{dump}:{position} {paper}"


def fields_of(content: Content, path: str) -> yamlio.Fields:
    """Read a decision's file of any content format, and check its papers."""
    fields = yamlio.load(content.text(path, limits.DUMP_BYTES), path, typed=True)
    papers = fields.texts("papers")
    if len(papers) < 2 or not all(map(is_slug, papers)):
        raise fields.error("papers", "A decision names two papers or more", RESTORE)
    return fields


def read(content: Content, path: str) -> DecisionFile:
    fields = fields_of(content, path)
    kind, file = fields.text("decision"), fields.text("other_file")
    if not _TIME.fullmatch(fields.text("time")):
        raise fields.error("time", "A decision has a time like 2025-07-18T09:30:00.000Z", RESTORE)
    if kind == MERGE and not (file.startswith(f"{PAPERS}/") and is_markdown(file) and files.is_plain_relative(file)):
        raise fields.error("other_file", f"A merge names a file in {PAPERS}/", RESTORE)
    if not all(map(_MOVED_ENTRY.fullmatch, fields.texts("entries"))):
        raise fields.error("entries", "An entry is written as dump:position paper", RESTORE)
    details = {
        key: fields.texts(key) if isinstance(value, list) else value
        for key, value in fields.items()
        if value and key not in _COMMON_KEYS
    }
    return DecisionFile(kind, fields.text("time"), fields.texts("papers"), details, path)
