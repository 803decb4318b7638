"""Choosing which private notes and tags come in: those that are asked for, and those that the site holds already."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from site_builder.ingest.read.dump import NewDump
from site_builder.ingest.take.same_entries import found_again
from site_builder.library.shelf import Shelf
from site_builder.model.dump import Entry
from site_builder.model.private_values import KINDS, PRIVATE_FIELDS, ValuesByField, not_taken, taken


def taking(new: NewDump, kinds: Sequence[str]) -> NewDump:
    """Return the dump with the private values of these kinds added to its entries."""
    names = [name for kind in kinds for name in KINDS.get(kind, ())]
    entries = [_with(entry, {name: not_taken(entry, name) for name in names}) for entry in new.entries]
    return new._replace(entries=entries, take=kinds)


def _with(entry: Entry, values: ValuesByField) -> Entry:
    """Return the entry with these private values added, in the order of its dump."""
    if not entry.with_private or not any(values.values()):
        return entry
    lists: dict[str, Any] = {}
    for name, more in values.items():
        wanted = dict.fromkeys((*getattr(entry.facts, name), *more))
        in_order = (value for value in getattr(entry.with_private, name) if value in wanted)
        lists[name] = tuple(dict.fromkeys((*in_order, *wanted)))
    own = (value for name, more in values.items() if name != "source_notes" for value in more)
    return entry._replace(facts=entry.facts._replace(**lists), own_values=(*entry.own_values, *own))


def with_held(shelf: Shelf, new: NewDump) -> NewDump:
    """Add the private values that the site has from this text, or from the version of it that was synced last."""
    if not any(entry.with_private for entry in new.entries):
        return new
    on_file: defaultdict[int, list[Entry]] = defaultdict(list)
    for dump in shelf.history.dumps():
        if new.dump.id in (dump.id, dump.part_of) and shelf.has_dump(dump.id):
            found = found_again(shelf.entries_as_read(dump.id), new.entries, is_whole=not dump.part_of)
            for (_, position), old in found.items():
                on_file[position].append(old)
    for position, home in new.homes.items():
        if position not in on_file:
            refs = [ref for ref in shelf.history.refs_at(home) if shelf.history.dump(ref[0]).synced]
            on_file[position] = shelf.entries_at(refs)
    return new._replace(entries=[_with(entry, _held(entry, on_file[entry.position])) for entry in new.entries])


def _held(entry: Entry, earlier: Sequence[Entry]) -> ValuesByField:
    """What has left the library leaves the site. A note that was rewritten there stays as it was taken."""
    held = {}
    for name in PRIVATE_FIELDS if earlier else ():
        before = {value.casefold(): value for old in earlier for value in getattr(old.facts, name)}
        left = not_taken(entry, name)
        held[name] = [value for value in left if value.casefold() in before]
        if name == "source_notes" and len(held[name]) < len(left):
            held[name] = list(before.values())
    return held


def count_not_taken(entries: Sequence[Entry]) -> dict[str, int]:
    """Count for each kind the entries that have values which were left out."""
    private = [entry for entry in entries if entry.with_private]
    found = (kind for kind, names in KINDS.items() for one in private if any(not_taken(one, name) for name in names))
    return dict(Counter(found))


def count_held(entries: Sequence[Entry], asked_for: Collection[str]) -> dict[str, int]:
    """Count for each kind that was not asked for the entries that have its private values anyway."""
    private = [entry for entry in entries if entry.with_private]
    kinds = (kind for kind in KINDS if kind not in asked_for)
    return dict(Counter(kind for kind in kinds for one in private if any(taken(one, name) for name in KINDS[kind])))
