"""What a channel is given, and what it does with it."""

import os
import ssl
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from site_builder.analyse.digest import Digest
from site_builder.errors import Problem, ShelfError, refusal
from site_builder.model.edition import Edition
from site_builder.store.history.sent import Sending

SILENCE_SECONDS = 60
TRY_AGAIN = "Try again later; the next run goes on where this one stopped."


class Parcel(NamedTuple):
    root: Path
    digest: Digest
    edition: Edition
    so_far: Sending
    say: Callable[[str], None]
    warn: Callable[[Problem], None]


class Message(NamedTuple):
    text: str
    marks: Sequence[str] = ()  # Once it is sent, these words go into the record, which is public.
    to: Sequence[str] = ()


class Channel(Protocol):
    @property
    def variables(self) -> Sequence[str]:
        """The channel is set up if any of these is set."""

    def plan(self, parcel: Parcel) -> list[Message]:
        """Return what is still to be sent, without using the network."""

    def send(self, parcel: Parcel) -> Iterator[Message]:
        """Yield each message as soon as it is delivered. No error may hold a secret."""


def is_log_public() -> bool:
    """Whether this is CI, where no recipient may be named and no server quoted."""
    return any(os.environ.get(name, "") not in ("", "0", "false") for name in ("CI", "GITHUB_ACTIONS", "GITLAB_CI"))


def broken_connection(error: BaseException, variable: str) -> ShelfError:
    """Explain a failure in our own words, since a library's may quote the address."""
    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
        remedy = f"Check the host in {variable}. If your network has an authority of its own, set SSL_CERT_FILE."
        return refusal("The server's certificate cannot be trusted", remedy)
    if any(isinstance(cause, ssl.SSLError) for cause in causes):
        return refusal("No encrypted connection could be made", f"Check the scheme and the port in {variable}.")
    if any(isinstance(cause, TimeoutError) for cause in causes):
        return refusal("The server did not answer in time", TRY_AGAIN)
    return refusal("The server cannot be reached, or broke off", f"Check {variable}. {TRY_AGAIN}")
