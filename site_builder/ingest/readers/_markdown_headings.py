"""What the headings above an item of a Markdown list say: whether it is a paper, and its tags, year and venue."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from site_builder.ingest.readers._markdown_spans import EMOJI, Span, has_identifier, plain
from site_builder.ingest.readers._markdown_venues import MONTH, YEAR, possible_venue
from site_builder.ingest.readers.base import any_of

# What serves as a heading below Markdown's own six levels.
FOLD_LEVEL = 7  # The <summary> of a <details>.
BOLD_LEVEL = 8  # A bold line above a list.
BULLET_LEVEL = 9  # A bullet above bullets, to which its depth is added.

_NOT_PAPERS_WORD = any_of(
    "toc|legends?|conventions?|criteria",
    "tutorials?|courses?|lectures?|talks|slides|blogs?|posts|projects?|podcasts|workshops|^books",
    "contributors?|contribution|license|acknowledge?ments?",
    "repos?|repositor(?:y|ies)|lists",
    # "Fake News" and "Harmful Content" are subjects.
    "^(?:(?:table|of|the|latest|recent|project|what|s|list) )*(?:contents?|news|updates|citations?)",
)
_NOT_PAPERS = re.compile(any_of(rf"\b{_NOT_PAPERS_WORD}$", "^(?:how to )?contribut", "^star history"))
_CONTENTS = re.compile(r"^(?:table of )?contents?$", re.I)
_TOOLS_WORD = any_of("tools|toolkits|toolboxes|libraries|frameworks|software|resources|implementations|^videos?")
_MOSTLY_NOT_PAPERS = re.compile(rf"\b{_TOOLS_WORD}$")
_WORD_OF_NO_SUBJECT = re.compile(
    any_of(
        "papers?|publications?|articles?|preprints?|arxiv|references?|bibliography|literature|readings?|works?|lists?",
        "conferences?|journals?|research|resources|links|collection|codes?|index|overview|introduction|contents?|table",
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
_EMPTY_REMARK = re.compile(rf"[(\[][\W\d]*(?:papers?)?[)\]]|[ ,-]{YEAR}$", re.I)  # "(12 papers)", "(2024)", "()"
_DATE_HEADING = re.compile(
    rf"(?:papers? (?:in |from |of )?)?(?P<date>(?:{MONTH} )?{YEAR}(?:[./-]\d\d){{0,2}})年?(?: papers| venues)?", re.I
)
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
    if all(map(_WORD_OF_NO_SUBJECT.fullmatch, words)) or len(words) > _MOST_WORDS_IN_TAG:
        return ""
    is_name_of_list = words[0].lower() == "awesome"
    return "" if is_name_of_list or _venue_of(heading) or not any(map(_may_be_tag, _subjects(tag) or [tag])) else tag


def _may_be_tag(subject: str) -> bool:
    return not _NOT_PAPERS.search(subject)


def _venue_of(heading: str) -> dict[str, str]:
    venue = possible_venue(re.sub(r"(?i) papers$", "", heading))
    return venue.fields() if venue and (venue.is_well_known or (venue.year and venue.is_journal)) else {}


def _facts_of(heading: str) -> dict[str, str]:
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

    def against(self, fields: dict[str, Any]) -> str:
        """The heading under which an item does not count as a paper, if there is one."""
        return next((heading for heading in self._by_level.values() if not _allows(heading, fields)), "")

    def added_to(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Each heading's tag, and the nearest date and venue for an item that gives none itself."""
        facts: dict[str, Any] = {}
        for heading in self._by_level.values():
            facts |= _facts_of(heading)
        if "year" in fields:
            facts.pop("date", None)
        tags = [*filter(None, map(tag_of, self._by_level.values())), *fields.get("tags", [])]
        return facts | fields | ({"tags": tags} if tags else {})


def _allows(heading: str, fields: dict[str, Any]) -> bool:
    subjects = _subjects(heading)
    if not subjects or any(map(_may_be_papers, subjects)):
        return True
    if subjects == ["tutorial"]:  # A conference's tutorial is a publication: it is cited with its authors and date.
        return "date" in fields and str(fields.get("authors", "")).count(",") >= 2
    is_published = "venue" in fields or any(map(has_identifier, fields.get("links", [])))
    return bool(_MOSTLY_NOT_PAPERS.search(subjects[-1])) and is_published


def _subjects(heading: str) -> list[str]:
    """Of "Blogs & Online Courses (2024)" they are "blogs" and "online courses"."""
    without_remark = re.sub(r"\(.*", "", heading.lower())
    subjects = [" ".join(re.findall("[a-z]+", part)) for part in re.split(r"[/&,]| and ", without_remark)]
    return [subject for subject in subjects if subject]


def _may_be_papers(subject: str) -> bool:
    return not _NOT_PAPERS.search(subject) and not _MOSTLY_NOT_PAPERS.search(subject)
