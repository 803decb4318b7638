"""A formula as a tree of MathML, with only the elements and attributes that we know a browser to show right."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, ParseError, fromstring

from site_builder import limits
from site_builder.biblio.tex.standard_form import MACROS, Unclear, standard
from site_builder.text.formulas import opened

if TYPE_CHECKING:
    from math_core import LatexToMathML

VECTOR_ARROW = "→"
_APPLY_FUNCTION = "\u2061"

_ELEMENTS = frozenset(
    (
        "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover mtable mtr mtd"
        " mmultiscripts mprescripts mstyle mpadded mphantom"
    ).split()
)
_ATTRIBUTES = frozenset(
    (
        "display mathvariant stretchy symmetric largeop movablelimits form accent accentunder linethickness"
        " displaystyle scriptlevel lspace rspace minsize maxsize width height depth"
    ).split()
)
_LENGTH = re.compile(r"0|\d(?:\.\d+)?r?em")  # A longer one would push the page apart.
_GAP = re.compile(r"padding-(left|right):0\.(?:1667|2222|2778)em")  # TeX's thin, medium and thick space.
_GREEK_CAPITAL = re.compile("[Α-Ω]")  # TeX sets these upright, but math-core may leave them to slant.
_COLOUR = re.compile(r"color:(#[0-9A-Fa-f]{6})")

# A strict Content-Security-Policy forbids `style`, so static/css/site.css has a class for each that matters.
_CLASS_OF_STYLE = {
    "text-align:left": "left",
    "text-align:right": "right",
    "padding-left:0": "flush-left",
    "padding-right:0": "flush-right",
    "padding-left:1em": "case",
    "padding-left:0.1em": "between-rules",
    "padding-top:0": "tight",
    "width:50%": "margin",
    "margin-left:-0.16666667em": "back",
    "border-left:0.05emsolidcurrentcolor": "rule-left",
    "border-right:0.05emsolidcurrentcolor": "rule-right",
    "border-top:0.05emsolidcurrentcolor": "rule-top",
    "font-variant-caps:small-caps": "small-caps",
}
_NEEDLESS_STYLE = re.compile(
    r"justify-items:.*|padding-bottom:0|padding-right:0\.1em|padding-top:0\.1667em|width:(?:[\d.]+rem|100%)|"
)
_CLASS_OF_ENCLOSURE = {"box": "boxed", "updiagonalstrike": "struck"}
_CLASS_OF_TEXT_TAG = {"b": "bold", "i": "italic", "em": "italic", "code": "typed", "span": ""}
# A combining mark has no width, so unless it is stretched Chromium draws it beside its letter.
_SPACING_MARKS = {"\u0302": "ˆ", "~": "˜"}
_COMBINING_ARROW = "\u20d7"
_NEVER_STRETCHED = ("~", "ˇ")
_LINE = "\u0332"  # Chromium does not stretch this mark of \overline and \underline.


@lru_cache(maxsize=4096)
def tree(formula: str) -> Element | None:
    """Convert a formula, given with its delimiters. Return None if it has to be shown as its source."""
    from math_core import LatexError

    written = opened(formula)
    try:
        xml = _converter().convert_with_local_state(standard(written), displaystyle=written.is_displayed)
        root = _checked(fromstring(xml.replace("&ApplyFunction;", _APPLY_FUNCTION)), depth=0)
    except (LatexError, ParseError, Unclear, UnicodeError):
        return None
    return root if "".join(root.itertext()).strip() else None


@cache
def _converter() -> "LatexToMathML":
    from math_core import LatexToMathML

    return LatexToMathML(macros=MACROS, fancy_error=False, allow_unreliable_rendering=True)


def _checked(node: Element, depth: int) -> Element:
    node = _in_core_mathml(node)
    if node.tag not in _ELEMENTS or depth > limits.NESTING:
        raise Unclear
    for style in node.attrib.pop("style", "").replace(" ", "").split(";"):
        _apply_style(node, style)
    if node.attrib.keys() - _ATTRIBUTES - {"class", "mathcolor"}:
        raise Unclear
    if not all(_LENGTH.fullmatch(node.get(name, "0")) for name in ("width", "height", "depth")):
        raise Unclear
    node[:] = [_checked(child, depth + 1) for child in node]
    return node


def _in_core_mathml(node: Element) -> Element:
    """What Chromium cannot draw by itself becomes a row with a class."""
    if node.tag == "menclose" and (name := _CLASS_OF_ENCLOSURE.get(node.get("notation", ""))):
        return _row(name, [child for child in node if "class" not in child.attrib])
    if node.tag in ("mover", "munder") and node[-1].text == _LINE:
        return _row("overline" if node.tag == "mover" else "underline", [node[0]])
    if node.tag == "mover" and "accent" in node.attrib:
        _fit_accent(node[0], node[1])
    if node.tag == "mi" and _GREEK_CAPITAL.fullmatch(node.text or ""):
        node.set("mathvariant", "normal")
    if node.tag == "mtable":
        _fill_rows(node)
    if node.tag == "mtext" and len(node) == 1 and node[0].tag in _CLASS_OF_TEXT_TAG:
        styled = node[0]
        if not (node.text or styled.tail or len(styled)):
            node = Element("mtext", styled.attrib)
            node.text = styled.text
            _add_class(node, _CLASS_OF_TEXT_TAG[styled.tag])
    return node


def _fit_accent(base: Element, accent: Element) -> None:
    mark, is_wide = accent.text or "", accent.get("stretchy") == "true"
    if mark == _COMBINING_ARROW:
        accent.text, accent.attrib = VECTOR_ARROW, {"stretchy": "false", "class": "vector"}
    elif is_wide and len("".join(base.itertext()).rstrip("\ufe00\ufe01")) > 1:
        if mark in _NEVER_STRETCHED:  # It would seem to belong to one letter.
            raise Unclear
    elif mark in _SPACING_MARKS:
        accent.text, accent.attrib = _SPACING_MARKS[mark], {"stretchy": "false"}
    elif any(map(unicodedata.combining, mark)):
        raise Unclear


def _fill_rows(table: Element) -> None:
    r"""A \hline is the top border of the cells below it, so a short row would cut it short."""
    columns = max(map(len, table), default=0)
    for row in table:
        if len(row) and "border-top" in row[0].get("style", ""):
            if len(row) == 1 and not len(row[0]):  # The line is below the last row.
                row[0].attrib = {"class": "rule-top empty"}
            row.extend([Element("mtd", {"class": "rule-top empty"}) for _ in range(columns - len(row))])


def _row(name: str, children: list[Element]) -> Element:
    row = Element("mrow", {"class": name})
    row.extend(children)
    return row


def _apply_style(node: Element, style: str) -> None:
    if style in _CLASS_OF_STYLE:
        _add_class(node, _CLASS_OF_STYLE[style])
    elif gap := _GAP.fullmatch(style):
        _add_class(node, f"gap-{gap[1]}")
    elif colour := _COLOUR.fullmatch(style):
        node.set("mathcolor", colour[1])
    elif not _NEEDLESS_STYLE.fullmatch(style):
        raise Unclear


def _add_class(node: Element, name: str) -> None:
    if name:
        node.set("class", f"{node.get('class', '')} {name}".lstrip())
