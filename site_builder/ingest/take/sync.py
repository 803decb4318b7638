"""`ingest --sync`: a file replaces its last version, so that the site follows a library that is kept elsewhere."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from site_builder.errors import Problem, ShelfError, refusal
from site_builder.ingest.read.dump import NewDump
from site_builder.ingest.take.add_dumps import Outcome, add_dumps
from site_builder.ingest.take.keep import Taken, select_entries
from site_builder.ingest.take.restore import stand_in_for_library
from site_builder.ingest.take.same_entries import pair_entries
from site_builder.library.lost_entries import (
    Losses,
    changed_since,
    facts_now,
    place_those_grown_apart,
    remove_unlisted,
    undo_groundless_merges,
)
from site_builder.library.shelf import OpenPaper, Shelf
from site_builder.library.synced import are_versions, live_versions, retire, versions_of
from site_builder.library.years import dated, with_own_year
from site_builder.model.dump import Dump
from site_builder.model.fields import Facts
from site_builder.text.plural import count_of
from site_builder.text.slugs import short_hash

_FEW_PAPERS = 10
_FORCE = "Nothing was changed. If the file is right, add --force."


def sync(shelf: Shelf, dumps: Sequence[NewDump], force: bool, restore: bool) -> tuple[list[Taken], Outcome, Losses]:
    for (name, _), count in Counter((new.dump.name, new.dump.folder) for new in dumps).items():
        if count > 1:
            raise refusal("This file is given twice, so it would replace itself", "Name it once.", name)
    for new in dumps:
        stand_in_for_library(shelf, new.dump.name)
    dumps = [_with_homes(shelf, new, force) for new in _with_libraries(shelf, dumps, force)]
    texts = select_entries(shelf, dumps, ignore_earlier_parts=True)
    texts = [text._replace(now=_as_synced(shelf, text.now)) for text in texts]
    outdated = [old for text in texts for old in versions_of(shelf, text.now.dump) if old.id != text.now.dump.id]
    papers = [paper for old in outdated for paper in shelf.papers_in(old.id)]
    before = facts_now(shelf, papers)
    for old in outdated:
        retire(shelf, old)
    outcome = add_dumps(shelf, texts, restore)
    for number, text in enumerate(texts):
        parted = _part_what_differs(shelf, text.now.dump, before)
        outcome.placed.new_papers += parted
        outcome.new[number] += len(parted)
    losses = remove_unlisted(shelf, papers)
    losses.changed = changed_since(shelf, before)
    return texts, outcome, losses


def _part_what_differs(shelf: Shelf, dump: Dump, before: Mapping[OpenPaper, Facts]) -> list[OpenPaper]:
    """Part the entries that an earlier version gave as one paper, if they are two now. Return the new papers."""
    earlier = {old.id for old in shelf.history.dumps() if old.replaced and are_versions(old, dump)}
    back = undo_groundless_merges(shelf, earlier)
    return [*back, *place_those_grown_apart(shelf, dump.id, before).new_papers]


def _as_synced(shelf: Shelf, new: NewDump) -> NewDump:
    """A text that came before under this name is followed from now on. Under another, it stays a dump of its own."""
    dump = new.dump
    if shelf.history.knows(dump.id) and not _may_become(shelf.history.dump(dump.id), dump):
        dump = dump._replace(id=short_hash(f"{dump.id} {dump.name}{dump.library}", len(dump.id)))
    entries = [entry._replace(dump=dump.id) for entry in new.entries]
    if shelf.has_dump(dump.id) and not shelf.history.dump(dump.id).synced:
        shelf.history.put(shelf.history.dump(dump.id)._replace(synced=True, library=dump.library, folder=dump.folder))
        if {entry.ref for entry in entries} == set(shelf.history.refs_in(dump.id)):
            shelf.add_dump(shelf.history.dump(dump.id), entries)  # A ledger from format 1 lacks their keys.
    return new._replace(dump=dump, entries=entries)


def _may_become(known: Dump, synced: Dump) -> bool:
    return are_versions(known, synced) if known.synced else known.name == synced.name


def _with_homes(shelf: Shelf, new: NewDump, force: bool) -> NewDump:
    """Give each entry the home that it had in the last version, and refuse a file that would lose too much."""
    versions = versions_of(shelf, new.dump)
    old = shelf.entries_at([ref for dump in versions for ref in shelf.history.refs_in(dump.id)])
    dump = with_own_year(new.dump, new.entries)
    paired = pair_entries(old, [dated(entry, dump) for entry in new.entries])
    if not versions:
        _point_out_a_plain_ingest(shelf, new.dump)
    if not force:
        own = {shelf.id_of(entry.ref) for entry in old}
        gone = own - {shelf.id_of(entry.ref) for entry in paired.values()}
        _refuse_a_doubtful_file(new, len(gone), len(own), max((dump.skipped for dump in versions), default=0))
    return new._replace(homes={position: shelf.history.home(entry.ref) for (_, position), entry in paired.items()})


def _point_out_a_plain_ingest(shelf: Shelf, first: Dump) -> None:
    plain = (dump for dump in shelf.history.dumps() if dump.name == first.name and not dump.synced)
    if other := next((dump for dump in plain if dump.id != first.id), None):
        remedy = f"`papershelf forget {other.id[:8]}` takes that one back."
        shelf.notices.append(f"Another {first.name} came without --sync, so what it said still counts; {remedy}")


def _refuse_a_doubtful_file(new: NewDump, gone: int, own: int, skipped_before: int) -> None:
    if new.is_cut:
        raise refusal("The file is cut off, so it cannot stand for the whole library", _FORCE, new.dump.name)
    if gone > _FEW_PAPERS and 2 * gone > own:
        raise refusal(f"The file would remove {gone:,} of its {own:,} papers", _FORCE, new.dump.name)
    if gone and new.skipped > skipped_before:
        unread = count_of(new.skipped, "entry", "entries")
        cause = f"The file would remove {count_of(gone, 'paper')}, perhaps only because {unread} cannot be read"
        raise ShelfError(*new.warnings, Problem(cause, _FORCE, new.dump.name))


# Which library a file is a version of


class _Overlap(NamedTuple):
    """What a new file has in common with the last version of a library."""

    is_same_folder: bool
    shared: int
    shared_keys: int
    old_size: int
    new_size: int
    library: str

    @property
    def is_one_library(self) -> bool:
        """A file in its old place needs only a trace of the old one. A file from elsewhere needs most of it."""
        smaller = min(self.old_size, self.new_size)
        if self.is_same_folder:
            return bool(self.shared or self.shared_keys) or smaller < 2
        return 2 * self.shared > smaller and 2 * self.shared >= self.old_size


def _with_libraries(shelf: Shelf, dumps: Sequence[NewDump], force: bool) -> list[NewDump]:
    """Name the library of each file by its entries, since tools give every export the same name.

    With `force`, a file replaces the likeliest library of its name in any case.
    """
    fitting = sorted(
        (
            (overlap, number)
            for number, new in enumerate(dumps)
            for overlap in _overlaps(shelf, new)
            if force or overlap.is_one_library
        ),
        reverse=True,
    )
    libraries: dict[int, str] = {}
    taken = set()
    for overlap, number in fitting:
        if number not in libraries and (dumps[number].dump.name, overlap.library) not in taken:
            libraries[number] = overlap.library
            taken.add((dumps[number].dump.name, overlap.library))
    return [
        _in_library(new, libraries[number] if number in libraries else _new_library(shelf, new.dump))
        for number, new in enumerate(dumps)
    ]


def _in_library(new: NewDump, library: str) -> NewDump:
    return new._replace(dump=new.dump._replace(synced=True, library=library))


def _overlaps(shelf: Shelf, new: NewDump) -> list[_Overlap]:
    found = []
    for dump in live_versions(shelf):
        if dump.name == new.dump.name:
            old = shelf.entries_as_read(dump.id)
            keys = {entry.key for entry in old if entry.key and not entry.key.isdigit()}
            overlap = _Overlap(
                is_same_folder=dump.folder in ("", new.dump.folder),  # Format 2 did not record the folder.
                shared=len(pair_entries(old, new.entries)),
                shared_keys=sum(entry.key in keys for entry in new.entries),
                old_size=len(old),
                new_size=len(new.entries),
                library=dump.library,
            )
            found.append(overlap)
    return found


def _new_library(shelf: Shelf, dump: Dump) -> str:
    """Name a new library by its folder, so that two git branches which begin to sync one file agree."""
    others = {other.library: other for other in live_versions(shelf) if other.name == dump.name}
    for other in others.values():
        remedy = f"If it was to replace that one, run `papershelf forget {other.id[:8]}`."
        shelf.notices.append(f"{dump.name} is unlike the library that has its name, so both are followed. {remedy}")
    return short_hash(f"{dump.folder} {dump.id}", 8) if dump.folder in others else dump.folder
