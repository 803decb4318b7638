"""Atom, RSS and RDF: arXiv's API replies and feeds, and other feeds of papers."""

import html
import re
from collections import defaultdict
from typing import Any
from xml.parsers import expat

from site_builder.ingest.readers.base import Reading, service_error, too_deep
from site_builder.model import limits
from site_builder.model.errors import Problem, refusal
from site_builder.text import dates, ids

_ROOT = re.compile(r"<(?:\w+:)?(?:feed|rss|RDF)[\s>]")
_ANNOUNCEMENT = re.compile(r"arXiv:\S+\s+Announce Type: *([\w-]*)\s*(?:Abstract:)?")
_OLD_TITLE_END = re.compile(r"\.? ?\(arXiv:(\S+) \[([^\]]*)\] ?([A-Z ]*)\)\s*$")
_HTML_TAG = re.compile(r"</?(?:p|a|br|div|span|i|b|em|strong|sub|sup|img|ul|li|h\d)(?: [^<>]{0,2000})?/?>")
_LOOSE_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.S)
_ITEM_START = re.compile(r"<(?:entry|item)[\s>]")
_FOREIGN_PREFIXES = ("media:", "itunes:")

Item = defaultdict[str, list[str]]


def recognises(text: str) -> bool:
    head = text[:5000].lstrip()
    return (
        head.startswith("<") and (bool(_ROOT.search(head)) or "<!ENTITY" in head) and "<html" not in head[:300].lower()
    )


def read(text: str, reading: Reading) -> None:
    if (declared := text.find("<!ENTITY")) >= 0 and "<!DOCTYPE" in text[:declared]:
        line = text.count("\n", 0, declared) + 1
        raise refusal("XML that declares entities is refused", "Remove its DOCTYPE.", reading.name, line)
    text = re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f]", " ", text)
    text = _LOOSE_AMPERSAND.sub(lambda found: "&amp;" if found[0] == "&" else found[0], text)
    start, line = len(text) - len(text.lstrip()), 1
    line += text.count("\n", 0, start)
    data, offset, opening = text[start:].encode("utf-8", "replace"), 0, b""
    while (resume := _Parser(reading, line).parse(data, offset, opening)) is not None:
        line += data.count(b"\n", offset, resume)
        offset, opening = resume, b"<feed>"


class _Parser:
    """Collects the text of each item's elements by name. After broken XML it says where the next item starts."""

    def __init__(self, reading: Reading, first_line: int) -> None:
        self.reading = reading
        self.first_line = first_line
        self.expat = expat.ParserCreate("utf-8")
        self.expat.buffer_text = True
        self.expat.StartElementHandler = self.start
        self.expat.EndElementHandler = self.end
        self.path: list[str] = []
        self.chunks: list[str] = []
        self.expat.CharacterDataHandler = self.chunks.append
        self.item: Item | None = None
        self.item_line = self.item_depth = 0

    def parse(self, data: bytes, offset: int, opening: bytes) -> int | None:
        try:
            self.expat.Parse(opening)
            for start in range(offset, len(data), 1 << 16):
                self.expat.Parse(data[start : start + (1 << 16)])
            if self.path != ["feed"] or not opening:
                self.expat.Parse(b"", True)
        except expat.ExpatError as error:
            at = offset + max(self.expat.ErrorByteIndex - len(opening), 0)
            following = re.compile(_ITEM_START.pattern.encode()).search(data, at + 1)
            self.report(
                error, is_end=not following, is_closed=bool(re.search(rb"</(?:feed|rss|rdf:RDF)>", data[-200:]))
            )
            return following.start() if following else None
        return None

    def report(self, error: expat.ExpatError, is_end: bool, is_closed: bool) -> None:
        line, cause = self.first_line + error.lineno - 1, expat.ErrorString(error.code)
        if self.item is not None and (is_closed or not is_end):
            self.reading.skip(self.item_line, f"its XML is broken at line {line} ({cause})")
        elif self.item is not None:
            self.reading.cut_within_entry(self.item_line)
        elif is_end and not is_closed:
            self.reading.cut_off(line)
        elif self.path and self.path != ["feed"]:
            self.reading.warnings.append(Problem(f"Broken XML ({cause})", "Check the feed.", self.reading.name, line))

    def start(self, name: str, attributes: dict[str, str]) -> None:
        line = self.first_line + self.expat.CurrentLineNumber - 1
        if len(self.path) >= limits.NESTING:
            raise too_deep(self.reading.name, line)
        local = name if name.startswith(_FOREIGN_PREFIXES) else name.rpartition(":")[2]
        self.path.append(local)
        if self.item is None and local in ("entry", "item"):
            self.item, self.item_line, self.item_depth = defaultdict(list), line, len(self.path)
        if self.item is None or len(self.path) <= self.item_depth + 1 or local == "name":
            self.chunks.clear()
        if self.item is not None and (value := attributes.get("href") or attributes.get("term")):
            self.item[local].append(value)

    def end(self, _: str) -> None:
        depth, local = len(self.path), self.path.pop()
        if self.item is None:
            if local == "totalResults" and (total := "".join(self.chunks).strip()).isdecimal():
                self.reading.total = int(total[:12])
        elif depth == self.item_depth:
            _add(self.item, self.item_line, self.reading)
            self.item = None
        elif (depth == self.item_depth + 1 or local == "name") and (text := "".join(self.chunks).strip()):
            self.item[local].append(text)


def _first(item: Item, *names: str) -> str:
    return next((item[name][0] for name in names if item[name]), "")


def _without_tags(text: str) -> str:
    """Only for text that is HTML: an abstract's `$a<b$` is not."""
    if not re.match(r"\s*<(?:p|div|a|span|img)\b", text):
        return text
    text = re.sub(r'<a href="([^"<>]*)">this \w+ URL</a>', r"\1", text)
    return html.unescape(_HTML_TAG.sub(lambda tag: " " if re.match("</?(?:p|br|div|li|h)", tag[0]) else "", text))


def _add(item: Item, line: int, reading: Reading) -> None:
    own_id = _first(item, "id", "guid")
    abstract = _first(item, "summary", "description", "content", "encoded")
    if "/api/errors" in own_id:
        raise service_error(reading.name, abstract, line)
    title, kind = _first(item, "title"), _first(item, "announce_type")
    if found := _ANNOUNCEMENT.search(abstract):
        own_id, kind, abstract = own_id or found[0].split()[0], kind or found[1], abstract[found.end() :]
    if found := _OLD_TITLE_END.search(title[-120:]):
        title, own_id, kind = title.removesuffix(found[0]), found[1], "replace" if "UPDATED" in found[3] else "cross"
        item["category"].append(found[2])
    people = [_without_tags(name) for name in item["name"] or item["creator"] or item["author"]]
    fields: dict[str, Any] = {
        "title": title,
        "abstract": _without_tags(abstract),
        "authors": people[0] if len(people) == 1 and (not item["name"] or "," in people[0]) else people,
        "id": own_id,
        "doi": _first(item, "doi", "DOI", "identifier"),
        "venue": _first(item, "journal_ref", "journal_reference", "publicationName"),
        "categories": item["primary_category"] + item["category"],
        "links": item["link"],
        "remarks": item["comment"],
        "date": _first(item, "published", "pubDate", "date"),
        "updated": _first(item, "updated", "pubDate"),
    }
    if kind and not _announced_when_new(kind, own_id, fields["date"]):
        fields["date"] = ""
    reading.add(line, fields)


def _announced_when_new(kind: str, own_id: str, announced: str) -> bool:
    """A daily feed dates the announcement. For a replaced or long-published paper that is not its date."""
    identifier = ids.arxiv_in(own_id)[0]
    try:
        week_before = dates.days_after(dates.parse(announced), -7)
    except ValueError:
        return False
    return kind == "new" or (kind == "cross" and bool(identifier) and week_before[:7] <= ids.arxiv_month(identifier))
