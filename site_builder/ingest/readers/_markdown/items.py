"""One bullet, paragraph or section of a Markdown list: whether it is a paper, and with which fields."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from site_builder.ingest.readers._bibliography.authors import Person, byline_of
from site_builder.ingest.readers._bibliography.numbering import YEAR
from site_builder.ingest.readers._markdown.decoration import bare_title
from site_builder.ingest.readers._markdown.details import details
from site_builder.ingest.readers._markdown.people import are_authors
from site_builder.ingest.readers._markdown.references import reference_in
from site_builder.ingest.readers._markdown.spans import (
    MOST_CHARS,
    Span,
    has_identifier,
    is_paper_url,
    lines_of,
    links_to_paper,
    plain,
    urls_of,
)
from site_builder.ingest.readers._markdown.title import TitledText, find_title
from site_builder.ingest.readers._markdown.venues import MOST_WORDS_IN_MARK, possible_venue
from site_builder.text import links

_DETAIL_LABEL = re.compile(  # "First author:"
    r"[\w ]{0,15}(?:authors?|paper|code|link|venue|tl;?dr|summary|abstract)s?\s*:", re.I
)
_LABEL_AND_URL = re.compile(r"^[\w ]{1,12}: ?(?:http\S+)?$")  # "Paper link: https://…"
_OTHER_MEDIUM = re.compile(r"\((?:Book|Blog|Video|Course)\b")
_FEWEST_WORDS_IN_DOUBT = 4
_IDENTIFIERS = {"doi", "pmid", "arxiv"}


class Item(NamedTuple):
    line: int
    fields: dict[str, Any]
    is_paper: bool = True  # Else it only looks like one, and has no more than a title, links and authors.
    is_prose: bool = False  # A sentence without a year, a link or authors.


def doubtful(line: int, title: str, spans: list[Span]) -> Iterator[Item]:
    """What was not read as a paper, if it might be one. A link within the page or to code alone is none."""
    urls, text = urls_of(spans), plain(spans)
    has_year = bool(re.search(rf"\b{YEAR}\b", text))
    leads_elsewhere = any(span.url for span in spans) and all(map(links.is_code, urls))
    is_long_enough = title and (len(text.split()) >= _FEWEST_WORDS_IN_DOUBT or (" " in title and (urls or has_year)))
    if links_to_paper(spans) or (is_long_enough and not leads_elsewhere):
        authors = _opening_authors(text)
        is_prose = text.endswith((".", "!", "?", ":")) and not (urls or has_year or authors)
        fields: dict[str, Any] = {"title": text, "authors": authors} if authors else {"title": title or text}
        yield Item(line, fields | {"links": urls}, is_paper=False, is_prose=is_prose)


def _opening_authors(text: str) -> list[Person]:
    byline = byline_of(text[:MOST_CHARS])
    return byline.names if byline and byline.rest and (byline.has_initials or byline.is_unmistakable) else []


def references_in_paragraph(line: int, spans: list[Span]) -> list[Item]:
    """One on each line, or one that is wrapped over all of them."""
    lines = list(enumerate(lines_of(spans), line))
    references = {number: fields for number, spans in lines if (fields := reference_in(spans))}
    if len(references) < 2:
        whole = reference_in(spans)
        return [Item(line, whole)] if whole else [Item(number, fields) for number, fields in references.items()]
    items: list[Item] = []
    for number, spans in lines:
        items += [Item(number, references[number])] if number in references else doubtful(number, plain(spans), spans)
    return items


def may_be_reference(spans: list[Span]) -> bool:
    """Whether a paragraph opens as a reference or a listed paper does."""
    opens_with_title = bool(spans) and (spans[0].strong or (spans[0].url and not spans[0].is_label))
    text = plain(spans)[:MOST_CHARS]
    is_labelled = "," not in text.partition(":")[0] and ":" in text  # "Last Update: 2024"
    has_names_and_year = not is_labelled and byline_of(text) and re.search(rf"\b{YEAR}\b", text)
    return bool((opens_with_title and links_to_paper(spans)) or _opening_authors(text) or has_names_and_year)


def bullet_as_paper(first: list[Span], below: Sequence[Span]) -> dict[str, Any] | None:
    """`below` are its further paragraphs and sub-bullets, which may add to a reference but do not overrule it."""
    first_line, *other_lines = lines_of(first)
    reference = reference_in(first_line) if other_lines and plain(first_line).endswith((".", "]")) else None
    if reference and reference.keys() & {"pages", "publisher"}:  # The other lines are a remark.
        below = [*(span for line in other_lines for span in line), Span("\n"), *below]
    else:
        reference = reference_in(first)
    if reference:
        return details(plain(below), below) | reference | {"links": urls_of([*first, *below])}
    return _guessed_paper([*first, Span("\n"), *below])


def section_as_paper(heading: list[Span], lines: list[list[Span]]) -> dict[str, Any] | None:
    if not _is_title_of_paper(heading, lines):
        return None
    written = re.sub(r"^\d+[.)] ", "", plain(heading))
    title = bare_title(written)
    spans = [span for line in (heading, *lines) for span in line]
    around = "\n".join((written.replace(title, "\n"), *map(plain, lines)))
    return {"title": title, "links": urls_of(spans)} | details(around, spans)


def _is_title_of_paper(heading: list[Span], lines: list[list[Span]]) -> bool:
    """A heading is a paper's title if it links to the paper, or if the one link to a paper under it has no title."""
    linking = [spans for spans in lines if links_to_paper(spans)]
    if " " not in plain(heading) or any(map(_has_own_title, linking)):
        return False
    if is_paper_url(heading[0].url):
        return True
    return len(linking) == 1 and not plain(linking[0]).startswith("http")


def _has_own_title(spans: list[Span]) -> bool:
    title = _LABEL_AND_URL.sub("", find_title(spans).title)
    return bool(reference_in(spans)) or (" " in title and not are_authors(title) and not _is_venue(title))


def paragraph_as_paper(spans: list[Span]) -> dict[str, Any] | None:
    """It opens with a bold or linked title and has a link such as [paper], or it is a reference with a link."""
    spans = [span for span in spans if span.text.strip() or span.url or span.badge or "\n" in span.text]
    fields = _guessed_paper(spans) if links_to_paper(spans) else None
    if not fields or " " not in fields["title"]:
        return None
    opens_with_title = spans[0].strong or spans[0].url
    if opens_with_title and any(span.text and span.is_label and is_paper_url(span.url) for span in spans):
        return fields
    authors = fields.get("authors")  # A list only where they follow the title.
    opens_with_authors = isinstance(authors, str) and plain(spans).startswith(authors)
    return fields if authors and "date" in fields and (opens_with_title or opens_with_authors) else None


def is_own_paper(sub_bullet: list[Span]) -> bool:
    """Rather than the authors or links of the bullet above it."""
    if _DETAIL_LABEL.match(plain(sub_bullet)):
        return False
    if reference_in(sub_bullet):
        return True
    if not links_to_paper(sub_bullet):
        return False
    title = find_title(sub_bullet).title
    venue = possible_venue(title) if len(title.split()) <= MOST_WORDS_IN_MARK else None
    return len(title.split()) > 2 and "authors" not in details(title) and not (venue and venue.is_evident)


def _guessed_paper(spans: list[Span]) -> dict[str, Any] | None:
    """The fields, if the text links to a paper or cites one."""
    found = find_title(spans)
    title, around, urls = found.title, found.around, urls_of(spans)
    if title.lower().startswith(("http", "doi:", "pmid")):
        title, around = "", plain(spans)
    fields: dict[str, Any] = {"title": title, "links": urls}
    fields |= _details_of(found, spans) if title else details(around, spans)
    is_identified = bool(fields.keys() & _IDENTIFIERS) or any(map(has_identifier, urls))
    is_linked = is_identified or any(map(_is_label_of_paper, spans)) or any(map(is_paper_url, urls))
    is_cited = _is_cited(fields, around)
    if _OTHER_MEDIUM.search(around) or not (is_linked or is_cited) or _is_venue(title):
        return None
    return fields if title or is_identified else None


def _details_of(found: TitledText, spans: list[Span]) -> dict[str, Any]:
    """The authors that follow a title may be written in a style of reference: "Example A, Sample B"."""
    guessed = details(found.around, spans)
    byline = byline_of(found.after[:MOST_CHARS].lstrip(" .,:-–—\n"))
    if "authors" in guessed or not (byline and byline.is_unmistakable and len(byline.names) > 1):
        return guessed
    return details(f"{found.before}\n{byline.rest}", spans) | {byline.role: byline.names}


def _is_cited(fields: dict[str, Any], around: str) -> bool:
    if "authors" in fields:
        return bool(fields.keys() & {"date", "venue", "publisher"}) or " et al" in around
    return "venue" in fields and "date" in fields and len(fields["title"].split()) > 2


def _is_venue(title: str) -> bool:
    venue = possible_venue(title)
    return bool(venue and (venue.is_well_known or (venue.is_evident and " " not in venue.name)))


def _is_label_of_paper(span: Span) -> bool:
    return span.is_label and bool(re.search("pdf|paper|arxiv", span.text, re.I))
