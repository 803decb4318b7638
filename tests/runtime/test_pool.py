"""The command and its workers share one line of jobs."""

import os
import threading
import time
from concurrent.futures import CancelledError
from functools import partial

import pytest

from tests.support.internals import ShelfError, pool, spawn_workers

pytestmark = pytest.mark.slow


@pytest.fixture
def one_worker(monkeypatch):
    spawn_workers(monkeypatch)
    started = pool.Pool(workers=1)
    yield started
    started.close()


def hold(folder):
    (folder / "held").touch()
    while not (folder / "go").exists():
        time.sleep(0.01)
    return os.getpid()


@pytest.fixture
def release(one_worker, tmp_path):
    """Keeps the worker busy until this is called."""
    held = one_worker.start(partial(hold, tmp_path))
    while not (tmp_path / "held").exists():
        time.sleep(0.01)

    def release():
        (tmp_path / "go").touch()
        return held()

    yield release
    (tmp_path / "go").touch()


def test_the_command_does_a_job_while_its_worker_is_busy(one_worker, release):
    result = one_worker.start(os.getpid)
    time.sleep(0.1)  # The job could be sent ahead by now, and would then wait behind the other.
    assert result() == os.getpid()
    assert os.getpid() != release()


def test_an_error_waits_until_its_own_result_is_asked_for(one_worker, release):
    bad, good = one_worker.start(partial(int, "seven")), one_worker.start(partial(int, "7"))
    assert good() == 7
    with pytest.raises(ValueError, match="seven"):
        bad()


def test_a_worker_that_dies_is_an_error_and_no_hang(one_worker):
    result = one_worker.start(partial(os._exit, 1))
    while one_worker._waiting:  # Or the command might do this job itself.
        time.sleep(0.01)
    with pytest.raises(ShelfError, match="was killed"):
        result()


def test_closing_cancels_the_jobs_that_wait(one_worker, release, tmp_path):
    result = one_worker.start(os.getpid)
    closing = threading.Thread(target=one_worker.close)
    closing.start()
    while one_worker._waiting:
        time.sleep(0.01)
    (tmp_path / "go").touch()
    closing.join()
    with pytest.raises(CancelledError):
        result()


def test_no_job_waits_behind_a_long_one(one_worker, tmp_path):
    long = one_worker.start_long(partial(hold, tmp_path))
    short = [one_worker.start(os.getpid) for _ in range(10)]
    time.sleep(0.1)
    try:
        assert len(one_worker._waiting) == 10 and {result() for result in short} == {os.getpid()}
    finally:
        (tmp_path / "go").touch()
    assert long() != os.getpid()


def test_the_other_workers_take_jobs_while_long_ones_run(monkeypatch, tmp_path):
    spawn_workers(monkeypatch)
    three = pool.Pool(workers=3)
    try:
        long = [three.start_long(partial(hold, tmp_path)) for _ in range(2)]
        short = [three.start(os.getpid) for _ in range(10)]
        deadline = time.monotonic() + 60
        while three._waiting and time.monotonic() < deadline:
            time.sleep(0.01)
        doers = {result() for result in short}
        (tmp_path / "go").touch()
        assert len(doers) == 1 and doers.isdisjoint({os.getpid(), *(result() for result in long)})
    finally:
        (tmp_path / "go").touch()
        three.close()


def test_a_pool_that_is_broken_still_closes(one_worker):
    with pytest.raises(ShelfError, match="was killed"):
        one_worker.start_long(partial(os._exit, 1))()
    with pytest.raises(RuntimeError):
        one_worker.start_long(os.getpid)
    one_worker.start(os.getpid)
    one_worker.close()
