"""With these commands the owner puts the shelf in order."""

import click

from site_builder.cli.console import Console, problems_as_json
from site_builder.cli.options import json_option, site_of
from site_builder.cli.reports import joined_lines, pair_lines, paper_lines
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
    """Part a merged paper into the papers or entries that it was made from."""
    from site_builder.commands import decide

    with site_of(console) as site:
        slugs = decide.split(site, slug)
    console.result(
        f"Split into {len(slugs)} papers:",
        *(f"  {piece}" for piece in slugs),
        f"To reverse this: papershelf undo {slugs[0]}",
    )


@click.command()
@click.argument("slugs", nargs=-1, metavar="[SLUG]...")
@click.option("--where", metavar="QUERY", help="Drop all papers that match, as `list` shows them.")
@click.option("--dry-run", is_flag=True, help="Report, but write nothing.")
@click.pass_obj
def drop(console: Console, slugs: tuple[str, ...], where: str | None, dry_run: bool) -> None:
    """Take papers off the site, and keep later dumps from bringing them back."""
    from site_builder.commands import decide
    from site_builder.commands.listing import list_papers

    if bool(slugs) == bool((where or "").strip()):
        raise click.UsageError("Give either slugs, or a query with --where.")
    with site_of(console) as site:
        matching = list_papers(site, where) if where else []
        dropped = decide.drop(site, slugs or [paper.slug for paper in matching], dry_run)
    lines = list(paper_lines(matching, console.root)) or [f"  {slug}" for slug in dropped]
    if not dropped:
        console.result("No paper matches, so none was dropped.")
    elif dry_run:
        console.result(*lines, f"This would drop {count_of(len(dropped), 'paper')}. Nothing was written.")
    else:
        what = f"{dropped[0]}; its file is" if len(dropped) == 1 else f"{len(dropped):,} papers; their files are"
        console.result(f"Dropped {what} now in content/dropped/.", f"To reverse this: papershelf undo {dropped[0]}")


@click.command()
@click.argument("slug")
@click.option("--only", is_flag=True, help="Of papers that were dropped together, bring back this one alone.")
@click.pass_obj
def undo(console: Console, slug: str, only: bool) -> None:
    """Reverse the latest merge, split or drop of a paper."""
    from site_builder.commands import decide

    with site_of(console) as site:
        done = decide.undo(site, slug, only)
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
        next_step = "They are staged: commit, or go on with the rebase." if report.staged else "Commit content/."
        console.result(*joined_lines(report.joined), f"{summary} {next_step}")
    else:
        console.result("There is nothing to settle.")
