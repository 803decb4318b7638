"""TeX as people write it, put into the part of LaTeX that math-core converts right."""

import re
from collections.abc import Iterator

from site_builder import limits
from site_builder.biblio.tex.symbols import SYNONYMS
from site_builder.text.formulas import Formula

MACROS = {
    **{name: rf"\{commoner}{{#1}}" for name, commoner in SYNONYMS.items()},
    "mbox": r"\text{#1}",
    "emph": r"\textit{#1}",
    "ensuremath": "{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "TeX": r"\text{TeX}",
    "LaTeX": r"\text{LaTeX}",
}
# Each formula is converted by itself, so all would be number (1). Only `\tag` gives a number.
_ENVIRONMENTS = {
    "equation": "equation*",
    "displaymath": "equation*",
    "align": "align*",
    "gather": "gather*",
    "multline": "gather*",
    "multline*": "gather*",
    "split": "aligned",
    "smallmatrix": "matrix",
}
_ENVIRONMENT = re.compile(r"\\(?P<edge>begin|end)\s*\{(?P<name>[a-zA-Z]+\*?)\}")
_PLACEMENT = re.compile(r"(\\begin\{(?:aligned|gathered|array)\})\[[tcb]\]")
_LABEL = re.compile(r"\\label\s*\{[^{}]*\}")
_ROW_END = re.compile(r"\\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?|\\newline(?![a-zA-Z])")  # \\, \\[2pt]
_COMMENT_LINE = re.compile(r"(?:(?<=\n)|(?<=\\\\))[ \t]*%.*(?=\n)")
_PERCENT = re.compile(r"\\.|(?P<script>[\^_]\s*[\d.]*)?(?P<number>\d)?%(?=(?P<rest>[^\n]*))", re.DOTALL)
_WORD = re.compile(r"(?<![\\\w{])[^\W\d_]{2}")  # "of", but not \times or {aligned}
_TEXT_WITH_MATHS = re.compile(r"(?P<macro>\\(?:text(?:rm|bf|it)?|mbox))\{(?P<text>[^{}$]*+(?:\$[^$]++\$[^{}$]*+)++)\}")
_STRUCTURE = re.compile(r"\\(?:begin|end|tag)(?![a-zA-Z])|\\substack\s*\{|\\.|[{}&]", re.DOTALL)


class Unclear(ValueError):
    """Raised for a formula that could be shown wrong."""


def standard(formula: Formula) -> str:
    if len(formula.tex) > limits.FORMULA_CHARS:
        raise Unclear
    tex = _with_percent_signs(formula.tex, may_have_comments=formula.is_displayed and "\n" in formula.tex)
    tex = _ENVIRONMENT.sub(lambda found: rf"\{found['edge']}{{{_ENVIRONMENTS.get(found['name'], found['name'])}}}", tex)
    tex = _ROW_END.sub(r"\\\\", _PLACEMENT.sub(r"\1", _LABEL.sub("", tex)))
    tex = _TEXT_WITH_MATHS.sub(_text_beside_maths, tex)

    loose = set(_outside_environments(tex))
    if (loose and not formula.is_displayed) or loose == {"&"}:  # A lone & may be meant as a sign.
        raise Unclear
    name = "align*" if "&" in loose else "gather*"
    return rf"\begin{{{name}}}{tex}\end{{{name}}}" if loose else tex


def _with_percent_signs(tex: str, may_have_comments: bool) -> str:
    """To TeX, % starts a comment. On one line that would swallow the closing dollar, so there it is a percent sign."""

    def escaped(found: re.Match[str]) -> str:
        if found[0].startswith("\\"):
            return found[0]
        follows_number = found["number"] and not found["script"]
        if may_have_comments and (not follows_number or _WORD.search(found["rest"])):
            raise Unclear
        return found[0].replace("%", r"\%")

    return _PERCENT.sub(escaped, _COMMENT_LINE.sub("", tex) if may_have_comments else tex)


def _text_beside_maths(found: re.Match[str]) -> str:
    r"""`\text{if $x$}` becomes `{\text{if }{x}}`."""
    pieces = enumerate(found["text"].split("$"))
    return "{" + "".join(f"{'' if at % 2 else found['macro']}{{{piece}}}" for at, piece in pieces if piece) + "}"


def _outside_environments(tex: str) -> Iterator[str]:
    """Yield the row ends, column marks and tags that no table holds. math-core would silently drop such a row end."""
    is_table: list[bool] = []  # It has an item for each group that is open.
    for token in _STRUCTURE.findall(tex):
        if token in ("{", r"\begin") or token.startswith(r"\substack"):
            is_table.append(token != "{")
            if len(is_table) > limits.NESTING // 2:
                raise Unclear
        elif token in ("}", r"\end") and is_table:
            is_table.pop()
        elif token in (r"\\", "&", r"\tag") and not any(is_table):
            yield token
