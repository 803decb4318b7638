"""Markdown paper lists, as tables or bullets."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from site_builder.ingest.readers import columns
from site_builder.ingest.readers.base import Reading, check_markup_size, not_a_dump
from site_builder.ingest.readers.markdown_item import (
    Span,
    bare_title,
    details,
    is_paper_url,
    plain,
    spans_of,
    split_title,
    urls_of,
)
from site_builder.model import limits
from site_builder.text import ids, links, markdown

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_NOT_PAPERS = re.compile(
    r"\b(?:contents?|toc|legends?|conventions?|criteria|tutorials?|courses?|lectures?|talks|slides|blogs?|posts|projects?"
    r"|contributors?|contribution|license|citation|acknowledge?ments?|repos?|repositor(?:y|ies)|lists|news|updates"
    r"|podcasts|workshops|^books)$|^(?:how to )?contribut|^star history"
)
_MOSTLY_NOT_PAPERS = re.compile(
    r"\b(?:tools|toolkits|toolboxes|libraries|frameworks|software|resources|implementations|^videos?)$"
)


def recognises(text: str) -> bool:
    head = text[:300_000]
    listed = re.search(r"(?m)^ {0,8}(?:[-*+]|\d+\.) +\S|\|[ :]*--|--[ :]*\|", head)
    listed = listed or re.search(r"(?m)^(?:\*\*|#+ \[)[^\n]*(?:\n[^\n]+){0,4}\]\(http", head)
    return bool(listed and re.search(r"\]\(|\*\*|https?://|\|[ :]*--|\((?:19|20)\d\d\)", head))


@cache
def _parser() -> "MarkdownIt":
    return markdown.new_parser(html=True)


def read(text: str, reading: Reading) -> None:
    check_markup_size(text, reading.name)
    lines = text.split("\n")
    overlong = [number for number, line in enumerate(lines) if len(line) > 2 * limits.FIELD_CHARS]
    for number in overlong:
        lines[number] = ""
    for line, fields in _papers(_parser().parse("\n".join(lines))):
        reading.add(line, fields)
    for number in overlong:
        reading.skip(number + 1, f"it is over the limit of {limits.FIELD_CHARS:,} characters")
    if not reading.records:
        remedy = "List each paper as a bullet with a link or a year and authors, or in a table with a Title column."
        raise not_a_dump(reading.name, "This Markdown lists no papers", remedy)


def _papers(tokens: Sequence["Token"]) -> Iterator[tuple[int, dict[str, Any]]]:
    headings: dict[int, str] = {}
    index = 0
    while index < len(tokens):
        token = tokens[index]
        found: list[tuple[int, dict[str, Any]]] = []
        if token.type == "heading_open":
            level = int(token.tag[1])
            # A table of contents has no subsections, whatever the levels of the headings say.
            headings = {
                above: name for above, name in headings.items() if above < level and "content" not in name.lower()
            }
            is_document_title = level == 1 and index < 6
            headings[level] = "" if is_document_title else plain(spans_of(tokens[index + 1].children or []))
            found = _section_as_paper(tokens, index) if not is_document_title else []
            index = _end_of_section(tokens, index) - 1 if found else index
        elif token.type == "paragraph_open" and not token.level:
            spans = [
                span
                for span in spans_of(tokens[index + 1].children or [])
                if span.text.strip() or span.url or "\n" in span.text
            ]
            if (
                spans
                and (spans[0].strong or spans[0].url)
                and any(span.is_label and is_paper_url(span.url) and span.text for span in spans)
            ):
                found = [(_line(token), fields)] if (fields := _bullet(spans)) and " " in fields["title"] else []
        elif token.type == "table_open":
            end = next(at for at in range(index, len(tokens)) if tokens[at].type == "table_close")
            found, index = list(_table(tokens[index:end])), end
        elif token.type == "list_item_open" and (fields := _bullet(_item_spans(tokens, index))):
            found = [(_line(token), fields)]
            index = _end_of_own_lines(tokens, index)
        for line, fields in found:
            if _belongs(fields, list(headings.values())):
                years = [name.strip() for name in headings.values() if re.fullmatch(r"(?:19|20)\d\d", name.strip())]
                yield (
                    line,
                    fields if not years or "date" in fields or "year" in fields else fields | {"year": years[-1]},
                )
        index += 1


def _line(token: "Token") -> int:
    return token.map[0] + 1 if token.map else 1


def _end_of_section(tokens: Sequence["Token"], start: int) -> int:
    return next((at for at in range(start + 1, len(tokens)) if tokens[at].type == "heading_open"), len(tokens))


def _section_as_paper(tokens: Sequence["Token"], start: int) -> list[tuple[int, dict[str, Any]]]:
    """A heading is a paper's title if it links to the paper, or if the one link to a paper under it has no title."""
    section = tokens[start : _end_of_section(tokens, start)]
    heading, *lines = (spans_of(token.children or []) for token in section[:60] if token.type == "inline")
    linking = [spans for spans in lines if any(map(is_paper_url, urls_of(spans)))]
    has_title = [" " in re.sub(r"^[\w ]{1,12}: ?(?:http\S+)?$", "", split_title(spans)[0]) for spans in linking]
    is_linked = bool(heading) and is_paper_url(heading[0].url) and not any(has_title)
    if " " not in plain(heading) or not (is_linked or (has_title == [False] and "http" not in plain(linking[0])[:4])):
        return []
    title = bare_title(re.sub(r"^\d+[.)] ", "", plain(heading)))
    around = "\n".join(map(plain, lines))
    urls = [url for spans in (heading, *lines) for url in urls_of(spans)]
    return [(_line(tokens[start]), {"title": title, "links": urls} | details(around))]


def _belongs(fields: dict[str, Any], headings: list[str]) -> bool:
    """Whether an item counts as a paper in the section in which it stands."""
    for heading in headings:
        parts = [
            " ".join(re.findall("[a-z]+", part))
            for part in re.split(r"[/&,]| and ", re.sub(r"\(.*", "", heading.lower()))
        ]
        parts = [part for part in parts if part]
        if parts and all(_NOT_PAPERS.search(part) or _MOSTLY_NOT_PAPERS.search(part) for part in parts):
            has_identifier = any(ids.arxiv_in(url)[0] or "doi.org/" in url for url in fields.get("links", []))
            # A conference's tutorial is a publication: it is cited with its authors and date.
            is_cited = "date" in fields and str(fields.get("authors", "")).count(",") >= 2
            if not ((has_identifier and _MOSTLY_NOT_PAPERS.search(parts[-1])) or (is_cited and parts == ["tutorial"])):
                return False
    return True


def _end_of_own_lines(tokens: Sequence["Token"], start: int) -> int:
    """Where an item ends, with the sub-bullets that hold its authors and links, but before any that is a paper."""
    for at in range(start + 1, len(tokens)):
        token = tokens[at]
        if token.type == "list_item_close" and token.level == tokens[start].level:
            return at
        if token.type == "list_item_open" and at + 2 < len(tokens):
            spans = spans_of(tokens[at + 2].children or [])
            title = split_title(spans)[0]
            is_detail = re.match(
                r"[\w ]{0,15}(?:authors?|paper|code|link|venue|tl;?dr|summary|abstract)s?\s*:", plain(spans), re.I
            )
            if (
                not is_detail
                and len(title.split()) > 2
                and any(map(is_paper_url, urls_of(spans)))
                and "authors" not in details(title)
            ):
                return at - 1
    return len(tokens)


def _item_spans(tokens: Sequence["Token"], start: int) -> list[Span]:
    spans: list[Span] = []
    for token in tokens[start : _end_of_own_lines(tokens, start)]:
        if token.type == "inline":
            spans += [*spans_of(token.children or []), Span("\n")]
    return spans


def _bullet(spans: list[Span]) -> dict[str, Any] | None:
    title, around = split_title(spans)
    fields = {"title": title, "links": urls_of(spans)} | details(around)
    labelled = any(span.is_label and re.search("pdf|paper|arxiv", span.text, re.I) for span in spans)
    linked = labelled or any(map(is_paper_url, fields["links"]))
    cited = ("authors" in fields and ("date" in fields or " et al" in around)) or "venue" in fields
    if re.search(r"\((?:Book|Blog|Video|Course)\b", around) or not (linked or cited):
        return None
    if named := re.search(r"arXiv: ?\d\S+", around):
        fields["arxiv"] = named[0]
    if title.startswith("http"):
        fields["title"] = ""
    return fields if fields["title"] or any(ids.arxiv_in(url)[0] for url in fields["links"]) else None


def _table(tokens: Sequence["Token"]) -> Iterator[tuple[int, dict[str, Any]]]:
    rows: list[tuple[int, list[list[Span]]]] = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append((_line(token), []))
        elif token.type == "inline":
            rows[-1][1].append(spans_of(token.children or []))
    names = [plain(cell) for cell in rows[0][1]]
    names = [
        name if columns.meaning(name) else "title" if re.search("(?i)title|paper", name) else name for name in names
    ]
    meanings = [columns.meaning(name) or ("", 0) for name in names]
    titles = sorted((rank, at) for at, (field, rank) in enumerate(meanings) if field == "title")
    for line, cells in rows[1:]:
        urls = [url for cell in cells for url in urls_of(cell)]
        linked = [
            at
            for at, cell in enumerate(cells)
            if any(span.url and is_paper_url(span.url) and span.text.count(" ") > 1 for span in cell)
        ]
        at = next(iter([at for _, at in titles if not all(span.is_label for span in cells[at])] or linked), None)
        if at is None:
            continue
        title, around = split_title(cells[at], whole_cell=True)
        texts = [
            "" if all(span.is_label for span in cell) and meaning[0] in ("title", "venue") else plain(cell)
            for cell, meaning in zip(cells, meanings, strict=True)
        ]
        fields = details(around) | columns.by_field(zip(names, texts, strict=True))
        for vague in ("kind", "code", "id"):  # Here they hold tags, link texts and row numbers.
            fields.pop(vague, None)
        is_paper = any(map(is_paper_url, urls)) or (
            columns.names_papers(names) and names[at].lower() != "name" and len(fields) > 1
        )
        if re.search(r"\w", title) and (
            is_paper or (urls and not all(map(links.is_code, urls)) and columns.names_papers(names))
        ):
            yield line, fields | {"title": title, "links": urls}
