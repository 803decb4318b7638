"""Read a list of papers in Markdown. Our own export has a known form, and any other list is read by its shape."""

import re
from itertools import islice

from site_builder import limits
from site_builder.biblio.dates import MODERN_YEAR
from site_builder.biblio.references import read_reference
from site_builder.ingest.formats._shared.list_lines import listed_lines
from site_builder.ingest.formats.base import RawDump, Reader, check_markup_size, line_at, not_a_dump
from site_builder.ingest.formats.markdown.own_export import take_papers
from site_builder.ingest.formats.paper_page import checked_body
from site_builder.text import markdown
from site_builder.text.markdown import comments, own_list
from site_builder.text.patterns import any_of

_LIST = re.compile(any_of(r"^ {0,8}(?:[-*+]|\d+[.)]) +\S", r"\|[ :]*--", r"--[ :]*\|", r"^#{1,6} \S", r"^\*\*\S"), re.M)
_SIGN_OF_PAPERS = re.compile(
    any_of(
        r"\]\(",
        r"\*\*",
        "https?://",
        r"\|[ :]*--",
        rf"\b{MODERN_YEAR}\)",
        r"(?:^|\n)#{1,6} .*\n+(?:[-*+#]|\d+\.)",
        r"\n#{2,6} ",
        r"[ \n][*_]\w",
    )
)
_LINK_OR_HTML = re.compile(any_of(r"\]\(http", r"<(?:li|td|dt|div|br|h[1-6])\b"))
_ITALICS = re.compile(r" [*_]\w")
_MARKUP = re.compile(r"^\[\d+\] |[*_]")  # These are taken out of a line that may be a reference.
_LINES_TO_JUDGE_BY = 300
# In code, the start of a comment is only text.
_CODE_OR_COMMENT = re.compile(r"^```.*?(?:^```|\Z)|`[^`\n]*+`|(?P<comment><!--.*?(?:-->|\Z))", re.M | re.S)


def recognises(text: str) -> bool:
    head = text[:300_000]
    is_list = _LIST.search(head)
    if own_list.START in text or (is_list and _SIGN_OF_PAPERS.search(head)) or _LINK_OR_HTML.search(head):
        return True
    lines = islice(listed_lines(head), _LINES_TO_JUDGE_BY)
    return bool(is_list or _ITALICS.search(head)) and any(read_reference(_MARKUP.sub("", line)) for _, line in lines)


def read(text: str, raw: RawDump) -> None:
    from site_builder.ingest.shapes.documents import read_markdown

    check_markup_size(text, raw.name)
    lines = _shown_lines(text, raw)
    overlong = [index for index, line in enumerate(lines) if len(line) > 2 * limits.FIELD_CHARS]
    for index in overlong:
        lines[index] = ""
    if span := own_list.span_in(text, raw.name):
        first, last = (text.count("\n", 0, offset) for offset in span)
        take_papers(lines, first, last, raw)
    read_markdown(_CODE_OR_COMMENT.sub(_without_comment, "\n".join(lines)).split("\n"), raw)
    raw.entries.sort(key=lambda entry: entry.line or 0)
    for index in overlong:
        raw.skip(index + 1, f"it is over the limit of {limits.FIELD_CHARS:,} characters")
    if not raw.entries:
        remedy = "List each paper as a bullet with a link or a year and authors, or in a table with a Title column."
        raise not_a_dump(raw.name, "This Markdown lists no papers", remedy)


def _without_comment(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n") if found["comment"] else found[0]


def _shown_lines(text: str, raw: RawDump) -> list[str]:
    """Return the lines, with front matter and `%% comments %%` blanked."""
    body = checked_body(text, raw.name)
    text = "\n" * text.count("\n", 0, len(text) - len(body)) + body
    lines = text.split("\n")
    if comments.PERCENTS not in text:
        return lines
    if (start := markdown.unclosed_comment(text)) is not None:
        raw.warn(line_at(text, start), "A comment starts here and never ends, so the rest was not read", "Close it.")
    shown = markdown.without_comments(text, keep_lines=True).split("\n")
    pairs = zip(lines, shown, strict=True)
    # An exported list tells namesakes apart by a comment.
    return [line if rest and line.startswith(rest.rstrip() + own_list.SLUG_OPENING) else rest for line, rest in pairs]


READER = Reader("markdown", recognises, read, order=100)
