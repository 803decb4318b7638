"""Joining two versions of an owner's edits that grew from one base, as git joins two versions of a file."""

from collections.abc import Callable, Collection, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from site_builder.model import drafts
from site_builder.store.papers import paper_file
from site_builder.store.papers.edit_pieces import as_comment, paragraphs, pieces_of, without
from site_builder.store.papers.edits import NO_EDITS, Edits, edits_in, replace_edits, without_empty
from site_builder.store.papers.identity import parse_paper
from site_builder.text.markdown import signed

NOTES = "notes"
_ABSENT = object()


class Joined(NamedTuple):
    edits: Edits
    clashes: list[str]  # Both sides changed these keys, or the NOTES, in different ways. There `ours` stands.


def join(base: Edits, ours: Edits, theirs: Edits) -> Joined:
    """Join two versions of a base. A value that one side deleted and the other changed stays.

    Where one side picked the paper and the other skipped it, the pick stands.
    """
    values, clashes = {}, []
    for key in {**ours.values, **theirs.values}:
        old, one, other = (edits.values.get(key, _ABSENT) for edits in (base, ours, theirs))
        value = other if one == old or (one is _ABSENT and other != old) else one
        if other not in (old, value, _ABSENT):
            if key == paper_file.VERDICT and isinstance(value, bool) and isinstance(other, bool):
                value = True
            else:
                clashes.append(key)
        if value is not _ABSENT:
            values[key] = value
    notes = _join_text(base.notes, ours.notes, theirs.notes)
    if notes is None:
        clashes.append(NOTES)
    added = _join_lists(base.added, ours.added, theirs.added)
    removed = _join_lists(base.removed, ours.removed, theirs.removed)
    return Joined(Edits(values, added, removed, ours.notes if notes is None else notes), clashes)


def keep_both(ours: Edits, theirs: Edits, their_name: str, is_taken: Callable[[str], bool] = lambda _: False) -> Edits:
    """Keep all of two sets of edits. A value of theirs for which there is no place becomes a comment or a note."""
    free = {key: value for key, value in theirs.values.items() if not is_taken(key)}
    held_back = {key: value for key, value in drafts.marks_in(free).items() if key not in drafts.marks_in(ours.values)}
    ours = ours._replace(values={**ours.values, **held_back})  # Or `draft: false` would publish their notes.
    edits, _ = join(NO_EDITS, ours, theirs._replace(values=free))
    for key, value in theirs.values.items():
        if edits.values.get(key, _ABSENT) == value or value in ("", (), None):
            continue
        if key == "abstract":
            edits, _ = join(NO_EDITS, edits, Edits(notes=value))
        else:
            edits = edits.adding("comments", [as_comment(key, value, their_name)])
    return edits


def join_files(text: str, other_text: str, path: str) -> str:
    """Return a paper's file with the owner's edits from another file of the same paper."""
    paper, other = parse_paper(text, path), parse_paper(other_text, path)
    if paper.record and not other.record:  # It is from before there were records.
        other = other._replace(record=paper.record)
    ours = edits_in(paper)
    joined = keep_both(ours, without(edits_in(other), pieces_of(ours)), "A copy")
    return paper_file.render(replace_edits(paper, joined), (paper, text))


def file_without(text: str, path: str, pieces: Collection[str]) -> str:
    """Return a paper's file without these pieces of the owner's edits."""
    paper = parse_paper(text, path)
    return paper_file.render(replace_edits(paper, without(edits_in(paper), pieces)), (paper, text))


def _join_lists(*versions: Mapping[str, tuple[Any, ...]]) -> dict[str, tuple[Any, ...]]:
    """An item stays unless the base had it and one side took it out."""
    joined = {}
    for name in dict.fromkeys(name for lists in versions for name in lists):
        old, one, other = (dict.fromkeys(lists.get(name, ())) for lists in versions)
        joined[name] = tuple(item for item in one | other if item not in old or (item in one and item in other))
    return without_empty(joined)


class _Change(NamedTuple):
    """The paragraphs of the base from `start` up to `end` become `new`."""

    start: int
    end: int
    new: Sequence[str]


def _changes(old: list[str], new: list[str]) -> list[_Change]:
    """What is added behind a changed paragraph is a change of its own."""
    changes = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            middle = min(new_end, new_start + end - start)
            if start < end:
                changes.append(_Change(start, end, new[new_start:middle]))
            if middle < new_end:
                changes.append(_Change(end, end, new[middle:new_end]))
    return changes


def _join_text(base: str, ours: str, theirs: str) -> str | None:
    """Join by whole paragraphs, so that no word is cut out of one. Return None if both changed the same one."""
    old = paragraphs(base)
    changes = [*_changes(old, paragraphs(ours)), *_changes(old, paragraphs(theirs))]
    joined: list[str] = []
    last = _Change(0, 0, [])
    ends = signed.missing_ends(base)  # What one side wrote within an open comment stays before the other's end of it.
    for change in sorted(changes, key=lambda change: (change.start, change.end, change.new[: len(ends)] == ends)):
        is_same_place = (change.start, change.end) == (last.start, last.end)
        if change == last:
            continue
        if is_same_place and change.start == change.end:
            more = _beyond(last.new, change.new)
            if more and change.start == len(old) and not ends:
                joined += signed.missing_ends("\n\n".join(joined))
            joined += more
        elif is_same_place and (grown := _grown_twice(old[change.start : change.end], last.new, change.new)):
            joined[-1] = grown
        elif change.start < last.end:
            return None
        else:
            joined += [*old[last.end : change.start], *change.new]
        last = change
    return "\n\n".join([*joined, *old[last.end :]])


def _beyond(first: Sequence[str], second: Sequence[str]) -> Sequence[str]:
    """Return what is left to add of a second new passage in the same place."""
    first_text, second_text = "\n\n".join(first), "\n\n".join(second)
    if f"\n\n{second_text}\n\n" in f"\n\n{first_text}\n\n":
        return []
    shared = 0
    while shared < min(len(first), len(second)) and first[shared] == second[shared]:
        shared += 1
    notes = set(filter(signed.is_signed, first))
    return [paragraph for paragraph in second[shared:] if paragraph not in notes]


def _grown_twice(old: Sequence[str], one: Sequence[str], other: Sequence[str]) -> str:
    """Join a paragraph, such as a list, to whose end both have added lines. Return "" for any other change."""
    if len(old) == len(one) == len(other) == 1 and all(new[0].startswith(f"{old[0]}\n") for new in (one, other)):
        return one[0] + other[0].removeprefix(old[0])
    return ""
