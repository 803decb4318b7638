"""Read a feed item's description, in which publishers put a citation before, after or instead of the abstract."""

import html
import re
from typing import NamedTuple

from site_builder.biblio.references.pubmed import is_only_pubmed_source, pubmed_source
from site_builder.text.patterns import any_of

_ATTRIBUTES = r"(?:\s[^<>]{0,2000})?/?"
_BLOCK_TAG = re.compile(rf"</?(?:p|br|div|ul|ol|li|section|h\d){_ATTRIBUTES}>", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</?(?:a|span|i|b|em|strong|img|cite|small|font){_ATTRIBUTES}>", re.IGNORECASE)
_HTML_START = re.compile(r"\s*<(?:p|div|a|span|img)\b")
_LONGEST_CITATION = 600  # Only a line of authors is longer.

_VENUE = r"(?P<venue>[^\d\s].{0,200}?)"
_PAGES = r"(?P<pages>\w+(?:[-–]\w+)?)"
_MONTH = r"(?:\d{1,2}[ ])?[^\W\d][^\d,]{1,24}(?:[ ]\d\d?,)?[ ]\d{4}"
_ISSUE = rf"""Volume[ ](?P<volume>[\w–-]+) (?:,[ ]Issues?[ ](?P<issue>[\w/–-]+))?
              (?:,[ ](?:Part|Supplement)\b[ \w]{{0,9}})? (?:,[ ]{_MONTH}(?=,))?
              (?:,[ ]Pages?[ ]{_PAGES})? (?:,[ ]{_MONTH})?"""
_NO_ISSUE_YET = any_of("Early[ ]?View", "Ahead[ ]of[ ]Print", "Accepted[ ]Article")
# Each matches a whole paragraph that is not of the abstract. Its groups are named after fields.
_CITATIONS = [
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        # ScienceDirect
        r"Publication[ ]date: [ ]? (?:Available[ ]online[ ])? (?P<date>.{0,40})",
        rf"Source: [ ]? {_VENUE} (?:,[ ]{_ISSUE})?",
        # Nature
        rf"{_VENUE},[ ]Published[ ]online:[ ](?P<date>[^;]+); [ |]* (?:doi:(?P<doi>\S+))?",
        # Wiley, SAGE, Taylor & Francis
        rf"(?:{_VENUE},[ ])? (?:{_ISSUE}|{_NO_ISSUE_YET}) [ ]?\.?",
        # PubMed
        r"PMID: [ ]? (?P<pmid>\d+) (?:[ ]\|.*)?",
        # The American Physical Society
        r"\[[^\]]+\][ ]Published[ ].{0,40}",
        r"(?:DOI|doi): [ ]? (?P<doi>\S+)",
        r"(?i:no[ ]abstract(?:[ ]available)?\.?) | \W*",
    )
]
_SHORT_CITATION = re.compile(  # "Pebble Letters, vol. 7, no. 2, pp. 10-19", under a line of authors.
    rf"{_VENUE},[ ]vol\.[ ](?P<volume>[\w-]+) (?:,[ ](?:no\.|issue)[ ](?P<issue>[\w-]+))? (?:,[ ]pp?\.[ ]{_PAGES})?",
    re.VERBOSE,
)
_AUTHORS = re.compile(r"(?:Author\(s\):|Authors?:|by(?= [A-Z])) ?(?P<authors>.*)")
_COPYRIGHT = re.compile(r"(?:Copyright )?©.{0,400}")
_RUN_TOGETHER = re.compile(r"(?=Source:|Author\(s\):)")  # ScienceDirect's lines, where a relay took their tags out.
_HEADING = re.compile(r"(?:no )?abstract:?", re.IGNORECASE)


class Description(NamedTuple):
    facts: dict[str, str]
    abstract: str
    is_headed: bool  # Whether the abstract stood under a heading, and so is known to be one.


def without_tags(text: str) -> str:
    """Remove the tags of a text that starts as HTML. The `$a<b$` of an arXiv abstract stays."""
    return " ".join(_paragraphs(text)) if _HTML_START.match(text) else text


def _paragraphs(text: str) -> list[str]:
    text = re.sub(r'<a href="([^"<>]*)">this \w+ URL</a>', r"\1", text)
    parts = (html.unescape(_INLINE_TAG.sub("", part)) for part in _BLOCK_TAG.split(text))
    return [" ".join(part.split()) for part in parts if part.strip()]


def parse(text: str, known_lines: set[str]) -> Description:
    """`known_lines` are those that the item gives elsewhere, such as its title and its journal."""
    first_line, _, rest = text.partition("\n")
    if _HEADING.fullmatch(first_line.strip()):  # Wiley writes plain text under a heading.
        return Description({}, rest, is_headed=True)
    if text.startswith("Publication date:"):
        text = _RUN_TOGETHER.sub("<br>", text)
    is_html = _HTML_START.match(text) or _BLOCK_TAG.search(text)
    facts: dict[str, str] = {}
    kept: list[str] = []
    is_headed = False
    for paragraph in _paragraphs(text) if is_html else [" ".join(text.split())]:
        if not is_headed and _HEADING.fullmatch(paragraph):
            kept, is_headed = [], True  # What came before was a citation or a picture's caption.
        elif len(paragraph) <= _LONGEST_CITATION and is_only_pubmed_source(paragraph):
            source = pubmed_source(paragraph)
            source.pop("venue", None)  # It is abbreviated here, and the item has it in full.
            facts = source | facts
        elif found := _citation(paragraph) or (not kept and _AUTHORS.fullmatch(paragraph)):
            facts = _groups(found) | facts
        elif len(kept) <= 1 and (found := _SHORT_CITATION.fullmatch(paragraph[:_LONGEST_CITATION])):
            facts = _groups(found) | facts
            if kept and may_be_names(kept[0]):
                facts.setdefault("authors", kept.pop())
        elif paragraph not in known_lines and not (kept and _COPYRIGHT.fullmatch(paragraph)):
            kept.append(paragraph)
    return Description(facts, " ".join(kept), is_headed)


def _citation(paragraph: str) -> re.Match[str] | None:
    if len(paragraph) > _LONGEST_CITATION:
        return None
    return next(filter(None, (pattern.fullmatch(paragraph) for pattern in _CITATIONS)), None)


def _groups(found: re.Match[str]) -> dict[str, str]:
    return {name: text for name, text in found.groupdict().items() if text}


def may_be_names(text: str) -> bool:
    words = text.split()
    return sum(word.islower() for word in words) <= len(words) / 3
