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

_M_ARENA_MAX = -8  # From malloc.h.


def start_pool(processes: int) -> ProcessPoolExecutor:
    _share_memory_between_threads()
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork" if can_fork else "spawn"), _start_worker)
    if can_fork:  # The first task forks them all: now, while this process is small and has no other thread.
        pool.submit(os.getpid)
    return pool


def _share_memory_between_threads() -> None:
    """glibc gives each thread a heap of its own, so what the pool's threads have freed would stay unused."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # Another C library.
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker that outlived a killed command would hold its lock and go on writing."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
