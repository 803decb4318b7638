"""arXiv's daily mail: as a saved message, in an mbox, or pasted."""

import email
import email.policy
import re
from typing import Any

from site_builder.ingest.readers.base import LineCounter, Reading, too_deep

_ENTRY = re.compile(
    r"(?m)^arXiv:([\w./-]+\d)(?: \(\*cross-listing\*\))? *\n(?=\n?(?:Date:|replaced with|From:|Title:))"
)
_FIELD = re.compile(
    r"(?m)^(Date|Title|Authors?|Categories|Comments|Journal-ref|DOI|[A-Z][\w-]+-(?:class|no)|License): ?"
)
_END = re.compile(r"\\\\ ?\( ?https?://\S+")
_HEADER = re.compile(r"From \S+|(?:[A-Z][\w-]*: .*\n(?:[ \t].*\n)*){2}")
_ENCODED = re.compile(r"(?im)^Content-(?:Transfer-Encoding: *(?:base64|quoted-printable)|Type: *multipart/)")


def recognises(text: str) -> bool:
    head = text[:200_000]
    if _HEADER.match(head) and _ENCODED.search(head):
        return "arxiv" in head[:20_000].lower() or bool(_ENTRY.search(_unquoted(_bodies(head, ""))))
    return "arXiv:" in head and "Title:" in head and bool(_ENTRY.search(_unquoted(head)))


def _bodies(text: str, name: str) -> str:
    """The plain text of each message, decoded."""
    bodies = []
    for source in re.split(r"(?m)^From \S+ .*\d{4}.*\n", text):
        try:
            parts = list(
                email.message_from_bytes(source.encode("utf-8", "replace"), policy=email.policy.compat32).walk()
            )
        except RecursionError:
            raise too_deep(name, 1) from None
        for part in parts:
            if part.get_content_type() == "text/plain" and isinstance(data := part.get_payload(decode=True), bytes):
                try:
                    bodies.append(data.decode())
                except UnicodeDecodeError:
                    bodies.append(data.decode("cp1252", "replace"))
    return "\n".join(bodies).replace("\r\n", "\n")


def _unquoted(text: str) -> str:
    """Without the marks of a forwarded mail, or the indent of a pasted one."""
    text = text.replace("\xa0", " ")
    found = re.search(r"(?m)^([> \t]{0,20})arXiv:\S+\d.*\n[> \t]{0,20}(?:Date:|replaced)", text)
    if not found or not found[1]:
        return text
    return re.sub(rf"(?m)^(?:{re.escape(found[1])}|{re.escape(found[1].rstrip())}$)", "", text)


def read(text: str, reading: Reading) -> None:
    if _HEADER.match(text) and _ENCODED.search(text):
        text = _bodies(text, reading.name)
    text = _unquoted(text)
    lines = LineCounter(text)
    starts = list(_ENTRY.finditer(text))
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        block = text[start.end() : following.start() if following else len(text)]
        end = _END.search(block) or re.search(r"(?m)^-{20,} *$", block)
        if end or following or len(starts) == 1:
            reading.add(lines.at(start.start()), _fields(start[1], block[: end.start() if end else None]))
        else:
            reading.cut_within_entry(lines.at(start.start()))


def _fields(identifier: str, block: str) -> dict[str, Any]:
    header, abstract, *_ = [*re.split(r"(?m)^\\\\ *$", block), ""]
    parts = _FIELD.split(header)
    given = {key: " ".join(value.split()) for key, value in zip(parts[1::2], parts[2::2], strict=True)}
    revised = re.search(r"replaced with revised version ([^(\n]*)", header)
    return {
        "arxiv": identifier,
        "title": given.get("Title"),
        "authors": given.get("Authors") or given.get("Author"),
        "categories": given.get("Categories", "").split(),
        "remarks": [given.get("Comments", "")],
        "venue": given.get("Journal-ref"),
        "doi": given.get("DOI"),
        "date": given.get("Date", "").partition("(")[0],
        "updated": revised[1] if revised else "",
        "abstract": abstract,
    }
