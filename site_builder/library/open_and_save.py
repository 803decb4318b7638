"""Opening the shelf and saving it, which every command that writes does before and after its own work."""

from collections.abc import Iterator
from contextlib import contextmanager

from site_builder.library import decisions
from site_builder.library.decisions.merge import Merge
from site_builder.library.remove_private import holds_private_values
from site_builder.library.shelf import Shelf
from site_builder.library.upgrade import UPGRADED, upgrade
from site_builder.store.content import Content
from site_builder.store.history import feed_id
from site_builder.store.history.homes import History
from site_builder.store.papers.identity import dropped_twins
from site_builder.store.papers.join_edits import join_files
from site_builder.store.site import DROPPED, Site, paper_files

_HOLDS_PRIVATE_VALUES = (
    "content/ holds notes or own tags from a library, which are no longer taken unasked."
    " They stay; `papershelf ingest --take none` removes them."
)


@contextmanager
def changing(site: Site, *, dry_run: bool = False) -> Iterator[Shelf]:
    """Yield the shelf, and save it if all goes well. A command that changes nothing leaves an older format alone."""
    content = Content(site.root)
    notices = upgraded(site, content)
    upgrading = content.changes()
    shelf = open_shelf(site, content, notices)
    yield shelf
    if not dry_run:
        shelf.write()
        if not upgrading or content.changes() != upgrading:
            save(site, shelf)


def upgraded(site: Site, content: Content, *, is_after_a_merge: bool = False) -> list[str]:
    """Upgrade the content in memory, and return what to tell the user once it is saved."""
    notices = upgrade(content, site.runner, is_after_a_merge=is_after_a_merge)
    if feed_id.keep_published_ids(content, site.settings.base_url):
        notices.append(f"Recorded `base_url` in {feed_id.FILE}, so that the feeds keep their ids if the site moves.")
    return notices


def open_shelf(site: Site, content: Content, notices: list[str]) -> Shelf:
    """Open the shelf, and put right all that git or the owner has left out of step."""
    twins = _put_dropped_twins_away(content)
    shelf = Shelf(site, content)
    shelf.notices, shelf.dropped_again = notices, twins
    notices += (f"{slug} was dropped, so its file was put into {DROPPED}/ again." for slug in twins)
    decisions.check_files(content, shelf.history)
    Merge.settle_after_git(shelf)
    shelf.open_those_behind()
    return shelf


def save(site: Site, shelf: Shelf) -> list[str]:
    """Save what `Shelf.write` has prepared, show the notices, and return the paths that changed."""
    if UPGRADED in shelf.notices and holds_private_values(shelf):
        shelf.notices.append(_HOLDS_PRIVATE_VALUES)
    changed = shelf.save()
    for notice in shelf.notices:
        site.say(notice)
    return changed


def _put_dropped_twins_away(content: Content) -> list[str]:
    """Join each published copy of a dropped paper into the dropped file, and return their slugs."""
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
