"""What the authors of two records say about their being one paper."""

from collections.abc import Iterator

from rapidfuzz import fuzz

from site_builder.ingest.match import weights
from site_builder.ingest.match.profile import Profile
from site_builder.ingest.match.weights import Evidence
from site_builder.text.words import words

# Shares of the shorter list that are also in the longer.
_SAME_SHARE = 0.75
_SOME_SHARE = 0.4
_COMPLETE_FROM = 0.7  # A list below this share of the other's length was cut short.

_LONGEST_COMMON_FAMILY_NAME = 5  # "Wang", "Smith"
_SHORTEST_MISSPELT_NAME = 4
_SIMILAR_PERCENT = 80


def author_evidence(a: Profile, b: Profile) -> Iterator[Evidence]:
    if not a.people or not b.people:
        return
    if _are_namesakes(a, b):
        yield weights.NO_AUTHOR_SHARED
        return
    fewer, more = sorted((a.people, b.people), key=len)
    in_both = [person for person in fewer if any(_same_person(person, other) for other in more)]
    share = len(in_both) / len(fewer)
    if share >= _SAME_SHARE:
        is_complete = len(fewer) >= _COMPLETE_FROM * len(more)
        yield weights.SAME_AUTHORS if is_complete else weights.SAME_AUTHORS_AS_LISTED
    elif share >= _SOME_SHARE:
        yield weights.SOME_AUTHORS_SHARED
    elif in_both:
        yield weights.FEW_AUTHORS_SHARED
    else:
        yield weights.NO_AUTHOR_SHARED


def _are_namesakes(a: Profile, b: Profile) -> bool:
    """Whether each has one author, and the two share a family name but no initial."""
    if len(a.facts.authors) != 1 or len(b.facts.authors) != 1 or a.people[0][-1] != b.people[0][-1]:
        return False
    family = a.people[0][-1]
    ours, theirs = ({word[0] for word in words(one.facts.authors[0]) if word != family} for one in (a, b))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _same_person(a: list[str], b: list[str]) -> bool:
    """Each is the words of a name, with the family name last."""
    our_family, their_family = a[-1], b[-1]
    if our_family == their_family:
        if len(our_family) > _LONGEST_COMMON_FAMILY_NAME:
            return True
        our_given, their_given = a[:-1], b[:-1]
        if not our_given or not their_given:
            return True
        same_initial = our_given[0][0] == their_given[0][0]
        return same_initial or not set(our_given).isdisjoint(their_given)
    if our_family in b or their_family in a:  # In another order, or half of a double name.
        return True
    if min(len(our_family), len(their_family)) < _SHORTEST_MISSPELT_NAME:
        return False
    is_misspelt = fuzz.ratio(our_family, their_family) >= _SIMILAR_PERCENT
    return is_misspelt or our_family in "".join(b) or their_family in "".join(a)
