"""Which entries are which paper: what the receipts say, with the splits and merges on top.

An entry has one home, the id of a paper. A split gives entries new homes. A merge leaves them where they are, and makes
one paper a part of another, so undoing it takes nothing but deleting the decision.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from site_builder.model.dump import Dump, Ref
from site_builder.store import decisions, format_1, receipts
from site_builder.store.content import Content
from site_builder.store.decisions import DISTINCT, MERGE, SPLIT, Decision
from site_builder.store.receipts import Receipt
from site_builder.text import dates


class _Merges(NamedTuple):
    of_other: dict[str, Decision]
    into_keep: Mapping[str, list[Decision]]
    void: list[Decision]  # Two git branches may have merged one paper twice, or two papers each into the other.


class History:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._receipts: dict[str, Receipt] = {}  # By the dump's id, the earliest first.
        self._paths: dict[str, list[str]] = defaultdict(list)  # Two git branches may each have ingested a dump.
        self._changed_dumps: set[str] = set()
        on_file = format_1.as_receipts(content) | receipts.read_all(content)
        for path in sorted(on_file, key=lambda path: (on_file[path].dump.added, on_file[path].dump.id, path)):
            self._receipts.setdefault(on_file[path].dump.id, on_file[path])
            self._paths[on_file[path].dump.id].append(path)
        self._decisions = _read_decisions(content)
        self._index()

    def _index(self) -> None:
        self._moved = {
            ref: home for decision in self.decisions() for ref, home in decision.moved_entries() if self.has(ref)
        }
        self._members: defaultdict[str, dict[Ref, None]] = defaultdict(dict)
        for dump_id, receipt in self._receipts.items():
            for position, home in receipt.papers.items():
                self._members[self._moved.get((dump_id, position), home)][dump_id, position] = None

    def has(self, ref: Ref) -> bool:
        dump_id, position = ref
        return dump_id in self._receipts and position in self._receipts[dump_id].papers

    # Dumps

    def dumps(self) -> list[Dump]:
        """The earliest first."""
        return [receipt.dump for receipt in self._receipts.values()]

    def dump(self, dump_id: str) -> Dump:
        return self._receipts[dump_id].dump

    def knows(self, dump_id: str) -> bool:
        return dump_id in self._receipts

    def ingested_twice(self) -> list[Dump]:
        return [self.dump(dump_id) for dump_id, paths in self._paths.items() if len(paths) > 1]

    def put(self, dump: Dump) -> None:
        """Add a dump, or change what is known of one."""
        self._receipts[dump.id] = self._receipts.get(dump.id, Receipt(dump, {}))._replace(dump=dump)
        self._changed_dumps.add(dump.id)

    def note_arrival(self, dump_id: str, replacements: frozenset[int], by_hand: Iterable[str]) -> None:
        """`by_hand` are the papers that have no entry. Those that are new count as having come before this dump."""
        receipt, known = self._receipts[dump_id], self.times_written_by_hand()
        by_hand = (*receipt.by_hand, *(paper for paper in by_hand if paper not in known))
        self._receipts[dump_id] = receipt._replace(replacements=replacements, by_hand=by_hand)

    def times_written_by_hand(self) -> dict[str, str]:
        """By id. A file does not tell when it was written, so it counts as having come with the last dump before it."""
        receipts = reversed(self._receipts.values())
        return {paper: one.dump.after or one.dump.added for one in receipts for paper in one.by_hand}

    def is_replacement(self, ref: Ref) -> bool:
        dump_id, position = ref
        return position in self._receipts[dump_id].replacements

    def remove(self, dump_id: str) -> None:
        self.rehome(dict.fromkeys(self.refs_in(dump_id), ""))
        del self._receipts[dump_id]
        self._changed_dumps.add(dump_id)

    def next_time(self) -> str:
        """Now, but always after all that is on record, so that the order of events is too."""
        times = [*(dump.added for dump in self.dumps()), *(decision.time for decision in self._decisions.values())]
        latest = dt.datetime.fromisoformat(max(times, default="1970-01-01T00:00:00Z"))
        return dates.timestamp(max(dates.now(), latest + dt.timedelta(milliseconds=1)))

    # Entries and their homes

    def refs_in(self, dump_id: str) -> list[Ref]:
        return [(dump_id, position) for position in self._receipts[dump_id].papers]

    def home(self, ref: Ref) -> str:
        dump_id, position = ref
        return self._moved.get(ref) or self._receipts[dump_id].papers.get(position, "")

    def homes(self) -> list[str]:
        """In the order in which they got their first entry."""
        return [home for home, refs in self._members.items() if refs]

    def refs_at(self, home: str) -> list[Ref]:
        return list(self._members.get(home, ()))

    def refs_of(self, paper: str, aliases: Iterable[str] = ()) -> list[Ref]:
        """The entries of a paper and its parts, the earliest first. An alias may be the home of some too."""
        homes = dict.fromkeys((*self.parts(paper), *(alias for alias in aliases if not self.merge_of(alias))))
        refs = [ref for home in homes for ref in self._members.get(home, ())]
        return sorted(refs, key=lambda ref: (self.dump(ref[0]).added, ref)) if len(refs) > 1 else refs

    def rehome(self, homes: Mapping[Ref, str]) -> None:
        """Give entries a home, or with "" none."""
        moved = set()
        for ref, home in homes.items():
            if (old_home := self.home(ref)) == home:
                continue
            dump_id, position = ref
            if old_home:
                del self._members[old_home][ref], self._receipts[dump_id].papers[position]
            if home:
                self._members[home][ref], self._receipts[dump_id].papers[position] = None, home
            if self._moved.pop(ref, None):
                moved.add(ref)
            self._changed_dumps.add(dump_id)
        if moved:
            self._take_out_of_splits(moved)

    def _take_out_of_splits(self, refs: set[Ref]) -> None:
        for split in self.decisions():
            staying = [decisions.moved_entry(ref, home) for ref, home in split.moved_entries() if ref not in refs]
            if len(staying) < len(split.entries):
                self.amend(split, split._replace(entries=tuple(staying)))

    # Decisions

    def decisions(self) -> list[Decision]:
        """The earliest first."""
        return sorted(self._decisions.values(), key=lambda decision: decision.time)

    def record(self, decision: Decision) -> None:
        self._write(decision.new_path(), decision)
        if decision.decision == SPLIT:
            self._index()

    def amend(self, old: Decision, new: Decision) -> None:
        self._write(self._path_of(old), new)

    def withdraw(self, decision: Decision) -> None:
        self._write(self._path_of(decision), None)
        if decision.decision == SPLIT:
            self._index()

    def _path_of(self, decision: Decision) -> str:
        return next(path for path, other in self._decisions.items() if other == decision)

    def _write(self, path: str, decision: Decision | None) -> None:
        if decision:
            self._decisions[path] = decision
        else:
            del self._decisions[path]
        self._content.write(path, decision.render().encode() if decision else None)
        for name in ("_merges", "_apart"):  # They are worked out again when they are next needed.
            vars(self).pop(name, None)

    @cached_property
    def _merges(self) -> _Merges:
        merges = _Merges({}, defaultdict(list), [])
        for decision in self.decisions():
            if decision.decision != MERGE:
                continue
            if decision.other in merges.of_other or _whole(decision.keep, merges.of_other) == decision.other:
                merges.void.append(decision)
            else:
                merges.of_other[decision.other] = decision
                merges.into_keep[decision.keep].append(decision)
        return merges

    def merge_of(self, other: str) -> Decision | None:
        """The decision that made this paper a part of another."""
        return self._merges.of_other.get(other)

    def merges_into(self, keep: str) -> list[Decision]:
        return self._merges.into_keep.get(keep, [])

    def void_merges(self) -> list[Decision]:
        return self._merges.void

    def whole(self, home: str) -> str:
        """The paper that this one has become a part of, or else itself."""
        return _whole(home, self._merges.of_other)

    def parts(self, paper: str) -> list[str]:
        """The paper, and all that were merged into it."""
        found = [paper]
        for part in found:
            found.extend(merge.other for merge in self.merges_into(part))
        return found

    @cached_property
    def _apart(self) -> Mapping[str, set[int]]:
        """For each paper, the numbers of the decisions that keep it apart from others."""
        numbers: defaultdict[str, set[int]] = defaultdict(set)
        for number, decision in enumerate(self._decisions.values()):
            for paper in decision.papers if decision.decision in (SPLIT, DISTINCT) else ():
                numbers[paper].add(number)
        return numbers

    def are_apart(self, some: Iterable[str], others: Iterable[str]) -> bool:
        """Whether the owner has said that one of these papers is not one of those."""
        if not self._apart:
            return False
        ours, theirs = (
            {number for paper in papers for part in self.parts(paper) for number in self._apart.get(part, ())}
            for papers in (some, others)
        )
        return not ours.isdisjoint(theirs)

    def write_receipts(self) -> None:
        """Once, when a command is done, since it may change one receipt many times."""
        for dump_id in sorted(self._changed_dumps):
            paths = self._paths.pop(dump_id, [])
            for path in paths:
                self._content.write(path, None)
            if (receipt := self._receipts.get(dump_id)) and receipt.papers:
                self._content.write(paths[0] if paths else receipt.new_path(), receipt.render().encode())


def _whole(paper: str, merge_of: Mapping[str, Decision]) -> str:
    while paper in merge_of:
        paper = merge_of[paper].keep
    return paper


def _read_decisions(content: Content) -> dict[str, Decision]:
    found = {}
    for path in content.paths(decisions.FOLDER):
        if format_1.is_decision(path):
            if decision := format_1.kept_apart(content, path):
                found[path] = decision
        elif path.endswith(".yml"):
            found[path] = decisions.read(content, path)
    return found
