r"""The ways to mark a formula for display: `$x$`, `$$x$$`, `\(x\)`, `\[x\]` and a bare `\begin{align}`.

Stored abstracts know only the dollars, which text/maths.py finds.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from site_builder.text.maths import FORMULA, is_formula, prose_words, split_maths

_OUTER = r"(?:equation|align|alignat|gather|multline|eqnarray|displaymath)\*?"
# Each stops at the next opening of its kind, so that a text full of openings is still read once.
DOUBLE_DOLLARS = r"(?<![\\$])\$\$ (?!\$) (?:[^$\\]|\\(?s:.)|\$(?!\$))++ \$\$ (?!\$)"
PARENTHESES = r"(?<!\\)\\\( (?:[^\\]|\\[^()])++ \\\)"
BRACKETS = r"(?<!\\)\\\[ (?:[^\\]|\\[^\[\]])++ \\\]"
ENVIRONMENT = rf"(?<!\\)\\begin\{{{_OUTER}\}} (?:[^\\]|\\(?!(?:begin|end)\{{{_OUTER}\}})(?s:.))++ \\end\{{{_OUTER}\}}"
_WITHOUT_DOLLARS = re.compile(f"{PARENTHESES}|{BRACKETS}|{ENVIRONMENT}", re.VERBOSE)
_TYPED = re.compile(f"{DOUBLE_DOLLARS}|{_WITHOUT_DOLLARS.pattern}", re.VERBOSE)

_MACRO = re.compile(r"(?<!\\)\\[a-zA-Z]")
_SIGN_OF_MATHS = re.compile(r"(?<!\\)(?:\\[a-zA-Z]|[\^_=])")


class Formula(NamedTuple):
    tex: str
    is_displayed: bool  # On a line of its own.


def opened(formula: str) -> Formula:
    """What stands between a formula's delimiters."""
    if formula.startswith(("$$", "\\[")):
        return Formula(formula[2:-2], True)
    if formula.startswith("\\("):
        return Formula(formula[2:-2], False)
    return Formula(formula[1:-1], False) if formula.startswith("$") else Formula(formula, True)


def split_formulas(text: str) -> Iterator[tuple[str, str]]:
    """For plain text: pairs of prose and the formula after it, with its delimiters. The last formula is empty."""
    if "\\" not in text:
        yield from split_maths(text)
        return
    start = 0
    for found in filter(is_typed_formula, _WITHOUT_DOLLARS.finditer(_outside_dollars(text))):
        *pairs, (prose, _) = split_maths(text[start : found.start()])
        yield from pairs
        yield prose, text[found.start() : found.end()]
        start = found.end()
    yield from split_maths(text[start:])


def _outside_dollars(text: str) -> str:
    return "".join(prose + " " * len(formula) for prose, formula in split_maths(text))


def typed_at(markdown: str, start: int, end: int) -> str:
    """The formula that starts here in the owner's Markdown, or ""."""
    if found := _TYPED.match(markdown, start, end):
        return found[0] if is_typed_formula(found) else ""
    found = FORMULA.match(markdown, start, end)
    if not found:
        return ""
    is_surely_tex = found["body"] == found["body"].strip() and _MACRO.search(found["body"])
    return found[0] if is_surely_tex or is_formula(found) else ""


def is_typed_formula(found: re.Match[str]) -> bool:
    r"""`\[1\]` and `\(see above\)` may also be brackets that somebody escaped."""
    tex = opened(found[0]).tex
    if tex.isspace():
        return False
    before, after = found.string[found.start() - 1 : found.start()], found.string[found.end() : found.end() + 1]
    stands_alone = before in ("", "\n") and after in ("", "\n")
    has_sign = bool(_SIGN_OF_MATHS.search(tex))
    if found[0].startswith("\\["):
        if _MACRO.search(tex) or tex.startswith("\n"):
            return True
        if has_sign:
            return stands_alone or not prose_words(tex)
        return stands_alone and any(map(str.isalpha, tex)) and not prose_words(tex)
    return has_sign or not prose_words(tex) or (stands_alone and found[0].startswith("$$"))
