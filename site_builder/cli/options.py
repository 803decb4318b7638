"""Several commands share these options. Commands import their work when they run, so that `--help` stays instant."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from site_builder.biblio.dates import check_day
from site_builder.cli.console import Console

if TYPE_CHECKING:
    from site_builder.store.site import Site

# A query such as `-has:code`, or a note that is a list, starts with a minus and cannot be told from a short option.
TAKES_FREE_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def _note_json(context: click.Context, _: click.Parameter, value: bool) -> None:
    context.ensure_object(Console).wants_json = value


json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_note_json, help="Print the result as JSON."
)
strict_option = click.option("--strict", is_flag=True, help="Change nothing, and exit with 1, if there is any warning.")
by_option = click.option("--by", metavar="NAME", help="Sign the note with this name.  [default: that of `whoami`]")
keep_option = click.option("--keep", metavar="QUERY", help="Take only the new papers that match, in place of `keep:`.")
keep_top_option = click.option(
    "--keep-top", type=click.IntRange(0), metavar="N", help="Of those, take only the N most like the picks."
)
like_option = click.option(
    "--like", metavar="QUERY", help="With --keep-top: like these papers, such as tag:favourites."
)
base_url_option = click.option(
    "--base-url", metavar="URL", help="The published site's address, in place of the one in content/site.yml."
)
default_base_url_option = click.option(
    "--default-base-url", metavar="URL", help="The same, but only if the settings have none."
)


def checked_by(check: Callable[[str], None]) -> Callable[[str], str]:
    """Return the type of an option whose value is wrong usage if `check` raises ValueError."""

    def checked(value: str) -> str:
        try:
            check(value)
        except ValueError as error:
            raise click.BadParameter(f"{error}.") from None
        return value

    return checked


day = checked_by(check_day)


@contextmanager
def site_of(console: Console) -> Iterator["Site"]:
    """Open and lock the site. Its `sources:` are checked here, since store/ does not know the sources."""
    from site_builder.ingest import sources
    from site_builder.store.site import open_site

    with open_site(console.root, console.say, console.progress) as site:
        sources.check_settings(site.settings.sources)
        yield site


def at_base_url(site: "Site", base_url: str | None, default_base_url: str | None = None) -> "Site":
    from site_builder.store.settings.config import normal_base_url

    given = base_url or (None if site.settings.base_url else default_base_url)
    try:
        return site._replace(settings=site.settings._replace(base_url=normal_base_url(given))) if given else site
    except ValueError as error:
        raise click.BadParameter(f"{error}.", param_hint="--base-url") from None
