"""One command at a time in a site. The system holds the lock, so it ends with the process."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from site_builder.model.errors import refusal
from site_builder.runtime import cache

_WAIT_SECONDS = 600
_RETRY_SECONDS = 0.05


@contextmanager
def locked(root: Path, say: Callable[[str], None]) -> Iterator[None]:
    with _lock_on(root) as try_to_take:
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
    def _lock_on(root: Path) -> Iterator[Callable[[], bool]]:
        """A file, which Windows lets nobody delete while it is open."""
        from filelock import FileLock, Timeout

        lock = FileLock(root / cache.FOLDER / "lock", blocking=False)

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
    def _lock_on(root: Path) -> Iterator[Callable[[], bool]]:
        """The site's folder itself. A lock file could be deleted, and a second command would then make its own."""
        folder = os.open(root, os.O_RDONLY)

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
