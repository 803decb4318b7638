"""What every command that writes does before and after its own work."""

from collections.abc import Iterator
from contextlib import contextmanager

from site_builder.ingest.papers import decide
from site_builder.ingest.papers.shelf import Shelf
from site_builder.ingest.upgrade import upgrade
from site_builder.store import config, feed_id
from site_builder.store.content import Content
from site_builder.store.history import History
from site_builder.store.identity import dropped_twins
from site_builder.store.site import DROPPED, Site, paper_files
from site_builder.store.three_way import join_files

_UPGRADED = f"Upgraded content/ to format {config.FORMAT}. Commit it, and upgrade Papershelf wherever else it is used."


@contextmanager
def changing(site: Site, *, dry_run: bool = False) -> Iterator[Shelf]:
    """The shelf, which is saved if all goes well. A command that changes nothing leaves an older format alone."""
    content = Content(site.root)
    notices = upgraded(site, content)
    upgrading = content.changes()
    shelf = open_shelf(site, content, notices)
    yield shelf
    if not dry_run:
        shelf.write()
        if not upgrading or content.changes() != upgrading:
            save(site, shelf)


def upgraded(site: Site, content: Content) -> list[str]:
    """Returns what to tell the user once it is saved."""
    notices = [_UPGRADED] if upgrade(content, site.runner) else []
    if feed_id.record(content, site.settings.base_url):
        notices.append(f"Recorded `base_url` in {feed_id.FILE}, so that the feeds keep their ids if the site moves.")
    return notices


def open_shelf(site: Site, content: Content, notices: list[str]) -> Shelf:
    """With all that git or the owner has left out of step put right."""
    twins = _put_dropped_twins_away(content)
    shelf = Shelf(site, content)
    shelf.notices, shelf.dropped_again = notices, twins
    notices += (f"{slug} was dropped, so its file was put into {DROPPED}/ again." for slug in twins)
    decide.withdraw_void_merges(shelf)
    for merge in shelf.history.decisions():
        if shelf.history.merge_of(merge.other) == merge and shelf.has_file(merge.other):
            other = shelf.open(merge.other)
            notices.append(f"{other.slug} was merged, so its file went into {decide.merge_again(shelf, other).path}.")
    shelf.open_those_behind()
    return shelf


def save(site: Site, shelf: Shelf) -> list[str]:
    changed = shelf.save()
    for notice in shelf.notices:
        site.say(notice)
    return changed


def _put_dropped_twins_away(content: Content) -> list[str]:
    """The dropped file gains whatever the owner wrote in the other. Returns their slugs."""
    dropped = paper_files(content, DROPPED)
    if not dropped:
        return []
    published = paper_files(content)
    twins = dropped_twins(content, published, dropped, History(content).homes())
    for slug, dropped_slug in twins.items():
        path, dropped_path = published[slug], dropped[dropped_slug]
        content.write_text(dropped_path, join_files(content.text(dropped_path), content.text(path), path))
        content.write(path, None)
    return list(twins)
