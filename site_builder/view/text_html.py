"""Plain text as HTML. Nothing that a paper says becomes an element, but for links and some MathML."""

from functools import lru_cache
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

from site_builder.biblio import links
from site_builder.biblio.tex.plain import plain_formula
from site_builder.biblio.tex.scripts import split_powers
from site_builder.biblio.tex.to_mathml import tree
from site_builder.text.formulas import opened, split_formulas

_WIDE_FORMULA = 18  # A formula with more characters than this, as plain text, may have to scroll.


def text_html(text: str) -> Markup:
    """Render running text, with its formulas and links."""
    pairs = split_formulas(text)
    return Markup("".join(with_links(prose, raises_powers=True) + (one and mathml(one)) for prose, one in pairs))


def label_html(text: str) -> Markup:
    """Render text for the inside of a link or a button, where addresses stay text."""
    if "$" not in text and "^" not in text and "\\" not in text:
        return escape(text)
    return Markup("".join(_with_powers(prose) + (one and mathml_in_label(one)) for prose, one in split_formulas(text)))


def with_links(prose: str, *, raises_powers: bool = False) -> str:
    words = _with_powers if raises_powers else escape
    parts, start = [], 0
    for found in links.url_matches(prose):
        text = links.trim(found[0])
        url = links.with_scheme(text)
        if links.is_web_url(url):
            parts.append(f'{words(prose[start : found.start()])}<a href="{escape(url)}">{escape(text)}</a>')
            start = found.start() + len(text)
    parts.append(words(prose[start:]))
    return "".join(parts)


def _with_powers(prose: str) -> str:
    if "^" not in prose:
        return str(escape(prose))  # Markup would escape a formula that is added to it.
    return "".join(
        f"{escape(text)}{exponent and mathml_in_label(f'${{}}^{{{exponent}}}$')}"
        for text, exponent in split_powers(prose)
    )


@lru_cache(maxsize=4096)
def mathml(formula: str) -> str:
    """Render a formula, given with its delimiters. One that may scroll can take the keyboard's focus."""
    root, is_displayed = tree(formula), opened(formula).is_displayed
    if root is None:
        return f'<code class="tex-source{" displayed" if is_displayed else ""}">{escape(formula)}</code>'
    plain = plain_formula(formula)
    display = ' display="block"' if is_displayed else ""
    element = f'<math{display} alttext="{escape(plain)}">{"".join(map(_html, root))}</math>'
    if is_displayed:
        return f'<span class="wide-maths displayed" tabindex="0">{element}</span>'
    return f'<span class="wide-maths" tabindex="0">{element}</span>' if len(plain) > _WIDE_FORMULA else element


def mathml_in_label(formula: str) -> str:
    """Render a formula for a link or a button. Those may hold nothing that takes the focus, so a wide one is text."""
    plain = plain_formula(formula)
    if tree(formula) is None or len(plain) > _WIDE_FORMULA:
        return str(escape(plain))
    return mathml(f"${opened(formula).tex}$")


def _html(node: Element) -> str:
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.items())
    return f"<{node.tag}{attributes}>{escape(node.text or '')}{''.join(map(_html, node))}</{node.tag}>"
