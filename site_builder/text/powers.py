"""Powers that lost their dollar signs on the way into an abstract: O(n^2), 10^-4, 2^k."""

import re
from collections.abc import Iterator

from site_builder.text.maths import superscript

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


def with_raised_numbers(prose: str) -> str:
    """Unicode can raise whole numbers, and so they stay raised wherever the text is copied to."""
    return _POWER.sub(_raised, prose) if "^" in prose else prose


def _raised(power: re.Match[str]) -> str:
    return superscript(_exponent(power)) if _INTEGER.fullmatch(_exponent(power)) else power[0]


def split_powers(prose: str) -> Iterator[tuple[str, str]]:
    """Pairs of text, with its whole numbers raised, and any other exponent after it. The last is empty."""
    prose, start = with_raised_numbers(prose), 0
    for found in _POWER.finditer(prose) if "^" in prose else ():
        if not _WORD.search(_exponent(found)):
            yield prose[start : found.start()], _exponent(found)
            start = found.end()
    yield prose[start:], ""


def _exponent(power: re.Match[str]) -> str:
    return (power["bare"] or power["braced"] or power["bracketed"]).replace("−", "-")
