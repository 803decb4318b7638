r"""Finding formulas in plain text and in Markdown. What a formula says is the business of biblio/tex/.

Stored abstracts mark them with dollar signs, which may also be money. An owner may also type `\(x\)`, `\[x\]` or a
bare `\begin{align}`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from site_builder import limits

FORMULA = re.compile(
    rf"""(?P<dollars> \$ (?<![\\$]\$) \$? )  # Not after a backslash or a dollar; a sign in front is quicker to find.
         (?P<body> (?:[^$\\]|\\.){{1,{limits.FORMULA_CHARS}}} )
         (?P=dollars) (?!\$)""",
    re.VERBOSE | re.DOTALL,
)

_OUTER = r"(?:equation|align|alignat|gather|multline|eqnarray|displaymath)\*?"
# Each stops at the next opening of its kind, so that a text full of openings is still read once.
DOUBLE_DOLLARS = r"(?<![\\$])\$\$ (?!\$) (?:[^$\\]|\\(?s:.)|\$(?!\$))++ \$\$ (?!\$)"
PARENTHESES = r"(?<!\\)\\\( (?:[^\\]|\\[^()])++ \\\)"
BRACKETS = r"(?<!\\)\\\[ (?:[^\\]|\\[^\[\]])++ \\\]"
ENVIRONMENT = rf"(?<!\\)\\begin\{{{_OUTER}\}} (?:[^\\]|\\(?!(?:begin|end)\{{{_OUTER}\}})(?s:.))++ \\end\{{{_OUTER}\}}"
_WITHOUT_DOLLARS = re.compile(f"{PARENTHESES}|{BRACKETS}|{ENVIRONMENT}", re.VERBOSE)
_TYPED = re.compile(f"{DOUBLE_DOLLARS}|{_WITHOUT_DOLLARS.pattern}", re.VERBOSE)

# These tell maths from prose.
_MACRO = re.compile(r"(?<!\\)\\[a-zA-Z]")
_SIGN_OF_MATHS = re.compile(r"(?<!\\)(?:\\[a-zA-Z]|[\^_=])")
_TEX_SIGN = re.compile(r"\\[a-zA-Z]|[\^_]")
_TEX_WITH_LETTERS = re.compile(
    r"""\\(?:text\w*|math\w+|operatorname|mbox|begin|end)\{[^{}]*\}  # \text{if so}
      | \\[a-zA-Z]+                                                  # \alpha
      | [_^]\{[^{}]*\}                                               # _{max}""",
    re.VERBOSE,
)
_PROSE_WORD = re.compile(r"(?<![\w\\])[a-zA-Z]{3,}(?![\w(])")  # "and", but not the "log" of "log(n)"
_MOST_WORDS_WITH_TEX = 3
_MOST_WORDS_WITHOUT_TEX = 1


class Formula(NamedTuple):
    tex: str
    is_displayed: bool  # Whether it stands on a line of its own.


def opened(formula: str) -> Formula:
    """Take the delimiters off a formula."""
    if formula.startswith(("$$", "\\[")):
        return Formula(formula[2:-2], True)
    if formula.startswith("\\("):
        return Formula(formula[2:-2], False)
    return Formula(formula[1:-1], False) if formula.startswith("$") else Formula(formula, True)


def split_maths(text: str) -> Iterator[tuple[str, str]]:
    """Yield pairs of prose and the formula after it, with its dollar signs. The last formula is empty."""
    prose_start = 0
    found = FORMULA.search(text) if "$" in text else None
    while found:
        if is_formula(found):
            yield text[prose_start : found.start()], found[0]
            prose_start = found.end()
            found = FORMULA.search(text, prose_start)
        else:  # Its closing dollar sign may still open one.
            found = FORMULA.search(text, found.end("dollars"))
    yield text[prose_start:], ""


def split_formulas(text: str) -> Iterator[tuple[str, str]]:
    """Split plain text as `split_maths` does, but also at formulas that have no dollar signs."""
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
    """Return the formula that starts at `start` in the owner's Markdown, or ""."""
    if found := _TYPED.match(markdown, start, end):
        return found[0] if is_typed_formula(found) else ""
    found = FORMULA.match(markdown, start, end)
    if not found:
        return ""
    is_surely_tex = found["body"] == found["body"].strip() and _MACRO.search(found["body"])
    return found[0] if is_surely_tex or is_formula(found) else ""


def is_typed_formula(found: re.Match[str]) -> bool:
    r"""Whether a match is maths, and not brackets that somebody escaped, as in `\[1\]` or `\(see above\)`."""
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
            return stands_alone or not _prose_words(tex)
        return stands_alone and any(map(str.isalpha, tex)) and not _prose_words(tex)
    return has_sign or not _prose_words(tex) or (stands_alone and found[0].startswith("$$"))


def is_formula(found: re.Match[str]) -> bool:
    """Whether what stands between two dollar signs is maths, and not the words between two prices."""
    body = found["body"]
    has_tex = bool(_TEX_SIGN.search(body))
    word_count = _prose_words(body)
    next_character = found.string[found.end() : found.end() + 1]
    starts_with_digit = body[0].isdigit()
    is_between_prices = starts_with_digit and next_character.isdigit()  # $5-$10
    if body != body.strip():  # Maths seldom has a space next to its dollar signs.
        is_displayed = found["dollars"] == "$$" and not body.isspace()
        return word_count == 0 and not is_between_prices and (has_tex or is_displayed)
    if is_between_prices:
        return has_tex and word_count == 0
    if has_tex:
        return word_count <= _MOST_WORDS_WITH_TEX
    if starts_with_digit:
        return word_count == 0
    return word_count <= _MOST_WORDS_WITHOUT_TEX


def _prose_words(tex: str) -> int:
    return len(_PROSE_WORD.findall(_TEX_WITH_LETTERS.sub("", tex)))
