"""The conflicts that a git merge or rebase leaves in content/."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from site_builder.errors import refusal
from site_builder.store.git.run import file_at, git
from site_builder.text.markdown.code import outside_fences
from site_builder.text.markdown.syntax import basic_parser

_MARKERS = re.compile(
    r"""
    ^<{7,9}\ .*\n      (?P<ours>   (?:(?![<|=]{7}).*\n)*+ )    # <<<<<<< HEAD
    (?: \|{7,9}.*\n                (?:(?![<=]{7}).*\n)*+ )?    # ||||||| the base, if git is set to show it
    ={7,9}\n           (?P<theirs> (?:(?![<>]{7}).*\n)*+ )     # =======
    >{7,9}\ .*\n?                                              # >>>>>>> other-branch
    """,
    re.MULTILINE | re.VERBOSE,
)
_KEY = re.compile(r"(?m)^(?P<key>\w[\w -]*+):")
_KEY_BLOCK = re.compile(rf"{_KEY.pattern}.*\n(?:(?:[ \t]|- ).*\n)*+")
_COMMITS_BEING_JOINED = ("HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")


class Versions(NamedTuple):
    """A file before two branches parted and on each of them. A side that lacks the file has None."""

    base: bytes | None = None
    ours: bytes | None = None
    theirs: bytes | None = None


def marker_line(text: str) -> int | None:
    """Return the line on which the first conflict starts. One that a note quotes as code does not count."""
    if "<<<<<<< " not in text:
        return None
    markers = outside_fences(_MARKERS, text, basic_parser)
    return text.count("\n", 0, markers[0].start()) + 1 if markers else None


def refuse_markers(text: str, file: str) -> None:
    if line := marker_line(text):
        remedy = "Keep the lines that you want, and delete git's markers."
        if file.startswith(
            ("content/papers/", "content/dropped/", "content/ingested/", "content/dumps/", "content/decisions/")
        ):
            remedy = "Run `papershelf reconcile`."
        raise refusal("Git has left a conflict here", remedy, file, line)


def sides_of(text: str) -> Versions:
    """Read the two sides from the markers, for a conflict that git no longer knows of."""
    return Versions(None, _MARKERS.sub(r"\g<ours>", text).encode(), _MARKERS.sub(r"\g<theirs>", text).encode())


def without_repeated_lines(front_matter: str) -> str:
    """Two branches may each have added `pick: true`. A repeat is blanked, so that lines keep their numbers."""
    keys = _KEY.findall(front_matter)
    if len(set(keys)) == len(keys):
        return front_matter
    last = {block[0]: block.start() for block in _KEY_BLOCK.finditer(front_matter)}
    return _KEY_BLOCK.sub(
        lambda block: block[0] if last[block[0]] == block.start() else "\n" * block[0].count("\n"), front_matter
    )


def sides_of_repeated_keys(text: str) -> Versions | None:
    """Return one file for each branch, where both added one key on different lines and git saw no conflict."""
    end = text.find("\n---")
    blocks = list(_KEY_BLOCK.finditer(text, 0, end + 1)) if text.startswith("---") else []
    if len({block["key"] for block in blocks}) == len(blocks):
        return None

    def with_one_of_each(preferred_last: list[re.Match[str]]) -> bytes:
        chosen = {block["key"]: block.start() for block in preferred_last}
        front_matter = _KEY_BLOCK.sub(lambda block: block[0] * (chosen[block["key"]] == block.start()), text[: end + 1])
        return (front_matter + text[end + 1 :]).encode()

    return Versions(None, with_one_of_each(blocks[::-1]), with_one_of_each(blocks))


def unmerged(root: Path) -> dict[str, Versions]:
    """Return each file of content/ that git waits to have settled."""
    found: dict[str, Versions] = {}
    for row in filter(None, (git(root, "ls-files", "--unmerged", "-z", "--", "content") or b"").split(b"\0")):
        about, _, path = os.fsdecode(row).partition("\t")
        _mode, blob, stage = about.split()
        side = Versions._fields[int(stage) - 1]
        found[path] = found.get(path, Versions())._replace(**{side: git(root, "cat-file", "blob", blob)})
    return found


def as_committed(root: Path, path: str) -> bytes | None:
    """Return a file as either branch has it, since git blends two new files that it takes for one renamed file."""
    versions = (file_at(root, commit, path) for commit in _COMMITS_BEING_JOINED)
    return next(filter(None, versions), None)


def mark_settled(root: Path, paths: Collection[str]) -> bool:
    """Stage these files as they now are, or as gone, and return whether git took them."""
    listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
    return git(root, "update-index", "--add", "--remove", "-z", "--stdin", given=listed) is not None
