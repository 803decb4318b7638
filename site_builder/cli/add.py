"""This command takes the papers that a colleague has pasted."""

from typing import TYPE_CHECKING

import click

from site_builder.cli.console import Console, problems_as_json
from site_builder.cli.fetch import allow_private_option
from site_builder.cli.options import by_option, json_option, site_of

if TYPE_CHECKING:
    from site_builder.commands.add import Added

_STATES = {"new": "Added", "known": "Already on file", "waiting": "Waiting for `papershelf enrich`"}


class _TakingLists(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A pasted list starts with a bullet, which is no option."""
        return super().parse_args(ctx, [f" {one}" if one.startswith("- ") else one for one in args])


@click.command(cls=_TakingLists)
@click.argument("refs", nargs=-1, required=True, metavar="REF...")
@click.option("--note", default="", metavar="TEXT", help="Add this note to each paper.")
@by_option
@click.option("--pick", is_flag=True, help="Choose the papers for the next edition.")
@allow_private_option
@json_option
@click.pass_obj
def add(console: Console, refs: tuple[str, ...], note: str, by: str | None, pick: bool, allow_private: bool) -> None:
    """Add papers by link, identifier, title or reference, or from a message with links in it."""
    from site_builder.commands import add as job
    from site_builder.store.settings.editor import signature

    name = signature(by)
    with site_of(console) as site:
        report = job.add(site, refs, note=note, by=name, pick=pick, allow_private=allow_private)
    console.problems("warning", report.warnings)
    if console.wants_json:
        papers = [paper._asdict() for paper in report.papers]
        console.json({"papers": papers, "warnings": problems_as_json(report.warnings)})
        return
    marks = ["picked"] * pick + [f"with {name}’s note" if name else "with an unsigned note"] * bool(note.strip())
    console.result(*dict.fromkeys(_lines(console, paper, marks) for paper in report.papers))


def _lines(console: Console, paper: "Added", marks: list[str]) -> str:
    return f"{_STATES[paper.state]}: {paper.title}\n  {', '.join([str(console.root / paper.file), *marks])}"
