"""These commands make a digest of a pile of papers."""

import click

from site_builder.cli.console import Console
from site_builder.cli.options import TAKES_FREE_TEXT, json_option, site_of
from site_builder.cli.reports import paper_lines
from site_builder.text.plural import count_of


def _as_query(context: click.Context, _: click.Parameter, words: tuple[str, ...]) -> str:
    if words == ("-h",):
        click.echo(context.get_help())
        context.exit()
    if unknown := next((word for word in words if word.startswith("--")), None):
        raise click.NoSuchOption(unknown)
    return " ".join(words)


_query_argument = click.argument("query", nargs=-1, metavar="[QUERY]", callback=_as_query)
_limit_option = click.option("--limit", type=click.IntRange(0), metavar="N", help="Only the first N.")


@click.command("list", context_settings=TAKES_FREE_TEXT)
@_query_argument
@click.option("--like", multiple=True, metavar="SLUG", help="Rank by likeness to this paper. It can be repeated.")
@click.option("--sort", default="", metavar="FIELD", help="Sort by a field of your own.")
@_limit_option
@json_option
@click.pass_obj
def list_papers(console: Console, query: str, like: tuple[str, ...], sort: str, limit: int | None) -> None:
    """List the papers that match, with their files, the latest added first.

    A query has words, "a phrase", -without, OR, and topic:, author:, venue:, tag:, year:, added:, category:
    and has:abstract, has:code, has:notes or has:pick. Each field of your own is a filter too, as in rating:>=4.
    """
    from site_builder.commands import listing as job
    from site_builder.export.jsonl import as_object

    with site_of(console) as site:
        papers = job.list_papers(site, query, limit, like=like, sort=sort, with_edits=console.wants_json)
    if console.wants_json:
        console.json([as_object(paper) | {"file": paper.file} for paper in papers])
        return
    if papers:
        console.result(*paper_lines(papers, console.root))
    console.say(f"{count_of(len(papers), 'paper')}.")


@click.command(context_settings=TAKES_FREE_TEXT)
@_query_argument
@_limit_option
@json_option
@click.pass_obj
def queue(console: Console, query: str, limit: int | None) -> None:
    """List the papers that have no verdict and were in no edition, the likeliest pick first.

    The order learns from `pick` and `skip`. What came since the last edition stands before the rest. A query is as
    for `list`.
    """
    from site_builder.commands import listing as job
    from site_builder.export.jsonl import as_object

    with site_of(console) as site:
        found = job.queued_papers(site, query, limit, with_edits=console.wants_json)
    if console.wants_json:
        console.json(
            [
                as_object(paper) | {"file": paper.file, "like": [pick.slug for pick in picks]}
                for paper, picks in found.first
            ]
        )
        return
    for paper, picks in found.first:
        likes = (f"{'':<10}  like: {pick.facts.title}" for pick in picks)
        console.result(*paper_lines([paper], console.root), *likes)
    shown = f"{len(found.first):,} of " if len(found.first) < found.total else ""
    console.say(f"{shown}{count_of(found.total, 'paper')} in the queue.")


@click.command()
@click.option("--model", metavar="NAME|FOLDER", help="A sentence model in ONNX, on Hugging Face or in a folder.")
@json_option
@click.pass_obj
def embed(console: Console, model: str | None) -> None:
    """Give each paper a sentence vector, for better related papers, topics and recommendations.

    It needs the `embeddings` extra, and downloads its model the first time.
    """
    from site_builder.commands import embed as job

    report = job.embed(console.root, model, console.say, console.progress)
    if console.wants_json:
        console.json(report._asdict())
    else:
        had = f"{report.papers - report.embedded:,} already had a vector"
        console.result(f"Embedded {count_of(report.embedded, 'paper')} with {report.model}; {had}.")
