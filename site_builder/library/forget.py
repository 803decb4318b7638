"""Taking a dump off the shelf again, as if it had never been ingested."""

from collections.abc import Sequence
from pathlib import PurePath

from site_builder.errors import excerpt, refusal
from site_builder.library import year_proofs
from site_builder.library.decisions.merge import Merge
from site_builder.library.lost_entries import Losses, changed_since, facts_now, held_only_by, is_listed, remove_unlisted
from site_builder.library.placing import place
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.library.synced import are_versions
from site_builder.model.dump import Dump
from site_builder.store.history import receipts
from site_builder.store.papers.edits import NO_EDITS
from site_builder.text.clean import clean
from site_builder.text.slips import nearest

_DUMPS_NAMED = 10


def dumps_named(shelf: Shelf, name: str) -> list[Dump]:
    """Find a dump by its file's name or its id, with all its synced versions or all parts taken of its text."""
    dumps = shelf.history.dumps()
    file_name = clean(PurePath(name).name)
    by_id = [dump for dump in dumps if name in (dump.id, dump.id[:8], dump.slug)]
    by_name = [dump for dump in dumps if dump.name == name]
    found = by_id or by_name or [dump for dump in dumps if dump.name == file_name]
    current = [dump for dump in found if not dump.replaced] or found[-1:]
    if not current:
        meant = nearest(file_name, {dump.name for dump in dumps})
        remedy = f"Did you mean `{meant}`?" if meant else "Give the name that its file had when it was ingested."
        raise refusal(f"No dump is called {excerpt(name)}", remedy, receipts.FOLDER)
    texts = {dump.part_of or dump.id for dump in current}
    if len(texts) > 1:
        choices = "; ".join(_described(shelf, dump) for dump in current[::-1][:_DUMPS_NAMED])
        cause = f"{len(current)} dumps are called {excerpt(name)}"
        raise refusal(cause, f"Name one by its id. The latest come first: {choices}.", receipts.FOLDER)
    parts = (dump for dump in dumps if not texts.isdisjoint((dump.part_of or dump.id, dump.restored_from)))
    return list(dict.fromkeys((*parts, *(dump for dump in dumps if are_versions(dump, current[-1])), current[-1])))


def _described(shelf: Shelf, dump: Dump) -> str:
    return f"{dump.id[:8]} ({dump.day_added}, {len(shelf.history.refs_in(dump.id)):,} read)"


def forget(shelf: Shelf, dumps: Sequence[Dump]) -> Losses:
    """Make the papers what they would be without these dumps."""
    ids = {dump.id for dump in dumps}
    papers = list(dict.fromkeys(paper for id in sorted(ids) for paper in shelf.papers_in(id)))
    before = facts_now(shelf, papers)
    for merge in Merge.latest_first(shelf):
        if merge.because in ids and not shelf.history.merge_of(merge.keep) and shelf.open(merge.keep).is_published:
            papers.append(merge.unmerge(shelf))
    loose = [entry for paper in papers for entry in held_only_by(shelf, paper, ids)]
    for id in sorted(ids):
        shelf.history.remove(id)
        shelf.ledger.remove(id)
    shelf.history.rehome({entry.ref: "" for entry in loose})
    staying = {ref: shelf.history.home(ref) for paper in papers for ref in shelf.refs(paper)}
    place(shelf, [*shelf.entries_at(list(staying)), *loose], staying)
    for paper in list(papers):
        papers += _undo_merges_with_an_empty_side(shelf, paper)
    losses = remove_unlisted(shelf, papers)
    year_proofs.prove_years_again(shelf)
    losses.changed = changed_since(shelf, before)
    return losses


def _undo_merges_with_an_empty_side(shelf: Shelf, paper: OpenPaper) -> list[OpenPaper]:
    """Undo each merge of which one side has neither entries nor edits left. Return the papers that are back."""
    others = []
    for file in reversed(shelf.history.merges_into(paper.id) if paper.is_published else []):
        merge = Merge.from_file(
            shelf.history.decision_at(file.path) or file
        )  # Undoing a later one may have amended it.
        other = OpenPaper(merge.other)
        other.read(merge.other_before, merge.other_file)
        is_other_empty = not is_listed(shelf, shelf.history.parts(other.id)) and not shelf.has_owners_work(other)
        is_keep_empty = not paper.by_hand and not is_listed(shelf, [paper.id])
        if is_other_empty or (is_keep_empty and merge.edits_without_it(paper.edits) == NO_EDITS):
            others.append(merge.unmerge(shelf))
    return others
