"""Results go to standard output, and progress, warnings and errors to standard error."""

import json
import os
import re
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from site_builder.errors import Problem

if TYPE_CHECKING:
    from rich.progress import Progress

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 1.0
_BAR_SECONDS = 0.1
_LOG_SECONDS = 3
_MOST_PROBLEMS = 50


def _harmless(text: str) -> str:
    """No text of a paper may steer the terminal, or pass for a command to GitHub Actions."""
    text = _CONTROL.sub("\ufffd", text)
    return re.sub(r"(?m)^(\s*)::", r"\1: ", text).replace("##[", "# [")


class Console:
    def __init__(self) -> None:
        self.root = Path()
        self.wants_json = False
        self._next_progress = time.monotonic() + _QUIET_SECONDS
        self._bar: Progress | None = None

    def result(self, *lines: str) -> None:
        self.end_progress()
        print(_harmless("\n".join(lines)), flush=True)

    def json(self, document: object) -> None:
        self.end_progress()
        print(json.dumps(document, indent=2), flush=True)

    def stream(self, chunks: Iterable[str]) -> None:
        """Write an export byte for byte."""
        self.end_progress()
        sys.stdout.buffer.writelines(chunk.encode("utf-8", "replace") for chunk in chunks)
        sys.stdout.buffer.flush()

    def say(self, text: str) -> None:
        self.end_progress()
        print(_harmless(text), file=sys.stderr, flush=True)

    def progress(self, task: str, done: int, total: int) -> None:
        """Stay silent for a second, and then show a bar on a terminal, or a plain line now and then in a log."""
        if time.monotonic() < self._next_progress:
            return
        if sys.stderr.isatty() and not os.environ.get("CI"):
            self._show_bar(_harmless(task), done, total)
            self._next_progress = time.monotonic() + _BAR_SECONDS
        else:
            of_total = f" of {total:,}" if total else ""
            self.say(f"{task}: {done:,}{of_total}" if done else f"{task}…")
            self._next_progress = time.monotonic() + _LOG_SECONDS

    def _show_bar(self, task: str, done: int, total: int) -> None:
        from rich import console, progress

        if self._bar is None:
            columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
            # It is drawn from here and not by a thread, since a process with threads cannot be forked.
            self._bar = progress.Progress(
                *columns,
                progress.MofNCompleteColumn(),
                console=console.Console(stderr=True),
                auto_refresh=False,
                transient=True,
            )
            self._bar.add_task(task, completed=done, total=total or None)
            self._bar.start()
        self._bar.reset(self._bar.task_ids[0], description=task, completed=done, total=total or None)

    def end_progress(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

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
        place = f" file={escaped(file, ':,')}" if file else ""
        if file and problem.line:
            place += f",line={problem.line}"
        return f"::{level}{place}::{escaped(str(Problem(problem.cause, problem.remedy)))}"


def problems_as_json(problems: Iterable[Problem]) -> list[dict[str, object]]:
    return [problem._asdict() for problem in problems]
