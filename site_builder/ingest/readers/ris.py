"""RIS. Read line by line, so that a record without its `ER` or after a stray line is not lost."""

import re

from site_builder.ingest.readers import _ris_tags
from site_builder.ingest.readers._ris_tags import Tags
from site_builder.ingest.readers.base import RawDump, Reader
from site_builder.model.errors import excerpt

_DASH = r"\s{1,3}[-–—]"
_TAG = re.compile(rf"\s{{0,8}}([A-Z][A-Z0-9]){_DASH}(?:\s|$)")  # "TI  - "
_TIGHT_TAG = re.compile(r"([A-Z][A-Z0-9])  -")  # "TI  -Title"
_TYPE = re.compile(rf"(?m)^[ \t]{{0,8}}TY{_DASH}\s*[A-Za-z]")  # "TY  - JOUR"
_RECORD_END = re.compile(rf"(?m)^[ \t]{{0,8}}ER{_DASH}")
_ONE_VALUE_A_LINE = ("KW", "UR")  # EndNote lists these on lines without a tag.
_PROSE = ("TI", "T1", "AB", "N2")
_ONLY_ONCE = ("TI", "T1", "PY", "DO", "VL")


def recognises(text: str) -> bool:
    starts_with_tag = _TAG.match(text[:100].lstrip())  # Then the type may follow a long abstract.
    return bool(_TYPE.search(text[: 100_000 if starts_with_tag else 5000]))


def read(text: str, raw: RawDump) -> None:
    tags: Tags = {}  # Of the record that is open.
    first_line, tag = 0, ""
    for number, line in enumerate(text.split("\n"), 1):
        found = _TAG.match(line) or _TIGHT_TAG.match(line)
        if found and not (tag in _PROSE and _is_wrapped_prose(found)):
            tag = found[1]
            if tags and (tag == "ER" or (tag == "TY" and "TY" in tags)):
                _add(raw, first_line, tags)
                tags = {}
            if not tags:
                first_line = number
            if tag != "ER":
                tags.setdefault(tag, []).append([line[found.end() :].strip()])
        elif tags and line.strip():
            if tag in _ONE_VALUE_A_LINE:
                tags[tag].append([])
            tags[tag][-1].append(line.strip())
    if tags and (text.endswith("\n") or not raw.records):
        raw.is_cut = bool(_RECORD_END.search(text))  # Some files end no record, and lack nothing.
        _add(raw, first_line, tags)
    elif tags:
        raw.cut_within_entry(first_line)


def _is_wrapped_prose(found: re.Match[str]) -> bool:
    """As in "UK - based": it has one space where a tag has two, and is no tag that we know."""
    tag = found[1]
    return found[0].startswith(f"{tag} -") and not _ris_tags.is_known(tag)


def _add(raw: RawDump, line: int, tags: Tags) -> None:
    raw.add(line, _ris_tags.fields(tags))
    for tag in _ONLY_ONCE:
        texts = list(dict.fromkeys(_ris_tags.texts(tags, tag)))
        if len(texts) > 1:
            cause = f"This record has more than one {tag}, and {excerpt(texts[1])} was passed over"
            raw.warn(line, cause, "If these are two records, put `ER  -` between them.")


READER = Reader("ris", recognises, read, order=50)
