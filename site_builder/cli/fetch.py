"""The commands that use the network."""

import click

from site_builder.cli.console import Console, problems_as_json
from site_builder.cli.options import day, json_option
from site_builder.cli.reports import joined_lines, show_ingest
from site_builder.text.plural import count_of


@click.command()
@click.option("--arxiv", "queries", multiple=True, metavar="QUERY", help="An arXiv query, such as cat:cs.LG.")
@click.option(
    "--hf-date", "days", multiple=True, type=day, metavar="YYYY-MM-DD", help="A day of Hugging Face Daily Papers."
)
@click.option("--hf-search", "searches", multiple=True, metavar="WORDS", help="A search of Hugging Face papers.")
@click.option("--feed", "feeds", multiple=True, metavar="URL", help="An RSS or Atom feed.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Take the newest N of each source, however old.")
@json_option
@click.pass_obj
def fetch(
    console: Console,
    queries: tuple[str, ...],
    days: tuple[str, ...],
    searches: tuple[str, ...],
    feeds: tuple[str, ...],
    limit: int | None,
) -> None:
    """Get new papers from the sources given, or else from those in content/site.yml."""
    from site_builder.commands import fetch as job
    from site_builder.store.config import SETTINGS_FILE, Sources

    given = job.sources_of(Sources(arxiv_queries=queries, hf_searches=searches, feeds=feeds), days)
    report = job.fetch(console.root, given, limit, console.say, console.progress)
    errors: dict[str, object] = {"errors": problems_as_json(report.failures)}
    if report.stored:
        show_ingest(console, report.stored, errors)
    elif console.wants_json:
        console.json(errors)
    if not report.sources:
        console.say(f"Nothing to fetch: list sources in {SETTINGS_FILE}, or give --arxiv, --hf-date or --feed.")
    console.problems("error", report.failures)
    raise click.exceptions.Exit(int(bool(report.failures)))


@click.command()
@click.option("--retry", is_flag=True, help="Also ask for the papers that were not found lately.")
@json_option
@click.pass_obj
def enrich(console: Console, retry: bool) -> None:
    """Complete papers that lack an identifier, authors, a date or an abstract, from arXiv."""
    from site_builder.commands import enrich as job

    report = job.enrich(console.root, retry, console.say, console.progress)
    if console.wants_json:
        counts = {"asked": report.asked, "found": report.found, "resting": report.resting, "merged": len(report.joined)}
        console.json(counts | {"errors": problems_as_json(report.failures)})
    else:
        summary = (
            f"Looked up {count_of(report.asked, 'paper')}: {report.found:,}"
            f" found, {report.asked - report.found:,} not found."
        )
        resting = f"Left {count_of(report.resting, 'paper')} that arXiv lately could not complete; --retry asks again."
        console.result(
            summary,
            *joined_lines(report.joined),
        )
        if report.resting:
            console.result(resting)
    console.problems("error", report.failures)
    raise click.exceptions.Exit(int(bool(report.failures)))
