"""Which entries of a paper no longer belong together, once a dump has gone or a library has been corrected."""

from collections.abc import Collection, Mapping, Sequence

from site_builder.ingest.match.cluster import Comparer, Groups, join_matches
from site_builder.ingest.match.evidence import SAME_FROM
from site_builder.ingest.match.keys import candidate_pairs
from site_builder.ingest.papers import decide
from site_builder.ingest.papers.shelf import OpenPaper, Shelf
from site_builder.model.dump import Entry, Ref
from site_builder.model.fields import Facts


def held_only_by(shelf: Shelf, paper: OpenPaper, dump_ids: Collection[str]) -> list[Entry]:
    """The entries that nothing but those dumps' entries ties to the paper's first."""
    entries = [entry for entry in shelf.entries(paper) if not shelf.history.dump(entry.dump).lookup]
    staying = [entry for entry in entries if entry.dump not in dump_ids]
    if len(staying) < 2 or shelf.history.merges_into(paper.id):
        return []
    with_them, without = (_tied_to(shelf, staying[0], among) for among in (entries, staying))
    return [entry for entry in staying if entry.ref in with_them - without]


def undo_groundless_merges(shelf: Shelf, dump_ids: Collection[str]) -> list[OpenPaper]:
    """Those that these dumps brought about, if the two no longer match. Returns the papers that are back."""
    back = []
    for merge in reversed(shelf.history.decisions()):
        keep = shelf.open(merge.keep) if merge.because in dump_ids else None
        if keep and keep.is_published:
            entries, others = shelf.entries(keep), set(shelf.history.refs_of(merge.other))
            own = [entry for entry in entries if entry.ref not in others]
            if 0 < len(own) < len(entries) and others.isdisjoint(_tied_to(shelf, own[0], entries)):
                back.append(decide.unmerge(shelf, merge))
    return back


def grown_apart(shelf: Shelf, dump_id: str, before: Mapping[OpenPaper, Facts]) -> list[Entry]:
    """Two records of a library were one paper. Returns those that have since been made into another."""
    loose = []
    for paper, facts in before.items():
        own = [ref for ref in shelf.history.refs_at(paper.id) if ref[0] == dump_id]
        if len(own) > 1:
            records = shelf.entries_at(own)
            staying = max(records, key=lambda entry: (entry.facts == facts, entry.facts.title == facts.title))
            tied = _tied_to(shelf, staying, shelf.entries(paper))
            loose += [entry for entry in records if entry.ref not in tied]
    return loose


def _tied_to(shelf: Shelf, first: Entry, entries: Sequence[Entry]) -> set[Ref]:
    facts = [entry.facts for entry in entries]
    comparer, groups = Comparer(facts), Groups(len(facts))
    matches = comparer.matches(candidate_pairs(shelf.index.keys(facts)), SAME_FROM)
    join_matches(comparer, matches, groups, lambda *_: False)
    return {entries[number].ref for number in groups.of(entries.index(first))}
