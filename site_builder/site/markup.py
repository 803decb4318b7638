"""Plain text and Markdown as HTML. Nothing that a paper says becomes an element, but for links and some MathML."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urljoin

from markupsafe import Markup, escape

from site_builder.site.mathml import WIDE_FORMULA, mathml
from site_builder.text import links, markdown
from site_builder.text.maths import split_maths, without_tex
from site_builder.text.slugs import slugify

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LOWEST_HEADING = 6
_LONGEST_RULE = 72
_OTHER_ORIGIN = re.compile(
    r"""[a-z][a-z0-9+.-]*:(?!image/)  # https:, but not data:image/png
      | //""",
    re.VERBOSE | re.IGNORECASE,
)

_Env = dict[str, Any]
"""What markdown-it hands from rule to rule: the `place`, and `in_link`."""


class Place(NamedTuple):
    """Where a text is shown. Its links must work from there, which need not be where it was written for."""

    root: str  # The way to the site's root, or the site's whole address.
    written_for: str = ""  # The page from which its relative links start; "" if it is shown there.
    mend: Callable[[str], str] = str  # Is given each link first.
    is_simple: bool = False  # In a mail or a feed, where MathML does not survive.

    def address(self, url: str) -> str:
        url = self.mend(url)
        if _OTHER_ORIGIN.match(url) or url.startswith("data:"):
            return f"https:{url}" if url.startswith("//") and self.is_simple else url
        if url.startswith("/"):
            return self.root + url.removeprefix("/")
        if not self.written_for:
            return url
        if "://" in self.root:
            return urljoin(self.root + self.written_for, url)
        return self.root + self.written_for + url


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


def markdown_html(text: str, place: Place, top_heading: int = 2) -> Markup:
    """The text's highest heading gets the level `top_heading`."""
    env: _Env = {"place": place, "in_link": False}
    parser = _parser()
    tokens = parser.parse(text, env)
    _fit_headings(tokens, top_heading)
    _fit_tables(tokens)
    return Markup(parser.renderer.render(tokens, parser.options, env))


def first_paragraph_html(text: str, place: Place) -> Markup:
    """Without the tags of a paragraph."""
    paragraph = markdown.first_paragraph(text)
    return Markup(_parser().renderInline(paragraph, {"place": place, "in_link": False})) if paragraph else Markup()


def plain_text(text: str, place: Place) -> str:
    """For the part of a mail that has no HTML. Each link is followed by its address."""
    paragraphs, bullet, cells = list[str](), "", list[str]()
    tokens = _parser().parse(text)
    for before, token in pairwise([*tokens[:1], *tokens]):
        if token.type == "heading_close":
            paragraphs[-1] += "\n" + "-" * min(len(paragraphs[-1]), _LONGEST_RULE)
        elif token.type == "list_item_open":
            bullet = " " * (token.level - 1) + (f"{token.info}. " if token.info else "- ")
        elif token.type in ("fence", "code_block"):
            paragraphs.append(token.content.rstrip())
        elif before.type in ("th_open", "td_open"):
            cells.append(_plain_line(token.children or [], place))
        elif token.type == "tr_close":
            paragraphs.append(" | ".join(cells))
            cells = []
        elif token.type == "inline":
            paragraphs.append(bullet + _plain_line(token.children or [], place))
            bullet = ""
    return "\n\n".join(paragraphs)


def _plain_line(tokens: Sequence["Token"], place: Place) -> str:
    line, address = "", ""
    for token in tokens:
        if token.type == "link_open":
            address = place.address(str(token.attrGet("href")))
        elif token.type == "link_close" and not line.endswith(address):
            line += f" <{address}>"
        elif token.type == "image":
            line += f"{token.content} <{place.address(str(token.attrGet('src')))}>"
        else:
            line += " " if token.type.endswith("break") else without_tex(token.content)
    return line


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
    tokens[at].attrSet("href", env["place"].address(str(tokens[at].attrGet("href"))))
    return str(renderer.renderToken(tokens, at, options, env))


def _render_link_close(renderer: Any, tokens: Sequence["Token"], at: int, options: Any, env: _Env) -> str:
    env["in_link"] = False
    return str(renderer.renderToken(tokens, at, options, env))


def _render_image(_renderer: Any, tokens: Sequence["Token"], at: int, _options: Any, env: _Env) -> str:
    """Nothing loads from another origin: such an image becomes a link to it."""
    written = str(tokens[at].attrGet("src"))
    source = escape(env["place"].address(written))
    alt = escape(tokens[at].content)
    if not _OTHER_ORIGIN.match(written):
        return f'<img src="{source}" alt="{alt}" loading="lazy">'
    if env["in_link"]:
        return alt
    return f'<a href="{source}">{alt or source}</a>'


def _render_maths(_renderer: Any, tokens: Sequence["Token"], at: int, _options: Any, env: _Env) -> str:
    formula = tokens[at].content
    return str(escape(without_tex(formula))) if env["place"].is_simple else mathml(formula)
