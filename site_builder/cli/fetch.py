"""The commands that use the network."""

from typing import TYPE_CHECKING

import click

from site_builder.cli.console import Console, problems_as_json
from site_builder.cli.options import checked_by, json_option, keep_option
from site_builder.cli.reports import joined_lines, show_ingest
from site_builder.text.plural import count_of

if TYPE_CHECKING:
    from site_builder.commands.enrich import Report
    from site_builder.ingest.sources._base import Option


def _parameter_name(option: "Option") -> str:
    return option.flag.removeprefix("--").replace("-", "_")


class _WithOptionsOfSources(click.Command):
    """The sources are only imported for their options when this very command is run or explained."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        from site_builder.ingest.sources import all_options

        of_sources = [
            click.Option(
                [option.flag, _parameter_name(option)],
                multiple=True,
                type=checked_by(option.check),
                metavar=option.metavar,
                help=option.help,
            )
            for option in all_options()
        ]
        return [*of_sources, *super().get_params(ctx)]


@click.command(cls=_WithOptionsOfSources)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Take the newest N of each source, however old.")
@keep_option
@json_option
@click.pass_obj
def fetch(console: Console, /, limit: int | None, keep: str | None, **values: tuple[str, ...]) -> None:
    """Get new papers from the sources given, or else from those in content/site.yml."""
    from site_builder.commands import fetch as job
    from site_builder.ingest.sources import all_options
    from site_builder.store.config import SETTINGS_FILE

    options = all_options()
    given = [option.query(value) for option in options for value in values[_parameter_name(option)]]
    report = job.fetch(console.root, given, limit, keep, console.say, console.progress)
    errors: dict[str, object] = {"errors": problems_as_json(report.failures)}
    if report.stored:
        show_ingest(console, report.stored, errors)
    elif console.wants_json:
        console.json(errors)
    if report.failures:
        console.problems("error", report.failures)
        raise click.exceptions.Exit(1)
    if not report.stored:
        flags = ", ".join(option.flag for option in options)
        console.say(f"Nothing to fetch: list sources in {SETTINGS_FILE}, or give one of {flags}.")


@click.command()
@click.option("--retry", is_flag=True, help="Also ask for the papers that were not found lately.")
@json_option
@click.pass_obj
def enrich(console: Console, retry: bool) -> None:
    """Look up papers that lack an identifier, authors, a date or an abstract, and complete them."""
    from site_builder.commands import enrich as job

    report = job.enrich(console.root, retry, console.say, console.progress)
    _show_enrich(console, report)
    if report.failures:
        console.problems("error", report.failures)
        raise click.exceptions.Exit(1)


def _show_enrich(console: Console, report: "Report") -> None:
    asked, found = len(report.asked), report.found
    if console.wants_json:
        counts = {"asked": asked, "found": found, "resting": report.resting, "merged": len(report.joined)}
        console.json(counts | {"errors": problems_as_json(report.failures)})
        return
    summary = f"Looked up {count_of(asked, 'paper')}: {found:,} found, {asked - found:,} not found."
    console.result(summary, *joined_lines(report.joined))
    if report.resting:
        resting = count_of(report.resting, "paper")
        console.result(f"Left {resting} that lately could not be completed; --retry asks again.")
