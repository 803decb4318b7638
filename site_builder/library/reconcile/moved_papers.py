"""Settling what git cannot, because a paper or its text went to another file on one branch.

Git joins two versions of one file. It does not know that a merge moves notes to another paper, and it sees a rename
only if little else has changed.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from site_builder.errors import ShelfError
from site_builder.library.match.cluster import Groups
from site_builder.model.paper import Paper
from site_builder.runtime.decoding import decode
from site_builder.store.content import Content
from site_builder.store.git.branches import changed_papers, latest_branches, touched_since
from site_builder.store.git.conflicts import Versions
from site_builder.store.history.homes import History
from site_builder.store.papers import paper_file, record
from site_builder.store.papers.edit_pieces import pieces_of
from site_builder.store.papers.edits import edits_in
from site_builder.store.papers.identity import parse_paper
from site_builder.store.papers.join_edits import file_without, join_files
from site_builder.store.site import DROPPED, PAPERS, slug_of_paper_file
from site_builder.store.writing.editions import slugs_named


class _File(NamedTuple):
    """A paper's file as one of the three commits has it."""

    path: str
    paper: Paper
    text: str

    @property
    def identity(self) -> str:
        """A paper that was written by hand has no id, and is known by its title."""
        return record.id_of(self.paper.record) or self.paper.facts.title


class _Family(NamedTuple):
    """The files of papers that are one or once were, before the branches parted and on each of them."""

    base: list[_File]
    ours: list[_File]
    theirs: list[_File]

    def of_identity(self, identity: str) -> "_Family":
        return _Family._make([file for file in side if file.identity == identity] for side in self)


def settle_moved_papers(content: Content) -> None:
    branches = latest_branches(content.root)
    if not branches:
        return
    touched, removed = touched_since(content.root, branches), list[_File]()
    for family in _families(changed_papers(content.root, branches)):
        if any(file.path in touched for side in family for file in side):
            continue  # The owner has had the last word.
        _remove_what_was_deleted(content, family)
        for identity in sorted({file.identity for file in family.ours}):
            _join_renamed_files(content, family.of_identity(identity))
        removed += _removed_on_one_branch(content, family)
    _bring_back_linked_papers(content, removed)


def _families(changed: Mapping[str, Versions]) -> Iterator[_Family]:
    """Group the files that share an id, a slug or an alias."""
    files = list(_readable_files(changed))
    groups, first_named = Groups(len(files)), dict[str, int]()
    for number, (_, file) in enumerate(files):
        for name in (file.identity, *file.paper.slugs):
            groups.join(number, first_named.setdefault(name, number))
    for group in groups.all():
        if len(group) > 1:
            family = _Family([], [], [])
            for side, file in (files[number] for number in group):
                family[side].append(file)
            yield family


def _readable_files(changed: Mapping[str, Versions]) -> Iterator[tuple[int, _File]]:
    """Yield each version of each file, after the position of its commit among base, ours and theirs."""
    for path, versions in changed.items():
        for side, data in enumerate(versions):
            with suppress(ShelfError):  # An old commit may hold a broken file, which can no longer be mended.
                if text := decode(data or b"", path).text:
                    yield side, _File(path, parse_paper(text, path), text)


def _remove_what_was_deleted(content: Content, family: _Family) -> None:
    """Remove the pieces of edits that one branch deleted, wherever the other has put them."""
    if not family.ours or not family.theirs:  # One deleted the whole paper, and the other's work on it keeps it whole.
        return
    base, ours, theirs = ({file.path: pieces_of(edits_in(file.paper)) for file in side} for side in family)
    on_both = _union(ours.values()) & _union(theirs.values())
    gone = _union(base.values()) - on_both - _typed_anew(base, ours) - _typed_anew(base, theirs)
    for path in ours.keys() | theirs.keys():
        settled_by_git = base.get(path, set()) if path in ours and path in theirs else set()
        if (unwanted := gone - settled_by_git) and (text := content.text(path)):
            content.write_text(path, file_without(text, path, unwanted))


def _typed_anew(base: Mapping[str, set[str]], branch: Mapping[str, set[str]]) -> set[str]:
    """Return the pieces that a branch has both in their old file and in another, and so did not just move."""
    unmoved = _union(pieces & base.get(path, set()) for path, pieces in branch.items())
    arrived = _union(pieces - base.get(path, set()) for path, pieces in branch.items())
    return unmoved & arrived


def _union(sets: Iterable[set[str]]) -> set[str]:
    return set[str]().union(*sets)


def _join_renamed_files(content: Content, paper: _Family) -> None:
    """Make one file of two, where each branch has the paper under another path and git has left both."""
    if len(paper.ours) != 1 or len(paper.theirs) != 1:
        return
    ours, theirs = paper.ours[0], paper.theirs[0]
    is_one_paper = paper.base or ours.paper.facts.title == theirs.paper.facts.title
    if is_one_paper and ours.path != theirs.path and content.read(ours.path) and content.read(theirs.path):
        _join(content, paper.base[0].path if paper.base else f"/{ours.identity}.md", ours.path, theirs.path)


def _join(content: Content, base: str, ours: str, theirs: str) -> None:
    """The folder and the name each come from the branch that changed them. A name that loses redirects."""
    old_folder, _, old_name = base.rpartition("/")
    our_folder, _, our_name = ours.rpartition("/")
    their_folder, _, their_name = theirs.rpartition("/")
    changed_folder = PAPERS if old_folder == DROPPED else DROPPED
    folder = our_folder if our_folder == their_folder else changed_folder
    path = f"{folder}/{their_name if our_name == old_name else our_name}"
    text = join_files(content.text(ours), content.text(theirs), path)
    if len({old_name, our_name, their_name}) == 3:
        paper = parse_paper(text, path)
        text = paper_file.render(paper._replace(aliases=(*paper.aliases, slug_of_paper_file(theirs))), (paper, text))
    content.write(ours, None)
    content.write(theirs, None)
    content.write(path, text.encode())


def _removed_on_one_branch(content: Content, family: _Family) -> list[_File]:
    """Return the file that only one branch still has, if git has deleted it."""
    on_branches = [*family.ours, *family.theirs]
    is_gone = len(on_branches) == 1 and on_branches[0].path.startswith(PAPERS) and not content.read(on_branches[0].path)
    return on_branches if is_gone else []


def _bring_back_linked_papers(content: Content, removed: Sequence[_File]) -> None:
    """Restore the papers that `--sync` or `forget` removed while the other branch linked to them."""
    if removed:
        named, history = slugs_named(content), History(content)
        for file in removed:
            if not named.isdisjoint(file.paper.slugs) and not history.refs_of(file.identity):
                content.write_text(file.path, file.text)
