"""Read a text copy of a Hugging Face Daily Papers page. Lines are read by what they are, never by counting."""

import re
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from typing import Any

from site_builder.biblio import dates
from site_builder.ingest.formats.base import RawDump, Reader, line_at
from site_builder.ingest.formats.hf_text.lines import (
    ALWAYS_ABSTRACT,
    CREDIT,
    DATE,
    DOT,
    HEADING,
    LONGEST_MARKER,
    MENU,
    SHORT_LINE,
    URL,
    VOTES,
    Line,
    lines_of,
    looks_like_abstract,
    looks_like_title,
)

_AUTHORS_SPEAK = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Tt]his (?:paper|work|study|survey|report))\b")
_OPENS_AS_PROSE = re.compile(r"(?:We|In this|This (?:paper|work|study)|Our) [a-z]+,? [a-z]+ |.*https?://")
_AFTERTHOUGHT = re.compile(r"^(?:\(?\d[.)]|[-•*]) |https?://|github\.com/")  # A list item, or a line with a link.
_ENDS_IN_MID_SENTENCE = re.compile(r" [a-z]+ ?\Z")
_SHORTEST_SURE_ABSTRACT = 120
_LONGEST_USUAL_TITLE = 150
_LONGEST_ORGANIZATION = 150
_ABSTRACTS_SHARE = 0.3  # Of the lines in a copy that has only titles and abstracts.
_MOST_MENU_LINES = 29
_MOST_SPACES_IN_MENU_LINE = 2
_NO_LINE = Line(0, "")


@dataclass
class _Draft:
    """This is an entry whose lines are still coming."""

    line: int
    fields: dict[str, Any] = field(default_factory=dict)
    abstract_line: int = 0  # The last, if it has several.
    day: str = ""  # That of the page on which it stands.

    @property
    def title(self) -> str:
        return str(self.fields.get("title", ""))

    @property
    def is_dated(self) -> bool:
        """The date is the last thing that the page prints for a paper."""
        return "date" in self.fields or "yearless" in self.fields

    @property
    def lacks_abstract(self) -> bool:
        return "title" in self.fields and "abstract" not in self.fields

    @property
    def is_bare(self) -> bool:
        return self.fields.keys() <= {"title"}


def recognises(text: str) -> bool:
    lines = [line.text for line in lines_of(text[:60_000])]
    return _has_marks_of_the_page(lines) or _is_titles_and_abstracts(lines)


def _has_marks_of_the_page(lines: list[str]) -> bool:
    """Whether there are two headings, credits or votes, or one of them and a date."""
    short = [line for line in lines if len(line) < SHORT_LINE]
    headings = [line for line in short if HEADING.fullmatch(line)]
    credits_and_votes = [line for line in short if CREDIT.fullmatch(line) or VOTES.fullmatch(line) or line == DOT]
    needed = 1 if any(map(DATE.fullmatch, short)) else 2
    return len(headings) + len(credits_and_votes) >= needed


def _is_titles_and_abstracts(lines: list[str]) -> bool:
    """Whether titles and abstracts take turns, and most of the abstracts speak as abstracts do."""
    prose = [line for line in lines if not URL.fullmatch(line) and not HEADING.fullmatch(line)]
    abstracts = [line for above, line in pairwise(prose) if looks_like_abstract(line) and looks_like_title(above)]
    if not abstracts or len(abstracts) < _ABSTRACTS_SHARE * len(prose):
        return False
    spoken = [line for line in abstracts if _AUTHORS_SPEAK.search(line) and len(line) > _SHORTEST_SURE_ABSTRACT]
    return len(spoken) >= len(abstracts) / 2


def read(text: str, raw: RawDump) -> None:
    parser = _Parser(raw)
    lines = lines_of(text)
    for line, following in zip_longest(lines, lines[1:], fillvalue=_NO_LINE):
        parser.take(line, following)
    parser.drop_footer()
    cut_line = line_at(text, len(text)) if _ENDS_IN_MID_SENTENCE.search(text[-40:]) else None
    for draft in parser.drafts:
        if draft.abstract_line == cut_line:
            raw.cut_within_entry(draft.line)
        elif draft.title:
            raw.add(draft.line, draft.fields | {"listed_on": draft.day})
        else:
            raw.skip(draft.line, "it has no title line")


class _Parser:
    """The parser gives each line to the draft that it belongs to."""

    def __init__(self, raw: RawDump) -> None:
        self.raw = raw
        self.drafts: list[_Draft] = []
        self.open: _Draft | None = None  # The draft that may take more lines.
        self.ahead: dict[str, Any] = {}  # What was printed before the next title.
        self.links_lead: bool | None = None  # Whether links stand before their papers; the first link decides.
        self.previous = ""
        self.under_heading = False
        self.day = ""  # That of the last heading, since several pages may have been pasted into one file.

    def take(self, line: Line, following: Line) -> None:
        if len(line.text) > LONGEST_MARKER:
            self._take_text(line, following)
        elif HEADING.fullmatch(line.text):
            self._drop_menu()
            self.open, self.under_heading = None, True
        elif votes := VOTES.fullmatch(line.text):
            self._take_votes(votes)
        elif URL.fullmatch(line.text):
            self._take_url(line.text.strip("<>"))
        elif credit := CREDIT.fullmatch(line.text):
            self._take_credit(line, credit)
        elif date := DATE.fullmatch(line.text.lstrip("·• ")):
            self._take_date(line, date)
        elif self.open and _is_organization(line, following, self.open):
            _handle, _, name = line.text.partition(" ")
            self.open.fields["organization"] = name or line.text
        elif not self._is_noise(line.text):
            self._take_text(line, following)
        self.previous = line.text

    def _is_noise(self, text: str) -> bool:
        return text == DOT or self.previous == "Submitted by" or bool(MENU.fullmatch(text))

    def _take_votes(self, votes: re.Match[str]) -> None:
        self._drop_menu()
        self.open, self.under_heading = None, False
        self.ahead["upvotes"] = round(1000 * float(votes["thousands"])) if votes["thousands"] else votes["count"]

    def _take_url(self, url: str) -> None:
        draft = self.open
        if self.links_lead is None:
            self.links_lead = draft is None or (draft.is_bare and self.previous != draft.title)
        if draft and draft.fields.get("links") == [url]:
            return
        if draft and "links" not in draft.fields and (draft.is_bare or not self.links_lead):
            draft.fields["links"] = [url]
        else:
            self.open = None
            self.ahead["links"] = [url]

    def _take_credit(self, line: Line, credit: re.Match[str]) -> None:
        self._draft_for("author_count", line).fields["author_count"] = credit["count"]
        if date := DATE.fullmatch(credit["rest"] or ""):
            self._take_date(line, date)

    def _take_date(self, line: Line, date: re.Match[str]) -> None:
        year, month = date["year"], dates.month_number(date["month"]) or 0
        day = f"{month:02}-{int(date['day']):02}"
        is_of_the_page = self.open is None and (self.under_heading or not self.drafts)
        if is_of_the_page:
            if year:
                self.raw.taken = self.raw.taken or f"{year}-{day}"
            self.raw.heading_day = self.raw.heading_day or day
            self.day = f"{year}-{day}" if year else day
        elif year:
            self._draft_for("date", line).fields["date"] = f"{year}-{day}"
        else:
            self._draft_for("date", line).fields["yearless"] = day

    def _draft_for(self, key: str, line: Line) -> _Draft:
        """Return the draft that a credit or date belongs to.

        If the open one has its own, the next one's title is missing.
        """
        if self.open is None or self.open.is_dated or key in self.open.fields:
            return self._start(line)
        return self.open

    def _take_text(self, line: Line, following: Line) -> None:
        draft = self.open
        if _is_above_its_abstract(line, following):
            self._start(line).fields["title"] = line.text
        elif draft and draft.lacks_abstract and _may_be_abstract(line.text):
            if draft.is_dated and CREDIT.fullmatch(following.text):  # A second credit is another paper's.
                self._start_with(line, is_prose=True)
            else:
                draft.fields["abstract"] = line.text
                draft.abstract_line = line.number
        elif draft and "abstract" in draft.fields and _is_more_of_abstract(line, draft):
            draft.fields["abstract"] += f" {line.text}"
            draft.abstract_line = line.number
        else:
            self._start_with(line, _is_prose(line.text))

    def _start_with(self, line: Line, is_prose: bool) -> None:
        """A draft that starts with an abstract will be reported for its missing title."""
        key = "abstract" if is_prose and len(line.text) > SHORT_LINE else "title"
        self._start(line).fields[key] = line.text

    def _start(self, line: Line) -> _Draft:
        self.open = _Draft(line.number, self.ahead, day=self.day)
        self.ahead, self.under_heading = {}, False
        self.drafts.append(self.open)
        return self.open

    def _drop_menu(self) -> None:
        """Short lines with nothing under them, before the page's heading or first vote, are the site's menu."""
        drafts = self.drafts
        while drafts and drafts[-1].is_bare and drafts[-1].title.count(" ") <= _MOST_SPACES_IN_MENU_LINE:
            drafts.pop()
        if len(drafts) <= _MOST_MENU_LINES and all(draft.is_bare for draft in drafts):
            drafts.clear()

    def drop_footer(self) -> None:
        """Single words at the end, with nothing under them, are the site's footer."""
        drafts = self.drafts
        while len(drafts) > 1 and drafts[-1].is_bare and " " not in drafts[-1].title:
            drafts.pop()


def _is_organization(line: Line, following: Line, draft: _Draft) -> bool:
    """An organisation stands in place of the credit, right above the dot: "some-lab Some Lab"."""
    if following.text != DOT or following.number != line.number + 1 or len(line.text) > _LONGEST_ORGANIZATION:
        return False
    return not draft.is_dated and "author_count" not in draft.fields and "organization" not in draft.fields


def _is_prose(text: str) -> bool:
    return looks_like_abstract(text) or len(text) > LONGEST_MARKER


def _is_above_its_abstract(line: Line, following: Line) -> bool:
    """A line above a far longer abstract is a title, even if it ends in a full stop."""
    is_far_longer = len(following.text) > max(2 * len(line.text), _SHORTEST_SURE_ABSTRACT)
    return len(line.text) <= ALWAYS_ABSTRACT and is_far_longer and looks_like_abstract(following.text)


def _may_be_abstract(text: str) -> bool:
    """Right after a title, less proof is needed."""
    return _is_prose(text) or len(text) > _LONGEST_USUAL_TITLE or bool(_OPENS_AS_PROSE.match(text))


def _is_more_of_abstract(line: Line, draft: _Draft) -> bool:
    if draft.is_dated:
        return False
    # Where blank lines part a title from its abstract, a line right under the abstract is more of it.
    has_blank_lines = draft.abstract_line > draft.line + 1 and "links" not in draft.fields
    if has_blank_lines and line.number == draft.abstract_line + 1:
        return True
    return len(line.text) < ALWAYS_ABSTRACT and (_is_prose(line.text) or bool(_AFTERTHOUGHT.search(line.text)))


READER = Reader("hf-text", recognises, read, order=90, may_be_empty=True)
