"""The lines of a plain list, which has one paper a line."""

import re
from collections.abc import Iterator

from site_builder.text import ids

_BULLET = re.compile(r"^(?:[-*•]|\d{1,4}[.)])\s+")  # "- ", "12. "


def listed_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number and without its bullet. Headings and comments are left out."""
    for number, line in enumerate(text.split("\n"), 1):
        line = _BULLET.sub("", line.strip())
        if line and not line.startswith(("# ", "## ", "//")) and line != "#":
            yield number, line


def lone_identifier(line: str) -> str:
    """The arXiv identifier or link, if the line holds nothing else but a comment; or ""."""
    without_comment = line[:500].partition(" #")[0]
    word = re.sub(r"(?i)^arxiv:?\s+", "arXiv:", without_comment).strip(" \t,;<>\"'")
    if " " in word or "](" in word:
        return ""
    identifier, _ = ids.arxiv_in(word)
    return word if identifier else ""
