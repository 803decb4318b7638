"""The conflicts that a git merge or rebase leaves in content/. The only code that runs git."""

import os
import re
import subprocess
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from site_builder.model.errors import refusal
from site_builder.text.code import outside_fences
from site_builder.text.markdown_base import basic_parser

_MARKERS = re.compile(
    r"""
    ^<{7,9}\ .*\n      (?P<ours>   (?:(?![<|=]{7}).*\n)*+ )    # <<<<<<< HEAD
    (?: \|{7,9}.*\n                (?:(?![<=]{7}).*\n)*+ )?    # ||||||| the base, if git is set to show it
    ={7,9}\n           (?P<theirs> (?:(?![<>]{7}).*\n)*+ )     # =======
    >{7,9}\ .*\n?                                              # >>>>>>> other-branch
    """,
    re.MULTILINE | re.VERBOSE,
)
_COMMITS_BEING_JOINED = ("HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")


class Versions(NamedTuple):
    """None where that side has no such file."""

    base: bytes | None = None
    ours: bytes | None = None
    theirs: bytes | None = None


def marker_line(text: str) -> int | None:
    """Where the first conflict starts. A note may quote one in a block of code."""
    if "<<<<<<< " not in text:
        return None
    markers = outside_fences(_MARKERS, text, basic_parser)
    return text.count("\n", 0, markers[0].start()) + 1 if markers else None


def refuse_markers(text: str, file: str) -> None:
    if line := marker_line(text):
        remedy = "Keep the lines that you want, and delete git's markers."
        if file.startswith(("content/papers/", "content/dropped/", "content/ingested/", "content/dumps/")):
            remedy = "Run `papershelf reconcile`."
        raise refusal("Git has left a conflict here", remedy, file, line)


def sides_of(text: str) -> Versions:
    """What the markers tell, for a conflict that git no longer knows of."""
    return Versions(None, _MARKERS.sub(r"\g<ours>", text).encode(), _MARKERS.sub(r"\g<theirs>", text).encode())


def _git(root: Path, *arguments: str, given: bytes = b"") -> bytes | None:
    """None if it fails, as it does where there is no repository or no git."""
    command = ["git", "--literal-pathspecs", "-C", str(root), *arguments]
    try:
        return subprocess.run(command, input=given, capture_output=True, check=True).stdout
    except (FileNotFoundError, subprocess.CalledProcessError):
        return None


def unmerged(root: Path) -> dict[str, Versions]:
    """Each file of content/ that git waits for."""
    found: dict[str, Versions] = {}
    for row in filter(None, (_git(root, "ls-files", "--unmerged", "-z", "--", "content") or b"").split(b"\0")):
        about, _, path = os.fsdecode(row).partition("\t")
        _mode, blob, stage = about.split()
        side = Versions._fields[int(stage) - 1]
        found[path] = found.get(path, Versions())._replace(**{side: _git(root, "cat-file", "blob", blob)})
    return found


def as_committed(root: Path, path: str) -> bytes | None:
    """A file as either branch has it. Git blends two new files if it takes both for one that was renamed."""
    versions = (_git(root, "cat-file", "blob", f"{commit}:./{path}") for commit in _COMMITS_BEING_JOINED)
    return next(filter(None, versions), None)


def mark_settled(root: Path, paths: Collection[str]) -> bool:
    """Stages these files as they now are, or as gone. Returns whether git took them."""
    listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
    return _git(root, "update-index", "--add", "--remove", "-z", "--stdin", given=listed) is not None
