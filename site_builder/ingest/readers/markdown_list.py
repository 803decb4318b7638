"""Markdown paper lists: tables, bullets, or a paragraph or heading for each paper."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from site_builder.ingest.readers._citation import YEAR, bare_title, details, split_title
from site_builder.ingest.readers._markdown_headings import Headings
from site_builder.ingest.readers._markdown_spans import (
    Span,
    is_paper_url,
    line_of,
    links_to_paper,
    plain,
    spans_of,
    urls_of,
)
from site_builder.ingest.readers._markdown_table import papers_in_table
from site_builder.ingest.readers._own_list import take_papers
from site_builder.ingest.readers.base import RawDump, Reader, Record, any_of, check_markup_size, not_a_dump
from site_builder.model import limits
from site_builder.text import ids, markdown, own_list

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_BULLET_OR_TABLE = re.compile(any_of(r"^ {0,8}(?:[-*+]|\d+\.) +\S", r"\|[ :]*--", r"--[ :]*\|"), re.M)
# A line that starts with bold text or is a linked heading, and a link within the next four lines.
_TITLE_THEN_LINK = re.compile(r"^(?:\*\*|#+ \[)[^\n]*(?:\n[^\n]+){0,4}\]\(http", re.M)
_SIGN_OF_PAPERS = re.compile(any_of(r"\]\(", r"\*\*", "https?://", r"\|[ :]*--", rf"\({YEAR}\)"))
_DETAIL_LABEL = re.compile(  # "First author:"
    r"[\w ]{0,15}(?:authors?|paper|code|link|venue|tl;?dr|summary|abstract)s?\s*:", re.I
)
_LABEL_AND_URL = re.compile(r"^[\w ]{1,12}: ?(?:http\S+)?$")  # "Paper link: https://…"
_OTHER_MEDIUM = re.compile(r"\((?:Book|Blog|Video|Course)\b")
_TOKENS_ABOVE_DOCUMENT_TITLE = 6  # Two paragraphs, of badges say.
_TOKENS_IN_PAPER_SECTION = 60

_Tokens = Sequence["Token"]


class _Block(NamedTuple):
    """The papers in a heading's section, a paragraph, a table or a bullet."""

    papers: list[Record]
    end: int  # The index of the token at which reading goes on.


def recognises(text: str) -> bool:
    if own_list.START in text:
        return True
    head = text[:300_000]
    is_list = _BULLET_OR_TABLE.search(head) or _TITLE_THEN_LINK.search(head)
    return bool(is_list and _SIGN_OF_PAPERS.search(head))


@cache
def _parser() -> "MarkdownIt":
    return markdown.new_parser(html=True)


def read(text: str, raw: RawDump) -> None:
    check_markup_size(text, raw.name)
    lines = text.split("\n")
    overlong = [index for index, line in enumerate(lines) if len(line) > 2 * limits.FIELD_CHARS]
    for index in overlong:
        lines[index] = ""
    if span := own_list.span_in(text, raw.name):
        first, last = (text.count("\n", 0, offset) for offset in span)
        raw.records += take_papers(lines, first, last)
    raw.records += _papers(_parser().parse("\n".join(lines)))
    raw.records.sort(key=lambda record: record.line or 0)
    for index in overlong:
        raw.skip(index + 1, f"it is over the limit of {limits.FIELD_CHARS:,} characters")
    if not raw.records:
        remedy = "List each paper as a bullet with a link or a year and authors, or in a table with a Title column."
        raise not_a_dump(raw.name, "This Markdown lists no papers", remedy)


def _papers(tokens: _Tokens) -> Iterator[Record]:
    headings = Headings()
    index = 0
    while index < len(tokens):
        if tokens[index].type == "heading_open":
            name = "" if _is_document_title(tokens, index) else plain(_spans_within(tokens, index))
            headings.enter(_heading_level(tokens[index]), name)
        block = _block_at(tokens, index) or _Block([], end=index + 1)
        for paper in block.papers:
            if headings.allow(paper.fields):
                yield Record(paper.line, headings.dated(paper.fields))
        index = block.end


def _block_at(tokens: _Tokens, start: int) -> _Block | None:
    token = tokens[start]
    if token.type == "heading_open" and not _is_document_title(tokens, start):
        end = _next_of_type("heading_open", tokens, start)
        fields = _section_as_paper(tokens[start:end])
    elif token.type == "paragraph_open" and token.level == 0:
        end = start + 1
        fields = _paragraph_as_paper(_spans_within(tokens, start))
    elif token.type == "list_item_open":
        end = _end_of_bullet(tokens, start)
        fields = _cited_paper(_bullet_spans(tokens[start:end]))
    elif token.type == "table_open":
        end = _next_of_type("table_close", tokens, start)
        return _Block(list(papers_in_table(tokens[start:end])), end)
    else:
        return None
    return _Block([Record(line_of(token), fields)], end) if fields else None


def _spans_within(tokens: _Tokens, opening: int) -> list[Span]:
    """Of the heading or paragraph that opens there."""
    return spans_of(tokens[opening + 1])


def _next_of_type(kind: str, tokens: _Tokens, start: int) -> int:
    return next((index for index in range(start + 1, len(tokens)) if tokens[index].type == kind), len(tokens))


def _heading_level(heading: "Token") -> int:
    return int(heading.tag.removeprefix("h"))


def _is_document_title(tokens: _Tokens, index: int) -> bool:
    return _heading_level(tokens[index]) == 1 and index < _TOKENS_ABOVE_DOCUMENT_TITLE


def _section_as_paper(section: _Tokens) -> dict[str, Any] | None:
    heading, *lines = [spans_of(token) for token in section[:_TOKENS_IN_PAPER_SECTION] if token.type == "inline"]
    if not _is_title_of_paper(heading, lines):
        return None
    title = bare_title(re.sub(r"^\d+[.)] ", "", plain(heading)))
    urls = [url for spans in (heading, *lines) for url in urls_of(spans)]
    return {"title": title, "links": urls} | details("\n".join(map(plain, lines)))


def _is_title_of_paper(heading: list[Span], lines: list[list[Span]]) -> bool:
    """A heading is a paper's title if it links to the paper, or if the one link to a paper under it has no title."""
    linking = [spans for spans in lines if links_to_paper(spans)]
    if " " not in plain(heading) or any(map(_has_own_title, linking)):
        return False
    if is_paper_url(heading[0].url):
        return True
    return len(linking) == 1 and not plain(linking[0]).startswith("http")


def _has_own_title(spans: list[Span]) -> bool:
    return " " in _LABEL_AND_URL.sub("", split_title(spans).title)


def _paragraph_as_paper(spans: list[Span]) -> dict[str, Any] | None:
    """It must start with a bold or linked title of several words, and have a link such as [paper]."""
    spans = [span for span in spans if span.text.strip() or span.url or "\n" in span.text]
    if not spans or not (spans[0].strong or spans[0].url):
        return None
    if not any(span.text and span.is_label and is_paper_url(span.url) for span in spans):
        return None
    fields = _cited_paper(spans)
    return fields if fields and " " in fields["title"] else None


def _end_of_bullet(tokens: _Tokens, start: int) -> int:
    """Where a bullet ends, with the sub-bullets that hold its authors and links, but before any that is a paper."""
    for index in range(start + 1, len(tokens)):
        token = tokens[index]
        if token.type == "list_item_close" and token.level == tokens[start].level:
            return index
        first_line = index + 2  # After the opening of its paragraph.
        if token.type == "list_item_open" and first_line < len(tokens) and _is_own_paper(spans_of(tokens[first_line])):
            return index
    return len(tokens)


def _is_own_paper(sub_bullet: list[Span]) -> bool:
    if _DETAIL_LABEL.match(plain(sub_bullet)) or not links_to_paper(sub_bullet):
        return False
    title = split_title(sub_bullet).title
    return len(title.split()) > 2 and "authors" not in details(title)


def _bullet_spans(bullet: _Tokens) -> list[Span]:
    spans: list[Span] = []
    for token in bullet:
        if token.type == "inline":
            spans += [*spans_of(token), Span("\n")]
    return spans


def _cited_paper(spans: list[Span]) -> dict[str, Any] | None:
    """The fields, if the text links to a paper or cites one."""
    title, around = split_title(spans)
    urls = urls_of(spans)
    fields = {"title": "" if title.startswith("http") else title, "links": urls} | details(around)
    is_linked = any(map(_is_label_of_paper, spans)) or any(map(is_paper_url, urls))
    is_cited = "venue" in fields or ("authors" in fields and ("date" in fields or " et al" in around))
    if _OTHER_MEDIUM.search(around) or not (is_linked or is_cited):
        return None
    if not fields["title"] and not any(arxiv for arxiv, _ in map(ids.arxiv_in, urls)):
        return None
    if named := re.search(r"arXiv: ?\d\S+", around):
        fields["arxiv"] = named[0]
    return fields


def _is_label_of_paper(span: Span) -> bool:
    return span.is_label and bool(re.search("pdf|paper|arxiv", span.text, re.I))


READER = Reader("markdown", recognises, read, order=100)
