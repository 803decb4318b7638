"""A file that says that it is not for publishing is not read, since content/ is public too."""

from collections.abc import Iterable

from site_builder.errors import Problem
from site_builder.ingest.formats.base import NotADumpError
from site_builder.model import drafts


class WithheldError(NotADumpError):
    """The file is marked as a draft or as private. Other files of the same command are still read."""


def notice(pairs: Iterable[tuple[str, object]], what: str, name: str, line: int) -> Problem | None:
    """Return what to tell the user, if these keys and values hold something back."""
    for key, value in pairs:
        if drafts.marks_in({key: value}):
            cause = f"This {what} is a draft or private, as its `{key}` says, and is not taken"
            remedy = "Remove that key if you want it. If the site has it from before, `papershelf drop` takes it off."
            return Problem(cause, remedy, name, line)
    return None


def refuse_if_marked(pairs: Iterable[tuple[str, object]], what: str, name: str) -> None:
    if problem := notice(pairs, what, name, 1):
        raise WithheldError(problem)
