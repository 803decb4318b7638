"""What an export is given."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from site_builder.analyse.digest import Digest
from site_builder.errors import Problem
from site_builder.model.edition import Edition
from site_builder.model.paper import Paper


class Request(NamedTuple):
    papers: Sequence[Paper]  # The selected papers, in the order of their slugs.
    digest: Digest
    root: Path
    edition: Edition | None
    by: str  # What a list is grouped by: "topic" or "tag".
    warn: Callable[[Problem], None]
    histories: Mapping[str, Mapping[str, Any]] = {}  # What a backup holds besides each paper, by its slug.
    text_above: str = ""  # The Markdown above the list in its file, whose headings have anchors too.
    style: str = ""  # A bibliography's style is a name, or the path of a CSL file.
