"""`papershelf topics suggest` finds topics, and adds them to those of the site."""

from typing import NamedTuple

from site_builder.analyse.load import load
from site_builder.analyse.topics.discover import Suggestion, discover
from site_builder.library.open_and_save import changing
from site_builder.store.settings.topics_file import append_topics
from site_builder.store.site import Site


class Report(NamedTuple):
    suggestions: list[Suggestion]
    added: int
    left_over: int  # So many papers are in no suggestion.


def suggest_topics(site: Site, count: int | None, *, write: bool) -> Report:
    digest = load(site)
    found, added = discover(digest, count, site.runner.progress), []
    if write:
        with changing(site) as shelf:
            added = append_topics(shelf.content, [suggestion.topic for suggestion in found])
    return Report(found, len(added), len(digest.papers) - sum(len(suggestion.papers) for suggestion in found))
