"""One command at a time holds a site. The system keeps the lock, so that it ends with the process."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from site_builder.errors import ShelfError, refusal
from site_builder.model import urls
from site_builder.model.progress import Progress, silent
from site_builder.runtime import cache, files
from site_builder.runtime.runner import Runner
from site_builder.store import sentence_vectors, transaction
from site_builder.store.content import Content
from site_builder.store.settings import config, theme
from site_builder.text.slugs import slug_of_file

PAPERS = "content/papers"
DROPPED = "content/dropped"
PAGES = "content/pages"
_WAIT_SECONDS = 600
_RETRY_SECONDS = 0.05


class Site(NamedTuple):
    """A site is what a command works on."""

    root: Path
    settings: config.Settings
    runner: Runner
    say: Callable[[str], None]

    def fingerprint(self) -> str:
        """Return a text that changes with any file that a build reads."""
        root = self.root.resolve()
        linked = [path for path in (root / "content").iterdir() if path.is_symlink()]
        themes = [base / folder for base in (root, theme.BUILT_IN) for folder in ("templates", "static")]
        vectors = files.stamp(f"{root}/{sentence_vectors.FILE}")
        return files.fingerprint_of_folders(root / "content", *linked, *themes) + vectors


def paper_files(content: Content, folder: str = PAPERS) -> dict[str, str]:
    """Return each paper's file, by slug."""
    found: dict[str, str] = {}
    for path in filter(is_markdown, content.paths(folder)):
        slug = slug_of_paper_file(path)
        if slug in found:
            cause = f"This file and {found[slug]} would both be the page {urls.paper(slug)}"
            raise refusal(cause, "Rename one of them.", path, 1)
        found[slug] = path
    return found


def no_such_paper(slug: str, slugs: Iterable[str], *, is_dropped: bool = False) -> ShelfError:
    close = sorted(known for known in slugs if slug and known.startswith(slug) and known != slug)[:3]
    remedy = f"Did you mean {' or '.join(close)}?" if close else "Give the name of a file there, without .md."
    if is_dropped:
        remedy = f"It was dropped; `papershelf undo {slug}` brings it back."
    return refusal(f"There is no paper `{slug[:200]}`", remedy, PAPERS)


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown")) and not files.is_hidden(path)


def slug_of_paper_file(path: str) -> str:
    stem, _, _ = path.rpartition("/")[2].rpartition(".")
    return slug_of_file(stem)


def require_site(root: Path) -> None:
    if not (root / "content").is_dir():
        remedy = "Run `papershelf init` to make one, or name one with `-C FOLDER`."
        raise refusal("This folder is not a Papershelf site: it has no content/", remedy, root.resolve())


@contextmanager
def open_site(root: Path, say: Callable[[str], None], progress: Progress = silent) -> Iterator[Site]:
    """Wait for other commands, undo what a killed one left half done, and read the settings."""
    require_site(root)
    try:
        cache.prepare(root)
    except OSError:
        if os.access(root / "content", os.W_OK):  # A site that nobody can change is read without a cache.
            raise
    with locked(root, say), Runner(root, progress) as runner:
        if transaction.recover(root):
            say("Undid the unfinished changes of an interrupted command.")
        yield Site(root.resolve(), config.load_settings(root), runner, say)


@contextmanager
def locked(root: Path, say: Callable[[str], None], part: str = "") -> Iterator[None]:
    """A folder of the site, given as `part`, has a lock of its own, which does not hold up the site's."""
    with _lock_on(root, part) as try_to_take:
        if not try_to_take():
            say("Waiting for another Papershelf command in this site to finish…")
            deadline = time.monotonic() + _WAIT_SECONDS
            while not try_to_take():
                if time.monotonic() > deadline:
                    raise refusal(
                        "Another Papershelf command is still using this site", "Try again when it ends.", root
                    )
                time.sleep(_RETRY_SECONDS)
        yield


if sys.platform == "win32":

    @contextmanager
    def _lock_on(root: Path, part: str) -> Iterator[Callable[[], bool]]:
        """Lock a file, which Windows lets nobody delete while it is open."""
        from filelock import FileLock, Timeout

        lock = FileLock(root / cache.FOLDER / f"{part}lock", blocking=False)

        def try_to_take() -> bool:
            try:
                lock.acquire()
            except Timeout:
                return False
            return True

        try:
            yield try_to_take
        finally:
            lock.release()

else:
    import fcntl

    @contextmanager
    def _lock_on(root: Path, part: str) -> Iterator[Callable[[], bool]]:
        """Lock the site's folder itself. A lock file could be deleted, and a second command would then make its own."""
        folder = os.open(root / part, os.O_RDONLY)

        def try_to_take() -> bool:
            try:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            except OSError:  # NFS locks only files. A transaction still refuses to overwrite another's changes.
                pass
            return True

        try:
            yield try_to_take
        finally:
            os.close(folder)
