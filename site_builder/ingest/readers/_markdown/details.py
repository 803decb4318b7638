"""Guessing the authors, venue and date of an item that follows no style of reference, from all but its title."""

import re
from collections.abc import Sequence

from site_builder.ingest.readers import _columns
from site_builder.ingest.readers._bibliography.books import PUBLISHING_WORD
from site_builder.ingest.readers._bibliography.identifiers import identifiers_in, without_identifiers
from site_builder.ingest.readers._bibliography.numbering import numbering, runs_in
from site_builder.ingest.readers._columns import known
from site_builder.ingest.readers._markdown.dates import date_in, whole_date
from site_builder.ingest.readers._markdown.people import NICKNAME, authors_in, lone_names
from site_builder.ingest.readers._markdown.spans import MOST_CHARS, Span
from site_builder.ingest.readers._markdown.venue_search import (
    evident_venue,
    pieces_of,
    venue_by_place,
    venue_of_badges,
)
from site_builder.ingest.readers._markdown.venues import MODERN_YEAR, WELL_KNOWN, Venue, stated_venue
from site_builder.text import links

_LABELLED_LINE = re.compile(r"\W{0,4}(?P<label>[^\W\d][\w ;()]{1,20}?) ?[:：] *(?P<value>.*)")  # "Venue: Reefs"
_LABEL_OF_PROSE = re.compile(r"tl;?dr|summary|abstract|notes?|comments?|description|key ?words?|tags?", re.I)
_NAME_BEFORE_VENUE = re.compile(rf"(, [A-Z][a-z]+ [A-Z][a-z]+) (?={WELL_KNOWN}\b)")  # ", Bo Sample ICLR"
_LONGEST_PUBLISHER = 60


def details(around: str, spans: Sequence[Span] = ()) -> dict[str, str]:
    """What a label states counts before any guess. `spans` are the whole item's, for its badges and italics."""
    stated, rest = _take_labelled_lines(links.URL.sub("\n", around[:MOST_CHARS]))
    plain = _NAME_BEFORE_VENUE.sub(r"\1. ", NICKNAME.sub("", rest))
    return _guessed(plain, spans) | identifiers_in(rest) | stated


def _take_labelled_lines(text: str) -> tuple[dict[str, str], str]:
    """What lines such as "Venue: Reefs" state, and the text without them and without summaries."""
    stated: dict[str, str] = {}
    rest = []
    for line in text.split("\n"):
        found = _LABELLED_LINE.fullmatch(line)
        label, value = (found["label"], found["value"].strip(" [(,")) if found else ("", "")
        field = _columns.field_under(label) if value and ":" not in value else ""
        if field == "authors":
            stated["authors"] = authors_in(value) or value
            rest.append(value.replace(stated["authors"], ""))
        elif field == "venue":
            stated = stated_venue(value).fields() | stated
        elif field in ("date", "year") and whole_date(value):
            stated["date"] = whole_date(value)
        elif not _LABEL_OF_PROSE.fullmatch(label):
            rest.append(line)
    return stated, "\n".join(rest)


def _guessed(text: str, spans: Sequence[Span]) -> dict[str, str]:
    badges = [span.badge or span.text for span in spans if span.badge or span.code]
    date = date_in(text) or next(filter(None, map(whole_date, badges)), "")
    venue_as_written, venue = evident_venue(text, is_dated=bool(date))
    publisher = "" if venue else _publisher_in(text)
    # Either would pass for one more author.
    text_with_authors = text.replace(venue_as_written or publisher, "\n") if venue or publisher else text
    authors = authors_in(text_with_authors)
    if publisher:
        authors = authors or _sole_author(text_with_authors, None)
        return known({"authors": authors, "date": date, "publisher": publisher, "kind": "book"})
    venue = venue or venue_of_badges(badges) or venue_by_place(text, spans, authors, is_dated=bool(date))
    if not authors and (venue or date) and (authors := _sole_author(text, venue)):
        venue = venue or venue_by_place(text, spans, authors, is_dated=bool(date))
    return (_with_numbers(venue, text) if venue else {}) | known({"date": date, "authors": authors})


def _publisher_in(text: str) -> str:
    """Only one that calls itself so, since "Springer" and "Elsevier" also stand for their journals."""
    names = (
        re.sub(f" {MODERN_YEAR}.*", "", piece)
        for piece in pieces_of(text)
        if piece[0].isupper() and len(piece) < _LONGEST_PUBLISHER
    )
    return next((name for name in names if re.search(f" {PUBLISHING_WORD}", name)), "")


def _sole_author(text: str, venue: Venue | None) -> str:
    names = (name for name in lone_names(text) if not Venue(name).is_journal)
    return next((name for name in names if not (venue and venue.name in name)), "")


def _with_numbers(venue: Venue, text: str) -> dict[str, str]:
    """The venue's fields, with the "12(3), 45-67" that follows its name."""
    after = without_identifiers(text.partition(venue.name)[2].partition("\n")[0]).rstrip(" [(")
    runs = [run for run in runs_in(after) if not after[: run.start()].strip(" .,")]
    numbers = numbering(runs[0][0]) if runs else {}
    return (numbers if numbers.keys() & {"issue", "pages"} else {}) | venue.fields()
