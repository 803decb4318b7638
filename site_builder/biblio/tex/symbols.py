"""What TeX's commands stand for, in the tables that reading, writing and showing formulas share."""

from functools import lru_cache

ACCENTS = {
    "`": "\N{COMBINING GRAVE ACCENT}",
    "'": "\N{COMBINING ACUTE ACCENT}",
    "^": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "~": "\N{COMBINING TILDE}",
    "=": "\N{COMBINING MACRON}",
    ".": "\N{COMBINING DOT ABOVE}",
    '"': "\N{COMBINING DIAERESIS}",
    "u": "\N{COMBINING BREVE}",
    "v": "\N{COMBINING CARON}",
    "H": "\N{COMBINING DOUBLE ACUTE ACCENT}",
    "c": "\N{COMBINING CEDILLA}",
    "k": "\N{COMBINING OGONEK}",
    "r": "\N{COMBINING RING ABOVE}",
    "d": "\N{COMBINING DOT BELOW}",
    "h": "\N{COMBINING HOOK ABOVE}",
    "b": "\N{COMBINING MACRON BELOW}",
}

# These commands are letters, so they may stand within a word, as in `Stra\ss e`.
LETTERS = dict(
    zip("ss o O l L ae AE oe OE aa AA i j dh DH dj DJ th TH ng NG".split(), "ßøØłŁæÆœŒåÅıȷðÐđĐþÞŋŊ", strict=True)
)

# These are signs only in the prose of a BibTeX value. Elsewhere `\S` and `\P` are more often an author's own macros.
MARKS = {"S": "§", "P": "¶"}

# These write the characters that TeX would otherwise take for markup.
LITERALS = {
    r"\{": "{",
    r"\}": "}",
    r"\$": "$",
    r"\textdollar": "$",
    r"\textbraceleft": "{",
    r"\textbraceright": "}",
    r"\lbrace": "{",
    r"\rbrace": "}",
    r"\textbackslash": "\\",
    r"\textasciitilde": "~",
    r"\texttildelow": "~",
    r"\textasciicircum": "^",
    r"\~{}": "~",
    r"\^{}": "^",
}

# In a formula, each of these commands means the same as a commoner one.
SYNONYMS = {"hbox": "text", "mathds": "mathbb", "mathbbm": "mathbb", "pmb": "boldsymbol"}

# pylatexenc knows all other symbols. It lacks these, or gives another character for them.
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
    "ne": "≠",
    "neg": "¬",
    "land": "∧",
    "lor": "∨",
    "models": "⊨",
    "bot": "⊥",
    "gets": "←",
    "iff": "⟺",
    "Re": "ℜ",
    "Im": "ℑ",
    "triangle": "△",
}


@lru_cache(maxsize=4096)
def symbol(macro: str) -> str:
    """Return the character that a macro without arguments stands for, or ""."""
    if character := LETTERS.get(macro) or _OWN_SYMBOLS.get(macro):
        return character
    from pylatexenc.latex2text import get_default_latex_context_db

    spec = get_default_latex_context_db().get_macro_spec(macro)
    text = getattr(spec, "simplify_repl", None)
    if isinstance(text, str) and len(text) == 1:
        return "" if text in "\n\\" else text
    return written_as(f"\\{macro}") or written_as(f"\\ensuremath{{\\{macro}}}")


def written_as(tex: str) -> str:
    """Return the character for which tools write just this TeX, or ""."""
    return _characters_by_tex().get(tex, "")


@lru_cache(maxsize=1)
def _characters_by_tex() -> dict[str, str]:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    table = sorted(get_builtin_uni2latex_dict().items(), reverse=True)  # The lower, commoner code wins.
    return {tex: chr(code) for code, tex in table if chr(code) not in "\\{}$^~"}
