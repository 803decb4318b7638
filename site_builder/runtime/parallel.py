"""A pool of processes that costs nothing on a small site. Tasks and results are pickled, so it runs anywhere."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from typing import ParamSpec, Self, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

_PAPERS_A_PROCESS = 600
_MOST_PROCESSES = 6


def batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker that outlived a killed command would hold its lock and go on writing."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class Workers:
    def __init__(self, papers: int) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._count = min(cores, papers // _PAPERS_A_PROCESS, _MOST_PROCESSES)
        self._pool: ProcessPoolExecutor | None = None
        if self._count > 1:
            can_fork = sys.platform == "linux" and threading.active_count() == 1
            method = multiprocessing.get_context("fork" if can_fork else "spawn")
            self._pool = ProcessPoolExecutor(self._count, method, _start_worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def submit(self, task: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> Future[R]:
        if self._pool:
            return self._pool.submit(task, *args, **kwargs)
        done: Future[R] = Future()
        done.set_result(task(*args, **kwargs))
        return done

    def map(self, task: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Results in order. All tasks start at once, so the caller can do other work before it reads them."""
        if not self._pool:
            return map(task, items)
        waiting = deque(self._pool.submit(task, item) for item in items)
        return (waiting.popleft().result() for _ in range(len(waiting)))
