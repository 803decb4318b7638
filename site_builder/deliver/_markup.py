"""Writes lines in a chat's markup, so that a title or a note stays text.

Only a paper's own links get a label. Any other shows its address, so that none can pass for what it is not.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from site_builder.biblio import links
from site_builder.view.notes.plain import QUOTE, Line, Span, Style

_ACTS_IN_MARKDOWN = re.compile(r"[\\*_~|`<\[\]]|(?<=\])\(")
_BLOCK_START = re.compile(r"\s*(?:\d+(?=[.)](?:\s|$))|(?=[-+#=>]))")  # Up to the sign of a list, heading or quote.
_MENTION = re.compile(r"(?<![A-Za-z0-9])@(?=\S)|@(?=(?:everyone|here|channel|all)\b)", re.IGNORECASE)
_ACTS_IN_CODE = re.compile(r"`|\]\(|<[@#!]|://|\\$")  # It is harmless there only if the chat takes it for code too.
_INDENT = "\u2002"  # A chat drops ordinary spaces at the margin.


class Markup(NamedTuple):
    escape: Callable[[str], str]
    styles: Mapping[Style, str]
    link: str  # It has the fields `text` and `url`.
    escape_code: Callable[[str], str | None]  # None means that this text cannot be shown as code.

    def text(self, lines: Sequence[Line]) -> str:
        return "\n".join(map(self.line, lines))

    def line(self, line: Line) -> str:
        spans = line.spans
        if line.kind == "heading":
            spans = [span._replace(style=span.style or "bold") for span in spans]
        return margin_of(line) + (" · " if line.kind == "links" else "").join(map(self._span, spans))

    def _span(self, span: Span) -> str:
        if not span.text:
            return f" ({self.address(span.url)})"
        if is_code(span) and (code := self.escape_code(without_mentions(span.text))):
            return f"`{code}`"
        words = "".join(self._words(span.text))
        is_label = words == span.text and "|" not in words and links.is_web_url(span.url)
        if is_label:
            words = self.link.format(text=words, url=_safe_url(span.url))
        if (sign := self.styles.get(span.style)) and (core := words.strip()):
            words = words.replace(core, f"{sign}{core}{sign}", 1)
        return f"{words} {self.address(span.url)}" if span.url and not is_label else words

    def _words(self, text: str) -> Iterator[str]:
        for span in with_addresses(text):
            yield self.address(span.url) if span.url else self.escape(without_mentions(span.text))

    def address(self, url: str) -> str:
        return f"<{_safe_url(url)}>" if links.is_web_url(url) else self.escape(without_mentions(url))


def is_code(span: Span) -> bool:
    return span.style == "code" and bool(span.text.strip()) and not _ACTS_IN_CODE.search(span.text)


def margin_of(line: Line) -> str:
    """A chat has one level of quotation."""
    indent = line.margin.replace(QUOTE, "")
    bullet = indent.strip().replace("-", "•")
    depth = min(len(indent) - len(indent.lstrip()), 12) if line.spans else 0
    return QUOTE * (QUOTE in line.margin) + _INDENT * depth + (bullet and f"{bullet[-12:]} ")


def with_addresses(text: str) -> Iterator[Span]:
    """Part a text into its words and the web addresses among them, which no escape may touch."""
    start = 0
    for found in links.url_matches(text):
        url = links.trim(re.split(r"\]\(", found[0])[0])
        if links.is_web_url(url):
            yield from (Span(text[start : found.start()]), Span("", url=url))
            start = found.start() + len(url)
    yield Span(text[start:])


def _safe_url(url: str) -> str:
    return quote(url, safe="%/:?#&=+,;!$'_~")


def without_mentions(text: str) -> str:
    """Mattermost pings even for an escaped `@name`, but not if a space of no width follows the sign."""
    return _MENTION.sub("@\u200b", text)


def escape_markdown(text: str) -> str:
    text = _ACTS_IN_MARKDOWN.sub(r"\\\g<0>", text)
    start = _BLOCK_START.match(text)
    return f"{start[0]}\\{text[start.end() :]}" if start else text


MARKDOWN = Markup(escape_markdown, {"bold": "**", "italic": "*", "struck": "~~"}, "[{text}]({url})", str)


def length(text: str) -> int:
    """Count as JavaScript does, for which an emoji is two characters."""
    return len(text.encode("utf-16-le", "replace")) // 2
