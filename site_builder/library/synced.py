"""The libraries that `ingest --sync` follows. Each is a series of dumps, its versions, of which the last is live."""

from site_builder.library.lost_entries import remove_unlisted
from site_builder.library.shelf import Shelf
from site_builder.model.dump import Dump


def are_versions(one: Dump, other: Dump) -> bool:
    """Whether both are synced files of one library."""
    return one.synced and other.synced and (one.name, one.library) == (other.name, other.library)


def live_versions(shelf: Shelf) -> list[Dump]:
    return [dump for dump in shelf.history.dumps() if dump.synced and not dump.replaced]


def versions_of(shelf: Shelf, dump: Dump) -> list[Dump]:
    """Return the live versions of the dump's library. There is one, unless git has joined two branches."""
    return [other for other in live_versions(shelf) if are_versions(other, dump)]


def retire(shelf: Shelf, dump: Dump) -> None:
    """Remove a version's entries. Its receipt keeps the papers that it brought, so that they do not count as new."""
    shelf.history.put(dump._replace(replaced=True))
    shelf.ledger.remove(dump.id)
    firsts = {shelf.history.refs_of(home)[0] for home in map(shelf.history.home, shelf.history.refs_in(dump.id))}
    shelf.history.rehome({ref: "" for ref in shelf.history.refs_in(dump.id) if ref not in firsts})


def keep_latest_versions(shelf: Shelf) -> None:
    """Retire all but the last version of each library, where two git branches have each synced it."""
    for latest in {(dump.name, dump.library): dump for dump in live_versions(shelf)}.values():
        for old in versions_of(shelf, latest)[:-1]:
            if not _share_a_paper(shelf, old, latest):  # Each branch began a library of its own under this name.
                shelf.history.put(old._replace(library=old.id))
                continue
            papers = shelf.papers_in(old.id)
            for paper in set(shelf.papers_in(latest.id)).difference(papers):
                if not paper.path:  # The other branch's version had removed it.
                    shelf.give_file(paper)
            retire(shelf, old)
            remove_unlisted(shelf, papers)


def _share_a_paper(shelf: Shelf, one: Dump, other: Dump) -> bool:
    ours, theirs = (set(map(shelf.id_of, shelf.history.refs_in(dump.id))) for dump in (one, other))
    return not ours.isdisjoint(theirs) or min(len(ours), len(theirs)) < 2
