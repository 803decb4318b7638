"""These commands are the steps of the workflows that `init --ci` writes."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from site_builder.cli import send as sending
from site_builder.cli.console import Console
from site_builder.cli.options import at_base_url, base_url_option, default_base_url_option, site_of
from site_builder.errors import refusal
from site_builder.text.plural import count_of

if TYPE_CHECKING:
    from site_builder.store.git.remote import Remote

_branch_option = click.option(
    "--branch", required=True, envvar=["GITHUB_REF_NAME", "CI_COMMIT_BRANCH"], help="[default: the one that CI runs on]"
)


def _remote(console: Console, branch: str) -> "Remote":
    from site_builder.store.git.remote import Remote

    if not os.environ.get("CI"):
        raise refusal("This step commits, pushes and may discard local changes", "It runs only where CI is set.")
    return Remote(console.root, branch)


@click.group()
def ci() -> None:
    """Run a step of the workflows that `init --ci` writes."""


@ci.command()
@click.option("--day", default="", envvar="EDITION_DAY", help="`daily`, a weekday, or a day of the month.")
@click.option("--unread", is_flag=True, envvar="EDITION_UNREAD", help="Publish it, and leave no draft for review.")
@click.pass_obj
def edition(console: Console, day: str, unread: bool) -> None:
    """Draft the scheduled edition, if today is its day."""
    from site_builder.commands import ci_edition as job

    with site_of(console) as site:
        report = job.scheduled_edition(site, day, unread)
    console.problems("notice", report.notices)
    console.result(report.outcome)


@ci.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@_branch_option
@click.pass_obj
def save(console: Console, paths: tuple[str, ...], branch: str) -> None:
    """Commit these paths of the site and push them, merging what others pushed meanwhile."""
    from site_builder.commands import ci_push as job

    console.result("Pushed." if job.save(_remote(console, branch), paths, console.say) else "Nothing has changed.")


@ci.command()
@_branch_option
@click.pass_obj
def readme(console: Console, branch: str) -> None:
    """Write the list into the file that `readme` in site.yml names, and push that."""
    from site_builder.commands import ci_push as job

    with site_of(console) as site:
        if site.settings.readme:
            job.push_readme(site, _remote(console, branch), lambda problem: console.problems("warning", [problem]))
    console.result(f"{site.settings.readme} is up to date." if site.settings.readme else "`readme` is not set.")


@ci.command()
@click.option("--since", required=True, metavar="COMMIT", help="The commit on which the pull request builds.")
@click.pass_obj
def check(console: Console, since: str) -> None:
    """Tell what is wrong with the papers that were added since a commit, and which are listed already."""
    from site_builder.commands import ci_check as job

    with site_of(console) as site:
        report = job.check(site, since)
    console.problems("warning", report.warnings)
    console.problems("error", report.errors)
    console.result(f"Checked {count_of(report.added, 'new paper')}: {count_of(len(report.errors), 'error')}.")
    if report.errors:
        raise click.exceptions.Exit(1)


@ci.command()
@click.option("--since", default="", metavar="COMMIT", help="As for `send --new`.")
@base_url_option
@default_base_url_option
@_branch_option
@click.pass_context
def send(context: click.Context, since: str, base_url: str | None, default_base_url: str | None, branch: str) -> None:
    """Do `send --new` with the branch's newest record, and push the record."""
    from site_builder.commands import ci_push as job

    with site_of(context.obj) as site:
        record = job.SentRecord(_remote(context.obj, branch))
        due = record.due(at_base_url(site, base_url, default_base_url), since)
    with record.sending(due):
        context.invoke(sending.send, new=True, base_url=base_url, default_base_url=default_base_url)


@ci.command()
@click.option("--event", type=Path, required=True, envvar="GITHUB_EVENT_PATH", help="[default: that of GitHub's run]")
@_branch_option
@click.pass_obj
def suggestion(console: Console, event: Path, branch: str) -> None:
    """Add the paper that a GitHub issue suggests on a new branch, open a pull request, and answer the issue."""
    from site_builder.commands import ci_suggestion as job

    with site_of(console) as site:
        report = job.suggestion(site, _remote(console, branch), event)
    console.problems("warning", report.warnings)
    console.result(report.outcome)
