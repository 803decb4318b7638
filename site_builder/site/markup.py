"""Plain text as HTML. Nothing that a paper says becomes an element, but for links and some MathML."""

from markupsafe import Markup, escape

from site_builder.site.formulas.mathml import mathml, mathml_in_label
from site_builder.text import links
from site_builder.text.delimiters import split_formulas
from site_builder.text.powers import split_powers


def text_html(text: str) -> Markup:
    """With formulas and links."""
    pairs = split_formulas(text)
    return Markup("".join(with_links(prose, raises_powers=True) + (one and mathml(one)) for prose, one in pairs))


def label_html(text: str) -> Markup:
    """For the inside of a link or a button."""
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
