"""This command delivers editions."""

import textwrap
from typing import TYPE_CHECKING, Any

import click

from site_builder.cli.console import Console, problems_as_json
from site_builder.cli.options import at_base_url, base_url_option, default_base_url_option, json_option, site_of
from site_builder.errors import Problem
from site_builder.text.plural import count_of

if TYPE_CHECKING:
    from site_builder.commands.send import Delivery


@click.command()
@click.argument("name", required=False)
@click.option("--new", is_flag=True, help="In place of NAME, for CI: the editions published since its last run.")
@click.option("--since", default="", metavar="COMMIT", help="On the first run of --new: those published after this.")
@click.option("--again", is_flag=True, help="Send it from the start, even where it has been.")
@click.option("--dry-run", is_flag=True, help="Show what would go where, and send nothing.")
@base_url_option
@default_base_url_option
@json_option
@click.pass_obj
def send(
    console: Console,
    name: str | None,
    new: bool,
    since: str,
    again: bool,
    dry_run: bool,
    base_url: str | None,
    default_base_url: str | None,
) -> None:
    """Send a published edition by mail and to chats, once to each that is set up."""
    from site_builder.commands import send as job

    if bool(name) == new:
        raise click.UsageError("Give either an edition's NAME or --new.")
    if (new and again) or (name and since):
        raise click.UsageError("--again goes with a NAME, and --since with --new.")
    warnings, errors, deliveries = list[Problem](), list[Problem](), []
    with job.turn_to_send(console.root, console.say):
        with site_of(console) as site:
            options = job.Options(name or "", again, dry_run, since)
            prepared = job.prepare(at_base_url(site, base_url, default_base_url), options, warnings.append)
        console.problems("warning", warnings)
        for delivery in job.run(prepared):
            deliveries.append(delivery)
            for level, found, problems in (
                ("warning", delivery.warnings, warnings),
                ("error", delivery.errors, errors),
            ):
                named = [one._replace(cause=f"{delivery.edition} to {delivery.channel}: {one.cause}") for one in found]
                console.problems(level, named)
                problems += named
            if not console.wants_json:
                console.result(*_lines(delivery))
    if console.wants_json:
        problems_found = {"warnings": problems_as_json(warnings), "errors": problems_as_json(errors)}
        console.json({"deliveries": list(map(_as_json, deliveries)), **problems_found})
    elif not deliveries:
        console.result("No edition is due." if prepared.channels else "No channel is set up, so nothing was sent.")
    if errors:
        if again and not dry_run:
            console.say(f"To send only what is missing, run `papershelf send {name}` without --again.")
        raise click.exceptions.Exit(1)


def _lines(delivery: "Delivery") -> list[str]:
    what, recipients = f"{delivery.edition} to {delivery.channel}", _recipients(delivery)
    amount = count_of(len(delivery.messages), "message")
    amount += f" to {count_of(recipients, 'recipient')}" if recipients else ""
    match delivery.state:
        case "sent before":
            return [f"Already sent {what} on {delivery.day}; --again sends it once more."]
        case "failed":
            return [f"Failed to send {what}" + (f", after {amount}." if delivery.messages else ".")]
        case "sent":
            return [f"Sent {what}: {amount}."]
    lines = [f"Would send {what}: {amount}."]
    for number, message in enumerate(_planned(delivery), 1):
        to = f" to {', '.join(message['to'])}" if message["to"] else ""
        lines += [f"  Message {number}{to}:", textwrap.indent(message["text"], "    ")]
    return lines


def _recipients(delivery: "Delivery") -> int:
    return sum(len(message.to) for message in delivery.messages)


def _planned(delivery: "Delivery") -> list[dict[str, Any]]:
    from site_builder.deliver._channel import is_log_public

    return [{"to": [] if is_log_public() else sorted(one.to), "text": one.text} for one in delivery.messages]


def _as_json(delivery: "Delivery") -> dict[str, object]:
    about = {key: getattr(delivery, key) for key in ("edition", "channel", "state")}
    about |= {"messages": len(delivery.messages), "recipients": _recipients(delivery)}
    return about | {"planned": _planned(delivery)} if delivery.state == "planned" else about
