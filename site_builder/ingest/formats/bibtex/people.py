"""Read the names in an `author` or `editor` field: by BibTeX's rules, unless its writer plainly did not follow them."""

import re

from site_builder.biblio import name_lists, names
from site_builder.biblio.tex.bibtex_values import plain_text

Person = str | dict[str, str]  # A text is left for ingest/clean/ to take apart.

_AND = re.compile(r"\\.|[{}]|(?P<separator>(?:^| )(?:and|AND)(?= |$))")
_COMMA = re.compile(r"\\.|[{}]|(?P<separator>,)")
_SPACE = re.compile(r"\\[a-zA-Z]+ |\\.|[{}]|(?P<separator>[ ~])")
_NAMED_PART = re.compile(r"(given|prefix|family|suffix) ?= ?(.*)")  # biblatex: family=Example, given=Ada
_PROTECTED_WORD = re.compile(r"(?:^|[ ~])\{(?!\\[^a-zA-Z]|\\[a-zA-Z]{1,2}\b)")  # {de Tester}, but not {\"O}z
_INITIALS_AND_A_NAME = re.compile(r"(?:[A-Z]\.[ -]?)+ [A-Z][a-z]+")  # Some publishers put a person in braces.
_LEGAL_FORM = re.compile(rf"{names.LEGAL_FORM}\.?")
_NO_PARTICLES = {"of", "for", "the", "on", "in", "at", "für"}


def people(value: str) -> list[Person] | str:
    written = [name.strip(", ") for name in _split(" ".join(value.split()), _AND)]
    if _is_list_with_commas(written):
        return plain_text(value)
    found = [person for name in written for person in _people_in(name)]
    return [*found, "others"] if written and names.AND_OTHERS.search(plain_text(written[-1])) else found


def _split(text: str, marks: re.Pattern[str]) -> list[str]:
    """Split at the separators outside braces, and without empty parts."""
    parts, start, depth = [], 0, 0
    for mark in marks.finditer(text):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark["separator"] and not depth:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [part for part in map(str.strip, [*parts, text[start:]]) if part]


def _is_list_with_commas(written: list[str]) -> bool:
    """Whether it is like "Ada Example, Bo Sample and Cy Test" or "Example, Ada; Sample, Bo"."""
    if not written or any(_PROTECTED_WORD.search(name) or "=" in name for name in written):
        return False
    first, *rest = map(plain_text, written)
    if not rest and (";" in first or " & " in first):
        return True
    parts = first.split(", ")
    are_whole_names = all(" " in part and not names.INITIALS.fullmatch(part.split()[-1]) for part in parts)
    follows_suit = not rest or (len(rest) == 1 and " " in rest[0] and "," not in rest[0])
    return len(parts) > 1 and are_whole_names and follows_suit and not first[0].islower()


def _people_in(name: str) -> list[Person]:
    parts = _split(name, _COMMA)
    if spelt_out := {found[1]: plain_text(found[2]) for part in parts if (found := _NAMED_PART.fullmatch(part))}:
        family = f"{spelt_out.pop('prefix', '')} {spelt_out.get('family', '')}".strip()
        return [spelt_out | {"family": family} if "given" in spelt_out else {"literal": family}]
    if len(parts) == 1:
        return [_without_commas(parts[0])]
    text = plain_text(name)
    match [names.AND_OTHERS.sub("", plain_text(part)) for part in parts]:
        case [_, last] if _LEGAL_FORM.fullmatch(last):
            return [{"literal": text}]
        case [_, last] if names.SUFFIX.fullmatch(last) or names.DEGREE.fullmatch(last) or not last:
            return [text]
        case [family, given] if "{" in name or not name_lists.is_many_names(text):
            return [{"family": family, "given": given}]
        case [family, suffix, given] if given and names.may_be_suffix(suffix):
            return [{"family": family, "given": given, "suffix": suffix}]
        case [family, given, suffix] if names.SUFFIX.fullmatch(suffix):
            return [{"family": family, "given": given, "suffix": suffix}]
    return list(name_lists.split_authors(text))


def _without_commas(name: str) -> Person:
    """The family name starts at the first word in lower case, or else is the last word."""
    if "{" not in name and name.istitle():
        return plain_text(name)
    written = _split(name, _SPACE)
    words = [plain_text(word) for word in written]
    text = " ".join(words)
    is_protected = bool(written) and written[-1].endswith("}") and bool(_PROTECTED_WORD.match(written[-1]))
    if len(words) < 2 or names.AND_OTHERS.search(text) or names.SUFFIX.fullmatch(words[-1]):
        is_whole = is_protected and len(words) == 1 and text != "others"
        return {"literal": text} if is_whole and not _INITIALS_AND_A_NAME.fullmatch(text) else text
    particles = [place for place, word in enumerate(words[:-1]) if word[:1].islower()]
    start = particles[0] if particles else len(words) - 1
    if start and (is_protected or (particles and not _NO_PARTICLES.intersection(words))):
        return {"family": " ".join(words[start:]), "given": " ".join(words[:start])}
    return text
