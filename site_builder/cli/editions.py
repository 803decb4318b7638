"""These commands draft and publish editions."""

import click

from site_builder.cli.console import Console
from site_builder.cli.options import site_of
from site_builder.text.plural import count_of


@click.group()
def edition() -> None:
    """Work with editions."""


@edition.command()
@click.argument("name")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="At most N papers.  [default: 15, or all picks]")
@click.option("--publish", is_flag=True, help="Make it no draft.")
@click.pass_obj
def new(console: Console, name: str, limit: int | None, publish: bool) -> None:
    """Draft content/editions/NAME.md from the papers that were in no earlier edition."""
    from site_builder.commands import editions as job

    with site_of(console) as site:
        report = job.new_edition(site, name, limit, publish)
    papers = f"{count_of(report.papers, 'paper')} ({count_of(report.picks, 'pick')})"
    left = f"; {report.left:,} more were in no edition yet" if report.left else ""
    console.result(f"Wrote {console.root / report.file} with {papers}{left}.")
    if not publish:
        console.result("`papershelf serve` shows the draft. Delete its line `draft: true` to publish it.")
