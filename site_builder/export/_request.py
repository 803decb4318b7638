"""What an export is given."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from site_builder.analyse.digest import Digest
from site_builder.model.edition import Edition
from site_builder.model.errors import Problem
from site_builder.model.paper import Paper


class Request(NamedTuple):
    papers: Sequence[Paper]  # Those that were selected, by slug.
    digest: Digest
    root: Path
    edition: Edition | None
    by: str  # What a list is grouped by: "topic" or "tag".
    warn: Callable[[Problem], None]
