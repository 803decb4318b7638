"""`papershelf reconcile`: after a git merge or rebase, making content/ what it would be had one person done it all."""

from typing import NamedTuple

from site_builder.errors import Problem
from site_builder.library import open_and_save
from site_builder.library.reconcile import conflicted_files, rematch
from site_builder.library.reconcile.moved_papers import settle_moved_papers
from site_builder.store.content import Content
from site_builder.store.git import conflicts
from site_builder.store.site import Site


class Report(NamedTuple):
    settled: list[str]  # These files were in conflict.
    changed: list[str]
    joined: list[tuple[str, str]]
    staged: bool
    warnings: list[Problem]


def reconcile(site: Site) -> Report:
    content, unmerged = Content(site.root), conflicts.unmerged(site.root)
    found = conflicted_files.find_conflicts(content, unmerged)
    namesakes = conflicted_files.settle_files(content, found)
    settle_moved_papers(content)
    shelf = open_and_save.open_shelf(site, content, open_and_save.upgraded(site, content, is_after_a_merge=True))
    rematch.part_namesakes(shelf, namesakes)
    joined = rematch.match_across_branches(shelf)
    shelf.write()
    changed = open_and_save.save(site, shelf)

    staged = bool(unmerged) and conflicts.mark_settled(site.root, {*unmerged, *changed})
    warnings = (
        [Problem("Git did not take the settled files", "Run `git add content`.")] if unmerged and not staged else []
    )
    return Report(sorted(found), changed, joined, staged, warnings)
