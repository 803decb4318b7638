"""Matching the entries of two git branches with each other, once all files are whole again."""

from site_builder.library import year_proofs
from site_builder.library.match.evidence import compare
from site_builder.library.match.profile import Profile
from site_builder.library.placing import place
from site_builder.library.reconcile.conflicted_files import Namesake
from site_builder.library.shelf import Shelf
from site_builder.library.synced import keep_latest_versions


def part_namesakes(shelf: Shelf, namesakes: list[Namesake]) -> None:
    """Give each entry to the one of two namesakes that it fits better."""
    for namesake in namesakes:
        first, second = Profile(namesake.first), Profile(namesake.second)
        for entry in shelf.entries(shelf.open(namesake.old_id)):
            ours = Profile(entry.facts)
            if entry.facts == namesake.second or compare(ours, second).score > compare(ours, first).score:
                shelf.history.rehome({entry.ref: shelf.open(namesake.new_id).id})


def match_across_branches(shelf: Shelf) -> list[tuple[str, str]]:
    """Match the dumps that each branch ingested without the other's. Return the papers that are one."""
    keep_latest_versions(shelf)
    unaware = shelf.history.ingested_twice()
    latest = ""
    for dump in shelf.history.dumps():
        if dump.after < latest:
            unaware.append(dump)
            shelf.history.put(dump._replace(after=latest))
        latest = dump.added
    if not unaware:
        return []
    for dump in shelf.history.ingested_twice():
        shelf.history.put(shelf.history.dump(dump.id))  # Writing it leaves one receipt.
    parted_at = min(dump.after for dump in unaware)
    dumps = (dump for dump in shelf.history.dumps() if dump.added > parted_at and shelf.has_dump(dump.id))
    entries = shelf.entries_at([ref for dump in dumps for ref in shelf.history.refs_in(dump.id)])
    placed = place(shelf, entries, {entry.ref: shelf.history.home(entry.ref) for entry in entries})
    year_proofs.correct_years(shelf)
    return placed.joined
