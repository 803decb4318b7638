"""`papershelf topics suggest` finds topics in a site's papers."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from site_builder.cli.console import Console
from site_builder.cli.options import json_option, site_of
from site_builder.text.plural import count_of

if TYPE_CHECKING:
    from site_builder.analyse.topics.discover import Suggestion

_LONGEST_TITLE = 100


@click.group()
def topics() -> None:
    """Work with topics."""


@topics.command()
@click.option(
    "--count", type=click.IntRange(1, 500), metavar="K", help="How many to find. The default grows with the site."
)
@click.option("--write", is_flag=True, help="Add them to content/topics.yml.")
@json_option
@click.pass_obj
def suggest(console: Console, count: int | None, write: bool) -> None:
    """Find topics in the papers themselves, and show what each would hold."""
    from site_builder.commands import topics as job

    with site_of(console) as site:
        found, added, left_over = job.suggest_topics(site, count, write=write)
    if console.wants_json:
        console.json(list(map(_as_object, found)))
    elif found:
        console.result(*(line for suggestion in found for line in _lines(suggestion)))
    if not found:
        console.say("No topics were found: the papers are too few, or no phrases tell them apart.")
        return
    if left_over:
        console.say(f"No short rule and name fit the other {count_of(left_over, 'paper')}; try another --count.")
    if write:
        console.say(
            f"Added {count_of(added, 'topic')} to content/topics.yml; {len(found) - added} stood there already."
        )
    elif any(suggestion.is_new for suggestion in found):
        console.say("Run this again with --write to add them to content/topics.yml.")


def _as_object(suggestion: "Suggestion") -> dict[str, object]:
    topic = suggestion.topic
    return {
        "name": topic.name,
        "slug": topic.slug,
        "new": suggestion.is_new,
        "terms": topic.phrases,
        "examples": topic.examples,
        "papers": suggestion.papers,
        "holds": suggestion.holds,
        "titles": suggestion.titles,
    }


def _lines(suggestion: "Suggestion") -> Iterator[str]:
    topic, indent = suggestion.topic, " " * 8
    yield f"{len(suggestion.papers):>6,}  {topic.name}"
    yield from (
        f"{indent}- {title[:_LONGEST_TITLE]}" + "…" * (len(title) > _LONGEST_TITLE) for title in suggestion.titles
    )
    own = len(set(suggestion.papers).intersection(suggestion.holds))
    held = f"{own:,} of these and {count_of(len(suggestion.holds) - own, 'other')}"
    if suggestion.is_new:
        rule = [*topic.phrases, count_of(len(topic.examples), "example")] if topic.examples else topic.phrases
        yield f"{indent}Takes {held}, by: {', '.join(rule)}"
    else:
        yield f"{indent}Your topic `{topic.slug}` already holds {held}."
