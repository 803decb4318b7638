"""TeX in running text: accents, escapes and styling become the characters that a reader should see."""

import re
import unicodedata

from site_builder.biblio.tex.scripts import lowered, raised
from site_builder.biblio.tex.symbols import ACCENTS, LETTERS, symbol

_LETTER = r"\\[ij](?![a-zA-Z])[ ]?|[^\W\d_]"  # \i is an i without its dot.
# \'e, \"{\i}, {\c c}
_ACCENTED = re.compile(
    rf"""(?P<brace>\{{)?
         \\ (?: (?P<sign_accent>[`'^~=."]) | (?P<letter_accent>[uvHckrdbh]) (?=[ {{]) [ ]? )
         (?: \{{ [ ]? (?P<braced_letter>{_LETTER}) [ ]? \}} | (?P<letter>{_LETTER}) )
         (?(brace)\}})""",
    re.VERBOSE,
)
_SCRIPT = re.compile(r"\\text(?P<position>super|sub)script\{(?P<text>[^{}\\]*)\}")
_SPACING = re.compile(
    r"\\[,;: ]|\\\\(?= |$)|\\(?:newline|linebreak|space|thinspace|nobreakspace|par|noindent|xspace|q?quad)(?![a-zA-Z])"
)

# \alpha, \LaTeX{}, {\ss}
_MACRO = re.compile(r"(?P<brace>\{)?\\(?P<name>[a-zA-Z]+)(?P<ending>\{\}| (?=[a-z}]))?(?(brace)\})")
_TAKES_ARGUMENT = re.compile(r"(?:\\[a-zA-Z]+|[_^])$")
_LONGEST_MACRO = 20

_ARGUMENT = r"\{([^{}]*)\}"  # One that holds no further braces.
_STYLES = (
    r"text(?:bf|it|tt|sc|sf|sl|rm|up|md|normal)?|emph|underline|uline|mbox|hbox|math(?:rm|bf|it|sf|tt)|bm"
    r"|url|nolinkurl|ensuremath|MakeUppercase|uppercase|NoCaseChange|textcolor\{[^{}]*\}|mkbib(?:emph|bold|italic)"
    r"|MakeLowercase|lowercase|nocase|textcyr|textgreek|foreignlanguage\{[^{}]*\}|natexlab|path|ce"
)
_SWITCHES = r"it|bf|em|tt|sc|sl|rm|sf|itshape|bfseries|scshape|ttfamily|relax"
_LABEL_THAT_ADDS_NOTHING = r"\{(?:\1|https?:[^{}]*|this (?:https? )?(?:url|URL)|here)\}"
_SIZES = r"tiny|(?:script|footnote|normal)size|small|large|Large|LARGE|huge|Huge"
_REWRITES = [
    (re.compile(rf"\\(?:noopsort|SortNoop|hspace\*?|vspace\*?|raisebox|selectlanguage|index){_ARGUMENT}"), ""),
    (re.compile(r"\\(?:protect|relax|cyrchar|unskip|ignorespaces|allowbreak|nobreak(?:dash)?)(?![a-zA-Z]) ?"), ""),
    (re.compile(rf"\\href{_ARGUMENT}{_LABEL_THAT_ADDS_NOTHING}"), r"\1"),
    (re.compile(rf"\\href{_ARGUMENT}{_ARGUMENT}"), r"\2 (\1)"),
    (re.compile(rf"\\(?:text|nice|s)frac{_ARGUMENT}{_ARGUMENT}"), r"\1/\2"),
    (re.compile(rf"\\footnote{_ARGUMENT}"), r" (\1)"),
    (re.compile(rf"\\(?:enquote|mkbibquote){_ARGUMENT}"), r"“\1”"),
    (re.compile(rf"~?\\cite[pt]?{_ARGUMENT}"), r" [\1]"),
    (re.compile(rf"\\(?:{_STYLES}) ?{_ARGUMENT}"), r"\1"),  # \emph{very}
    (re.compile(rf"(?<=script\{{)\\(?:{_SIZES})(?![a-zA-Z]) ?"), ""),  # Those braces are the macro's.
    (re.compile(rf"\{{\\(?:{_SWITCHES}|{_SIZES})(?![a-zA-Z]) ?([^{{}}]*)\}}"), r"\1"),  # {\em very}
]
_DEEPEST_GROUPS = 6
_ESCAPE = re.compile(
    r"\\([%&#_${}])"  # \& stands for its character,
    r"|\\[-/!@]"  # and a hint for the typesetter, such as \-, for nothing.
)

# Text that was escaped once too often has two backslashes at both ends.
_INLINE_MATHS = re.compile(r"(?<!\\)(\\{1,2})\( ?([^$]{1,500}?) ?\1\)")
_DISPLAYED_MATHS = re.compile(r"(?<!\\)(\\{1,2})\[ ?([^$]{1,500}?) ?\1\]")


def with_dollars(text: str) -> str:
    r"""Write `\(x\)` and `\[x\]` with dollar signs, which is how formulas are stored."""
    if "\\(" not in text and "\\[" not in text:
        return text
    return _DISPLAYED_MATHS.sub(r"$$\2$$", _INLINE_MATHS.sub(r"$\2$", text))


def convert(prose: str) -> str:
    """Resolve the macros that are known, and leave the others as they are."""
    if "\\" in prose:
        prose = prose.replace("\\%", "%")  # It is by far the commonest, and often the only one.
    if "\\" not in prose:
        return prose
    prose = _ACCENTED.sub(_accented_letter, prose)
    prose = _SPACING.sub(" ", prose)
    prose = _MACRO.sub(_symbol_of_macro, prose)
    for _ in range(_DEEPEST_GROUPS):  # Each round resolves the innermost groups.
        if "\\" not in prose:
            break
        before = prose
        prose = _ACCENTED.sub(_accented_letter, prose)  # An accent may stand on another, or on a letter like \o.
        prose = _SCRIPT.sub(_raised_or_lowered, prose)
        for pattern, replacement in _REWRITES:
            prose = pattern.sub(replacement, prose)
        if prose == before:
            break
    return _ESCAPE.sub(r"\1", prose)


def _accented_letter(found: re.Match[str]) -> str:
    letter = (found["braced_letter"] or found["letter"]).strip("\\ ").replace("ı", "i")
    accent = ACCENTS[found["sign_accent"] or found["letter_accent"]]
    accented = unicodedata.normalize("NFC", letter + accent)
    return _in_its_braces(accented, found) if found["brace"] else accented


def _raised_or_lowered(found: re.Match[str]) -> str:
    return raised(found["text"]) if found["position"] == "super" else lowered(found["text"])


def _symbol_of_macro(found: re.Match[str]) -> str:
    character = symbol(found["name"])
    if not character:
        return found[0]
    if found["brace"]:
        return _in_its_braces(character, found)
    if found["ending"] == " " and found["name"] not in LETTERS:
        return f"{character} "
    return character


def _in_its_braces(character: str, found: re.Match[str]) -> str:
    """The braces of \\emph{\\alpha} are not the symbol's own, and must stay."""
    before = found.string[max(0, found.start() - _LONGEST_MACRO) : found.start()]
    return "{" + character + "}" if _TAKES_ARGUMENT.search(before) else character
