"""`papershelf sources` tells how each source of the settings has been doing."""

from typing import NamedTuple

from site_builder.biblio import dates
from site_builder.errors import Problem
from site_builder.ingest.sources import queries_in
from site_builder.store.history import visits
from site_builder.store.settings.config import SETTINGS_FILE
from site_builder.store.site import Site

_PATIENCE_DAYS = 3


class Health(NamedTuple):
    source: str
    last_success: str  # This is only known of a source that catches up.
    days_failed: int  # These are counted since the last success.

    @property
    def is_broken(self) -> bool:
        if self.days_failed and self.last_success:
            return dates.days_after(self.last_success, _PATIENCE_DAYS) <= dates.today()
        return self.days_failed >= _PATIENCE_DAYS


class Report(NamedTuple):
    sources: list[Health]
    errors: list[Problem]


def sources(site: Site) -> Report:
    successes, failures = visits.read(site.root, visits.FETCHED), visits.read(site.root, visits.FAILING)
    names = [query.dump_name for query in queries_in(site.settings.sources)]
    found = [
        Health(name, successes.get(name, visits.NEVER).day, failures.get(name, visits.NEVER).times) for name in names
    ]
    return Report(found, [_problem(health, site) for health in found if health.is_broken])


def _problem(health: Health, site: Site) -> Problem:
    since = f"since {health.last_success}" if health.last_success else f"on {health.days_failed} days in a row"
    remedy = "Run `papershelf fetch` to see why, then correct or remove it."
    return Problem(f"{health.source} has failed {since}", remedy, SETTINGS_FILE, site.settings.sources.line)
