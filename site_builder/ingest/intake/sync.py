"""`ingest --sync`: a file replaces the last one of its name, so that the site follows a library kept elsewhere."""

from collections import Counter
from collections.abc import Mapping, Sequence

from site_builder.ingest.dumps.read import NewDump
from site_builder.ingest.intake.absorb import Outcome, absorb
from site_builder.ingest.intake.following import could_be_corrected, follow
from site_builder.ingest.intake.keeping import Taken, take
from site_builder.ingest.papers.losses import Losses, changed_since, facts_now, remove_unlisted
from site_builder.ingest.papers.parting import grown_apart, undo_groundless_merges
from site_builder.ingest.papers.placing import place
from site_builder.ingest.papers.shelf import OpenPaper, Shelf
from site_builder.ingest.years import dated, with_own_year
from site_builder.model.dump import Dump, Entry, Ref
from site_builder.model.errors import Problem, ShelfError, excerpt, refusal
from site_builder.model.fields import Facts
from site_builder.text.plural import count_of
from site_builder.text.slugs import short_hash

_FEW_PAPERS = 10
_FORCE = "Nothing was changed. If the file is right, add --force."


def sync(shelf: Shelf, dumps: Sequence[NewDump], force: bool, restore: bool) -> tuple[list[Taken], Outcome, Losses]:
    for name, count in Counter(new.dump.name for new in dumps).items():
        if count > 1:
            raise refusal("Two files have this name, so each would replace the other", "Rename one.", name)
    texts = take(shelf, [_following(shelf, new, force) for new in dumps], ignore_earlier_parts=True)
    texts = [text._replace(now=_as_synced(shelf, text.now)) for text in texts]
    outdated = [old for text in texts for old in _versions(shelf, text.now.dump.name) if old.id != text.now.dump.id]
    papers = [paper for old in outdated for paper in shelf.papers_in(old.id)]
    before = facts_now(shelf, papers)
    for old in outdated:
        _retire(shelf, old)
    outcome = absorb(shelf, texts, restore)
    for number, text in enumerate(texts):
        parted = _part_what_differs(shelf, text.now.dump, before)
        outcome.placed.new_papers += parted
        outcome.new[number] += len(parted)
    losses = remove_unlisted(shelf, papers)
    losses.changed = changed_since(shelf, before)
    return texts, outcome, losses


def _part_what_differs(shelf: Shelf, dump: Dump, before: Mapping[OpenPaper, Facts]) -> list[OpenPaper]:
    """Records that an earlier version gave as one paper may be two now. Returns the papers that this adds."""
    earlier = {old.id for old in shelf.history.dumps() if old.replaced and old.name == dump.name}
    back = undo_groundless_merges(shelf, earlier)
    loose = grown_apart(shelf, dump.id, before)
    shelf.history.rehome({entry.ref: "" for entry in loose})
    return [*back, *place(shelf, loose, {}).new_papers] if loose else back


def keep_latest_versions(shelf: Shelf) -> None:
    """Two git branches may each have synced a file."""
    for name in sorted({dump.name for dump in shelf.history.dumps() if dump.synced}):
        versions = _versions(shelf, name)
        for old in versions[:-1]:
            papers = shelf.papers_in(old.id)
            for paper in set(shelf.papers_in(versions[-1].id)).difference(papers):
                if not paper.path:  # The other branch's version had removed it.
                    shelf.give_file(paper)
            _retire(shelf, old)
            remove_unlisted(shelf, papers)


def _versions(shelf: Shelf, name: str) -> list[Dump]:
    """Those that have not been replaced: one, as a rule."""
    return [dump for dump in shelf.history.dumps() if dump.synced and dump.name == name and not dump.replaced]


def _as_synced(shelf: Shelf, new: NewDump) -> NewDump:
    """A text that came before under this name is followed from now on. Under another, it stays a dump of its own."""
    dump = new.dump._replace(synced=True)
    if shelf.history.knows(dump.id) and shelf.history.dump(dump.id).name != dump.name:
        dump = dump._replace(id=short_hash(f"{dump.id} {dump.name}", len(dump.id)))
    entries = [entry._replace(dump=dump.id) for entry in new.entries]
    if shelf.has_dump(dump.id) and not shelf.history.dump(dump.id).synced:
        shelf.history.put(shelf.history.dump(dump.id)._replace(synced=True))
        if {entry.ref for entry in entries} == set(shelf.history.refs_in(dump.id)):
            shelf.add_dump(shelf.history.dump(dump.id), entries)  # A ledger from format 1 lacks their keys.
    return new._replace(dump=dump, entries=entries)


def _following(shelf: Shelf, new: NewDump, force: bool) -> NewDump:
    """With the home of each entry that the last version had."""
    versions = _versions(shelf, new.dump.name)
    old = shelf.entries_at([ref for dump in versions for ref in shelf.history.refs_in(dump.id)])
    dump = with_own_year(new.dump, new.entries)
    followed = follow(old, [dated(entry, dump) for entry in new.entries])
    _point_out_surprises(shelf, new, followed, is_first=not versions)
    if not force:
        own = {shelf.id_of(entry.ref) for entry in old}
        gone = own - {shelf.id_of(entry.ref) for entry in followed.values()}
        _refuse_a_doubtful_file(new, len(gone), len(own), max((dump.skipped for dump in versions), default=0))
    return new._replace(homes={position: shelf.history.home(entry.ref) for (_, position), entry in followed.items()})


def _point_out_surprises(shelf: Shelf, new: NewDump, followed: Mapping[Ref, Entry], is_first: bool) -> None:
    name = new.dump.name
    plain = (dump for dump in shelf.history.dumps() if dump.name == name and not dump.synced)
    if is_first and (other := next((dump for dump in plain if dump.id != new.dump.id), None)):
        remedy = f"`papershelf forget {other.id[:8]}` takes that one back."
        shelf.notices.append(f"Another {name} came without --sync, so what it said still counts; {remedy}")
    for entry in new.entries:
        if (old := followed.get(entry.ref)) and entry.key and not could_be_corrected(old.facts, entry.facts):
            slug = shelf.open(shelf.id_of(old.ref)).slug
            shelf.notices.append(f"{slug} is now {excerpt(entry.facts.title)}: the two share only their key in {name}.")


def _refuse_a_doubtful_file(new: NewDump, gone: int, own: int, skipped_before: int) -> None:
    if new.is_cut:
        raise refusal("The file is cut off, so it cannot stand for the whole library", _FORCE, new.dump.name)
    if gone > _FEW_PAPERS and 2 * gone > own:
        raise refusal(f"The file would remove {gone:,} of its {own:,} papers", _FORCE, new.dump.name)
    if gone and new.skipped > skipped_before:
        unread = count_of(new.skipped, "entry", "entries")
        cause = f"The file would remove {count_of(gone, 'paper')}, perhaps only because {unread} cannot be read"
        raise ShelfError(*new.warnings, Problem(cause, _FORCE, new.dump.name))


def _retire(shelf: Shelf, dump: Dump) -> None:
    """Its receipt keeps the papers that it brought first, so that they do not count as new again."""
    shelf.history.put(dump._replace(replaced=True))
    shelf.ledger.remove(dump.id)
    firsts = {shelf.history.refs_of(home)[0] for home in map(shelf.history.home, shelf.history.refs_in(dump.id))}
    shelf.history.rehome({ref: "" for ref in shelf.history.refs_in(dump.id) if ref not in firsts})
