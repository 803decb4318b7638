"""Noticing changes to a site's sources."""

import os
from collections.abc import Iterator
from pathlib import Path

from watchfiles import watch

from site_builder.runtime import files

_SOURCES = ("content", "templates", "static")


def changes(root: Path) -> Iterator[set[str]]:
    """The paths that have changed. The first come as soon as the watch has begun, so that no edit slips by."""

    def folders() -> list[Path]:
        return [root / name for name in _SOURCES if (root / name).is_dir()] or [root]

    def relative(path: str) -> str:
        return Path(os.path.relpath(path, root)).as_posix()

    def is_source(_change: object, path: str) -> bool:
        return not files.is_hidden(relative(path))

    while True:
        watched, is_first = folders(), True
        for found in watch(*watched, watch_filter=is_source, step=25, rust_timeout=100, yield_on_timeout=True):
            if found or is_first:
                yield {relative(path) for _, path in found}
            is_first = False
            if folders() != watched:  # A templates/ or static/ folder has come or gone.
                break
