"""The commands that bring files in."""

import codecs

import click

from site_builder.cli.console import Console
from site_builder.cli.options import day, json_option, site_of, strict_option
from site_builder.cli.reports import show_ingest


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is not an encoding like cp1250, shift_jis or utf-16.") from None
    return codecs.lookup(name).name


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--date",
    type=day,
    metavar="YYYY-MM-DD",
    help="The day on which the dump was taken; it settles years that a page leaves out.",
)
@click.option("--format", metavar="NAME", help="Skip recognition. A list of titles needs `--format titles`.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read a date like 03/04/2025.")
@click.option("--encoding", type=_encoding, metavar="NAME", help="Such as cp1250, if letters are misread.")
@click.option("--dry-run", is_flag=True, help="Report, but write nothing.")
@click.option("--restore", is_flag=True, help="Bring back papers of a known dump whose files were deleted.")
@strict_option
@json_option
@click.pass_obj
def ingest(
    console: Console,
    paths: tuple[str, ...],
    date: str | None,
    format: str | None,
    date_order: str | None,
    encoding: str | None,
    dry_run: bool,
    restore: bool,
    strict: bool,
) -> None:
    """Read dumps into content/: files, folders, or - for standard input."""
    from site_builder.commands import ingest as job
    from site_builder.ingest.read import ReadOptions
    from site_builder.ingest.readers import FORMAT_NAMES, READERS

    if format and format not in FORMAT_NAMES:
        raise click.BadParameter(f"{format!r} is not one of {', '.join(READERS)}.", param_hint="--format")
    options = job.Options(
        ReadOptions(format or "", date_order or "", encoding or ""), date or "", dry_run, strict, restore
    )
    with site_of(console) as site:
        show_ingest(console, job.ingest(site, paths, options), {}, dry_run)
