"""The owner's Markdown for the part of a mail that has no HTML. Each link is followed by its address."""

from itertools import pairwise
from typing import TYPE_CHECKING

from site_builder.biblio.tex.plain import plain_formula, readable
from site_builder.text import markdown
from site_builder.view.notes.html import check_mark, wiki_words
from site_builder.view.notes.place import Place

if TYPE_CHECKING:
    from markdown_it.token import Token

_LONGEST_RULE = 72


def plain_text(text: str, place: Place) -> str:
    paragraphs, bullet, cells = list[str](), "", list[str]()
    tokens = markdown.parser().parse(text)
    for before, token in pairwise([*tokens[:1], *tokens]):
        if token.type == "heading_close":
            paragraphs[-1] += "\n" + "-" * min(len(paragraphs[-1]), _LONGEST_RULE)
        elif token.type == "list_item_open":
            bullet = " " * (token.level - 1) + (f"{token.info}. " if token.info else "- ")
        elif token.type == "footnote_open":
            bullet = f"{_mark(token)} "
        elif token.type in ("fence", "code_block"):
            paragraphs.append(token.content.rstrip())
        elif before.type in ("th_open", "td_open"):
            cells.append(_line(token, place))
        elif token.type == "tr_close":
            paragraphs.append(" | ".join(cells))
            cells = []
        elif token.type == "inline":
            paragraphs.append(bullet + _line(token, place))
            bullet = ""
    return "\n\n".join(paragraphs)


def plain_first_paragraph(text: str, place: Place) -> str:
    paragraph = _first_paragraph(text)
    return _line(paragraph, place) if paragraph else ""


def first_words(text: str, place: Place) -> str:
    """Return the first paragraph without any address, for a summary."""
    paragraph = _first_paragraph(text)
    return "".join(_words(token, place) for token in paragraph.children or ()).strip() if paragraph else ""


def _first_paragraph(text: str) -> "Token | None":
    """Parse the first paragraph, and drop the marks of its footnotes, which stay on the page."""
    paragraph = markdown.first_paragraph_in(markdown.parser().parse(markdown.without_comments(text))) if text else None
    if paragraph:
        paragraph.children = [token for token in paragraph.children or () if token.type != "footnote_ref"]
    return paragraph


def _line(words: "Token", place: Place) -> str:
    line, address = check_mark(words), None
    for token in words.children or ():
        line += _words(token, place)
        if token.type == "link_open":
            address = place.address(token)
        elif token.type == "link_close":
            line = _with_address(line, address)
        elif token.type in ("image", "wiki_link", "wiki_image"):
            line = _with_address(line, place.address(token))
    return line


def _words(token: "Token", place: Place) -> str:
    match token.type:
        case "wiki_link" | "wiki_image":
            return readable(wiki_words(token, place))
        case "footnote_ref":
            return _mark(token)
        case "maths":
            return plain_formula(token.content)
        case "softbreak" | "hardbreak":
            return " "
    return token.content


def _with_address(line: str, address: str | None) -> str:
    return line if address is None or line.endswith(address) else f"{line} <{address}>"


def _mark(footnote: "Token") -> str:
    return f"[{footnote.meta['id'] + 1}]"
