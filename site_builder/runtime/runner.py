"""Runs a step over many items: in batches, on all cores if there are enough, and from the cache if it may.

A step is a pure function at the top of a module, or a `partial` of one. It sees nothing of all this.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from site_builder.model.progress import Progress, silent
from site_builder.runtime import packing
from site_builder.runtime.cache import Slot

if TYPE_CHECKING:
    from site_builder.runtime.pool import Pool

T = TypeVar("T")
R = TypeVar("R")
Later = Callable[[], R]
"""Calling this waits for the result of work that is under way."""

BATCH = 1000
_ITEMS_A_PROCESS = 600
_MOST_PROCESSES = 6


class Runner:
    """A command has one runner. It hands all work out at once, so a caller can do more before it reads a result."""

    def __init__(self, root: Path | None = None, progress: Progress = silent) -> None:
        """Without a site's folder, there is no cache."""
        self.progress = progress
        self._root = root
        self._pool: Pool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.close()
        self._pool = None  # The preview asks for more afterwards, which is then done in its own process.

    def each(self, task: str, step: Callable[[T], R], items: Sequence[T], size: int = 500) -> Iterator[R]:
        """Return the step's result for each item. `task` names the work for the user."""
        return chain.from_iterable(self.by_batch(task, partial(_for_each, step), items, size))

    def by_batch(self, task: str, step: Callable[[Sequence[T]], R], items: Sequence[T], size: int) -> Iterator[R]:
        """Return the step's result for each batch of that size."""
        self._prepare_for(len(items))
        return self._results(
            task, deque(self.start(partial(step, batch)) for batch in batches(items, size)), size, len(items)
        )

    def cached(self, task: str, step: "partial[R]", items: Sequence[T], kind: type[R]) -> Iterator[R]:
        """Work like `by_batch`, but do not run a batch again while it and the step's arguments are as they were.

        So the arguments must hold all that the result depends on, and new items are best put last. `kind` is
        the type of a result.
        """
        self._prepare_for(len(items))
        name = step.func.__name__.strip("_")
        started = deque(
            self.remembered(f"{name}-{number}", partial(step, batch), kind)
            for number, batch in enumerate(batches(items, BATCH))
        )
        return self._results(task, started, BATCH, len(items))

    def remembered(self, name: str, work: "partial[R]", kind: type[R]) -> Later[R]:
        """Work like `start`, unless the cache has the result for these very arguments in its file of that name."""
        if self._root is None:
            return self.start(work)
        slot = Slot(self._root, name, packing.key_of(work))
        if (known := slot.load(kind)) is not None:
            return lambda: known
        packed = self.start(partial(_run_and_keep, work, slot))
        return lambda: packing.unpack(packed(), kind)

    def start(self, work: Callable[[], R]) -> Later[R]:
        """Start one piece of work.

        A worker does it if one is free in time, and else the command, once it has to wait.
        """
        return self._pool.start(work) if self._pool else work

    def start_long(self, work: Callable[[], R]) -> Later[R]:
        """Start work that takes as long as many batches. If there are workers, one of them does it."""
        return self._pool.start_long(work) if self._pool else work

    def _prepare_for(self, items: int) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        processes = min(cores, items // _ITEMS_A_PROCESS, _MOST_PROCESSES)
        if processes > 1 and not self._pool:
            from site_builder.runtime.pool import Pool

            self._pool = Pool(workers=processes - 1)

    def _results(self, task: str, waiting: deque[Later[R]], size: int, total: int) -> Iterator[R]:
        done = 0
        while waiting:
            result = waiting.popleft()  # It is taken out, so that it is freed once it has been read.
            yield result()
            done = min(done + size, total)
            self.progress(task, done, total)


def _for_each(step: Callable[[T], R], batch: Sequence[T]) -> list[R]:
    return [step(item) for item in batch]


def _run_and_keep(work: Callable[[], object], slot: Slot) -> bytes:
    """The same bytes go into the cache and back to the command, so a result is packed once."""
    packed = packing.pack(work())
    slot.save_packed(packed)
    return packed


def batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
