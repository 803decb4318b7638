"""Authors' names. They are stored as they are read aloud: "Ada van Example"."""

import re
from collections.abc import Iterable

_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|2nd|3rd)\.?")
_INITIALS = re.compile(r"(?:[A-ZÀ-Þ]\.[ -]{0,2})+[A-Z]?|[A-Z](?:-?[A-Z]){0,2}\.?")
_INITIALS_LAST = re.compile(rf"([^.]{{1,60}}?[^\W\dA-Z_]) ({_INITIALS.pattern})")
_AND_OTHERS = re.compile(
    r"[,;]? ?(?:\bet[. ]{1,2}al\b\.?|\band others$|^others$|\(\d+ additional authors? not shown\))", re.I
)
_PARTICLES = frozenset(("van von de der den del della di da dos du la le ten ter bin ibn al").split())


def split_authors(text: str) -> list[str]:
    """The names in one string, however they are separated."""
    text = _AND_OTHERS.sub("", " ".join(text.split()))
    for _ in range(3):  # Affiliations and Scopus ids, which may nest.
        text = re.sub(r" ?\([^()]*\)", "", text)
    if re.match(r"[^,;.]+ [A-Z]{1,3}[,;]", text):
        text = text.removesuffix(".")  # PubMed's closing full stop.
    if re.search("[;|；]", text):
        parts = (name.strip() for part in re.split("[;|；]", text) for name in re.split(r"(?:^| )(?:and|&) ", part))
        return [
            name
            for part in parts
            for name in (part.split(", ") if _INITIALS_LAST.fullmatch(part.partition(",")[0]) else [part])
        ]
    groups = re.split(r",? (?:and|&) ", text)
    if len(groups) > 1 and all(group.count(",") == 1 for group in groups):
        return groups
    return [name for group in groups for name in _split_commas(group)]


def _split_commas(text: str) -> list[str]:
    parts: list[str] = []
    for part in filter(None, map(str.strip, re.split("[,，、]", text))):
        if parts and (_SUFFIX.fullmatch(part) or (_INITIALS.fullmatch(part) and "," not in parts[-1])):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    families, givens = parts[::2], parts[1::2]
    inverted = len(families) == len(givens) and not any("," in part for part in parts) and text[:1] < "\u2e80"
    if inverted and (all(map(_is_family_name, families)) or (len(parts) == 2 and " " not in givens[0])):
        return [f"{family}, {given}" for family, given in zip(families, givens, strict=True)]
    return parts


def _is_family_name(text: str) -> bool:
    return all(word.lower() in _PARTICLES for word in text.split()[:-1])


def tidy_authors(names: Iterable[str]) -> tuple[str, ...]:
    stripped = (_AND_OTHERS.sub("", name).strip(" ,;*†‡") for name in names)
    kept = [name for name in stripped if any(map(str.isalpha, name))]
    initials_last = ["," not in name and _INITIALS_LAST.fullmatch(name) for name in kept]
    if 2 * sum(map(bool, initials_last)) > len(kept):
        kept = [f"{found[1]}, {found[2]}" if found else name for name, found in zip(kept, initials_last, strict=True)]
    return tuple(map(_given_first, kept))


def _given_first(name: str) -> str:
    if "," not in name:
        return name
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    family, *given = (part for index, part in enumerate(parts) if not index or part not in suffixes)
    return name if len(given) > 1 else " ".join([*given, family, *suffixes])


def given_and_family(name: str) -> tuple[str, str]:
    """The two halves of a name; joined by a space they give the name back."""
    words = name.split()
    if "," in name or len(words) < 2 or (_INITIALS.fullmatch(words[-1]) and not _SUFFIX.fullmatch(words[-1])):
        return "", name
    start = len(words) - (2 if _SUFFIX.fullmatch(words[-1]) else 1)
    while start > 1 and words[start - 1].lower() in _PARTICLES:
        start -= 1
    return " ".join(words[:start]), " ".join(words[start:])
