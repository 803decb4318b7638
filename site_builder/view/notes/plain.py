"""The owner's Markdown as lines of text, for where there is no HTML: the plain part of a mail, and a chat."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from site_builder.biblio.tex.plain import plain_formula, readable
from site_builder.text import markdown
from site_builder.view.notes.html import check_mark, wiki_words
from site_builder.view.notes.place import Place

if TYPE_CHECKING:
    from markdown_it.token import Token

Style = Literal["", "bold", "italic", "struck", "code"]
Kind = Literal["text", "heading", "title", "links", "code", "row"]
QUOTE = "> "
_WIDTH = 72
_STYLES: dict[str, Style] = {"s": "struck", "strong": "bold", "em": "italic"}  # The first that applies is shown.


class Span(NamedTuple):
    """With both a text and a `url` it is a link. With only a `url`, it shows where the words before it lead."""

    text: str
    style: Style = ""
    url: str = ""


class Line(NamedTuple):
    """A line is not yet wrapped. One without spans parts two paragraphs."""

    spans: Sequence[Span] = ()
    kind: Kind = "text"
    margin: str = ""  # It is made of `QUOTE`, spaces and bullets.

    def indented(self, margin: str) -> "Line":
        return self._replace(margin=margin + self.margin)


def _below(margin: str) -> str:
    """Return the margin of the lines that follow, which has spaces for bullets."""
    return "".join(sign if sign == ">" else " " for sign in margin)


@dataclass
class LineWriter:
    """Writes the texts of one edition in their order, so that footnotes have the numbers that they have in HTML."""

    place: Place
    _footnotes_before: int = 0
    _margins: list[str] = field(default_factory=list)

    def lines(self, text: str) -> list[Line]:
        tokens = markdown.parser().parse(text)
        lines = without_blank_ends(list(self._blocks(tokens)))
        self._footnotes_before += sum(token.type == "footnote_open" for token in tokens)
        for at in (at for at, line in enumerate(lines) if not line.spans):  # A gap within a quotation is quoted too.
            around = (_below(lines[at - 1].margin), _below(lines[at + 1].margin))
            lines[at] = Line(margin=min(around, key=lambda margin: margin.count(QUOTE)))
        return lines

    def _blocks(self, tokens: Sequence["Token"]) -> Iterator[Line]:
        numbers, cells, is_parted = list[int](), list[Span](), True
        for at, token in enumerate(tokens):
            match token.type:
                case "bullet_list_open" | "ordered_list_open":
                    numbers.append(int(token.attrs.get("start", 1)))
                case "bullet_list_close" | "ordered_list_close":
                    numbers.pop()
                case "list_item_open":
                    self._margins.append(f"{numbers[-1]}. " if token.info else "- ")
                    numbers[-1] += 1
                case "footnote_open":
                    self._margins.append(f"{self._mark(token)} ")
                case "blockquote_open":
                    self._margins.append(QUOTE)
                case "list_item_close" | "footnote_close" | "blockquote_close":
                    self._margins.pop()
                case "fence" | "code_block":
                    yield from (self._line([Span(line, "code")], "code") for line in token.content.splitlines())
                case "hr":
                    yield self._line([Span("⸻")], "text")
                case "inline" if tokens[at - 1].type in ("th_open", "td_open"):
                    cells += [Span(" | "), *self._spans(token)]
                case "tr_close":
                    yield self._line(cells[1:], "row")
                    cells = []
                case "inline":
                    yield from self._paragraph(token, "heading" if tokens[at - 1].type == "heading_open" else "text")
            is_parted &= token.type not in ("inline", "fence", "code_block", "hr")
            if not is_parted and _ends_paragraph(token):
                yield Line()
                is_parted = True

    def _paragraph(self, words: "Token", kind: Kind) -> Iterator[Line]:
        spans: list[Span] = []
        for span in self._spans(words):
            if span.text == "\n":
                yield self._line(spans, kind)
                spans = []
            else:
                spans.append(span)
        yield self._line(spans, kind)

    def _line(self, spans: Sequence[Span], kind: Kind) -> Line:
        line = Line(_joined(spans), kind, "".join(self._margins))
        self._margins = list(map(_below, self._margins))
        return line

    def _spans(self, words: "Token") -> Iterator[Span]:
        yield Span(check_mark(words))
        open_tags, target, last = list[str](), None, ""
        for token in words.children or ():
            if token.nesting and token.tag in _STYLES:
                (open_tags.append if token.nesting > 0 else open_tags.remove)(token.tag)
            elif token.type == "hardbreak":
                yield Span("\n")
            elif token.type == "link_open":
                target = self.place.address(token)
            elif token.type == "link_close":
                yield from _address(target, last)
            elif token.type == "footnote_ref":  # It must not be taken for the end of an address.
                yield Span(" " * ("/" in last.rpartition(" ")[2]) + self._mark(token))
            else:
                last = _words(token, self.place)
                style: Style = next((style for tag, style in _STYLES.items() if tag in open_tags), "")
                yield Span(last, "code" if token.type == "code_inline" and style != "struck" else style)
                if token.type in ("image", "wiki_link", "wiki_image"):
                    yield from _address(self.place.address(token), last)

    def _mark(self, footnote: "Token") -> str:
        return f"[{self._footnotes_before + footnote.meta['id'] + 1}]"


def plain_text(lines: Iterable[Line]) -> str:
    return "\n".join(row for line in lines for row in _rows(line))


def _rows(line: Line) -> Iterator[str]:
    """Write a line as plain text. It is wrapped, but never within code, a table or an address."""
    text, margin = "".join(map(_plain, line.spans)), _below(line.margin)
    wrapper = textwrap.TextWrapper(_WIDTH, line.margin, margin, break_long_words=False, break_on_hyphens=False)
    if line.kind == "links":
        yield from (f"{margin}{link.text}: {link.url}" for link in line.spans)
    elif line.kind in ("code", "row") or not text:
        yield f"{line.margin}{'    ' if line.kind == 'code' else ''}{text}".rstrip()
    elif line.kind == "title":
        yield from textwrap.wrap(f"* {text}", _WIDTH, subsequent_indent="  ", break_long_words=False)
        yield from (link.url for link in line.spans if link.url)
    else:
        yield from wrapper.wrap(text)
        if line.kind == "heading":
            yield margin + "-" * min(len(text), _WIDTH)


def _plain(span: Span) -> str:
    return f"~~{span.text}~~" if span.style == "struck" else span.text or f" <{span.url}>"


def without_blank_ends(lines: Sequence[Line]) -> list[Line]:
    written = [at for at, line in enumerate(lines) if line.spans]
    return list(lines[written[0] : written[-1] + 1]) if written else []


def first_words(text: str, place: Place) -> str:
    """Return the first paragraph without any address or footnote, for a summary."""
    paragraph = markdown.first_paragraph_in(markdown.parser().parse(markdown.without_comments(text))) if text else None
    tokens = (paragraph.children or ()) if paragraph else ()
    return "".join(_words(token, place) for token in tokens if token.type != "footnote_ref").strip()


def _ends_paragraph(token: "Token") -> bool:
    """The items of a tight list, whose paragraphs are hidden, follow each other without a gap."""
    if token.type in ("paragraph_close", "heading_close", "table_close", "fence", "code_block", "hr"):
        return not token.hidden
    return token.nesting < 0 and token.level == 0


def _joined(spans: Sequence[Span]) -> list[Span]:
    """Join neighbours of one style, so that whoever escapes them sees all that could act together."""
    joined: list[Span] = []
    for span in spans:
        if joined and span[1:] == joined[-1][1:] and not span.url:
            joined[-1] = span._replace(text=joined[-1].text + span.text)
        elif span.text or span.url:
            joined.append(span)
    return joined


def _words(token: "Token", place: Place) -> str:
    match token.type:
        case "wiki_link" | "wiki_image":
            words = readable(wiki_words(token, place))
        case "image":
            words = readable(markdown.words_of([token]))
        case "maths":
            words = plain_formula(token.content)
        case "softbreak" | "hardbreak":
            words = " "
        case _:
            words = token.content
    return " ".join(words.splitlines())


def _address(url: str | None, words_before: str) -> list[Span]:
    """An address that the words spell out is not repeated, and a picture that is its own address is left out."""
    if not url or url.removeprefix("mailto:") == words_before or url.lower().startswith("data:"):
        return []
    return [Span("", url=url)]
