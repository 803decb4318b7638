"""Commands with which the owner puts the shelf in order."""

import click

from site_builder.cli.console import Console, problems_as_json
from site_builder.cli.options import json_option, site_of
from site_builder.cli.reports import joined_lines, pair_lines
from site_builder.text.plural import count_of


@click.command()
@click.option(
    "--distinct", nargs=2, metavar="SLUG SLUG", help="Record that these are two papers, and list them no more."
)
@json_option
@click.pass_obj
def review(console: Console, distinct: tuple[str, str] | None) -> None:
    """List pairs of papers that may be one, with the evidence."""
    from site_builder.commands import decide
    from site_builder.commands import review as job

    if distinct:
        with site_of(console) as site:
            decide.keep_apart(site, *distinct)
        console.say(f"Recorded that {' and '.join(distinct)} are two papers.")
        if not console.wants_json:
            return
    with site_of(console) as site:
        pairs = job.review(site)
    if console.wants_json:
        console.json(
            [
                {
                    "papers": [first.slug, second.slug],
                    "titles": [first.facts.title, second.facts.title],
                    "score": verdict.score,
                    "evidence": [evidence._asdict() for evidence in verdict.evidence],
                }
                for first, second, verdict in pairs
            ]
        )
    else:
        console.result(
            *(line for pair in pairs for line in pair_lines(pair)), f"{count_of(len(pairs), 'doubtful pair')}."
        )


@click.command()
@click.argument("keep")
@click.argument("other")
@click.pass_obj
def merge(console: Console, keep: str, other: str) -> None:
    """Make two papers one. KEEP gives the title and URL; OTHER's URL redirects to it."""
    from site_builder.commands import decide

    with site_of(console) as site:
        keep, other = decide.merge(site, keep, other)
    console.result(f"Merged {other} into {keep}.", f"To reverse this: papershelf undo {other}")


@click.command()
@click.argument("slug")
@click.pass_obj
def split(console: Console, slug: str) -> None:
    """Part a merged paper into the papers or records that it was made from."""
    from site_builder.commands import decide

    with site_of(console) as site:
        slugs = decide.split(site, slug)
    console.result(
        f"Split into {len(slugs)} papers:",
        *(f"  {piece}" for piece in slugs),
        f"To reverse this: papershelf undo {slugs[0]}",
    )


@click.command()
@click.argument("slug")
@click.pass_obj
def drop(console: Console, slug: str) -> None:
    """Take a paper off the site, and keep later dumps from bringing it back."""
    from site_builder.commands import decide

    with site_of(console) as site:
        slug = decide.drop(site, slug)
    console.result(f"Dropped {slug}; its file is now in content/dropped/.", f"To reverse this: papershelf undo {slug}")


@click.command()
@click.argument("slug")
@click.pass_obj
def undo(console: Console, slug: str) -> None:
    """Reverse the latest merge, split or drop of a paper."""
    from site_builder.commands import decide

    with site_of(console) as site:
        done = decide.undo(site, slug)
    console.result(done)


@click.command()
@json_option
@click.pass_obj
def reconcile(console: Console) -> None:
    """After a git merge or rebase, settle what conflicts in content/."""
    from site_builder.commands import reconcile as job

    with site_of(console) as site:
        report = job.reconcile(site)
    console.problems("warning", report.warnings)
    if console.wants_json:
        warnings = problems_as_json(report.warnings)
        console.json({"settled": report.settled, "changed": report.changed, "warnings": warnings})
    elif report.settled or report.changed:
        summary = (
            f"Settled {count_of(len(report.settled), 'conflict')} and changed {count_of(len(report.changed), 'file')}."
        )
        next_step = "They are staged: go on with the merge or rebase." if report.staged else "Commit content/."
        console.result(*joined_lines(report.joined), f"{summary} {next_step}")
    else:
        console.result("There is nothing to settle.")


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
    from site_builder.commands import suggest as job

    with site_of(console) as site:
        found = job.suggest(site, count)
        written = job.write(site, found) if write else []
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
