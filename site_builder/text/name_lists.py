"""Finding the names in a text that lists several."""

import re

from site_builder.text.names import (
    AND_OTHERS,
    DEGREE,
    INITIALS,
    INITIALS_LAST,
    PARTICLES,
    SUFFIX,
    is_east_asian,
    is_organisation,
)

_IN_BRACKETS = re.compile(r" ?\([^()]*\)")  # Affiliations and Scopus ids.
_DEEPEST_BRACKETS = 3
_PUBMED_START = re.compile(r"[^,;.]+ [A-Z]{1,3}[,;]")  # "Example AB,"
_SEMICOLON = re.compile("[;|；]")
_COMMA = re.compile("[,，、]")
_AND = re.compile(r",? (?:and|&) ")
_AND_AFTER_SEMICOLON = re.compile(r"(?:^| )(?:and|&) ")
_LEGAL_FORM = re.compile(r"(?:Inc|Ltd|LLC|GmbH|Corp)\b.*")


def split_authors(text: str) -> list[str]:
    """The names in one string, however they are separated."""
    text = AND_OTHERS.sub("", " ".join(text.split()))
    for _ in range(_DEEPEST_BRACKETS):
        text = _IN_BRACKETS.sub("", text)
    if _PUBMED_START.match(text):
        text = text.removesuffix(".")  # It closes the list, and is no initial's.
    if _SEMICOLON.search(text):
        return _split_at_semicolons(text)
    groups = _AND.split(text)
    if len(groups) > 1 and all(group.count(",") == 1 for group in groups):  # "Example, Ada and Sample, Bo"
        return groups
    return [name for group in groups for name in _split_at_commas(group)]


def _split_at_semicolons(text: str) -> list[str]:
    names = []
    for between_semicolons in _SEMICOLON.split(text):
        for part in map(str.strip, _split_at_and(between_semicolons)):
            before_comma, _, _ = part.partition(",")
            if INITIALS_LAST.fullmatch(before_comma):  # "Example AB, Sample C; The Study Group"
                names += part.split(", ")
            else:
                names.append(part)
    return names


def _split_at_and(text: str) -> list[str]:
    """But not within "Shell Study and Research Team"."""
    first, *rest = _AND_AFTER_SEMICOLON.split(text)
    is_one_body = len(rest) == 1 and first.strip() and "," not in text and is_organisation(rest[0])
    return [text] if is_one_body and not rest[0].startswith("the ") else [first, *rest]


def _split_at_commas(text: str) -> list[str]:
    """A comma may stand between two names, or within one: "Example, Ada"."""
    parts: list[str] = []
    for part in filter(None, map(str.strip, _COMMA.split(text))):
        if not any(map(str.isalpha, part)) or (parts and DEGREE.fullmatch(part)):  # "Ada Example1,2, PhD"
            continue
        is_initials = INITIALS.fullmatch(part) and parts and "," not in parts[-1]
        if parts and (is_initials or SUFFIX.fullmatch(part) or _LEGAL_FORM.fullmatch(part)):
            parts[-1] += f", {part}"  # "Jr." or "A. B." is the rest of the name before it.
        else:
            parts.append(part)
    if is_east_asian(text):  # Such a name is one word, unless a comma follows its one-letter family name.
        return [", ".join(parts)] if len(parts) == 2 and len(parts[0]) == 1 else parts
    if len(parts) % 2 == 1 or any("," in part for part in parts):
        return parts
    families, givens = parts[::2], parts[1::2]
    is_one_name = len(givens) == 1 and " " not in givens[0]  # "García Example, Ada"
    if all(map(INITIALS_LAST.fullmatch, parts)):
        return parts
    if is_one_name or all(map(_is_family_name, families)):
        return [f"{family}, {given}" for family, given in zip(families, givens, strict=True)]
    return parts


def _is_family_name(text: str) -> bool:
    """One word, after any particles: "van der Example"."""
    return all(word.lower() in PARTICLES for word in text.split()[:-1])


def is_many_names(member: str) -> bool:
    """Whether a member of a list is itself a list, and not "Example, Ada, Jr." or "Salt, Sand and Sea Ltd"."""
    parts = [part.strip() for part in member.split(",")]
    if len(parts) > 1 and all(map(INITIALS_LAST.fullmatch, parts)):  # "Example A., Sample B."
        return True
    return " and " not in member and not member.endswith(",") and (len(parts) > 3 or ";" in member)
