"""Finding the venue in the text around a title, or in an item's badges."""

import re
from collections.abc import Iterator, Sequence

from site_builder.ingest.readers._bibliography.numbering import MONTH
from site_builder.ingest.readers._markdown.people import are_authors
from site_builder.ingest.readers._markdown.spans import Span
from site_builder.ingest.readers._markdown.venues import JOURNAL_ABBREVIATIONS, MODERN_YEAR, Venue, possible_venue
from site_builder.ingest.readers.base import any_of

_FULL_STOP = r"\." + "".join(rf"(?<!\b{word}\.)" for word in ("[A-Z]", *JOURNAL_ABBREVIATIONS))  # Not in "Phys. Rev."
_BETWEEN_PIECES = re.compile(any_of(r"[\n\[\]()【】|·•]", "[,;] ", " [-–—] ", f"{_FULL_STOP} "))
_GAP_BEFORE_YEAR = re.compile(rf"(?<=[\w.])(?:, | \()(?=(?:{MONTH}\.? )?{MODERN_YEAR}\b(?![-–]\d{{3}}))")
_VENUE_BADGE = re.compile(r"(?:venue|conference|journal|publication|published|accepted)[ :]+(?P<venue>.+)", re.I)


def evident_venue(around: str, is_dated: bool) -> tuple[str, Venue | None]:
    """One that is a venue wherever it stands, and the text that names it."""
    for piece, venue in _candidates(around):
        if venue.is_evident or (is_dated and venue.is_journal):
            return piece if piece in around else venue.name, venue
    return "", None


def venue_of_badges(badges: Sequence[str]) -> Venue | None:
    """Most badges and tags name a method or a subject."""
    for badge in badges:
        labelled = _VENUE_BADGE.fullmatch(badge)
        venue = possible_venue(labelled["venue"] if labelled else badge)
        if venue and (labelled or venue.is_evident):
            return venue
    return None


def venue_by_place(around: str, spans: Sequence[Span], authors: str, is_dated: bool) -> Venue | None:
    """Any name is a venue in "(*Reefs*)" and "[2021 Reefs]", and beside known authors and a year."""
    for span in spans:
        if span.italic and span.text in around and (venue := possible_venue(span.text.strip(" ,"))):
            is_beside_authors = is_dated and authors and venue.name not in authors and authors not in span.text
            if is_beside_authors or venue.is_journal or f"({span.text})" in around:
                return venue
    for piece, venue in _candidates(around):
        is_beside_authors = authors and venue.name not in authors and not are_authors(venue.name)
        if venue.year and (is_beside_authors or (piece.startswith(venue.year) and f"[{piece}]" in around)):
            return venue
    return None


def pieces_of(around: str) -> list[str]:
    """What stands between brackets, commas and full stops. "Reefs, 2020" and "Reefs (2020)" stay one piece."""
    pieces = _BETWEEN_PIECES.split(_GAP_BEFORE_YEAR.sub(" ", around))
    return list(filter(None, (piece.strip(" ,:").lstrip(". ") for piece in pieces)))


def _candidates(around: str) -> Iterator[tuple[str, Venue]]:
    for piece in pieces_of(around):
        if venue := possible_venue(piece):
            yield piece, venue
