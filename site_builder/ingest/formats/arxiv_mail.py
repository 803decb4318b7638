"""Read arXiv's daily mail: as a saved message, in an mbox, or pasted."""

import re
from itertools import zip_longest
from typing import Any

from site_builder.ingest.formats._shared import mail
from site_builder.ingest.formats.base import LineCounter, RawDump, Reader

_ENTRY_START = re.compile(
    r"^arXiv:([\w./-]+\d)(?: \(\*cross-listing\*\))? *\n"  # arXiv:2501.10000 (*cross-listing*)
    r"(?=\n?(?:Date:|replaced with|From:|Title:))",
    re.M,
)
_FIELD_NAME = re.compile(
    r"^(Date|Title|Authors?|Categories|Comments|Journal-ref|DOI|License"
    r"|[A-Z][\w-]+-(?:class|no)): ?",  # MSC-class, Report-no
    re.M,
)
_ABSTRACT_MARK = re.compile(r"^\\\\ *$", re.M)  # Two backslashes on a line of their own.
_ENTRY_END = re.compile(r"\\\\ ?\( ?https?://\S+")  # \\ ( https://arxiv.org/abs/2501.10000 ,  12kb)
_EMPTY_VERSION = re.compile(r"^replaced with revised version [^(\n]*\(0kb,I\)", re.M)  # A withdrawal has no files.
_RULE = re.compile(r"^-{20,} *$", re.M)
_QUOTED_ENTRY = re.compile(r"^([> \t]{0,20})arXiv:\S+\d.*\n[> \t]{0,20}(?:Date:|replaced)", re.M)  # "> arXiv:…"

_ENCODING_HEADER = re.compile(
    r"^Content-(?:Transfer-Encoding: *(?:base64|quoted-printable)|Type: *multipart/)", re.I | re.M
)


def recognises(text: str) -> bool:
    head = text[:200_000]
    if _is_encoded_mail(head):
        return "arxiv" in head[:20_000].lower() or _has_entry(_bodies(head, ""))
    return "arXiv:" in head and "Title:" in head and _has_entry(head)


def _is_encoded_mail(text: str) -> bool:
    return bool(mail.START.match(text) and _ENCODING_HEADER.search(text))


def _has_entry(text: str) -> bool:
    return bool(_ENTRY_START.search(_unquoted(text)))


def _bodies(text: str, name: str) -> str:
    return "\n".join(mail.bodies(text, "text/plain", name))


def _unquoted(text: str) -> str:
    text = text.replace("\xa0", " ")
    found = _QUOTED_ENTRY.search(text)
    if not found or not found[1]:
        return text
    mark, mark_of_empty_line = re.escape(found[1]), re.escape(found[1].rstrip())
    return re.sub(rf"(?m)^(?:{mark}|{mark_of_empty_line}$)", "", text)


def read(text: str, raw: RawDump) -> None:
    if _is_encoded_mail(text):
        text = _bodies(text, raw.name)
    text = _unquoted(text)
    lines = LineCounter(text)
    starts = list(_ENTRY_START.finditer(text))
    for start, following in zip_longest(starts, starts[1:]):
        line, identifier = lines.at(start.start()), start[1]
        block_end = following.start() if following else len(text)
        block = text[start.end() : block_end]
        if end := _ENTRY_END.search(block) or _RULE.search(block):
            raw.add(line, _fields(identifier, block[: end.start()]))
        elif following or len(starts) == 1:  # One entry alone is often pasted without its last line.
            raw.add(line, _fields(identifier, block))
        else:
            raw.cut_within_entry(line)


def _fields(identifier: str, block: str) -> dict[str, Any]:
    header, *below = _ABSTRACT_MARK.split(block)
    _, *names_and_values = _FIELD_NAME.split(header)
    names, values = names_and_values[::2], names_and_values[1::2]
    given = {name: " ".join(value.split()) for name, value in zip(names, values, strict=True)}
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
        "is_replacement": bool(revised),
        "withdrawn": bool(_EMPTY_VERSION.search(header)) and "DOI" not in given,
        "abstract": below[0] if below else "",
    }


READER = Reader("arxiv-mail", recognises, read, order=40)
