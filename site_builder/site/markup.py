"""Plain text and Markdown as HTML. Nothing that a paper says becomes an element, but for some MathML."""

import html
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

from site_builder.text import links, markdown
from site_builder.text.maths import split_maths, without_tex
from site_builder.text.slugs import slugify

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_MATH_ELEMENTS = frozenset(
    (
        "mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover mtable mtr mtd"
        " mstyle mpadded mphantom menclose"
    ).split()
)
_MATH_ATTRIBUTES = frozenset(
    ("mathvariant stretchy fence form accent linethickness displaystyle scriptlevel columnalign lspace rspace").split()
)
_WIDE_FORMULA = 18


def _element(node: Element) -> str:
    tag = node.tag if node.tag in _MATH_ELEMENTS else "mrow"
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in node.items() if key in _MATH_ATTRIBUTES)
    if tag == "mspace" and re.fullmatch(r"[012]?\.?\d*em", width := node.get("width", "")):
        attributes += f' width="{width}"'
    return f"<{tag}{attributes}>{escape(html.unescape(node.text or ''))}{''.join(map(_element, node))}</{tag}>"


@lru_cache(maxsize=4096)
def mathml(formula: str) -> str:
    from latex2mathml.converter import convert_to_element

    tex = formula.strip("$").strip()
    try:
        if re.search(r"\\(?:(?:re)?newcommand|def|newenvironment|DeclareMathOperator)", tex):  # They could multiply.
            return str(escape(formula))
        body = "".join(map(_element, convert_to_element(tex)))
    except Exception:  # The converter raises a dozen unrelated types; broken TeX is shown as it was written.
        return str(escape(formula))
    plain = without_tex(formula)
    element = f'<math alttext="{escape(plain)}">{body}</math>'
    # What may have to scroll must be within the keyboard's reach.
    return f'<span class="wide-maths" tabindex="0">{element}</span>' if len(plain) > _WIDE_FORMULA else element


def _linked(prose: str) -> str:
    parts, start = [], 0
    for found in links.url_matches(prose):
        text = links.trim(found[0])
        if links.is_web_url(url := links.with_scheme(text)):
            parts.append(f'{escape(prose[start : found.start()])}<a href="{escape(url)}">{escape(text)}</a>')
            start = found.start() + len(text)
    return "".join(parts) + str(escape(prose[start:]))


def text_html(text: str) -> Markup:
    """With formulas and links."""
    return Markup("".join(_linked(prose) + (formula and mathml(formula)) for prose, formula in split_maths(text)))


def label_html(text: str) -> Markup:
    """For the inside of a link or a button, which may hold nothing that takes the focus."""
    if "$" not in text:
        return escape(text)
    parts = ((prose, formula, without_tex(formula)) for prose, formula in split_maths(text))
    return Markup("").join(
        escape(prose) + (Markup(mathml(formula)) if 0 < len(plain) <= _WIDE_FORMULA else plain)
        for prose, formula, plain in parts
    )


def _address(url: str, root: str) -> str:
    """An address from the site's root must work under any sub-path."""
    return root + url[1:] if url.startswith("/") and not url.startswith("//") else url


@cache
def _renderer() -> "MarkdownIt":
    parser = markdown.new_parser(html=False)

    def text(_: Any, tokens: Sequence["Token"], at: int, _options: Any, env: dict[str, Any]) -> str:
        return str(escape(tokens[at].content)) if env["in_link"] else _linked(tokens[at].content)

    def link(renderer: Any, tokens: Sequence["Token"], at: int, options: Any, env: dict[str, Any]) -> str:
        env["in_link"] = tokens[at].nesting > 0
        if env["in_link"]:
            tokens[at].attrSet("href", _address(str(tokens[at].attrGet("href")), env["root"]))
        return str(renderer.renderToken(tokens, at, options, env))

    def image(_: Any, tokens: Sequence["Token"], at: int, _options: Any, env: dict[str, Any]) -> str:
        source, alt = escape(_address(str(tokens[at].attrGet("src")), env["root"])), escape(tokens[at].content)
        if not re.match(r"(?i)[a-z][a-z0-9+.-]*:(?!image/)|//", source):
            return f'<img src="{source}" alt="{alt}" loading="lazy">'
        return (
            alt if env["in_link"] else f'<a href="{source}">{alt or source}</a>'
        )  # Nothing loads from another origin.

    for name, rule in (("text", text), ("link_open", link), ("link_close", link), ("image", image)):
        parser.add_render_rule(name, rule)
    parser.add_render_rule("maths", lambda _, tokens, at, *__: mathml(tokens[at].content))
    return parser


def markdown_html(text: str, root: str, top_heading: int = 2) -> Markup:
    env: dict[str, Any] = {"root": root, "in_link": False}
    parser = _renderer()
    tokens = parser.parse(text, env)
    highest = min((int(token.tag[1]) for token in tokens if token.type == "heading_open"), default=1)
    for at, token in enumerate(tokens):
        if token.type.startswith("heading_"):
            token.tag = f"h{min(6, int(token.tag[1]) - highest + top_heading)}"
        if token.type == "heading_open":
            token.attrSet("id", slugify(tokens[at + 1].content, "section"))
        elif token.type == "table_open":
            token.attrSet("tabindex", "0")
        elif alignment := token.attrs.pop("style", None):  # A strict Content-Security-Policy forbids `style`.
            token.attrSet("class", str(alignment).replace("text-align:", "align-"))
    return Markup(parser.renderer.render(tokens, parser.options, env))
