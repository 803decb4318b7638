"""Atom, RSS and RDF: arXiv's API replies and feeds, and other feeds of papers."""

import html
import re
from collections import defaultdict
from typing import Any
from xml.parsers import expat

from site_builder.ingest.readers.base import RawDump, Reader, any_of, line_at, service_error, too_deep
from site_builder.model import limits
from site_builder.model.errors import Problem, refusal
from site_builder.text import dates, ids

_ROOT_START = re.compile(r"<(?:\w+:)?(?:feed|rss|RDF)[\s>]")
_ROOT_END = re.compile(rb"</(?:feed|rss|rdf:RDF)>")
_ITEM_START = re.compile(rb"<(?:entry|item)[\s>]")
_NOT_ALLOWED_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_LOOSE_AMPERSAND = r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)"  # As in "R&D".
_CDATA_OR_LOOSE_AMPERSAND = re.compile(any_of(_CDATA, _LOOSE_AMPERSAND), re.S)
_FOREIGN_PREFIXES = ("media:", "itunes:")  # Their `title` is not the paper's.
_CHUNK_BYTES = 64 * 1024

# arXiv:2501.10000v1 Announce Type: new Abstract:
_ANNOUNCEMENT = re.compile(r"(?P<id>arXiv:\S+)\s+Announce Type: *(?P<kind>[\w-]*)\s*(?:Abstract:)?")
# Before 2024 a title ended so: ". (arXiv:2301.10000v2 [cs.LG] UPDATED)"
_OLD_TITLE_END = re.compile(r"\.? ?\(arXiv:(?P<id>\S+) \[(?P<category>[^\]]*)\] ?(?P<note>[A-Z ]*)\)\s*$")
_HTML_TAG_NAME = any_of(*"p a br div span i b em strong sub sup img ul li".split(), r"h\d")
_HTML_TAG = re.compile(rf"</?{_HTML_TAG_NAME}(?: [^<>]{{0,2000}})?/?>")
_BLOCK_TAG = re.compile("</?(?:p|br|div|li|h)")

_Item = defaultdict[str, list[str]]  # The texts of an item's elements, by the element's name.


def recognises(text: str) -> bool:
    head = text[:5000].lstrip()
    if not head.startswith("<") or "<html" in head[:300].lower():
        return False
    return bool(_ROOT_START.search(head)) or "<!ENTITY" in head


def read(text: str, raw: RawDump) -> None:
    """After broken XML, a new parser goes on at the next item."""
    _refuse_entities(text, raw.name)
    text = _mended(text)
    blank_start = len(text) - len(text.lstrip())
    data = text[blank_start:].encode("utf-8", "replace")
    line, offset = line_at(text, blank_start), 0
    while (next_item := _Parser(raw, line).parse(data, offset)) is not None:
        line += data.count(b"\n", offset, next_item)
        offset = next_item


def _refuse_entities(text: str, name: str) -> None:
    """They can expand to any size."""
    declared = text.find("<!ENTITY")
    if declared >= 0 and "<!DOCTYPE" in text[:declared]:
        raise refusal("XML that declares entities is refused", "Remove its DOCTYPE.", name, line_at(text, declared))


def _mended(text: str) -> str:
    text = _NOT_ALLOWED_IN_XML.sub(" ", text)
    return _CDATA_OR_LOOSE_AMPERSAND.sub(lambda found: "&amp;" if found[0] == "&" else found[0], text)


class _Parser:
    """Adds a record for each item, up to the end of the feed or the first place where its XML is broken."""

    def __init__(self, raw: RawDump, first_line: int) -> None:
        self.raw = raw
        self.first_line = first_line
        self.path: list[str] = []  # The names of the elements that are open.
        self.chunks: list[str] = []  # The text of the element that is being collected.
        self.item: _Item | None = None
        self.item_line = 0
        self.item_depth = 0
        self.expat = expat.ParserCreate("utf-8")
        self.expat.buffer_text = True
        self.expat.StartElementHandler = self._start
        self.expat.EndElementHandler = self._end
        self.expat.CharacterDataHandler = self.chunks.append

    def parse(self, data: bytes, offset: int) -> int | None:
        """Returns where the next item starts, if the XML broke before one."""
        made_up_root = b"<feed>" if offset else b""
        try:
            self.expat.Parse(made_up_root)
            for start in range(offset, len(data), _CHUNK_BYTES):
                self.expat.Parse(data[start : start + _CHUNK_BYTES])
            if not (made_up_root and self.path == ["feed"]):  # Nothing need close a root that we made up.
                self.expat.Parse(b"", True)
        except expat.ExpatError as error:
            broken_at = offset + max(self.expat.ErrorByteIndex - len(made_up_root), 0)
            next_item = _ITEM_START.search(data, broken_at + 1)
            self._report(error, is_cut=not next_item and not _ROOT_END.search(data[-200:]))
            return next_item.start() if next_item else None
        return None

    def _report(self, error: expat.ExpatError, is_cut: bool) -> None:
        line, cause = self.first_line + error.lineno - 1, expat.ErrorString(error.code)
        if is_cut and self.item is not None:
            self.raw.cut_within_entry(self.item_line)
        elif is_cut:
            self.raw.cut_off(line)
        elif self.item is not None:
            self.raw.skip(self.item_line, f"its XML is broken at line {line} ({cause})")
        elif self.path and self.path != ["feed"]:
            self.raw.warnings.append(Problem(f"Broken XML ({cause})", "Check the feed.", self.raw.name, line))

    def _start(self, full_name: str, attributes: dict[str, str]) -> None:
        line = self.first_line + self.expat.CurrentLineNumber - 1
        if len(self.path) >= limits.NESTING:
            raise too_deep(self.raw.name, line)
        name = full_name if full_name.startswith(_FOREIGN_PREFIXES) else full_name.rpartition(":")[2]
        self.path.append(name)
        if self.item is None and name in ("entry", "item"):
            self.item, self.item_line, self.item_depth = defaultdict(list), line, len(self.path)
        # Deeper elements are markup within a field's text, except for an author's name.
        if self.item is None or len(self.path) <= self.item_depth + 1 or name == "name":
            self.chunks.clear()
        value = attributes.get("href") or attributes.get("term")
        if self.item is not None and value:
            self.item[name].append(value)

    def _end(self, _: str) -> None:
        depth = len(self.path)
        name = self.path.pop()
        if self.item is None:
            if name == "totalResults" and self._text().isdecimal():
                self.raw.total = int(self._text()[:12])
        elif depth == self.item_depth:
            self._add(self.item)
            self.item = None
        elif depth == self.item_depth + 1 or name == "name":
            text = self._text()
            if text:
                self.item[name].append(text)

    def _text(self) -> str:
        return "".join(self.chunks).strip()

    def _add(self, item: _Item) -> None:
        if "/api/errors" in _first(item, "id", "guid"):
            raise service_error(self.raw.name, _summary(item), self.item_line)
        self.raw.add(self.item_line, _fields(item))


def _first(item: _Item, *names: str) -> str:
    return next((item[name][0] for name in names if item[name]), "")


def _summary(item: _Item) -> str:
    return _first(item, "summary", "description", "content", "encoded")


def _fields(item: _Item) -> dict[str, Any]:
    own_id, title, abstract = _first(item, "id", "guid"), _first(item, "title"), _summary(item)
    announced_as = _first(item, "announce_type")
    categories = item["primary_category"] + item["category"]
    if found := _ANNOUNCEMENT.search(abstract):
        own_id = own_id or found["id"]
        announced_as = announced_as or found["kind"]
        abstract = abstract[found.end() :]
    if found := _OLD_TITLE_END.search(title[-120:]):
        own_id = found["id"]
        announced_as = "replace" if "UPDATED" in found["note"] else "cross"
        title = title.removesuffix(found[0])
        categories.append(found["category"])
    date = _first(item, "published", "pubDate", "date")
    if announced_as and not _announced_when_new(announced_as, own_id, date):
        date = ""
    return {
        "title": title,
        "abstract": _without_tags(abstract),
        "authors": _authors(item),
        "id": own_id,
        "doi": _first(item, "doi", "DOI", "identifier"),
        "venue": _first(item, "journal_ref", "journal_reference", "publicationName"),
        "categories": categories,
        "links": item["link"],
        "remarks": item["comment"],
        "date": date,
        "is_replacement": announced_as.startswith("replace"),
        "updated": _first(item, "updated", "pubDate"),
    }


def _authors(item: _Item) -> list[str] | str:
    """One text where a single element may hold all the names."""
    people = [_without_tags(name) for name in item["name"] or item["creator"] or item["author"]]
    if len(people) == 1 and (not item["name"] or "," in people[0]):
        return people[0]
    return people


def _without_tags(text: str) -> str:
    """Only for text that is HTML: an abstract's `$a<b$` is not."""
    if not re.match(r"\s*<(?:p|div|a|span|img)\b", text):
        return text
    text = re.sub(r'<a href="([^"<>]*)">this \w+ URL</a>', r"\1", text)
    text = _HTML_TAG.sub(lambda tag: " " if _BLOCK_TAG.match(tag[0]) else "", text)
    return html.unescape(text)


def _announced_when_new(announced_as: str, own_id: str, announced_on: str) -> bool:
    """A daily feed dates the announcement. For a replaced or long-published paper that is not its date."""
    try:
        week_before = dates.days_after(dates.parse(announced_on), -7)
    except ValueError:
        return False
    if announced_as != "cross":
        return announced_as == "new"
    identifier, _ = ids.arxiv_in(own_id)
    month_week_before = week_before.rpartition("-")[0]
    return bool(identifier) and month_week_before <= ids.arxiv_month(identifier)


READER = Reader(
    "feed", recognises, read, order=20, other_names=("arxiv-api", "arxiv-rss", "atom", "rss"), may_be_empty=True
)
