"""`papershelf reconcile`: after a git merge or rebase, content/ as if one person had done it all."""

from typing import NamedTuple

from site_builder.ingest import reconcile as steps
from site_builder.ingest.papers import changing
from site_builder.model.errors import Problem
from site_builder.store import conflicts
from site_builder.store.content import Content
from site_builder.store.site import Site


class Report(NamedTuple):
    settled: list[str]  # The files that were in conflict.
    changed: list[str]
    joined: list[tuple[str, str]]
    staged: bool
    warnings: list[Problem]


def reconcile(site: Site) -> Report:
    content, unmerged = Content(site.root), conflicts.unmerged(site.root)
    found = steps.find_conflicts(content, unmerged)
    namesakes = steps.settle_files(content, found)
    shelf = changing.open_shelf(site, content, changing.upgraded(site, content))
    steps.part_namesakes(shelf, namesakes)
    joined = steps.match_across_branches(shelf)
    shelf.write()
    changed = changing.save(site, shelf)

    staged = bool(unmerged) and conflicts.mark_settled(site.root, {*unmerged, *changed})
    warnings = (
        [Problem("Git did not take the settled files", "Run `git add content`.")] if unmerged and not staged else []
    )
    return Report(sorted(found), changed, joined, staged, warnings)
