"""Read the lines of a plain list, which has one paper a line."""

import re
from collections.abc import Iterator

from site_builder.biblio import identifiers
from site_builder.text import markdown

_BULLET = re.compile(r"^(?:[-*•]|\d{1,4}[.)])\s+")  # "- ", "12. "


def listed_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number and without its bullet. Headings and comments are left out."""
    for number, line in enumerate(shown_lines(text), 1):
        line = _BULLET.sub("", line.strip())
        if line and not line.startswith(("# ", "## ", "//")) and line != "#":
            yield number, line


def shown_lines(text: str) -> list[str]:
    """A plain list may have been kept in a Markdown editor, with comments."""
    return markdown.without_comments(text, keep_lines=True, only_closed=True).split("\n")


def lone_identifier(line: str) -> str:
    """Return the arXiv identifier or link, if the line holds nothing else but a comment; or ""."""
    without_comment = line[:500].partition(" #")[0]
    word = re.sub(r"(?i)^arxiv:?\s+", "arXiv:", without_comment).strip(" \t,;<>\"'")
    if " " in word or "](" in word:
        return ""
    identifier, _ = identifiers.arxiv_in(word)
    return word if identifier else ""
