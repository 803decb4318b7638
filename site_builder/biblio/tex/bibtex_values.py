"""The value of a BibTeX field, in which every brace, tie and double hyphen is TeX."""

import re

from site_builder.biblio.tex import prose as tex
from site_builder.biblio.tex.symbols import LITERALS, MARKS, symbol, written_as
from site_builder.text.formulas import split_maths

_ANY_TEX = re.compile(r"[\\{}~$]|--|''")
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"  # Braces may nest three deep.
_BEFORE_ALL_ELSE = [
    (re.compile(r"\\ifmmode(?![a-zA-Z]).{0,80}?\\else ?(.{0,80}?)\\fi(?![a-zA-Z])(?:\{\}| )?"), r"{\1}"),  # APS
    (re.compile(r"\\vphantom(?:\{\\?[{}]\}|\\[{}])"), ""),  # Zotero balances a literal brace with this.
    (re.compile(r"\$\\backslash\$n(?=[A-Z]|\$\\backslash)"), " "),  # Mendeley's line break.
    (re.compile(r"\$\\backslash\$"), r"\\textbackslash{}"),
    (re.compile(r"\\\(\{\}([\^_])\{\\mbox\{([^{}]*)\}\}\\\)"), r"$\1{\2}$"),  # DBLP
]
_LONE_SYMBOL = re.compile(r"(?<!\\)\$\\(?P<name>[a-zA-Z]+)\$")  # $\alpha$$\beta$ would look displayed.
_ENSURED_MATHS = re.compile(rf"\\ensuremath ?{_GROUP}")
_ENDS_IN_MACRO = re.compile(r"\\[a-zA-Z]+$")
_CODE_POINT = re.compile(r"\\unicode\{(?:x(?P<hex>[0-9A-Fa-f]{2,5})|(?P<decimal>\d{2,5}))\}")  # DBLP
_MARK = re.compile(rf"\\({'|'.join(MARKS)})(?![a-zA-Z])")
# Better BibTeX ends these with a space, which TeX swallows.
_SPACE_AFTER_PUNCTUATION = re.compile(r"(?<! )(\\text(?:e[nm]dash|quote[a-z]+|less|greater|slash|underscore)) (?=\w)")

_LITERAL = re.compile(f"(?P<literal>{'|'.join(map(re.escape, LITERALS))})(?:(?<=[a-z]) )?")
# While TeX's own braces and ties are removed, each literal one has a stand-in from a private-use plane.
_PRIVATE_USE = 0xF0000
_STAND_INS = {literal: chr(_PRIVATE_USE + ord(character)) for literal, character in LITERALS.items()}
_FROM_STAND_INS = {ord(_STAND_INS[literal]): character for literal, character in LITERALS.items()}
# Without its braces, e^{x+y} would say something else. A whole number or one letter needs none.
_LONG_SCRIPT = re.compile(
    r"""(?<!\\) (?: \^ (?!\{(?:[-+]?\d+|\w)\})  # n^{1/2}, 2^{nk}
                 | _ (?=\{\w+[-+*/,]) )        # x_{t+1}
        \{ [^{}\\]{1,30} \}""",
    re.VERBOSE,
)
_BRACES_TO_STAND_INS = str.maketrans({"{": _STAND_INS[r"\{"], "}": _STAND_INS[r"\}"]})
_PROTECTING_BRACES = re.compile(r"(\\[a-zA-Z]+ ?|\})?\{([^{}\\]*)\}")  # The inner ones of \emph{a {B} c}
_DEEPEST_GROUPS = 4
_MACRO_BEFORE_TEXT = re.compile(r"(\\[a-zA-Z]++)(?=[{}]++\w)")
_TIE = re.compile(r"(?<=[^\s/(])~(?=\S)")  # "Fig.~2", but not "about ~10" or "example.org/~ada"
_TEX_IN_IDENTIFIER = re.compile(r"\\(?:url|doi|path|nolinkurl)(?= ?\{)|\\(?=[_%&#$~])|[{}]")
_SIGN_IN_IDENTIFIER = re.compile(r"\$?\\(text[a-z]+|sim)(?![a-zA-Z])\$? ?|\$([<>_])\$")


def plain_text(value: str) -> str:
    value = " ".join(value.split())
    if not _ANY_TEX.search(value):
        return value
    if "\\" in value:
        for pattern, replacement in _BEFORE_ALL_ELSE:
            value = pattern.sub(replacement, value)
        value = _LONE_SYMBOL.sub(lambda found: symbol(found["name"]) or found[0], tex.with_dollars(value))
    return "".join(_plain_prose(prose) + _ENSURED_MATHS.sub(_unwrapped, maths) for prose, maths in split_maths(value))


def identifier(value: str) -> str:
    """Read a DOI or URL, in which a tilde or two hyphens are no TeX."""
    if "\\" in value or "$" in value:
        value = _SIGN_IN_IDENTIFIER.sub(_sign, value)
    return _TEX_IN_IDENTIFIER.sub("", value)


def _sign(found: re.Match[str]) -> str:
    if found[2]:
        return found[2]
    as_typed = {"sim": "~", "textendash": "--", "textemdash": "---"}
    return as_typed.get(found[1]) or LITERALS.get(f"\\{found[1]}") or symbol(found[1]) or found[0]


def _unwrapped(found: re.Match[str]) -> str:
    """Within a formula, `\\ensuremath` adds nothing."""
    before, after = found.string[found.start() - 1], found.string[found.end() : found.end() + 1]
    if before in "^_":
        return f"{{{found[1]}}}"
    return f"{found[1]} " if after.isalpha() and _ENDS_IN_MACRO.search(found[1]) else found[1]


def _plain_prose(prose: str) -> str:
    if "\\ensuremath" not in prose:
        return _without_macros(prose)
    prose = _ENSURED_MATHS.sub(_symbol_or_formula, prose)
    return "".join(_without_macros(words) + formula for words, formula in split_maths(prose))


def _symbol_or_formula(found: re.Match[str]) -> str:
    body = found[1].strip()
    plain = (symbol(body[1:]) if body.startswith("\\") else "") or written_as(found[0]) or body
    return f"${body}$" if re.search(r"[\\^_]", plain) else f"{{{plain}}}"


def _without_macros(prose: str) -> str:
    prose = _LONG_SCRIPT.sub(lambda found: found[0].translate(_BRACES_TO_STAND_INS), prose)
    if "\\" in prose:
        prose = _LITERAL.sub(lambda found: _STAND_INS[found["literal"]], prose)
        prose = _CODE_POINT.sub(_character, prose)
        prose = _MARK.sub(lambda found: MARKS[found[1]], prose)
        prose = tex.convert(_SPACE_AFTER_PUNCTUATION.sub(r"\1{}", prose))
    prose = prose.replace("---", "—").replace("--", "–")
    if "\\" in prose:
        for _ in range(_DEEPEST_GROUPS):
            prose = tex.convert(_PROTECTING_BRACES.sub(lambda found: found[0] if found[1] else found[2], prose))
    prose = _MACRO_BEFORE_TEXT.sub(r"\1 ", prose)  # An unknown macro must not run into what follows.
    prose = _TIE.sub(" ", prose).replace("{", "").replace("}", "")
    return prose if prose.isascii() else prose.translate(_FROM_STAND_INS)


def _character(found: re.Match[str]) -> str:
    return chr(int(found["hex"], 16) if found["hex"] else int(found["decimal"]))
