"""One bullet, paragraph or section of a Markdown list: whether it is a paper, and with which fields."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from site_builder.ingest.readers._citation import bare_title, split_title
from site_builder.ingest.readers._markdown_details import details
from site_builder.ingest.readers._markdown_people import are_authors
from site_builder.ingest.readers._markdown_spans import Span, is_paper_url, links_to_paper, plain, urls_of
from site_builder.ingest.readers._markdown_venues import MOST_WORDS_IN_MARK, possible_venue
from site_builder.text import ids, links

_DETAIL_LABEL = re.compile(  # "First author:"
    r"[\w ]{0,15}(?:authors?|paper|code|link|venue|tl;?dr|summary|abstract)s?\s*:", re.I
)
_LABEL_AND_URL = re.compile(r"^[\w ]{1,12}: ?(?:http\S+)?$")  # "Paper link: https://…"
_OTHER_MEDIUM = re.compile(r"\((?:Book|Blog|Video|Course)\b")
_FEWEST_WORDS_IN_DOUBT = 4


class Item(NamedTuple):
    line: int
    fields: dict[str, Any]
    is_paper: bool = True  # Else it only looks like one, and has no more than a title and links.


def doubtful(line: int, title: str, spans: list[Span]) -> Iterator[Item]:
    """What was not read as a paper, if it links to one, or has a title and is no link within the page or to code."""
    urls = urls_of(spans)
    leads_elsewhere = any(span.url for span in spans) and all(map(links.is_code, urls))
    if links_to_paper(spans) or (len(title.split()) >= _FEWEST_WORDS_IN_DOUBT and not leads_elsewhere):
        yield Item(line, {"title": title or plain(spans), "links": urls}, is_paper=False)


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
    title = _LABEL_AND_URL.sub("", split_title(spans).title)
    return " " in title and not are_authors(title) and not _is_venue(title)


def paragraph_as_paper(spans: list[Span]) -> dict[str, Any] | None:
    """It opens with a bold or linked title and has a link such as [paper], or it is a reference with a link."""
    spans = [span for span in spans if span.text.strip() or span.url or span.badge or "\n" in span.text]
    fields = cited_paper(spans) if links_to_paper(spans) else None
    if not fields or " " not in fields["title"]:
        return None
    opens_with_title = spans[0].strong or spans[0].url
    if opens_with_title and any(span.text and span.is_label and is_paper_url(span.url) for span in spans):
        return fields
    is_reference = "authors" in fields and "date" in fields
    return fields if is_reference and (opens_with_title or plain(spans).startswith(fields["authors"])) else None


def is_own_paper(sub_bullet: list[Span]) -> bool:
    """Rather than the authors or links of the bullet above it."""
    if _DETAIL_LABEL.match(plain(sub_bullet)) or not links_to_paper(sub_bullet):
        return False
    title = split_title(sub_bullet).title
    venue = possible_venue(title) if len(title.split()) <= MOST_WORDS_IN_MARK else None
    return len(title.split()) > 2 and "authors" not in details(title) and not (venue and venue.is_evident)


def cited_paper(spans: list[Span]) -> dict[str, Any] | None:
    """The fields, if the text links to a paper or cites one."""
    title, around = split_title(spans)
    urls = urls_of(spans)
    fields: dict[str, Any] = {"title": "" if title.startswith("http") else title, "links": urls}
    fields |= details(around, spans)
    is_linked = any(map(_is_label_of_paper, spans)) or any(map(is_paper_url, urls))
    is_cited = _is_cited(fields, around)
    if _OTHER_MEDIUM.search(around) or not (is_linked or is_cited) or _is_venue(title):
        return None
    if not fields["title"] and not any(arxiv for arxiv, _ in map(ids.arxiv_in, urls)):
        return None
    if named := re.search(r"arXiv: ?\d\S+", around):
        fields["arxiv"] = named[0]
    return fields


def _is_cited(fields: dict[str, Any], around: str) -> bool:
    if "authors" in fields:
        return "date" in fields or "venue" in fields or " et al" in around
    return "venue" in fields and "date" in fields and len(fields["title"].split()) > 2


def _is_venue(title: str) -> bool:
    venue = possible_venue(title)
    return bool(venue and (venue.is_well_known or (venue.is_evident and " " not in venue.name)))


def _is_label_of_paper(span: Span) -> bool:
    return span.is_label and bool(re.search("pdf|paper|arxiv", span.text, re.I))
