"""EndNote's tagged text (`.enw`), and Refer, from which it comes."""

import re
from collections import defaultdict

from site_builder.ingest.readers import _endnote, _tagged
from site_builder.ingest.readers._tagged import Tagged
from site_builder.ingest.readers.base import RawDump, Reader

_TAG = re.compile(r"[\ufeff \t]{0,8}%([^\sa-z%])(?:\s|$)")
_SYNTAX = _tagged.Syntax(_TAG, start="0", title="T")
_NAMES = {
    "0": "ref-type",
    "7": "edition",
    "8": "date",
    "9": "work-type",
    "A": "authors",
    "B": "secondary-title",
    "C": "pub-location",
    "D": "year",
    "E": "secondary-authors",
    "F": "label",
    "I": "publisher",
    "J": "journal",
    "K": "keywords",
    "M": "accession-num",
    "N": "number",
    "P": "pages",
    "R": "electronic-resource-num",
    "S": "tertiary-title",
    "T": "title",
    "U": "urls",
    "V": "volume",
    "W": "remote-database-provider",
    "X": "abstract",
    "Z": "notes",
    "L": "call-num",
    "Q": "translated-title",
    "Y": "tertiary-authors",
    "+": "auth-address",
    "?": "subsidiary-authors",
    "@": "isbn",
    "<": "research-notes",
    "~": "remote-database-name",
}
_SENTENCE_ENDS = tuple(".!?。)]\"'”")


def recognises(text: str) -> bool:
    """Its first lines must be tagged, since a comment in BibTeX starts with the same sign."""
    lines = list(filter(str.strip, text.lstrip()[:20_000].split("\n")))
    tags = [found[1] if found else "" for found in map(_TAG.match, lines)]
    return ("0" in tags[:5] and bool({"T", "A"} & {*tags})) or ("T" in tags and all(tags[:3]) and "A" in tags)


def read(text: str, raw: RawDump) -> None:
    """Nothing closes a record, so a cut shows only in how the file ends."""
    last_tags: set[str] = set()
    for record in _tagged.records(text, raw, _SYNTAX):
        last = record.values[-1]
        if record.is_last and last_tags and not text.endswith("\n"):
            if last.tag == "X" and not last.text.endswith(_SENTENCE_ENDS):
                raw.cut_within_entry(record.line)
                return
            if last.tag not in last_tags:
                cause = "The file may be cut off: its last record ends as no other does"
                raw.warn(record.line, cause, "Check that paper, or export again.")
        last_tags.add(last.tag)
        raw.add(record.line, _endnote.fields(_values(record)))


def _values(record: Tagged) -> _endnote.Values:
    values = defaultdict(list)
    for tag, lines in record.values:
        if tag in _NAMES:
            values[_NAMES[tag]].append("\n".join(lines).strip())
    return values


READER = Reader("enw", recognises, read, order=48, other_names=("endnote", "refer"))
