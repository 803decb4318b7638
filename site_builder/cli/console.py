"""What the user sees: results on standard output; progress, warnings and errors on standard error."""

import json
import os
import re
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from site_builder.model.errors import Problem

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 1.0
_MOST_PROBLEMS = 50


def _harmless(text: str) -> str:
    """No text of a paper may steer the terminal, or pass for a command to GitHub Actions."""
    return re.sub(r"(?m)^(\s*:):|(#)#(?=\[)", r"\1\2 ", _CONTROL.sub("\ufffd", text))


class Console:
    def __init__(self) -> None:
        self.root = Path()
        self.wants_json = False
        self._next_progress = time.monotonic() + _QUIET_SECONDS
        self._has_open_line = False

    def result(self, *lines: str) -> None:
        self._close_line()
        print(_harmless("\n".join(lines)), flush=True)

    def json(self, document: object) -> None:
        self._close_line()
        print(json.dumps(document, indent=2), flush=True)

    def stream(self, chunks: Iterable[str]) -> None:
        """An export, byte for byte."""
        self._close_line()
        sys.stdout.buffer.writelines(chunk.encode("utf-8", "replace") for chunk in chunks)
        sys.stdout.buffer.flush()

    def say(self, text: str) -> None:
        self._close_line()
        print(_harmless(text), file=sys.stderr, flush=True)

    def progress(self, task: str, done: int, total: int) -> None:
        """Silent for a second. Then one changing line on a terminal, and a plain line now and then elsewhere."""
        if time.monotonic() < self._next_progress:
            return
        text = _harmless(task) + (f": {done:,} of {total:,}" if done and total else f": {done:,}" if done else "…")
        if sys.stderr.isatty() and not os.environ.get("CI"):
            print(f"\r{text[:78]:<78}", end="", file=sys.stderr, flush=True)
            self._has_open_line, self._next_progress = True, time.monotonic() + 0.1
        else:
            self.say(text)
            self._next_progress = time.monotonic() + 3

    def _close_line(self) -> None:
        if self._has_open_line:
            print(f"\r{'':<78}\r", end="", file=sys.stderr, flush=True)
            self._has_open_line = False

    def problems(self, level: str, problems: Sequence[Problem]) -> None:
        for problem in problems[:_MOST_PROBLEMS]:
            self.say(f"{level}: {problem}".replace("\n", " "))
            if os.environ.get("GITHUB_ACTIONS") == "true":
                print(self._annotation(level, problem), file=sys.stderr, flush=True)
        if len(problems) > _MOST_PROBLEMS:
            self.say(f"…and {len(problems) - _MOST_PROBLEMS:,} more {level}s; --json lists them all.")

    def _annotation(self, level: str, problem: Problem) -> str:
        def escaped(text: str, more: str = "") -> str:
            return re.sub(f"[%\r\n{more}]", lambda found: f"%{ord(found[0]):02X}", _CONTROL.sub("\ufffd", text))

        is_in_site = problem.file.startswith(("content/", "templates/", "static/"))
        file = (self.root / problem.file).as_posix() if is_in_site else problem.file
        place = f" file={escaped(file, ':,')}" + (f",line={problem.line}" if problem.line else "") if file else ""
        return f"::{level}{place}::{escaped(str(problem._replace(file='', line=None)))}"


def problems_as_json(problems: Iterable[Problem]) -> list[dict[str, object]]:
    return [problem._asdict() for problem in problems]
