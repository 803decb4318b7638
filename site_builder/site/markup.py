"""Plain text and Markdown as HTML. Nothing that a paper says becomes an element, but for links and some MathML."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup, escape

from site_builder.site.mathml import WIDE_FORMULA, mathml
from site_builder.text import links, markdown
from site_builder.text.maths import split_maths, without_tex
from site_builder.text.slugs import slugify

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LOWEST_HEADING = 6
_OTHER_ORIGIN = re.compile(
    r"""[a-z][a-z0-9+.-]*:(?!image/)  # https:, but not data:image/png
      | //""",
    re.VERBOSE | re.IGNORECASE,
)

_Env = dict[str, Any]
"""What markdown-it hands from rule to rule: `root`, the way to the site's root, and `in_link`."""


def text_html(text: str) -> Markup:
    """With formulas and links."""
    parts = []
    for prose, formula in split_maths(text):
        parts.append(_with_links(prose))
        if formula:
            parts.append(mathml(formula))
    return Markup("".join(parts))


def label_html(text: str) -> Markup:
    """For the inside of a link or a button, which may hold nothing that takes the focus, as a wide formula does."""
    if "$" not in text:
        return escape(text)
    parts: list[str] = []
    for prose, formula in split_maths(text):
        plain = without_tex(formula)
        parts.append(escape(prose))
        parts.append(mathml(formula) if 0 < len(plain) <= WIDE_FORMULA else escape(plain))
    return Markup("".join(parts))


def markdown_html(text: str, root: str, top_heading: int = 2) -> Markup:
    """`root` leads from the page to the site's root. The text's highest heading gets the level `top_heading`."""
    env: _Env = {"root": root, "in_link": False}
    parser = _parser()
    tokens = parser.parse(text, env)
    _fit_headings(tokens, top_heading)
    _fit_tables(tokens)
    return Markup(parser.renderer.render(tokens, parser.options, env))


def _with_links(prose: str) -> str:
    parts, start = [], 0
    for found in links.url_matches(prose):
        text = links.trim(found[0])
        url = links.with_scheme(text)
        if links.is_web_url(url):
            parts.append(f'{escape(prose[start : found.start()])}<a href="{escape(url)}">{escape(text)}</a>')
            start = found.start() + len(text)
    parts.append(escape(prose[start:]))
    return "".join(parts)


def _fit_headings(tokens: Sequence["Token"], top_heading: int) -> None:
    """Move them below the page's own headings, and give each an id to link to."""
    headings = [at for at, token in enumerate(tokens) if token.type == "heading_open"]
    levels = [int(tokens[at].tag.removeprefix("h")) for at in headings]
    shift = top_heading - min(levels, default=top_heading)
    for at, level in zip(headings, levels, strict=True):
        opening, words, closing = tokens[at : at + 3]
        opening.tag = closing.tag = f"h{min(level + shift, _LOWEST_HEADING)}"
        opening.attrSet("id", slugify(words.content, "section"))


def _fit_tables(tokens: Sequence["Token"]) -> None:
    for token in tokens:
        if token.type == "table_open":
            token.attrSet("tabindex", "0")  # It may scroll.
        elif alignment := token.attrs.pop("style", None):  # A strict Content-Security-Policy forbids `style`.
            token.attrSet("class", str(alignment).replace("text-align:", "align-"))


@cache
def _parser() -> "MarkdownIt":
    parser = markdown.new_parser(html=False)
    parser.add_render_rule("text", _render_text)
    parser.add_render_rule("link_open", _render_link_open)
    parser.add_render_rule("link_close", _render_link_close)
    parser.add_render_rule("image", _render_image)
    parser.add_render_rule("maths", _render_maths)
    return parser


def _render_text(_renderer: Any, tokens: Sequence["Token"], at: int, _options: Any, env: _Env) -> str:
    text = tokens[at].content
    return str(escape(text)) if env["in_link"] else _with_links(text)


def _render_link_open(renderer: Any, tokens: Sequence["Token"], at: int, options: Any, env: _Env) -> str:
    env["in_link"] = True
    tokens[at].attrSet("href", _address(str(tokens[at].attrGet("href")), env["root"]))
    return str(renderer.renderToken(tokens, at, options, env))


def _render_link_close(renderer: Any, tokens: Sequence["Token"], at: int, options: Any, env: _Env) -> str:
    env["in_link"] = False
    return str(renderer.renderToken(tokens, at, options, env))


def _render_image(_renderer: Any, tokens: Sequence["Token"], at: int, _options: Any, env: _Env) -> str:
    """Nothing loads from another origin: such an image becomes a link to it."""
    source = escape(_address(str(tokens[at].attrGet("src")), env["root"]))
    alt = escape(tokens[at].content)
    if not _OTHER_ORIGIN.match(source):
        return f'<img src="{source}" alt="{alt}" loading="lazy">'
    if env["in_link"]:
        return alt
    return f'<a href="{source}">{alt or source}</a>'


def _render_maths(_renderer: Any, tokens: Sequence["Token"], at: int, _options: Any, _env: _Env) -> str:
    return mathml(tokens[at].content)


def _address(url: str, root: str) -> str:
    """An address from the site's root must work under any sub-path."""
    is_from_root = url.startswith("/") and not url.startswith("//")
    return root + url.removeprefix("/") if is_from_root else url
