"""The owner's decisions: merge, split, drop, keep apart, and undoing each.

None of them changes an entry, and none takes back more than it gave: a later edit always stays.
"""

from collections import defaultdict
from collections.abc import Sequence

from site_builder.ingest.combine import combine
from site_builder.ingest.match.profile import title_key
from site_builder.ingest.papers.shelf import OpenPaper, Shelf
from site_builder.model.dump import Entry
from site_builder.model.errors import refusal
from site_builder.model.fields import IDENTIFIERS
from site_builder.model.paper import Paper
from site_builder.store import decisions, paper_file
from site_builder.store.decisions import DISTINCT, DROP, MERGE, SPLIT, Decision
from site_builder.store.edits import NO_EDITS, Edits, edits_in, replace_edits
from site_builder.store.identity import is_same_paper
from site_builder.store.site import DROPPED, PAPERS
from site_builder.store.three_way import join, join_files, keep_both
from site_builder.text.slugs import slug_in, slugify

_GIVEN_BY_THE_KEPT = ("title", "abstract", *IDENTIFIERS)


def merge(shelf: Shelf, keep: OpenPaper, other: OpenPaper, title: str = "", because: str = "") -> None:
    """`title` is the one that the owner chooses by merging. A merge that a dump brings about is `because` of it."""
    kept_before, other_before = shelf.text(keep), shelf.text(other)
    _bring_over(shelf, keep, other, is_by_owner=bool(title))
    decision = Decision(MERGE, shelf.history.next_time(), (keep.id, other.id), title, because, other.path, other_before)
    decision = decision._replace(kept_before=kept_before, kept_after=shelf.text(keep))
    shelf.history.record(decision)
    other.path = ""


def _bring_over(shelf: Shelf, keep: OpenPaper, other: OpenPaper, is_by_owner: bool) -> None:
    """All that the owner wrote in the other file. Where the kept paper has its own value, that stands."""
    kept, lost = shelf.says(keep), shelf.says(other)
    known = kept.facts.known()
    values = {key: value for key, value in other.edits.values.items() if value or key not in known}
    removed = {name: marks for name, marks in other.edits.removed.items() if name not in known}
    first_slug = [] if other.id == lost.slug or shelf.with_slug(other.id) else [other.id]  # Before it was renamed.
    theirs = other.edits._replace(values=values, removed=removed).adding("aliases", [lost.slug, *first_slug])
    standing = [name for name in _GIVEN_BY_THE_KEPT if name in known] if is_by_owner else []
    if "title" in values and (standing or "title" in keep.edits.values):
        is_same = title_key(values["title"]) == title_key(kept.facts.title)
        theirs = theirs.adding("former_titles", [] if is_same else [values["title"]])
    for name in standing:
        if values.get(name) == known[name]:
            del values[name]
    keep.edits = keep_both(keep.edits, theirs, lost.slug, lambda key: key in standing)


def merge_by_owner(shelf: Shelf, keep: OpenPaper, other: OpenPaper) -> None:
    if keep is other:
        raise refusal("A paper cannot be merged with itself", "Name two different papers.")
    facts = shelf.says(keep).facts
    merge(shelf, keep, other, "" if facts.waiting else facts.title)


def merge_again(shelf: Shelf, other: OpenPaper) -> OpenPaper:
    """Git has brought back the file of a paper that was merged, perhaps with more in it. Returns the whole paper."""
    decision, keep = shelf.history.merge_of(other.id), shelf.open(shelf.history.whole(other.id))
    assert decision and other.source
    if not keep.path:  # Its file was deleted, so there is nothing to be a part of.
        shelf.history.withdraw(decision)
        return other
    found, text = other.source
    if not is_same_paper(found, _parsed(decision.other_before, decision)):
        cause = f"This name is that of a paper which was merged into `{keep.slug}`, and its URL leads there"
        raise refusal(cause, "Rename the file.", other.path, 1)
    edits_before = keep.edits
    _bring_over(shelf, keep, other, decision.is_by_owner)
    after = _parsed(decision.kept_after, decision)  # Undoing the merge must take back what came just now too.
    with_more = replace_edits(after, join(edits_before, edits_in(after), keep.edits).edits)
    amended = decision._replace(
        other_before=join_files(decision.other_before, text, other.path),
        kept_after=paper_file.render(with_more, (after, decision.kept_after)),
    )
    shelf.history.amend(decision, amended)
    other.path = ""
    return keep


def _parsed(text: str, decision: Decision) -> Paper:
    return paper_file.parse(text, decision.keep, decisions.FOLDER, [])


def withdraw_void_merges(shelf: Shelf) -> None:
    """Of two git branches' merges that cannot both hold, the earlier does."""
    for decision in shelf.history.void_merges():
        keep = shelf.open(decision.keep)
        if keep.path and shelf.history.whole(decision.other) != shelf.history.whole(keep.id):
            keep.edits = without_merge(keep.edits, decision)
        shelf.history.withdraw(decision)
        if shelf.history.merge_of(decision.other) and not shelf.has_file(decision.other):  # It may hold later edits.
            shelf.open(decision.other).read(decision.other_before, decision.other_file)


def without_merge(edits: Edits, decision: Decision) -> Edits:
    """Without what a merge brought, as far as that is still as it was brought."""
    before, after = (edits_in(_parsed(text, decision)) for text in (decision.kept_before, decision.kept_after))
    return join(after, edits, before).edits


def unmerge(shelf: Shelf, decision: Decision) -> OpenPaper:
    """Returns the paper that had been merged away."""
    keep, other = shelf.open(decision.keep), shelf.open(decision.other)
    if later := shelf.history.merge_of(keep.id):
        remedy = f"Run `papershelf undo {later.other_slug}` first."
        raise refusal(f"`{later.other_slug}` has since been merged into another paper", remedy, decisions.FOLDER)
    keep.edits = without_merge(keep.edits, decision)
    shelf.history.withdraw(decision)
    other.read(decision.other_before, decision.other_file)
    return other


def split(shelf: Shelf, paper: OpenPaper) -> list[OpenPaper]:
    """Back into the papers that were merged into it, or else into its records."""
    decision = Decision(SPLIT, shelf.history.next_time(), (paper.id,))
    if merges := shelf.history.merges_into(paper.id):
        pieces = [unmerge(shelf, merge) for merge in reversed(merges)]
        title = next((merge.title for merge in reversed(merges) if merge.title), "")
        decision = decision._replace(title=title, were_merged=True)
    else:
        groups = _groups_to_split_off(shelf, paper)
        pieces = [shelf.new_paper(slugify(combine(group).title), group[0].ref) for group in groups]
        moved = (
            decisions.moved_entry(entry.ref, piece.id)
            for piece, group in zip(pieces, groups, strict=True)
            for entry in group
        )
        decision = decision._replace(entries=tuple(moved))
    shelf.history.record(decision._replace(papers=(paper.id, *(piece.id for piece in pieces))))
    return [paper, *pieces]


def _groups_to_split_off(shelf: Shelf, paper: OpenPaper) -> Sequence[list[Entry]]:
    """Entries that say the same stay together, unless all do. The record that gave the paper its URL keeps it."""
    entries = shelf.entries(paper)
    if len(entries) < 2:
        raise refusal(f"`{paper.slug}` comes from one record, so there is nothing to split", "Name a merged paper.")
    by_record: defaultdict[tuple[object, ...], list[Entry]] = defaultdict(list)
    for entry in entries:
        facts = entry.facts
        by_record[facts.title, facts.abstract, facts.authors, facts.venue, *facts.identifiers().items()].append(entry)
    groups = list(by_record.values()) if len(by_record) > 1 else [[entry] for entry in entries]
    title = title_key(shelf.says(paper).facts.title)

    def fits(group: list[Entry]) -> tuple[bool, bool]:
        return slugify(group[0].facts.title) == paper.id, title_key(group[0].facts.title) == title

    staying = max(groups, key=fits)
    return [group for group in groups if group is not staying]


def _unsplit(shelf: Shelf, decision: Decision) -> OpenPaper:
    """A piece that the owner has not touched just goes. Any other is merged, so that nothing of it is lost."""
    keep, *pieces = papers = [shelf.open(id) for id in decision.papers]
    for paper in papers:
        if paper.is_dropped or shelf.history.merge_of(paper.id):
            remedy = f"Run `papershelf undo {paper.slug}` first."
            raise refusal(f"`{paper.slug}` has been dropped or merged since the split", remedy, decisions.FOLDER)
    if not keep.path:
        shelf.give_file(keep)
    title = shelf.says(keep).facts.title if decision.is_by_owner else ""
    untouched = {piece for piece in pieces if _can_simply_go(shelf, piece, decision)}
    homes = {ref: piece.id for piece in pieces if piece not in untouched for ref in shelf.history.refs_at(piece.id)}
    shelf.history.withdraw(decision)
    for piece in reversed(pieces):
        if piece in untouched:
            homes |= dict.fromkeys(shelf.history.refs_at(piece.id), keep.id)
            piece.path = ""
    shelf.history.rehome(homes)
    for piece in reversed(pieces):
        if piece.path:
            merge(shelf, keep, piece, title)
    return keep


def _can_simply_go(shelf: Shelf, piece: OpenPaper, split: Decision) -> bool:
    if not piece.path:
        return True
    return not (split.were_merged or shelf.history.merges_into(piece.id) or has_writing(shelf, piece))


def has_writing(shelf: Shelf, paper: OpenPaper) -> bool:
    """Whether anything in its file, or that file's name or place, is the owner's. The aliases from merges are not."""
    merges = (merge for part in shelf.history.parts(paper.id) for merge in shelf.history.merges_into(part))
    added, values = dict(paper.edits.added), dict(paper.edits.values)
    own_aliases = set(added.pop("aliases", ())) - {slug for merge in merges for slug in (merge.other_slug, merge.other)}
    values.pop("added", None)  # A restored backup gives each paper this day, which says nothing without the paper.
    is_moved = paper.slug != paper.id or paper.is_dropped
    is_edited = paper.edits._replace(added=added, values=values) != NO_EDITS
    return is_edited or bool(own_aliases) or paper.by_hand or is_moved


def keep_apart(shelf: Shelf, first: OpenPaper, second: OpenPaper) -> None:
    if first is second:
        raise refusal("That is one paper", "Name two different papers.")
    if not shelf.history.are_apart([first.id], [second.id]):
        shelf.history.record(Decision(DISTINCT, shelf.history.next_time(), (first.id, second.id)))


def drop(shelf: Shelf, names: Sequence[str]) -> None:
    """Several at once are one decision, so that one `undo` brings them back."""
    papers = list(dict.fromkeys(shelf.named(name) for name in names if slug_in(name) not in shelf.dropped_again))
    for paper in papers:
        paper.path = paper.path.replace(PAPERS, DROPPED, 1)
    if len(papers) > 1:
        shelf.history.record(Decision(DROP, shelf.history.next_time(), tuple(paper.id for paper in papers)))


def _bring_back(shelf: Shelf, paper: OpenPaper, only: bool) -> str:
    drops = [found for found in shelf.history.decisions() if found.decision == DROP and paper.id in found.papers]
    papers = [paper] if only or not drops else [one for one in map(shelf.open, drops[-1].papers) if one.is_dropped]
    for one in papers:
        one.path = one.path.replace(DROPPED, PAPERS, 1)
    for decision in drops:
        left = tuple(id for id in decision.papers if shelf.open(id).is_dropped)
        if len(left) > 1:
            shelf.history.amend(decision, decision._replace(papers=left))
        else:
            shelf.history.withdraw(decision)
    return f"Brought back {paper.slug}." if len(papers) == 1 else f"Brought back {len(papers):,} papers."


def undo(shelf: Shelf, name: str, only: bool) -> str:
    """Reverse the latest decision about a paper. Returns what was done, in words."""
    slug = slug_in(name)
    if dropped := shelf.with_slug(slug, DROPPED):
        return _bring_back(shelf, dropped, only)
    published = shelf.with_slug(slug)
    id = published.id if published else slug
    undoable = (found for found in shelf.history.decisions() if found.decision != DROP)
    about_it = [found for found in undoable if id in found.papers or slug == found.other_slug]
    if not about_it:
        remedy = "Give the slug of a merged, split or dropped paper."
        raise refusal(f"No decision about `{slug[:200]}` is on record", remedy, decisions.FOLDER)
    decision = about_it[-1]
    if decision.decision == MERGE:
        return f"Parted {unmerge(shelf, decision).slug} from {shelf.open(decision.keep).slug} again."
    if decision.decision == SPLIT:
        return f"Joined {len(decision.papers)} papers into {_unsplit(shelf, decision).slug} again."
    shelf.history.withdraw(decision)
    return f"{' and '.join(shelf.open(id).slug for id in decision.papers)} may be matched again."
