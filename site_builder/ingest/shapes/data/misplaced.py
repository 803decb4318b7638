"""Move what people type into a neighbouring field, where a label holds for most entries but not for all of a value."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from site_builder.biblio import identifiers, links
from site_builder.biblio.dates import MODERN_YEAR
from site_builder.biblio.references.sources import source_of
from site_builder.biblio.venues import year_named
from site_builder.ingest.formats import bibtex
from site_builder.ingest.formats._shared.columns import bare
from site_builder.ingest.formats.base import NotADumpError, RawDump, RawEntry
from site_builder.ingest.shapes.labels import field_of
from site_builder.ingest.shapes.looks import COAUTHORS, Look, look_of
from site_builder.ingest.shapes.slots import Item, Slot
from site_builder.ingest.shapes.venues import stated_venue
from site_builder.text.plural import count_of

_QUOTED = re.compile(r"""[‘'“"]([^“”"]+?)[.,]?[’'”"][.,]?""")
_IN_MARKDOWN = re.compile(r"\*\*(?P<bold>[^*]+)\*\*|\[(?P<linked>[^\[\]]+)\]\((?P<url>https?://\S+)\)")
_WITH_COAUTHORS = re.compile(r" \((?:joint )?with (?P<names>[^()]{3,300})\)")
_BYLINE = re.compile(rf"(?P<authors>[^·•]+) [·•] (?P<venue>[^·•]+) [·•] (?P<year>{MODERN_YEAR})")
_NUMBERS = re.compile(r"\d\d")
_TALK = re.compile(r"(?:invited[ _-])?talk|keynote", re.I)
_LONGEST = 400
_OWNERS = ("me", "admin")
_HANDLE = re.compile(r"[a-z][a-z\d_-]*")
_FROM_BIBTEX = ("authors", "year", "month", "venue", "volume", "issue", "pages", "doi")
_NUMBERED_AUTHOR = re.compile(r"(?:co)?author(?:name)?\d{1,2}|\d{1,2}(?:st|nd|rd|th)author")
_DETAILS = re.compile(r"(?:\w+_)?(?:details?|info|ref)")
_VOLUME_AND_ISSUE = re.compile(r"(?P<volume>\d+) ?\((?P<issue>[\w-]+)\)")
_NAME_AND_YEAR = re.compile(rf"([^,\d]+)(?:, {MODERN_YEAR}| \({MODERN_YEAR}\))\.?")  # But "ICML 2020" is a name.
_LONE_YEAR = re.compile(rf"(?<![\w./–-]){MODERN_YEAR}(?![\w/–-])")
_YEAR_AND_NUMBERS = re.compile(r"\d{4}[^;]{0,10}; ?\d.*")  # 2023;11(1):56-71


def with_numbered_authors_joined(items: Sequence[Item]) -> Sequence[Item]:
    """Some lists have a column for each author: "Author 1", "Author 2"."""
    names = {slot.name for item in items for slot in item.slots}
    numbered = {name for name in names if _NUMBERED_AUTHOR.fullmatch(bare(name))}
    if len(numbered) < 2 or "authors" in map(bare, names):
        return items
    numbered |= {name for name in names if bare(name) in ("author", "firstauthor")}
    joined = []
    for item in items:
        people = [slot.text for slot in item.slots if slot.name in numbered and slot.text]
        others = [slot for slot in item.slots if slot.name not in numbered]
        joined.append(item._replace(slots=[*others, Slot("authors", "; ".join(people), value=people)]))
    return joined


def without_talks(items: Sequence[Item], raw: RawDump) -> Sequence[Item]:
    """A person's list may have their talks too. Those of a conference have authors like the rest, and are papers."""
    if not any(_TALK.fullmatch(slot.text) for item in items for slot in item.slots):
        return items
    rows = [{slot.field or field_of(slot.name): slot.text for slot in item.slots if slot.text} for item in items]
    talks = {at for at, row in enumerate(rows) if "authors" not in row and _TALK.fullmatch(row.get("kind", ""))}
    if not talks or not any("authors" in row for row in rows):
        return items
    cause = f"Left out: {count_of(len(talks), 'talk')} without authors"
    raw.warn(items[min(talks)].line, cause, "If one is a paper, give its authors.")
    return [item for at, item in enumerate(items) if at not in talks]


def with_facts_from_bibtex(items: Sequence[Item], name: str) -> Sequence[Item]:
    """An item that has no slot for the authors, the venue or the date may have them in its BibTeX."""
    if {"bibtex", "bib"}.isdisjoint(map(bare, {slot.name for item in items for slot in item.slots})):
        return items
    return [_with_its_bibtex(item, name) for item in items]


def _with_its_bibtex(item: Item, name: str) -> Item:
    text = next((slot.text for slot in item.slots if bare(slot.name) in ("bibtex", "bib")), "")
    named = {field_of(slot.name) for slot in item.slots}
    if (named >= {"authors", "venue"} and named & {"date", "year"}) or not bibtex.recognises(text):
        return item
    found = RawDump(name)
    with suppress(NotADumpError):
        bibtex.read(text, found)
    given = found.entries[0].fields if len(found.entries) == 1 else {}
    slots = [slot for slot in item.slots if not (given.get("authors") and bare(slot.name) == "coauthors")]
    return item._replace(slots=slots, marks={key: given[key] for key in _FROM_BIBTEX if key in given} | {**item.marks})


def put_in_place(found: Sequence[RawEntry], raw: RawDump) -> None:
    found = [entry for entry in found if "slug" not in entry.fields]  # Our own export means what it says.
    entries = [entry.fields for entry in found]
    _report_handles(found, raw)
    _unquote_titles(entries)
    for fields in entries:
        _part_title(fields)
        if isinstance(names := fields.get("authors"), str) and (byline := _BYLINE.fullmatch(names)):
            fields |= byline.groupdict() | fields | {"authors": byline["authors"]}
        if isinstance(names := fields.get("authors"), str) and (lead := COAUTHORS.match(names)):
            fields |= {"authors": names[lead.end() :], "more_authors": True}
        if bare(str(fields.get("kind"))) == "proceedings" and fields.keys() >= {"authors", "venue"}:
            fields["kind"] = "conference"  # It is a paper in them, and not the volume.
        for name in ("doi", "arxiv"):
            url = fields.get(name)
            if isinstance(url, str) and url.startswith("http") and _is_other_link(url, name):
                fields["links"] = [*fields.get("links", ()), fields.pop(name)]
        venue = fields.get("venue")
        if isinstance(venue, str) and len(venue) < _LONGEST and _NUMBERS.search(venue):
            _part_venue(fields, venue)
        _part_numbers(fields)


def _report_handles(entries: Sequence[RawEntry], raw: RawDump) -> None:
    """A site's own data may call its owner "me" or "admin", and other people by keys that it explains elsewhere."""
    first_lines: dict[str, int | None] = {}
    for line, fields, _ in entries:
        if not isinstance(authors := fields.get("authors"), list):
            continue
        if owner := next((name for name in authors if name in _OWNERS), ""):
            fields |= {"authors": [name for name in authors if name != owner], "author_count": len(authors)}
            first_lines.setdefault(f"The author `{owner}` stands for the owner of that site, and was left out", line)
        if authors and all(isinstance(name, str) and _HANDLE.fullmatch(name) for name in authors) and not owner:
            first_lines.setdefault("The authors here are keys, and not names", line)
    for cause, line in first_lines.items():
        raw.warn(line, cause, "Write the name in its place and ingest it again.")


def _part_title(fields: dict[str, Any]) -> None:
    if found := _IN_MARKDOWN.fullmatch(str(fields.get("title"))):
        fields["title"] = found["bold"] or found["linked"]
        fields["links"] = [*fields.get("links", ()), *filter(None, [found["url"]])]
    found = None if "authors" in fields else _WITH_COAUTHORS.search(title := str(fields.get("title")))
    if found and look_of(found["names"]) in (Look.NAME, Look.NAMES):
        fields |= {"title": title.replace(found[0], ""), "authors": found["names"], "more_authors": True}


def _is_other_link(url: str, field: str) -> bool:
    return links.is_web_url(url) and not (identifiers.doi_in(url) if field == "doi" else identifiers.arxiv_in(url)[0])


def _unquote_titles(entries: Sequence[dict[str, Any]]) -> None:
    """One title in quotes is a quotation, but many are the list's habit."""
    quoted = [(fields, found) for fields in entries if (found := _QUOTED.fullmatch(str(fields.get("title"))))]
    if len(quoted) > max(1, len(entries) // 10):
        for fields, found in quoted:
            fields["title"] = found[1]


def _part_venue(fields: dict[str, Any], venue: str) -> None:
    """A venue that names another year than the paper's stays whole, since citations take their year from it."""
    own_date = str(fields.get("date") or fields.get("year") or "")
    has_another_year = bool(own_date) and year_named(venue, "") not in own_date
    if not has_another_year and fields.keys().isdisjoint(("volume", "issue", "pages", "first_page")):
        source = _numbered_source(venue)
        fields |= {name: source[name] for name in ("venue", "volume", "issue", "pages") if source.get(name)}
    if fields.keys().isdisjoint(("date", "year")) and (date := stated_venue(venue).date):
        fields["date"] = date
    if not has_another_year and (found := _NAME_AND_YEAR.fullmatch(fields["venue"])):
        fields["venue"] = found[1]


def _part_numbers(fields: dict[str, Any]) -> None:
    """The numbers of a citation may stand together: under the volume, under the year, or as "details"."""
    if "issue" not in fields and (found := _VOLUME_AND_ISSUE.fullmatch(str(fields.get("volume")))):
        fields |= found.groupdict()
    details = [text for key, text in fields.get("extra", {}).items() if _DETAILS.fullmatch(key)]
    if _YEAR_AND_NUMBERS.fullmatch(year := str(fields.get("year"))):
        fields["year"] = year.partition(";")[0]
        details.insert(0, year)
    if not details or "venue" not in fields or len(text := str(details[0])) > _LONGEST:
        return
    source = source_of(f"Journal, {text}", "")
    if source.get("venue") == "Journal":
        fields |= {name: source[name] for name in ("volume", "issue", "pages") if source.get(name)} | fields
    years = [year for year in _LONE_YEAR.findall(text) if year not in (fields.get("volume"), fields.get("pages"))]
    if fields.keys().isdisjoint(("date", "year")) and len(set(years)) == 1:
        fields["year"] = years[0]


@lru_cache(maxsize=1024)
def _numbered_source(venue: str) -> dict[str, Any]:
    """Read "Pebble Letters, 12(3), 45-67", but only if nothing is left over."""
    source = source_of(venue, "")
    is_numbered = source.get("volume") and (source.get("issue") or source.get("pages"))
    is_named = source.get("venue") and not source["venue"][-1].isdigit()
    return source if is_numbered and is_named and not source.get("source_notes") else {}
