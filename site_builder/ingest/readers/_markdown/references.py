"""A bullet, line or cell of a Markdown list that is a reference in one of the usual styles."""

import re
from collections.abc import Sequence
from typing import Any

from site_builder.ingest.readers._bibliography import read_reference
from site_builder.ingest.readers._bibliography.authors import byline_of
from site_builder.ingest.readers._columns import known
from site_builder.ingest.readers._markdown.decoration import start_of_words
from site_builder.ingest.readers._markdown.details import details
from site_builder.ingest.readers._markdown.people import are_authors
from site_builder.ingest.readers._markdown.spans import Span, urls_of
from site_builder.ingest.readers._markdown.venues import possible_venue, stated_venue

_EMPTY_BRACKETS = re.compile(r"[\[(][\s\[\](),|/]*[\])]")  # What is left of "[[pdf](…)]".


def reference_in(spans: Sequence[Span]) -> dict[str, Any] | None:
    """Tags may stand before it, and links such as [pdf] anywhere."""
    words = [span for span in spans if _is_part_of_reference(span)]
    text = _EMPTY_BRACKETS.sub("", "".join(span.text for span in words)).rstrip(" \n,|")
    start = start_of_words(text)
    set_apart = [span.text.strip() for span in words if span.italic and span.text.strip()]
    titles = [span.text.strip() for span in words if (span.url or span.strong) and " " in span.text.strip()]
    reference = read_reference(text[start:], set_apart, titles)
    if not reference or _is_title_first(reference["title"]):
        return None
    if titles and text[start:].startswith(titles[0]) and not _is_sure(text[start:], reference):
        return None  # What is bold or linked at the start is a title, as a rule.
    if "venue" in reference and not reference.keys() & {"volume", "pages", "publisher"}:
        venue = stated_venue(reference["venue"])  # As lists write it: "ACL'24 Oral", "arXiv".
        reference = known(venue.fields() | reference | {"venue": venue.name})
    return details(text[:start], [span for span in spans if span.badge]) | reference | {"links": urls_of(spans)}


def _is_part_of_reference(span: Span) -> bool:
    is_identifier = span.text.lower().startswith(("http", "doi:", "10.", "arxiv:"))
    return is_identifier or not (span.is_label or span.code)


def _is_sure(text: str, reference: dict[str, Any]) -> bool:
    byline = byline_of(text)
    return bool(byline and byline.is_unmistakable) or "pages" in reference


def _is_title_first(supposed_title: str) -> bool:
    """In "Explainable AI. Ada Example, Bo Sample. Reefs, 2020" a title has passed for an author."""
    venue = possible_venue(supposed_title)
    return (are_authors(supposed_title) and "," in supposed_title) or bool(venue and venue.is_well_known)
