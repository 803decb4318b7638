"""Adding read dumps to the shelf, which is the step that `ingest`, `fetch` and `enrich` share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from site_builder.ingest.read.dump import NewDump
from site_builder.ingest.take.keep import Taken
from site_builder.ingest.take.restore import homes_in_own_site, restore_backups
from site_builder.ingest.take.same_entries import pair_within_one_text
from site_builder.library import year_proofs
from site_builder.library.lost_entries import Losses, changed_since, facts_now, place_those_grown_apart, remove_unlisted
from site_builder.library.placing import Placed, place
from site_builder.library.shelf import Shelf
from site_builder.library.years import dated, with_own_year
from site_builder.model.dump import Dump, Entry, Ref
from site_builder.model.fields import Facts
from site_builder.text.slugs import slugify

ADDED = "Added papers"
"""This is the name of every dump that `add` makes."""


@dataclass
class Outcome:
    placed: Placed = field(default_factory=Placed)
    new: list[int] = field(default_factory=list)  # This tells for each text how many papers it brought.
    known: list[bool] = field(default_factory=list)  # This tells for each text whether it was on file already.
    corrected_years: list[str] = field(default_factory=list)  # These are the ids of dumps.
    deleted: set[str] = field(default_factory=set)  # The owner has deleted the files of these papers of known dumps.
    mended: Losses = field(default_factory=Losses)  # This is what reading known dumps again did to their papers.


def add_dumps(shelf: Shelf, texts: Sequence[Taken], restore: bool = False) -> Outcome:
    outcome = Outcome()
    found_now = [sum(_read_again(shelf, new, outcome) for new in text.dumps) for text in texts]
    entries: list[Entry] = []
    homes: dict[Ref, str] = {}
    registered: list[NewDump] = []
    for new in (new for text in texts for new in text.dumps):
        if not shelf.has_dump(new.dump.id):
            registered.append(new)
            entries += _register(shelf, new)
            homes |= homes_in_own_site(shelf, new.entries) | _known_homes(shelf, new)
        elif new.dump.taken and (known := shelf.history.dump(new.dump.id)).year_from not in ("", "given"):
            year_proofs.change_dump(shelf, with_own_year(known._replace(taken=new.dump.taken), new.entries))
            outcome.corrected_years.append(known.id)
    outcome.placed.add(place(shelf, entries, homes))
    restore_backups(shelf, entries, outcome.placed.new_papers)
    outcome.corrected_years += year_proofs.correct_years(shelf)
    _name_after_titles(shelf)
    for text, found in zip(texts, found_now, strict=True):
        is_new = any(text.now is new for new in registered)
        founded = outcome.placed.founded_by[text.now.dump.id] if is_new else 0
        known_dumps = text.earlier if is_new else text.dumps
        outcome.known.append(not is_new)
        outcome.new.append(
            found + founded + sum(_bring_back_deleted(shelf, new.dump, outcome, restore) for new in known_dumps)
        )
    return outcome


def _name_after_titles(shelf: Shelf) -> None:
    """Give the file of a paper that `add` could not look up the name that it would have had."""
    for paper in shelf.opened():
        was_waiting = paper.source and paper.source[0].facts.waiting
        if was_waiting and paper.is_published and paper.slug == paper.id:
            facts = shelf.says(paper).facts
            was_added = any(shelf.history.dump(dump).name == ADDED for dump, _ in shelf.refs(paper))
            if was_added and not facts.waiting:
                shelf.rename(paper, slugify(facts.title))


def _read_again(shelf: Shelf, new: NewDump, outcome: Outcome) -> int:
    """Replace the entries of a known dump that reads differently now. Return how many papers that adds."""
    if not shelf.has_dump(new.dump.id) or not _reads_differently(shelf, new):
        return 0
    papers = shelf.papers_in(new.dump.id)
    before = facts_now(shelf, papers)
    placed = place(shelf, *_replace_entries(shelf, new))
    placed.add(place_those_grown_apart(shelf, new.dump.id, before))
    losses = remove_unlisted(shelf, papers)
    outcome.placed.add(placed)
    outcome.mended.removed += losses.removed
    outcome.mended.kept += losses.kept
    outcome.mended.changed += changed_since(shelf, before)
    return len(placed.new_papers)


def _reads_differently(shelf: Shelf, new: NewDump) -> bool:
    """A text that only lacks values and warns of it does not count, such as BibTeX without its abbreviations."""
    on_file = shelf.ledger.entries(new.dump.id)  # This includes the entries of a backup that have no home.
    old, now = ({entry.position: entry.facts for entry in entries} for entries in (on_file, new.entries))
    if new.warnings and not new.is_mapped and old.keys() == now.keys():
        return old != now and _count_values(now.values()) >= _count_values(old.values())
    return old != now


def _count_values(all_facts: Iterable[Facts]) -> int:
    return sum(len(facts.known()) + len(facts.authors) + len(facts.extra) for facts in all_facts)


def _replace_entries(shelf: Shelf, new: NewDump) -> tuple[list[Entry], dict[Ref, str]]:
    """Return the new entries, and the homes of those that were there before. The dump keeps its day and year."""
    dump = shelf.history.dump(new.dump.id)._replace(format=new.dump.format, skipped=new.skipped)
    old = shelf.entries_at(shelf.history.refs_in(dump.id))
    entries = [entry._replace(dump=dump.id) for entry in new.entries]
    paired = pair_within_one_text(old, [dated(entry, dump) for entry in entries])
    homes = {ref: shelf.history.home(before.ref) for ref, before in paired.items()}
    shelf.history.rehome({ref: "" for ref in shelf.history.refs_in(dump.id) if ref not in homes})
    shelf.history.rehome(homes)
    return shelf.add_dump(dump, entries), homes


def _register(shelf: Shelf, new: NewDump) -> list[Entry]:
    """Store a new dump, and return its entries with their dates."""
    if not new.entries:
        return []
    dump = new.dump if new.dump.year else with_own_year(new.dump, new.entries)
    dump = dump._replace(skipped=new.skipped, is_backup=any(entry.backup for entry in new.entries))
    if shelf.history.knows(dump.id):  # It was replaced, or its ledger was deleted.
        earlier = shelf.history.dump(dump.id)
        return shelf.add_dump(dump._replace(added=earlier.added, after=earlier.after), new.entries)
    latest = max((other.added for other in shelf.history.dumps()), default="")
    return shelf.add_dump(dump._replace(added=shelf.history.next_time(), after=latest), new.entries)


def _known_homes(shelf: Shelf, new: NewDump) -> dict[Ref, str]:
    """Return the homes that the dump's receipt has from an earlier time, and those that come with the dump."""
    earlier = shelf.history.refs_in(new.dump.id) if new.entries else []
    return {ref: shelf.history.home(ref) for ref in earlier if shelf.has_file(shelf.id_of(ref))} | new.homes_by_ref


def _bring_back_deleted(shelf: Shelf, dump: Dump, outcome: Outcome, restore: bool) -> int:
    """Papers whose files were deleted stay so, unless `restore` is set. Return how many came back."""
    deleted = [id for id in dict.fromkeys(map(shelf.id_of, shelf.history.refs_in(dump.id))) if not shelf.has_file(id)]
    if not restore:
        outcome.deleted.update(deleted)
        return 0
    for paper in map(shelf.open, deleted):
        shelf.give_file(paper)
        outcome.placed.new_papers.append(paper)
    return len(deleted)
