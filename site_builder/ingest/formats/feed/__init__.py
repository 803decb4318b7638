"""Read Atom, RSS and RDF: arXiv's API replies and feeds, and those of publishers, with PRISM and Dublin Core."""

import re
from collections import defaultdict
from typing import Any
from xml.etree.ElementTree import Element

from site_builder.biblio import dates, identifiers
from site_builder.biblio.placeholders import known
from site_builder.ingest.formats._shared import xml
from site_builder.ingest.formats._shared.xml import marked_text
from site_builder.ingest.formats.base import RawDump, Reader, not_a_dump, service_error, total_in
from site_builder.ingest.formats.feed import descriptions
from site_builder.ingest.formats.feed.descriptions import without_tags

_FEED_START = re.compile(r"<(?:\w+:)?(?:feed|rss|channel)[\s>]|purl\.org/rss/1\.0/[\"']|<item[\s>]")
_ROOT_START = re.compile(r"<(?:\w+:)?(?:feed|rss|RDF)[\s>]")
_FOREIGN_PREFIXES = ("media", "itunes")  # Their `title` is not the paper's.
_DESCRIPTIONS = ("abstract", "summary", "description", "content", "encoded")
_OWN_PAGE = ("alternate", "canonical", "cite-as")
_REGISTERED_RELATIONS = "http://www.iana.org/assignments/relation/"
_HOST_WITHOUT_SCHEME = re.compile(r"www\.|(?:arxiv|doi)\.org/|github\.com/")

# arXiv:2501.10000v1 Announce Type: new Abstract:
_ANNOUNCEMENT = re.compile(r"(?P<id>arXiv:\S+)\s+Announce Type: *(?P<kind>[\w-]*)\s*(?:Abstract:)?")
# Before 2024 a title ended so: ". (arXiv:2301.10000v2 [cs.LG] UPDATED)"
_OLD_TITLE_END = re.compile(r"\.? ?\(arXiv:(?P<id>\S+) \[(?P<category>[^\]]*)\] ?(?P<note>[A-Z ]*)\)\s*$")
_ARXIV_ADDRESS = re.compile(r"arxiv\.org[/:]|^arxiv:", re.IGNORECASE)
_ANTHOLOGY_LINK = re.compile(r"aclanthology\.org/(?P<year>\d{4}(?=\.))?")
_ANTHOLOGY_DESCRIPTION = re.compile(r"(?:(?P<authors>.*?) )??in (?P<venue>.+)")
_PREPRINT_SERVERS = {"biorxiv.org/": "bioRxiv", "medrxiv.org/": "medRxiv"}
_JOURNAL_IN_FEED_TITLE = re.compile(r"(?:ScienceDirect Publication:|Latest Results for) (?P<venue>.+)")
_MAIL_AND_NAME = re.compile(r"[^\s@]+@\S+(?: \((?P<name>.*)\))?")  # RSS: "ada@example.org (Ada Example)"

_NAME_PART = re.compile(r"(?:(?P<given>given|first|fore)|(?P<family>family|last|sur))(?:[_-]?names?)?", re.IGNORECASE)
# Feeds that scripts write, or that went through an HTML parser, have these in any case.
_USUAL_SPELLING = {name.lower(): name for name in ("pubDate", "publicationDate", "publicationName", "coverDate")}

_Item = defaultdict[str, list[str]]  # The texts of an item's elements, by the element's name.


def recognises(text: str) -> bool:
    head = text[:5000].lstrip()
    if not head.startswith("<") or "<html" in head[:300].lower():
        return False
    return bool(_ROOT_START.search(head) and _FEED_START.search(head)) or "<!ENTITY" in head


def read(text: str, raw: RawDump) -> None:
    entries = xml.Entries(text, raw, ("entry", "item"))
    for line, entry in entries:
        item = _item(entry)
        if "/api/errors" in _first(item, "id", "guid"):
            raise service_error(raw.name, _first(item, *_DESCRIPTIONS), line)
        raw.add(line, known(_fields(item, entries.around.get("title", ""))))
    raw.total = total_in(entries.around.get("totalResults"))
    if not (raw.entries or raw.warnings or entries.around.keys() & {"feed", "channel"}):
        raise not_a_dump(raw.name, "This XML is no feed: it has no channel or entry", "Check the file and --format.")


def _item(entry: Element) -> _Item:
    item: _Item = defaultdict(list)
    for element in entry:
        if xml.prefix(element) in _FOREIGN_PREFIXES:
            continue
        if element.tag == "link":
            _add_link(element, item)
        elif len(element) and (names := xml.texts_at(element, ".//name")):
            item["name" if element.tag in ("author", "creator") else element.tag] += names
        elif len(element) and (people := _people_in_parts(element)):
            item["name"] += people
        elif element.tag in ("creator", "subject") and (members := xml.texts_at(element, "*/li")):  # An RDF list.
            item[element.tag] += members
        else:
            name = "dc:source" if element.tag == "source" and xml.prefix(element) else element.tag
            name = _USUAL_SPELLING.get(name.lower(), name)
            item[name] += filter(None, (element.get("href") or element.get("term"), marked_text(element)))
    return item


def _people_in_parts(element: Element) -> list[str]:
    """Read authors whose given and family names have elements of their own."""
    if element.tag.lower() not in ("author", "authors", "creator"):
        return []
    people = []
    for person in (element, *element):
        parts = {found.lastgroup: marked_text(part) for part in person if (found := _NAME_PART.fullmatch(part.tag))}
        if parts.get("family"):
            people.append(f"{parts.get('given', '')} {parts['family']}".strip())
    return people


def _add_link(element: Element, item: _Item) -> None:
    """Only the paper's own page says which paper it is. Links to comments, licences and the like are left out."""
    written = element.get("href") or marked_text(element)
    link = written if _HOST_WITHOUT_SCHEME.match(written) else xml.resolved(xml.base_of(element), written)
    relation = element.get("rel", "").strip().lower().removeprefix(_REGISTERED_RELATIONS) or "alternate"
    is_file = relation == "enclosure" and not element.get("type", "").startswith(("image/", "audio/", "video/"))
    is_named_as_own = relation == "related" and element.get("title", "").lower() in ("doi", "pdf")  # As arXiv does.
    if written and (relation in _OWN_PAGE or is_named_as_own):
        item["link"].append(link)
    elif written and (is_file or relation == "related") and not _names_a_paper(link):
        item["related link"].append(link)


def _names_a_paper(link: str) -> bool:
    return bool(identifiers.arxiv_in(link)[0] or identifiers.pmid_in(link) or identifiers.is_doi_link(link))


def _first(item: _Item, *names: str) -> str:
    return next((item[name][0] for name in names if item[name]), "")


def _fields(item: _Item, feed_title: str) -> dict[str, Any]:
    own_id, summary = _first(item, "id", "guid"), _first(item, *_DESCRIPTIONS)
    fields = {
        "title": _first(item, "title"),
        "authors": _authors(item),
        "id": own_id,
        "doi": _doi(item),
        "venue": _first(item, "journal_ref", "journal_reference", "publicationName"),
        "categories": item["primary_category"] + item["category"],
        "links": item["link"] + item["related link"],
        "remarks": item["comment"],
        "date": _first(item, "published", "publicationDate", "pubDate", "date", "issued", "coverDate"),
        "updated": _first(item, "updated", "pubDate"),
    }
    if any(map(_ARXIV_ADDRESS.search, (own_id, summary[:20], *item["link"]))) or "(arXiv:" in fields["title"]:
        return fields | _arxiv_fields(item, fields)
    return _publishers_fields(item, feed_title, known(fields))


def _doi(item: _Item) -> str:
    given = [*item["doi"], *item["DOI"], *item["identifier"], *item["guid"], *item["id"]]
    named = (text for text in given if "://" not in text and identifiers.doi_in(text))
    linked = filter(None, map(identifiers.doi_in_link, given + item["link"]))
    return next(named, "") or next(linked, "")


def _authors(item: _Item) -> list[str] | str:
    """Return a list of names, or one text where a single element may hold them all."""
    people = [without_tags(name) for name in item["name"] or item["creator"] or item["author"] or item["authors"]]
    people = [found["name"] or "" if (found := _MAIL_AND_NAME.fullmatch(name)) else name for name in people]
    if len(people) == 1 and (not item["name"] or "," in people[0]):
        return people[0]
    return people


def _publishers_fields(item: _Item, feed_title: str, given: dict[str, Any]) -> dict[str, Any]:
    """An element of its own is trusted over the description, except that `pubDate` may be the day of posting."""
    known_lines = {feed_title, given.get("title", ""), given.get("venue", "")}
    parsed = [descriptions.parse(text, known_lines) for name in _DESCRIPTIONS for text in item[name]]
    described = {name: text for one in reversed(parsed) for name, text in one.facts.items()}
    abstracts = [one.abstract for one in parsed if one.is_headed] or [one.abstract for one in parsed if one.abstract]
    elements = {
        "abstract": abstracts[:1],
        "pmid": next((identifiers.pmid_in(text) for text in item["identifier"] if text.lower().startswith("pmid")), ""),
        "volume": _first(item, "volume"),
        "issue": _first(item, "number", "issue"),
        "first_page": _first(item, "startingPage", "startPage"),
        "last_page": _first(item, "endingPage", "endPage"),
        "publisher": _first(item, "publisher"),
        "isbn": _first(item, "isbn"),
        "keywords": item["subject"] + item["keyword"],
    }
    fields = {"venue": _implied_venue(item, feed_title)} | described | given | known(elements)
    if "date" in described and not item["publicationDate"]:
        fields["date"] = described["date"]
    return fields | _anthology_fields(item, fields)


def _implied_venue(item: _Item, feed_title: str) -> str:
    if found := _JOURNAL_IN_FEED_TITLE.fullmatch(feed_title):
        return found["venue"]
    for address, server in _PREPRINT_SERVERS.items():
        if address in _first(item, "link"):
            return server
    source = _first(item, "dc:source")
    if re.search(r"\d|://", source):  # It is a citation or an address, and not just a name.
        return descriptions.parse(source, set()).facts.get("venue", "")
    return source


def _anthology_fields(item: _Item, fields: dict[str, Any]) -> dict[str, Any]:
    """The ACL Anthology describes a paper as "authors in venue", and dates it by the day on which it was added."""
    link = _ANTHOLOGY_LINK.search(_first(item, "link"))
    found = link and _ANTHOLOGY_DESCRIPTION.fullmatch(" ".join(_first(item, "description").split()))
    if not link or not found or "authors" in fields or not descriptions.may_be_names(found["authors"] or ""):
        return {}
    year, added = link["year"] or "", fields.get("date", "")
    return found.groupdict("") | {"abstract": "", "date": added if year in added else year}


def _arxiv_fields(item: _Item, given: dict[str, Any]) -> dict[str, Any]:
    own_id, title, date, categories = given["id"], given["title"], given["date"], given["categories"]
    abstract, announced_as = _first(item, *_DESCRIPTIONS), _first(item, "announce_type")
    if found := _ANNOUNCEMENT.search(abstract):
        own_id = own_id or found["id"]
        announced_as = announced_as or found["kind"]
        abstract = abstract[found.end() :]
    if found := _OLD_TITLE_END.search(title[-120:]):
        own_id = found["id"]
        announced_as = "replace" if "UPDATED" in found["note"] else "cross"
        title = title.removesuffix(found[0])
        categories.append(found["category"])
    if announced_as and not _announced_when_new(announced_as, own_id, date):
        date = ""
    return {
        "title": title,
        "abstract": without_tags(abstract),
        "id": own_id,
        "categories": categories,
        "date": date,
        "is_replacement": announced_as.startswith("replace"),
    }


def _announced_when_new(announced_as: str, own_id: str, announced_on: str) -> bool:
    """A daily feed dates the announcement. For a replaced or long-published paper that is not its date."""
    try:
        week_before = dates.days_after(dates.parse(announced_on), -7)
    except ValueError:
        return False
    if announced_as != "cross":
        return announced_as == "new"
    identifier, _ = identifiers.arxiv_in(own_id)
    month_week_before = week_before.rpartition("-")[0]
    return bool(identifier) and month_week_before <= identifiers.arxiv_month(identifier)


READER = Reader(
    "feed", recognises, read, order=20, other_names=("arxiv-api", "arxiv-rss", "atom", "rss"), may_be_empty=True
)
