"""Read a mail that lists papers in HTML, such as an alert of Google Scholar or a journal's table of contents."""

import re

from site_builder.ingest.formats._shared import mail
from site_builder.ingest.formats.base import RawDump, Reader, check_markup_size, not_a_dump

_HTML_PART = re.compile(r"^Content-Type:\s*text/html", re.I | re.M)
_ARXIVS_OWN = re.compile(r"^arXiv:\S+\d.*\n+(?:Date:|From:|Title:|replaced)", re.M)


def recognises(text: str) -> bool:
    head = text[:200_000]
    if not mail.START.match(head) or not _HTML_PART.search(head):
        return False
    return not any(map(_ARXIVS_OWN.search, mail.bodies(head, "text/plain", "")))


def read(text: str, raw: RawDump) -> None:
    from site_builder.ingest.shapes.documents import read_mail

    for body in mail.bodies(text, "text/html", raw.name):
        check_markup_size(body, raw.name)
        read_mail(body, raw)
    if not raw.entries:
        raise not_a_dump(raw.name, "This mail lists no papers", "Save the whole mail, as an .eml file or in an mbox.")


READER = Reader("mail", recognises, read, order=35, other_names=("eml", "mbox", "scholar-alert"))
