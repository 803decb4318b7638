"""`papershelf send` delivers editions to the channels that are set up, once to each."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from site_builder import deliver
from site_builder.analyse.digest import Digest
from site_builder.analyse.load import load
from site_builder.biblio import dates
from site_builder.deliver import _due
from site_builder.deliver._channel import Channel, Message, Parcel
from site_builder.errors import Problem, ShelfError, explain, refusal
from site_builder.model.edition import Edition
from site_builder.store.content import Content
from site_builder.store.history import sent
from site_builder.store.history.sent import Key, Sending
from site_builder.store.site import Site, locked, require_site
from site_builder.store.writing import editions
from site_builder.view.mail import require_base_url


class Options(NamedTuple):
    name: str  # If it is empty, all editions that are due are sent.
    again: bool = False
    dry_run: bool = False
    since: str = ""


@dataclass
class Delivery:
    edition: str
    channel: str
    state: str  # "sent", "sent before", "failed" or "planned"
    day: str
    messages: list[Message] = field(default_factory=list)  # Earlier runs' messages are not among them.
    warnings: list[Problem] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)


class Job(NamedTuple):
    root: Path
    digest: Digest
    channels: dict[str, Channel]
    sendings: list[tuple[Edition, str, Sending]]
    dry_run: bool
    say: Callable[[str], None]


@contextmanager
def turn_to_send(root: Path, say: Callable[[str], None]) -> Iterator[None]:
    """One `send` waits for another. The site itself is held only for `prepare`, since sending can take minutes."""
    require_site(root)
    with locked(root, say, "content"):
        yield


def prepare(site: Site, options: Options, warn: Callable[[Problem], None]) -> Job:
    """Find what goes where, and note in the record what has become due."""
    channels, record = deliver.set_up(), sent.read(site.root)
    digest = load(site, site.settings.max_papers)
    if options.name:
        edition = _published(site, digest, options.name)
        if not channels:
            variables = ", ".join(channel.variables[0] for channel in deliver.channels().values())
            raise refusal("No channel is set up", f"Set one of {variables}; see docs/sending.md.")
        wanted = [(edition, Key(edition.name, channel)) for channel in channels]
        rounds = {key: record[key].round + 1 for _, key in wanted if options.again and key in record}
        changes: dict[Key, Sending | None] = {key: Sending(dates.today(), round=n) for key, n in rounds.items()}
    else:
        changes = _due.changes(site.root, digest, record, channels, options.since, site.say)
        keys = ((one, Key(one.name, channel)) for one in reversed(digest.editions) for channel in channels)
        wanted = [(one, key) for one, key in keys if (row := changes.get(key, record.get(key))) and not row.is_sent]
    if wanted:
        require_base_url(site.settings)
        if not options.dry_run and not os.access(site.root / "content", os.W_OK):
            raise refusal("What is sent could not be recorded", "Make the folder writable.", "content")
    if changes and not options.dry_run:
        sent.update(site.root, changes)
    chosen = {edition.file for edition, _ in wanted}
    for problem in (*digest.mistakes, *digest.linked.problems):
        if problem.file in chosen:
            warn(problem)
    sendings = [(one, key.channel, changes.get(key) or record.get(key, Sending(dates.today()))) for one, key in wanted]
    return Job(site.root, digest, channels, sendings, options.dry_run, site.say)


def _published(site: Site, digest: Digest, name: str) -> Edition:
    file = editions.path_of(Content(site.root), name)
    edition = next((one for one in digest.editions if one.file == file), None)
    if edition is None:
        raise refusal("This edition is a draft", f"Run `papershelf edition publish {name}` first.", file, 1)
    return edition


def run(job: Job) -> Iterator[Delivery]:
    """A channel that fails does not stop the others. A record that cannot be saved does."""
    for edition, name, so_far in job.sendings:
        delivery = Delivery(edition.name, name, "planned" if job.dry_run else "sent", so_far.day)
        if so_far.is_sent:
            delivery.state = "sent before"
            yield delivery
            continue
        key = Key(edition.name, name)
        parcel = Parcel(job.root, job.digest, edition, so_far, job.say, delivery.warnings.append)
        for message in _messages(job, parcel, delivery):
            delivery.messages.append(message)
            if not job.dry_run:
                so_far = so_far._replace(marks=so_far.marks.union(message.marks))
                sent.update(job.root, {key: so_far})
        if delivery.errors:
            delivery.state = "failed"
        elif not job.dry_run:
            delivery.day = dates.today()
            sent.update(job.root, {key: Sending(delivery.day, "sent", so_far.round)})
        yield delivery


def _messages(job: Job, parcel: Parcel, delivery: Delivery) -> Iterator[Message]:
    channel = job.channels[delivery.channel]
    try:
        yield from channel.plan(parcel) if job.dry_run else channel.send(parcel)
    except ShelfError as error:
        delivery.errors += error.problems
    except Exception as error:
        if os.environ.get("PAPERSHELF_DEBUG"):
            raise
        # The error's own words may hold a secret.
        delivery.errors.append(explain(error)[0]._replace(cause=f"Unexpected {type(error).__name__}", file=""))
