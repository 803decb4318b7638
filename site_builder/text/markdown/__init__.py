"""Markdown: storing plain text in it, and rendering what the owner wrote. Raw HTML is always text."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from site_builder.text.clean import clean
from site_builder.text.formulas import opened, split_maths
from site_builder.text.markdown import comments
from site_builder.text.markdown.syntax import new_parser

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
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
_ANY_SPECIAL = re.compile(r"[\\`*\[\]<>_~|$]|&(?=#?\w+;)|%(?=%)|(?<=%)%")
_EVERY_SIGN = re.compile(r"[\\`*\[\]<_&~$#>+=|.)-]")
_ACTS_IN_FORMULA = re.compile(r"[*`\[\]]|<[a-zA-Z/!?]")
_MARKUP_OR_FORMULA = re.compile(r"[\[\]\\`*_<>~|$%]|&(?=#?\w+;)|^[#+=:-]|^\d(?=\d*[.)])")
_LINE_BREAK = "\\\n"
_END = "end"  # A fence that takes in this last line was left open.
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


def without_comments(markdown: str, *, keep_lines: bool = False, only_closed: bool = False) -> str:
    """`only_closed` is for a text that may not be Markdown at all, where a lone sign should not hide the rest."""
    return comments.removed(markdown, parser, keep_lines, only_closed) if comments.may_have_any(markdown) else markdown


def unclosed_comment(markdown: str) -> int | None:
    """Return the offset of a comment that is never closed, and so hides all the rest."""
    spans = comments.spans(markdown, parser) if comments.may_have_any(markdown) else ()
    return next((span.start for span in spans if not span.is_closed), None)


def open_comment(markdown: str) -> str:
    """Return the sign that starts a comment which is never closed, or ""."""
    start = unclosed_comment(markdown)
    return "" if start is None else next(sign for sign in comments.CLOSING_OF if markdown.startswith(sign, start))


def open_fence(markdown: str) -> str:
    """Return the code fence that is never closed, or "". One in a list or a quotation ends with that."""
    if "```" not in markdown and "~~~" not in markdown:
        return ""
    fences = (token for token in parser().parse(f"{markdown}\n\n{_END}") if token.type == "fence")
    return next((fence.markup for fence in fences if fence.content.endswith(_END)), "")


def first_paragraph(markdown: str) -> str:
    """Return the Markdown of the text's first paragraph."""
    found = first_paragraph_in(parser().parse(without_comments(markdown))) if markdown else None
    return found.content if found else ""


def first_paragraph_in(tokens: Sequence["Token"]) -> "Token | None":
    """Find the first paragraph, which may be a list's first item. Headings, code and footnotes are passed over."""
    for at, token in enumerate(tokens):
        if token.type == "footnote_block_open":
            break
        if token.type == "paragraph_open":
            return tokens[at + 1]
    return None


def escape_all(text: str) -> str:
    """Escape text for the inside of a line, for any Markdown reader. Harmless formulas stay formulas."""
    escaped = "".join(
        _ANY_SPECIAL.sub(r"\\\g<0>", prose)
        + (_ANY_SPECIAL.sub(r"\\\g<0>", formula) if _ACTS_IN_FORMULA.search(formula) else formula)
        for prose, formula in split_maths(text)
    )
    return escaped.replace(" · ", " &middot; ")  # It parts the pieces of an exported line.


def unescape_all(markdown: str) -> str:
    return unescape(markdown.replace(" &middot; ", " · "))


def escape(text: str) -> str:
    """Write Markdown that shows just this text. Formulas stay readable, between their dollar signs."""
    escaped = _escape_markup(text)
    if comments.PERCENTS not in escaped or without_comments(escaped) == escaped:
        return escaped
    escaped = "".join(prose.replace("%", "\\%") + formula for prose, formula in split_maths(escaped))
    is_sound = unescape(escaped) == text and without_comments(escaped) == escaped
    return escaped if is_sound else _EVERY_SIGN.sub(r"\\\g<0>", text).replace("%", "\\%")


def _escape_markup(text: str) -> str:
    escaped = "".join(
        _SPECIAL.sub(r"\\\g<0>", prose) + formula.replace("<!", "< !") for prose, formula in split_maths(text)
    )
    if start := _BLOCK_START.match(escaped):
        escaped = f"{start[0]}\\{escaped[start.end() :]}"
    if "$" in text and unescape(escaped) != text:  # It would not be read back as it is, so no formula is kept.
        return _EVERY_SIGN.sub(r"\\\g<0>", text)
    return escaped


def escape_paragraphs(typed: str) -> str:
    """Write Markdown that shows just these paragraphs and lines, without even a formula."""
    text = "\n".join(_MARKUP_OR_FORMULA.sub(_escaped_sign, clean(line)) for line in typed.splitlines()).strip()
    return "\n\n".join(paragraph.replace("\n", _LINE_BREAK) for paragraph in re.split(r"\n{2,}", text))


def _escaped_sign(found: re.Match[str]) -> str:
    """A backslash cannot escape a digit, and before a bracket it could start a formula."""
    sign = found[0]
    return f"&#{ord(sign)};" if sign in "[]\\" or sign.isdigit() else f"\\{sign}"


def unescape(markdown: str) -> str:
    if "\\" not in markdown:
        return markdown
    return "".join(_ESCAPED.sub(r"\1", prose) + formula for prose, formula in split_maths(markdown))


def as_plain(markdown: str) -> str | None:
    """Return the text that `escape` made this from, or None if the owner has styled it."""
    text = unescape(markdown)
    return text if "\n" not in text and escape(text) == markdown else None


def to_text(markdown: str) -> str:
    """Return the words of Markdown, without its styling and its signatures."""
    from site_builder.text.markdown.signed import notes_in  # It builds on this module.

    return words_of([block for note in notes_in(markdown) for block in parser().parse(note.text)])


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
    """Return the parser for what the owner writes. It is shared, so nobody may change it."""
    return owners_parser()


def owners_parser() -> "MarkdownIt":
    """Make a new parser for what the owner writes, for a caller that changes its rules."""
    from site_builder.text.markdown import rules  # It loads markdown-it, which is slow.

    return new_parser(html=False).use(rules.add_to)
