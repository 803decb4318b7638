"""`papershelf merge`, or a dump that shows two papers to be one: the other paper becomes a part of the kept one."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

from site_builder.errors import refusal
from site_builder.library.decisions import Decision
from site_builder.library.match.profile import title_key
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.model.fields import EXTRA, IDENTIFIERS
from site_builder.model.paper import Paper
from site_builder.store.history import decision_files
from site_builder.store.papers import paper_file, record
from site_builder.store.papers.edit_pieces import deleted, paragraphs, pieces_of, without
from site_builder.store.papers.edits import NO_EDITS, Edits, edits_in, replace_edits, without_empty
from site_builder.store.papers.identity import is_same_paper
from site_builder.store.papers.join_edits import file_without, join, join_files, keep_both

FILE_COPIES = ("other_before", "kept_before", "kept_after")
"""These fields of a merge hold the text of a paper's file."""

_CHOSEN_BY_THE_OWNER = ("title", "abstract", *IDENTIFIERS)


@dataclass(frozen=True, kw_only=True)
class Merge(Decision):
    KIND = decision_files.MERGE

    title: str = ""  # If the owner merged, the kept paper's title, abstract and identifiers stand against the other's.
    because: str = ""  # Otherwise, this is the id of the dump that showed the two to be one.
    other_file: str = ""
    other_before: str = ""
    kept_before: str = ""
    kept_after: str = ""

    @property
    def keep(self) -> str:
        return self.papers[0]

    @property
    def other(self) -> str:
        return self.papers[-1]

    @classmethod
    def into(cls, shelf: Shelf, keep: str) -> list[Self]:
        """Return the merges into this paper, the earliest first."""
        return list(map(cls.from_file, shelf.history.merges_into(keep)))

    @classmethod
    def apply(cls, shelf: Shelf, keep: OpenPaper, other: OpenPaper, title: str = "", because: str = "") -> None:
        if keep is other:
            raise refusal("A paper cannot be merged with itself", "Name two different papers.")
        kept_before, other_before = shelf.text(keep), shelf.text(other)
        _bring_over(shelf, keep, other, other.edits, is_by_owner=bool(title))
        cls(
            papers=(keep.id, other.id),
            title=title,
            because=because,
            other_file=other.path,
            other_before=other_before,
            kept_before=kept_before,
            kept_after=shelf.text(keep),
        ).record(shelf)
        other.path = ""

    def undo(self, shelf: Shelf) -> str:
        return f"Parted {self.unmerge(shelf).slug} from {shelf.open(self.keep).slug} again."

    def unmerge(self, shelf: Shelf) -> OpenPaper:
        """Give the other paper its file back, and return it."""
        keep, other = shelf.open(self.keep), shelf.open(self.other)
        if later := shelf.history.merge_of(keep.id):
            remedy = f"Run `papershelf undo {later.other_slug}` first."
            raise refusal(
                f"`{later.other_slug}` has since been merged into another paper", remedy, decision_files.FOLDER
            )
        other.read(self._other_text(keep), self.other_file)
        self._take_edits_back(shelf, keep)
        self.withdraw(shelf)
        return other

    def edits_without_it(self, edits: Edits) -> Edits:
        """Return the kept paper's edits without those that this merge brought and the owner has left unchanged."""
        before, after = self._edits_in(self.kept_before), self._edits_in(self.kept_after)
        brought = Counter(paragraphs(after.notes)) - Counter(paragraphs(before.notes))
        staying = []
        for paragraph in reversed(paragraphs(edits.notes)):
            brought[paragraph] -= 1
            if brought[paragraph] < 0:
                staying.append(paragraph)
        return join(after, edits, before).edits._replace(notes="\n\n".join(reversed(staying)))

    def _take_edits_back(self, shelf: Shelf, keep: OpenPaper) -> None:
        edits_before, keep.edits = keep.edits, self.edits_without_it(keep.edits)
        taken = pieces_of(edits_before) - pieces_of(keep.edits)
        # Another merged paper may have had the same piece, and must not take its going for the owner's deletion.
        for merge in self.into(shelf, keep.id):
            if merge.path != self.path and taken & pieces_of(merge._edits_in(merge.other_before)):
                before, after = (file_without(text, keep.path, taken) for text in (merge.kept_before, merge.kept_after))
                replace(merge, kept_before=before, kept_after=after).amend(shelf)

    def _other_text(self, keep: OpenPaper) -> str:
        """Return the other paper's file, without what the owner has since deleted from the merged one."""
        gone = deleted(self._edits_in(self.kept_after), keep.edits) if keep.path else set()
        return file_without(self.other_before, self.other_file, gone)

    def _parse(self, text: str) -> Paper:
        return paper_file.parse(text, self.keep, decision_files.FOLDER, [])

    def _edits_in(self, text: str) -> Edits:
        return edits_in(self._parse(text))

    # What git can do to a merge

    @classmethod
    def settle_after_git(cls, shelf: Shelf) -> None:
        """Withdraw the merges that contradict earlier ones, and apply again those whose other file has come back."""
        for void in shelf.history.void_merges():
            cls.from_file(void)._give_way(shelf)
        for file in shelf.history.decisions():
            if shelf.history.merge_of(file.other) == file and shelf.has_file(file.other):
                slug = shelf.open(file.other).slug
                whole = cls.from_file(file)._apply_again(shelf)
                shelf.notices.append(f"{slug} was merged, so its file went into {whole.path}.")

    def _give_way(self, shelf: Shelf) -> None:
        """Withdraw this merge, because an earlier one from another git branch holds instead."""
        keep = shelf.open(self.keep)
        other_text = self._other_text(keep)
        if keep.path and shelf.history.whole(self.other) != shelf.history.whole(keep.id):
            self._take_edits_back(shelf, keep)
        self.withdraw(shelf)
        if shelf.history.merge_of(self.other) and not shelf.has_file(self.other):  # This copy may hold later edits.
            shelf.open(self.other).read(other_text, self.other_file)

    def _apply_again(self, shelf: Shelf) -> OpenPaper:
        """Take in the other paper's file, which may have gained edits. Return the paper that has them now."""
        other, keep = shelf.open(self.other), shelf.open(shelf.history.whole(self.other))
        assert other.source
        if not keep.path:  # Its file was deleted, so there is nothing to be a part of.
            self.withdraw(shelf)
            return other
        found, text = other.source
        if not is_same_paper(found, self._parse(self.other_before)):
            cause = f"This name is that of a paper which was merged into `{keep.slug}`, and its URL leads there"
            raise refusal(cause, "Rename the file.", other.path, 1)
        edits_before, after = keep.edits, self._parse(self.kept_after)
        other_before = join_files(text, self._other_text(keep), other.path)
        not_yet_brought = without(other.edits, pieces_of(edits_in(after)) | pieces_of(edits_before))
        _bring_over(shelf, keep, other, not_yet_brought, is_by_owner=bool(self.title))
        # Undoing the merge must take back what came just now too.
        with_more = join(NO_EDITS, without(keep.edits, pieces_of(edits_before)), edits_in(after)).edits
        kept_after = paper_file.render(replace_edits(after, with_more), (after, self.kept_after))
        replace(self, other_before=other_before, kept_after=kept_after).amend(shelf)
        other.path = ""
        return keep


def _bring_over(shelf: Shelf, keep: OpenPaper, other: OpenPaper, edits: Edits, is_by_owner: bool) -> None:
    """Give the kept paper these edits of the other paper. Where it has a value of its own, that stands."""
    kept, lost = shelf.says(keep), shelf.says(other)
    known = kept.facts.known()
    values = {key: value for key, value in edits.values.items() if value or key not in known}
    removed = {name: marks for name, marks in edits.removed.items() if name not in known}
    if EXTRA in removed:
        removed[EXTRA] = tuple(one for one in removed[EXTRA] if one not in map(record.mark, kept.extra))
    slug_before_rename = [] if other.id == lost.slug or shelf.with_slug(other.id) else [other.id]
    theirs = edits._replace(values=values, removed=without_empty(removed)).adding(
        "aliases", [lost.slug, *slug_before_rename]
    )
    standing = [name for name in _CHOSEN_BY_THE_OWNER if name in known] if is_by_owner else []
    if "title" in values and (standing or "title" in keep.edits.values):
        is_same = title_key(values["title"]) == title_key(kept.facts.title)
        theirs = theirs.adding("former_titles", [] if is_same else [values["title"]])
    for name in standing:
        if values.get(name) == known[name]:
            del values[name]
    keep.edits = keep_both(keep.edits, theirs, lost.slug, lambda key: key in standing)
    if lost.is_draft != kept.is_draft:
        draft = lost if lost.is_draft else kept
        shelf.notices.append(f"{draft.slug} was a draft, so the merged paper is one. Remove its mark to publish it.")
