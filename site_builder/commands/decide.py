"""`papershelf merge`, `split`, `drop`, `undo` and `review --distinct`: the owner's decisions."""

from collections.abc import Sequence

from site_builder.errors import refusal
from site_builder.library.decisions import Decision, kinds
from site_builder.library.decisions.distinct import Distinct
from site_builder.library.decisions.drop import Drop
from site_builder.library.decisions.merge import Merge
from site_builder.library.decisions.split import Split
from site_builder.library.open_and_save import changing
from site_builder.library.shelf import Shelf
from site_builder.store.history import decision_files
from site_builder.store.site import DROPPED, Site
from site_builder.text.slugs import slug_in


def merge(site: Site, keep_name: str, other_name: str) -> tuple[str, str]:
    """Return the slugs of the two papers."""
    with changing(site) as shelf:
        keep, other = shelf.named(keep_name), shelf.named(other_name)
        slugs, facts = (keep.slug, other.slug), shelf.says(keep).facts
        Merge.apply(shelf, keep, other, title="" if facts.waiting else facts.title)
    return slugs


def split(site: Site, name: str) -> list[str]:
    with changing(site) as shelf:
        return [paper.slug for paper in Split.apply(shelf, shelf.named(name))]


def keep_apart(site: Site, first: str, second: str) -> None:
    with changing(site) as shelf:
        Distinct.apply(shelf, shelf.named(first), shelf.named(second))


def drop(site: Site, names: Sequence[str], dry_run: bool) -> list[str]:
    """Return the slugs of the papers."""
    with changing(site, dry_run=dry_run) as shelf:
        papers = (shelf.named(name) for name in names if slug_in(name) not in shelf.dropped_again)
        Drop.apply(shelf, list(dict.fromkeys(papers)))
    return list(dict.fromkeys(map(slug_in, names)))


def undo(site: Site, name: str, only: bool) -> str:
    """Reverse the latest decision about a paper, and return a sentence that says what was done."""
    with changing(site) as shelf:
        return _latest_decision(shelf, slug_in(name), only).undo(shelf)


def _latest_decision(shelf: Shelf, slug: str, only: bool) -> Decision:
    # The place of its file tells whether a paper is dropped, since the owner may have moved it by hand.
    if dropped := shelf.with_slug(slug, DROPPED):
        return Drop.of(shelf, dropped, alone=only)
    published = shelf.with_slug(slug)
    id = published.id if published else slug
    for file in reversed(shelf.history.decisions()):
        if file.kind != Drop.KIND and (id in file.papers or slug == file.other_slug):
            return kinds()[file.kind].from_file(file)
    remedy = "Give the slug of a merged, split or dropped paper."
    raise refusal(f"No decision about `{slug[:200]}` is on record", remedy, decision_files.FOLDER)
