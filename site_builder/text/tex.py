"""TeX in running text: accents, escapes and styling become the characters that a reader should see."""

import re
import unicodedata

from site_builder.text.maths import split_maths, subscript, superscript, symbol

_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u0306\u030c\u030b\u0327\u0328\u030a\u0323\u0331"
_ACCENTS = dict(zip("`'^~=.\"uvHckrdb", _COMBINING, strict=True))
_LETTER = r"\\[ij](?![a-zA-Z]) ?|[a-zA-Z]"
_ACCENT = rf"\\(?:([`'^~=.\"])|([uvHckrdb])(?=[ {{]) ?)(?:\{{ ?({_LETTER}) ?\}}|({_LETTER}))"
_ACCENTED = re.compile(rf"(\{{)?{_ACCENT}(?(1)\}})")
_STYLES = (
    r"text(?:bf|it|tt|sc|sf|sl|rm|up|md|normal)?|emph|underline|uline|mbox|hbox|math(?:rm|bf|it|sf|tt)|bm"
    r"|url|nolinkurl|ensuremath|MakeUppercase|uppercase|NoCaseChange|textcolor\{[^{}]*\}|mkbib(?:emph|bold|italic)"
)
_SWITCHES = r"it|bf|em|tt|sc|sl|rm|sf|itshape|bfseries|scshape|ttfamily|small|large|relax"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\href\{([^{}]*)\}\{(?:\1|https?:[^{}]*|this (?:https? )?(?:url|URL)|here)\}", r"\1"),
        (r"\\href\{([^{}]*)\}\{([^{}]*)\}", r"\2 (\1)"),
        (r"\\footnote\{([^{}]*)\}", r" (\1)"),
        (r"\\(?:enquote|mkbibquote)\{([^{}]*)\}", r"“\1”"),
        (r"~?\\cite[pt]?\{([^{}]*)\}", r" [\1]"),
        (rf"\\(?:{_STYLES}) ?\{{([^{{}}]*)\}}", r"\1"),
        (rf"\{{\\(?:{_SWITCHES})(?![a-zA-Z]) ?([^{{}}]*)\}}", r"\1"),
    )
]
_SCRIPT = re.compile(r"\\text(super|sub)script\{([-+]?\d+)\}")
_MACRO = re.compile(r"(\{)?\\([a-zA-Z]+)(\{\}| (?=[a-z}]))?(?(1)\})")
_LETTER_MACROS = frozenset(("ss o O l L ae AE oe OE aa AA i j").split())
_SPACING = re.compile(r"\\[,;: ]|\\\\(?= |$)|\\(?:newline|par|noindent|xspace|q?quad)(?![a-zA-Z])")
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
_BIBTEX_LITERAL = re.compile(f"({'|'.join(map(re.escape, _BIBTEX_LITERALS))})(?:(?<=[a-z]) )?")
_HELD = 0xF0000  # A private-use plane, in which literal characters wait while braces are stripped.
_RELEASE = {_HELD + ord(character): character for character in _BIBTEX_LITERALS.values()}


def convert(prose: str) -> str:
    """Prose with its known macros resolved. Unknown ones stay as they are."""
    if "\\" in prose:
        prose = prose.replace("\\%", "%")  # By far the commonest, and often the only one.
    if "\\" not in prose:
        return prose
    prose = _ACCENTED.sub(_accented, prose)
    prose = _SCRIPT.sub(lambda found: (superscript if found[1] == "super" else subscript)(found[2]), prose)
    prose = _MACRO.sub(_macro, _SPACING.sub(" ", prose))
    for _ in range(6):  # From the innermost group outwards.
        before = prose
        for pattern, replacement in _REWRITES:
            prose = pattern.sub(replacement, prose)
        if prose == before:
            break
    return re.sub(r"\\([%&#_${}])|\\[-/!@]", r"\1", prose)


def _accented(found: re.Match[str]) -> str:
    letter = (found[4] or found[5]).strip("\\ ")
    return unicodedata.normalize("NFC", letter + _ACCENTS[found[2] or found[3]])


def _macro(found: re.Match[str]) -> str:
    character = symbol(found[2])
    if not character:
        return found[0]
    keeps_space = found[3] == " " and not found[1] and found[2] not in _LETTER_MACROS
    text = character + " " * keeps_space
    is_argument = found[1] and re.search(
        r"(?:\\[a-zA-Z]+|[_^])$", found.string[max(0, found.start() - 20) : found.start()]
    )
    return f"{{{text}}}" if is_argument else text


def from_bibtex(value: str) -> str:
    """A BibTeX value, in which every brace, tie and double hyphen is TeX."""
    parts = []
    for prose, formula in split_maths(" ".join(value.split())):
        prose = _BIBTEX_LITERAL.sub(lambda found: chr(_HELD + ord(_BIBTEX_LITERALS[found[1]])), prose)
        prose = re.sub(r"(\\[a-zA-Z]+)\{(?=[^}])", r"\1 {", convert(prose))
        prose = re.sub(r"(?<=[^\s/(])~(?=\S)", " ", prose).replace("---", "—").replace("--", "–")
        parts.append(prose.replace("{", "").replace("}", "").translate(_RELEASE) + formula)
    return "".join(parts)
