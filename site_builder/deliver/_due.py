"""What `send --new` has to send: an edition is due for the channels that are set up when it is first seen published."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from site_builder.analyse.digest import Digest
from site_builder.biblio import dates
from site_builder.errors import ShelfError
from site_builder.model.edition import Edition
from site_builder.runtime.decoding import decode
from site_builder.store.git.run import file_at, tree_of
from site_builder.store.history.sent import ANY, Key, Sending
from site_builder.store.writing.front_matter import is_draft, split_page
from site_builder.text.plural import count_of
from site_builder.text.slugs import short_hash

_STARTED = Key(ANY, ANY)
# More new editions than these at once are an archive that is being moved in, of which only the recent ones are sent.
_MOST_AT_ONCE, _RECENT_DAYS = 3, 7


def changes(
    root: Path,
    digest: Digest,
    record: Mapping[Key, Sending],
    channels: Collection[str],
    since: str,
    say: Callable[[str], None],
) -> dict[Key, Sending | None]:
    """Return the rows that bring the record up to date with the editions and the channels."""
    if not channels and _STARTED not in record:
        return {}
    today, names = dates.today(), {edition.name for edition in digest.editions}
    # A channel that is taken away and set up again must not start with old editions either.
    untouched = (key for key, row in record.items() if row == Sending(row.day))
    found: dict[Key, Sending | None] = {key: None for key in untouched if key.channel not in channels}
    gone = {row.marks for key, row in record.items() if key.channel == ANY and key.edition not in names}
    unseen = [edition for edition in digest.editions if Key(edition.name, ANY) not in record]
    news = [edition for edition in unseen if _fingerprint(digest, edition) not in gone]
    if _STARTED not in record:
        found[_STARTED] = Sending(today, "seen")
        news = _published_since(root, news, since)
    if len(news) > _MOST_AT_ONCE:
        news = [edition for edition in news if edition.date >= dates.days_after(today, -_RECENT_DAYS)]
    if channels and (old := len(unseen) - len(news)):
        say(f"Passed over {count_of(old, 'old edition')}. `papershelf send NAME` sends one.")
    found |= {Key(edition.name, ANY): Sending(today, "seen", marks=_fingerprint(digest, edition)) for edition in unseen}
    due = (Key(edition.name, channel) for edition in news for channel in channels)
    return found | {key: Sending(today) for key in due if key not in record}


def _fingerprint(digest: Digest, edition: Edition) -> frozenset[str]:
    """Return the mark by which an edition is known again after its file has been renamed."""
    papers = sorted(digest.papers[number].id for number in edition.papers)
    return frozenset([short_hash(f"{edition.date} {papers or edition.title}")])


def _published_since(root: Path, editions: Sequence[Edition], commit: str) -> list[Edition]:
    """Return the editions that were not yet published at a commit, or none if git does not know it."""
    tree = commit and tree_of(root, commit)
    return [edition for edition in editions if tree and not _was_published(root, edition.file, tree)]


def _was_published(root: Path, file: str, tree: str) -> bool:
    data = file_at(root, tree, file)
    try:
        return data is not None and not is_draft(split_page(decode(data, file).text, file)[0])
    except ShelfError:  # A site with a broken edition was not built.
        return False
