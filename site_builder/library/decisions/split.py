"""`papershelf split`: a paper becomes the papers that were merged into it, or else one paper for each entry."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from site_builder.errors import refusal
from site_builder.library.combine import combine
from site_builder.library.decisions import Decision
from site_builder.library.decisions.merge import Merge
from site_builder.library.match.profile import title_key
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.model import drafts
from site_builder.model.dump import Entry
from site_builder.store.history import decision_files
from site_builder.store.papers.edits import Edits
from site_builder.text.slugs import slugify


@dataclass(frozen=True, kw_only=True)
class Split(Decision):
    KIND = "split"
    KEEPS_APART = True

    title: str = ""  # If the owner had chosen a title by merging, undoing the split is the owner's merge again.
    entries: tuple[str, ...] = ()  # These left the first paper. Each is written as "dump:position paper".
    were_merged: bool = False

    @classmethod
    def apply(cls, shelf: Shelf, paper: OpenPaper) -> list[OpenPaper]:
        """Return the paper and those that were split off it."""
        by_merges = bool(shelf.history.merges_into(paper.id))
        split = cls._undo_merges(shelf, paper) if by_merges else cls._move_entries(shelf, paper)
        split.record(shelf)
        return list(map(shelf.open, split.papers))

    @classmethod
    def _undo_merges(cls, shelf: Shelf, paper: OpenPaper) -> "Split":
        others, title = [], ""
        while merges := Merge.into(shelf, paper.id):
            others.append(merges[-1].unmerge(shelf).id)
            title = title or merges[-1].title
        return cls(papers=(paper.id, *others), title=title, were_merged=True)

    @classmethod
    def _move_entries(cls, shelf: Shelf, paper: OpenPaper) -> "Split":
        others, moved = [], []
        for group in _groups_to_split_off(shelf, paper):
            other = shelf.new_paper(slugify(combine(group).title), group[0].ref)
            other.edits = Edits(drafts.marks_in(paper.edits.values))  # The parts of a draft are drafts too.
            others.append(other.id)
            moved += [decision_files.moved_entry(entry.ref, other.id) for entry in group]
        return cls(papers=(paper.id, *others), entries=tuple(moved))

    def undo(self, shelf: Shelf) -> str:
        """A paper that the owner has not touched just goes. Any other is merged, so that nothing of it is lost."""
        keep, *others = papers = [shelf.open(id) for id in self.papers]
        for paper in papers:
            if paper.is_dropped or shelf.history.merge_of(paper.id):
                remedy = f"Run `papershelf undo {paper.slug}` first."
                raise refusal(
                    f"`{paper.slug}` has been dropped or merged since the split", remedy, decision_files.FOLDER
                )
        if not keep.path:
            shelf.give_file(keep)
        title = shelf.says(keep).facts.title if self.title else ""
        to_merge = {other for other in others if self._must_be_merged(shelf, other)}
        homes = {ref: other.id for other in others if other in to_merge for ref in shelf.history.refs_at(other.id)}
        self.withdraw(shelf)
        for other in reversed(others):
            if other not in to_merge:
                homes |= dict.fromkeys(shelf.history.refs_at(other.id), keep.id)
                other.path = ""
        shelf.history.rehome(homes)
        for other in reversed(others):
            if other in to_merge:
                Merge.apply(shelf, keep, other, title)
        return f"Joined {len(papers)} papers into {keep.slug} again."

    def _must_be_merged(self, shelf: Shelf, other: OpenPaper) -> bool:
        if not other.path:
            return False
        return self.were_merged or bool(shelf.history.merges_into(other.id)) or shelf.has_owners_work(other)


def _groups_to_split_off(shelf: Shelf, paper: OpenPaper) -> Sequence[list[Entry]]:
    """Entries that say the same stay together, unless all do. The entry that gave the paper its URL keeps it."""
    entries = shelf.entries(paper)
    if len(entries) < 2:
        raise refusal(f"`{paper.slug}` comes from one entry, so there is nothing to split", "Name a merged paper.")
    by_facts: defaultdict[tuple[object, ...], list[Entry]] = defaultdict(list)
    for entry in entries:
        facts = entry.facts
        by_facts[facts.title, facts.abstract, facts.authors, facts.venue, *facts.identifiers().items()].append(entry)
    groups = list(by_facts.values()) if len(by_facts) > 1 else [[entry] for entry in entries]
    title = title_key(shelf.says(paper).facts.title)

    def fits(group: list[Entry]) -> tuple[bool, bool]:
        return slugify(group[0].facts.title) == paper.id, title_key(group[0].facts.title) == title

    staying = max(groups, key=fits)
    return [group for group in groups if group is not staying]
