"""content/decisions/: merges and splits, one file each, with all that is needed to undo them."""

from pathlib import Path
from typing import NamedTuple

from site_builder.model.errors import excerpt
from site_builder.runtime import files
from site_builder.store import yamlio
from site_builder.text.slugs import is_slug, short_hash

FOLDER = "content/decisions"
MERGE, SPLIT, DISTINCT = "merge", "split", "distinct"


class Decision(NamedTuple):
    decision: str
    time: str
    papers: tuple[str, ...]  # For a merge: the paper kept, then the other.
    kept_entries: tuple[str, ...] = ()
    other_entries: tuple[str, ...] = ()
    kept_before: str = ""
    other_before: str = ""
    kept_after: str = ""

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.decision}-{self.papers[0][:64]}-{short_hash(' '.join(self.papers))}.yml"


def render(decision: Decision) -> bytes:
    known = (yamlio.field(key, value) for key, value in decision._asdict().items() if value)
    return "".join((f"# To reverse this: papershelf undo {decision.papers[-1]}\n", *known)).encode()


def read_all(root: Path) -> dict[str, Decision]:
    """By path."""
    names = (name for name in files.walk(root / FOLDER) if name.endswith(".yml") and not files.is_hidden(name))
    return {f"{FOLDER}/{name}": _read(root, f"{FOLDER}/{name}") for name in names}


def _read(root: Path, path: str) -> Decision:
    fields = yamlio.load(files.read_text(root / path, path), path)
    fields.allow_only(Decision._fields, "key")
    kind, papers = fields.text("decision"), fields.texts("papers")
    if kind not in (MERGE, SPLIT, DISTINCT):
        raise fields.error("decision", f"Unknown decision {excerpt(kind)}", "Restore the file from git.")
    if len(papers) < 2 or not all(map(is_slug, papers)):
        raise fields.error("papers", "A decision names the slugs of two papers or more", "Restore the file from git.")
    entries = (fields.texts("kept_entries"), fields.texts("other_entries"))
    texts = (fields.text("kept_before"), fields.text("other_before"), fields.text("kept_after"))
    return Decision(kind, fields.text("time"), papers, *entries, *texts)
