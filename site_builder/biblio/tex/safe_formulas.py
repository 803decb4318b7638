"""Which formulas may go into someone's TeX document: those of known commands, put together as TeX demands."""

import re
from collections import deque

from site_builder import limits
from site_builder.biblio.tex.symbols import SYNONYMS

SYMBOLS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho
    sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    times div pm mp cdot ast star circ bullet oplus ominus otimes odot cap cup vee wedge lor land setminus dagger
    leq geq neq le ge ne ll gg equiv sim simeq approx cong propto prec succ preceq succeq perp parallel mid models
    subset supset subseteq supseteq in ni notin vdash forall exists neg lnot emptyset infty partial nabla top bot
    rightarrow leftarrow leftrightarrow Rightarrow Leftarrow Leftrightarrow to gets mapsto uparrow downarrow iff
    longrightarrow hookrightarrow ell hbar aleph Re Im wp prime angle triangle sharp flat sum prod int oint bigcup
    bigcap bigoplus bigotimes langle rangle lceil rceil lfloor rfloor ldots cdots vdots ddots dots backslash
""".split()
_WITHOUT_ARGUMENT = """
    log ln lg exp sin cos tan cot sinh cosh tanh arcsin arccos arctan min max sup inf lim limsup liminf det dim deg
    ker gcd arg hom Pr bmod quad qquad rm bf it sf tt cal displaystyle textstyle not colon vert Vert lbrace rbrace
""".split()
_ONE_ARGUMENT = """
    sqrt hat widehat tilde widetilde bar overline underline vec dot ddot check breve acute grave pmod
    mathrm mathbf mathit mathsf mathtt mathcal mathop
""".split()
_WITH_TEXT = "mbox textrm textbf textit textsf texttt textsc emph".split()
_ARGUMENTS = (
    dict.fromkeys((*SYMBOLS, *_WITHOUT_ARGUMENT, *",;:! |%&#$_"), 0)
    | dict.fromkeys((*_ONE_ARGUMENT, *_WITH_TEXT), 1)
    | {"frac": 2, "stackrel": 2}
)
# A command that needs a package is replaced with the nearest that does not.
_STAND_INS = {
    "text": "mbox",
    "operatorname": "mathrm",
    "dfrac": "frac",
    "tfrac": "frac",
    "overset": "stackrel",
    "mathbb": "mathbf",
    "boldsymbol": "mathbf",
    "bm": "mathbf",
    "mathscr": "mathcal",
    "mathfrak": "mathrm",
    "leqslant": "leq",
    "geqslant": "geq",
    "varnothing": "emptyset",
    "implies": "Rightarrow",
    "lvert": "vert",
    "rvert": "vert",
    "lVert": "Vert",
    "rVert": "Vert",
}
_TOKEN = re.compile(r"\\(?:[a-zA-Z]+|.)|\S", re.DOTALL)
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)", re.DOTALL)
_SIZE_OF_BRACKET = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])\.?")
_BRACES = {"{": r"\lbrace ", "}": r"\rbrace "}  # BibTeX counts an escaped brace too.
_NEVER = frozenset("%#&@$^_}")


def is_known(formula: str) -> bool:
    """Whether the formula can be written as it is, for a document that loads the usual packages."""
    needs_change = any(command in _BRACES or command in SYNONYMS for command in _COMMAND.findall(formula))
    return not needs_change and bool(without_packages(formula))


def without_packages(formula: str) -> str:
    """Return the formula as inline TeX that needs no package, or "" if it might not compile."""
    tex = _SIZE_OF_BRACKET.sub("", formula.removeprefix("$").removesuffix("$").strip("$"))
    tex = _COMMAND.sub(_stand_in, tex)
    tokens = deque(_TOKEN.findall(tex))
    try:
        _take_row(tokens, depth=0)
    except (ValueError, IndexError):
        return ""
    return f"${tex}$" if tex.isascii() and tex.strip() and not tokens else ""


def _stand_in(found: re.Match[str]) -> str:
    command = SYNONYMS.get(found[1], found[1])
    return _BRACES.get(command) or f"\\{_STAND_INS.get(command, command)}"


def _take_row(tokens: deque[str], depth: int) -> None:
    """Take tokens up to a closing brace. Nothing may have two superscripts, or two subscripts."""
    scripts = ""
    while tokens and tokens[0] != "}":
        if tokens[0] in ("^", "_"):
            if tokens[0] in scripts:
                raise ValueError(tokens[0])
            scripts += tokens.popleft()
            _take_argument(tokens, depth, may_be_styled=True)
        elif tokens[0] == "'" and "^" in scripts:
            raise ValueError(tokens[0])
        else:
            scripts = ""
            _take_one(tokens, depth)


def _take_one(tokens: deque[str], depth: int) -> None:
    token = tokens.popleft()
    if token in _NEVER or depth > limits.NESTING:
        raise ValueError(token)
    if token == "{":
        _take_row(tokens, depth + 1)
        tokens.popleft()
    elif token.removeprefix("\\") in _WITH_TEXT:
        _take_words(tokens)
    elif token.startswith("\\"):
        if token.removeprefix("\\") not in _ARGUMENTS:
            raise ValueError(token)
        for _ in range(_ARGUMENTS[token.removeprefix("\\")]):
            _take_argument(tokens, depth + 1)


def _take_argument(tokens: deque[str], depth: int, *, may_be_styled: bool = False) -> None:
    """An argument without braces must be one symbol, or after ^ and _ something like `\\mathrm{max}`."""
    command = tokens[0].removeprefix("\\")
    is_styled = may_be_styled and command.startswith(("math", "text", "frac")) and command != "mathop"
    if tokens[0].startswith("\\") and not is_styled and (command not in SYMBOLS or command.endswith("dots")):
        raise ValueError(command)
    _take_one(tokens, depth)


def _take_words(tokens: deque[str]) -> None:
    if tokens.popleft() != "{":
        raise ValueError(tokens)
    while (token := tokens.popleft()) != "}":
        if token in _NEVER or token.startswith(("\\", "{")):
            raise ValueError(token)
