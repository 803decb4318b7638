"""These commands make a site, and get papers out of it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from site_builder.cli.console import Console, problems_as_json
from site_builder.cli.options import (
    at_base_url,
    base_url_option,
    default_base_url_option,
    json_option,
    site_of,
    strict_option,
)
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
@click.option(
    "--topics", type=click.Choice(["ml", "none"]), default="ml", help="Start with those of machine learning, or none."
)
@click.pass_obj
def init(console: Console, folder: Path | None, ci: str | None, install_from: str | None, topics: str) -> None:
    """Make a site with settings and starter topics. Never overwrites a file of yours."""
    from site_builder.commands import init as job

    root = folder or console.root
    report = job.init(root, ci, install_from, topics, console.say)
    console.problems("warning", report.warnings)
    done = {"created": report.created, "renewed": report.replaced, "kept": report.kept}
    lines = [f"  {verb:<7} {path}" for verb, paths in done.items() for path in paths]
    if report.suggest_url:
        lines += ["For a link “Suggest a paper”, add to content/site.yml:", f"  suggest_url: {report.suggest_url}"]
    command = "papershelf" if root == Path() else f"papershelf -C {root}"
    console.result(*lines, f"Next: `{command} ingest PATH`, then `{command} serve`.")


@click.command()
@_out_option
@base_url_option
@default_base_url_option
@strict_option
@json_option
@click.pass_obj
def build(console: Console, out: Path | None, base_url: str | None, default_base_url: str | None, strict: bool) -> None:
    """Write the site. Never uses the network."""
    from site_builder.commands import build as job

    out = out or console.root / "public"
    with site_of(console) as site:
        report = job.build(at_base_url(site, base_url, default_base_url), out, strict)
    console.problems("warning", report.warnings)
    console.problems("notice", report.notices)
    if console.wants_json:
        problems = {key: problems_as_json(getattr(report, key)) for key in ("warnings", "notices")}
        console.json({"out": str(out)} | report._asdict() | problems)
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
    if report.errors or (strict and report.warnings):
        raise click.exceptions.Exit(1)


@click.command()
@click.option("--format", type=click.Choice(format_names()), required=True)
@click.option(
    "--topic", "topics", multiple=True, metavar="SLUG", help="Only the papers of this topic; if repeated, of either."
)
@click.option("--where", default="", metavar="QUERY", help="Only the papers that match, as `list` shows them.")
@click.option("--edition", default="", metavar="NAME", help="That edition; in a format for references, its papers.")
@click.option("--by", type=click.Choice(["topic", "tag"]), default="topic", help="The sections of a Markdown list.")
@click.option(
    "--style", default="", metavar="STYLE", help="Of --format text: apa, vancouver or FILE.csl.  [default: apa]"
)
@click.option(
    "--out", type=Path, metavar="FILE", help="Write there. Markdown replaces only what is between its markers."
)
@click.option(
    "--cite-keys", type=click.Choice(["slug", "source"]), help="Use the keys that sources gave, or the slugs."
)
@click.option("--to", "mail_to", multiple=True, metavar="ADDRESS", help="Whom a mail is to.")
@click.option("--from", "mail_from", metavar="ADDRESS", help="Whom a mail is from.")
@base_url_option
@click.pass_obj
def export(
    console: Console,
    format: str,
    topics: tuple[str, ...],
    where: str,
    edition: str,
    by: str,
    style: str,
    out: Path | None,
    cite_keys: str | None,
    mail_to: tuple[str, ...],
    mail_from: str | None,
    base_url: str | None,
) -> None:
    """Write the papers, or an edition, to standard output or a file."""
    from site_builder.commands import export as job

    if edition and (topics or where) and format in ("email", "markdown"):
        raise click.UsageError("An edition is written whole, so --topic and --where do not go with it.")
    if style and format != "text":
        raise click.UsageError("--style only goes with --format text.")
    given = {"mail_to": ", ".join(mail_to), "mail_from": mail_from, "cite_keys": cite_keys}
    settings: dict[str, Any] = {name: value for name, value in given.items() if value}
    with site_of(console) as site:
        site = at_base_url(site._replace(settings=site.settings._replace(**settings)), base_url)
        options = job.Options(format, topics, where, edition, by, style, out)
        chunks = job.export(site, options, lambda problem: console.problems("warning", [problem]))
    if out and out != Path("-"):
        job.write_file(site.root, out, "".join(chunks), between_markers=format == "markdown")
        console.say(f"Wrote {out}.")
    else:
        console.stream(chunks)


@click.command()
@click.argument("language", required=False)
@click.option("--write", is_flag=True, help="Save it in templates/languages/, keeping the translations there.")
@click.pass_obj
def messages(console: Console, language: str | None, write: bool) -> None:
    """List the theme's messages as a catalogue, by default for the site's language."""
    from site_builder.commands import messages as job

    with site_of(console) as site:
        report = job.messages(site, language or site.settings.language, write)
    if write:
        counts = f"{count_of(report.messages, 'message')}, {report.untranslated:,} of them without a translation"
        console.result(f"Wrote {console.root / report.file} with {counts}.")
    else:
        console.stream([report.text])
