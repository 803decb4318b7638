"""What becomes of papers when entries are taken away or replaced: some part in two, and some are removed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from site_builder.library.decisions.merge import Merge
from site_builder.library.match.cluster import Comparer, Groups, join_matches
from site_builder.library.match.evidence import SAME_FROM
from site_builder.library.match.keys import candidate_pairs
from site_builder.library.placing import Placed, place
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.model.dump import Entry, Ref
from site_builder.model.fields import Facts
from site_builder.model.paper import Paper
from site_builder.store.history.homes import History
from site_builder.store.papers.edits import own_keys_from_dumps
from site_builder.store.writing import editions


@dataclass
class Losses:
    """The slugs of the papers whose entries were taken away or replaced, by what became of them."""

    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # They have no entry left, but the owner wrote on them.
    changed: list[str] = field(default_factory=list)


def facts_now(shelf: Shelf, papers: Iterable[OpenPaper]) -> dict[OpenPaper, Facts]:
    """Return the facts of the papers that have a file, to compare with after a change."""
    return {paper: _with_own_keys(shelf.says(paper)) for paper in papers if paper.path}


def changed_since(shelf: Shelf, before: Mapping[OpenPaper, Facts]) -> list[str]:
    return [paper.slug for paper, facts in before.items() if paper.path and _with_own_keys(shelf.says(paper)) != facts]


def _with_own_keys(paper: Paper) -> Facts:
    return paper.facts._replace(extra=tuple(sorted(own_keys_from_dumps(paper).items())))


def is_listed(shelf: Shelf, homes: Iterable[str]) -> bool:
    """Whether a dump has an entry at one of these homes. What `enrich` looked up does not count."""
    dumps = (shelf.history.dump(dump_id) for home in homes for dump_id, _ in shelf.history.refs_at(home))
    return any(not dump.lookup and not dump.replaced for dump in dumps)


def remove_unlisted(shelf: Shelf, papers: Iterable[OpenPaper]) -> Losses:
    """Remove those of these papers that no dump has any more, unless the owner wrote on them."""
    losses, gone = Losses(), set[str]()
    named = cache(partial(editions.slugs_named, shelf.content))  # It reads every file, so only when needed.
    for paper in dict.fromkeys(papers):
        parts = shelf.history.parts(paper.id)
        if is_listed(shelf, parts) or shelf.history.merge_of(paper.id):
            continue
        slugs = (paper.slug, *parts, *paper.edits.added.get("aliases", ()))
        if paper.path and (shelf.has_owners_work(paper) or not named().isdisjoint(slugs)):
            losses.kept += [paper.slug] if paper.is_published else []
            continue
        losses.removed += [paper.slug] if paper.path else []
        shelf.history.rehome(dict.fromkeys(shelf.history.refs_of(paper.id), ""))
        paper.path = ""
        gone.update(parts)
    _take_out_of_decisions(shelf.history, gone)
    return losses


def _take_out_of_decisions(history: History, gone: set[str]) -> None:
    """Take removed papers out of all decisions. One that is left with a single paper goes, and its entries stay put."""
    for decision in history.decisions():
        left = tuple(id for id in decision.papers if id not in gone)
        if left == decision.papers:
            continue
        if len(left) > 1:
            history.amend(decision._replace(papers=left))
        else:
            homes = {ref: history.home(ref) for ref, _ in decision.moved_entries() if history.has(ref)}
            history.withdraw(decision.path)
            history.rehome(homes)


def held_only_by(shelf: Shelf, paper: OpenPaper, dump_ids: Collection[str]) -> list[Entry]:
    """Return the paper's entries that nothing but the entries of these dumps ties to its first one."""
    entries = [entry for entry in shelf.entries(paper) if not shelf.history.dump(entry.dump).lookup]
    staying = [entry for entry in entries if entry.dump not in dump_ids]
    if len(staying) < 2 or shelf.history.merges_into(paper.id):
        return []
    with_them, without = (_tied_to(shelf, staying[0], among) for among in (entries, staying))
    return [entry for entry in staying if entry.ref in with_them - without]


def undo_groundless_merges(shelf: Shelf, dump_ids: Collection[str]) -> list[OpenPaper]:
    """Undo the merges that these dumps caused, if the two no longer match. Return the papers that are back."""
    back = []
    for merge in Merge.latest_first(shelf):
        keep = shelf.open(merge.keep) if merge.because in dump_ids else None
        if keep and keep.is_published:
            entries, others = shelf.entries(keep), set(shelf.history.refs_of(merge.other))
            own = [entry for entry in entries if entry.ref not in others]
            if 0 < len(own) < len(entries) and others.isdisjoint(_tied_to(shelf, own[0], entries)):
                back.append(merge.unmerge(shelf))
    return back


def place_those_grown_apart(shelf: Shelf, dump_id: str, before: Mapping[OpenPaper, Facts]) -> Placed:
    """Place anew those entries of a dump that shared a paper, and have since been corrected into another."""
    loose = []
    for paper, facts in before.items():
        own = [ref for ref in shelf.history.refs_at(paper.id) if ref[0] == dump_id]
        if len(own) > 1:
            entries = shelf.entries_at(own)
            staying = max(entries, key=lambda entry: (entry.facts == facts, entry.facts.title == facts.title))
            tied = _tied_to(shelf, staying, shelf.entries(paper))
            loose += [entry for entry in entries if entry.ref not in tied]
    shelf.history.rehome({entry.ref: "" for entry in loose})
    return place(shelf, loose, {}) if loose else Placed()


def _tied_to(shelf: Shelf, first: Entry, entries: Sequence[Entry]) -> set[Ref]:
    """Return the entries that a chain of matches leads to from the first."""
    facts = [entry.facts for entry in entries]
    comparer, groups = Comparer(facts, entries), Groups(len(facts))
    matches = comparer.matches(candidate_pairs(shelf.index.keys(facts)), SAME_FROM)
    join_matches(comparer, matches, groups, lambda *_: False)
    return {entries[number].ref for number in groups.of(entries.index(first))}
