"""Authors' names. They are stored as they are read aloud: "Ada van Example"."""

import re
from collections.abc import Iterable

_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|2nd|3rd)\.?")
_INITIALS = re.compile(
    r"(?:[A-ZÀ-Þ]\.[ -]{0,2})+[A-Z]?"  # "A. B.", "J.-P."
    r"|[A-Z](?:-?[A-Z]){0,2}\.?"  # "AB", "J-P"
)
_INITIALS_LAST = re.compile(rf"(?P<family>[^.]{{1,60}}?[^\W\dA-Z_]) (?P<initials>{_INITIALS.pattern})")  # "Example AB"
_AND_OTHERS = re.compile(
    r"""[,;]?[ ]?
        (?: \bet[. ]{1,2}al\b\.?
          | \band[ ]others$ | ^others$                       # BibTeX
          | \(\d+[ ]additional[ ]authors?[ ]not[ ]shown\)    # arXiv
        )""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_BRACKETS = re.compile(r" ?\([^()]*\)")  # Affiliations and Scopus ids.
_DEEPEST_BRACKETS = 3
_PUBMED_START = re.compile(r"[^,;.]+ [A-Z]{1,3}[,;]")  # "Example AB,"
_SEMICOLON = re.compile("[;|；]")
_COMMA = re.compile("[,，、]")
_AND = re.compile(r",? (?:and|&) ")
_AND_AFTER_SEMICOLON = re.compile(r"(?:^| )(?:and|&) ")
_FIRST_EAST_ASIAN_CHARACTER = "\u2e80"
_PARTICLES = frozenset(("van von de der den del della di da dos du la le ten ter bin ibn al").split())


def split_authors(text: str) -> list[str]:
    """The names in one string, however they are separated."""
    text = _AND_OTHERS.sub("", " ".join(text.split()))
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
        for part in map(str.strip, _AND_AFTER_SEMICOLON.split(between_semicolons)):
            before_comma, _, _ = part.partition(",")
            if _INITIALS_LAST.fullmatch(before_comma):  # "Example AB, Sample C; The Study Group"
                names += part.split(", ")
            else:
                names.append(part)
    return names


def _split_at_commas(text: str) -> list[str]:
    """A comma may stand between two names, or within one: "Example, Ada"."""
    parts: list[str] = []
    for part in filter(None, map(str.strip, _COMMA.split(text))):
        if parts and (_SUFFIX.fullmatch(part) or (_INITIALS.fullmatch(part) and "," not in parts[-1])):
            parts[-1] += f", {part}"  # "Jr." or "A. B." is the rest of the name before it.
        else:
            parts.append(part)
    is_east_asian = text[:1] >= _FIRST_EAST_ASIAN_CHARACTER  # Such a name is one word, and has no comma.
    if is_east_asian or len(parts) % 2 == 1 or any("," in part for part in parts):
        return parts
    families, givens = parts[::2], parts[1::2]
    is_one_name = len(givens) == 1 and " " not in givens[0]  # "García Example, Ada"
    if is_one_name or all(map(_is_family_name, families)):
        return [f"{family}, {given}" for family, given in zip(families, givens, strict=True)]
    return parts


def _is_family_name(text: str) -> bool:
    """One word, after any particles: "van der Example"."""
    return all(word.lower() in _PARTICLES for word in text.split()[:-1])


def tidy_authors(names: Iterable[str]) -> tuple[str, ...]:
    """Each with the given name first, and without footnote marks or "et al."."""
    stripped = (_AND_OTHERS.sub("", name).strip(" ,;*†‡") for name in names)
    kept = [name for name in stripped if any(map(str.isalpha, name))]
    # One "Malcolm X" is just a name. Where most end in capitals, those are initials.
    initials_last = [None if "," in name else _INITIALS_LAST.fullmatch(name) for name in kept]
    if initials_last.count(None) < len(kept) / 2:
        for at, found in enumerate(initials_last):
            if found:
                kept[at] = f"{found['family']}, {found['initials']}"
    return tuple(map(_given_first, kept))


def _given_first(name: str) -> str:
    """`Example, Jr., Ada` gives `Ada Example Jr.`. What has more commas is no person, and stays as it is."""
    if "," not in name:
        return name
    family, *rest = filter(None, map(str.strip, name.split(",")))
    suffixes = [part for part in rest if _SUFFIX.fullmatch(part)]
    given = [part for part in rest if part not in suffixes]
    return name if len(given) > 1 else " ".join([*given, family, *suffixes])


def given_and_family(name: str) -> tuple[str, str]:
    """The two halves of a name; joined by a space they give the name back."""
    words = name.split()
    if "," in name or len(words) < 2:
        return "", name
    family_start = len(words) - 1
    if _SUFFIX.fullmatch(words[-1]):
        family_start -= 1
    elif _INITIALS.fullmatch(words[-1]):
        return "", name
    while family_start > 1 and words[family_start - 1].lower() in _PARTICLES:
        family_start -= 1
    return " ".join(words[:family_start]), " ".join(words[family_start:])
