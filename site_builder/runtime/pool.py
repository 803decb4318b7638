"""The worker processes. Their work is pickled, so they run on any system."""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # From malloc.h.
_MALLOC_OPTIONS = {_M_ARENA_MAX: 1, _M_MMAP_THRESHOLD: 4_000_000, _M_TRIM_THRESHOLD: 8_000_000}


def start_pool(processes: int) -> ProcessPoolExecutor:
    _save_memory()
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork" if can_fork else "spawn"), _start_worker)
    if can_fork:  # The first task forks them all: now, while this process is small and has no other thread.
        pool.submit(os.getpid)
    return pool


def _save_memory() -> None:
    """By itself glibc gives each thread a heap of its own, and holds on to large arrays that have been freed."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # Another C library.
            for option, value in _MALLOC_OPTIONS.items():
                ctypes.CDLL(None).mallopt(option, value)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker that outlived a killed command would hold its lock and go on writing."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
