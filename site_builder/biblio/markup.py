"""The HTML, JATS and MathML that publishers leave in titles and abstracts, as plain text.

Only a known tag that is also closed counts as markup, so `a<b`, `<think>` and `<script>` stay text.
"""

import re
from dataclasses import dataclass, field

from site_builder import limits
from site_builder.biblio.tex import from_mathml
from site_builder.biblio.tex.scripts import lowered, raised

_STYLES = set(
    """i b u em strong italic bold underline sc scp smallcaps small span font tt monospace roman sans-serif
    named-content styled-content xref uri email inline-formula disp-formula formula alternatives""".split()
)
_BLOCKS = set("p div sec section abstract abstracttext para simple-para ul ol li list list-item blockquote".split())
_HEADINGS = set("title section-title st h1 h2 h3 h4 h5 h6".split())
_LINKS = {"a", "ext-link"}
_BREAKS = {"br", "break"}
_TEX = {"tex-math", "tex"}
_KNOWN = _STYLES | _BLOCKS | _HEADINGS | _LINKS | _BREAKS | _TEX | {"sub", "inf", "sup", "math", "inline-graphic"}
_TAG = re.compile(
    r"""< (?P<closes>/)? (?P<prefix> (?:jats|mml|m|ce|ns\d) : )? (?P<name>[a-z][a-z\d_-]{0,30})
        (?P<attributes> (?: \s+ [\w:-]{1,40} = (?:"[^"<>]*" | '[^'<>]*') ){0,20} )
        \s* (?P<is_empty>/)? >""",
    re.VERBOSE | re.IGNORECASE,
)
_WEB_ADDRESS = re.compile(r"""href=["'](https?://[^"']+)""")
_SECTION_LABEL = re.compile(r"""\bLabel=["']([^"']+)""")  # PubMed
_COMMENT_OR_CDATA = re.compile(r"<!--[^<>]*-->|<\?[^<>]*\?>|<!\[CDATA\[|\]\]>")
_PARAGRAPH = re.compile("<p>", re.IGNORECASE)


@dataclass
class _Element:
    """An element whose closing tag has not come yet."""

    name: str = ""
    opening: str = ""
    parts: list[str] = field(default_factory=list)
    formula: str = ""  # The last formula among its children.


def without_tags(text: str) -> str:
    if "<" not in text or ">" not in text:
        return text
    stack, position = [_Element()], 0
    for tag in _TAG.finditer(text):
        name = tag["name"].lower()
        is_in_maths = stack[-1].name in from_mathml.ELEMENTS
        if name in _KNOWN or tag["prefix"] or (is_in_maths and name in from_mathml.ELEMENTS):
            _add_text(stack[-1], text[position : tag.start()])
            position = tag.end()
            _take(tag, name, stack)
    if not position:
        return text
    _add_text(stack[-1], text[position:])
    while len(stack) > 1:
        _leave_unclosed(stack)
    plain = "".join(stack[0].parts)
    if _PARAGRAPH.match(plain):  # HTML need not close its paragraphs.
        plain = _PARAGRAPH.sub(" ", plain)
    return text if plain == text else " ".join(plain.split())


def _add_text(element: _Element, text: str) -> None:
    """In MathML the parts are a fraction's or a power's arguments, so the space between them is none."""
    if text.strip() or element.name not in from_mathml.ELEMENTS:
        element.parts.append(text)


def _take(tag: re.Match[str], name: str, stack: list[_Element]) -> None:
    if name in _BREAKS or tag["is_empty"]:
        stack[-1].parts.append(" " if name in _BREAKS or name in _BLOCKS else "")
    elif not tag["closes"] and len(stack) <= limits.NESTING:
        stack.append(_Element(name, "" if tag["prefix"] and name in _STYLES | _BLOCKS else tag[0]))
    elif tag["closes"] and any(element.name == name for element in stack):
        while stack[-1].name != name:
            _leave_unclosed(stack)
        element = stack.pop()
        stack[-1].parts.append(_as_text(element))
        if name in _TEX or (name == "math" and not stack[-1].formula):
            stack[-1].formula = stack[-1].parts[-1]
    elif not tag["prefix"]:
        stack[-1].parts.append(tag[0])


def _leave_unclosed(stack: list[_Element]) -> None:
    element = stack.pop()
    stack[-1].parts.append(element.opening + "".join(element.parts))


def _as_text(element: _Element) -> str:
    name, text = element.name, "".join(element.parts)
    if name in from_mathml.ELEMENTS:
        return from_mathml.as_tex(name, element.parts)
    if name in _TEX:
        return from_mathml.as_formula(_COMMENT_OR_CDATA.sub("", text))
    if name in ("alternatives", "inline-formula"):  # These hold one formula as TeX, as MathML and as a picture.
        return element.formula or text
    if name in ("sub", "inf", "sup"):
        return raised(text) if name == "sup" else lowered(text)
    if name in _HEADINGS:
        return _heading(text)
    if name in _BLOCKS:
        label = _SECTION_LABEL.search(element.opening)
        return f"{_heading(label[1]) if label else ''} {text} "
    address = _WEB_ADDRESS.search(element.opening) if name in _LINKS else None
    return f"{text} ({address[1]})" if address and text.strip() not in address[1] else text


def _heading(text: str) -> str:
    text = text.strip().rstrip(":. ")
    if text.lower() in ("", "abstract", "summary", "unlabelled"):
        return " "
    return f" {text} " if text.endswith("?") else f" {text}: "
