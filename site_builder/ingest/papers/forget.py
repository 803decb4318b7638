"""Taking a dump off the shelf again, as if it had never been ingested."""

from collections.abc import Sequence
from pathlib import PurePath

from site_builder.ingest.papers import dating, decide
from site_builder.ingest.papers.losses import Losses, changed_since, facts_now, is_listed, remove_unlisted
from site_builder.ingest.papers.parting import held_only_by
from site_builder.ingest.papers.placing import place
from site_builder.ingest.papers.shelf import OpenPaper, Shelf
from site_builder.model.dump import Dump
from site_builder.model.errors import excerpt, refusal
from site_builder.store import receipts, yamlio
from site_builder.store.edits import NO_EDITS
from site_builder.text.clean import clean

_DUMPS_NAMED = 10


def dumps_named(shelf: Shelf, name: str) -> list[Dump]:
    """By its file's name, or by its id. A synced file is all its versions, and a text all the parts taken of it."""
    dumps = shelf.history.dumps()
    file_name = clean(PurePath(name).name)
    by_id = [dump for dump in dumps if name in (dump.id, dump.id[:8], dump.slug)]
    by_name = [dump for dump in dumps if dump.name == name]
    found = by_id or by_name or [dump for dump in dumps if dump.name == file_name]
    current = [dump for dump in found if not dump.replaced] or found[-1:]
    if not current:
        meant = yamlio.nearest(file_name, {dump.name for dump in dumps})
        remedy = f"Did you mean `{meant}`?" if meant else "Give the name that its file had when it was ingested."
        raise refusal(f"No dump is called {excerpt(name)}", remedy, receipts.FOLDER)
    texts = {dump.part_of or dump.id for dump in current}
    if len(texts) > 1:
        choices = "; ".join(_described(shelf, dump) for dump in current[::-1][:_DUMPS_NAMED])
        cause = f"{len(current)} dumps are called {excerpt(name)}"
        raise refusal(cause, f"Name one by its id. The latest come first: {choices}.", receipts.FOLDER)
    synced = {dump.name for dump in current if dump.synced}
    return [dump for dump in dumps if (dump.part_of or dump.id) in texts or (dump.synced and dump.name in synced)]


def _described(shelf: Shelf, dump: Dump) -> str:
    return f"{dump.id[:8]} ({dump.day_added}, {len(shelf.history.refs_in(dump.id)):,} read)"


def forget(shelf: Shelf, dumps: Sequence[Dump]) -> Losses:
    """Make the papers what they would be without these dumps."""
    ids = {dump.id for dump in dumps}
    papers = list(dict.fromkeys(paper for id in sorted(ids) for paper in shelf.papers_in(id)))
    before = facts_now(shelf, papers)
    for merge in reversed(shelf.history.decisions()):
        if merge.because in ids and not shelf.history.merge_of(merge.keep) and shelf.open(merge.keep).is_published:
            papers.append(decide.unmerge(shelf, merge))
    loose = [entry for paper in papers for entry in held_only_by(shelf, paper, ids)]
    for id in sorted(ids):
        shelf.history.remove(id)
        shelf.ledger.remove(id)
    shelf.history.rehome({entry.ref: "" for entry in loose})
    staying = {ref: shelf.history.home(ref) for paper in papers for ref in shelf.refs(paper)}
    place(shelf, [*shelf.entries_at(list(staying)), *loose], staying)
    for paper in list(papers):
        papers += _parted_from_empty_parts(shelf, paper)
    losses = remove_unlisted(shelf, papers)
    dating.prove_years_again(shelf)
    losses.changed = changed_since(shelf, before)
    return losses


def _parted_from_empty_parts(shelf: Shelf, paper: OpenPaper) -> list[OpenPaper]:
    """Undo each merge of which one side is left with nothing, of a dump's or the owner's. Returns the others."""
    others = []
    for merge in reversed(shelf.history.merges_into(paper.id) if paper.is_published else []):
        other = OpenPaper(merge.other)
        other.read(merge.other_before, merge.other_file)
        is_other_empty = not is_listed(shelf, shelf.history.parts(other.id)) and not decide.has_writing(shelf, other)
        is_keep_empty = not paper.by_hand and not is_listed(shelf, [paper.id])
        if is_other_empty or (is_keep_empty and decide.without_merge(paper.edits, merge) == NO_EDITS):
            others.append(decide.unmerge(shelf, merge))
    return others
