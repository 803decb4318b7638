"""`papershelf review --distinct`: two papers look alike, but are two."""

from dataclasses import dataclass

from site_builder.errors import refusal
from site_builder.library.decisions import Decision, KeptApart
from site_builder.library.shelf import OpenPaper, Shelf


@dataclass(frozen=True, kw_only=True)
class Distinct(Decision):
    KIND = "distinct"
    KEEPS_APART = True

    @classmethod
    def apply(cls, shelf: Shelf, first: OpenPaper, second: OpenPaper) -> None:
        if first is second:
            raise refusal("That is one paper", "Name two different papers.")
        are_apart = KeptApart(shelf.history)
        if not are_apart([first.id], [second.id]):
            cls(papers=(first.id, second.id)).record(shelf)

    def undo(self, shelf: Shelf) -> str:
        self.withdraw(shelf)
        return f"{' and '.join(shelf.open(id).slug for id in self.papers)} may be matched again."
