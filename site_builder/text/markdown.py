"""Markdown: storing plain text in it, and rendering what the owner wrote. Raw HTML is always text."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from site_builder.model import limits
from site_builder.text import comments
from site_builder.text.delimiters import opened
from site_builder.text.maths import FORMULA, is_formula, split_maths

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_SPECIAL = re.compile(
    r"""
    [\\`*\[\]<_&~]                                    # What Markdown may act on,
    (?: (?<![_&~])                                    # most of it anywhere,
      | (?<=_) (?: (?<![^\W_]_) | (?![^\W_]) )        # but _ not within a_word,
      | (?<=&) (?=\#?\w+;)                            # & only as in &amp;
      | (?<=~) (?=~)                                  # and ~ only as ~~.
    )""",
    re.VERBOSE,
)
_BLOCK_START = re.compile(r"\d{1,9}(?=[.)](?: |$))|(?=[#>+=|-])")  # Up to the sign of a list, heading, quote or table.
_ANY_SPECIAL = re.compile(r"[\\`*\[\]<>_~|$]|&(?=#?\w+;)")
_ACTS_IN_FORMULA = re.compile(r"[*`\[\]]|<[a-zA-Z/!?]")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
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
    """Either may be empty."""
    text = (wiki_link["text"] or "").strip()
    sized = _TEXT_AND_SIZE.fullmatch(text) if wiki_link["is_image"] else None
    return ((sized["text"] or "").strip(), sized["width"]) if sized else (text, "")


def without_comments(markdown: str, *, keep_lines: bool = False) -> str:
    return comments.removed(markdown, parser, keep_lines) if "<!--" in markdown else markdown


def first_paragraph(markdown: str) -> str:
    """Its Markdown."""
    found = first_paragraph_in(parser().parse(without_comments(markdown))) if markdown else None
    return found.content if found else ""


def first_paragraph_in(tokens: Sequence["Token"]) -> "Token | None":
    """Headings, code and footnotes are passed over, and of a list it is the first item."""
    for at, token in enumerate(tokens):
        if token.type == "footnote_block_open":
            break
        if token.type == "paragraph_open":
            return tokens[at + 1]
    return None


def escape_all(text: str) -> str:
    """Plain text for the inside of a line that any Markdown reader shows as it is. Harmless formulas stay formulas."""
    escaped = "".join(
        _ANY_SPECIAL.sub(r"\\\g<0>", prose)
        + (_ANY_SPECIAL.sub(r"\\\g<0>", formula) if _ACTS_IN_FORMULA.search(formula) else formula)
        for prose, formula in split_maths(text)
    )
    return escaped.replace(" · ", " &middot; ")  # It parts the pieces of an exported line.


def unescape_all(markdown: str) -> str:
    return _unescape(markdown.replace(" &middot; ", " · "))


def escape(text: str) -> str:
    """Plain text as Markdown that shows just that text. Formulas stay readable, between their dollar signs."""
    escaped = "".join(
        _SPECIAL.sub(r"\\\g<0>", prose) + formula.replace("<!", "< !") for prose, formula in split_maths(text)
    )
    if start := _BLOCK_START.match(escaped):
        escaped = f"{start[0]}\\{escaped[start.end() :]}"
    return (
        escaped
        if "$" not in text or _unescape(escaped) == text
        else re.sub(r"[\\`*\[\]<_&~$#>+=|.)-]", r"\\\g<0>", text)
    )


def _unescape(markdown: str) -> str:
    if "\\" not in markdown:
        return markdown
    return "".join(_ESCAPED.sub(r"\1", prose) + formula for prose, formula in split_maths(markdown))


def as_plain(markdown: str) -> str | None:
    """The text that `escape` made this from; None if the owner has styled it."""
    text = _unescape(markdown)
    return text if "\n" not in text and escape(text) == markdown else None


def to_text(markdown: str) -> str:
    """The words of Markdown, without its styling."""
    return words_of(parser().parse(without_comments(markdown)))


def words_of(blocks: Sequence["Token"]) -> str:
    """Formulas stand between dollar signs, however they were typed."""
    parts = []
    for block in blocks:
        parts += [*map(_words, block.children or [block]), " "]
    return " ".join("".join(parts).split())


def _words(token: "Token") -> str:
    if token.type == "maths" and not token.content.startswith("$"):
        tex, is_displayed = opened(token.content)
        return f"$${tex.strip()}$$" if is_displayed else f"${tex.strip()}$"
    return " " if token.type.endswith("break") else token.content


@cache
def parser() -> "MarkdownIt":
    return owners_parser()


@cache
def basic_parser() -> "MarkdownIt":
    """Without the owner's extensions."""
    return new_parser(html=False)


def owners_parser() -> "MarkdownIt":
    """For what the owner writes."""
    from site_builder.text import markdown_rules

    return new_parser(html=False).use(markdown_rules.add_to)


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
