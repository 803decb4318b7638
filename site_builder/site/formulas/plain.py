"""Formulas where only text will do: in a page's title, a snippet, a feed or a mail."""

import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element

from site_builder.site.formulas.dialect import Unclear
from site_builder.site.formulas.tree import VECTOR_ARROW, tree
from site_builder.text.delimiters import split_formulas
from site_builder.text.maths import subscript, superscript
from site_builder.text.powers import with_raised_numbers

_INVISIBLE = re.compile("[\u2061-\u2064\ufe00-\ufe0f\u200b]")
_RELATIONS = frozenset("=≠<>≤≥⩽⩾≪≫≈∼≃≅≡∝≲≳∈∉⊂⊃⊆⊇→←↔⇒⇐⇔↦⟶⟹⟺∣≔")
_BEFORE_A_TERM = {"", *"+-±([{,", *_RELATIONS}
_AFTER_A_TERM = {"", *"+-±)]},.", *_RELATIONS}
_COMBINING = {"ˆ": "\u0302", "\u0302": "\u0302", "˜": "\u0303", "~": "\u0303", "¯": "\u0304", "˙": "\u0307"}
_COMBINING |= {"¨": "\u0308", VECTOR_ARROW: "\u20d7"}
_INTEGER = re.compile(r"[-+]?[0-9]+")
_ONE_THING = re.compile(r"[\d.]+|\S[\u0300-\u036f]?")  # 12, x
_ONE_FACTOR = re.compile(rf"(?:{_ONE_THING.pattern})[⁰¹²³⁴⁵⁶⁷⁸⁹₀-₉]*")  # x²
_RAISED_ALREADY = re.compile("[′″‴]+")
_ONE_SCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]{2}|[₀-₉₊₋]{2}")  # What x^2{}^3 would seem to have.
_LOOSE_END = re.compile(r"[\^_√](?:[\w.]+|\S)$")  # What follows `x_i` directly would look like a part of the index.


def readable(text: str) -> str:
    """Plain text with its formulas and powers as Unicode can show them."""
    if "$" not in text and "\\" not in text:
        return with_raised_numbers(text)
    return "".join(with_raised_numbers(prose) + (one and plain_formula(one)) for prose, one in split_formulas(text))


@lru_cache(maxsize=4096)
def plain_formula(formula: str) -> str:
    """Its source, if one line of text cannot say the same."""
    root = tree(formula)
    try:
        return " ".join((formula if root is None else _line(root).replace(": =", " :=")).split())
    except Unclear:
        return " ".join(formula.split())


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
    return text or (" " if "lspace" in node.attrib else "")  # After the name of a function.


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
    if _INTEGER.fullmatch(script) or script in ("+", "-"):
        return superscript(script)
    if _RAISED_ALREADY.fullmatch(script):
        return script
    return {"∘": "°", "∗": "*"}.get(script) or f"^{_bracketed(script)}"


def _lowered(script: str) -> str:
    return subscript(script) if _INTEGER.fullmatch(script) else f"_{script if script.isalpha() else _bracketed(script)}"


def _bracketed(text: str, unless: re.Pattern[str] = _ONE_THING) -> str:
    return text.strip() if unless.fullmatch(text.strip()) else f"({text.strip()})"
