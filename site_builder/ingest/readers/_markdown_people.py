"""Telling a list of authors from a title, a venue or an institution."""

import re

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


def are_authors(text: str) -> bool:
    if re.search(INSTITUTION, text):
        return False
    if " and " in text and all(map(_FAMILY_THEN_GIVEN.fullmatch, _AND_OTHERS.sub("", text).split(" and "))):
        return True
    text = _FAMILY_THEN_INITIALS.sub(r"\2 \1", text).replace("  ", " ")
    names = [name for name in _BETWEEN_NAMES.split(_AND_OTHERS.sub("", text)) if name]
    if len(names) > 1:
        return all(map(_is_person, names))
    # One name alone looks like a title, unless it has "et al" or an initial.
    is_cited = " et al" in text or bool(re.match(r"[A-Z]\. ?[A-Z]", text))
    return is_cited and all(_is_person(name) or name.istitle() for name in names)


def may_be_sole_author(text: str) -> bool:
    """Too weak a sign by itself: the text must also stand where a list has its authors."""
    return _is_person(text) and text.count(" ") < 3 and not _COMMON_NOUN.search(text) and are_authors(f"{text} et al")


def _is_person(name: str) -> bool:
    return bool(_PERSON.fullmatch(name.strip(" .")))
