"""`papershelf drop`: papers leave the site, and no later dump brings them back.

A paper is dropped when its file is in content/dropped/. The decision only tells which papers were dropped together, so
that one `undo` brings them all back, and a single paper needs none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from site_builder.library.decisions import Decision
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.store.site import DROPPED, PAPERS


@dataclass(frozen=True, kw_only=True)
class Drop(Decision):
    KIND = "drop"

    @classmethod
    def apply(cls, shelf: Shelf, papers: Sequence[OpenPaper]) -> None:
        for paper in papers:
            paper.path = paper.path.replace(PAPERS, DROPPED, 1)
        if len(papers) > 1:
            cls(papers=tuple(paper.id for paper in papers)).record(shelf)

    @classmethod
    def of(cls, shelf: Shelf, paper: OpenPaper, alone: bool) -> Self:
        """Return the drop that took this paper away. With `alone`, leave out the papers that went with it."""
        by_itself = cls(papers=(paper.id,))
        return (
            by_itself if alone else next((one for one in cls.latest_first(shelf) if paper.id in one.papers), by_itself)
        )

    def undo(self, shelf: Shelf) -> str:
        papers = [paper for paper in map(shelf.open, self.papers) if paper.is_dropped]
        for paper in papers:
            paper.path = paper.path.replace(DROPPED, PAPERS, 1)
        back = {paper.id for paper in papers}
        for drop in self.latest_first(shelf):
            if not back.isdisjoint(drop.papers):
                drop._narrow_to_dropped_papers(shelf)
        return f"Brought back {papers[0].slug}." if len(papers) == 1 else f"Brought back {len(papers):,} papers."

    def _narrow_to_dropped_papers(self, shelf: Shelf) -> None:
        left = tuple(id for id in self.papers if shelf.open(id).is_dropped)
        if len(left) > 1:
            replace(self, papers=left).amend(shelf)
        else:
            self.withdraw(shelf)
