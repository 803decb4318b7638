"""The outline of a document tells which headings each line stands under, and what a section says of itself."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from site_builder.biblio import links
from site_builder.ingest.shapes.documents.cuts import Cut
from site_builder.ingest.shapes.documents.sections import Heading, Section, slots_of
from site_builder.ingest.shapes.documents.tree import Line
from site_builder.model.dump import Stretch

_DEEPEST_HEADING = 6
_EMPTY_BRACKETS = re.compile(r" ?[(\[][\W_]*[)\]]")  # A link such as "back to top" stood in them.


def outline_of(cuts: Sequence[Cut], sections: Sequence[Section], is_taken: Sequence[bool]) -> Iterator[Stretch]:
    for path, group in groupby(range(len(cuts)), key=lambda at: _path(sections[at])):
        indexes = list(group)
        next_sections = [*sections[indexes[0] + 1 : indexes[-1] + 2], ()]
        # A bold line is a heading if the section changes behind it.
        prose = (at for at, after in zip(indexes, next_sections, strict=False) if after == sections[at])
        opening = takewhile(lambda at: not is_taken[at], prose)
        words = (_with_addresses(cuts[at].line) for at in opening if _is_prose(cuts[at].line))
        yield Stretch(cuts[indexes[0]].line.number, path, " ".join(filter(None, words)))


def _path(section: Section) -> tuple[str, ...]:
    names = (_EMPTY_BRACKETS.sub("", heading.name).strip() for heading in section if _is_section(heading))
    return tuple(filter(None, names))


def _is_section(heading: Heading) -> bool:
    """A fold or a bold line has to name something, which "Click for more" does not."""
    return not heading.is_title and (
        heading.level <= _DEEPEST_HEADING or any(slot.text for slot in slots_of((heading,)))
    )


def _is_prose(line: Line) -> bool:
    """Tables and links within the page, such as "back to top", do not describe a section."""
    within_page = sum(mark.end - mark.start for mark in line.marks if mark.url.startswith("#"))
    is_in_table = any(block.tag == "table" for block in line.block.lineage())
    return not line.level and not is_in_table and 2 * within_page < len(line.text)


def _with_addresses(line: Line) -> str:
    text = line.text
    for mark in sorted(line.marks, key=lambda mark: mark.end, reverse=True):
        if mark.start < mark.end and links.is_web_url(mark.url) and mark.url not in text:
            text = f"{text[: mark.end]} ({mark.url}){text[mark.end :]}"
    return text
