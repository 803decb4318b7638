"""Tell which spellings are surely one author's, and which names a query asks for.

static/search/names.js answers queries in the same way, and one table tests both.
"""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from site_builder.biblio import names
from site_builder.text.patterns import any_of
from site_builder.text.words import is_ideograph, words

Spelling = list[str]
"""This is a name's folded words, with the family name last. A hyphen stays within its word: `xiao-ming`, `li`."""

_INITIALS = re.compile(r"(?<![^ ,])[A-Z]{2,3}(?![^ ,.])")
_BETWEEN_WORDS = re.compile(r"[\s,]+|\.(?![-‐])")
_SUFFIXES = ("jr", "sr", "jnr", "ii", "iii", "iv")
_PLAIN_NAME = re.compile(
    rf"(?:(?!(?i:{any_of(*_SUFFIXES, 'et', 'and')})\b)[A-Z](?:[a-z]{{1,30}}|\.)?(?:[ -]|$))+(?<=[a-z])"
)
_ELIDED = ("o", "d")  # O'Example, D'Example


class Fit(IntEnum):
    """This says how well a name fits the one that was typed."""

    NONE = 0
    LIKE = 1  # It may be that person: one has initials, a further name or another order.
    EXACT = 2


@lru_cache(maxsize=2**17)
def author_key(name: str) -> str:
    """Order, case, accents, and the spaces within given names do not count. An initial is never taken for a name."""
    *given, family = words(as_spoken(name)) or [name]
    return f"{''.join(given)} {family}"


def as_spoken(name: str) -> str:
    return names.parse(name).spoken if "," in name else name


def readings_of_name(name: str) -> list[Spelling]:
    """Read a paper's name or a typed one.

    In "Example AM", the capitals may be a word or initials. A name in ideographs is one word, and a reading of its own.
    """
    if _PLAIN_NAME.fullmatch(name):  # Most names take this short cut.
        return [name.replace(".", "").lower().split()]
    name = names.AND_OTHERS.sub("", name)
    family, _, given = name.partition(",")
    spoken = f"{given} {family}"
    apart = spoken if spoken.isupper() else _INITIALS.sub(_letters_apart, spoken)
    readings = [_spelling(text) for text in dict.fromkeys((spoken, apart))]
    if ideographs := "".join(filter(is_ideograph, words(name))):
        readings.append([ideographs + "*" * name.endswith("*")])
    return list(filter(None, readings))


def _letters_apart(capitals: re.Match[str]) -> str:
    return capitals[0] if capitals[0].lower() in _SUFFIXES else " ".join(capitals[0])


def _spelling(text: str) -> Spelling:
    pieces = ([word for word in words(piece) if not is_ideograph(word)] for piece in _BETWEEN_WORDS.split(text))
    found = ["-".join(piece) for piece in pieces if piece]
    if len(found) > 2:
        found = [word for word in found if word not in _SUFFIXES]
    end = max((at + 1 for at, word in enumerate(found) if not _is_initials(word)), default=0)
    return found[end:] + found[:end]  # Initials stand for given names, also in "Example A. M.".


def fit_of_name(typed: Spelling, name: Spelling) -> Fit:
    wanted = [_completed(word, name) for word in typed]
    if len(wanted) == 1:
        return Fit.EXACT if _joined(wanted) in whole_words(name) else Fit.NONE
    if _is_same(wanted, name):
        return Fit.EXACT
    return Fit.LIKE if is_like(wanted, name) or _has_all_words(wanted, name) else Fit.NONE


def whole_words(name: Spelling) -> list[str]:
    """Each of these alone finds the name. `xiaoming` finds "Xiao Ming Li", but `yuan` not "Yu An"."""
    parts = _parts(name)
    pairs = pairwise(parts) if len(parts) > 2 else ()
    together = [first + second for first, second in pairs if len(second) > 1 and (len(first) > 1 or first in _ELIDED)]
    return [*parts, *together, *(word.replace("-", "") for word in name if "-" in word)]


def is_like(wanted: Spelling, name: Spelling) -> bool:
    """Whether the family names agree, and the given names as far as both go. An initial agrees with its name."""
    ours, theirs = wanted[:-1], name[:-1]
    if not ours or not theirs or _joined(wanted[-1:]) not in (_joined(name[-1:]), *_parts(name[-1:])):
        return False
    while min(len(ours), len(theirs)) > 1 and ours[-1] == theirs[-1]:  # "van der"
        ours, theirs = ours[:-1], theirs[:-1]
    if not _is_initials(ours[0]) and not _is_initials(theirs[0]):  # Jun is not Jun-Jie.
        if _joined(ours[:1]) != _joined(theirs[:1]):
            return False
        ours, theirs = ours[1:], theirs[1:]
    elif len(_parts(ours)) > len(_parts(theirs)) and not _is_initials(theirs[0]):  # "Li XM" does not ask for Xin Li.
        return False
    return all(a == b or a == b[0] or a[0] == b for a, b in zip(_parts(ours), _parts(theirs), strict=False))


def _completed(word: str, name: Spelling) -> str:
    """`examp*` stands for a word of the name that starts so."""
    if not word.endswith("*"):
        return word
    return next((own for own in (*name, *_parts(name)) if own.startswith(word[:-1])), word)


def _is_same(wanted: Spelling, name: Spelling) -> bool:
    """Xiao-Ming Li is Xiaoming Li, and `example am` is A. M. Example. But Li Nan is not Lin An."""
    if all(map(_is_initials, name[:-1])) and (wanted[0], _joined(wanted[1:])) == (name[-1], _joined(name[:-1])):
        return True
    ours, theirs = _parts(wanted), _parts(name)
    return _joined(ours) == _joined(theirs) and (ours[0] == theirs[0] or ours[-1] == theirs[-1])


def _has_all_words(wanted: Spelling, name: Spelling) -> bool:
    """The family name may have been typed first, or a part of a long name left out. No initial counts here."""
    left = [_joined([word]) for word in name]
    for word in wanted:
        if _is_initials(word) or _joined([word]) not in left:
            return False
        left.remove(_joined([word]))
    return True


def _parts(name: Spelling) -> list[str]:
    return [part for word in name for part in word.split("-")]


def _joined(name: Spelling) -> str:
    return "".join(name).replace("-", "")


def _is_initials(word: str) -> bool:
    return all(len(part) == 1 for part in word.split("-"))
