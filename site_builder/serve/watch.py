"""Notices changes to a site's sources."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from watchfiles import watch

from site_builder.runtime import files

_SOURCES = ("content", "templates", "static")


def changes(root: Path, other_files: Callable[[], Iterable[str]]) -> Iterator[set[str]]:
    """Yield the paths that have changed. When a watch begins, all of content/ counts, so that no edit slips by.

    `other_files` names the few outside the source folders that matter. Those are polled.
    """
    stamps: dict[str, str] = {}

    def changed_elsewhere() -> set[str]:
        now = {path: files.stamp(f"{root}/{path}") for path in other_files()}
        changed = {path for path, stamp in now.items() if stamps.get(path, stamp) != stamp}
        stamps.update(now)
        return changed

    def folders() -> dict[Path, int]:
        """Return each folder with its inode, since a folder may be replaced by another of its name."""
        found = {}
        for name in _SOURCES:
            with suppress(OSError):
                found[root / name] = (root / name).stat().st_ino
        return found or {root: 0}

    def relative(path: str) -> str:
        return Path(os.path.relpath(path, root)).as_posix()

    def is_source(_change: object, path: str) -> bool:
        return not files.is_hidden(relative(path))

    while True:
        watched, is_first = folders(), True
        for found in watch(*watched, watch_filter=is_source, step=25, rust_timeout=100, yield_on_timeout=True):
            changed = {relative(path) for _, path in found} | changed_elsewhere()
            if changed or is_first:
                yield {"content/"} if is_first else changed
            is_first = False
            if folders() != watched:  # A folder has come or gone.
                break
