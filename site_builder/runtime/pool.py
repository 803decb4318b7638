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
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

R = TypeVar("R")

_JOBS_A_WORKER = 2  # While a worker does one job, the next is on its way.
_SWITCH_SECONDS = 0.0005


class Pool:
    """Jobs wait in one line. Rather than wait for a result, the command does the oldest job itself.

    Who gets a job is chance, so each must be fit for a worker anywhere: it can be pickled, and changes no argument.
    """

    def __init__(self, workers: int) -> None:
        # A thread reads each result in pieces of 64 kB, and waits for its turn after each while the worker stands idle.
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._workers = _start_workers(workers)
        self._couriers = ThreadPoolExecutor(workers * _JOBS_A_WORKER)  # Each takes one job at a time to a worker.
        self._worker_count, self._load = workers, 0  # The load counts the jobs that workers have been sent.
        self._load_changed = threading.Condition()
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()

    def start(self, job: Callable[[], R]) -> Callable[[], R]:
        outcome: Future[R] = Future()
        self._waiting.append((job, outcome))
        self._couriers.submit(self._carry_next)
        return partial(self._result, outcome)

    def start_long(self, job: Callable[[], R]) -> Callable[[], R]:
        """Send a job to a worker at once. It counts as a full load, so that no short job has to wait behind it."""
        self._add_load(_JOBS_A_WORKER)
        outcome = self._workers.submit(job)
        outcome.add_done_callback(lambda _: self._add_load(-_JOBS_A_WORKER))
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
        return outcome.result()

    def _carry_next(self) -> None:
        with self._load_changed:
            self._load_changed.wait_for(self._has_room)
            self._add_load(1)
        self._do_next(self._in_a_worker)
        self._add_load(-1)

    def _has_room(self) -> bool:
        """The last jobs go only to idle workers. Behind a busy one, a job would keep an idle command waiting."""
        full_load = self._worker_count * _JOBS_A_WORKER
        return self._load < (full_load if len(self._waiting) > full_load else self._worker_count)

    def _add_load(self, jobs: int) -> None:
        with self._load_changed:
            self._load += jobs
            self._load_changed.notify_all()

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
