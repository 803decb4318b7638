"""Which sources have been failing, and for how long."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.ingest import sources
from site_builder.ingest.papers.changing import changing
from site_builder.ingest.remote.download import Download
from site_builder.store import memory
from site_builder.store.site import Site
from site_builder.text import dates

PATIENCE_DAYS = 3


class Health(NamedTuple):
    source: str
    last_success: str  # Only known of a source that catches up.
    days_failed: int  # Since then.

    @property
    def is_broken(self) -> bool:
        if self.days_failed and self.last_success:
            return dates.days_after(self.last_success, PATIENCE_DAYS) <= dates.today()
        return self.days_failed >= PATIENCE_DAYS


def health_of_sources(site: Site) -> list[Health]:
    successes, failures = memory.read(site.root, memory.FETCHED), memory.read(site.root, memory.FAILING)
    names = [query.dump_name for query in sources.queries_in(site.settings.sources)]
    return [
        Health(name, successes.get(name, memory.NEVER).day, failures.get(name, memory.NEVER).times) for name in names
    ]


def note_outcomes(site: Site, downloads: Sequence[Download], remember_failures: bool) -> None:
    """A success always clears a source's failures. A failure is only written down on request."""
    before = memory.read(site.root, memory.FAILING)
    answered = {download.name for download in downloads if not download.failures}
    failing = {name: visit for name, visit in before.items() if name not in answered}
    if remember_failures:
        failing = memory.with_visits(failing, {one.name: dates.today() for one in downloads if one.failures})
    if failing != before:
        with changing(site) as shelf:
            memory.write(shelf.content, memory.FAILING, failing)
