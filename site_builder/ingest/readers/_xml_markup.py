"""The text of an XML element that has markup within it."""

from xml.etree.ElementTree import Element

_BLOCKS = ("p", "div", "br", "li", "h1", "h2", "h3", "h4")
_SHIFTED = {"sup": "sup", "sub": "sub", "superscript": "sup", "subscript": "sub"}  # The long ones are EndNote's.
# What follows the first part of a MathML element.
_LATER_PARTS = {
    "msup": ["<sup>{}</sup>"],
    "msub": ["<sub>{}</sub>"],
    "msubsup": ["<sub>{}</sub>", "<sup>{}</sup>"],
    "mfrac": ["/{}"],
}


def marked_text(element: Element | None) -> str:
    """Raised and lowered text keeps its HTML tags, since 10<sup>6</sup> is not 106. So do XHTML's paragraphs."""
    return "" if element is None else _within(element).strip()


def _within(element: Element) -> str:
    return (element.text or "") + "".join(_marked(child) + (child.tail or "") for child in element)


def _marked(element: Element) -> str:
    if element.tag == "math":
        return _formula(element)
    text = _within(element)
    for style in (element.tag, *element.get("face", "").split()):
        if tag := _SHIFTED.get(style):
            return f"<{tag}>{text}</{tag}>"
    return f"<p>{text}</p>" if element.tag in _BLOCKS else text


def _formula(element: Element) -> str:
    parts = [_formula(child) for child in element if not child.tag.startswith("annotation")]
    for place, shape in enumerate(_LATER_PARTS.get(element.tag, []), 1):
        if place < len(parts):
            parts[place] = shape.format(parts[place])
    text = (element.text or "").strip() + "".join(parts)
    return f"√({text})" if element.tag == "msqrt" else text
