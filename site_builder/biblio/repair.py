"""Text as dumps damage it, made into the plain text that a reader should get. Real formulas stay TeX."""

import html
import re
from functools import lru_cache
from html.entities import html5
from typing import NamedTuple

from site_builder.biblio.markup import without_tags
from site_builder.biblio.tex import prose as tex
from site_builder.biblio.tex.scripts import NUMBER_SCRIPT, superscript, with_number_scripts
from site_builder.biblio.tex.symbols import symbol
from site_builder.text.clean import clean
from site_builder.text.formulas import split_maths

_LONGEST_REMEMBERED = 60
_MOST_ROUNDS = 8
_ENTITY = re.compile(r"&(?P<name>#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")  # &#233; &#xE9; &eacute;


class _Rule(NamedTuple):
    sign: str  # Every match has this text. Looking for it is far faster than running the pattern.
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
    # These mend what is left of TeX's punctuation.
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
    # These mend broken links.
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

# These macro names are no words, so they are mended wherever they stand alone.
_LOST_SYMBOLS = "leq geq neq rightarrow leftarrow leftrightarrow Rightarrow uparrow downarrow ldots cdots cdot infty"
_LOST_SYMBOL = re.compile(rf"(?<![a-zA-Z\\/_.-])(?P<name>{'|'.join(_LOST_SYMBOLS.split())})(?![a-z_/-])")
_SIGNS_OF_LOST_SYMBOLS = ("leq", "geq", "neq", "arrow", "dot", "infty")
_POWER_IN_PROSE = re.compile(r"(?<=[\w)])\^\{(?P<number>[-+]?\d+)\}")  # 10^{-3}

# These tell the formulas that are really text.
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
    """Mend a text until nothing changes, so that it passes through a second ingest as it is."""
    return _repaired(text) if len(text) > _LONGEST_REMEMBERED else _remembered(text)


def _repaired(text: str) -> str:
    text = clean(text)
    for _ in range(_MOST_ROUNDS):
        mended = _mend(text)
        if mended == text:
            break
        text = clean(mended)
    return text


_remembered = lru_cache(maxsize=4096)(_repaired)  # Names, tags and venues come again and again.


def _mend(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(_character_of_entity, text)
    text = tex.with_dollars(text)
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
        prose = _LOST_SYMBOL.sub(lambda found: symbol(found["name"]), prose)
    if "^{" in prose:
        prose = _POWER_IN_PROSE.sub(lambda found: superscript(found["number"]), prose)
    return prose


def _mend_formula(formula: str) -> str:
    """A lone symbol, a number or a styled word is text that only happened to be set as maths."""
    if not formula:
        return ""
    body = formula.strip("$").strip()
    script = _UPRIGHT_NUMBER.sub(r"{\1}", body).replace("−", "-").removeprefix("{}")
    if NUMBER_SCRIPT.fullmatch(script):  # R$^2$, CO$_2$
        return with_number_scripts(script)
    plain = tex.convert(body).replace("^∘", "°").replace("^{∘}", "°")
    plain = _NEEDLESS_BRACES.sub(r"\1", plain)
    is_trivial = len(plain) <= _LONGEST_TRIVIAL_FORMULA and _TRIVIAL_FORMULA.fullmatch(plain) and "_" not in plain
    return plain if is_trivial or _STYLED_WORD.fullmatch(body) else formula


def repair_marked_up(text: str) -> str:
    """Repair a text and remove a publisher's tags, even those that were escaped as `&lt;i&gt;`."""
    text = repair(without_tags(text))
    for _ in range(_MOST_ROUNDS):
        if (plain := without_tags(text)) == text:
            break
        text = repair(plain)
    return text
