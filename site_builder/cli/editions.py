"""These commands draft and publish editions."""

import shlex

import click

from site_builder.cli.console import Console
from site_builder.cli.options import site_of
from site_builder.text.plural import count_of


@click.group()
def edition() -> None:
    """Work with editions."""


@edition.command()
@click.argument("name")
@click.option("--where", default="", metavar="QUERY", help="Only papers that this query finds.")
@click.option("--picks", is_flag=True, help="Only picks.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="At most N papers.  [default: 15, or all picks]")
@click.option("--publish", is_flag=True, help="Make it no draft.")
@click.pass_obj
def new(console: Console, name: str, where: str, picks: bool, limit: int | None, publish: bool) -> None:
    """Draft content/editions/NAME.md from the papers that were in no earlier edition."""
    from site_builder.commands import editions as job

    with site_of(console) as site:
        report = job.new_edition(site, name, limit, publish, where=where, picks=picks)
    papers = f"{count_of(report.papers, 'paper')} ({count_of(report.picks, 'pick')})"
    left = f"; {report.left:,} more were in no edition yet" if report.left else ""
    console.result(f"Wrote {console.root / report.file} with {papers}{left}.")
    if not publish:
        command = f"papershelf edition publish {shlex.quote(name)}"
        console.result(f"`papershelf serve` shows the draft, and `{command}` publishes it.")


@edition.command()
@click.argument("name")
@click.pass_obj
def refresh(console: Console, name: str) -> None:
    """Bring new picks into a draft, and take skipped papers out. All that you wrote stays."""
    from site_builder.commands import editions as job

    with site_of(console) as site:
        report = job.refresh(site, name)
    file = console.root / report.file
    if report.added or report.removed or report.brought_back:
        console.result(f"Refreshed {file}: {len(report.added):,} in, {len(report.removed):,} out.")
    else:
        console.result(f"{file} is up to date.")
    for paper in report.added:
        console.result(f"  + {paper.slug}")
    for paper in report.removed:
        console.result(f"  - {paper.slug} ({'skipped' if paper.skip else 'no longer a pick'})")
    for paper in report.set_aside:
        console.result(f"Your comment on {paper.slug} stays in the file, unpublished, and returns if the paper does.")
    for paper in report.brought_back:
        console.result(f"Your comment on {paper.slug} is back.")
    if report.left_out:
        console.result(f"Left for the next edition: {count_of(len(report.left_out), 'pick')}.")


@edition.command()
@click.argument("name")
@click.pass_obj
def publish(console: Console, name: str) -> None:
    """Take the draft mark off an edition, and date it today unless you chose its date."""
    from site_builder.commands import editions as job

    with site_of(console) as site:
        report = job.publish(site, name)
    file, papers = console.root / report.file, count_of(len(report.edition.papers), "paper")
    if not report.changes:
        console.result(f"{file} is published already.")
        return
    console.result(f"Published {file} with {papers}, dated {report.edition.date}. The next build has it.")
    for paper in report.skipped:
        console.result(f"It has {paper.slug}, which you skipped. Delete its line if it should go.")
