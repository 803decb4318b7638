"""What several commands share. Commands import their work when they run, so that `--help` stays instant."""

from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING

import click

from site_builder.cli.console import Console
from site_builder.text import dates

if TYPE_CHECKING:
    from site_builder.store.site import Site


def _note_json(context: click.Context, _: click.Parameter, value: bool) -> None:
    context.ensure_object(Console).wants_json = value


json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_note_json, help="Print the result as JSON."
)
strict_option = click.option("--strict", is_flag=True, help="Change nothing, and exit with 1, if there is any warning.")


def day(value: str) -> str:
    """The type of an option that takes a whole day."""
    with suppress(ValueError):
        if dates.first_day(dates.parse(value)) == value:
            return value
    raise click.BadParameter(f"{value!r} is not a day like 2025-07-18.")


def site_of(console: Console) -> "AbstractContextManager[Site]":
    from site_builder.store.site import open_site

    return open_site(console.root, console.say, console.progress)
