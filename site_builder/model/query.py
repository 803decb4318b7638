"""A query is kept as it was typed. analyse/query/ gives it its meaning."""

from typing import NamedTuple


class Query(NamedTuple):
    text: str = ""
    file: str = ""  # Where it stands, if not on the command line.
    line: int | None = None
