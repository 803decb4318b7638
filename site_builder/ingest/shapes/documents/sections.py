"""What the headings above an item say of it: its tags, year and venue, and whether it can be a paper at all."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from site_builder.biblio.dates import MODERN_YEAR, MONTH
from site_builder.ingest.shapes.documents.cuts import Cut
from site_builder.ingest.shapes.documents.tree import Line
from site_builder.ingest.shapes.looks import DATE, EMOJI, Look, look_of
from site_builder.ingest.shapes.slots import Slot
from site_builder.ingest.shapes.venues import possible_venue


class Contents(IntEnum):
    """The higher, the more an item must show to count as a paper."""

    PAPERS = 0
    EITHER = 1  # "Training tools" are programs, but "Stone tools" is a subject.
    OTHER_THINGS = 2  # "Blogs", "Online courses", "License"
    NO_PAPERS = 3  # "Invited talks", "Patents"


def _any_word(words: str) -> str:
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


_OTHER_THING = _any_word(
    """tutorials? courses? lectures? seminars slides blogs? posts projects? podcasts workshops repos?
    repositor(?:y|ies) lists legends? conventions? criteria contributors? contribut(?:e|ing|ions?) license
    acknowledge?ments? committees? organi[sz]ers chairs sponsors"""
)
_ONLY_ALONE = _any_word(  # "Fake News" is a subject.
    "news updates citations? star_history contact teaching awards people members important_dates"
)
_TOOLS = _any_word(
    """tools toolkits toolboxes libraries frameworks software resources implementations packages ^videos? ^databases
    ^code"""
)
_CONTENTS = re.compile(
    r"(?:table of )?contents?|toc|目[录錄次]|목차|inhalt(?:sverzeichnis)?|sommaire"
    r"|table des matières|[íi]ndice|содержание"
)
_NO_PAPERS = re.compile(  # A workshop's "Contributed talks" are papers.
    r"(?:(?:invited|selected|recent|conference|keynote|public|other|seminar|research|granted|issued|pending|us) )*"
    r"(?:talks?|keynotes?|patents?(?: applications)?|outreach|press|in the (?:news|media)|media coverage|专利)"
    r"|(?:invited|conference) presentations"
)
_OCCASION = re.compile(r"(?i)\b(?:accepted|program(?:me)?|proceedings|workshop|conference|symposium)\b")
_FILLER = _any_word(
    """the of to how this what s table paper list project awesome inclusion other more related useful latest recent
    online video blog open_source invited program"""
)
_ONLY_OTHER_THINGS = re.compile(rf"(?:{_FILLER} )*(?:{_OTHER_THING}|{_ONLY_ALONE})|(?:how to )?contributing to .*")
_ENDS_IN_OTHER_THINGS = re.compile(rf"\b(?:{_OTHER_THING}|{_TOOLS})$")
_PAPERS = _any_word("papers? publications? articles? preprints? references? bibliography literature readings? posters")
_NO_SUBJECT = re.compile(
    rf"{_PAPERS}|{MONTH}|\d+(?:s|st|nd|rd|th)?|q\d|论文(?:列表)?|其他|[\d年月日]+|"
    + _any_word(
        """books arxiv works? lists? conferences? journals? research resources links collection codes? index overview
        introduction contents? table others? misc miscellaneous ungrouped uncategori[sz]ed unsorted etc todo general
        related further additional new newest most old oldest older recent latest earlier later more all full main top
        selected recommended must read daily years? dates? topics? category categories venues? sorted updated? last
        this week month today appendix part a the of and or by in on to with from than before after since pre until
        up my our accepted published peer reviewed refereed short long regular proceedings click show expand
        details here added"""
    ),
    re.I,
)
_NUMBERING = re.compile(
    r"^(?:\d{1,2}(?:\.\d{1,2})+\.?|(?:\d{1,2}|[IVX]{1,4}|[A-Z])[.):]|\(\d{1,2}\)|\d(?= [A-Z][a-z])) "
)
_EMPTY_REMARK = re.compile(rf"[(\[][\W\d]*(?:papers?)?[)\]]|[ ,-]{MODERN_YEAR}$", re.I)  # "(12 papers)", "(2024)"
_DATE_HEADING = re.compile(r"(?:papers? (?:in |from |of )?)?(?P<date>.*?)(?: papers| venues| publications)?", re.I)
_YEAR_IN_HISTORY = re.compile(r"1[0-8]\d\d|19[0-4]\d")  # "1914" is more often the papers' subject than their date.
_MOST_WORDS_IN_TAG = 12
_LONGEST_HEADING = 300
_MOST_HEADINGS = 20
# These serve as headings below the six levels and that of a fold: a bold line, and a bullet above bullets.
_BOLD_LEVEL, _BULLET_LEVEL = 8, 9


class Heading(NamedTuple):
    name: str
    level: int
    last: int  # The index of the last line that it can reach.
    is_title: bool = False  # It names the whole document.

    @property
    def is_marked(self) -> bool:
        """Whether the markup makes it a heading, and not only its looks."""
        return self.level < _BOLD_LEVEL


Section = tuple[Heading, ...]  # The outermost first.


def sections_of(cuts: Sequence[Cut], is_taken: Sequence[bool]) -> list[Section]:
    """Return the headings above each line. The lines of papers are none."""
    title = _document_title(cuts)
    title = None if any(is_taken[: title or 0]) else title
    sections: list[Section] = []
    above: Section = ()
    for index, cut in enumerate(cuts):
        if any(heading.last < index for heading in above):
            above = tuple(heading for heading in above if heading.last >= index)
        level = 0 if is_taken[index] else _level(cut, index)
        if level:
            # A table of contents has no subsections, whatever the levels of the headings say.
            kept = (one for one in above if one.level < level or level == _BULLET_LEVEL)
            above = tuple(one for one in kept if not names_contents(one.name))
        sections.append(above)
        if level:
            last = next((block.last for block in cut.line.block.lineage()[1:] if block.last > index), len(cuts))
            above = (*above[-_MOST_HEADINGS:], Heading(_name(cut.line), level, last, index == title))
    return sections


def _level(cut: Cut, index: int) -> int:
    line, around = cut.line, cut.line.block.parent
    if line.level:
        return line.level
    if cut.urls or not cut.pieces or line.text.endswith(".") or len(line.text) > 100 or not around:
        return 0
    if around.tag == "li":
        return _BULLET_LEVEL if around.first == index and around.children else 0
    is_bold = any(mark.style == "bold" and mark.end - mark.start >= len(line.text) - 3 for mark in line.marks)
    is_alone = line.block.first == line.block.last or index == line.block.first
    return _BOLD_LEVEL if is_alone and (is_bold or re.fullmatch(MODERN_YEAR, line.text)) else 0


def _name(line: Line) -> str:
    """Return a heading's words, without emoji, numbering and links such as "back to top"."""
    text = line.text[:_LONGEST_HEADING]
    for mark in reversed(line.marks):
        rest = text[: mark.start] + text[mark.end :]
        is_aside = mark.url.startswith("#") or (mark.url and text[mark.start - 1 : mark.start + 1].count("["))
        if is_aside and re.search(r"[^\W\d]", rest):
            text = rest
    return _NUMBERING.sub("", " ".join(EMOJI.sub(" ", text).split())).strip(" :：#¶")


def _document_title(cuts: Sequence[Cut]) -> int | None:
    """Find the heading that names the whole list. It is the first, unless that is one section among its like."""
    headings = [(index, cut.line) for index, cut in enumerate(cuts) if 0 < cut.line.level < 7]
    if not headings:
        return None
    (index, first), *others = headings
    peers = [line for _, line in others if line.level <= first.level]
    if any("centred" in block.classes or block.tag == "header" for block in first.block.lineage()):
        return index
    if first.level > 1:
        return index if re.search(r"(?i)\b(?:papers|list)\b", first.text) and others and not peers else None
    return None if peers and peers[0] is others[0][1] and _tag_of(_name(peers[0])) else index


def strictest(section: Section) -> Heading:
    """Return the heading that asks the most of an item."""
    headings = (heading for heading in section if not heading.is_title)
    return max(headings, key=lambda heading: contents_under(heading.name), default=Heading("", 0, 0))


def names_contents(heading: str) -> bool:
    """The heading may say it in two languages."""
    parts = re.findall(r"[a-zà-ÿ]+(?: [a-zà-ÿ]+)*|[^\W\da-zà-ÿ]+", heading.lower())
    return bool(parts) and all(map(_CONTENTS.fullmatch, parts))


def occasion_in(name: str, lines: Sequence[Line]) -> list[Slot]:
    """The page of a meeting gives its year once for all papers: in its `name`, or in the short lines above them."""
    short = [line for line in lines if len(line.text) < 100]
    if not any(
        map(_OCCASION.search, [name, *(line.text for line in short if not any(mark.url for mark in line.marks))])
    ):
        return []
    unlinked = [line for line in short if not any(mark.url for mark in line.marks)]  # A menu has other years too.
    for tier in (
        [line for line in unlinked if line.level],
        unlinked,
        [one for one in short if _OCCASION.search(one.text)],
    ):
        texts = [name, *(line.text for line in tier)]
        if years := set(re.findall(rf"(?<![\d.]){MODERN_YEAR}(?!\d)", " ".join(texts))):
            return [Slot("year of page", min(years), is_labelled=False, field="date")] * (len(years) == 1)
    return []


def announces_papers(heading: Heading) -> bool:
    return bool(re.search(rf"(?i)\b{_PAPERS}\b|论文(?:列表)?$", heading.name))


@lru_cache(maxsize=64)
def contents_under(heading: str) -> Contents:
    """Of a heading with several parts, such as "Surveys & Blogs", the one that is most like papers counts."""
    if names_contents(heading):
        return Contents.OTHER_THINGS
    without_remark = heading.lower().partition("(")[0]
    parts = (" ".join(re.findall(r"[^\W\d]+", part)) for part in re.split(r"[/&,]| and ", without_remark))
    telling = (
        part for part in parts if part not in ("", "conferences", "presentations", "posters")
    )  # These go with either.
    return min(map(_contents_of_part, telling), default=Contents.PAPERS)


def _contents_of_part(words: str) -> Contents:
    if _NO_PAPERS.fullmatch(words):
        return Contents.NO_PAPERS
    if _ONLY_OTHER_THINGS.fullmatch(words):
        return Contents.OTHER_THINGS
    return Contents.EITHER if _ENDS_IN_OTHER_THINGS.search(words) else Contents.PAPERS


@lru_cache(maxsize=64)
def slots_of(section: Section) -> list[Slot]:
    tags = [tag for heading in section if not heading.is_title and (tag := _tag_of(heading.name))]
    slots = [Slot("sections", "; ".join(tags), value=tags, is_labelled=False, field="tags")]
    return slots + [slot for heading in reversed(section) for slot in _facts_of(heading.name)]


def _tag_of(heading: str) -> str:
    """Return the subject that a heading names, which a year, a conference and "Other papers" do not."""
    tag = " ".join(_EMPTY_REMARK.sub("", heading).split()).strip(" .:-–—|")
    words = re.findall(r"\w+", tag)
    is_subject = (
        not all(map(_NO_SUBJECT.fullmatch, words))
        and len(words) <= _MOST_WORDS_IN_TAG
        and words[0].lower() != "awesome"  # This names a list.
        and not any(_facts_of(heading))
        and look_of(tag) not in (Look.PROSE, Look.EMAIL, Look.LINK)
        and contents_under(tag) < Contents.OTHER_THINGS
    )
    return tag if is_subject or _YEAR_IN_HISTORY.fullmatch(tag) else ""


def _facts_of(heading: str) -> Iterator[Slot]:
    dated = _DATE_HEADING.fullmatch(heading.partition(" (")[0])
    venue = possible_venue(re.sub(r"(?i)\W*\b(?:accepted )?papers\b\W*", " ", heading).strip())
    if dated and DATE.fullmatch(dated["date"]) and not _YEAR_IN_HISTORY.fullmatch(heading):
        yield Slot("date of section", dated["date"], is_labelled=False, field="date")
    elif venue and (venue.is_well_known or (venue.date and venue.name and venue.is_journal)):
        yield Slot("venue of section", f"{venue.name} {venue.date}".strip(), is_labelled=False, field="venue")
