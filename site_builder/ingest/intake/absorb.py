"""Taking read dumps onto the shelf: the step that `ingest`, `fetch` and `enrich` share."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from site_builder.ingest.dumps.read import NewDump
from site_builder.ingest.intake import backup, rereading
from site_builder.ingest.intake.keeping import Taken
from site_builder.ingest.papers import dating
from site_builder.ingest.papers.losses import Losses, changed_since, facts_now, remove_unlisted
from site_builder.ingest.papers.parting import grown_apart
from site_builder.ingest.papers.placing import Placed, place
from site_builder.ingest.papers.shelf import Shelf
from site_builder.ingest.years import with_own_year
from site_builder.model.dump import Dump, Entry, Ref


@dataclass
class Outcome:
    placed: Placed = field(default_factory=Placed)
    new: list[int] = field(default_factory=list)  # For each text, how many papers it brought.
    known: list[bool] = field(default_factory=list)  # For each text, whether all that is taken of it was on file.
    corrected_years: list[str] = field(default_factory=list)  # The ids of dumps.
    deleted: set[str] = field(default_factory=set)  # Papers of known dumps whose files the owner has deleted.
    mended: Losses = field(default_factory=Losses)  # What reading known dumps again did to their papers.


def absorb(shelf: Shelf, texts: Sequence[Taken], restore: bool = False) -> Outcome:
    outcome = Outcome()
    found_now = [sum(_mend(shelf, new, outcome) for new in text.dumps) for text in texts]
    entries: list[Entry] = []
    homes: dict[Ref, str] = {}
    registered: list[NewDump] = []
    for new in (new for text in texts for new in text.dumps):
        if not shelf.has_dump(new.dump.id):
            registered.append(new)
            entries += _register(shelf, new)
            homes |= backup.homes(shelf, new.entries) | _known_homes(shelf, new)
        elif new.dump.taken and (known := shelf.history.dump(new.dump.id)).year_from not in ("", "given"):
            dating.change_dump(shelf, with_own_year(known._replace(taken=new.dump.taken), new.entries))
            outcome.corrected_years.append(known.id)
    outcome.placed.add(place(shelf, entries, homes))
    backup.restore(shelf, entries, outcome.placed.new_papers)
    outcome.corrected_years += dating.correct_years(shelf)
    for text, found in zip(texts, found_now, strict=True):
        is_new = any(text.now is new for new in registered)
        founded = outcome.placed.founded_by[text.now.dump.id] if is_new else 0
        known_dumps = text.earlier if is_new else text.dumps
        outcome.known.append(not is_new)
        outcome.new.append(found + founded + sum(_restored(shelf, new.dump, outcome, restore) for new in known_dumps))
    return outcome


def _mend(shelf: Shelf, new: NewDump, outcome: Outcome) -> int:
    """Read a known dump again. Returns how many papers it turns out to have besides."""
    if not shelf.has_dump(new.dump.id) or not rereading.reads_differently(shelf, new):
        return 0
    papers = shelf.papers_in(new.dump.id)
    before = facts_now(shelf, papers)
    placed = place(shelf, *rereading.replace_entries(shelf, new))
    loose = grown_apart(shelf, new.dump.id, before)
    shelf.history.rehome({entry.ref: "" for entry in loose})
    placed.add(place(shelf, loose, {}))
    losses = remove_unlisted(shelf, papers)
    outcome.placed.add(placed)
    outcome.mended.removed += losses.removed
    outcome.mended.kept += losses.kept
    outcome.mended.changed += changed_since(shelf, before)
    return len(placed.new_papers)


def _register(shelf: Shelf, new: NewDump) -> list[Entry]:
    if not new.entries:
        return []
    dump = new.dump if new.dump.year else with_own_year(new.dump, new.entries)
    dump = dump._replace(skipped=new.skipped)
    if shelf.history.knows(dump.id):  # It was replaced, or its ledger was deleted.
        earlier = shelf.history.dump(dump.id)
        return shelf.add_dump(dump._replace(added=earlier.added, after=earlier.after), new.entries)
    latest = max((other.added for other in shelf.history.dumps()), default="")
    return shelf.add_dump(dump._replace(added=shelf.history.next_time(), after=latest), new.entries)


def _known_homes(shelf: Shelf, new: NewDump) -> dict[Ref, str]:
    """Those that its receipt has from an earlier time, and those that come with it."""
    earlier = shelf.history.refs_in(new.dump.id) if new.entries else []
    return {ref: shelf.history.home(ref) for ref in earlier if shelf.has_file(shelf.id_of(ref))} | new.homes_by_ref


def _restored(shelf: Shelf, dump: Dump, outcome: Outcome, restore: bool) -> int:
    """Papers whose files were deleted stay so, unless `restore` is set. Returns how many came back."""
    deleted = [id for id in dict.fromkeys(map(shelf.id_of, shelf.history.refs_in(dump.id))) if not shelf.has_file(id)]
    if not restore:
        outcome.deleted.update(deleted)
        return 0
    for paper in map(shelf.open, deleted):
        shelf.give_file(paper)
        outcome.placed.new_papers.append(paper)
    return len(deleted)
