"""`papershelf forget`: taking an ingested dump back."""

from typing import NamedTuple

from site_builder.ingest.take.section_topics import forget_sections
from site_builder.library import forget as steps
from site_builder.library.lost_entries import Losses
from site_builder.library.open_and_save import changing
from site_builder.store.site import Site


class Report(NamedTuple):
    dump: str
    losses: Losses
    papers: int


def forget(site: Site, name: str, dry_run: bool) -> Report:
    with changing(site, dry_run=dry_run) as shelf:
        dumps = steps.dumps_named(shelf, name)
        losses = steps.forget(shelf, dumps)
        forget_sections(shelf, {dump.part_of or dump.id for dump in dumps})
        return Report(
            next((dump for dump in dumps if not dump.restored_from), dumps[-1]).name, losses, shelf.paper_count()
        )
