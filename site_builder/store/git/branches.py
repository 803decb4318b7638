"""The two branches that git is joining, or joined last, and what each of them did to the papers' files."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from site_builder.store.git.conflicts import Versions
from site_builder.store.git.run import git
from site_builder.store.site import DROPPED, PAPERS, is_markdown

_MOST_STEPS_OF_A_REBASE = 1000


class Branches(NamedTuple):
    """The commits of a git merge or rebase."""

    base: str
    ours: str
    theirs: str
    result: str = ""  # It is empty while git waits for conflicts to be settled.


def latest_branches(root: Path) -> Branches | None:
    if theirs := _answer(root, "rev-parse", "--quiet", "--verify", "MERGE_HEAD"):
        return _since_they_parted(root, "HEAD", theirs)
    is_rebasing = (root / _answer(root, "rev-parse", "--git-path", "rebase-merge/done")).is_file()
    if picked := _answer(
        root, "rev-parse", "--quiet", "--verify", "REBASE_HEAD" if is_rebasing else "CHERRY_PICK_HEAD"
    ):
        return Branches(f"{picked}^", "HEAD", picked)
    if rebased := _finished_rebase(root):
        return rebased
    merge, *parents = _answer(root, "rev-list", "--merges", "--parents", "--max-count=1", "HEAD").split(" ")
    return _since_they_parted(root, parents[0], parents[1], merge) if len(parents) == 2 else None


def _finished_rebase(root: Path) -> Branches | None:
    """A rebase leaves no merge commit, so only git's log of HEAD knows the two branches."""
    steps = _answer(root, "reflog", f"--max-count={_MOST_STEPS_OF_A_REBASE}", "--format=%H %gs").split("\n")
    actions = [step.partition(": ")[0] for step in steps]
    start = next((number for number, action in enumerate(actions[:-1]) if action.endswith("(start)")), None)
    if start is None or not actions[0].endswith("(finish)"):
        return None
    return _since_they_parted(root, actions[start].split()[0], actions[start + 1].split()[0], "HEAD")


def _since_they_parted(root: Path, ours: str, theirs: str, result: str = "") -> Branches | None:
    base = _answer(root, "merge-base", ours, theirs)
    return Branches(base, ours, theirs, result) if base else None


def _answer(root: Path, *arguments: str) -> str:
    return os.fsdecode(git(root, *arguments) or b"").strip()


def changed_papers(root: Path, branches: Branches) -> dict[str, Versions]:
    """Return each paper's file that either branch added, changed or deleted, by its path."""
    paths = sorted({*_changed(root, branches.base, branches.ours), *_changed(root, branches.base, branches.theirs)})
    sides = (_files_at(root, commit, paths) for commit in (branches.base, branches.ours, branches.theirs))
    return dict(zip(paths, map(Versions, *sides), strict=True))


def touched_since(root: Path, branches: Branches) -> set[str]:
    """Return the papers' files that have changed since git joined the two branches."""
    return set(_changed(root, branches.result)) if branches.result else set()


def _changed(root: Path, *commits: str) -> list[str]:
    listed = _answer(root, "diff", "--name-only", "--no-renames", "--relative", "-z", *commits, "--", PAPERS, DROPPED)
    return [path for path in listed.split("\0") if is_markdown(path) and "\n" not in path]


def _files_at(root: Path, commit: str, paths: Sequence[str]) -> list[bytes | None]:
    wanted = b"".join(os.fsencode(f"{commit}:./{path}\n") for path in paths)
    reply = io.BytesIO(git(root, "cat-file", "--batch=%(objectsize)", given=wanted) or b"")
    sizes = (reply.readline().strip() for _ in paths)  # Each is followed by the file and a line break.
    return [reply.read(int(size) + 1)[:-1] if size.isdigit() else None for size in sizes]
