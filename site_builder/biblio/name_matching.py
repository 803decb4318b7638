"""Tell which spellings are surely one author's, and which names a query asks for.

static/search/names.js answers queries in the same way, and one table tests both.
"""

import re
from functools import lru_cache
from itertools import pairwise

from site_builder.biblio import names
from site_builder.text.words import words

_INITIALS = re.compile(r"(?<![^ ,])[A-Z]{2,3}(?![^ ,.])")
_ELIDED = ("o", "d")  # O'Example, D'Example
_THREE_INITIALS = re.compile(r"[A-Z]{3}(?= [A-Z][a-z])")


@lru_cache(maxsize=2**17)
def author_key(name: str) -> str:
    """Order, case, accents, and the spaces within given names do not count. An initial is never taken for a name."""
    *given, family = words(as_spoken(name)) or [name]
    return f"{''.join(given)} {family}"


def as_spoken(name: str) -> str:
    return names.parse(name).spoken if "," in name else name


def spellings_of_author(author: str) -> list[list[str]]:
    """Return the words of each spelling. "ABC Example" is also "A B C Example", or "Example AB" would not find it."""
    if found := _THREE_INITIALS.match(author):
        return [words(author), [*found[0].lower(), *words(author[found.end() :])]]
    return [words(author)]


def readings_of_name(typed: str) -> list[list[str]]:
    """Return the typed words in spoken order. In "Example AM", the capitals may be a word or initials."""
    family, _, given = names.AND_OTHERS.sub("", typed).partition(",")
    spoken = f"{given} {family}"
    apart = spoken if spoken.isupper() else _INITIALS.sub(lambda found: " ".join(found[0]), spoken)
    return [found for found in map(words, dict.fromkeys((spoken, apart))) if found]


def is_name(typed: list[str], name: list[str]) -> bool:
    """Whether the words that were typed ask for the name that has these words."""
    wanted = [_completed(word, name) for word in typed]
    spellings = [name, *_with_two_words_joined(wanted, name)]
    return _is_name_with_other_spaces(wanted, name) or any(_fits_words_of_name(wanted, one) for one in spellings)


def _completed(word: str, name: list[str]) -> str:
    """`examp*` stands for a word of the name that starts so."""
    return next((own for own in name if own.startswith(word[:-1])), word) if word.endswith("*") else word


def _with_two_words_joined(wanted: list[str], name: list[str]) -> list[list[str]]:
    """`xiaoming` is in "Xiao-Ming Li", but `yuan` is not "Yu An", nor `wang` in "X. W. Ang"."""
    return [
        [*name[:at], first + second, *name[at + 2 :]]
        for at, (first, second) in enumerate(pairwise(name))
        if first + second in wanted and len(name) > 2 and len(second) > 1 and (len(first) > 1 or first in _ELIDED)
    ]


def _is_name_with_other_spaces(wanted: list[str], name: list[str]) -> bool:
    """Xiao-Ming Li is Xiaoming Li, and Example AM is A. M. Example."""
    shares_a_word = any(len(word) > 1 and word in name for word in wanted)
    return shares_a_word and "".join(name) in ("".join(wanted), "".join([*wanted[1:], wanted[0]]))


def _fits_words_of_name(wanted: list[str], name: list[str]) -> bool:
    """Each wanted word takes one word of the name, in any order. An initial will do, if a whole word agrees too."""
    # "Yang Liu" may be "Y. Liu", but not "L. Yang", "X. Y. Liu" or "Yang L. Smith".
    has_surname = next((word for word in reversed(name) if len(word) > 1), "") == wanted[-1]
    left, without_a_whole_word = list(name), list[str]()
    for word in wanted:
        if word in left and len(word) > 1:
            left.remove(word)
        else:
            without_a_whole_word.append(word)
    if len(without_a_whole_word) == len(wanted) and not set(wanted) <= set(name):
        return False
    for word in without_a_whole_word:
        fitting = [own for own in left if own[0] == word or (has_surname and own == left[0] == word[0])]
        if not fitting:
            return False
        left.remove(fitting[0])
    return True
