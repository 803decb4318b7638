"""Weigh what the titles of two entries say about their being one paper."""

import re
from collections.abc import Iterator, Sequence
from operator import attrgetter

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Indel

from site_builder.biblio.countries import countries_in
from site_builder.biblio.volumes import roman
from site_builder.library.match import weights
from site_builder.library.match.profile import SMALL_WORDS, Profile
from site_builder.library.match.weights import Evidence
from site_builder.text.words import singular

# These count words, without the small ones.
_FEW_CHANGES = 4
_SHORTEST_EXTENDED = 2
_LONG_EXTENDED = 4

_SIMILAR_PERCENT = 80
_UNRELATED_BELOW_PERCENT = 60
_SHORTEST_WITH_A_SLIP = 5  # This counts letters.
_PREFIX_LETTERS = 2
_CHEMICAL_ENDING = re.compile(r"(ate|ite|ide|ane|ene|yne)s?$")

# Titles made of only these words recur: "Editorial", "Book Reviews".
_RECURRING = frozenset(
    (
        "editorial editor editors note notes introduction preface foreword letter letters message chair chairs"
        " book review reviews index author authors front back matter cover contents table guest keynote address"
        " panel abstract abstracts erratum errata correction corrigendum reply response comment comments"
        " commentary discussion conclusion conclusions news obituary proceedings special issue section untitled"
        " welcome announcement announcements program committee title page acknowledgments references appendix"
        " annual president director desk remarks opening closing chief"
        " column report call papers this article summary overview brief highlights"
    ).split()
)
# A marker is a word that makes another paper of an otherwise equal title.
_MARKER = re.compile(
    r"""not? | non | without | never | t | cannot  # The t is that of "don't".
      | errat(?:um|a) | corrigendum | correction | retraction | reply | response | comments?
      | revisited | addendum | supplement\w*
      | .*[\d+#*].*                                # qwen3, c++
    """,
    re.VERBOSE,
)
_WORDS_FOR_A_PART = frozenset("part pt teil partie parte volume vol".split())
_STARTS_OF_NOTE_WORDS = ("errat", "corrig", "correction", "reply", "comment", "retract")
_NO_DIGIT_OR_SYMBOL = re.compile(r"[^\d+#*]")


def title_evidence(a: Profile, b: Profile) -> Iterator[Evidence]:
    """Yield the evidence of the two titles that agree best, former titles included."""
    found = [_compare(one, other) for one in a.titles for other in b.titles]
    if found:
        yield max(found, key=attrgetter("weight"))


def _compare(a: tuple[str, ...], b: tuple[str, ...]) -> Evidence:
    """Try the closest likeness first. What marks another paper is looked for before it can pass as a slip."""
    if not _are_equal(a, b):
        a, b = _without_roman_numerals(a), _without_roman_numerals(b)
    ours, theirs = _main_words(a), _main_words(b)
    same_title = weights.SAME_RECURRING_TITLE if _recurs(ours) or _recurs(theirs) else weights.SAME_TITLE
    if _are_equal(a, b):
        return same_title
    if _are_numbered_apart(a, b):
        return weights.TITLES_NUMBERED_APART
    if _are_equal(ours, theirs):
        return same_title
    likeness = _by_changed_words(ours, theirs)
    if likeness != weights.DIFFERENT_TITLE and _name_other_countries(a, b):
        return weights.TITLES_NAME_OTHER_COUNTRIES
    return likeness


def _by_changed_words(ours: list[str], theirs: list[str]) -> Evidence:
    only_ours, only_theirs = _differences(ours, theirs)
    changed = only_ours + only_theirs
    shorter, longer = sorted((ours, theirs), key=len)
    if not changed:  # "Tidal Clocks", "Tidal Clokcs"
        return weights.SAME_RECURRING_TITLE if _recurs(ours) else weights.SAME_TITLE_MISSPELT

    are_few = len(changed) <= min(_FEW_CHANGES, len(shorter) + 1)
    if are_few and any(map(_MARKER.fullmatch, changed)):  # "Tides Matter", "Tides Never Matter"
        return weights.TITLES_DIFFER_IN_MARKER

    only_adds_words = not only_ours or not only_theirs
    if only_adds_words and len(shorter) >= _SHORTEST_EXTENDED and not _recurs(shorter):
        return _on_added_words(shorter, changed)  # "Tidal Clocks", "Tidal Clocks: A Survey"
    if _is_cut_short(shorter, longer):
        return weights.LONG_TITLE_EXTENDED

    if fuzz.ratio(" ".join(ours), " ".join(theirs)) < _SIMILAR_PERCENT:
        return weights.DIFFERENT_TITLE
    are_unrelated = fuzz.token_set_ratio(" ".join(only_ours), " ".join(only_theirs)) < _UNRELATED_BELOW_PERCENT
    if are_unrelated and not only_adds_words:  # "Sorting Wet Pebbles by Weight", "Sorting Wet Pebbles by Hue"
        return weights.TITLES_DIFFER_IN_A_WORD
    return weights.SIMILAR_TITLE


def _are_equal(a: Sequence[str], b: Sequence[str]) -> bool:
    return "".join(a) == "".join(b)


def _on_added_words(shorter: list[str], added: list[str]) -> Evidence:
    if any(word.startswith(_STARTS_OF_NOTE_WORDS) for word in added):
        return weights.TITLE_OF_A_NOTE
    return weights.LONG_TITLE_EXTENDED if len(shorter) >= _LONG_EXTENDED else weights.SHORT_TITLE_EXTENDED


def _is_cut_short(shorter: list[str], longer: list[str]) -> bool:
    """Whether a title breaks off within a word and has lost more words. "Graph" is not "Graphene" cut short."""
    return _LONG_EXTENDED <= len(shorter) < len(longer) and "".join(longer).startswith("".join(shorter))


def _name_other_countries(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    ours, theirs = countries_in(a), countries_in(b)
    return bool(ours - theirs and theirs - ours)


def _without_roman_numerals(title: tuple[str, ...]) -> tuple[str, ...]:
    """Turn Roman numerals into digits, except X, L and C, which are letters more often than not."""
    return tuple(word if word in ("x", "l", "c") else str(roman(word) or word) for word in title)


def _are_numbered_apart(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """Whether they first differ in a number or letter, as "Part 1" and "Part 2" or "Vitamin A" and "Vitamin D" do."""
    at = next((at for at, (ours, theirs) in enumerate(zip(a, b, strict=False)) if ours != theirs), None)
    if at is None:
        added = max(a, b, key=len)[min(len(a), len(b)) :]
        return len(added) > 1 and added[0] in _WORDS_FOR_A_PART and added[1].isdigit() and added[1] != "1"
    if all(word.isdigit() or word == "x" for word in (a[at], b[at])):
        return at > 0 or a[1:] == b[1:]  # A number in front of other words may be a name, or a place in a list.
    return at > 0 and all(len(word) == 1 and word.isascii() and word.isalpha() for word in (a[at], b[at]))


def _main_words(title: tuple[str, ...]) -> list[str]:
    return [word for word in title if word not in SMALL_WORDS] or list(title)


def _recurs(title: list[str]) -> bool:
    return all(word in _RECURRING or singular(word) in _RECURRING for word in title)


def _differences(ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
    """Return the words of each title that differ from the other's by more than a slip of spelling or spacing."""
    only_ours, only_theirs = [], []
    our_start = their_start = 0
    for equal in Indel.opcodes(ours, theirs).as_matching_blocks():
        our_run, their_run = ours[our_start : equal.a], theirs[their_start : equal.b]
        if (our_run or their_run) and not _is_slip("".join(our_run), "".join(their_run)):
            only_ours += our_run
            only_theirs += their_run
        our_start, their_start = equal.a + equal.size, equal.b + equal.size
    return only_ours, only_theirs


def _is_slip(a: str, b: str) -> bool:
    if singular(a) == singular(b):
        return True
    shorter, longer = sorted((a, b), key=len)
    if len(shorter) < _SHORTEST_WITH_A_SLIP or _NO_DIGIT_OR_SYMBOL.sub("", a) != _NO_DIGIT_OR_SYMBOL.sub("", b):
        return False
    if OSA.distance(a, b) > 1:  # Two edits would take "hypertension" for "hypotension".
        return False
    differs_at_the_end = a[:-1] == b[:-1] or longer[:-1] == shorter
    may_be_a_roman_numeral = differs_at_the_end and (a.endswith(("i", "v")) or b.endswith(("i", "v")))
    return not _are_two_words(shorter, longer) and not may_be_a_roman_numeral


def _are_two_words(shorter: str, longer: str) -> bool:
    """Whether two spellings one edit apart are two words. A slip seldom changes the very start, but a prefix does."""
    if longer[1:] == shorter:
        return True  # "synchronous" and "asynchronous"
    differ_at_the_start = len(shorter) == len(longer) and shorter[_PREFIX_LETTERS:] == longer[_PREFIX_LETTERS:]
    if differ_at_the_start and sorted(shorter) != sorted(longer):  # Two letters that changed places are a slip.
        return True  # "microscopic" and "macroscopic", "absorption" and "adsorption"
    ours, theirs = _CHEMICAL_ENDING.search(shorter), _CHEMICAL_ENDING.search(longer)
    return bool(ours and theirs and ours[1] != theirs[1])  # "nitrate" and "nitrite"
