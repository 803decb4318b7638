"""Read text in which each value has a label or a tag: lists typed by hand, RefWorks, CNKI and NoteExpress."""

import re
from collections import Counter

from site_builder.errors import excerpt
from site_builder.ingest.formats.base import RawDump, Reader
from site_builder.ingest.shapes.data import labelled, read_data
from site_builder.ingest.shapes.labels import field_of

_HEAD_CHARS = 30_000
_MARKDOWN = re.compile(r"(?m)^(?:#{1,6} |\*\*[^*\s])|\]\(http")
_LINES_ABOVE = 10
_FACTS = {"authors", "abstract", "venue", "year", "date", "doi", "links", "arxiv"}
_LONGEST_STRAY_HEADING = 60


def recognises(text: str) -> bool:
    head = text[:_HEAD_CHARS]
    lines = [line for line in labelled.lines_of(head) if line.label or line.text]
    fields = Counter(field_of(line.label) for line in lines if line.label)
    titles = fields["title"]
    if not any(line.label for line in lines[:_LINES_ABOVE]) or 2 * len(_MARKDOWN.findall(head)) > titles:
        return False
    share = fields.total() / len(lines)
    if titles > 1:  # Abstracts may go on over many lines.
        return share > 0.1 and not _FACTS.isdisjoint(fields)
    if titles:
        is_front_matter = head.lstrip().startswith(("---", "+++"))
        return not is_front_matter and bool(lines[0].label and fields["authors"]) and len(_FACTS & fields.keys()) > 1
    return fields["authors"] > 1 and len(fields) > 1 and share > 0.9  # The owner can map the titles.


def read(text: str, raw: RawDump) -> None:
    items, strays = labelled.items_in(labelled.lines_of(text))
    start = (items[0].line or 0) if items else 0
    if stray := next(
        (line for line in strays if line.number > start and len(line.text) > _LONGEST_STRAY_HEADING), None
    ):
        cause = f"Text without a label was passed over, such as {excerpt(stray.text)}"
        raw.warn(stray.number, cause, "If it belongs to a paper, put a label before it.")
    read_data(items, raw, has_private_comments=True)


READER = Reader("labelled", recognises, read, order=65, other_names=("refworks", "cnki"))
