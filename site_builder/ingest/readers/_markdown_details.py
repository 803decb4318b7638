"""The date, authors and venue of an item in a Markdown list: in the text around its title, and in its badges."""

import re
from collections.abc import Iterator, Sequence

from site_builder.ingest.readers import _columns
from site_builder.ingest.readers._markdown_people import are_authors, may_be_sole_author
from site_builder.ingest.readers._markdown_spans import LINK, MOST_CHARS, Span
from site_builder.ingest.readers._markdown_venues import (
    JOURNAL_ABBREVIATIONS,
    MONTH,
    WELL_KNOWN,
    YEAR,
    Venue,
    possible_venue,
    stated_venue,
)
from site_builder.ingest.readers.base import any_of
from site_builder.text import dates, links

_DATE = re.compile(
    rf"""(?:\b(?:(?P<day_before>\d\d?)\ )? (?P<month_name>{MONTH})\.? (?:\ (?P<day_after>\d\d?))? ,?\ )?
    (?<![\w./:-])                          # Not within an identifier or a path.
    (?P<year>{YEAR})
    (?: [./-] (?P<month>1[0-2]|0?[1-9])
        (?: [./-] (?P<day>\d\d) )? )?
    (?![\w/]|\.\d|[-–]\d{{3}})             # Nor the first of some pages.""",
    re.VERBOSE,
)
_LABELLED_LINE = re.compile(r"^\W{0,4}(?P<label>[^\W\d][\w ;()]{1,20}?) ?[:：] *(?P<value>.*)$", re.M)
_PROSE_LABEL = re.compile(r"tl;?dr|summary|abstract|notes?|comments?|description|key ?words?|tags?", re.I)
_BETWEEN_AUTHORS_AND_REST = re.compile(
    any_of(
        rf"[{LINK}\n\[\]()|]| [-–—] ",
        r"(?<=[a-z]{2})(?<! al)(?<! et)\.(?: |$)",  # A full stop, but not that of an initial or "et al."
        r"(?<=et al)\.?[,;]? ",
        rf"(?:\b{MONTH}\.? (?:\d\d?, )?)?\b{YEAR}\b",
    )
)
_NOT_AFTER_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in ("[A-Z]", *JOURNAL_ABBREVIATIONS))
_BETWEEN_PIECES = re.compile(any_of(rf"[{LINK}\n\[\]()【】|·•]", "[,;] | [-–—] ", rf"\.{_NOT_AFTER_ABBREVIATION} "))
_GAP_BEFORE_YEAR = re.compile(rf"(?<=[\w.])(?:, | \()(?=(?:{MONTH}\.? )?{YEAR}\b(?![-–]\d{{3}}))")
_NAME_BEFORE_VENUE = re.compile(rf"(, [A-Z][a-z]+ [A-Z][a-z]+) (?={WELL_KNOWN}\b)")  # ", Bo Sample ICLR"
_VENUE_BADGE = re.compile(r"(?:venue|conference|journal|publication|published|accepted)[ :]+(?P<venue>.+)", re.I)


def details(around: str, spans: Sequence[Span] = ()) -> dict[str, str]:
    """`spans` are those of the whole item, for what its badges and italics tell."""
    stated, around = _labelled(links.URL.sub(LINK, around[:MOST_CHARS]))
    around = _NAME_BEFORE_VENUE.sub(r"\1. ", around)
    marks = [span.badge or span.text for span in spans if span.badge or span.code]
    date = _date_in(around) or next(filter(None, map(_date_of_mark, marks)), "")
    written, venue = _evident_venue(around, is_dated=bool(date))
    authors = _authors_in(around.replace(written, "\n") if written else around)
    venue = venue or venue_of_marks(marks) or _venue_by_place(around, spans, authors, is_dated=bool(date))
    if not authors and (venue or date):
        authors = _sole_author(around, venue)
    found = (venue.fields() if venue else {}) | {
        key: text for key, text in (("date", date), ("authors", authors)) if text
    }
    return found | stated


def _labelled(around: str) -> tuple[dict[str, str], str]:
    """What lines such as "Venue: Reefs" state, and the text without them and without summaries."""
    stated: dict[str, str] = {}
    rest = []
    for line in around.split("\n"):
        found = _LABELLED_LINE.match(line)
        meaning = found and _columns.meaning(found["label"])
        field = meaning.field if meaning else ""
        value = found["value"].partition(LINK)[0].strip(" [(,") if found else ""
        if field == "authors" and value and ":" not in value:
            stated["authors"] = _authors_in(value) or value
            rest.append(value.replace(stated["authors"], ""))
        elif field == "venue" and value and ":" not in value:
            stated = stated_venue(value).fields() | stated
        elif field in ("date", "year") and _DATE.fullmatch(value):
            stated["date"] = _date_in(value)
        elif not (found and _PROSE_LABEL.fullmatch(found["label"])):
            rest.append(line)
    return stated, "\n".join(rest)


def _date_in(text: str) -> str:
    """The most exact."""
    return max(map(_numeric_date, _DATE.finditer(text)), key=len, default="")


def _numeric_date(found: re.Match[str]) -> str:
    if found["month_name"]:
        parts = (
            found["year"],
            str(dates.month_number(found["month_name"][:3])),
            found["day_before"] or found["day_after"],
        )
    else:
        parts = (found["year"], found["month"], found["day"])
    return "-".join(filter(None, parts))


def _date_of_mark(mark: str) -> str:
    found = _DATE.fullmatch(re.sub(r"(?i)^(?:arxiv|year|date)[ :]*", "", mark))
    return _numeric_date(found) if found else ""


def _authors_in(text: str) -> str:
    for part in _BETWEEN_AUTHORS_AND_REST.split(text):
        part = part.strip(" ,;:–—-").lstrip(". ")
        part = re.sub(r"^(?:[Bb]y|Authors?:) ", "", part)
        if are_authors(part):
            return re.sub(r"(?<=[a-z])\.$", "", part)  # An initial keeps its full stop.
    return ""


def _sole_author(around: str, venue: Venue | None) -> str:
    """A name that opens a line of its own, as the authors of the other items do."""
    for line in around.split("\n")[1:]:
        name = _BETWEEN_AUTHORS_AND_REST.split(line.strip(), maxsplit=1)[0].strip(" ,")
        if (
            may_be_sole_author(name)
            and not (venue and venue.name in line[: len(name) + 1])
            and not Venue(name).is_journal
        ):
            return name
    return ""


def _pieces(around: str) -> Iterator[tuple[str, Venue]]:
    """Those that have the shape of a venue, each with the words that open it."""
    for piece in _BETWEEN_PIECES.split(_GAP_BEFORE_YEAR.sub(" ", around)):
        piece = piece.strip(" ,:").lstrip(". ")
        if piece and (venue := possible_venue(piece)):
            yield piece, venue


def _evident_venue(around: str, is_dated: bool) -> tuple[str, Venue | None]:
    """With its name as it is written, which could otherwise pass for the last author's."""
    for piece, venue in _pieces(around):
        if venue.is_evident or (is_dated and venue.is_journal):
            return piece if piece in around else venue.name, venue
    return "", None


def venue_of_marks(marks: Sequence[str]) -> Venue | None:
    """Of badges or tags, most of which name a method or a subject."""
    for mark in marks:
        labelled = _VENUE_BADGE.fullmatch(mark)
        venue = possible_venue(labelled["venue"] if labelled else mark)
        if venue and (labelled or venue.is_evident):
            return venue
    return None


def _venue_by_place(around: str, spans: Sequence[Span], authors: str, is_dated: bool) -> Venue | None:
    """Any name is a venue in "(*Reefs*)" and "[2021 Reefs]", and beside known authors and a year."""
    for span in spans:
        if span.italic and span.text in around and (venue := possible_venue(span.text.strip(" ,"))):
            is_beside_authors = is_dated and authors and venue.name not in authors and authors not in span.text
            if is_beside_authors or venue.is_journal or f"({span.text})" in around:
                return venue
    for piece, venue in _pieces(around):
        is_beside_authors = authors and venue.name not in authors and not are_authors(venue.name)
        if venue.year and (is_beside_authors or (piece.startswith(venue.year) and f"[{piece}]" in around)):
            return venue
    return None
