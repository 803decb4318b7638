"""Finding the authors of an item in a Markdown list, and telling them from a title, a venue or an institution."""

import re
from collections.abc import Iterator

from site_builder.ingest.readers._bibliography.numbering import MONTH, YEAR
from site_builder.ingest.readers.base import any_of

INSTITUTION = r"\b(?:University|Institute|College|Labs?|Laboratory|Inc)\b"
_PARTICLE = any_of("van|von|de|der|den|del|di|da|dos|du|la|le|ten|ter|el|al|bin")
_NAME = rf"(?:[A-ZÀ-ÞĀ-Ž][\w.'’-]*|{_PARTICLE})"
_PERSON = re.compile(rf"{_NAME}(?: {_NAME}){{1,4}}[*†‡]*")  # Di van Test*
_FAMILY_THEN_INITIALS = re.compile(
    r"\b([\w-]{1,40}), ((?:[A-Z]\.?[ -]?){1,3})(?=,|;|$| &| and| et al)"
)  # Example, A. B.
_FAMILY_THEN_GIVEN = re.compile(rf"{_NAME}(?: {_NAME})?, {_NAME}(?: {_NAME}){{0,2}}")  # Example, Ada B
_BETWEEN_NAMES = re.compile(r",? (?:and|&) |[,;] ")
_AND_OTHERS = re.compile(r",? (?:et\.? al|and others)\.?$")
_COMMON_NOUN = re.compile(  # "Image Classification" and "Best Paper" have the shape of a name.
    any_of(
        r"\w{4}(?:ion|ing|ment|ics|ity|ogy|ive|ical|sis|ence|ance)s?\b",
        r"\b(?:Paper|Page|Award|Code|Data|Model|Network|System|Report|Survey|Research|Team|Soon|Read|Track)s?\b",
        r"\b[A-Z]{2}",
    )
)
_AROUND_AUTHORS = re.compile(
    any_of(
        r"[\n\[\]()|]| [-–—] ",
        r"(?<=[a-z]{2})(?<! al)(?<! et)\.(?: |$)",  # A full stop, but not that of an initial or "et al."
        r"(?<=et al)\.?[,;]? ",
        rf"(?:\b{MONTH}\.? (?:\d\d?, )?)?\b{YEAR}\b",
    )
)
_SURNAME = r"[A-ZÀ-ÞĀ-Ž][a-zß-ÿā-ž]+(?:-[A-Z][a-z]+)?"
_AUTHOR_AND_YEAR = re.compile(rf"(?P<names>{_SURNAME}(?: (?:&|and) {_SURNAME}| et al\.?)?),? \(?{YEAR}[a-z]?\)?")
# Right after the title. Further on it cites another work, and with one word or with "and" it may well be a journal.
_CITATION_IN_BRACKETS = re.compile(rf"\W*\((?P<names>{_SURNAME} & {_SURNAME}),? {YEAR}\)")
NICKNAME = re.compile(rf"(?<=[a-z]) \([A-Z][a-z]+\)(?= {_SURNAME}(?:,| and) )")  # "Adaline (Ada) Example, Bo"
_SEVERAL = 5
_ONE_WORD_VENUES = ("Nature", "Science", "Cell", "Lancet", "Neuron", "Interspeech", "Arxiv", "Preprint", "Survey")


def authors_in(text: str) -> str:
    if names := author_and_year(text.partition("\n")[0]):
        return names
    for part in _AROUND_AUTHORS.split(text):
        part = part.strip(" ,;:–—-").lstrip(". ")
        names = re.sub(r"^(?:[Bb]y|Authors?:) ", "", part)
        if are_authors(names) or (names != part and _is_lone_name(names)):
            return re.sub(r"(?<=[a-z])\.$", "", names)  # An initial keeps its full stop.
    cited = _CITATION_IN_BRACKETS.match(text)
    return cited["names"] if cited and not _COMMON_NOUN.search(cited["names"]) else ""  # "Memory & Cognition"


def author_and_year(text: str) -> str:
    """The names, if the text is a short citation such as "Example 2019" or "Example & Sample (2019)"."""
    found = _AUTHOR_AND_YEAR.fullmatch(text)
    return found["names"] if found and found["names"] not in _ONE_WORD_VENUES else ""


def lone_names(around: str) -> Iterator[str]:
    """Those that follow the title or open a line. One name is too weak a sign without a venue or a date."""
    for line in around.split("\n")[1:]:
        opening = _AROUND_AUTHORS.split(line.strip(" ,–—-"), maxsplit=1)[0].strip(" ,")
        name, _, venue = opening.partition(", ")  # "Ada Example, Reefs, 1950"
        may_be_more_names = re.search(r"[,.]| and ", venue) or venue[:1].islower()
        if _is_lone_name(name) and not may_be_more_names:
            yield name


def are_authors(text: str) -> bool:
    if re.search(INSTITUTION, text):
        return False
    if " and " in text and all(map(_FAMILY_THEN_GIVEN.fullmatch, _AND_OTHERS.sub("", text).split(" and "))):
        return True
    text = _FAMILY_THEN_INITIALS.sub(r"\2 \1", text).replace("  ", " ")
    names = [name for name in _BETWEEN_NAMES.split(_AND_OTHERS.sub("", text)) if name]
    if len(names) > 1:
        odd = [name for name in names if not _is_person(name)]  # Among several, one may be typed in lower case.
        return not odd or (len(odd) == 1 and len(names) >= _SEVERAL and _is_lone_name(odd[0].title()))
    # One name alone looks like a title, unless it has "et al" or an initial.
    is_cited = " et al" in text or bool(re.match(r"[A-Z]\. ?[A-Z]", text))
    return is_cited and all(_is_person(name) or name.istitle() for name in names)


def _is_lone_name(text: str) -> bool:
    return _is_person(text) and text.count(" ") < 3 and not _COMMON_NOUN.search(text) and are_authors(f"{text} et al")


def _is_person(name: str) -> bool:
    return bool(_PERSON.fullmatch(name.strip(" .")))
