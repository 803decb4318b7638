"""A Markdown or HTML document as lines of text, each with its styles and the blocks that it stands in."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import parse_qs, unquote

from site_builder import limits
from site_builder.ingest.formats.base import too_deep
from site_builder.text.markdown.syntax import new_parser

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"summary": 7}
_PARAGRAPHS = {"p", "caption", "figcaption", *_HEADINGS}
_CONTAINERS = set("div section article main header footer aside ul ol li dl dt dd table tr td th".split())
_CONTAINERS |= {"blockquote", "details", "figure", "center"}
_STYLES = {"b": "bold", "strong": "bold", "papertitle": "bold", "i": "italic", "em": "italic", "cite": "italic"}
_STYLES |= {"a": "link", "code": "tag", "kbd": "tag", "span": "span", "font": "span", "small": "span", "time": "span"}
_WITHOUT_EFFECT = set("u s del ins sub sup mark big abbr thead tbody tfoot body html picture source nobr tt".split())
_UNSEEN = {"script", "style", "title", "nav", "svg", "select", "textarea", "pre", "template", "button"}
_KNOWN = {*_PARAGRAPHS, *_CONTAINERS, *_STYLES, *_WITHOUT_EFFECT, *_UNSEEN, "br", "hr", "img"}
# HTML lets these go unclosed: each ends the open one of its like, unless a new list or table has begun since.
_ENDS = {"li": ("li",), "dt": ("dt", "dd"), "dd": ("dt", "dd"), "tr": ("tr",), "td": ("td", "th"), "th": ("td", "th")}
_WITH_OWN_FOOTER = ("article", "li", "section", "blockquote", "td")
_LISTS = ("ul", "ol", "dl", "table")
_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z) | <[!?][^<>]*+>
      | <(?P<closes>/?)(?P<tag>[a-zA-Z][\w:-]*+)(?P<attributes>(?:=\s*+"[^"]{0,5000}+"|[^<>])*+)>""",
    re.VERBOSE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w-])(href|class|src|style|align)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|(\S+))""", re.I)
_BOLD_STYLE = re.compile(r"font-weight: ?(?:bold|[6-9]00)")
_BADGE = re.compile(r"shields\.io/(?:badge/(?P<path>[^?\s]+)|static/v1\?(?P<query>\S+))")
_RUNS_ON = re.compile(r"(?:[,&-]|\b(?:and|of|the|for|in|on|with|to|a|an|by|from))$")
_TEMPLATE_COMMENT = re.compile(r"\{%-? ?comment ?-?%\}(?:(?!\{%-? ?comment).)*?\{%-? ?endcomment ?-?%\}", re.DOTALL)
_SWAPPED_LINK = re.compile(r"(?<!\])\(([^()\[\]\n]{1,300})\)\[(https?://[^\s\[\]]{1,500})\](?!\()")
_IN_TEX_QUOTES = re.compile(r"``([^`]{1,300}?)(?:''|\")")
_MOST_OPEN_STYLES = 12
_MOST_COLUMNS = 30
_WRAPPED_WIDTHS = range(60, 101)


@dataclass(eq=False)
class Block:
    tag: str
    parent: "Block | None"
    first: int  # The indexes of its first and last line.
    last: int
    classes: str = ""
    place: int = 0  # Among its parent's children.
    children: list["Block"] = field(default_factory=list)

    @property
    def is_cell(self) -> bool:
        """Whether this paragraph stands right in a table's cell."""
        return self.parent is not None and self.parent.tag in ("td", "th")

    @cached_property
    def path(self) -> str:
        """Say how the block stands in the tree, in a way that the same block of the next item shares."""
        steps = []
        for one in self.lineage(4):
            first_class = re.sub(r"\d+|\b(?:odd|even)\b", "", one.classes).split()[:1] if one.classes else []
            column = [str(min(one.place, _MOST_COLUMNS))] if one.tag == "td" else []
            steps.append(".".join([one.tag, *first_class, *column]))
        return "/".join(reversed(steps))

    def lineage(self, most: int = 6) -> list["Block"]:
        """Return this block and the nearest around it."""
        blocks = [self]
        while blocks[-1].parent and len(blocks) < most:
            blocks.append(blocks[-1].parent)
        return blocks


class Mark(NamedTuple):
    """A stretch of a line in one style. That of a picture is empty."""

    start: int
    end: int
    style: str
    url: str = ""
    classes: str = ""


class Line(NamedTuple):
    number: int
    text: str
    marks: Sequence[Mark]
    badges: Sequence[str]
    block: Block  # Its paragraph or heading. Text that stands in none gets one.
    follows_rule: bool

    @property
    def level(self) -> int:
        """That of a heading, or 0."""
        return _HEADINGS.get(self.block.tag, 0)


class _Builder:
    def __init__(self, name: str) -> None:
        self.name = name
        self.number = 1
        self.lines: list[Line] = []
        self.is_in_markdown = False
        self.unseen = ""  # The element whose content is being passed over.
        self._blocks = [Block("body", None, 0, 0)]
        self._open_tags: Counter[str] = Counter()
        self._paragraph: Block | None = None
        self._styles: list[tuple[str, Mark]] = []
        self._follows_rule = self._follows_break = False
        self._start_line()

    def _start_line(self) -> None:
        self._parts: list[str] = []
        self._length = self._first_number = 0
        self._marks: list[Mark] = []
        self._badges: list[str] = []

    @property
    def is_in_style(self) -> bool:
        return bool(self._styles)

    @property
    def _is_between_spans(self) -> bool:
        """Whether one span with a class has just ended and another begun, which a style sheet usually parts."""
        if not (self._marks and self._styles):
            return False
        last, new = self._marks[-1], self._styles[-1][1]
        are_spans = all(mark.style == "span" and mark.classes for mark in (last, new))
        return are_spans and last.end == new.start == self._length and last.end - last.start > 2

    def text(self, text: str) -> None:
        if self.unseen:
            return
        text = _IN_TEX_QUOTES.sub(r"“\1”", re.sub(r"[\s\0\u200b]+", " ", text))
        if not self._parts or self._parts[-1].endswith(" "):
            text = text.lstrip()
        elif self._is_between_spans and (text[:1].isupper() or text[:4].isdigit()):
            text = f" {text}"
        if text:
            self._first_number = self._first_number or self.number
            self._parts.append(text)
            self._length += len(text)

    def markup(self, source: str) -> None:
        position = 0
        for found in _MARKUP.finditer(source):
            if found.start() < position:
                continue
            self._source_text(source[position : found.start()])
            position, tag = found.end(), (found["tag"] or "").lower()
            if self.is_in_markdown and tag and tag not in _KNOWN:  # The "<think>" in a title is no tag.
                self.text(found[0])
            elif found["closes"]:
                self.close(tag)
            elif tag:
                pairs = _ATTRIBUTE.findall(found["attributes"])
                self.open(tag, {name.lower(): html.unescape("".join(value)) for name, *value in pairs})
            self.number += found[0].count("\n")
        self._source_text(source[position:])

    def _source_text(self, source: str) -> None:
        words = source.lstrip()
        self.number += source.count("\n", 0, len(source) - len(words))
        self.text(html.unescape(source))
        self.number += words.count("\n")

    def open(self, tag: str, attributes: dict[str, str]) -> None:
        classes = attributes.get("class", "")[:200]
        if self.unseen:
            return
        if tag in _UNSEEN or (tag == "footer" and not any(self._open_tags[one] for one in _WITH_OWN_FOOTER)):
            self.unseen = tag
        elif tag in _STYLES:
            style = "bold" if tag != "a" and _BOLD_STYLE.search(attributes.get("style", "")) else _STYLES[tag]
            mark = Mark(self._length, 0, style, attributes.get("href", "").strip(), classes)
            self._styles = [*self._styles[-_MOST_OPEN_STYLES:], (tag, mark)]
        elif tag == "img":
            self._badges += _badge(attributes.get("src", ""))
        elif tag == "br":
            self.break_line()
        elif tag == "hr":
            self.end_paragraph()
            self._follows_rule = True
        elif tag in _PARAGRAPHS:
            self.end_paragraph()
            self._paragraph = self._block(tag, classes)
        elif tag in _CONTAINERS:
            self._open_container(tag, classes + " centred" * (attributes.get("align") == "center"))

    def _open_container(self, tag: str, classes: str) -> None:
        self.end_paragraph()
        for block in reversed(self._blocks[-5:]):
            if block.tag in _LISTS:
                break
            if block.tag in _ENDS.get(tag, ()):
                self.close(block.tag)
                break
        if tag in ("td", "th") and self._blocks[-1].tag == "table":
            self._open_container("tr", "")
        if tag == "dt":  # A term and its descriptions belong together.
            if self._blocks[-1].tag == "pair":
                self.close("pair")
            self._open_container("pair", "")
        if len(self._blocks) > limits.HTML_NESTING:
            raise too_deep(self.name, self.number, limits.HTML_NESTING)
        self._blocks.append(self._block(tag, classes))
        self._open_tags[tag] += 1

    def _block(self, tag: str, classes: str) -> Block:
        parent = self._blocks[-1]
        block = Block(tag, parent, len(self.lines), len(self.lines) - 1, classes, len(parent.children))
        if tag not in _PARAGRAPHS:
            parent.children.append(block)
        return block

    def close(self, tag: str) -> None:
        if self.unseen:
            self.unseen = "" if tag == self.unseen else self.unseen
        elif tag in _STYLES:
            if opened := [index for index, (name, _) in enumerate(self._styles) if name == tag]:
                self._marks.append(self._styles.pop(opened[-1])[1]._replace(end=self._length))
        elif tag in _PARAGRAPHS or self._open_tags[tag]:
            self.end_paragraph()
            if tag in _ENDS or tag in _HEADINGS:  # A style that was left open does not reach the next item.
                self._styles = [(name, mark) for name, mark in self._styles if name == "a" and tag in _HEADINGS]
            while self._open_tags[tag]:
                block = self._blocks.pop()
                block.last = len(self.lines) - 1
                self._open_tags[block.tag] -= 1
                if block.tag == tag:
                    break

    def break_line(self) -> None:
        """Two breaks in a row end the paragraph."""
        if self._paragraph and self._paragraph.tag in _HEADINGS and not self.is_in_markdown and self._styles:
            self.text(" ")
        elif not self.end_line() and self._follows_break:
            self.end_paragraph()
        self._follows_break = True

    def end_paragraph(self) -> None:
        self.end_line()
        self._paragraph = None

    def end_line(self) -> bool:
        text = "".join(self._parts).rstrip()
        marks = [*self._marks, *(mark._replace(end=len(text)) for _, mark in self._styles if text)]
        is_seen = bool(text or self._badges or any(mark.url for mark in marks))
        if is_seen:
            if not self._paragraph or (
                self._paragraph.tag in _HEADINGS and self._paragraph.last >= self._paragraph.first
            ):
                self._paragraph = self._block("p", "")
            self._paragraph.last = len(self.lines)
            marks.sort(key=lambda mark: (mark.start, -mark.end))
            number = self._first_number or self.number
            self.lines.append(Line(number, text, marks, self._badges, self._paragraph, self._follows_rule))
            self._follows_rule = self._follows_break = False
        self._styles = [(tag, mark._replace(start=0)) for tag, mark in self._styles]
        self._start_line()
        return is_seen

    def finished(self) -> list[Line]:
        self.end_paragraph()
        for block in self._blocks:
            block.last = len(self.lines) - 1
        return self.lines


def _badge(address: str) -> list[str]:
    """Read a badge from its address at shields.io: "ACL2024--findings-orange" says "ACL2024-findings"."""
    found = _BADGE.search(address)
    if not found:
        return []
    if found["query"]:
        query = parse_qs(found["query"])
        return [" ".join(query.get("label", []) + query.get("message", []))]
    *words, _colour = re.split(r"(?<!-)-(?!-)", unquote(found["path"]))
    return [" ".join(words).replace("--", "-").replace("_", " ").strip()]


def _without_comments(source: str) -> str:
    """Leave out what Jekyll's comments hide, but not their line breaks."""
    return _TEMPLATE_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), source)


def html_lines(source: str, name: str) -> list[Line]:
    builder = _Builder(name)
    builder.markup(_without_comments(source))
    return builder.finished()


def markdown_lines(source: Sequence[str], name: str) -> list[Line]:
    builder = _Builder(name)
    builder.is_in_markdown = True
    tokens = _markdown_parser().parse(
        _without_comments(_SWAPPED_LINK.sub(r"[\1](\2)", "\n".join(_with_whole_tables(source))))
    )
    for token in tokens:
        if token.map:
            builder.number = token.map[0] + 1
        if token.type == "inline":
            _add_inline(token, builder)
        elif token.type == "heading_open" and token.map and token.map[1] - token.map[0] > 2:
            builder.open("p", {})  # A rule right under several lines is not meant to make a heading of them.
        elif token.nesting == 1 or token.type == "hr":
            builder.open(token.tag, {})
        elif token.nesting == -1:
            builder.unseen = builder.unseen if builder.unseen in ("script", "style", "pre") else ""
            builder.close(token.tag)
    return builder.finished()


@cache
def _markdown_parser() -> "MarkdownIt":
    """Tags are read within paragraphs, since people write Markdown inside HTML and indent both as they like."""
    return new_parser(html=True).disable(["html_block", "code"])


def _add_inline(inline: "Token", builder: _Builder) -> None:
    rows, first = inline.content.split("\n"), builder.number
    opening = _MARKUP.match(inline.content)
    is_html = bool(opening and (opening["tag"] or "").lower() in {"p", *_CONTAINERS} - {"details"})
    for token in inline.children or []:
        if token.type == "html_inline":
            builder.markup(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            row = builder.number - first
            builder.number += 1
            if token.type == "softbreak" and (is_html or builder.is_in_style or _is_wrapped(*rows[row : row + 2])):
                builder.text(" ")
            else:
                builder.end_line()
        elif token.type == "code_inline":
            builder.open("code", {})
            builder.text(token.content)
            builder.close("code")
        elif token.nesting == 1 or token.type == "image":
            builder.open(token.tag, {name: str(value) for name, value in token.attrs.items()})
        elif token.nesting == -1:
            builder.close(token.tag)
        else:
            builder.text(token.content)


def _is_wrapped(above: str = "", below: str = "") -> bool:
    """Whether a line of Markdown only goes on with the one above it. Most who start a new line mean one."""
    above, below = above.strip(), below.strip()
    is_open = above[-1:].isalpha() and _RUNS_ON.search(above[-10:])
    if re.match(r"https?:", below) or (re.match(r"\w+: ", below) and not is_open):
        return False
    if re.search(r"(?:,|and) (?:[A-Z]\. ?)+$", above[-20:]) and re.match(r"\w+,", below):  # Within a name.
        return True
    if above.count('"') % 2 == below.count('"') % 2 == 1 or ("“" in above.rpartition("”")[2] and "”" in below):
        return True
    is_full = len(above) in _WRAPPED_WIDTHS and above[-1].islower() and above.rpartition(" ")[2].islower()
    return bool(_RUNS_ON.search(above[-10:])) or below[:1].islower() or (is_full and "," not in below[:25])


def _with_whole_tables(lines: Sequence[str]) -> list[str]:
    """An empty line between two rows would end their table, so it becomes an empty row."""
    mended = list(lines)
    last_row = None
    for index, line in enumerate(lines):
        if line.startswith("|"):
            below = lines[index + 1] if index + 1 < len(lines) else ""
            is_header = "-" in below and "|" in below and not below.strip(" |:-")
            if last_row is not None and not is_header:
                mended[last_row + 1 : index] = ["| |"] * (index - last_row - 1)
            last_row = index
        elif line.strip():
            last_row = None
    return mended
