"""`papershelf merge`, `split`, `drop`, `undo` and `review --distinct`: the owner's decisions."""

from site_builder.ingest import decide
from site_builder.ingest.changing import changing
from site_builder.store.site import Site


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


def drop(site: Site, name: str) -> str:
    with changing(site) as shelf:
        return decide.drop(shelf, name)


def undo(site: Site, name: str) -> str:
    with changing(site) as shelf:
        return decide.undo(shelf, name)
