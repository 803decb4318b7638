"""content/decisions/: merges, splits and pairs kept apart, one file each, with all that is needed to undo them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from site_builder.model import limits
from site_builder.model.dump import Ref
from site_builder.model.errors import excerpt
from site_builder.runtime import files
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.site import PAPERS, is_markdown, slug_of_paper_file
from site_builder.text.slugs import is_slug, short_hash

FOLDER = "content/decisions"
MERGE, SPLIT, DISTINCT, DROP = "merge", "split", "distinct", "drop"
_RESTORE = "Restore the file from git."
_MOVED_ENTRY = re.compile(r"([0-9a-f]+):(\d{1,9}) ([a-z0-9_.-]+)")  # dump:position paper
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")


class Decision(NamedTuple):
    decision: str
    time: str
    papers: tuple[str, ...]  # Their ids. The one that keeps its file comes first.
    title: str = ""  # The title that the owner chose by merging.

    # Of a merge:
    because: str = ""  # The dump that showed the two to be one, if it was not the owner.
    other_file: str = ""
    other_before: str = ""
    kept_before: str = ""
    kept_after: str = ""

    # Of a split:
    entries: tuple[str, ...] = ()  # Those that left the first paper, as "dump:position paper".
    were_merged: bool = False  # The papers had been papers before.

    @property
    def keep(self) -> str:
        return self.papers[0]

    @property
    def other(self) -> str:
        return self.papers[-1]

    @property
    def is_by_owner(self) -> bool:
        """Whether the kept paper's title, abstract and identifiers stand against the other's."""
        return bool(self.title)

    @property
    def other_slug(self) -> str:
        return slug_of_paper_file(self.other_file) if self.other_file else self.other

    def moved_entries(self) -> Iterator[tuple[Ref, str]]:
        for found in filter(None, map(_MOVED_ENTRY.fullmatch, self.entries)):
            dump, position, paper = found.groups()
            yield (dump, int(position)), paper

    def new_path(self) -> str:
        """Two git branches get one name only for equal decisions."""
        day, _, _ = self.time.partition("T")
        return f"{FOLDER}/{day}-{self.decision}-{self.keep[:64]}-{short_hash(self.render(), 6)}.yml"

    def render(self) -> str:
        known = (yamlio.field(key, value) for key, value in self._asdict().items() if value)
        return "".join((f"# To reverse this: papershelf undo {self.other_slug}\n", *known))


def moved_entry(ref: Ref, paper: str) -> str:
    dump, position = ref
    return f"{dump}:{position} {paper}"


def fields_of(content: Content, path: str) -> yamlio.Fields:
    """A decision's file, of any format, with its kind and papers checked."""
    fields = yamlio.load(content.text(path, limits.DUMP_BYTES), path)
    kind, papers = fields.text("decision"), fields.texts("papers")
    if kind not in (MERGE, SPLIT, DISTINCT, DROP):
        raise fields.error("decision", f"Unknown decision {excerpt(kind)}", _RESTORE)
    if len(papers) < 2 or not all(map(is_slug, papers)):
        raise fields.error("papers", "A decision names two papers or more", _RESTORE)
    return fields


def read(content: Content, path: str) -> Decision:
    fields = fields_of(content, path)
    fields.allow_only(Decision._fields, "key")
    kind, file = fields.text("decision"), fields.text("other_file")
    if not _TIME.fullmatch(fields.text("time")):
        raise fields.error("time", "A decision has a time like 2025-07-18T09:30:00.000Z", _RESTORE)
    if kind == MERGE and not (file.startswith(f"{PAPERS}/") and is_markdown(file) and files.is_plain_relative(file)):
        raise fields.error("other_file", f"A merge names a file in {PAPERS}/", _RESTORE)
    if not all(map(_MOVED_ENTRY.fullmatch, fields.texts("entries"))):
        raise fields.error("entries", "An entry is written as dump:position paper", _RESTORE)
    return Decision(
        kind,
        fields.text("time"),
        fields.texts("papers"),
        title=fields.text("title"),
        because=fields.text("because"),
        other_file=file,
        other_before=fields.text("other_before"),
        kept_before=fields.text("kept_before"),
        kept_after=fields.text("kept_after"),
        entries=fields.texts("entries"),
        were_merged=fields.flag("were_merged"),
    )
