"""Text as TeX that pdflatex compiles with no package loaded."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from anyascii import anyascii

from site_builder.biblio.tex import safe_formulas
from site_builder.biblio.tex.scripts import LOWERED_DIGITS, RAISED_DIGITS
from site_builder.biblio.tex.symbols import ACCENTS, LETTERS, MARKS, symbol
from site_builder.text.formulas import split_maths

_ESCAPES = {character: f"\\{character}" for character in "&%$#_"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "-": "-{}",
    "@": "{@}",
}
_SPECIAL = re.compile(r"[&%$#_\\{}~^<>|]|-(?=-)|@(?=\w+ ?[{(])")
_NOT_ASCII = re.compile(f"[{RAISED_DIGITS}]+|[{LOWERED_DIGITS}]+|[\u2e80-\uffff]+|[^\0-\x7f]")

# The default font encoding has no ogonek and only these letters, so ą becomes a.
_ACCENTS = {mark: command for command, mark in ACCENTS.items() if command != "k"}
_LETTERS = {LETTERS[command]: command for command in "ss o O l L ae AE oe OE i".split()}
_SET_UP_BY_LATEX = frozenset("‘’“”…¡¿©®™°£€†‡•")
_SIGNS = {
    **{mark: f"{{\\{command}}}" for command, mark in MARKS.items()},
    "–": "--",
    "—": "---",
    "−": r"{\ensuremath{-}}",
    "′": r"{\ensuremath{'}}",
    "″": r"{\ensuremath{''}}",
    "√": r"{\ensuremath{\surd}}",
    "⇌": r"{\ensuremath{\rightleftharpoons}}",
    "‖": r"{\ensuremath{\Vert}}",
    "‰": r"{\textperthousand}",
    "‱": r"{\textpertenthousand}",
    "¢": r"{\textcent}",
    "¥": r"{\textyen}",
    "№": r"{\textnumero}",
    "«": "``",
    "„": "``",
    "»": "''",
}
# Each of these signs is written as a like one that TeX has.
_LOOKALIKES = str.maketrans("∆⩽⩾≦≧⋅∙∕⁄∶˜⟶➔✕⨯⨉˚º", "Δ≤≥≤≥··//:∼→→×××°°")
_GREEK = "\u0370-\u03ff\u1f00-\u1fff"
_GREEK_PHRASE = re.compile(f"[{_GREEK}]+(?:[ ,.:;’']{{1,3}}[{_GREEK}]+)*")
_GREEK_WORD = re.compile(f"[{_GREEK}]{{4}}|[ςάέήίόύώ\u1f00-\u1fff]")  # It is longer than "αβγ", or has an accent.


def escape(text: str) -> str:
    """Escape only what TeX would take for markup. That suits XeLaTeX, biber, and a field that is never typeset."""
    if not _SPECIAL.search(text):
        return text
    return _by_parts(text, _literal, lambda formula: formula if safe_formulas.is_known(formula) else "")


def portable(text: str) -> str:
    """Write text for pdflatex. Other scripts are transliterated, but a lone Greek letter becomes a symbol."""
    if text.isascii() and not _SPECIAL.search(text):
        return text
    return _by_parts(text, _portable_prose, safe_formulas.without_packages)


def _portable_prose(prose: str) -> str:
    prose = _GREEK_PHRASE.sub(lambda found: anyascii(found[0]) if _GREEK_WORD.search(found[0]) else found[0], prose)
    return _NOT_ASCII.sub(lambda found: _tex_for(found[0]), _literal(prose.translate(_LOOKALIKES)))


def _by_parts(text: str, of_prose: Callable[[str], str], of_formula: Callable[[str], str]) -> str:
    """A formula that is refused shows as its source."""
    parts = (
        of_prose(prose) + (formula and (of_formula(formula) or of_prose(formula)))
        for prose, formula in split_maths(text)
    )
    return "".join(parts)


def _literal(text: str) -> str:
    return _SPECIAL.sub(lambda found: _ESCAPES[found[0]], text)


@cache
def _tex_for(characters: str) -> str:
    if characters in _SET_UP_BY_LATEX:
        return characters
    if characters in _SIGNS:
        return _SIGNS[characters]
    if characters in _LETTERS:
        return f"{{\\{_LETTERS[characters]}}}"
    letter, *accents = list(unicodedata.normalize("NFD", characters))
    if letter.isascii() and letter.isalpha() and accents and _ACCENTS.keys() >= set(accents):
        for accent in accents:  # The outer braces make it one letter for BibTeX, which may cut a name to its initial.
            letter = f"\\{_ACCENTS[accent]}{{{letter}}}"
        return f"{{{letter}}}"
    position = unicodedata.decomposition(characters[0]).partition(">")[0].removeprefix("<")
    if position in ("super", "sub"):
        return f"\\text{position}script{{{_literal(anyascii(characters))}}}"
    if command := _commands().get(unicodedata.normalize("NFKC", characters)):
        return f"{{\\ensuremath{{\\{command}}}}}"
    if len(characters) == 1 and unicodedata.category(characters).startswith(("S", "No")):
        return _spelt_out(characters)
    return _literal(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", anyascii(characters)))  # 李明 gives LiMing.


def _spelt_out(sign: str) -> str:
    """Write a sign by its parts, as for ℃ and ½, or by its name. A likeness in ASCII would pass for another sign."""
    parts = unicodedata.normalize("NFKC", sign)
    if parts != sign:
        return _portable_prose(parts)
    return f"[{unicodedata.name(sign, 'sign').lower().removesuffix(' sign')}]"


@cache
def _commands() -> dict[str, str]:
    """Map each Greek letter and sign to its command. Where two fit, the earlier in the list wins."""
    signs = {symbol(command): command for command in reversed(safe_formulas.SYMBOLS)}
    return signs | {"ε": "varepsilon", "φ": "varphi", "·": "cdot"}
