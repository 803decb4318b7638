"""`papershelf merge`, `split`, `drop`, `undo` and `review --distinct`: the owner's decisions."""

from collections.abc import Sequence

from site_builder.ingest.papers import decide
from site_builder.ingest.papers.changing import changing
from site_builder.store.site import Site
from site_builder.text.slugs import slug_in


def merge(site: Site, keep_name: str, other_name: str) -> tuple[str, str]:
    """Returns the two slugs."""
    with changing(site) as shelf:
        keep, other = shelf.named(keep_name), shelf.named(other_name)
        slugs = keep.slug, other.slug
        decide.merge_by_owner(shelf, keep, other)
    return slugs


def split(site: Site, name: str) -> list[str]:
    with changing(site) as shelf:
        return [piece.slug for piece in decide.split(shelf, shelf.named(name))]


def keep_apart(site: Site, first: str, second: str) -> None:
    with changing(site) as shelf:
        decide.keep_apart(shelf, shelf.named(first), shelf.named(second))


def drop(site: Site, names: Sequence[str], dry_run: bool) -> list[str]:
    """Returns their slugs."""
    with changing(site, dry_run=dry_run) as shelf:
        decide.drop(shelf, names)
    return list(dict.fromkeys(map(slug_in, names)))


def undo(site: Site, name: str, only: bool) -> str:
    with changing(site) as shelf:
        return decide.undo(shelf, name, only)
