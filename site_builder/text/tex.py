"""TeX in running text: accents, escapes and styling become the characters that a reader should see."""

import re
import unicodedata

from site_builder.text.maths import split_maths, subscript, superscript, symbol

_ACCENTS = {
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
    "b": "\N{COMBINING MACRON BELOW}",
}
_LETTER = r"\\[ij](?![a-zA-Z])[ ]?|[a-zA-Z]"  # \i is an i without its dot.
# \'e, \"{\i}, {\c c}
_ACCENTED = re.compile(
    rf"""(?P<brace>\{{)?
         \\ (?: (?P<sign_accent>[`'^~=."]) | (?P<letter_accent>[uvHckrdb]) (?=[ {{]) [ ]? )
         (?: \{{ [ ]? (?P<braced_letter>{_LETTER}) [ ]? \}} | (?P<letter>{_LETTER}) )
         (?(brace)\}})""",
    re.VERBOSE,
)
_SCRIPT = re.compile(r"\\text(?P<position>super|sub)script\{(?P<number>[-+]?\d+)\}")
_SPACING = re.compile(r"\\[,;: ]|\\\\(?= |$)|\\(?:newline|par|noindent|xspace|q?quad)(?![a-zA-Z])")

# \alpha, \LaTeX{}, {\ss}
_MACRO = re.compile(r"(?P<brace>\{)?\\(?P<name>[a-zA-Z]+)(?P<ending>\{\}| (?=[a-z}]))?(?(brace)\})")
_LETTER_MACROS = frozenset(("ss o O l L ae AE oe OE aa AA i j").split())  # These stand within a word: Stra\ss e
_TAKES_ARGUMENT = re.compile(r"(?:\\[a-zA-Z]+|[_^])$")
_LONGEST_MACRO = 20

_ARGUMENT = r"\{([^{}]*)\}"  # One that holds no further braces.
_STYLES = (
    r"text(?:bf|it|tt|sc|sf|sl|rm|up|md|normal)?|emph|underline|uline|mbox|hbox|math(?:rm|bf|it|sf|tt)|bm"
    r"|url|nolinkurl|ensuremath|MakeUppercase|uppercase|NoCaseChange|textcolor\{[^{}]*\}|mkbib(?:emph|bold|italic)"
)
_SWITCHES = r"it|bf|em|tt|sc|sl|rm|sf|itshape|bfseries|scshape|ttfamily|small|large|relax"
_LABEL_THAT_ADDS_NOTHING = r"\{(?:\1|https?:[^{}]*|this (?:https? )?(?:url|URL)|here)\}"
_REWRITES = [
    (re.compile(rf"\\href{_ARGUMENT}{_LABEL_THAT_ADDS_NOTHING}"), r"\1"),
    (re.compile(rf"\\href{_ARGUMENT}{_ARGUMENT}"), r"\2 (\1)"),
    (re.compile(rf"\\footnote{_ARGUMENT}"), r" (\1)"),
    (re.compile(rf"\\(?:enquote|mkbibquote){_ARGUMENT}"), r"“\1”"),
    (re.compile(rf"~?\\cite[pt]?{_ARGUMENT}"), r" [\1]"),
    (re.compile(rf"\\(?:{_STYLES}) ?{_ARGUMENT}"), r"\1"),  # \emph{very}
    (re.compile(rf"\{{\\(?:{_SWITCHES})(?![a-zA-Z]) ?([^{{}}]*)\}}"), r"\1"),  # {\em very}
]
_DEEPEST_GROUPS = 6
_ESCAPE = re.compile(
    r"\\([%&#_${}])"  # \& stands for its character,
    r"|\\[-/!@]"  # and a hint for the typesetter, such as \-, for nothing.
)

_BIBTEX_LITERALS = {
    r"\{": "{",
    r"\}": "}",
    r"\$": "$",
    r"\textbraceleft": "{",
    r"\textbraceright": "}",
    r"\textbackslash": "\\",
    r"\textasciitilde": "~",
    r"\textasciicircum": "^",
    r"\~{}": "~",
    r"\^{}": "^",
}
_BIBTEX_LITERAL = re.compile(f"(?P<literal>{'|'.join(map(re.escape, _BIBTEX_LITERALS))})(?:(?<=[a-z]) )?")
# While TeX's own braces and ties are removed, each literal one has a stand-in from a private-use plane.
_PRIVATE_USE = 0xF0000
_STAND_INS = {literal: chr(_PRIVATE_USE + ord(character)) for literal, character in _BIBTEX_LITERALS.items()}
_FROM_STAND_INS = {ord(_STAND_INS[literal]): character for literal, character in _BIBTEX_LITERALS.items()}
_MACRO_BEFORE_ARGUMENT = re.compile(r"(\\[a-zA-Z]+)\{(?=[^}])")
_TIE = re.compile(r"(?<=[^\s/(])~(?=\S)")  # "Fig.~2", but not "about ~10" or "example.org/~ada"


def convert(prose: str) -> str:
    """Prose with its known macros resolved. Unknown ones stay as they are."""
    if "\\" in prose:
        prose = prose.replace("\\%", "%")  # By far the commonest, and often the only one.
    if "\\" not in prose:
        return prose
    prose = _ACCENTED.sub(_accented_letter, prose)
    prose = _SCRIPT.sub(_raised_or_lowered, prose)
    prose = _SPACING.sub(" ", prose)
    prose = _MACRO.sub(_symbol_of_macro, prose)
    for _ in range(_DEEPEST_GROUPS):  # From the innermost group outwards.
        before = prose
        for pattern, replacement in _REWRITES:
            prose = pattern.sub(replacement, prose)
        if prose == before:
            break
    return _ESCAPE.sub(r"\1", prose)


def _accented_letter(found: re.Match[str]) -> str:
    letter = (found["braced_letter"] or found["letter"]).strip("\\ ")
    accent = _ACCENTS[found["sign_accent"] or found["letter_accent"]]
    return unicodedata.normalize("NFC", letter + accent)


def _raised_or_lowered(found: re.Match[str]) -> str:
    return superscript(found["number"]) if found["position"] == "super" else subscript(found["number"])


def _symbol_of_macro(found: re.Match[str]) -> str:
    character = symbol(found["name"])
    if not character:
        return found[0]
    if found["brace"]:
        # The braces of \emph{\alpha} are not the symbol's own, and must stay.
        before = found.string[max(0, found.start() - _LONGEST_MACRO) : found.start()]
        return "{" + character + "}" if _TAKES_ARGUMENT.search(before) else character
    if found["ending"] == " " and found["name"] not in _LETTER_MACROS:
        return f"{character} "
    return character


def from_bibtex(value: str) -> str:
    """A BibTeX value, in which every brace, tie and double hyphen is TeX."""
    parts = []
    for prose, formula in split_maths(" ".join(value.split())):
        prose = _BIBTEX_LITERAL.sub(lambda found: _STAND_INS[found["literal"]], prose)
        prose = convert(prose)
        prose = _MACRO_BEFORE_ARGUMENT.sub(r"\1 {", prose)  # So that an unknown macro does not run into its argument.
        prose = _TIE.sub(" ", prose)
        prose = prose.replace("---", "—").replace("--", "–").replace("{", "").replace("}", "")
        parts.append(prose.translate(_FROM_STAND_INS) + formula)
    return "".join(parts)
