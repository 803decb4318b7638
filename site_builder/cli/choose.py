"""With these commands an editor chooses papers and writes on them."""

from collections.abc import Sequence

import click

from site_builder.cli.console import Console
from site_builder.cli.options import TAKES_FREE_TEXT, by_option, site_of
from site_builder.text.plural import count_of
from site_builder.text.slugs import slug_in

_slugs = click.argument("slugs", nargs=-1, required=True, metavar="SLUG...")


def _judge(console: Console, slugs: Sequence[str], verdict: bool | None, note: str = "", by: str | None = None) -> None:
    from site_builder.commands import choose
    from site_builder.store.settings.editor import signature

    with site_of(console) as site:
        changes = choose.judge(site, slugs, verdict, note, signature(by))
    done = {True: "Picked", False: "Skipped", None: "Unmarked"}[verdict]
    unchanged = len(set(map(slug_in, slugs))) - len(changes)
    end = f"; {unchanged:,} needed no change." if unchanged else "."
    console.result(f"{done} {count_of(len(changes), 'paper')}{end}")

    _tell_of_open_comment(console, note)


def _tell_of_open_comment(console: Console, note: str) -> None:
    from site_builder.text.markdown import open_comment

    if open_comment(note):
        console.say("A `<!--` or `%%` starts a comment, so the rest of this note is not published.")


@click.command()
@_slugs
@click.option("--note", default="", metavar="TEXT", help="Add this note too.")
@by_option
@click.pass_obj
def pick(console: Console, slugs: tuple[str, ...], note: str, by: str | None) -> None:
    """Choose papers for the next edition."""
    _judge(console, slugs, True, note, by)


@click.command()
@_slugs
@click.pass_obj
def skip(console: Console, slugs: tuple[str, ...]) -> None:
    """Keep papers out of the queue and of drafts. They keep their pages."""
    _judge(console, slugs, False)


@click.command()
@_slugs
@click.pass_obj
def unmark(console: Console, slugs: tuple[str, ...]) -> None:
    """Take a pick or a skip back."""
    _judge(console, slugs, None)


@click.command(context_settings=TAKES_FREE_TEXT)
@click.argument("slug")
@click.argument("text")
@by_option
@click.pass_obj
def note(console: Console, slug: str, text: str, by: str | None) -> None:
    """Add a note in Markdown to a paper."""
    from site_builder.commands import choose
    from site_builder.store.settings.editor import signature

    if not text.strip():
        raise click.UsageError("The note is empty.")
    name = signature(by)
    with site_of(console) as site:
        changes = choose.add_note(site, slug, text, name)
    whose = f"{name}’s note" if name else "an unsigned note"
    console.result(f"Added {whose} to {console.root / changes[0].path}." if changes else "It has this note already.")
    _tell_of_open_comment(console, text)


@click.command()
@click.argument("name", required=False)
@click.pass_obj
def whoami(console: Console, name: str | None) -> None:
    """Show or set the name that signs your notes, on this machine. An empty NAME removes it."""
    from site_builder.store.settings import editor

    if name is not None:
        editor.set_name(name)
    if known := editor.signature():
        console.result(known)
    else:
        console.say('Your notes are unsigned. `papershelf whoami "Your Name"` signs them.')
