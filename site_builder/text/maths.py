"""Finding TeX maths in plain text, where a dollar sign may also be money."""

import re
from collections.abc import Iterator
from functools import lru_cache

from site_builder.model import limits

FORMULA = re.compile(
    rf"""(?P<dollars> \$ (?<![\\$]\$) \$? )  # Not after a backslash or a dollar; a sign in front is quicker to find.
         (?P<body> (?:[^$\\]|\\.){{1,{limits.FORMULA_CHARS}}} )
         (?P=dollars) (?!\$)""",
    re.VERBOSE | re.DOTALL,
)

# Telling maths from prose.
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

# Making maths plain.
_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"  # {x^{2}}
_FRACTION = re.compile(rf"\\[dt]?frac{_GROUP}{_GROUP}")
_NESTED_FRACTIONS = 2
_ARGUMENT = re.compile(r"(?P<sign>[\^√])\{(?P<argument>[^{}]*)\}")
_DOUBLE_BRACES = re.compile(r"\{(\{[^{}]*\})\}")  # What is left of {\textrm{2}}.
_OPERATOR = re.compile(r"[-+/ ]")
_STYLE = re.compile(r"\\(?:text[a-z]{0,2}|math[a-z]+|operatorname|left|right|rm|bf|it|cal)(?![a-zA-Z]) ?")
_MACRO = re.compile(r"\\(?P<name>[a-zA-Z]+)")
_RAISED_NUMBER = re.compile(r"\^(?:(?P<digit>[-+\d])|\{(?P<number>[-+]?\d+|\d*[-+])\})")  # ^2, ^{-10}, ^{2+}
_LOWERED_NUMBER = re.compile(r"_(?:(?P<digit>\d)|\{(?P<number>\d+)\})")
_SPACING_AND_BRACES = re.compile(r"\\[,;:! ]|[{}\\]")
_SUPERSCRIPTS = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_SUBSCRIPTS = str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋")
_NUMBER_OR_CHARGE = re.compile(r"[-+\d]+")
_RAISED_ANYWAY = re.compile(r"st|nd|rd|th|er?|ème|TM|\W*")  # 19th, ®, *
_OWN_SYMBOLS = {
    "ldots": "…",
    "dots": "…",
    "cdot": "·",
    "textperiodcentered": "·",
    "TeX": "TeX",
    "LaTeX": "LaTeX",
    "BibTeX": "BibTeX",
    "textquotesingle": "'",
    "textquotedbl": '"',
    "textunderscore": "_",
    "textslash": "/",
    "slash": "/",
    "texthyphen": "-",
    "hyphen": "-",
    "addslash": "/",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "lt": "<",
    "gt": ">",
    "degree": "°",
}


def prose_words(tex: str) -> int:
    return len(_PROSE_WORD.findall(_TEX_WITH_LETTERS.sub("", tex)))


def is_formula(found: re.Match[str]) -> bool:
    """Whether what stands between two dollar signs is maths, and not the words between two prices."""
    body = found["body"]
    has_tex = bool(_TEX_SIGN.search(body))
    word_count = prose_words(body)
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


def split_maths(text: str) -> Iterator[tuple[str, str]]:
    """Pairs of prose and the formula after it, with its dollar signs. The last formula is empty."""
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


@lru_cache(maxsize=4096)
def symbol(macro: str) -> str:
    """The character that a macro without arguments stands for, or ""."""
    if macro in _OWN_SYMBOLS:
        return _OWN_SYMBOLS[macro]
    from pylatexenc.latex2text import get_default_latex_context_db

    spec = get_default_latex_context_db().get_macro_spec(macro)
    text = getattr(spec, "simplify_repl", None)
    if isinstance(text, str) and len(text) == 1:
        return "" if text in "\n\\" else text
    return written_as(f"\\{macro}") or written_as(f"\\ensuremath{{\\{macro}}}")


def written_as(tex: str) -> str:
    """The character for which tools write just this TeX, or ""."""
    return _characters_by_tex().get(tex, "")


@lru_cache(maxsize=1)
def _characters_by_tex() -> dict[str, str]:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    table = sorted(get_builtin_uni2latex_dict().items(), reverse=True)  # So that the commoner character wins.
    return {tex: chr(code) for code, tex in table if chr(code) not in "\\{}$^~"}


def raised(text: str) -> str:
    """A superscript as plain text. One that Unicode cannot raise gets a caret, so that 2^n does not read as 2n."""
    bare = text.strip().replace("−", "-").replace("–", "-")
    if _NUMBER_OR_CHARGE.fullmatch(bare):
        return superscript(bare)
    return text if _RAISED_ANYWAY.fullmatch(bare) else f"^{_as_one(bare)}"


def lowered(text: str) -> str:
    return subscript(text) if _NUMBER_OR_CHARGE.fullmatch(text) else text


def superscript(digits: str) -> str:
    return digits.translate(_SUPERSCRIPTS)


def subscript(digits: str) -> str:
    return digits.translate(_SUBSCRIPTS)


def without_tex(text: str) -> str:
    """Formulas as near as plain text gets, for a search index or a comparison. It may lose their structure."""
    if "$" not in text:
        return text
    parts = []
    for prose, formula in split_maths(text):
        parts.append(prose)
        if formula:
            parts.append(_plain_formula(formula.strip("$")))
    return "".join(parts)


def _as_one(tex: str) -> str:
    """In brackets if it is a sum or the like, so that (a+b)/c does not read as a+b/c."""
    return f"({tex})" if _OPERATOR.search(tex.strip(), 1) else tex


def _plain_formula(tex: str) -> str:
    tex = _DOUBLE_BRACES.sub(r"\1", _STYLE.sub("", tex))
    for _ in range(_NESTED_FRACTIONS):
        tex = _FRACTION.sub(lambda found: f"{_as_one(found[1])}/{_as_one(found[2])}", tex)
    tex = _MACRO.sub(lambda found: symbol(found["name"]) or found["name"].replace("sqrt", "√"), tex)
    tex = _RAISED_NUMBER.sub(lambda found: superscript(found["digit"] or found["number"]), tex)
    tex = _LOWERED_NUMBER.sub(lambda found: subscript(found["digit"] or found["number"]), tex)
    tex = _ARGUMENT.sub(lambda found: found["sign"] + _as_one(found["argument"]), tex)
    return _SPACING_AND_BRACES.sub("", tex).strip()
