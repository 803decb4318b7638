"""Worker processes share one line of jobs with the command."""

import gc
import multiprocessing
import operator
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from site_builder.errors import Problem, ShelfError

R = TypeVar("R")

_JOBS_A_WORKER = 2  # While a worker does one job, the next is on its way.


class Pool:
    """Jobs wait in one line. Rather than wait for a result, the command does the oldest job itself.

    Who gets a job is chance, so each must be fit for a worker anywhere: it can be pickled, and changes no argument.
    """

    def __init__(self, workers: int) -> None:
        self._workers = _start_workers(workers)
        self._couriers = ThreadPoolExecutor(workers * _JOBS_A_WORKER)  # Each takes one job at a time to a worker.
        self._free_workers = workers  # Each long job takes one away.
        self._jobs_sent = 0  # These are the short ones.
        self._changed = threading.Condition()
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()

    def start(self, job: Callable[[], R]) -> Callable[[], R]:
        outcome: Future[R] = Future()
        self._waiting.append((job, outcome))
        self._update()
        self._couriers.submit(self._carry_next)
        return partial(self._result, outcome)

    def start_long(self, job: Callable[[], R]) -> Callable[[], R]:
        """Send a job to a worker at once. That worker is not counted on for others until it is done."""
        outcome = self._workers.submit(job)
        self._update(free_workers=-1)
        outcome.add_done_callback(lambda _: self._update(free_workers=1))
        return partial(self._result, outcome)

    def close(self) -> None:
        with suppress(IndexError):  # The error comes when the line is empty.
            while True:
                _, outcome = self._waiting.pop()
                outcome.cancel()
        self._workers.shutdown(cancel_futures=True)
        self._couriers.shutdown()

    def _result(self, outcome: Future[R]) -> R:
        while self._waiting and not outcome.done():
            self._do_next(operator.call)
        try:
            return outcome.result()
        except BrokenExecutor:
            remedy = "The system may have run out of memory. Close other programs, and run the command again."
            raise ShelfError(Problem("One of Papershelf's processes was killed", remedy)) from None

    def _carry_next(self) -> None:
        with self._changed:
            self._changed.wait_for(self._has_room)
            self._jobs_sent += 1
        try:
            self._do_next(self._in_a_worker)
        finally:
            self._update(jobs_sent=-1)

    def _has_room(self) -> bool:
        """The last jobs go only to idle workers. Behind a busy one, a job would keep an idle command waiting."""
        most = self._free_workers * _JOBS_A_WORKER
        return self._jobs_sent < (most if len(self._waiting) > most else self._free_workers)

    def _update(self, *, free_workers: int = 0, jobs_sent: int = 0) -> None:
        """Add to the counts, and have the couriers look for room again."""
        with self._changed:
            self._free_workers += free_workers
            self._jobs_sent += jobs_sent
            self._changed.notify_all()

    def _do_next(self, do: Callable[[Callable[[], Any]], Any]) -> None:
        """Take the oldest job, if one is left, and have `do` run it."""
        try:
            job, outcome = self._waiting.popleft()
        except IndexError:  # Another thread was quicker.
            return
        try:
            outcome.set_result(do(job))
        except Exception as error:  # It is raised when its result is asked for, so errors come in order.
            outcome.set_exception(error)

    def _in_a_worker(self, job: Callable[[], R]) -> R:
        return self._workers.submit(job).result()


def _start_workers(count: int) -> ProcessPoolExecutor:
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    workers = ProcessPoolExecutor(count, multiprocessing.get_context("fork" if can_fork else "spawn"), _start_worker)
    if can_fork:  # The first task forks them all: now, while this process is small and has no other thread.
        workers.submit(os.getpid)
    return workers


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker that outlived a killed command would hold its lock and go on writing."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
