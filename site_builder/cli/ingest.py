"""These commands bring files in, and take them back."""

import codecs

import click

from site_builder.cli.console import Console
from site_builder.cli.explain import show_explanations
from site_builder.cli.options import day, json_option, keep_option, keep_top_option, like_option, site_of, strict_option
from site_builder.cli.reports import loss_lines, losses_as_json, show_ingest, total_line
from site_builder.errors import Problem, ShelfError, refuse_warnings
from site_builder.text.plural import count_of


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is not an encoding like cp1250, shift_jis or utf-16.") from None
    return codecs.lookup(name).name


def _slot_and_field(text: str) -> tuple[str, str]:
    from site_builder.ingest.read.slots import fault_in_field
    from site_builder.store.maps import field_meant

    slot, _, field = (part.strip() for part in text.rpartition("="))
    if not slot or not field:
        raise click.BadParameter(f"{text!r} is not like Conference=venue.")
    if fault := fault_in_field(field):
        raise click.BadParameter(f"{field!r} is no field. {fault}")
    return slot, field_meant(field)


@click.command()
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option(
    "--date",
    type=day,
    metavar="YYYY-MM-DD",
    help="The day on which the dump was taken; it settles years that a page leaves out.",
)
@click.option("--format", metavar="NAME", help="Skip recognition. A list of titles needs `--format titles`.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read a date like 03/04/2025.")
@click.option("--encoding", type=_encoding, metavar="NAME", help="Such as cp1250, if letters are misread.")
@click.option("--explain", is_flag=True, help="Show each slot, an example and its field, and write nothing.")
@click.option(
    "--map",
    "wishes",
    type=_slot_and_field,
    multiple=True,
    metavar="SLOT=FIELD",
    help="Send a slot to a field, an own key or `none`, in this file and in later ones of its shape.",
)
@click.option(
    "--sections",
    type=click.Choice(["tags", "topics"]),
    default="tags",
    help="With `topics`, a list's sections become topics, in their order and nesting.",
)
@click.option("--dry-run", is_flag=True, help="Report, but write nothing.")
@click.option("--restore", is_flag=True, help="Bring back papers of a known dump whose files were deleted.")
@keep_option
@keep_top_option
@like_option
@click.option(
    "--take",
    type=click.Choice(["notes", "tags", "none"]),
    multiple=True,
    help="Also take a library's private notes, or its own tags and collections, in place of `take:`."
    " `none` removes those that the site holds: of these files, or without a PATH of all.",
)
@click.option("--sync", is_flag=True, help="Replace the last file of this name that was ingested with --sync.")
@click.option("--force", is_flag=True, help="With --sync: even if the file is cut off, or would remove many papers.")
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
    explain: bool,
    wishes: tuple[tuple[str, str], ...],
    sections: str,
    dry_run: bool,
    restore: bool,
    keep: str | None,
    keep_top: int | None,
    like: str | None,
    take: tuple[str, ...],
    sync: bool,
    force: bool,
    strict: bool,
) -> None:
    """Read dumps into content/: files, folders, or - for standard input."""
    from site_builder.commands import ingest as job
    from site_builder.ingest.read.dump import ReadOptions
    from site_builder.store.maps import NOW

    if not paths and ("none" not in take or sync or explain or wishes):
        raise click.UsageError("Missing argument 'PATH...'.")
    if force and not sync:
        raise click.UsageError("--force only goes with --sync.")
    if sync and keep_top:
        raise click.UsageError("--sync follows a whole library, and does not go with --keep-top.")
    plugin_warnings = _check_format(format or "")
    if strict:
        refuse_warnings(plugin_warnings)
    reading = ReadOptions(
        format or "", date_order or "", encoding or "", maps={NOW: dict(wishes)}, is_catalogue=sections == "topics"
    )
    if explain:
        from site_builder.commands.explain import explain as explain_files

        with site_of(console) as site:
            files = explain_files(site, paths, reading)
        if strict:
            refuse_warnings([problem for file in files for problem in file.warnings])
        show_explanations(console, files)
        return
    options = job.Options(reading, date or "", dry_run, strict, restore, sync, force, keep, keep_top, like, take)
    with site_of(console) as site:
        try:
            report = job.ingest(site, paths, options)
        except ShelfError:
            console.problems("warning", plugin_warnings)  # They may be why a file was not recognised.
            raise
        show_ingest(console, report._replace(warnings=plugin_warnings + report.warnings), {}, dry_run)


@click.command()
@click.argument("dump")
@click.option("--dry-run", is_flag=True, help="Report, but write nothing.")
@json_option
@click.pass_obj
def forget(console: Console, dump: str, dry_run: bool) -> None:
    """Take an ingested dump back, named by its file's name."""
    from site_builder.commands import forget as job

    with site_of(console) as site:
        report = job.forget(site, dump, dry_run)
    if console.wants_json:
        console.json({"dump": report.dump, "papers": report.papers} | losses_as_json(report.losses))
    else:
        changed, removed = count_of(len(report.losses.changed), "paper"), len(report.losses.removed)
        summary = f"Forgot {report.dump}: {changed} changed, {removed:,} removed."
        console.result(summary, *loss_lines(report.losses), total_line(report.papers, dry_run))


def _check_format(format: str) -> list[Problem]:
    """Refuses a --format that cannot be used. Returns the warnings about plugins, which hold for all files alike."""
    from site_builder.ingest.read.formats import format_names, load_plugins, reader_named

    if format and not reader_named(format):
        raise click.BadParameter(f"{format!r} is not one of {', '.join(format_names())}.", param_hint="--format")
    return load_plugins(format).problems
