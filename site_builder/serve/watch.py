"""Noticing changes to a site's sources."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from watchfiles import watch

from site_builder.runtime import files

_SOURCES = ("content", "templates", "static")


def changes(root: Path) -> Iterator[set[str]]:
    """The paths that have changed. As soon as a watch has begun, all of content/ counts, so that no edit slips by."""

    def folders() -> dict[Path, int]:
        """Each with its inode, since a folder may be replaced by another of its name."""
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
            if found or is_first:
                yield {"content/"} if is_first else {relative(path) for _, path in found}
            is_first = False
            if folders() != watched:  # A folder has come or gone.
                break
