"""Changes several files of content/ wholly or not at all.

New and old contents are first written to content/.pending/. A journal then lists the changes, they are moved into
place, and deleting the journal commits them. Whoever finds a journal puts the old contents back.
"""

import json
import os
import shutil
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from site_builder.errors import refusal
from site_builder.model.progress import Progress
from site_builder.runtime import files

_PENDING = "content/.pending"
_JOURNAL = f"{_PENDING}/journal.json"


class Change(NamedTuple):
    """`old` is what the command read, and None stands for no file."""

    path: str
    old: bytes | None
    new: bytes | None


def current(root: Path, path: str) -> bytes | None:
    try:
        with open(f"{root}/{path}", "rb", buffering=0) as file:
            return file.readall()
    except FileNotFoundError:
        return None


def commit(root: Path, changes: Sequence[Change], progress: Progress) -> None:
    if not changes:
        return
    folders = sorted({change.path.rpartition("/")[0] for change in changes})
    for path in (*folders, _PENDING, *(change.path for change in changes if change.old is not None)):
        files.refuse_links(root, path)
    try:
        _stage(root, changes, [folder for folder in folders if not (root / folder).exists()], progress)
        for folder in folders:
            (root / folder).mkdir(exist_ok=True)
        for number, change in enumerate(changes):
            _apply(root, number, change)
        files.remove(root / _JOURNAL)
    except BaseException:
        with suppress(OSError):  # The next command tries again.
            recover(root)
        raise
    shutil.rmtree(root / _PENDING, ignore_errors=True)


def _checksum(data: bytes | None) -> int | None:
    return None if data is None else zlib.crc32(data)


def _stage(root: Path, changes: Sequence[Change], new_folders: list[str], progress: Progress) -> None:
    pending = f"{root}/{_PENDING}"
    os.mkdir(pending)
    files.write_bytes(f"{pending}/.gitignore", b"*\n")
    for number, change in enumerate(changes):
        if change.old is not None:
            files.write_bytes(f"{pending}/{number}.old", change.old)
        if change.new is not None:  # What replaces an owner's text must be on the disk first.
            files.write_bytes(f"{pending}/{number}.new", change.new, durable=change.old is not None)
        if number % 500 == 499:
            progress("Writing content", number, len(changes))
    journal = {"folders": new_folders, "files": [[change.path, _checksum(change.new)] for change in changes]}
    files.write_bytes(f"{pending}/draft", json.dumps(journal).encode(), durable=True)
    files.move(f"{pending}/draft", root / _JOURNAL)


def _apply(root: Path, number: int, change: Change) -> None:
    if current(root, change.path) != change.old:
        remedy = "Your edit is kept and nothing else was changed; run the command again."
        raise refusal("This file was edited while the command ran", remedy, change.path)
    if change.new is None:
        files.remove(f"{root}/{change.path}")
    else:
        files.move(f"{root}/{_PENDING}/{number}.new", f"{root}/{change.path}")


def recover(root: Path) -> bool:
    """Undo an unfinished transaction, and tell whether there was one. A file edited since is left as it is."""
    if not os.path.lexists(root / _PENDING):
        return False
    files.refuse_links(root, _PENDING)
    data = current(root, _JOURNAL)
    if data is not None:
        folders, changed = _read_journal(root, data)
        for number, (path, checksum) in enumerate(changed):
            staged = f"{root}/{_PENDING}/{number}"
            if not os.path.exists(f"{staged}.new") and _checksum(current(root, path)) == checksum:
                if os.path.exists(f"{staged}.old"):
                    files.move(f"{staged}.old", root / path)
                else:
                    files.remove(root / path)
        for folder in folders:
            with suppress(OSError):
                (root / folder).rmdir()
        files.remove(root / _JOURNAL)
    shutil.rmtree(root / _PENDING)
    return data is not None


def _read_journal(root: Path, data: bytes) -> tuple[list[str], list[tuple[str, int | None]]]:
    try:
        journal = json.loads(data)
        changed = [(path, checksum) for path, checksum in journal["files"]]
        folders = list(journal["folders"])
        paths = [*folders, *(path for path, _ in changed)]
        sound = all(path.startswith("content/") and files.is_plain_relative(path) for path in paths)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        sound = False
    if not sound:
        remedy = f"Compare content/ with your last commit, then delete {_PENDING}/."
        raise refusal("The journal of an interrupted command is damaged", remedy, _JOURNAL)
    for folder in {path.rpartition("/")[0] for path in paths}:
        files.refuse_links(root, folder)
    return folders, changed
