"""Mail by SMTP, in batches whose recipients do not see each other."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.biblio import dates
from site_builder.deliver import _smtp
from site_builder.deliver._channel import TRY_AGAIN, Message, Parcel, is_log_public
from site_builder.deliver._recipients import Recipients
from site_builder.errors import Problem, refusal
from site_builder.text.plural import count_of
from site_builder.view import mail
from site_builder.view.edition_lines import subject

_TO, _FROM = "PAPERSHELF_MAIL_TO", "PAPERSHELF_MAIL_FROM"
_BATCH = 50  # The standard has a server take 100, but some providers stop at 50.
_DAYS_OF_PATIENCE = 3


class _Mailing(NamedTuple):
    server: _smtp.Server
    sender: str
    recipients: Recipients
    data: bytes
    summary: str


class _Mail:
    variables = (_smtp.VARIABLE, _TO)

    def plan(self, parcel: Parcel) -> list[Message]:
        mailing = _mailing(parcel)
        waiting = mailing.recipients.waiting(parcel.so_far.marks)
        return [Message(mailing.summary, to=waiting[at : at + _BATCH]) for at in range(0, len(waiting), _BATCH)]

    def send(self, parcel: Parcel) -> Iterator[Message]:
        mailing, size = _mailing(parcel), _BATCH
        waiting, has_begun = mailing.recipients.waiting(parcel.so_far.marks), bool(parcel.so_far.marks)
        refused, unrecorded, put_off = list[str](), list[str](), list[str]()
        try:
            while waiting:
                try:
                    asked, accepted, turned_down = _smtp.send(
                        mailing.server, mailing.sender, waiting[:size], mailing.data
                    )
                except _smtp.TooManyRecipientsError:
                    size = min(size, len(waiting)) // 2
                    continue
                put_off += (address for address in waiting[:asked] if address not in (*accepted, *turned_down))
                waiting, refused, unrecorded = waiting[asked:], refused + turned_down, unrecorded + turned_down
                if accepted:  # While the server takes nobody, the fault may be the owner's, and all stay due.
                    yield Message(mailing.summary, mailing.recipients.marks({*accepted, *unrecorded}), accepted)
                    unrecorded, has_begun = [], True
        finally:
            _warn(parcel, refused, "The mail server refused")
        if put_off and (not has_begun or dates.today() <= dates.days_after(parcel.so_far.day, _DAYS_OF_PATIENCE)):
            raise refusal(f"The mail server put off {_named(put_off)}", TRY_AGAIN)
        if not has_begun or len(unrecorded) >= _BATCH:
            remedy = f"Check {_TO}, the login, and the provider's daily limit."
            raise refusal("The mail server refused all recipients that were left", remedy)
        _warn(parcel, put_off, f"For {_DAYS_OF_PATIENCE} days the mail server has put off")


def _mailing(parcel: Parcel) -> _Mailing:
    server, settings = _smtp.server(), parcel.digest.settings
    boxes = mail.mailboxes(os.environ.get(_TO, "").strip() or settings.mail_to)
    _warn(parcel, [box.address for box in boxes if not box.is_valid], "There is no valid address for")
    addresses = list({box.address.lower(): box.address for box in reversed(boxes) if box.is_valid}.values())
    if not addresses:
        raise refusal("The mail is to nobody", f"Set {_TO} to the recipients, with commas between them.")
    login = server.user if "@" in server.user else ""
    sender = mail.sender(os.environ.get(_FROM, "").strip() or settings.mail_from or login, settings, parcel.warn)
    # A mailing list may hold back a mail that does not name it.
    shown = [mail.Mailbox("", address) for address in addresses if len(addresses) == 1 and address.isascii()]
    sending = f"{parcel.edition.name} {parcel.so_far.round}"
    text = mail.message(parcel.root, parcel.digest, parcel.edition, sender, shown, sending=sending, warn=parcel.warn)
    of_sender = "" if is_log_public() else f", from {sender.address}"
    summary = f"{subject(parcel.digest, parcel.edition)} ({len(text) // 1000 + 1} kB{of_sender})"
    return _Mailing(server, sender.address, Recipients(addresses, parcel.edition.name), text.encode(), summary)


def _warn(parcel: Parcel, addresses: Sequence[str], cause: str) -> None:
    if addresses:
        parcel.warn(Problem(f"{cause} {_named(addresses)}", f"Check the list in {_TO}."))


def _named(addresses: Sequence[str]) -> str:
    count = count_of(len(addresses), "recipient")
    return count if is_log_public() else f"{count}: {', '.join(sorted(addresses))}"


CHANNEL = _Mail()
