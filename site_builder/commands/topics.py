"""`papershelf topics suggest` finds topics, and adds them to those of the site."""

from site_builder.analyse.load import load
from site_builder.analyse.topics.discover import Suggestion, discover
from site_builder.library.open_and_save import changing
from site_builder.store.settings.topics_file import append_topics
from site_builder.store.site import Site


def suggest_topics(site: Site, count: int | None) -> list[Suggestion]:
    return discover(load(site), count, site.runner.progress)


def write_topics(site: Site, suggestions: list[Suggestion]) -> list[str]:
    """Add the topics to content/topics.yml, and return the slugs of those that were new."""
    with changing(site) as shelf:
        return append_topics(shelf.content, [suggestion.topic for suggestion in suggestions])
