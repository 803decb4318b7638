"""Tell whether two entries may name one author, although databases shorten, reorder and misspell names."""

from rapidfuzz import fuzz

from site_builder.biblio import names
from site_builder.text.words import is_ideograph, words

_MOST_INITIALS = 2
_LONGEST_COMMON_FAMILY_NAME = 5  # "Wang", "Smith"
_SHORTEST_MISSPELT_NAME = 4
_SIMILAR_PERCENT = 80
_NOBODY = ("anonymous", "unknown", "anon")


def name_words(name: str) -> list[str]:
    """Return the words of a name without initials, particles and suffixes, so that the family name is last."""
    parts = [part for part in name.replace(".", " ").split() if not names.SUFFIX.fullmatch(part)]
    telling = [part for place, part in enumerate(parts) if not _is_initials(part) and not _is_particle(parts, place)]
    found = words(" ".join(telling).replace("'", "").replace("’", ""))
    if found and all(map(is_ideograph, found)):
        return ["".join(found)]
    return [word for word in found if len(word) > 1 and word not in _NOBODY]


def _is_initials(part: str) -> bool:
    return part.isupper() and len(part) <= _MOST_INITIALS


def _is_particle(parts: list[str], place: int) -> bool:
    """The same word is a given name in "Bin Example", and a family name in "Ada Du"."""
    if parts[place].lower() not in names.PARTICLES:
        return False
    return (place > 0 or parts[place].islower()) and not all(map(_is_initials, parts[place + 1 :]))


def are_one_person(a: list[str], b: list[str]) -> bool:
    """Whether two results of `name_words` may be one author, allowing for slips and another order."""

    our_family, their_family = a[-1], b[-1]
    if our_family == their_family:
        if len(our_family) > _LONGEST_COMMON_FAMILY_NAME:
            return True
        our_given, their_given = a[:-1], b[:-1]
        if not our_given or not their_given:
            return True
        same_initial = our_given[0][0] == their_given[0][0]
        return same_initial or not set(our_given).isdisjoint(their_given)
    if our_family in b or their_family in a:  # The order differs, or one is half of a double name.
        return True
    if min(len(our_family), len(their_family)) < _SHORTEST_MISSPELT_NAME:
        return False
    is_misspelt = fuzz.ratio(our_family, their_family) >= _SIMILAR_PERCENT
    return is_misspelt or our_family in "".join(b) or their_family in "".join(a)
