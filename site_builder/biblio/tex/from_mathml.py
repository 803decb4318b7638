"""A publisher's formula, in MathML or TeX, as we keep it: plain text if that can say it, and TeX if not."""

import re

from site_builder.biblio.tex.scripts import with_number_scripts

_LAYOUTS = {
    "msub": "{0}_{{{1}}}",
    "msup": "{0}^{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "munder": "{0}_{{{1}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
}
_MOST_ARGUMENTS = 3
_UNSEEN = {"annotation", "annotation-xml", "mphantom"}
_TOKENS = {"mi", "mn", "mo", "mtext", "ms"}
_GROUPS = "math mrow mstyle mpadded menclose semantics mspace msqrt mfenced mtable mtr mtd mmultiscripts"
_PRESCRIPTS = ("mprescripts", "none")
ELEMENTS = {*_LAYOUTS, *_UNSEEN, *_TOKENS, *_GROUPS.split(), *_PRESCRIPTS}

_INVISIBLE_OPERATOR = re.compile("[\u2061-\u2064]")
_NEEDS_TEX = re.compile(r"[\\^_{}]")


def as_tex(name: str, parts: list[str]) -> str:
    """Write a MathML element as TeX. `parts` are its children, which are TeX already."""
    text = "".join(parts)
    if name in _LAYOUTS:
        return _LAYOUTS[name].format(*parts, *[""] * _MOST_ARGUMENTS)
    if name in _UNSEEN:
        return ""
    match name:
        case "math":
            return as_formula(_INVISIBLE_OPERATOR.sub("", text).replace("−", "-"))
        case "msqrt":
            return rf"\sqrt{{{text}}}"
        case "mfenced":
            return f"({','.join(parts)})"
        case "mmultiscripts":
            return _with_scripts(parts)
        case "mtd" | "mtr":
            return f"{text} "
    return re.sub("([{}%#$])", r"\\\1", text.strip()) if name in _TOKENS else text


def _with_scripts(parts: list[str]) -> str:
    """Write `mmultiscripts`. An empty part comes before the scripts that stand in front, as an isotope's do."""
    match parts:
        case [base, lower, upper]:
            return base + _scripts(lower, upper)
        case [base, "", lower, upper]:
            return _scripts(lower, upper) + base
        case [base, lower, upper, "", lower_before, upper_before]:
            return _scripts(lower_before, upper_before) + base + _scripts(lower, upper)
    return "".join(parts)


def _scripts(lower: str, upper: str) -> str:
    return (f"_{{{lower}}}" if lower else "") + (f"^{{{upper}}}" if upper else "")


def as_formula(tex: str) -> str:
    """Return a publisher's TeX as it is stored, without the whole document in which Springer wraps each formula."""
    tex = tex.rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0].strip()
    tex = tex.removeprefix(r"\(").removesuffix(r"\)").strip("$ \n")
    plain = with_number_scripts(tex)
    return f"${tex}$" if _NEEDS_TEX.search(plain) else plain
