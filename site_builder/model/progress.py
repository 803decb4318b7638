"""Long work tells the command line where it stands through a callback."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much is done, and how much there is."""


def silent(_task: str, _done: int, _total: int) -> None:
    """Progress that nobody watches."""
