"""An edition is the owner's selection of papers, with an introduction and comments."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.model.links import OwnLink


class Block(NamedTuple):
    """This is a stretch of the owner's Markdown, or a paper with the comment on it."""

    text: str
    line: int
    slug: str = ""  # As the link has it.
    title: str = ""  # The link's text.
    paper: int | None = None  # Its number in the digest, once it has been found there.

    @property
    def heading_level(self) -> int:
        """It is that of the heading with which a stretch of text starts; 0 if it has none."""
        marks, _, _ = self.text.partition(" ")
        return len(marks) if not self.slug and set(marks) == {"#"} else 0


class Edition(NamedTuple):
    name: str
    title: str
    date: str
    is_draft: bool
    blocks: Sequence[Block]
    file: str
    links: Sequence[OwnLink]  # Besides those that stand for its papers.

    @property
    def papers(self) -> list[int]:
        return list(dict.fromkeys(block.paper for block in self.blocks if block.paper is not None))
