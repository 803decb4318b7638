"""Whatever goes wrong, a user is told its file, line, cause and remedy."""

import errno
from collections.abc import Sequence
from typing import NamedTuple

_REMEDIES = {
    errno.ENOSPC: "Free some disk space and run the command again.",
    errno.EDQUOT: "Free some disk space and run the command again.",
    errno.EACCES: "Check the permissions of the file and its folder.",
    errno.EPERM: "Check the permissions of the file and its folder.",
    errno.EROFS: "Work in a folder that can be written to.",
}


class Problem(NamedTuple):
    cause: str
    remedy: str = ""
    file: str = ""
    line: int | None = None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        text = f"{self.cause.rstrip('.')}. {self.remedy}".strip()
        return f"{place}: {text}" if place else text


class ShelfError(Exception):
    """The command line reports this refusal without a traceback."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def refusal(cause: str, remedy: str, file: object = "", line: int | None = None) -> ShelfError:
    return ShelfError(Problem(cause, remedy, str(file), line))


def explain(error: BaseException) -> tuple[Problem, ...]:
    """Return any error as a user is told of it."""
    if isinstance(error, ShelfError):
        return error.problems
    if isinstance(error, OSError):
        remedy = _REMEDIES.get(error.errno or 0, "Check the path and run the command again.")
        return (Problem(error.strerror or str(error), remedy, str(error.filename2 or error.filename or "")),)
    if isinstance(error, MemoryError):
        return (Problem("There is not enough memory", "Split the input into smaller files."),)
    remedy = "This is a fault in Papershelf. Set PAPERSHELF_DEBUG=1 to see where, and please report it."
    return (Problem(f"Unexpected {type(error).__name__}: {error}", remedy),)


def refuse_warnings(warnings: Sequence[Problem]) -> None:
    """Stop at any warning, as `--strict` does before anything is written."""
    if warnings:
        raise ShelfError(*warnings, Problem("Stopped by --strict, with nothing changed", "Mend the above first."))


def excerpt(text: str, length: int = 60) -> str:
    """Return a value in quotes, short enough for a message."""
    return f"“{text[:length]}…”" if len(text) > length else f"“{text}”"
