"""Find the names in a text that lists several."""

import re

from site_builder.biblio.names import (
    AND,
    AND_OTHERS,
    DEGREE,
    INITIALS,
    INITIALS_LAST,
    LEGAL_FORM,
    PARTICLES,
    SUFFIX,
    is_east_asian,
    is_organisation,
)
from site_builder.text.patterns import any_of

# They hold affiliations and Scopus ids, unless they stand within a name: "Ben (Benny) Sample".
_IN_BRACKETS = re.compile(r"(?P<nickname> \([A-Z][a-z]+\)(?= [A-Z][\w'’-]+(?:[,;]| and | & |$)))| ?\([^()]*\)")
_DEEPEST_BRACKETS = 3
_PUBMED_START = re.compile(r"[^,;.]+ [A-Z]{1,4}[,;]")  # "Example AB,"
_CLOSED_LIST = re.compile(r" (?![JS]n?r|Inc|Ltd|Corp|Co\.)[^\W\d]+[a-z]\.$")
_SEMICOLON = re.compile("[;|；]")
_COMMA = re.compile("[,，、]")
_AND = re.compile(rf",? {AND} ")
_AND_AFTER_SEMICOLON = re.compile(rf"(?:^| ){AND} ")
_WHOLE_NAME = re.compile(r"(?:[\w.'’-]{1,30} ){1,4}[\w'’-]{2,30}")
_INITIAL_WITHIN = re.compile(r"\b[A-Z]\.? ")
_LEGAL_FORM = re.compile(rf"{LEGAL_FORM}\b.*")
_WORDS_BEFORE_A_CAPITAL = (*PARTICLES, *map(str.title, PARTICLES), "Mc", "Mac", "Fitz", "Lo", r"St\.", "d", "l")
_PREFIX = re.compile(rf"\b{any_of(*sorted(_WORDS_BEFORE_A_CAPITAL))}$")  # DeExample, McSample
_NEVER_LAST = re.compile(r"\bMc$")
_LONGEST_PREFIX = max(map(len, _WORDS_BEFORE_A_CAPITAL)) + 1


def split_authors(text: str) -> list[str]:
    """Return the names in one string, however they are separated."""
    text = AND_OTHERS.sub("", " ".join(text.split()))
    for _ in range(_DEEPEST_BRACKETS):
        text = _IN_BRACKETS.sub(r"\g<nickname>", text)
    if _PUBMED_START.match(text) or _CLOSED_LIST.search(text):
        text = text.removesuffix(".")  # It closes the list, and is no initial's.
    if _SEMICOLON.search(text):
        return _split_at_semicolons(text)
    groups = _AND.split(text)
    if len(groups) > 1 and all(group.count(",") == 1 for group in groups):  # "Example, Ada and Sample, Bo"
        return groups
    if len(groups) > 1 and (surnames := _only_surnames(groups)):
        return surnames
    return [name for group in groups for name in _split_at_commas(group)]


def _only_surnames(groups: list[str]) -> list[str]:
    """In "Lee, Kim & Park" the last name stands alone, so the words before it are no family and given name."""
    parts = [part.strip() for group in groups for part in group.split(",")]
    are_surnames = all(part and _is_family_name(part) and not _is_rest_of_name(part) for part in parts)
    return parts if are_surnames and "," not in groups[-1] and not is_organisation(parts[-1]) else []


def _is_rest_of_name(part: str) -> bool:
    return any(pattern.fullmatch(part) for pattern in (INITIALS, SUFFIX, DEGREE, _LEGAL_FORM))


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
    """Split at "and", but not within a name like "Shell Study and Research Team"."""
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
    """Whether it is one word after any particles, as "van der Example" is."""
    return all(word.lower() in PARTICLES for word in text.split()[:-1])


def is_many_names(member: str) -> bool:
    """Whether a member of a list is itself a list, and not "Example, Ada, Jr." or "Salt, Sand and Sea Ltd"."""
    if "," not in member and ";" not in member and not _AND.search(member):
        return False
    parts = [part.strip() for part in member.split(",")]
    if len(parts) > 1 and all(map(INITIALS_LAST.fullmatch, parts)):  # "Example A., Sample B."
        return True
    if _are_whole_names([part.strip() for group in _AND.split(member) for part in group.split(",")]):
        return True
    return " and " not in member and not member.endswith(",") and (len(parts) > 3 or ";" in member)


def _are_whole_names(parts: list[str]) -> bool:
    """Two may be one name, as "García Example, Ada Maria" is, unless the first has an initial before its last word."""
    if len(parts) < 2 or not all(_WHOLE_NAME.fullmatch(part) and not _is_family_name(part) for part in parts):
        return False
    is_list = len(parts) > 2 or bool(_INITIAL_WITHIN.search(parts[0]))
    return is_list and not any(is_organisation(part) or not part[0].isupper() for part in parts)


def split_glued(text: str) -> list[str] | str:
    """Split "Ada ExampleBo McSample", as SpringerLink writes it. A text that has separators is left as it is."""
    if ";" in text or ", " in re.sub(r", (?:Jr|Sr|I+|MD|Ph\.?D)", "", text):
        return text
    names: list[list[str]] = []  # Each name is a list of pieces.
    is_open = False  # Whether the last name so far is too short to be a whole one.
    pieces = _pieces(text)
    for number, piece in enumerate(pieces, 1):
        before = names[-1][-1][-_LONGEST_PREFIX:] if names else ""
        is_one_word = " " not in piece.strip()
        ends_last_name = is_one_word and (number == len(pieces) or _PREFIX.search(before))
        if names and (is_open or ends_last_name or _NEVER_LAST.search(before)):
            names[-1].append(piece)
            is_open = is_open and is_one_word
        else:
            names.append([piece])
            is_open = is_one_word
    return ["".join(name) for name in names]


def _pieces(text: str) -> list[str]:
    """Cut before each capital that may start a name within a word."""
    starts = [0]
    for index in range(1, len(text)):
        if text[index].isupper():
            before, after = text[index - 1], text[index + 1 : index + 2]
            if before.islower() or ((before == "." or before.isupper()) and after.islower()):
                starts.append(index)
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True) if start < end]
