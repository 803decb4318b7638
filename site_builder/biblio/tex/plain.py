"""Formulas as plain text: for a page's title, a feed or a mail, and for searching and comparing."""

import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element

from site_builder.biblio.tex import scripts
from site_builder.biblio.tex.standard_form import Unclear
from site_builder.biblio.tex.symbols import symbol
from site_builder.biblio.tex.to_mathml import VECTOR_ARROW, tree
from site_builder.text.formulas import opened, split_formulas, split_maths

_INVISIBLE = re.compile("[\u2061-\u2064\ufe00-\ufe0f\u200b]")
_RELATIONS = frozenset("=≠<>≤≥⩽⩾≪≫≈∼≃≅≡∝≲≳∈∉⊂⊃⊆⊇→←↔⇒⇐⇔↦⟶⟹⟺∣≔")
_BEFORE_A_TERM = {"", *"+-±([{,", *_RELATIONS}
_AFTER_A_TERM = {"", *"+-±)]},.", *_RELATIONS}
_COMBINING = {"ˆ": "\u0302", "\u0302": "\u0302", "˜": "\u0303", "~": "\u0303", "¯": "\u0304", "˙": "\u0307"}
_COMBINING |= {"¨": "\u0308", VECTOR_ARROW: "\u20d7"}
_ONE_THING = re.compile(r"[\d.]+|\S[\u0300-\u036f]?")  # 12, x
_ONE_FACTOR = re.compile(rf"(?:{_ONE_THING.pattern})[{scripts.RAISED_DIGITS}{scripts.LOWERED_DIGITS}]*")  # x²
_RAISED_ALREADY = re.compile("[′″‴]+")
_ONE_SCRIPT = re.compile(f"[{scripts.RAISED_DIGITS}]{{2}}|[{scripts.LOWERED_DIGITS}]{{2}}")  # x^2{}^3 is not x²³.
_LOOSE_END = re.compile(r"[\^_√](?:[\w.]+|\S)$")  # What follows `x_i` directly would look like a part of the index.

_SIZES_AND_FONTS = r"left|right|[bB]igg?[lr]?|rm|bf|it|cal|math[a-z]+"
_LAYOUT = re.compile(rf"\\(?:begin|end)\{{[^{{}}]*\}}|\\(?:{_SIZES_AND_FONTS})(?![a-zA-Z])|\\[^a-zA-Z]|&|\}}(?=\{{)")
_COMMAND = re.compile(r"\\(?P<name>[a-zA-Z]+)(?P<argument>\s*\{)?")
_BRACE = re.compile("[{}]")


def readable(text: str) -> str:
    """Show the formulas and powers of a text in Unicode. A formula that one line cannot say stays TeX."""
    if "$" not in text and "\\" not in text:
        return scripts.with_raised_numbers(text)
    pairs = split_formulas(text)
    return "".join(scripts.with_raised_numbers(prose) + (one and plain_formula(one)) for prose, one in pairs)


def without_tex(text: str) -> str:
    """Reduce formulas to ordinary letters and signs, for a search index or a comparison. They may lose their layout."""
    if "$" not in text:
        return text
    return "".join(prose + (one and _searchable(one)) for prose, one in split_maths(text))


def plain_formula(formula: str) -> str:
    """Write a formula, given with its delimiters, as one line of text, or return its source if none can say it."""
    return _one_line(formula) or " ".join(formula.split())


@lru_cache(maxsize=4096)
def _searchable(formula: str) -> str:
    return "".join(map(_unstyled, _one_line(formula) or _signs_in(opened(formula).tex)))


def _unstyled(character: str) -> str:
    """Replace a letter of a mathematical font, such as ℝ, with the ordinary one."""
    is_styled = unicodedata.decomposition(character).startswith("<font>")
    return unicodedata.normalize("NFKC", character) if is_styled else character


def _signs_in(tex: str) -> str:
    """Salvage the words and signs of a formula that cannot be converted. An unknown command counts as a word."""
    tex = _COMMAND.sub(_sign_of_command, _LAYOUT.sub(" ", scripts.with_number_scripts(tex)))
    return " ".join(_BRACE.sub("", tex).split())


def _sign_of_command(found: re.Match[str]) -> str:
    """A command with an argument, such as `\\overline{x}`, only styles that argument."""
    return symbol(found["name"]) or ("" if found["argument"] else f" {found['name']} ")


@lru_cache(maxsize=4096)
def _one_line(formula: str) -> str:
    """Return "" for a formula that would read wrong in one line."""
    root = tree(formula)
    try:
        return "" if root is None else " ".join(_line(root).replace(": =", " :=").split())
    except Unclear:
        return ""


def _line(node: Element) -> str:
    if node.get("class") in ("overline", "underline", "struck") or node.get("linethickness") == "0":
        raise Unclear
    parts = list(node)
    match node.tag:
        case "mi" | "mn" | "mtext" | "mo" if not parts:
            return _token(node)
        case "mspace":
            return " " if "width" in node.attrib else ""
        case "math" | "mrow" | "mstyle" | "mpadded":
            return _row(parts)
        case "mover" if (accent := _COMBINING.get(parts[1].text or "")) and len(letter := _line(parts[0])) == 1:
            return unicodedata.normalize("NFC", letter + accent)
        case "msub" | "munder" if "accentunder" not in node.attrib:
            return _base(parts[0]) + _lowered(_tight(parts[1]))
        case "msup":
            return _base(parts[0]) + _raised(_tight(parts[1]))
        case "msubsup" | "munderover":
            return _base(parts[0]) + _lowered(_tight(parts[1])) + _raised(_tight(parts[2]))
        case "mfrac":
            return "/".join(_bracketed(_line(part), _ONE_FACTOR) for part in parts)
        case "msqrt":
            return f"√{_bracketed(_row(parts))}"
    raise Unclear


def _token(node: Element) -> str:
    text = _INVISIBLE.sub("", node.text or "").replace("−", "-")
    if node.tag != "mo":
        is_word = len(text) > 1 and node.tag != "mn"  # In bold or sans letters, a search would not find it.
        return unicodedata.normalize("NFKC", text) if is_word else text
    if text in _RELATIONS:
        return f" {text} "
    return text or (" " if "lspace" in node.attrib else "")  # A space follows a function's name.


def _row(children: list[Element]) -> str:
    shown = [(child, text) for child in children if (text := _line(child))]
    line = ""
    for at, (child, text) in enumerate(shown):
        if _is_fraction(child):
            after = "".join(later for _, later in shown[at + 1 : at + 4])
            if line.rstrip()[-1:] not in _BEFORE_A_TERM or after.lstrip()[:1] not in _AFTER_A_TERM:
                text = f"({text})"  # 1/2x would be unclear.
        if _ONE_SCRIPT.fullmatch(line[-1:] + text[0]):
            raise Unclear
        needs_gap = _LOOSE_END.search(line) and text[0].isalnum()
        line += f" {text}" if needs_gap else text
    return line


def _is_fraction(node: Element) -> bool:
    return node.tag == "mfrac" or (node.tag == "mrow" and len(node) == 1 and _is_fraction(node[0]))


def _base(node: Element) -> str:
    is_compound = _is_fraction(node) or node.tag in ("msup", "msubsup", "msqrt")
    return f"({_line(node)})" if is_compound else _line(node).strip()


def _tight(script: Element) -> str:
    return re.sub(r" ([^\w\s]) ", r"\1", _line(script)).strip()


def _raised(script: str) -> str:
    if scripts.NUMBER_OR_CHARGE.fullmatch(script):
        return scripts.superscript(script)
    if _RAISED_ALREADY.fullmatch(script):
        return script
    return {"∘": "°", "∗": "*"}.get(script) or f"^{_bracketed(script)}"


def _lowered(script: str) -> str:
    if scripts.NUMBER_OR_CHARGE.fullmatch(script):
        return scripts.subscript(script)
    return f"_{script if script.isalpha() else _bracketed(script)}"


def _bracketed(text: str, unless: re.Pattern[str] = _ONE_THING) -> str:
    return text.strip() if unless.fullmatch(text.strip()) else f"({text.strip()})"
