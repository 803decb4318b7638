"""Talks to the owner's mail server, over a connection whose certificate is checked."""

import base64
import os
import re
import smtplib
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import unquote

from site_builder.deliver._channel import SILENCE_SECONDS, TRY_AGAIN, broken_connection, is_log_public
from site_builder.errors import ShelfError, refusal
from site_builder.text.hosts import is_loopback

VARIABLE = "PAPERSHELF_SMTP_URL"
_URL = re.compile(
    r"""(?P<scheme>smtps?):// (?: (?P<user>[^:]*) (?: :(?P<password>.*) )? @ )?   # Both may hold a bare @.
        (?P<host> [\w.-]+ | \[[\da-f:]+\] ) (?: :(?P<port>\d{1,5}) )? /?""",
    re.VERBOSE | re.IGNORECASE,
)
_TOO_MANY = re.compile(rb"\b[45]\.5\.3\b|too many recip", re.IGNORECASE)
_TLS_PORT, _STARTTLS_PORT, _LAST_PORT = 465, 587, 65535


class Server(NamedTuple):
    host: str
    port: int
    is_tls: bool
    user: str
    password: str


class Outcome(NamedTuple):
    """Those recipients that are in neither list were put off, or not asked for."""

    asked: int  # The server would take no more than so many of them.
    accepted: list[str]
    refused: list[str]


class TooManyRecipientsError(Exception):
    """Raised if the server objects to the number of recipients only once it has the message."""


def server() -> Server:
    url = _URL.fullmatch(os.environ.get(VARIABLE, "").strip())
    if not url or int(url["port"] or 0) > _LAST_PORT:
        remedy = "Set it to `smtp://user:password@host:587` or `smtps://user:password@host:465`."
        raise refusal(f"{VARIABLE} is not the address of a mail server", remedy)
    is_tls = url["scheme"].lower() == "smtps" or url["port"] == str(_TLS_PORT)
    port = int(url["port"] or (_TLS_PORT if is_tls else _STARTTLS_PORT))
    return Server(url["host"].strip("[]"), port, is_tls, unquote(url["user"] or ""), unquote(url["password"] or ""))


def send(server: Server, sender: str, recipients: Sequence[str], mail: bytes) -> Outcome:
    """Send a mail to as many recipients as the server takes, over a connection of its own, as some servers demand."""
    try:
        with _connected(server) as smtp:
            return _transaction(smtp, sender, recipients, mail)
    except smtplib.SMTPAuthenticationError as error:  # Its words may repeat the password.
        remedy = f"Check the user and the password in {VARIABLE}. Many providers need an app password."
        raise refusal(f"The mail server refused the login ({error.smtp_code})", remedy) from None
    except smtplib.SMTPResponseException as error:
        if len(recipients) > 1 and _TOO_MANY.search(_words(error)):
            raise TooManyRecipientsError from None
        raise _refusal(error, server) from None
    except (OSError, UnicodeError) as error:
        raise broken_connection(error, VARIABLE) from None


@contextmanager
def _connected(server: Server) -> Iterator[smtplib.SMTP]:
    context = ssl.create_default_context()
    if server.is_tls:
        smtp: smtplib.SMTP = smtplib.SMTP_SSL(server.host, server.port, timeout=SILENCE_SECONDS, context=context)
    else:
        smtp = smtplib.SMTP(server.host, server.port, timeout=SILENCE_SECONDS)
    try:
        smtp.ehlo_or_helo_if_needed()
        if not server.is_tls and smtp.has_extn("starttls"):
            smtp.starttls(context=context)
            smtp.ehlo_or_helo_if_needed()
        elif not server.is_tls and not is_loopback(server.host):
            raise refusal("The mail server offers no encryption", f"Try `smtps://` and port 465 in {VARIABLE}.")
        if server.user:
            _log_in(smtp, server)
        yield smtp
    finally:
        with suppress(OSError):
            smtp.putcmd("quit")  # The answer is not waited for, since the record must be saved first.
        smtp.close()


def _log_in(smtp: smtplib.SMTP, server: Server) -> None:
    if not {"PLAIN", "LOGIN", "CRAM-MD5"}.intersection(smtp.esmtp_features.get("auth", "").upper().split()):
        raise refusal("The mail server takes no login by password", f"Check the port in {VARIABLE}, or omit the login.")
    if f"{server.user}{server.password}".isascii():
        smtp.login(server.user, server.password)
        return
    plain = base64.b64encode(f"\0{server.user}\0{server.password}".encode()).decode()  # smtplib knows only ASCII.
    code, words = smtp.docmd("AUTH", f"PLAIN {plain}")
    if not _is_success(code):
        raise smtplib.SMTPAuthenticationError(code, words)


def _transaction(smtp: smtplib.SMTP, sender: str, recipients: Sequence[str], mail: bytes) -> Outcome:
    """Unlike `sendmail`, this stops at the server's limit of recipients, and tells that from a refusal."""
    has_utf8 = smtp.has_extn("smtputf8") and not "".join(recipients).isascii()
    code, words = smtp.mail(sender, ["SMTPUTF8"] if has_utf8 else [])
    if not _is_success(code):
        raise smtplib.SMTPSenderRefused(code, words, sender)
    asked, accepted, refused = 0, list[str](), list[str]()
    for address in recipients:
        code, words = smtp.rcpt(address) if has_utf8 or address.isascii() else (553, b"")
        if accepted and not _is_success(code) and (code in (452, 552) or _TOO_MANY.search(words)):
            break
        if code in (421, 530):  # The server is closing, or wants a login.
            raise smtplib.SMTPResponseException(code, words)
        if _is_success(code) or code >= 500:
            (accepted if _is_success(code) else refused).append(address)
        asked += 1
    if accepted:
        code, words = smtp.data(mail)
        if not _is_success(code):
            raise smtplib.SMTPDataError(code, words)
    return Outcome(asked, accepted, refused)


def _is_success(code: int) -> bool:
    return 200 <= code < 300


def _words(error: smtplib.SMTPResponseException) -> bytes:
    return error.smtp_error if isinstance(error.smtp_error, bytes) else error.smtp_error.encode()


def _refusal(error: smtplib.SMTPResponseException, server: Server) -> ShelfError:
    words = "" if is_log_public() else " ".join(_words(error).decode(errors="replace").split())
    words = words.replace(server.password, "…") if server.password else words
    what = "sender" if isinstance(error, smtplib.SMTPSenderRefused) else "mail"
    reply = f"{error.smtp_code} {words[:300]}".strip()
    cause = f"The mail server refused the {what} ({reply})"
    remedy = f"Check the login in {VARIABLE}, and that it may send as PAPERSHELF_MAIL_FROM."
    return refusal(cause, TRY_AGAIN if error.smtp_code < 500 else remedy)
