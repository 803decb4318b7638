"""TeX formulas as MathML. The converter lets HTML through, so only known elements and attributes are kept."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from markupsafe import escape

from site_builder.text.maths import without_tex

WIDE_FORMULA = 18  # A formula with more characters than this, as plain text, may have to scroll.

_ELEMENTS = frozenset(
    (
        "mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover mtable mtr mtd"
        " mstyle mpadded mphantom menclose"
    ).split()
)
_ATTRIBUTES = frozenset(
    ("mathvariant stretchy fence form accent linethickness displaystyle scriptlevel columnalign lspace rspace").split()
)
_MODEST_WIDTH = re.compile(r"[012]?\.?\d*em")  # 0.167em
# Macros that use each other could multiply without bound.
_DEFINES_MACRO = re.compile(r"\\(?:(?:re)?newcommand|def|newenvironment|DeclareMathOperator)")


@lru_cache(maxsize=4096)
def mathml(formula: str) -> str:
    """The HTML of a formula with its dollar signs. What cannot be converted is shown as it was written."""
    from latex2mathml.converter import convert_to_element

    tex = formula.strip("$").strip()
    if _DEFINES_MACRO.search(tex):
        return str(escape(formula))
    try:
        body = "".join(map(_element, convert_to_element(tex)))
    except Exception:  # The converter raises a dozen unrelated types.
        return str(escape(formula))
    plain = without_tex(formula)
    element = f'<math alttext="{escape(plain)}">{body}</math>'
    if len(plain) > WIDE_FORMULA:  # What scrolls must be within the keyboard's reach.
        return f'<span class="wide-maths" tabindex="0">{element}</span>'
    return element


def _element(node: Element) -> str:
    tag = node.tag if node.tag in _ELEMENTS else "mrow"
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in node.items() if key in _ATTRIBUTES)
    if tag == "mspace" and _MODEST_WIDTH.fullmatch(node.get("width", "")):
        attributes += f' width="{node.get("width")}"'
    text = escape(html.unescape(node.text or ""))
    children = "".join(map(_element, node))
    return f"<{tag}{attributes}>{text}{children}</{tag}>"
