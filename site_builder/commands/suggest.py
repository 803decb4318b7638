"""`papershelf topics suggest`: topics found in the papers themselves."""

from site_builder.analyse.load import load
from site_builder.analyse.topics.discover import Suggestion, discover
from site_builder.ingest.papers.changing import changing
from site_builder.store.new_topics import append_topics
from site_builder.store.site import Site


def suggest(site: Site, count: int | None) -> list[Suggestion]:
    return discover(load(site), count, site.runner.progress)


def write(site: Site, suggestions: list[Suggestion]) -> list[str]:
    """Returns the slugs of the topics that were new."""
    with changing(site) as shelf:
        return append_topics(shelf.content, [suggestion.topic for suggestion in suggestions])
