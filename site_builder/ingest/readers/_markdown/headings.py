"""What the headings above an item of a Markdown list say: its tags, year and venue."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from site_builder.ingest.readers._bibliography.numbering import MONTH
from site_builder.ingest.readers._markdown.sections import Contents, contents_under
from site_builder.ingest.readers._markdown.spans import EMOJI, Span, plain
from site_builder.ingest.readers._markdown.venues import MODERN_YEAR, possible_venue
from site_builder.ingest.readers.base import any_of

# What serves as a heading below Markdown's own six levels.
FOLD_LEVEL = 7  # The <summary> of a <details>.
BOLD_LEVEL = 8  # A bold line above a list.
BULLET_LEVEL = 9  # A bullet above bullets, to which its depth is added.

_CONTENTS = re.compile(r"^(?:table of )?contents?$", re.I)
_WORD_OF_NO_SUBJECT = re.compile(
    any_of(
        "papers?|publications?|articles?|books|preprints?|arxiv|references?|bibliography|literature|readings?",
        "works?|lists?|conferences?|journals?|research|resources|links|collection|codes?|index|overview|introduction|contents?|table",
        "others?|misc|miscellaneous|ungrouped|uncategori[sz]ed|unsorted|etc|todo|general|related|further|additional",
        "new|newest|old|older|recent|latest|earlier|later|more|all|full|main|top|selected|recommended|must|read|daily",
        "years?|dates?|topics?|category|categories|venues?|sorted|updated?|last|this|week|month|today|appendix|part",
        "a|the|of|and|or|by|in|on|to|with|from|than|before|after|since|pre|until|up|my|our",
        rf"{MONTH}|\d+(?:s|st|nd|rd|th)?|q\d|论文(?:列表)?|其他|[\d年月日]+",
    ),
    re.I,
)
_CAPTION = re.compile(r"\W*(?:click|show|expand|details|more|abstract|bibtex|summary|tl;?dr)\b(?:.{0,25})", re.I)
_NUMBERING = re.compile(
    r"^(?:\d{1,2}(?:\.\d{1,2})+\.?|(?:\d{1,2}|[IVX]{1,4}|[A-Z])[.):]|\(\d{1,2}\)) "
)  # "2.1 ", "IV. "
_EMPTY_REMARK = re.compile(rf"[(\[][\W\d]*(?:papers?)?[)\]]|[ ,-]{MODERN_YEAR}$", re.I)  # "(12 papers)", "(2024)", "()"
_DATE_HEADING = re.compile(
    rf"(?:papers? (?:in |from |of )?)?(?P<date>(?:{MONTH} )?{MODERN_YEAR}(?:[./-]\d\d){{0,2}})年?(?: papers| venues)?",
    re.I,
)
_YEAR_IN_HISTORY = re.compile(r"1[0-8]\d\d|19[0-4]\d")  # "1914" is more often the papers' subject than their date.
_MOST_WORDS_IN_TAG = 12
_LONGEST_HEADING = 300


def heading_name(spans: Sequence[Span]) -> str:
    """Without emoji, numbering and links such as "back to top"."""
    unlinked = plain([span for span in spans if not span.url])
    if re.search(r"[^\W\d]", unlinked):
        spans = [span for span in spans if not span.is_label and not span.url.startswith("#")]
    name = " ".join(re.sub(f"{EMOJI}|[©®]", " ", plain(spans)[:_LONGEST_HEADING]).split())
    return _NUMBERING.sub("", name).strip(" :：")


def is_mere_caption(summary: str) -> bool:
    """Such as "Click to expand"."""
    return bool(_CAPTION.fullmatch(summary[:_LONGEST_HEADING]))


@lru_cache(maxsize=64)
def tag_of(heading: str) -> str:
    """The subject that a heading names, which a year, a conference and "Other papers" do not."""
    tag = " ".join(_EMPTY_REMARK.sub("", heading).split()).strip(" :-–—|")
    words = re.findall(r"\w+", tag)
    is_subject = (
        not all(map(_WORD_OF_NO_SUBJECT.fullmatch, words))
        and len(words) <= _MOST_WORDS_IN_TAG
        and words[0].lower() != "awesome"  # The name of a list.
        and not _venue_of(heading)
        and contents_under(tag) is not Contents.OTHER_THINGS
    )
    return tag if is_subject or _YEAR_IN_HISTORY.fullmatch(tag) else ""


def _venue_of(heading: str) -> dict[str, str]:
    venue = possible_venue(re.sub(r"(?i) papers$", "", heading))
    return venue.fields() if venue and (venue.is_well_known or (venue.year and venue.is_journal)) else {}


def _facts_of(heading: str) -> dict[str, str]:
    if _YEAR_IN_HISTORY.fullmatch(heading):
        return {}
    dated = _DATE_HEADING.fullmatch(heading.partition(" (")[0])
    return {"date": dated["date"]} if dated else _venue_of(heading)


class Headings:
    """The headings under which the reader now stands, the outermost first."""

    def __init__(self) -> None:
        self._by_level: dict[int, str] = {}

    def enter(self, level: int, heading: str) -> None:
        self.leave(level)
        # A table of contents has no subsections, whatever the levels of the headings say.
        self._by_level = {above: name for above, name in self._by_level.items() if not _CONTENTS.search(name)}
        self._by_level[level] = heading

    def leave(self, level: int) -> None:
        self._by_level = {above: name for above, name in self._by_level.items() if above < level}

    def least_like_papers(self) -> str:
        """The heading that asks the most of an item."""
        return max(self._by_level.values(), key=contents_under, default="")

    def added_to(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Each heading's tag, and the nearest date and venue for an item that gives none itself."""
        facts: dict[str, Any] = {}
        for heading in self._by_level.values():
            facts |= _facts_of(heading)
        if "year" in fields:
            facts.pop("date", None)
        tags = [*filter(None, map(tag_of, self._by_level.values())), *fields.get("tags", [])]
        return facts | fields | ({"tags": tags} if tags else {})
