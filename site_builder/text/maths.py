"""Finding TeX maths in plain text, where a dollar sign may also be money."""

import re
from collections.abc import Iterator
from functools import lru_cache

from site_builder.model import limits

FORMULA = re.compile(rf"(?<![\\$])(\$\$?)((?:[^$\\]|\\.){{1,{limits.FORMULA_CHARS}}})\1(?!\$)", re.S)
_TEXT_MACRO = re.compile(r"\\(?:text\w*|math\w+|operatorname|mbox|begin|end)\{[^{}]*\}|\\[a-zA-Z]+|[_^]\{[^{}]*\}")
_SUPERSCRIPTS = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_SUBSCRIPTS = str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋")
_OWN_SYMBOLS = {"ldots": "…", "dots": "…", "textquotesingle": "'", "TeX": "TeX", "LaTeX": "LaTeX", "cdot": "·"}


def is_formula(found: re.Match[str]) -> bool:
    """Whether what stands between two dollar signs is maths, and not the words between two prices."""
    body = found[2]
    marked = bool(re.search(r"\\[a-zA-Z]|[\^_]", body))
    wordy = len(re.findall(r"(?<![\w\\])[a-zA-Z]{3,}(?![\w(])", _TEXT_MACRO.sub("", body)))
    priced = found.string[found.end() : found.end() + 1].isdigit() and body[0].isdigit()
    if body != body.strip():
        return not wordy and not priced and (marked or (found[1] == "$$" and bool(body.strip())))
    if priced:
        return marked and not wordy
    return wordy <= (3 if marked else 0 if body[0].isdigit() else 1)


def split_maths(text: str) -> Iterator[tuple[str, str]]:
    """Pairs of prose and the formula after it, with its dollar signs. The last formula is empty."""
    start = position = 0
    while "$" in text and (found := FORMULA.search(text, position)):
        if is_formula(found):
            yield text[start : found.start()], found[0]
            start = position = found.end()
        else:
            position = found.start() + len(found[1])
    yield text[start:], ""


@lru_cache(maxsize=4096)
def symbol(macro: str) -> str:
    """The character that a macro without arguments stands for, or ""."""
    if macro in _OWN_SYMBOLS:
        return _OWN_SYMBOLS[macro]
    from pylatexenc.latex2text import get_default_latex_context_db

    spec = get_default_latex_context_db().get_macro_spec(macro)
    text = getattr(spec, "simplify_repl", None)
    return text if isinstance(text, str) and len(text) == 1 and text not in "\n\\" else ""


def superscript(digits: str) -> str:
    return digits.translate(_SUPERSCRIPTS)


def subscript(digits: str) -> str:
    return digits.translate(_SUBSCRIPTS)


def without_tex(text: str) -> str:
    """Formulas as near as plain text gets, for a page's title, a search index or a comparison."""
    if "$" not in text:
        return text
    return "".join(prose + _plain_formula(formula.strip("$")) for prose, formula in split_maths(text))


def _plain_formula(tex: str) -> str:
    tex = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", tex)
    tex = re.sub(r"\\(?:text[a-z]{0,2}|math[a-z]+|operatorname|left|right|rm|bf|it|cal)(?![a-zA-Z]) ?", "", tex)
    tex = re.sub(r"\\([a-zA-Z]+)", lambda found: symbol(found[1]) or found[1].replace("sqrt", "√"), tex)
    tex = re.sub(r"\^(?:(\d)|\{([-+]?\d+)\})", lambda found: superscript(found[1] or found[2]), tex)
    tex = re.sub(r"_(?:(\d)|\{(\d+)\})", lambda found: subscript(found[1] or found[2]), tex)
    return re.sub(r"\\[,;:! ]|[{}\\]", "", tex).strip()
