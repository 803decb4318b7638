"""An edition as a MIME message, which `sendmail -t` or a mail program can send."""

from collections.abc import Iterator

from site_builder.biblio import dates
from site_builder.errors import Problem, excerpt, refusal
from site_builder.export._request import Request
from site_builder.store.settings import config
from site_builder.view import mail


def write(request: Request) -> Iterator[str]:
    digest, settings, warn = request.digest, request.digest.settings, request.warn
    if request.edition is None:
        raise refusal("A mail is made of an edition", "Name one with --edition; `papershelf edition new` drafts one.")
    mail.require_base_url(settings)
    to = mail.mailboxes(settings.mail_to)
    if not all(box.is_valid and box.address.isascii() for box in to):
        remedy = "Write it as `lab@example.org` or `Lab <lab@example.org>`."
        raise refusal(f"{excerpt(settings.mail_to)} is no mail address", remedy)
    if not to:
        warn(Problem("The mail is to nobody", "Give --to, or set `mail_to`.", config.SETTINGS_FILE))
    sender = mail.sender(settings.mail_from, settings, warn)
    yield mail.message(request.root, digest, request.edition, sender, to, sending=str(dates.now()), warn=warn)
