"""Text as dumps damage it, made into the plain text that a reader should get. Real formulas stay TeX."""

import html
import re
from html.entities import html5
from typing import NamedTuple

from site_builder.text import tex
from site_builder.text.clean import clean
from site_builder.text.maths import split_maths, subscript, superscript
from site_builder.text.tags import without_tags

_MOST_ROUNDS = 8
_ENTITY = re.compile(r"&(?P<name>#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")  # &#233; &#xE9; &eacute;
_INLINE_MATHS = re.compile(r"\\\( ?([^$]{1,500}?) ?\\\)")  # \(x\)
_DISPLAYED_MATHS = re.compile(r"\\\[ ?([^$]{1,500}?) ?\\\]")  # \[x\]


class _Rule(NamedTuple):
    sign: str  # A text that every match has. Looking for that is far faster than running the pattern.
    pattern: re.Pattern[str]
    replacement: str


def _rule(sign: str, pattern: str, replacement: str) -> _Rule:
    return _Rule(sign, re.compile(pattern, re.VERBOSE), replacement)


# Where it can, a pattern starts with its sign and then looks behind that, which is faster than the other way round.
_RULES = [
    # Pages that strip the backslash leave macro names behind; they are mended only where they cannot be words.
    _rule("times", r"times (?: (?<=\dtimes) | (?<=\d[kKMB]times) ) (?![a-z])", "×"),  # 3times, 10ktimes
    _rule("times", r"times (?<![a-zA-Z]times) ~? (?=\d)", "×"),  # times3
    _rule("sim", r"sim (?<![a-zA-Z_/-]sim) (?= [ ]? \$? \d++ (?![a-wyzRS][a-z]{2}) )", "∼"),  # sim10, not sim2real
    _rule("{", r"(?<![a-zA-Z\\]) (?:text(?:bf|it|tt|sc)|emph|underline) \{([^{}]*)\}", r"\1"),  # textbf{very}
    _rule("approx", r"approx (?<![a-zA-Z]approx) (?=\d)", "≈"),  # approx10
    _rule(
        "pm",
        r"""pm (?: (?<=[\d%]pm) (?=\d)              # 5pm1
                 | (?<=[\d%][ ]pm) (?=[ ]?\d+\.\d)  # 5 pm 0.1
                 | (?<=[ (]pm) (?=\d\.\d)           # (pm0.1)
               )""",
        "±",
    ),
    _rule("circ", r"(?<=\d) \^ (?: circ\b | \{circ\} | circ(?=C) )", "°"),  # 360^circ
    # What is left of TeX's punctuation.
    _rule("$", r"(?<=[×%]) \$ (?![\d\w]) | \$ (?=[×∼≈≤≥±])", ""),  # 3×$, $∼10
    _rule("``", r"(?<!`) `` (?!`) ([^`]{1,300}?) (?:''|\")", r"“\1”"),  # ``quoted''
    _rule("`", r"(?<![\w`]) ` ([^`'\s][^`']{0,80}) ' (?![\w'])", r"‘\1’"),  # `quoted'
    _rule(
        "~",
        r"""~ (?: (?<=[^\W\d]~) (?=[\w(\[])            # Table~2
                | (?<=[\d.,)]~) (?=[^\W\d]|[(\[])      # 8~GB, but not 5~10
                | (?<=[a-z]\.~) (?=\d)                 # Fig.~2
              )""",
        " ",
    ),
    _rule("{", r"(?<![\w^{}\\$]) \{([A-Z][\w-]*)\} (?!\})", r"\1"),  # {BERT}
    # Broken links.
    _rule("http", r"(https?) [ ]? : [ ]? / [ ]? / [ ]? (?=[\w-]+\.)", r"\1://"),  # https: //example.org
    _rule("github", r"github (?: \.[ ] | [ ]\. | [ ]\.[ ] ) com (?=/)", "github.com"),  # github. com/
    _rule("github", r"(github\.com/) [ ] (?=[\w.-]+/[\w.-])", r"\1"),  # github.com/ ada/weave
    _rule(
        "github",
        r"""(github\.com/[\w.-]+/) [ ]
            (?= \w*(?:[a-z][A-Z]|[-_\d])[\w-]*  # github.com/ada/ FastWeave, which is no ordinary word
              | [\w-]+\.?$                      # or any word that ends the text
            )""",
        r"\1",
    ),
    _rule("{", r"(https?://[^\s{}]{1,500}) \{[^{}]{0,300}\}", r"\1"),  # https://example.org{this url}
]

# Macro names that are no words, and so are mended wherever they stand alone.
_LOST_SYMBOLS = {
    "leq": "≤",
    "geq": "≥",
    "neq": "≠",
    "rightarrow": "→",
    "leftarrow": "←",
    "leftrightarrow": "↔",
    "Rightarrow": "⇒",
    "uparrow": "↑",
    "downarrow": "↓",
    "ldots": "…",
    "cdots": "⋯",
    "cdot": "·",
    "infty": "∞",
}
_LOST_SYMBOL = re.compile(rf"(?<![a-zA-Z\\/_.-])(?P<name>{'|'.join(_LOST_SYMBOLS)})(?![a-z_/-])")
_SIGNS_OF_LOST_SYMBOLS = ("leq", "geq", "neq", "arrow", "dot", "infty")
_POWER_IN_PROSE = re.compile(r"(?<=[\w)])\^\{(?P<number>[-+]?\d+)\}")  # 10^{-3}

# Formulas that are really text.
_LONE_SCRIPT = re.compile(r"(?:\{\})?(?P<sign>[\^_])(?:(?P<digit>[-+\d])|\{(?P<number>[-+\d]+)\})")  # R$^2$, CO$_2$
_UPRIGHT_NUMBER = re.compile(r"\{\\(?:text|textrm|mathrm|mbox)\{([-+−\d]+)\}\}")  # Zotero's Ca$^{\textrm{2+}}$
_STYLED_WORD = re.compile(r"\\(?:text[a-z]{0,2}|emph|mathrm|mathtt|mathsf)\{[^{}\\$]+\}")  # \texttt{Weave}
_NEEDLESS_BRACES = re.compile(r"\{([^\w{}\\]|[\d.]+)\}")  # 1{,}000
_TRIVIAL_FORMULA = re.compile(
    r"""[-+<>=≈∼≤≥±~ ]*
        (?: [^\W\d]                       # A letter,
          | [\d.,\-–+×%∼±° ]* [kKMBGx]?   # an amount,
          | [^\w\s\\^{}]                  # or a symbol.
        )
        [×%]?""",
    re.VERBOSE,
)
_LONGEST_TRIVIAL_FORMULA = 39


def repair(text: str) -> str:
    """Repeats until nothing changes, so that repaired text passes through a second ingest as it is."""
    text = clean(text)
    for _ in range(_MOST_ROUNDS):
        mended = _mend(text)
        if mended == text:
            break
        text = clean(mended)
    return text


def _mend(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(_character_of_entity, text)
    if "\\(" in text or "\\[" in text:
        text = _INLINE_MATHS.sub(r"$\1$", text)
        text = _DISPLAYED_MATHS.sub(r"$$\1$$", text)
    if "$" not in text:
        return _mend_prose(text)
    return "".join(_mend_prose(prose) + _mend_formula(formula) for prose, formula in split_maths(text))


def _character_of_entity(found: re.Match[str]) -> str:
    entity, name = found[0], found["name"]
    if name.startswith("#"):
        return html.unescape(entity)
    return html5.get(f"{name};", entity)  # `unescape` would also take the "&not" out of "&notable;".


def _mend_prose(prose: str) -> str:
    prose = tex.convert(prose)
    for rule in _RULES:
        if rule.sign in prose:
            prose = rule.pattern.sub(rule.replacement, prose)
    if any(sign in prose for sign in _SIGNS_OF_LOST_SYMBOLS):
        prose = _LOST_SYMBOL.sub(lambda found: _LOST_SYMBOLS[found["name"]], prose)
    if "^{" in prose:
        prose = _POWER_IN_PROSE.sub(lambda found: superscript(found["number"]), prose)
    return prose


def _mend_formula(formula: str) -> str:
    """A lone symbol, a number or a styled word is text that only happened to be set as maths."""
    if not formula:
        return ""
    body = formula.strip("$").strip()
    if script := _LONE_SCRIPT.fullmatch(_UPRIGHT_NUMBER.sub(r"{\1}", body).replace("−", "-")):
        return (superscript if script["sign"] == "^" else subscript)(script["digit"] or script["number"])
    plain = tex.convert(body).replace("^∘", "°").replace("^{∘}", "°")
    plain = _NEEDLESS_BRACES.sub(r"\1", plain)
    is_trivial = len(plain) <= _LONGEST_TRIVIAL_FORMULA and _TRIVIAL_FORMULA.fullmatch(plain) and "_" not in plain
    return plain if is_trivial or _STYLED_WORD.fullmatch(body) else formula


def repair_marked_up(text: str) -> str:
    """Also without a publisher's tags, even those that were escaped as `&lt;i&gt;`."""
    text = repair(without_tags(text))
    for _ in range(_MOST_ROUNDS):
        if (plain := without_tags(text)) == text:
            break
        text = repair(plain)
    return text
