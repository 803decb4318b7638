"""Formulas on a page."""

from functools import lru_cache
from xml.etree.ElementTree import Element

from markupsafe import escape

from site_builder.site.formulas.plain import plain_formula
from site_builder.site.formulas.tree import tree
from site_builder.text.delimiters import opened

_WIDE_FORMULA = 18  # A formula with more characters than this, as plain text, may have to scroll.


@lru_cache(maxsize=4096)
def mathml(formula: str) -> str:
    """The HTML of a formula with its delimiters. What scrolls is within the keyboard's reach."""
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
    """For the inside of a link or a button, which may hold nothing that takes the focus, as a wide formula does."""
    plain = plain_formula(formula)
    if tree(formula) is None or len(plain) > _WIDE_FORMULA:
        return str(escape(plain))
    return mathml(f"${opened(formula).tex}$")


def _html(node: Element) -> str:
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.items())
    return f"<{node.tag}{attributes}>{escape(node.text or '')}{''.join(map(_html, node))}</{node.tag}>"
