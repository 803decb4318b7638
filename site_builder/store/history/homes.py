"""Which entries are which paper: what the receipts say, with the splits and merges on top.

An entry has one home, the id of a paper. A split gives entries new homes. A merge leaves them where they are, and makes
one paper a part of another, so undoing it takes nothing but deleting the decision.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from site_builder.biblio import dates
from site_builder.model.dump import Dump, Entry, Ref
from site_builder.store.content import Content
from site_builder.store.history import decision_files, format_1, receipts
from site_builder.store.history.decision_files import MERGE, DecisionFile
from site_builder.store.history.receipts import Receipt


class _Merges(NamedTuple):
    of_other: dict[str, DecisionFile]
    into_keep: Mapping[str, list[DecisionFile]]
    void: list[DecisionFile]  # Two git branches may have merged one paper twice, or two papers each into the other.


class History:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._receipts: dict[str, Receipt] = {}  # The keys are the dumps' ids, the earliest first.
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
        """Return them in the order in which they came."""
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

    def note_arrival(self, dump_id: str, entries: Sequence[Entry], by_hand: Iterable[str]) -> None:
        """Complete a new receipt. No entry gave the papers in `by_hand` a title, and they are older than this dump."""
        receipt, known = self._receipts[dump_id], self.times_written_by_hand()
        self._receipts[dump_id] = receipt._replace(
            replacements=frozenset(entry.position for entry in entries if entry.is_replacement),
            untitled=frozenset(entry.position for entry in entries if entry.facts.waiting),
            by_hand=(*receipt.by_hand, *(paper for paper in by_hand if paper not in known)),
        )

    def times_written_by_hand(self) -> dict[str, str]:
        """Return a time for each hand-written paper's id: that of the last dump before it was written."""
        receipts = reversed(self._receipts.values())
        return {paper: one.dump.after or one.dump.added for one in receipts for paper in one.by_hand}

    def is_replacement(self, ref: Ref) -> bool:
        dump_id, position = ref
        return position in self._receipts[dump_id].replacements

    def is_untitled(self, ref: Ref) -> bool:
        dump_id, position = ref
        return position in self._receipts[dump_id].untitled

    def remove(self, dump_id: str) -> None:
        self.rehome(dict.fromkeys(self.refs_in(dump_id), ""))
        del self._receipts[dump_id]
        self._changed_dumps.add(dump_id)

    def next_time(self) -> str:
        """Return the time now, or just after the latest dump or decision, so that times give the order of events."""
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
        """Return them in the order in which they got their first entry."""
        return [home for home, refs in self._members.items() if refs]

    def refs_at(self, home: str) -> list[Ref]:
        return list(self._members.get(home, ()))

    def refs_of(self, paper: str, aliases: Iterable[str] = ()) -> list[Ref]:
        """Return the entries of a paper, of its parts and of these aliases, the earliest first."""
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
            moved = dict(split.moved_entries())
            if not refs.isdisjoint(moved):
                staying = (decision_files.moved_entry(ref, home) for ref, home in moved.items() if ref not in refs)
                self.amend(split.with_details(entries=tuple(staying)))

    # Decisions

    def decisions(self) -> list[DecisionFile]:
        """Return them in the order in which they were made."""
        return sorted(self._decisions.values(), key=lambda decision: decision.time)

    def decision_at(self, path: str) -> DecisionFile | None:
        return self._decisions.get(path)

    def add_decision(self, decision: DecisionFile) -> None:
        self.amend(decision._replace(path=decision.new_path()))
        if any(decision.moved_entries()):
            self._index()

    def amend(self, decision: DecisionFile) -> None:
        """Replace the decision that has this one's path."""
        self._decisions[decision.path] = decision
        self._content.write(decision.path, decision.render().encode())
        self._clear_merge_cache()

    def withdraw(self, path: str) -> None:
        decision = self._decisions.pop(path)
        self._content.write(path, None)
        self._clear_merge_cache()
        if any(decision.moved_entries()):
            self._index()

    def _clear_merge_cache(self) -> None:
        """Have them worked out again when they are next needed."""
        vars(self).pop("_merges", None)

    @cached_property
    def _merges(self) -> _Merges:
        merges = _Merges({}, defaultdict(list), [])
        for decision in self.decisions():
            if decision.kind != MERGE:
                continue
            if decision.other in merges.of_other or _whole(decision.keep, merges.of_other) == decision.other:
                merges.void.append(decision)
            else:
                merges.of_other[decision.other] = decision
                merges.into_keep[decision.keep].append(decision)
        return merges

    def merge_of(self, other: str) -> DecisionFile | None:
        """Return the decision that made this paper a part of another."""
        return self._merges.of_other.get(other)

    def merges_into(self, keep: str) -> list[DecisionFile]:
        return self._merges.into_keep.get(keep, [])

    def void_merges(self) -> list[DecisionFile]:
        return self._merges.void

    def whole(self, home: str) -> str:
        """Return the paper that this one has become a part of, or else this one."""
        return _whole(home, self._merges.of_other)

    def parts(self, paper: str) -> list[str]:
        """Return the paper and all that were merged into it."""
        found = [paper]
        for part in found:
            found.extend(merge.other for merge in self.merges_into(part))
        return found

    def write_receipts(self) -> None:
        """Write the changed receipts. This waits until a command is done, since it may change one many times."""
        for dump_id in sorted(self._changed_dumps):
            paths = self._paths.pop(dump_id, [])
            for path in paths:
                self._content.write(path, None)
            receipt = self._receipts.get(dump_id)
            if receipt and (receipt.papers or not (receipt.dump.replaced or receipt.dump.lookup)):
                self._content.write(paths[0] if paths else receipt.new_path(), receipt.render().encode())


def _whole(paper: str, merge_of: Mapping[str, DecisionFile]) -> str:
    while paper in merge_of:
        paper = merge_of[paper].keep
    return paper


def _read_decisions(content: Content) -> dict[str, DecisionFile]:
    found = {}
    for path in content.paths(decision_files.FOLDER):
        if format_1.is_decision(path):
            if decision := format_1.kept_apart(content, path):
                found[path] = decision
        elif path.endswith(".yml"):
            found[path] = decision_files.read(content, path)
    return found
