"""EndNote's XML, which Mendeley, Zotero and review tools write too."""

import re
from xml.etree.ElementTree import Element

from site_builder.ingest.readers import _endnote, _xml
from site_builder.ingest.readers._xml_markup import marked_text
from site_builder.ingest.readers.base import RawDump, Reader

_OWN_ELEMENT = re.compile(r"<(?:ref-type|rec-number|source-app|contributors|titles)[\s>]")
# Fields that are not children of the record.
_PATHS = {
    "title": "titles/title",
    "secondary-title": "titles/secondary-title",
    "tertiary-title": "titles/tertiary-title",
    "alt-title": "titles/alt-title",
    "full-title": "periodical/full-title",
    "authors": "contributors/authors/author",
    "secondary-authors": "contributors/secondary-authors/author",
    "tertiary-authors": "contributors/tertiary-authors/author",
    "subsidiary-authors": "contributors/subsidiary-authors/author",
    "translated-title": "titles/translated-title",
    "year": "dates/year",
    "date": "dates/pub-dates/date",
    "keywords": "keywords/keyword",
    "urls": "urls/*/url",
}
_TYPE_NUMBERS = {
    "5": "Book Section",
    "6": "Book",
    "10": "Conference Proceedings",
    "17": "Journal Article",
    "27": "Report",
    "28": "Edited Book",
    "32": "Thesis",
    "47": "Conference Paper",
}


def recognises(text: str) -> bool:
    return _xml.root_name(text) in ("xml", "records") and bool(_OWN_ELEMENT.search(text[:10_000]))


def read(text: str, raw: RawDump) -> None:
    for line, record in _xml.Records(text, raw, ["record"]):
        raw.add(line, _endnote.fields(_values(record)))


def _values(record: Element) -> _endnote.Values:
    values = {child.tag: [marked_text(child)] for child in record if child.tag not in ("contributors", *_PATHS)}
    values |= {name: list(map(marked_text, record.iterfind(path))) for name, path in _PATHS.items()}
    if (reference_type := record.find("ref-type")) is not None:
        written = _xml.text_of(reference_type)
        values["ref-type"] = [reference_type.get("name") or _TYPE_NUMBERS.get(written, written)]
    return values


READER = Reader("endnote-xml", recognises, read, order=17)
