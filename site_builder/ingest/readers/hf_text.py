"""A text copy of a Hugging Face Daily Papers page. Lines are read by what they are, never by counting."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from site_builder.ingest.readers.base import Reading
from site_builder.text import dates

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
_DATE = re.compile(rf"(?:Published(?: on)? )?({_MONTH})\.? (\d{{1,2}})(?:,? (\d{{4}}))?(?: [\d.,]+k?)*", re.I)
_CREDIT = re.compile(r"(?:[•·*?-] ?)?([\d,]{1,6}) authors?(?: ?[·•] ?(.*))?")
_VOTES = re.compile(r"\[[-+ x▲]?\] ?(?:(\d{1,9}|-)|(\d{1,3}(?:\.\d)?)k)?")
_URL = re.compile(r"<?https?://(?:huggingface\.co/papers|hf\.co/papers|arxiv\.org/abs)/\d\S+")
_BANNER = r"Get trending papers in your email inbox(?: once a day)?!"
_HEADING = re.compile(rf"{_BANNER}|Daily Papers|(?:by ?)?AK and the research community|Subscribe")
_CHROME = re.compile(
    rf"new|by|Hugging Face(?:'s logo)?.{{0,15}}|Models|Datasets"
    r"|Spaces|Posts|Community|Docs|Enterprise|Pricing|Log In|Sign Up"
    r"|Daily|Weekly|Monthly|Daily Weekly Monthly|Trending(?:"
    r" Papers)?|Previous|Next|Company|TOS|Privacy|About|Jobs|Careers"
    rf"|Website|System theme|Papers|Upvote|Submitted by.{{0,60}}|[\d.,]+k?|[-=_*•]+|https?://\S+|{_MONTH}"
)
_GLUED = re.compile(rf"(?<=[.\d])(?=new$|{_BANNER})|(?<=^Subscribe)(?=[^\sa-z]|[a-z]+[A-Z\d:-])")
_AUTHORS_SPEAK = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Tt]his (?:paper|work|study|survey|report))\b")
_OPENS_AS_PROSE = re.compile(r"(?:We|In this|This (?:paper|work|study)|Our) [a-z]+,? [a-z]+ |.*https?://")
_AFTERTHOUGHT = re.compile(r"^(?:\(?\d[.)]|[-•*]) |https?://|github\.com/")
_ALWAYS_ABSTRACT = 320
_SHORT = 80


@dataclass
class _Draft:
    line: int
    fields: dict[str, Any] = field(default_factory=dict)
    abstract_line: int = 0

    @property
    def is_closed(self) -> bool:
        return "date" in self.fields or "yearless" in self.fields

    @property
    def is_bare(self) -> bool:
        return self.fields.keys() <= {"title"}


def recognises(text: str) -> bool:
    lines = [line for _, line in _lines(text[:60_000])]
    short = [line for line in lines if len(line) < _SHORT]
    headings = sum(bool(_HEADING.fullmatch(line)) for line in short)
    signs = sum(bool(_CREDIT.fullmatch(line) or _VOTES.fullmatch(line) or line == "·") for line in short)
    dated = any(_DATE.fullmatch(line) for line in short)
    if headings >= 2 or (signs and (dated or headings or signs > 1)) or (headings and dated):
        return True
    # Only titles and abstracts: they take turns, and the abstracts speak as abstracts do.
    prose = [line for line in lines if not _URL.fullmatch(line) and not _HEADING.fullmatch(line)]
    abstracts = [now for before, now in pairwise(prose) if _is_abstract(now) and _is_title(before)]
    spoken = sum(bool(_AUTHORS_SPEAK.search(line)) and len(line) > 120 for line in abstracts)
    return bool(abstracts) and len(abstracts) >= 0.3 * len(prose) and 2 * spoken >= len(abstracts)


def _is_abstract(line: str) -> bool:
    return len(line) > _ALWAYS_ABSTRACT or line.rstrip("\"”')").endswith((".", "。", "…"))


def _is_title(line: str) -> bool:
    return (
        not _is_abstract(line)
        and not line.startswith(("#", "//", "<", "{", "Dear ", "Hi "))
        and line[-1] not in ",;:{"
        and "\t" not in line
    )


def _lines(text: str) -> list[tuple[int, str]]:
    found = []
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if len(line) < _SHORT:
            line = " ".join(line.split())
        if line.startswith("Subscribe") or line.endswith(("new", "inbox!", "a day!")):
            found += [(number, part) for part in _GLUED.split(line) if part]
        elif line:
            found.append((number, line))
    return _unwrapped(found)


def _is_text(line: str) -> bool:
    patterns = (_DATE, _CREDIT, _VOTES, _URL, _HEADING, _CHROME)
    return len(line) > 200 or not (line == "·" or any(pattern.fullmatch(line) for pattern in patterns))


def _unwrapped(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Join the lines of paragraphs that a mail program or an editor wrapped."""
    if any(len(line) > 200 for _, line in lines) or sum(
        line[0].islower() and len(line) > 40 for _, line in lines
    ) < 0.12 * len(lines):
        return lines
    paragraphs: list[tuple[int, list[str]]] = []
    for index, (number, line) in enumerate(lines):
        before = lines[index - 1]
        if index and before[0] == number - 1 and len(before[1]) > 40 and _is_text(line) and _is_text(before[1]):
            paragraphs[-1][1].append(line)
        else:
            paragraphs.append((number, [line]))
    return [(number, " ".join(parts)) for number, parts in paragraphs]


def read(text: str, reading: Reading) -> None:
    parser = _Parser(reading)
    lines = _lines(text)
    for index, (number, line) in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) else (0, "")
        parser.take(number, line, following)
    cut_line = text.count("\n") + 1 if re.search(r" [a-z]+ ?\Z", text[-40:]) else None
    for draft in parser.finish():
        if draft.abstract_line == cut_line:
            reading.cut_within_entry(draft.line)
        elif "title" in draft.fields:
            reading.add(draft.line, draft.fields)
        else:
            reading.skip(draft.line, "it has no title line")


class _Parser:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.drafts: list[_Draft] = []
        self.open: _Draft | None = None
        self.ahead: dict[str, Any] = {}  # What was printed before the next title.
        self.links_lead: bool | None = None
        self.previous = ""
        self.under_heading = False

    def take(self, number: int, line: str, following: tuple[int, str]) -> None:
        if len(line) > 200 or not self._take_marker(number, line, following):
            self._take_text(number, line, following[1])
        self.previous = line

    def _take_marker(self, number: int, line: str, following: tuple[int, str]) -> bool:
        if _HEADING.fullmatch(line):
            self._drop_menu()
            self.open, self.under_heading = None, True
        elif found := _VOTES.fullmatch(line):
            self._drop_menu()
            self.open, self.under_heading = None, False
            self.ahead["upvotes"] = round(1000 * float(found[2])) if found[2] else found[1]
        elif _URL.fullmatch(line):
            self._take_url(line.strip("<>"))
        elif found := _CREDIT.fullmatch(line):
            self._entry_for("author_count", number).fields["author_count"] = found[1]
            if day := _DATE.fullmatch(found[2] or ""):
                self._take_date(number, day)
        elif (found := _DATE.fullmatch(line.lstrip("·• "))) and dates.month_number(found[1]):
            self._take_date(number, found)
        elif (
            following == (number + 1, "·")
            and self.open
            and not self.open.is_closed
            and not _is_abstract_or_new(line, self.open)
        ):
            self.open.fields["organization"] = line.partition(" ")[2] or line
        else:
            return line == "·" or self.previous == "Submitted by" or bool(_CHROME.fullmatch(line))
        return True

    def _take_url(self, url: str) -> None:
        if self.links_lead is None:
            self.links_lead = self.open is None or (self.open.is_bare and self.previous != self.open.fields["title"])
        if self.open is None or "links" in self.open.fields or (self.links_lead and not self.open.is_bare):
            if not self.open or self.open.fields.get("links") != [url]:
                self.open, self.ahead["links"] = None, [url]
        else:
            self.open.fields["links"] = [url]

    def _take_date(self, number: int, found: re.Match[str]) -> None:
        day = f"{dates.month_number(found[1]) or 0:02}-{int(found[2]):02}"
        if self.open is None and (self.under_heading or not self.drafts):
            if found[3]:
                self.reading.taken = self.reading.taken or f"{found[3]}-{day}"
            self.reading.heading_day = self.reading.heading_day or day
        elif found[3]:
            self._entry_for("date", number).fields["date"] = f"{found[3]}-{day}"
        else:
            self._entry_for("date", number).fields["yearless"] = day

    def _entry_for(self, key: str, number: int) -> _Draft:
        """The entry that a credit or date belongs to. One that is already there means that a title is missing."""
        if self.open is None or self.open.is_closed or key in self.open.fields:
            return self._start(number)
        return self.open

    def _take_text(self, number: int, line: str, following: str) -> None:
        draft = self.open
        long_follows = len(following) > max(2 * len(line), 120) and _is_abstract(following)
        may_be_prose = len(line) > _ALWAYS_ABSTRACT or not long_follows
        is_abstract = may_be_prose and (_is_abstract(line) or len(line) > 200)
        if draft and "title" in draft.fields and "abstract" not in draft.fields:
            is_abstract = is_abstract or (may_be_prose and (len(line) > 150 or bool(_OPENS_AS_PROSE.match(line))))
            if is_abstract and (not draft.is_closed or not _CREDIT.fullmatch(following)):
                draft.fields["abstract"], draft.abstract_line = line, number
                return
        elif draft and not draft.is_closed and "abstract" in draft.fields and may_be_prose:
            # Where blank lines part a title from its abstract, a line right under the abstract is more of it.
            is_attached = number == draft.abstract_line + 1 > draft.line + 2 and "links" not in draft.fields
            if is_attached or (len(line) < _ALWAYS_ABSTRACT and (is_abstract or _AFTERTHOUGHT.search(line))):
                draft.fields["abstract"], draft.abstract_line = f"{draft.fields['abstract']} {line}", number
                return
        self._start(number).fields["abstract" if is_abstract and len(line) > _SHORT else "title"] = line

    def _start(self, number: int) -> _Draft:
        self.open = _Draft(number, self.ahead)
        self.ahead, self.under_heading = {}, False
        self.drafts.append(self.open)
        return self.open

    def _drop_menu(self) -> None:
        """Short lines with nothing under them, before the page's heading or first vote, are the site's menu."""
        while self.drafts and self.drafts[-1].is_bare and self.drafts[-1].fields.get("title", "").count(" ") < 3:
            self.drafts.pop()
        if all(draft.is_bare for draft in self.drafts) and len(self.drafts) < 30:
            self.drafts.clear()

    def finish(self) -> list[_Draft]:
        while len(self.drafts) > 1 and self.drafts[-1].is_bare and " " not in self.drafts[-1].fields.get("title", " "):
            self.drafts.pop()  # The page's footer.
        return self.drafts


def _is_abstract_or_new(line: str, draft: _Draft) -> bool:
    """Whether the line before a `·` is something other than an organisation."""
    return "author_count" in draft.fields or "organization" in draft.fields or len(line) > 150
