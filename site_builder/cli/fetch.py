"""These commands ask the sources for papers, and tell how the sources are doing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from site_builder.cli.console import Console, problems_as_json
from site_builder.cli.options import checked_by, json_option, keep_option, keep_top_option, like_option, site_of
from site_builder.cli.reports import joined_lines, show_ingest
from site_builder.errors import Problem
from site_builder.text.plural import count_of

if TYPE_CHECKING:
    from site_builder.commands.enrich import Report
    from site_builder.commands.sources import Health
    from site_builder.ingest.sources._base import Option

allow_private_option = click.option(
    "--allow-private", is_flag=True, help="Also read pages on this machine and on private networks."
)


def _parameter_name(option: "Option") -> str:
    return option.flag.removeprefix("--").replace("-", "_")


def _fail_on(console: Console, errors: Sequence[Problem]) -> None:
    """Report errors that did not stop the command after its result, and exit with 1."""
    if errors:
        console.problems("error", errors)
        raise click.exceptions.Exit(1)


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
@keep_top_option
@like_option
@click.option("--remember-failures", is_flag=True, help="Write down which sources failed, for `papershelf sources`.")
@json_option
@click.pass_obj
def fetch(
    console: Console,
    /,
    limit: int | None,
    keep: str | None,
    keep_top: int | None,
    like: str | None,
    remember_failures: bool,
    **values: tuple[str, ...],
) -> None:
    """Get new papers from the sources given, or else from those in content/site.yml."""
    from site_builder.commands import fetch as job
    from site_builder.ingest.sources import all_options
    from site_builder.store.settings.config import SETTINGS_FILE

    options = all_options()
    given = [option.query(value) for option in options for value in values[_parameter_name(option)]]
    report = job.fetch(
        console.root, given, job.Options(limit, keep, keep_top, like, remember_failures), console.say, console.progress
    )
    errors: dict[str, object] = {"errors": problems_as_json(report.failures)}
    if report.stored:
        show_ingest(console, report.stored, errors)
    elif console.wants_json:
        console.json(errors)
    _fail_on(console, report.failures)
    if not report.stored:
        flags = ", ".join(option.flag for option in options)
        console.say(f"Nothing to fetch: list sources in {SETTINGS_FILE}, or give one of {flags}.")


@click.command()
@json_option
@click.pass_obj
def sources(console: Console) -> None:
    """Show how the sources are doing, and fail if one has failed for three days. Never uses the network."""
    from site_builder.commands import sources as job

    with site_of(console) as site:
        report = job.sources(site)
    if console.wants_json:
        listed = [health._asdict() | {"last_success": health.last_success or None} for health in report.sources]
        console.json({"sources": listed, "errors": problems_as_json(report.errors)})
    elif report.sources:
        console.result(*map(_health_line, report.sources))
    else:
        console.result("The settings list no source.")
    _fail_on(console, report.errors)


def _health_line(health: "Health") -> str:
    state = f"failed on {count_of(health.days_failed, 'day')}" if health.days_failed else "no failure on record"
    return f"{health.source}: {state}" + (f"; complete up to {health.last_success}" if health.last_success else "")


@click.command()
@click.option("--retry", is_flag=True, help="Also ask for the papers that were asked for lately.")
@allow_private_option
@json_option
@click.pass_obj
def enrich(console: Console, retry: bool, allow_private: bool) -> None:
    """Complete papers from arXiv, bioRxiv, Crossref and PubMed, and learn which were published or taken back."""
    from site_builder.commands import enrich as job

    report = job.enrich(console.root, retry, console.say, console.progress, allow_private=allow_private)
    console.problems("warning", report.warnings)
    _show_enrich(console, report)
    _fail_on(console, report.failures)


def _show_enrich(console: Console, report: "Report") -> None:
    asked, found = len(report.asked), len(report.found)
    if console.wants_json:
        counts = {"asked": asked, "found": found, "resting": report.resting, "merged": len(report.joined)}
        slugs = {"retracted": report.retracted, "withdrawn": report.withdrawn, "by_title_alone": report.by_title_alone}
        problems = {"warnings": problems_as_json(report.warnings), "errors": problems_as_json(report.failures)}
        console.json(counts | slugs | problems)
        return
    summary = f"Looked up {count_of(asked, 'paper')}: {found:,} found, {asked - found:,} not found."
    console.result(summary, *joined_lines(report.joined), *(f"{slug} was retracted." for slug in report.retracted))
    for slug in report.withdrawn:
        console.result(f"{slug} was withdrawn.")
    if report.by_title_alone:
        heading = "These had only a title to go by, which another work may share:"
        console.result(heading, *(f"  {slug}" for slug in report.by_title_alone))
    if report.resting:
        resting = count_of(report.resting, "paper")
        console.result(f"Left {resting} that lately could not be completed; --retry asks again.")
