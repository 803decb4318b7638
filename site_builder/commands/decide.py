"""`papershelf merge`, `split`, `drop`, `undo` and `review --distinct`: the owner's decisions."""

from site_builder.ingest import decide
from site_builder.ingest.shelf import changing
from site_builder.store.site import Site


def merge(site: Site, keep: str, other: str) -> tuple[str, str]:
    with changing(site) as shelf:
        return decide.merge(shelf, keep, other)


def split(site: Site, paper: str) -> list[str]:
    with changing(site) as shelf:
        return decide.split(shelf, paper)


def keep_apart(site: Site, first: str, second: str) -> None:
    with changing(site) as shelf:
        decide.keep_apart(shelf, first, second)


def drop(site: Site, paper: str) -> str:
    with changing(site) as shelf:
        return decide.drop(shelf, paper)


def undo(site: Site, paper: str) -> str:
    with changing(site) as shelf:
        return decide.undo(shelf, paper)
