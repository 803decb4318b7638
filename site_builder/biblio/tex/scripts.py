"""Superscripts and subscripts as plain text. Unicode can raise and lower only numbers and their signs."""

import re
from collections.abc import Iterator

RAISED_DIGITS, LOWERED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "₀₁₂₃₄₅₆₇₈₉₊₋"
NUMBER_OR_CHARGE = re.compile(r"[-+0-9]+")
NUMBER_SCRIPT = re.compile(r"(?P<sign>[\^_])(?:(?P<digit>[-+0-9])|\{(?P<number>[-+0-9]+)\})")  # ^2, _{10}, ^{2+}

_SUPERSCRIPTS = str.maketrans("0123456789+-", RAISED_DIGITS)
_SUBSCRIPTS = str.maketrans("0123456789+-", LOWERED_DIGITS)
_RAISED_ANYWAY = re.compile(r"st|nd|rd|th|er?|ème|TM|\W*")  # 19th, ®, *
_OPERATOR = re.compile(r"[-+/ ]")

# A power may have lost its dollar signs on the way into an abstract, as O(n^2), 10^-4 and 2^k have.
_POWER = re.compile(
    r"""
    \^ (?<= [^\W_]\^ | [)\]|]\^ )                          # The sign comes first, which makes the search quick.
    (?: (?P<bare> [-−+]? \d++ (?:\.\d+)?+                  # 10^-4,
                  (?! [/,]\d | \^ | (?<=[-−^]1)/           # but not the unclear n^1/2, 10^5,000, 2^2^n, n^1/k
                    | [-−+] (?![\w(]|\ [\d(])              # or a charge, as in SO4^2-
                    | (?<=[A-Z][a-z]\^\d)\+ )              # and Ca^2+
                | [^\W\d_] (?![\w^]) )                     # 2^k, but not the unclear 2^nk
      | \{ (?P<braced> [-−+*/.,() \w]{1,30} ) \}           # n^{1/2}
      | \( (?P<bracketed> [-−+]? \d+ (?:[./]\d+)? ) \) )   # 10^(-22)
    """,
    re.VERBOSE,
)
_INTEGER = re.compile(r"[-+]?[0-9]+")
_WORD = re.compile(r"[^\W\d_]{3}|_")  # What is left of a macro or an index, as in n^{alpha}.


def superscript(digits: str) -> str:
    return digits.translate(_SUPERSCRIPTS)


def subscript(digits: str) -> str:
    return digits.translate(_SUBSCRIPTS)


def with_number_scripts(tex: str) -> str:
    """Raise and lower the numbers in a piece of TeX, and leave all else as it is."""
    return NUMBER_SCRIPT.sub(_number_script, tex)


def _number_script(found: re.Match[str]) -> str:
    number = found["digit"] or found["number"]
    return superscript(number) if found["sign"] == "^" else subscript(number)


def raised(text: str) -> str:
    """Write a superscript as plain text. One that is no number gets a caret, so that 2^n does not read as 2n."""
    bare = text.strip().replace("−", "-").replace("–", "-")
    if NUMBER_OR_CHARGE.fullmatch(bare):
        return superscript(bare)
    if _RAISED_ANYWAY.fullmatch(bare):
        return text
    return f"^({bare})" if _OPERATOR.search(bare, 1) else f"^{bare}"


def lowered(text: str) -> str:
    return subscript(text) if NUMBER_OR_CHARGE.fullmatch(text) else text


def with_raised_numbers(prose: str) -> str:
    """Raise the powers that are whole numbers, which then stay raised wherever the text is copied to."""
    return _POWER.sub(_raised_power, prose) if "^" in prose else prose


def _raised_power(power: re.Match[str]) -> str:
    return superscript(_exponent(power)) if _INTEGER.fullmatch(_exponent(power)) else power[0]


def split_powers(prose: str) -> Iterator[tuple[str, str]]:
    """Yield pairs of text, with its whole numbers raised, and the other exponent that follows. The last is empty."""
    prose, start = with_raised_numbers(prose), 0
    for found in _POWER.finditer(prose) if "^" in prose else ():
        if not _WORD.search(_exponent(found)):
            yield prose[start : found.start()], _exponent(found)
            start = found.end()
    yield prose[start:], ""


def _exponent(power: re.Match[str]) -> str:
    return (power["bare"] or power["braced"] or power["bracketed"]).replace("−", "-")
