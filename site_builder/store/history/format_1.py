"""Reading the dumps and decisions of content format 1, in which a ledger also named each entry's paper."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from site_builder.biblio import dates
from site_builder.errors import excerpt
from site_builder.model.dump import Dump, Entry
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.history import decision_files, ledger, receipts
from site_builder.store.history.decision_files import DecisionFile
from site_builder.store.history.receipts import Receipt
from site_builder.store.settings import config
from site_builder.text.slugs import is_slug

_LEDGER = re.compile(rf"{ledger.FOLDER}/(?![0-9a-f]+(?:\.\d+)?\.jsonl).*\.jsonl")
_KINDS = ("merge", "split", "distinct")
_DECISION = re.compile(rf"{decision_files.FOLDER}/(?:{'|'.join(_KINDS)})-.*\.yml")
_LINE_START = re.compile(rb'\{"entry": (\d{1,9}), "paper": "([a-z0-9_.-]+)"')
_DAMAGE = (ValueError, TypeError, KeyError, AttributeError, RecursionError)


class Line(NamedTuple):
    """One line of an old ledger. Its entry has the year that its dump was given."""

    paper: str
    entry: Entry


def ledger_paths(content: Content) -> list[str]:
    return [path for path in content.paths(ledger.FOLDER) if _LEDGER.fullmatch(path)]


def decision_paths(content: Content) -> list[str]:
    return list(filter(is_decision, content.paths(decision_files.FOLDER)))


def is_decision(path: str) -> bool:
    return bool(_DECISION.fullmatch(path))


class Part:
    def __init__(self, content: Content, path: str) -> None:
        self._path = path
        header, *lines = (content.read(path) or b"").split(b"\n")
        self._lines = {number: line for number, line in enumerate(lines, 2) if line.strip()}
        self.dump = self._dump(header)

    def _dump(self, header: bytes) -> Dump:
        try:
            values = json.loads(header)
            config.check_format(values.pop("papershelf"), self._path, 1)
            return receipts.dump_from(values)
        except _DAMAGE:
            raise ledger.damaged(self._path, 1) from None

    def papers(self) -> Iterator[tuple[int, str]]:
        """Yield the position and paper of each entry, without reading the entries."""
        for number, line in self._lines.items():
            if start := _LINE_START.match(line):
                yield int(start[1]), start[2].decode()
            else:
                paper, entry = self._line(number)
                yield entry.position, paper

    def lines(self) -> list[Line]:
        return [self._line(number) for number in self._lines]

    def _line(self, number: int) -> Line:
        try:
            values = json.loads(self._lines[number])
            paper = values.pop("paper")
            if values.pop("year_omitted", False):
                values["yearless_day"] = dates.month_and_day(values["date"])
            if not is_slug(paper):
                raise ValueError(paper)
            return Line(paper, ledger.entry_from(values, self.dump.id))
        except _DAMAGE:
            raise ledger.damaged(self._path, number) from None


def as_receipts(content: Content) -> dict[str, Receipt]:
    """Return a receipt for each old dump, under the path of its first part."""
    first_paths: dict[str, str] = {}
    found: dict[str, Receipt] = {}
    for path in ledger_paths(content):
        part = Part(content, path)
        first_path = first_paths.setdefault(part.dump.id, path)
        found.setdefault(first_path, Receipt(part.dump, {})).papers.update(part.papers())
    return found


def decision_fields(content: Content, path: str) -> yamlio.Fields:
    fields = decision_files.fields_of(content, path)
    if (kind := fields.text("decision")) not in _KINDS:
        raise fields.error("decision", f"Unknown decision {excerpt(kind)}", decision_files.RESTORE)
    return fields


def kept_apart(content: Content, path: str) -> DecisionFile | None:
    """Read a decision unless it is a merge, since in format 1 a merge had already changed the ledgers."""
    fields = decision_fields(content, path)
    if fields.text("decision") == decision_files.MERGE:
        return None
    return DecisionFile(fields.text("decision"), fields.text("time"), fields.texts("papers"), path=path)
