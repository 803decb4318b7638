"""Read Zotero's RDF. An item's journal, notes and collections may stand anywhere, tied to it by an address."""

from typing import Any
from xml.etree.ElementTree import Element

from site_builder.ingest.formats._shared import xml, zotero
from site_builder.ingest.formats._shared.xml import text_at, texts_at
from site_builder.ingest.formats.base import RawDump, Reader

_NAMESPACES = ("zotero.org/namespaces/export", "purl.org/net/biblio")
_CLASSES = """Article Attachment Blog Book BookSection Collection ConferenceProceedings CourtReporter Data Description
    Document Forum Illustration Image Interview Journal Legislation Letter Manuscript Memo MotionPicture Newspaper
    Patent Periodical Recording Report Series Thesis Website""".split()
_ROLES_NOT_KEPT = ("translator", "contributor", "seriesEditor", "recipient", "bookAuthor", "reviewedAuthor")
_MOST_CONTAINERS = 4  # A section may be in a journal of a series. The bound also ends a circle of addresses.


def recognises(text: str) -> bool:
    return xml.root_name(text) == "RDF" and any(namespace in text[:5000] for namespace in _NAMESPACES)


def read(text: str, raw: RawDump) -> None:
    library = _Library()
    items: list[tuple[dict[str, Any], Element]] = []
    notes: dict[Element, int] = {}
    for line, element in xml.Entries(text, raw, _CLASSES):
        library.add(element)
        kind = text_at(element, "itemType")
        if element.tag == "Memo" or kind == "note":
            notes[element] = line
        elif kind not in zotero.NO_PAPERS and (kind or element.find("authors") is not None):
            fields: dict[str, Any] = {}  # Filled below, but added now to keep its place among broken items.
            raw.add(line, fields)
            items.append((fields, element))
    for fields, element in items:
        own_notes = library.targets(element, "isReferencedBy")
        item = library.item(element)
        item["notes"] = [text_at(note, "value") for note in own_notes] + library.notes_on_attachments(element)
        fields |= zotero.fields_of(item)
        for note in own_notes:
            notes.pop(note, None)
    zotero.report_loose_notes(list(notes.values()), raw)


class _Library:
    def __init__(self) -> None:
        self.by_address: dict[str, Element] = {}
        self.collections: dict[str, list[str]] = {}  # Their names, by the address of a member.
        self.described: dict[Element, dict[str, str]] = {}

    def add(self, element: Element) -> None:
        if address := element.get("rdf:about"):
            self.by_address[address] = element
        if element.tag == "Collection":
            name = text_at(element, "title")
            for member in element.iterfind("hasPart"):
                self.collections.setdefault(member.get("rdf:resource", "?"), []).append(name)

    def targets(self, element: Element, relation: str) -> list[Element]:
        """Return what the element points to, whether that stands within it or elsewhere."""
        found = []
        for link in element.iterfind(relation):
            elsewhere = self.by_address.get(link.get("rdf:resource", ""))
            found += list(link) if elsewhere is None else [elsewhere]
        return found

    def notes_on_attachments(self, element: Element) -> list[str]:
        return [text_at(attachment, "description") for attachment in self.targets(element, "link")]

    def item(self, element: Element) -> dict[str, Any]:
        """Return the item as Zotero's API would give it."""
        automatic = [{"tag": tag, "type": 1} for tag in texts_at(element, "subject/AutomaticTag/value")]
        manual = [xml.text_of(subject) for subject in element.iterfind("subject") if len(subject) == 0]
        own = {
            "itemType": text_at(element, "itemType") or element.tag,
            "title": text_at(element, "title"),
            "abstractNote": text_at(element, "abstract"),
            "date": text_at(element, "date", "issued"),
            "pages": text_at(element, "pages"),
            "edition": text_at(element, "edition"),
            "type": text_at(element, "type"),
            "publisher": text_at(element, "publisher/Organization/name"),
            "place": text_at(element, "publisher//locality"),
            "conferenceName": text_at(element, "presentedAt//title", "meetingName"),
            "citationKey": text_at(element, "citationKey"),
            "PMID": text_at(element, "PMID"),
            "archiveID": text_at(element, "number") if text_at(element, "itemType") == "preprint" else "",
            "url": text_at(element, "identifier/URI/value"),
            "extra": text_at(element, "description"),
            "archive": text_at(element, "archive"),
            "archiveLocation": text_at(element, "coverage"),
            "callNumber": text_at(element, "subject/LCC/value"),
            "creators": _creators(element),
            "tags": [*manual, *self.collections.get(element.get("rdf:about", ""), ()), *automatic],
        }
        numbers = _numbers(element)
        if own["archiveID"]:
            numbers.pop("issue", None)
        return self._from_containers(element) | numbers | own

    def _from_containers(self, element: Element) -> dict[str, str]:
        found: dict[str, str] = {}
        waiting = self.targets(element, "isPartOf")
        for _ in range(_MOST_CONTAINERS):
            if not waiting:
                break
            container = waiting.pop(0)
            if container not in self.described:
                self.described[container] = _described(container)
            found = self.described[container] | found
            waiting += self.targets(container, "isPartOf")
        return found


def _described(container: Element) -> dict[str, str]:
    """Return what a series, or a journal or book, says of the items in it."""
    if container.tag in ("Part", "Collection"):
        return {}
    if container.tag == "Series":
        return {"series": text_at(container, "title", "alternative")}
    return {"publicationTitle": text_at(container, "title", "alternative"), **_numbers(container)}


def _numbers(element: Element) -> dict[str, str]:
    """Zotero puts the numbers on the journal or the book if there is one, even an article's own DOI."""
    found = {"volume": text_at(element, "volume"), "issue": text_at(element, "number"), "DOI": text_at(element, "DOI")}
    for identifier in texts_at(element, "identifier"):
        scheme, _, value = identifier.partition(" ")
        if scheme in ("DOI", "ISBN"):
            found[scheme] = value
    return {name: value for name, value in found.items() if value}


def _creators(element: Element) -> list[dict[str, str]]:
    return [
        {
            "creatorType": role,
            "lastName": text_at(person, "surname", "name"),
            "firstName": text_at(person, "givenName", "givenname"),
        }
        for role in (*zotero.AUTHOR_ROLES, "editor", *_ROLES_NOT_KEPT)
        for person in element.iterfind(f"{role}s//Person")
    ]


READER = Reader("zotero-rdf", recognises, read, order=15, other_names=("rdf",))
