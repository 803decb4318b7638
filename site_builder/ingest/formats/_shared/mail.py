"""The bodies of a saved mail, or of all the mails in an mbox."""

import email
import email.policy
import re
from collections.abc import Iterator

from site_builder.ingest.formats.base import too_deep
from site_builder.text.patterns import any_of

_HEADER = r"[A-Z][\w-]*:.*\n(?:[ \t].*\n)*"  # "Subject: cs daily", with the lines that continue it.
START = re.compile(any_of(r"From \S+", rf"(?:{_HEADER}){{2}}"))
_MBOX_SEPARATOR = re.compile(r"^From \S+ .*\d{4}.*\n", re.M)  # From no-reply@arxiv.org Mon Jul  7 02:00:00 2025


def bodies(text: str, content_type: str, name: str) -> Iterator[str]:
    """Yield each part of that type, decoded."""
    for source in _MBOX_SEPARATOR.split(text):
        try:
            message = email.message_from_bytes(source.encode("utf-8", "replace"), policy=email.policy.compat32)
            parts = [part for part in message.walk() if part.get_content_type() == content_type]
        except RecursionError:
            raise too_deep(name, 1) from None
        for part in parts:
            if isinstance(payload := part.get_payload(decode=True), bytes):
                yield _decoded(payload, part.get_content_charset("")).replace("\r\n", "\n")


def _decoded(body: bytes, charset: str) -> str:
    for encoding in ("utf-8", charset):
        try:
            return body.decode(encoding)
        except (ValueError, LookupError):
            continue
    return body.decode("cp1252", "replace")
