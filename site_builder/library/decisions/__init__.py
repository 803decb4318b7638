"""Decisions about papers. Each kind is one file in this folder, with one subclass of `Decision`.

A decision changes no entry, and undoing it takes back no more than it gave, so a later edit always stays.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import ClassVar, Self

from site_builder.errors import excerpt
from site_builder.library.shelf import Shelf
from site_builder.runtime import modules
from site_builder.store.content import Content
from site_builder.store.history import decision_files
from site_builder.store.history.decision_files import DecisionFile
from site_builder.store.history.homes import History


@dataclass(frozen=True, kw_only=True)
class Decision(ABC):
    """A kind has a class method `apply`, which changes the shelf and calls `record`, and a method `undo`.

    Each field that it adds is a key of its file: a text, a tuple of texts or a flag, with an empty default.
    """

    KIND: ClassVar[str]
    KEEPS_APART: ClassVar[bool] = False  # If it is set, no later ingest takes the decision's papers for one.

    papers: tuple[str, ...]  # These are the ids of two papers or more.
    time: str = ""
    path: str = ""

    @abstractmethod
    def undo(self, shelf: Shelf) -> str:
        """Reverse the decision and withdraw its file. Return a sentence that tells the owner what was done."""

    def record(self, shelf: Shelf) -> None:
        shelf.history.add_decision(self.as_file()._replace(time=shelf.history.next_time()))

    def amend(self, shelf: Shelf) -> None:
        shelf.history.amend(self.as_file())

    def withdraw(self, shelf: Shelf) -> None:
        shelf.history.withdraw(self.path)

    def as_file(self) -> DecisionFile:
        details = {key: getattr(self, key) for key in self.own_keys()}
        return DecisionFile(self.KIND, self.time, self.papers, details, self.path)

    @classmethod
    def from_file(cls, file: DecisionFile) -> Self:
        return cls(papers=file.papers, time=file.time, path=file.path, **file.details)

    @classmethod
    def own_keys(cls) -> list[str]:
        return [field.name for field in fields(cls)[len(fields(Decision)) :]]

    @classmethod
    def latest_first(cls, shelf: Shelf) -> Iterator[Self]:
        """Yield the decisions of this kind, each as it stands by then, since undoing one may amend another."""
        for path in [file.path for file in reversed(shelf.history.decisions()) if file.kind == cls.KIND]:
            if file := shelf.history.decision_at(path):
                yield cls.from_file(file)


@cache
def kinds() -> Mapping[str, type[Decision]]:
    modules.modules_in(__name__)
    return {kind.KIND: kind for kind in Decision.__subclasses__()}


def check_files(content: Content, history: History) -> None:
    """Refuse a decision's file whose kind, keys or values no kind would have written."""
    for file in history.decisions():
        if fault := _fault_in(file):
            key, cause = fault
            raise decision_files.fields_of(content, file.path).error(key, cause, decision_files.RESTORE)


def _fault_in(file: DecisionFile) -> tuple[str, str] | None:
    """Return the first key that is wrong, and what is wrong with it."""
    kind = kinds().get(file.kind)
    if not kind:
        return "decision", f"Unknown decision {excerpt(file.kind)}"
    for key, value in file.details.items():
        if key not in kind.own_keys():
            return key, f"Unknown key {excerpt(key)}"
        if type(value) is not type(getattr(kind, key)):
            return key, f"`{key}` has a value of the wrong type"
    return None


class KeptApart:
    """Which papers the owner has declared to be different ones, by the decisions made so far."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._decisions_about: defaultdict[str, set[str]] = defaultdict(set)
        for file in history.decisions():
            if kinds()[file.kind].KEEPS_APART:
                for paper in file.papers:
                    self._decisions_about[paper].add(file.path)

    def __call__(self, some: Iterable[str], others: Iterable[str]) -> bool:
        """Whether a decision keeps one of these papers apart from one of those."""
        return bool(self._decisions_about) and not self._decisions(some).isdisjoint(self._decisions(others))

    def _decisions(self, papers: Iterable[str]) -> set[str]:
        parts = (part for paper in papers for part in self._history.parts(paper))
        return {path for part in parts for path in self._decisions_about.get(part, ())}
