"""Web of Science's plain text, which `savedrecs.txt` and `.ciw` files hold."""

import re

from site_builder.ingest.readers import _tagged, _web_of_science
from site_builder.ingest.readers.base import RawDump, Reader

_TAG = re.compile(r"\ufeff?([A-Z][A-Z0-9])(?: |$)")  # Joined exports keep the mark that each began with.
_SYNTAX = _tagged.Syntax(_TAG, start="PT", title="TI", end="ER", of_file=("FN", "VR", "EF"))
_HEADER = re.compile(r"(?m)^FN .*\n\s*VR \d")
_RECORD_START = re.compile(r"(?m)^PT [A-Z] *\n\n?[A-Z][A-Z0-9] ")


def recognises(text: str) -> bool:
    head = text.lstrip()[:2000]
    return bool(_HEADER.search(head) or _RECORD_START.search(head))


def read(text: str, raw: RawDump) -> None:
    for record in _tagged.records(text, raw, _SYNTAX):
        if record.is_last and not text.rstrip().endswith("\nEF"):
            raw.cut_within_entry(record.line)
        else:
            raw.add(record.line, _web_of_science.fields(record))


READER = Reader("wos", recognises, read, order=46, other_names=("isi", "ciw"))
