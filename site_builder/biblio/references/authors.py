"""Read the names with which a reference opens."""

import re
from typing import NamedTuple

from site_builder.biblio import name_lists, names
from site_builder.biblio.names import CAPITAL, SMALL_WORD
from site_builder.biblio.references.abbreviations import ABBREVIATIONS
from site_builder.text.patterns import any_of

_WORD = rf"(?:[a-z]{{1,2}}['’-])?{CAPITAL}(?:['’-]?[^\W\d_])++"  # Example, O'Test, al-Sample
_FAMILY = (
    rf"(?:{SMALL_WORD} ){{0,2}}{_WORD}(?: (?:{SMALL_WORD} ){{0,2}}{_WORD}(?<![A-Z])){{0,2}}"  # van der Example Sample
)
_INITIALS = rf"{CAPITAL}(?:\.?-[^\W\d]|\. ?{CAPITAL}(?=[.-])|{CAPITAL}){{0,4}}\."  # A. B., J.-P., AB.
_BARE_INITIALS = rf"{CAPITAL}(?:-?{CAPITAL}){{0,3}}\b"  # AB, J-P
_GIVEN = any_of(
    rf"{_WORD}(?: {_WORD})?(?: {_INITIALS}|(?: {CAPITAL})+(?=,| and))?",  # Ada B.
    # A. Bea, unless that opens the title
    rf"{_INITIALS} {_WORD}(?=\. [\d\"“]|, (?:and )?{_WORD} {CAPITAL}|, {names.ET_AL})",
)
_SUFFIX = rf"(?:,? (?P<suffix>{names.SUFFIX.pattern})(?!\w))?"

_ORGANISATION_WORD = any_of(names.BODY, "Bank")  # Outside a reference, "Bank" is as likely a family name.

_EXAMPLE_A_DOT = re.compile(
    rf"(?P<family>{_FAMILY}), (?P<given>{any_of(_INITIALS, _BARE_INITIALS)}(?: {SMALL_WORD}\b(?=[.,]| \())?){_SUFFIX}"
)
_EXAMPLE_AB = re.compile(
    rf"(?P<family>{_FAMILY}) (?P<given>{CAPITAL}\.(?:-?{CAPITAL}\.)+|{CAPITAL}\.(?=,)|{_BARE_INITIALS}){_SUFFIX}"
)
_NO_JOURNAL = rf"(?!J\. {any_of(*ABBREVIATIONS)}\.)"  # J. Chem. Phys.
_A_DOT_EXAMPLE = re.compile(rf"{_NO_JOURNAL}(?P<given>{_INITIALS}) ?(?P<family>{_FAMILY}){_SUFFIX}")
_EXAMPLE_ADA = re.compile(
    rf"(?!{_WORD} (?:{names.SMALL_WORD} )*{_WORD}(?: {_WORD})?, {_WORD} )"  # "Ada Example, Bo Sample" is two people.
    rf"(?P<family>{_FAMILY}), (?P<given>{_GIVEN}(?: {SMALL_WORD}\b(?=[.,]))?){_SUFFIX}"
)
_ADA_EXAMPLE = re.compile(
    rf"(?P<spoken>{_WORD}(?: (?!{names.AND} ){any_of(_WORD, _INITIALS, CAPITAL, SMALL_WORD)}){{0,3}} {_WORD})"
    rf"(?<![A-Z]){_SUFFIX}"
    r"(?<!Press)(?! \([^()]*, \d{4}\))"  # Neither a publisher nor "Wet Stones (Reef Press, 1963)"
)
_ORGANISATION = re.compile(
    rf"(?=[^.,:()]{{0,100}}\b{_ORGANISATION_WORD}(?:[.,;]| \(| (?:of|for|on|and) )|[A-Z]{{3,8}}\.? \()"
    rf"(?P<literal>{CAPITAL}[\w'’-]*+(?: (?:[A-Z\d][\w'’-]*+|of|for|on|the|and)){{0,14}}?)(?=\.| \(|[,;] )"
)

_BETWEEN_NAMES = re.compile(rf"[,;]? (?:(?:…|\.\.\.|\. \. \.) ?(?:& )?|(?P<last>{names.AND}) )|[,;] ")
_AND_OTHERS = re.compile(rf"[,;]? {names.ET_AL}")
_EDITORS = re.compile(r",? \(?(?:[Ee]ds?\b\.?|editors?\b)\)?")
_END = re.compile(r"[.,:] |(?<=[.)]) | (?=\(|\d{4}[a-z]?[.,])|\.?$")
_VANCOUVER_YEAR = re.compile(r"\b\d{4}[\w -]{0,12};\d|; \d{4}\.")  # "2006;444", "Reef Press; 2002."
_MORE_NAMES_THEN_YEAR = re.compile(r"[^()]*, [A-Z. -]+\. (?=\(\d{4}[a-z]?\)\. \w)")

Person = str | dict[str, str]


class _Style(NamedTuple):
    first: re.Pattern[str]
    others: tuple[re.Pattern[str], ...]
    has_initials: bool = True


_VANCOUVER = _Style(_EXAMPLE_AB, (_EXAMPLE_AB,))
_STYLES = (
    _Style(_EXAMPLE_A_DOT, (_EXAMPLE_A_DOT,)),  # APA, Harvard, Nature
    _VANCOUVER,
    _Style(_A_DOT_EXAMPLE, (_A_DOT_EXAMPLE,)),  # IEEE
    _Style(_ORGANISATION, (), has_initials=False),
    _Style(_EXAMPLE_ADA, (_ADA_EXAMPLE, _A_DOT_EXAMPLE, _EXAMPLE_ADA), has_initials=False),  # Chicago, MLA
    _Style(_EXAMPLE_A_DOT, (_A_DOT_EXAMPLE, _ADA_EXAMPLE)),  # The same, for an author known by initials
    _Style(_ADA_EXAMPLE, (_ADA_EXAMPLE, _A_DOT_EXAMPLE), has_initials=False),  # Chicago's notes, ACM, ACL
)


class Byline(NamedTuple):
    names: list[Person]
    role: str  # "authors" or "editors"
    rest: str  # This is the text after the names.
    has_initials: bool
    is_unmistakable: bool  # "Example, A." is, but "Explainable AI" and "Wet Stones" may be titles.

    @property
    def is_organisation(self) -> bool:
        return isinstance(self.names[0], dict) and "literal" in self.names[0]


def byline_of(text: str) -> Byline | None:
    """Read the opening names in the style that explains the most of the text."""
    if _VANCOUVER_YEAR.search(text) and (byline := _byline(text, _VANCOUVER)):
        return byline  # Or "Example A. Wet Stones" would be one name.
    bylines = filter(None, (_byline(text, style) for style in _STYLES))
    best = min(bylines, key=lambda byline: len(byline.rest), default=None)
    if best and best.is_unmistakable and (more := _MORE_NAMES_THEN_YEAR.match(best.rest)):
        rest = best.rest[more.end() :]
        return best._replace(names=list(name_lists.split_authors(text.removesuffix(rest))), rest=rest)
    return best


def _byline(text: str, style: _Style) -> Byline | None:
    found = _names(text, style)
    if not found:
        return None
    position = found[-1].end()
    if others := _AND_OTHERS.match(text, position):
        position = others.end()
    if editors := _EDITORS.match(text, position):
        position = editors.end()
    end = _END.match(text, position)
    if not end:
        return None
    has_sure_initials = style.has_initials and (len(found) > 1 or style is not _VANCOUVER)
    role = "editors" if editors else "authors"
    is_unmistakable = bool(has_sure_initials or others or editors)
    people = list(map(_person, found))
    if others:
        people.append("et al.")
    return Byline(people, role, text[end.end() :], style.has_initials, is_unmistakable)


def _names(text: str, style: _Style) -> list[re.Match[str]]:
    found: list[re.Match[str]] = []
    name, was_last = style.first.match(text), False
    while name:
        found.append(name)
        between = _BETWEEN_NAMES.match(text, name.end())
        if not between or (was_last and not between["last"]):  # A comma after "and Bo Sample" leads to the title.
            break
        was_last = bool(between["last"])
        may_be_group = was_last or between[0] == "; " or style is _VANCOUVER
        patterns = (*style.others, _ORGANISATION) if may_be_group else style.others
        name = _whole_name(text, between.end(), patterns)
    return found


def _whole_name(text: str, start: int, patterns: tuple[re.Pattern[str], ...]) -> re.Match[str] | None:
    """Match a name only where it ends as names do, so that "Sorting Pebbles by Weight" gives none."""
    for pattern in patterns:
        name = pattern.match(text, start)
        if name and any(after.match(text, name.end()) for after in (_BETWEEN_NAMES, _AND_OTHERS, _END)):
            return name
    return None


def _person(name: re.Match[str]) -> Person:
    parts = name.groupdict("")
    return name[0] if "spoken" in parts else parts
