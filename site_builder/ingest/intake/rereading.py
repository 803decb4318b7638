"""A known dump that reads differently now, as after the readers have improved, replaces its old entries."""

from collections.abc import Iterable, Sequence

from site_builder.ingest.dumps.read import NewDump
from site_builder.ingest.intake.following import follow
from site_builder.ingest.papers.shelf import Shelf
from site_builder.ingest.years import dated
from site_builder.model.dump import Entry, Ref
from site_builder.model.fields import Facts


def reads_differently(shelf: Shelf, new: NewDump) -> bool:
    """But not if it only lacks something and says why, as a BibTeX file does without its file of abbreviations."""
    on_file = shelf.entries_as_read(new.dump.id)
    old, now = ({entry.position: entry.facts for entry in entries} for entries in (on_file, new.entries))
    if new.warnings and old.keys() == now.keys():
        return old != now and _count_values(now.values()) >= _count_values(old.values())
    return old != now


def _count_values(records: Iterable[Facts]) -> int:
    return sum(len(facts.known()) + len(facts.authors) for facts in records)


def replace_entries(shelf: Shelf, new: NewDump) -> tuple[list[Entry], dict[Ref, str]]:
    """Returns the new entries, and the homes of those that were there before. The dump keeps its day and its year."""
    dump = shelf.history.dump(new.dump.id)._replace(format=new.dump.format, skipped=new.skipped)
    old = shelf.entries_at(shelf.history.refs_in(dump.id))
    entries = [entry._replace(dump=dump.id) for entry in new.entries]
    followed = _followed(old, [dated(entry, dump) for entry in entries])
    homes = {ref: shelf.history.home(before.ref) for ref, before in followed.items()}
    shelf.history.rehome({ref: "" for ref in shelf.history.refs_in(dump.id) if ref not in homes})
    shelf.history.rehome(homes)
    return shelf.add_dump(dump, entries), homes


def _followed(old: Sequence[Entry], new: Sequence[Entry]) -> dict[Ref, Entry]:
    """If no other record has moved, one that is past recognising is still the one at its position."""
    followed = follow(old, new, is_same_text=True)
    has_same_positions = [entry.ref for entry in old] == [entry.ref for entry in new]
    if has_same_positions and all(ref == before.ref for ref, before in followed.items()):
        return {entry.ref: entry for entry in old}
    return followed
