"""Read the entries of an XML dump, one small tree at a time, so that a broken or cut entry costs only itself.

Elements go by their local names, since dumps often leave their namespaces undeclared. `prefix` gives the rest.
"""

import re
from collections.abc import Collection, Iterator
from urllib.parse import urljoin
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from site_builder import limits
from site_builder.errors import refusal
from site_builder.ingest.formats.base import RawDump, line_at, too_deep
from site_builder.text.patterns import any_of

_BEFORE_ROOT = re.compile(
    r"""(?: \s+ | <\?.*?\?> | <!--.*?-->
          | <!DOCTYPE [^\[>]* (?:\[.*?\]\s*)? >
        )*+""",
    re.VERBOSE | re.DOTALL,
)
_START_TAG = re.compile(r"<(?:[\w.-]+:)?(?P<name>[\w.-]+)[\s/>]")
_NOT_ALLOWED_IN_XML = re.compile(
    r"""[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]
      | &\#x0?[0-8bcefBCEF]; | &\#x1[0-9a-fA-F];  # The same, escaped, as EndNote does with pasted text.""",
    re.VERBOSE,
)
_CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_LOOSE_AMPERSAND = r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)"  # As in "R&D".
_CDATA_OR_LOOSE_AMPERSAND = re.compile(any_of(_CDATA, _LOOSE_AMPERSAND), re.S)
_HEAD_CHARS = 5000
_CHUNK_BYTES = 64 * 1024
_PREFIX = " prefix"  # No real attribute can have this name.
_BASE = " base"
_LONGEST_BASE = 2000
_MADE_UP_ROOT = "made-up-root"

_BLOCKS = ("p", "div", "br", "li", "h1", "h2", "h3", "h4")
_SHIFTED = {"sup": "sup", "sub": "sub", "superscript": "sup", "subscript": "sub"}  # The long ones are EndNote's.
# These shapes follow the first part of a MathML element.
_LATER_PARTS = {
    "msup": ["<sup>{}</sup>"],
    "msub": ["<sub>{}</sub>"],
    "msubsup": ["<sub>{}</sub>", "<sup>{}</sup>"],
    "mfrac": ["/{}"],
}


def root_name(text: str) -> str:
    """Return the local name of the first element, or "" for a text that does not start as XML does."""
    head = text[:_HEAD_CHARS]
    before = _BEFORE_ROOT.match(head)
    found = _START_TAG.match(head, before.end() if before else 0)
    return found["name"] if found else ""


def prefix(element: Element) -> str:
    """Return the "dc" of `<dc:title>`."""
    return element.get(_PREFIX, "")


def base_of(element: Element) -> str:
    """Return the address to which links in it are relative, by the `xml:base` of it and around it, or ""."""
    return element.get(_BASE, "")


def resolved(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip()) if base else link.strip()
    except ValueError:
        return link


def text_of(element: Element | None) -> str:
    """Return an element's text with that of the elements within it."""
    return "" if element is None else "".join(element.itertext()).strip()


def text_at(element: Element, *paths: str) -> str:
    """Return the first text at any of the paths, or ""."""
    return next((text for path in paths for text in texts_at(element, path)), "")


def texts_at(element: Element, path: str) -> list[str]:
    return list(filter(None, map(text_of, element.iterfind(path))))


class Entries:
    """This yields each outermost element that has one of the names, with its line. Faults are reported to `raw`."""

    def __init__(self, text: str, raw: RawDump, names: Collection[str]) -> None:
        refuse_entities(text, raw.name)
        self.raw = raw
        self.names = names
        self.around: dict[str, str] = {}  # The first text of each other element so far, such as a feed's title.
        self.base = raw.address  # A parser that starts behind broken XML takes this base over.
        text = _mended(text)
        blank_start = len(text) - len(text.lstrip())
        self.first_line = line_at(text, blank_start)
        self.data = text[blank_start:].encode("utf-8", "replace")
        self.entry_start = re.compile(rf"<(?:\w{{1,20}}:)?{any_of(*map(re.escape, names))}[\s>]".encode())
        root_end = re.compile(rf"</(?:\w+:)?{re.escape(root_name(text))}\s*>".encode())
        self.is_closed = bool(root_end.search(self.data[-200:]))

    def __iter__(self) -> Iterator[tuple[int, Element]]:
        """After broken XML, a new parser goes on at the next entry."""
        line, offset = self.first_line, 0
        while True:
            parser = _Parser(self, line)
            try:
                yield from parser.parse(offset)
                return
            except expat.ExpatError as error:
                yield from parser.take_finished()
                next_entry = self.entry_start.search(self.data, parser.broken_at(offset) + 1)
                parser.report(error, is_cut=not next_entry and not self.is_closed)
            if not next_entry:
                return
            line += self.data.count(b"\n", offset, next_entry.start())
            offset = next_entry.start()


def refuse_entities(text: str, name: str) -> None:
    """Entities can expand to any size."""
    declared = text.find("<!ENTITY")
    if declared >= 0 and "<!DOCTYPE" in text[:declared]:
        raise refusal("XML that declares entities is refused", "Remove its DOCTYPE.", name, line_at(text, declared))


def _mended(text: str) -> str:
    text = _NOT_ALLOWED_IN_XML.sub(" ", text)
    return _CDATA_OR_LOOSE_AMPERSAND.sub(lambda found: "&amp;" if found[0] == "&" else found[0], text)


class _Parser:
    """A parser reads up to the end of the dump or the first place where its XML is broken. It never fetches a DTD."""

    def __init__(self, entries: Entries, first_line: int) -> None:
        self.entries = entries
        self.first_line = first_line
        self.path: list[str] = []  # The names of the elements that are open.
        self.bases = [entries.base]  # The document has one, and so has each open element.
        self.chunks: list[str] = []  # They hold the text outside any entry.
        self.tree: TreeBuilder | None = None  # Of the entry that is open.
        self.entry_line = 0
        self.entry_depth = 0
        self.finished: list[tuple[int, Element]] = []
        self.made_up_start = b""
        self.expat = expat.ParserCreate("utf-8")
        self.expat.buffer_text = True
        self.expat.StartElementHandler = self._start
        self.expat.EndElementHandler = self._end
        self.expat.CharacterDataHandler = self._text

    def parse(self, offset: int) -> Iterator[tuple[int, Element]]:
        data = self.entries.data
        if offset:
            self.made_up_start = f"<{_MADE_UP_ROOT}>".encode()
            self.expat.Parse(self.made_up_start)
        for start in range(offset, len(data), _CHUNK_BYTES):
            self.expat.Parse(data[start : start + _CHUNK_BYTES])
            yield from self.take_finished()
        self.expat.Parse(b"", True)
        yield from self.take_finished()

    def take_finished(self) -> list[tuple[int, Element]]:
        finished, self.finished = self.finished, []
        return finished

    def broken_at(self, offset: int) -> int:
        return offset + max(self.expat.ErrorByteIndex - len(self.made_up_start), 0)

    def report(self, error: expat.ExpatError, is_cut: bool) -> None:
        raw, line, cause = self.entries.raw, self.first_line + error.lineno - 1, expat.ErrorString(error.code)
        if is_cut and self.tree:
            raw.cut_within_entry(self.entry_line)
        elif is_cut:
            raw.cut_off(line)
        elif self.tree:
            raw.skip(self.entry_line, f"its XML is broken at line {line} ({cause})")
        elif self.path and self.path != [_MADE_UP_ROOT]:
            raw.warn(line, f"Broken XML ({cause})", "Check the file.")

    def _start(self, full_name: str, attributes: dict[str, str]) -> None:
        line = self.first_line + self.expat.CurrentLineNumber - 1
        if len(self.path) >= limits.NESTING:
            raise too_deep(self.entries.raw.name, line)
        attributes[_PREFIX], _, name = full_name.rpartition(":")
        self.path.append(name)
        own_base = attributes.get("xml:base")
        self.bases.append(resolved(self.bases[-1], own_base)[:_LONGEST_BASE] if own_base else self.bases[-1])
        attributes[_BASE] = self.bases[-1]
        self.chunks.clear()
        if not self.tree and name in self.entries.names:
            self.tree, self.entry_line, self.entry_depth = TreeBuilder(), line, len(self.path)
            self.entries.base = self.bases[-2]
        if self.tree:
            self.tree.start(name, attributes)

    def _text(self, text: str) -> None:
        if self.tree:
            self.tree.data(text)
        else:
            self.chunks.append(text)

    def _end(self, _: str) -> None:
        name = self.path.pop()
        self.bases.pop()
        if not self.tree:
            self.entries.around.setdefault(name, "".join(self.chunks).strip())
            self.chunks.clear()
            return
        element = self.tree.end(name)
        if len(self.path) < self.entry_depth:
            self.finished.append((self.entry_line, element))
            self.tree = None


def marked_text(element: Element | None) -> str:
    """Raised and lowered text keeps its HTML tags, since 10<sup>6</sup> is not 106. So do XHTML's paragraphs."""
    return "" if element is None else _within(element).strip()


def _within(element: Element) -> str:
    return (element.text or "") + "".join(_marked(child) + (child.tail or "") for child in element)


def _marked(element: Element) -> str:
    if element.tag == "math":
        return _formula(element)
    text = _within(element)
    for style in (element.tag, *element.get("face", "").split()):
        if tag := _SHIFTED.get(style):
            return f"<{tag}>{text}</{tag}>"
    return f"<p>{text}</p>" if element.tag in _BLOCKS else text


def _formula(element: Element) -> str:
    parts = [_formula(child) for child in element if not child.tag.startswith("annotation")]
    for place, shape in enumerate(_LATER_PARTS.get(element.tag, []), 1):
        if place < len(parts):
            parts[place] = shape.format(parts[place])
    text = (element.text or "").strip() + "".join(parts)
    return f"√({text})" if element.tag == "msqrt" else text
