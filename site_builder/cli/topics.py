"""`papershelf topics suggest` finds topics in a site's papers."""

import click

from site_builder.cli.console import Console
from site_builder.cli.options import json_option, site_of
from site_builder.text.plural import count_of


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
    """Find topics in the papers themselves."""
    from site_builder.commands import topics as job

    with site_of(console) as site:
        found = job.suggest_topics(site, count)
        written = job.write_topics(site, found) if write else []
    if console.wants_json:
        console.json(
            [
                {"name": topic.name, "slug": topic.slug, "terms": topic.phrases, "papers": papers}
                for topic, papers in found
            ]
        )
    elif found:
        console.result(
            *(f"{len(papers):>6,}  {topic.name}\n        {', '.join(topic.phrases[:8])}" for topic, papers in found)
        )
    if not found:
        console.say("There are too few papers to find topics in.")
    elif write:
        console.say(
            f"Added {count_of(len(written), 'topic')} to content/topics.yml;"
            f" {len(found) - len(written)} stood there already."
        )
    else:
        console.say("Run this again with --write to add them to content/topics.yml.")
