"""The records of an XML dump, one small tree at a time, so that a broken or cut record costs only itself.

Elements go by their local names, since dumps often leave their namespaces undeclared. `prefix` gives the rest.
"""

import re
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from site_builder.ingest.readers.base import RawDump, any_of, line_at, too_deep
from site_builder.model import limits
from site_builder.model.errors import refusal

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
_MADE_UP_ROOT = "made-up-root"


def root_name(text: str) -> str:
    """The local name of the first element, or "" for a text that does not start as XML does."""
    head = text[:_HEAD_CHARS]
    before = _BEFORE_ROOT.match(head)
    found = _START_TAG.match(head, before.end() if before else 0)
    return found["name"] if found else ""


def prefix(element: Element) -> str:
    """The "dc" of `<dc:title>`."""
    return element.get(_PREFIX, "")


def text_of(element: Element | None) -> str:
    """With that of the elements within it."""
    return "" if element is None else "".join(element.itertext()).strip()


def text_at(element: Element, *paths: str) -> str:
    """The first text at any of the paths, or ""."""
    return next((text for path in paths for text in texts_at(element, path)), "")


def texts_at(element: Element, path: str) -> list[str]:
    return list(filter(None, map(text_of, element.iterfind(path))))


class Records:
    """Yields each outermost element that has one of the names, with its line. Faults are reported to `raw`."""

    def __init__(self, text: str, raw: RawDump, names: Collection[str]) -> None:
        _refuse_entities(text, raw.name)
        self.raw = raw
        self.names = names
        self.around: dict[str, str] = {}  # The first text of each other element so far, such as a feed's title.
        text = _mended(text)
        blank_start = len(text) - len(text.lstrip())
        self.first_line = line_at(text, blank_start)
        self.data = text[blank_start:].encode("utf-8", "replace")
        self.record_start = re.compile(rf"<(?:\w{{1,20}}:)?{any_of(*map(re.escape, names))}[\s>]".encode())
        root_end = re.compile(rf"</(?:\w+:)?{re.escape(root_name(text))}\s*>".encode())
        self.is_closed = bool(root_end.search(self.data[-200:]))

    def __iter__(self) -> Iterator[tuple[int, Element]]:
        """After broken XML, a new parser goes on at the next record."""
        line, offset = self.first_line, 0
        while True:
            parser = _Parser(self, line)
            try:
                yield from parser.parse(offset)
                return
            except expat.ExpatError as error:
                yield from parser.take_finished()
                next_record = self.record_start.search(self.data, parser.broken_at(offset) + 1)
                parser.report(error, is_cut=not next_record and not self.is_closed)
            if not next_record:
                return
            line += self.data.count(b"\n", offset, next_record.start())
            offset = next_record.start()


def _refuse_entities(text: str, name: str) -> None:
    """They can expand to any size."""
    declared = text.find("<!ENTITY")
    if declared >= 0 and "<!DOCTYPE" in text[:declared]:
        raise refusal("XML that declares entities is refused", "Remove its DOCTYPE.", name, line_at(text, declared))


def _mended(text: str) -> str:
    text = _NOT_ALLOWED_IN_XML.sub(" ", text)
    return _CDATA_OR_LOOSE_AMPERSAND.sub(lambda found: "&amp;" if found[0] == "&" else found[0], text)


class _Parser:
    """Reads up to the end of the dump or the first place where its XML is broken. It never fetches a DTD."""

    def __init__(self, records: Records, first_line: int) -> None:
        self.records = records
        self.first_line = first_line
        self.path: list[str] = []  # The names of the elements that are open.
        self.chunks: list[str] = []  # Text outside any record.
        self.tree: TreeBuilder | None = None  # Of the record that is open.
        self.record_line = 0
        self.record_depth = 0
        self.finished: list[tuple[int, Element]] = []
        self.made_up_start = b""
        self.expat = expat.ParserCreate("utf-8")
        self.expat.buffer_text = True
        self.expat.StartElementHandler = self._start
        self.expat.EndElementHandler = self._end
        self.expat.CharacterDataHandler = self._text

    def parse(self, offset: int) -> Iterator[tuple[int, Element]]:
        data = self.records.data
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
        raw, line, cause = self.records.raw, self.first_line + error.lineno - 1, expat.ErrorString(error.code)
        if is_cut and self.tree:
            raw.cut_within_entry(self.record_line)
        elif is_cut:
            raw.cut_off(line)
        elif self.tree:
            raw.skip(self.record_line, f"its XML is broken at line {line} ({cause})")
        elif self.path and self.path != [_MADE_UP_ROOT]:
            raw.warn(line, f"Broken XML ({cause})", "Check the file.")

    def _start(self, full_name: str, attributes: dict[str, str]) -> None:
        line = self.first_line + self.expat.CurrentLineNumber - 1
        if len(self.path) >= limits.NESTING:
            raise too_deep(self.records.raw.name, line)
        attributes[_PREFIX], _, name = full_name.rpartition(":")
        self.path.append(name)
        self.chunks.clear()
        if not self.tree and name in self.records.names:
            self.tree, self.record_line, self.record_depth = TreeBuilder(), line, len(self.path)
        if self.tree:
            self.tree.start(name, attributes)

    def _text(self, text: str) -> None:
        if self.tree:
            self.tree.data(text)
        else:
            self.chunks.append(text)

    def _end(self, _: str) -> None:
        name = self.path.pop()
        if not self.tree:
            self.records.around.setdefault(name, "".join(self.chunks).strip())
            self.chunks.clear()
            return
        element = self.tree.end(name)
        if len(self.path) < self.record_depth:
            self.finished.append((self.record_line, element))
            self.tree = None
