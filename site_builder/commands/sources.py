"""`papershelf sources`: how each source of the settings has been doing."""

from typing import NamedTuple

from site_builder.ingest.remote.health import Health, health_of_sources
from site_builder.model.errors import Problem
from site_builder.store.config import SETTINGS_FILE
from site_builder.store.site import Site


class Report(NamedTuple):
    sources: list[Health]
    errors: list[Problem]


def sources(site: Site) -> Report:
    found = health_of_sources(site)
    return Report(found, [_problem(health, site) for health in found if health.is_broken])


def _problem(health: Health, site: Site) -> Problem:
    since = f"since {health.last_success}" if health.last_success else f"on {health.days_failed} days in a row"
    remedy = "Run `papershelf fetch` to see why, then correct or remove it."
    return Problem(f"{health.source} has failed {since}", remedy, SETTINGS_FILE, site.settings.sources.line)
