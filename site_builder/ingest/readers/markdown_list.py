"""Markdown paper lists: tables, bullets, or a paragraph or heading for each paper."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from site_builder.ingest.readers._bibliography import read_reference
from site_builder.ingest.readers._list_lines import listed_lines
from site_builder.ingest.readers._markdown.headings import (
    BOLD_LEVEL,
    BULLET_LEVEL,
    FOLD_LEVEL,
    Headings,
    heading_name,
    tag_of,
)
from site_builder.ingest.readers._markdown.items import (
    Item,
    bullet_as_paper,
    doubtful,
    is_own_paper,
    may_be_reference,
    paragraph_as_paper,
    references_in_paragraph,
    section_as_paper,
)
from site_builder.ingest.readers._markdown.sections import Contents, contents_under
from site_builder.ingest.readers._markdown.spans import (
    Span,
    is_paper_url,
    is_publishers_url,
    line_of,
    plain,
    spans_of,
    urls_of,
)
from site_builder.ingest.readers._markdown.table import lists_papers, papers_in_table
from site_builder.ingest.readers._markdown.title import find_title
from site_builder.ingest.readers._markdown.tokens import tokens_of
from site_builder.ingest.readers._markdown.venues import MODERN_YEAR
from site_builder.ingest.readers._own_list import take_papers
from site_builder.ingest.readers.base import RawDump, Reader, any_of, check_markup_size, not_a_dump
from site_builder.model import limits
from site_builder.model.errors import excerpt
from site_builder.text import links, own_list

if TYPE_CHECKING:
    from markdown_it.token import Token

_BULLET_OR_TABLE = re.compile(any_of(r"^ {0,8}(?:[-*+]|\d+\.) +\S", r"\|[ :]*--", r"--[ :]*\|"), re.M)
# A line that starts with bold text or is a linked heading or a fold, and a link within the next four lines.
_TITLE_THEN_LINK = re.compile(r"^(?:\*\*|#+ \[|<summary>)[^\n]*(?:\n\n?[^\n]+){0,4}\]\(http", re.M)
_HEADING_OR_ITALICS = re.compile(r"^#{1,6} \S| [*_]\w|\]\(http", re.M)
_MARKUP = re.compile(r"^\[\d+\] |[*_]")  # Of a line that may be a reference.
_LINES_TO_JUDGE_BY = 300
_SIGN_OF_PAPERS = re.compile(any_of(r"\]\(", r"\*\*", "https?://", r"\|[ :]*--", rf"\({MODERN_YEAR}\)"))
_UNREAD_ROW = re.compile(r"\s*\||.*<(?:td|li)\b", re.I)  # Of a table without a proper header, or in HTML.
_LIST_OPENINGS = ("bullet_list_open", "ordered_list_open", "table_open")

_Tokens = Sequence["Token"]
_Section = list[tuple[Item, str]]  # Each item with the heading that asks the most of it.


class _Block(NamedTuple):
    """What is in a heading's section, a paragraph, a table or a bullet."""

    items: list[Item]
    end: int  # The index of the token at which reading goes on.


def recognises(text: str) -> bool:
    if own_list.START in text:
        return True
    head = text[:300_000]
    is_list = _BULLET_OR_TABLE.search(head) or _TITLE_THEN_LINK.search(head)
    if is_list and _SIGN_OF_PAPERS.search(head):
        return True
    lines = islice(listed_lines(head), _LINES_TO_JUDGE_BY)
    return bool(is_list or _HEADING_OR_ITALICS.search(head)) and any(
        read_reference(_MARKUP.sub("", line)) for _, line in lines
    )


def read(text: str, raw: RawDump) -> None:
    check_markup_size(text, raw.name)
    lines = text.split("\n")
    overlong = [index for index, line in enumerate(lines) if len(line) > 2 * limits.FIELD_CHARS]
    for index in overlong:
        lines[index] = ""
    if span := own_list.span_in(text, raw.name):
        first, last = (text.count("\n", 0, offset) for offset in span)
        raw.records += take_papers(lines, first, last)
    for section in _sections(tokens_of(lines)):
        _take(section, raw)
    raw.records.sort(key=lambda record: record.line or 0)
    for index in overlong:
        raw.skip(index + 1, f"it is over the limit of {limits.FIELD_CHARS:,} characters")
    if not raw.records:
        remedy = "List each paper as a bullet with a link or a year and authors, or in a table with a Title column."
        raise not_a_dump(raw.name, "This Markdown lists no papers", remedy)


def _take(section: _Section, raw: RawDump) -> None:
    has_papers = any(_counts(item, contents_under(heading)) for item, heading in section)
    for item, heading in section:
        contents = contents_under(heading)
        if _counts(item, contents):
            raw.add(item.line, item.fields)
        elif _may_be_paper(item, contents, has_papers):
            _warn_of_passing_over(item, heading, raw)


def _may_be_paper(item: Item, contents: Contents, is_among_papers: bool) -> bool:
    """All that is left out may be, but for prose away from papers, and a course under "Courses"."""
    if contents is Contents.OTHER_THINGS:
        return "authors" in item.fields or any(map(is_paper_url, item.fields["links"]))
    return is_among_papers or not item.is_prose


def _counts(item: Item, contents: Contents) -> bool:
    """A plain reference is a paper under any heading. A slide deck or a blog post may look like a paper, too."""
    given = item.fields.keys()
    has_source = bool(given & {"venue", "publisher", "school", "doi", "pmid", "arxiv"}) or _links_to_publisher(item)
    is_cited = "date" in given and bool(given & {"authors", "editors"})
    match contents:
        case Contents.PAPERS:
            return item.is_paper
        case Contents.EITHER:
            return item.is_paper and (has_source or is_cited)
        case Contents.OTHER_THINGS:
            return item.is_paper and has_source and is_cited


def _links_to_publisher(item: Item) -> bool:
    return any(map(is_publishers_url, item.fields["links"]))


def _warn_of_passing_over(item: Item, heading: str, raw: RawDump) -> None:
    if item.is_paper:
        reason = f"it stands under {excerpt(heading)}"
        remedy = "If it is a paper, give its authors, year and venue, or move it under another heading."
    else:
        reason = "it could not be read as a paper"
        remedy = (
            "If it is one, write it as a bullet with its title and a [paper](…) link, or with its authors and year."
        )
    raw.warn(item.line, f"{excerpt(item.fields['title'])} was passed over, since {reason}", remedy)


def _sections(tokens: _Tokens) -> Iterator[_Section]:
    """The items from one heading to the next."""
    headings = Headings()
    section: _Section = []
    document_title = _document_title(tokens)
    index = 0
    while index < len(tokens):
        token = tokens[index]
        block = _Block([], index + 1) if index == document_title else _block_at(tokens, index)
        if token.type == "heading_open":
            yield section
            section = []
            is_section = index != document_title and not block.items
            headings.enter(_heading_level(token), heading_name(_spans_within(tokens, index)) if is_section else "")
        elif token.type == "list_item_close":
            headings.leave(BULLET_LEVEL + token.level)
        elif not any(item.is_paper for item in block.items) and (minor := _minor_heading(tokens, index)):
            headings.enter(*minor)
            block = _Block([], index + 1)
        for item in block.items:
            section.append((item._replace(fields=headings.added_to(item.fields)), headings.least_like_papers()))
        index = block.end
    yield section


def _minor_heading(tokens: _Tokens, start: int) -> tuple[int, str] | None:
    """The level and name of a bold line or a bullet that only opens a list."""
    token = tokens[start]
    is_bullet = token.type == "list_item_open"
    if not is_bullet and not (token.type == "paragraph_open" and token.level == 0):
        return None
    paragraph = start + 1 if is_bullet else start
    following = paragraph + 3  # After its opening, text and close.
    if following >= len(tokens) or tokens[following].type not in _LIST_OPENINGS:
        return None
    spans = _spans_within(tokens, paragraph)
    if urls_of(spans) or plain(spans).endswith("."):
        return None
    if is_bullet:
        return BULLET_LEVEL + token.level, heading_name(spans)
    return (BOLD_LEVEL, heading_name(spans)) if all(span.strong or span.text in ":" for span in spans) else None


def _block_at(tokens: _Tokens, start: int) -> _Block:
    token, line = tokens[start], line_of(tokens[start])
    if token.type == "heading_open":
        end = _end_of_prose(tokens, start)
        heading, *lines = [spans_of(token) for token in tokens[start:end] if token.type == "inline"]
        if fields := section_as_paper(heading, lines):
            return _Block([Item(line, fields)], end)
    elif token.type == "paragraph_open" and token.level == 0:
        return _Block(list(_items_in_paragraph(tokens[start + 1])), start + 1)
    elif token.type == "paragraph_open" and token.level == 1:  # In a quotation.
        return _Block(references_in_paragraph(line, _spans_within(tokens, start)), start + 1)
    elif token.type == "list_item_open":
        end = _end_of_bullet(tokens, start)
        first_end = min(start + 3, end)  # After the opening and the text of its first paragraph.
        spans = _bullet_spans(tokens[start:first_end])[:-1]
        if fields := bullet_as_paper(spans, _bullet_spans(tokens[first_end:end])):
            return _Block([Item(line, fields)], end)
        return _Block(list(doubtful(line, find_title(spans).title, spans)), start + 1)
    elif token.type == "table_open":
        table = _table_at(tokens, start)
        return _Block(list(papers_in_table(table)), start + len(table))
    return _Block([], start + 1)


def _items_in_paragraph(inline: "Token") -> Iterator[Item]:
    rows = [
        (line, row) for line, row in enumerate(inline.content.split("\n"), line_of(inline)) if _UNREAD_ROW.match(row)
    ]
    spans = spans_of(inline)
    if rows:
        for line, row in rows:
            if urls := links.find_urls(row):
                yield Item(line, {"title": re.sub("<[^<>]*>", "", row).strip(" |"), "links": urls}, is_paper=False)
    elif references := references_in_paragraph(line_of(inline), spans):
        yield from references
    elif fields := paragraph_as_paper(spans):
        yield Item(line_of(inline), fields)
    elif may_be_reference(spans):
        yield from doubtful(line_of(inline), find_title(spans).title, spans)


def _end_of_prose(tokens: _Tokens, heading: int) -> int:
    """At the next heading, or at a table of papers."""
    end = _next_of_type("heading_open", tokens, heading)
    for index in range(heading, end):
        if tokens[index].type == "table_open" and lists_papers(_table_at(tokens, index)):
            return index
    return end


def _table_at(tokens: _Tokens, opening: int) -> _Tokens:
    return tokens[opening : _next_of_type("table_close", tokens, opening)]


def _spans_within(tokens: _Tokens, opening: int) -> list[Span]:
    """Of the heading or paragraph that opens there."""
    return spans_of(tokens[opening + 1])


def _next_of_type(kind: str, tokens: _Tokens, start: int) -> int:
    return next((index for index in range(start + 1, len(tokens)) if tokens[index].type == kind), len(tokens))


def _heading_level(heading: "Token") -> int:
    return int(heading.tag.removeprefix("h"))


def _document_title(tokens: _Tokens) -> int | None:
    """Where the heading is that names the whole list. It is the first, unless that is one section among its like."""
    openings = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
    if not openings:
        return None
    first, *others = openings
    level = _heading_level(tokens[first])
    peers = [index for index in others if _heading_level(tokens[index]) <= level]
    if level > 1:
        names_list = re.search(r"(?i)\b(?:papers|list)\b", plain(_spans_within(tokens, first)))
        return first if names_list and level < FOLD_LEVEL and others and not peers else None
    is_followed_by_peer = peers and peers[0] == others[0] and tag_of(heading_name(_spans_within(tokens, peers[0])))
    return None if is_followed_by_peer else first


def _end_of_bullet(tokens: _Tokens, start: int) -> int:
    """Where a bullet ends, with the sub-bullets that hold its authors and links, but before any that is a paper."""
    for index in range(start + 1, len(tokens)):
        token = tokens[index]
        if token.type == "list_item_close" and token.level == tokens[start].level:
            return index
        first_line = index + 2  # After the opening of its paragraph.
        if token.type == "list_item_open" and first_line < len(tokens) and is_own_paper(spans_of(tokens[first_line])):
            return index
    return len(tokens)


def _bullet_spans(bullet: _Tokens) -> list[Span]:
    spans: list[Span] = []
    for token in bullet:
        if token.type == "inline":
            spans += [*spans_of(token), Span("\n")]
    return spans


READER = Reader("markdown", recognises, read, order=100)
