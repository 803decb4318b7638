"""Faults in the system calls that write files.

As a script, it runs a command that meets one: `python faults.py die|stall COUNT ARGUMENTS...`.
"""

import itertools
import os
import sys
import time
from contextlib import contextmanager
from unittest.mock import patch

from site_builder import cli


@contextmanager
def at_write(folder, count, happen, calls=("write", "replace", "unlink")):
    """Calls `happen` at the change below such a folder that comes after `count` others.

    That is before a file is moved or deleted, or when half of a file is written.
    """
    real = {name: getattr(os, name) for name in ("open", "write", "replace", "unlink")}
    numbers, opened = itertools.count(), {}

    def is_due(call, path):
        return call in calls and f"/{folder}/" in str(path) and next(numbers) == count

    def open_(path, *more, **options):
        descriptor = real["open"](path, *more, **options)
        opened[descriptor] = path
        return descriptor

    def write(descriptor, data):
        if not is_due("write", opened.pop(descriptor, "")):
            return real["write"](descriptor, data)
        written = real["write"](descriptor, data[: len(data) // 2])
        happen()
        return written

    def replace(source, target):
        if is_due("replace", target):
            happen()
        real["replace"](source, target)

    def unlink(path, **options):
        if is_due("unlink", path):
            happen()
        real["unlink"](path, **options)

    with patch.multiple(os, open=open_, write=write, replace=replace, unlink=unlink):
        yield


def raising(error):
    def happen():
        raise error

    return happen


def stall():
    print("stalled", flush=True)
    time.sleep(60)


if __name__ == "__main__":
    fault, count, *arguments = sys.argv[1:]
    faults = {
        "die": at_write("content", int(count), lambda: os._exit(9)),  # As after `kill -9`.
        # Whichever process moves that paper or its page into place stands still, so that a kill cannot come too late.
        "stall": at_write("papers", int(count), stall, calls=["replace"]),
    }
    with faults[fault]:
        sys.exit(cli.run(arguments))
