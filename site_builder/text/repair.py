"""Text as dumps damage it, made into the plain text that a reader should get. Real formulas stay TeX."""

import html
import re
from html.entities import html5

from site_builder.text import tex
from site_builder.text.clean import clean
from site_builder.text.maths import split_maths, superscript

_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_TRIVIAL_FORMULA = re.compile(r"[-+<>=≈∼≤≥±~ ]*(?:[^\W\d]|[\d.,\-–+×%∼±° ]*[kKMBGx]?|[^\w\s\\^{}])[×%]?")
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

# Each rule has a text that must occur, because looking for that is far faster than running the pattern.
# Pages that strip the backslash leave macro names behind; they are mended only where they cannot be words.
_RULES = [
    (sign, re.compile(pattern), replacement)
    for sign, pattern, replacement in (
        ("times", r"times(?:(?<=\dtimes)|(?<=\d[kKMB]times))(?![a-z])", "×"),
        ("times", r"times(?<![a-zA-Z]times)~?(?=\d)", "×"),
        ("sim", r"sim(?<![a-zA-Z_/-]sim)(?= ?\$?\d++(?![a-wyzRS][a-z]{2}))", "∼"),
        ("{", r"(?<![a-zA-Z\\])(?:text(?:bf|it|tt|sc)|emph|underline)\{([^{}]*)\}", r"\1"),
        ("approx", r"approx(?<![a-zA-Z]approx)(?=\d)", "≈"),
        ("pm", r"pm(?:(?<=[\d%]pm)(?=\d)|(?<=[\d%] pm)(?= ?\d+\.\d)|(?<=[ (]pm)(?=\d\.\d))", "±"),
        ("circ", r"(?<=\d)\^(?:circ\b|\{circ\}|circ(?=C))", "°"),
        ("$", r"(?<=[×%])\$(?![\d\w])|\$(?=[×∼≈≤≥±])", ""),
        ("``", r"(?<!`)``(?!`)([^`]{1,300}?)(?:''|\")", r"“\1”"),
        ("`", r"(?<![\w`])`([^`'\s][^`']{0,80})'(?![\w'])", r"‘\1’"),
        ("~", r"~(?:(?<=[^\W\d]~)(?=[\w(\[])|(?<=[\d.,)]~)(?=[^\W\d]|[(\[])|(?<=[a-z]\.~)(?=\d))", " "),
        ("{", r"(?<![\w^{}\\$])\{([A-Z][\w-]*)\}(?!\})", r"\1"),
        ("http", r"(https?) ?: ?/ ?/ ?(?=[\w-]+\.)", r"\1://"),
        ("github", r"github(?:\. | \.| \. )com(?=/)", "github.com"),
        ("github", r"(github\.com/) (?=[\w.-]+/[\w.-])", r"\1"),
        ("github", r"(github\.com/[\w.-]+/) (?=\w*(?:[a-z][A-Z]|[-_\d])[\w-]*|[\w-]+\.?$)", r"\1"),
        ("{", r"(https?://[^\s{}]{1,500})\{[^{}]{0,300}\}", r"\1"),
    )
]
_LOST_SYMBOL = re.compile(rf"(?<![a-zA-Z\\/_.-])({'|'.join(_LOST_SYMBOLS)})(?![a-z_/-])")
_LOST_SIGNS = ("leq", "geq", "neq", "arrow", "dot", "infty")


def repair(text: str) -> str:
    """Repeats until nothing changes, so that repaired text passes through a second ingest as it is."""
    text = clean(text)
    for _ in range(8):
        text, before = _mend(text), text
        if text == before:
            break
        text = clean(text)
    return text


def _mend(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(_entity, text)
    if "\\(" in text or "\\[" in text:
        text = re.sub(r"\\\( ?([^$]{1,500}?) ?\\\)", r"$\1$", text)
        text = re.sub(r"\\\[ ?([^$]{1,500}?) ?\\\]", r"$$\1$$", text)
    if "$" not in text:
        return _mend_prose(text)
    return "".join(_mend_prose(prose) + _mend_formula(formula) for prose, formula in split_maths(text))


def _entity(found: re.Match[str]) -> str:
    return html.unescape(found[0]) if found[1][0] == "#" else html5.get(f"{found[1]};", found[0])


def _mend_prose(prose: str) -> str:
    prose = tex.convert(prose)
    for sign, pattern, replacement in _RULES:
        if sign in prose:
            prose = pattern.sub(replacement, prose)
    if any(sign in prose for sign in _LOST_SIGNS):
        prose = _LOST_SYMBOL.sub(lambda found: _LOST_SYMBOLS[found[1]], prose)
    if "^{" in prose:
        prose = re.sub(r"(?<=[\w)])\^\{([-+]?\d+)\}", lambda found: superscript(found[1]), prose)
    return prose


def _mend_formula(formula: str) -> str:
    """A lone symbol, a number or a styled word is text that only happened to be set as maths."""
    if not formula:
        return ""
    body = formula.strip("$").strip()
    if script := re.fullmatch(r"(?:\{\})?\^(?:(\d)|\{(\d+)\})", body):
        return superscript(script[1] or script[2])
    plain = re.sub(r"\{([^\w{}\\]|[\d.]+)\}", r"\1", tex.convert(body).replace("^∘", "°").replace("^{∘}", "°"))
    styled_word = re.fullmatch(r"\\(?:text[a-z]{0,2}|emph|mathrm|mathtt|mathsf)\{[^{}\\$]+\}", body)
    is_trivial = len(plain) < 40 and _TRIVIAL_FORMULA.fullmatch(plain) and "_" not in plain
    return plain if styled_word or is_trivial else formula


def strip_inline_tags(text: str) -> str:
    """Without the italics and the like that publishers leave in their records. Other markup stays text."""
    if "</" not in text:
        return text
    text = re.sub(r"<jats:title>Abstract</jats:title>|</?jats:(?:p|sec|title)\b[^<>]{0,200}>", " ", text)
    text = re.sub(r"<sup>([-+]?\d+)</sup>", lambda found: superscript(found[1]), text)
    paired = r'<(i|em|sub|sup|inf|scp|italic|jats:\w+|span(?= class="nocase"))(?: class="nocase")?>([^<>]*)</\1>'
    for _ in range(3):
        text = re.sub(paired, r"\2", text)
    return text
