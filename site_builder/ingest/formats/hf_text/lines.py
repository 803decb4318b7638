"""Read the lines in a text copy of a Hugging Face Daily Papers page, and how to tell what each is."""

import re
from typing import NamedTuple

from site_builder.biblio.dates import MONTH
from site_builder.text.patterns import any_of

SHORT_LINE = 80
LONGEST_MARKER = 200  # A longer line is a paper's text, whatever it looks like.
ALWAYS_ABSTRACT = 320  # No title is longer.
DOT = "·"  # Alone on a line, it parts a paper's credit or organisation from its date.

_COUNT = r"[\d.,]+k?"  # 1.2k
_BANNER = r"Get trending papers in your email inbox(?: once a day)?!"

DATE = re.compile(
    r"(?:Published(?: on)? )?"
    rf"(?P<month>{MONTH})\.? (?P<day>\d{{1,2}})(?:,? (?P<year>\d{{4}}))?"  # Mar 3, 2024
    rf"(?: {_COUNT})*",  # Its comments and stars.
    re.I,
)
CREDIT = re.compile(r"(?:[•·*?-] ?)?(?P<count>[\d,]{1,6}) authors?(?: ?[·•] ?(?P<rest>.*))?")  # • 4 authors · Mar 3
VOTES = re.compile(r"\[[-+ x▲]?\] ?(?:(?P<count>\d{1,9}|-)|(?P<thousands>\d{1,3}(?:\.\d)?)k)?")  # [ ] 42, [x] 1.2k
URL = re.compile(r"<?https?://(?:huggingface\.co/papers|hf\.co/papers|arxiv\.org/abs)/\d\S+")
HEADING = re.compile(any_of(_BANNER, "Daily Papers", "(?:by ?)?AK and the research community", "Subscribe"))
MENU = re.compile(
    any_of(
        "Hugging Face(?:'s logo)?.{0,15}",
        "Models|Datasets|Spaces|Posts|Community|Docs|Enterprise|Pricing|Log In|Sign Up",
        "Daily|Weekly|Monthly|Daily Weekly Monthly|Trending(?: Papers)?|Previous|Next",
        "Company|TOS|Privacy|About|Jobs|Careers|Website|System theme|Papers",
        "new|by|Upvote|Submitted by.{0,60}",
        "[-=_*•]+",
        r"https?://\S+",
        _COUNT,
        MONTH,
    )
)
_LOST_LINE_BREAK = re.compile(
    any_of(
        rf"(?<=[.\d])(?=new$|{_BANNER})",  # "…three sizes.new"
        r"(?<=^Subscribe)(?=[^\sa-z]|[a-z]+[A-Z\d:-])",  # "SubscribeA Title", but not "Subscribers"
    )
)
_NARROWEST_WRAP = 40
_WRAPPED_SHARE = 0.12  # So many lines must start in mid-sentence.


class Line(NamedTuple):
    number: int
    text: str


def lines_of(text: str) -> list[Line]:
    """Return the lines as the page had them: none empty, none glued to the next and none wrapped."""
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if len(line) < SHORT_LINE:
            line = " ".join(line.split())
        if line.startswith("Subscribe") or line.endswith(("new", "inbox!", "a day!")):
            lines += [Line(number, part) for part in _LOST_LINE_BREAK.split(line) if part]
        elif line:
            lines.append(Line(number, line))
    return _unwrapped(lines) if _is_wrapped(lines) else lines


def _is_wrapped(lines: list[Line]) -> bool:
    """Whether a mail program or an editor has broken up the paragraphs."""
    if any(len(line.text) > LONGEST_MARKER for line in lines):
        return False
    mid_sentence = [line for line in lines if line.text[0].islower() and len(line.text) > _NARROWEST_WRAP]
    return len(mid_sentence) >= _WRAPPED_SHARE * len(lines)


def _unwrapped(lines: list[Line]) -> list[Line]:
    paragraphs: list[list[Line]] = []
    for line in lines:
        if paragraphs and _continues(paragraphs[-1][-1], line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [Line(parts[0].number, " ".join(part.text for part in parts)) for parts in paragraphs]


def _continues(above: Line, line: Line) -> bool:
    if line.number != above.number + 1 or len(above.text) <= _NARROWEST_WRAP:
        return False
    return not _is_marker(line.text) and not _is_marker(above.text)


def _is_marker(text: str) -> bool:
    """Whether a line is something other than a title or an abstract."""
    return text == DOT or any(pattern.fullmatch(text) for pattern in (DATE, CREDIT, VOTES, URL, HEADING, MENU))


def looks_like_abstract(text: str) -> bool:
    return len(text) > ALWAYS_ABSTRACT or text.rstrip("\"”')").endswith((".", "。", "…"))


def looks_like_title(text: str) -> bool:
    return (
        not looks_like_abstract(text)
        and not text.startswith(("#", "//", "<", "{", "Dear ", "Hi "))
        and not text.endswith((",", ";", ":", "{"))
        and "\t" not in text
    )
