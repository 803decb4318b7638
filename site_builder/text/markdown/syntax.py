"""The syntax that all our Markdown parsers share: CommonMark with tables and formulas, and the owner's marks."""

import re
from functools import cache
from typing import TYPE_CHECKING

from site_builder import limits
from site_builder.text.formulas import FORMULA, is_formula

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

FOOTNOTE_MARK = re.compile(r"\[\^(?P<label>[^\[\]\s]+)\]")
WIKI_LINK = re.compile(
    r"""
    (?P<is_image>!?) \[\[ (?P<name> (?=[\w\#./]) [^\[\]|,\n]{1,300} )   # [[weave, but not the matrix [[1, 2
    (?: \| (?P<text> [^\[\]\n]{1,500} ) )? \]\] (?!\()                  # |its text]], but not [[1]](address)
    """,
    re.VERBOSE,
)
_TEXT_AND_SIZE = re.compile(r"(?:(?P<text>.*)\|)? *(?P<width>[0-9]{1,4})(?:x[0-9]{1,4})?")  # A plot|300x200


def text_and_width(wiki_link: re.Match[str]) -> tuple[str, str]:
    """Return the text of a wiki link and the width of its image. Either may be empty."""
    text = (wiki_link["text"] or "").strip()
    sized = _TEXT_AND_SIZE.fullmatch(text) if wiki_link["is_image"] else None
    return ((sized["text"] or "").strip(), sized["width"]) if sized else (text, "")


@cache
def basic_parser() -> "MarkdownIt":
    """Return a shared parser that knows no wiki links, footnotes or task lists."""
    return new_parser(html=False)


def new_parser(*, html: bool) -> "MarkdownIt":
    """With `html`, tags are recognised: for reading a list, never for rendering."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"html": html, "maxNesting": limits.NESTING // 2})
    markdown.enable(["table", "strikethrough"])
    markdown.inline.ruler.before("escape", "maths", _maths_rule)
    return markdown


def _maths_rule(state: "StateInline", silent: bool) -> bool:
    found = FORMULA.match(state.src, state.pos, state.posMax)
    if not found or not is_formula(found):
        return False
    if not silent:
        state.push("maths", "", 0).content = found[0]
    state.pos = found.end()
    return True
