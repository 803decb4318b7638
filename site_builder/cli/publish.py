"""Commands that make a site, and get papers out of it."""

from contextlib import suppress
from pathlib import Path

import click

from site_builder.cli.console import Console, problems_as_json
from site_builder.cli.options import json_option, site_of, strict_option
from site_builder.export import format_names
from site_builder.text.plural import count_of

_out_option = click.option(
    "--out", type=Path, metavar="DIR", help="The built site's folder.  [default: public/ in the site]"
)


@click.command()
@click.argument("folder", required=False, type=Path, metavar="[DIR]")
@click.option(
    "--ci", type=click.Choice(["github", "gitlab", "readthedocs"]), help="Also write this host's configuration."
)
@click.option(
    "--install-from", metavar="URL|PATH", help="Where CI gets Papershelf.  [default: where this one came from]"
)
@click.pass_obj
def init(console: Console, folder: Path | None, ci: str | None, install_from: str | None) -> None:
    """Make a site with settings and starter topics. Never overwrites a file."""
    from site_builder.commands import init as job

    root = folder or console.root
    report = job.init(root, ci, install_from, console.say)
    console.problems("warning", report.warnings)
    lines = [*(f"  created {path}" for path in report.created), *(f"  kept    {path}" for path in report.kept)]
    command = "papershelf" if root == Path() else f"papershelf -C {root}"
    console.result(*lines, f"Next: `{command} ingest PATH`, then `{command} serve`.")


@click.command()
@_out_option
@click.option(
    "--base-url", metavar="URL", help="The published site's address, in place of the one in content/site.yml."
)
@strict_option
@json_option
@click.pass_obj
def build(console: Console, out: Path | None, base_url: str | None, strict: bool) -> None:
    """Write the site. Never uses the network."""
    from site_builder.commands import build as job
    from site_builder.store.config import normal_base_url

    try:
        base_url = base_url and normal_base_url(base_url)
    except ValueError as error:
        raise click.BadParameter(f"{error}.", param_hint="--base-url") from None
    out = out or console.root / "public"
    with site_of(console) as site:
        site = site._replace(settings=site.settings._replace(base_url=base_url or site.settings.base_url))
        report = job.build(site, out, strict)
    console.problems("warning", report.warnings)
    if console.wants_json:
        console.json({"out": str(out)} | report._asdict() | {"warnings": problems_as_json(report.warnings)})
    else:
        unsorted = f" ({report.unsorted:,} unsorted)" if report.unsorted else ""
        changes = f"{count_of(report.files, 'file')}, {report.written:,} written, {report.removed:,} removed"
        console.result(f"Built {count_of(report.papers, 'paper')}{unsorted} into {out}: {changes}.")


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    metavar="N",
    help="If busy, the next free one.",
)
@click.option("--host", default="127.0.0.1", show_default=True, metavar="H", help="The address to listen on.")
@click.pass_obj
def serve(console: Console, port: int, host: str) -> None:
    """Preview the site; it follows every change."""
    from site_builder.serve import serve as run

    with suppress(KeyboardInterrupt):
        run(console.root, host, port, console)


@click.command()
@_out_option
@click.option("--strict", is_flag=True, help="Exit with 1 if there is any warning.")
@json_option
@click.pass_obj
def check(console: Console, out: Path | None, strict: bool) -> None:
    """Check the content, and the built site's links and size."""
    from site_builder.commands import check as job

    with site_of(console) as site:
        report = job.check(site, out or console.root / "public")
    console.problems("warning", report.warnings)
    console.problems("error", report.errors)
    if console.wants_json:
        console.json(report._asdict() | {key: problems_as_json(getattr(report, key)) for key in ("errors", "warnings")})
    else:
        checked = (
            f"{count_of(report.papers, 'paper')} and"
            f" {count_of(report.files, 'built file')} ({report.size / 1e6:,.1f} MB)"
        )
        console.result(
            f"Checked {checked}: {count_of(len(report.errors), 'error')}, {count_of(len(report.warnings), 'warning')}."
        )
    raise click.exceptions.Exit(int(bool(report.errors or (strict and report.warnings))))


@click.command()
@click.option("--format", type=click.Choice(format_names()), required=True)
@click.option("--topic", metavar="SLUG", help="Only the papers of this topic.")
@click.pass_obj
def export(console: Console, format: str, topic: str | None) -> None:
    """Write the papers to standard output."""
    from site_builder.commands import export as job

    with site_of(console) as site:
        chunks = job.export(site, format, topic)
    console.stream(chunks)
