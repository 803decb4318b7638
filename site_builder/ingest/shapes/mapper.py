"""The one place where slots become fields: each item's values go where the plan of its layout says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from site_builder.biblio import identifiers, links
from site_builder.biblio.dates import MODERN_YEAR
from site_builder.biblio.placeholders import is_blank
from site_builder.biblio.references import read_reference
from site_builder.biblio.references.sources import PUBLISHING_WORD
from site_builder.errors import excerpt
from site_builder.ingest.formats._shared.columns import PERSONAL_KINDS, Joined, bare, merged
from site_builder.ingest.formats.base import RawDump, not_a_dump
from site_builder.ingest.shapes.labels import NONE, NOTES, REFERENCE, field_of, own_key
from site_builder.ingest.shapes.looks import AND_OTHERS, look_of, people_in, word_count
from site_builder.ingest.shapes.plan import IDENTIFIERS, NO_TITLE, Choice, field_of_slot, plan_of, without_addresses
from site_builder.ingest.shapes.slots import Item, Slot
from site_builder.ingest.shapes.venues import INSTITUTION, parted_source, possible_venue
from site_builder.store.papers.record import OWN_KEY

_SNIPPET = "snippet"  # A search engine's excerpt, which stands in for the abstract.
_EMPHASIS = re.compile(
    r"(?<!\S)(__?|\*\*?)(?=[A-Za-z])([A-Za-z .-]{3,100})\1(?![\w*])"
)  # A site's data may be Markdown.
_IN_BRACKETS = re.compile(r"\(([^()@]{2,200})\)")


def read_items(
    items: Iterable[Item], raw: RawDump, *, may_refuse: bool = True, dialect: Mapping[str, str] = {}
) -> None:
    """Add the papers to `raw`, and report the other items. Raises NotADumpError if no slot can be the title.

    The `dialect` has the fields of labels that mean something unusual in this file, as `bare` writes them.
    """
    items = [item._replace(slots=_filled(item.slots), shared=_filled(item.shared)) for item in items]
    layouts: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        layouts[item.layout].append(item)
    plans = {layout: plan_of(layout, alike, raw, dialect) for layout, alike in layouts.items()}
    if may_refuse and plans and not any(map(_finds_papers, plans.values())):
        raise _unclear(raw, items[0].line)
    for item in items:
        fields = _fields(item, plans[item.layout])
        urls = (str(url.value if isinstance(url, Joined) else url) for url in fields["links"])
        is_named = fields.keys() & {"title", "arxiv", "doi", "pmid"} or any(map(names_a_paper, urls))
        if is_named or bare(str(fields.get("kind"))) in PERSONAL_KINDS:  # A mail is counted, and never quoted.
            raw.add(item.line, merged(fields, dict(item.marks)) if item.marks else fields)
        elif item.slots:
            raw.skip(item.line, f"{excerpt(without_addresses(item.slots[0].text))} has no title")
        else:  # It keeps its position, by which exports name the later entries.
            raw.skip(item.line, "it has no title")


def names_a_paper(url: str) -> bool:
    return links.repeats_identifier(url) or ("arxiv.org/" in url[:40] and bool(identifiers.arxiv_in(url)[0]))


def _filled(slots: Sequence[Slot]) -> list[Slot]:
    return [slot for slot in slots if slot.links or not is_blank(slot.text if slot.value is None else slot.value)]


def _finds_papers(plan: Mapping[str, Choice]) -> bool:
    return any(choice.field in ("title", "arxiv", "doi", "pmid", REFERENCE, IDENTIFIERS) for choice in plan.values())


def _unclear(raw: RawDump, line: int | None) -> Exception:
    slots = {slot.name: slot.example for slot in raw.slots}
    shown = "; ".join(f"`{name}` ({example})" for name, example in list(slots.items())[:12])
    may_be_titles = [name for name, example in slots.items() if example and look_of(example) not in NO_TITLE]
    likeliest = max(may_be_titles, key=lambda name: word_count(slots[name]), default="SLOT")
    remedy = f"If one holds the titles, name it, as in --map '{likeliest}=title'."
    return not_a_dump(
        raw.name, f"None of this list's slots looks like the titles of papers: {shown}", remedy, line or 1
    )


def _fields(item: Item, plan: Mapping[str, Choice]) -> dict[str, Any]:
    own = _gathered(item.slots, plan)
    if not item.shared:
        return {"links": []} | own
    shared = _gathered(item.shared, plan)
    if own.keys() & {"date", "year"}:
        shared = {field: value for field, value in shared.items() if field not in ("date", "year", "month", "day")}
    fields = merged({"tags": shared.pop("tags", [])}, own, shared)
    if extra := shared.get("extra", {}) | own.get("extra", {}):
        fields["extra"] = extra
    fields.setdefault("links", [])
    return fields


def _gathered(slots: Sequence[Slot], plan: Mapping[str, Choice]) -> dict[str, Any]:
    """Fill the fields from the slots. The date within a venue and the parts of a reference only fill gaps."""
    stated: list[dict[str, Any]] = []
    implied: list[dict[str, Any]] = []
    filled_by: dict[str, str] = {}
    extra: dict[str, object] = {}
    for slot in sorted(_joined(slots, plan), key=lambda slot: plan[slot.name].rank):
        field = field_of_slot(slot, plan[slot.name])
        value = slot.text if slot.value is None else slot.value
        if field == NONE:
            continue
        if plan[slot.name].takes_link and (urls := slot.links or links.find_urls(slot.text)):
            extra.setdefault(field.removeprefix(OWN_KEY), urls[0])
            stated.append({"links": [*filter(names_a_paper, urls[:1]), *urls[1:]]})
            continue
        if slot.links and field != NOTES:
            stated.append({"code" if field == "code" else "links": list(slot.links)})
        if not slot.text and slot.value is None:
            continue
        if field in ("title", "abstract") and filled_by.setdefault(field, slot.name) != slot.name:
            field = OWN_KEY + own_key(slot.name)
        if field == "authors" and "(" in slot.text:
            implied.append(
                {"organization": "; ".join(dict.fromkeys(filter(INSTITUTION.search, _IN_BRACKETS.findall(slot.text))))}
            )
        if field.startswith(OWN_KEY):
            kept = value if isinstance(value, int | float) else without_addresses(slot.text)
            extra.setdefault(field.removeprefix(OWN_KEY), kept)
        elif field == REFERENCE:
            implied.append((read_reference(slot.text) or {}) | {"links": links.find_urls(slot.text)})
        elif field == "authors" and plan[slot.name].has_surnames and slot.value is None:
            stated.append({field: re.split(r",? (?:and|&) |, | (?=et al)", slot.text)})
        elif field == "authors" and not slot.is_labelled and slot.value is None:
            stated.append({field: _names_in(slot.text)})
        elif field == _SNIPPET:
            implied.append({"abstract": slot.text, "is_snippet": True})
        elif field == IDENTIFIERS:
            stated.append(_identifier(slot.text))
        elif field == "venue" and slot.value is None:
            source = parted_source(slot.text)
            name = source.pop("venue")
            name = (not slot.is_labelled and (found := possible_venue(name)) and found.name) or name
            is_publisher = not slot.is_labelled and re.search(f"{PUBLISHING_WORD}$", name)
            stated.append({"publisher" if is_publisher else "venue": name} | _identifier(slot.text))
            implied.append(source)
        elif field == NOTES:  # A comment may also say where the code is.
            stated.append({field: value, "own_remarks": value if field_of(slot.name) == "remarks" else None})
        elif field == "title" and slot.value is None:
            stated.append({field: _EMPHASIS.sub(r"\2", slot.text)})
        else:
            stated.append({field: value})
    fields = merged(*stated)
    if year := _later_year_of_venue(fields, implied):
        fields["cited_date"] = year
    if "year" in fields:
        implied = [{name: value for name, value in one.items() if name != "date"} for one in implied]
    extra = {key: value for key, value in extra.items() if value != ""}
    return (merged(fields, *implied) if implied else fields) | ({"extra": extra} if extra else {})


def _later_year_of_venue(fields: Mapping[str, Any], implied: Sequence[Mapping[str, Any]]) -> str:
    """A list may date the preprint, and name the year of publication only in its venue, as in "AAAI'26"."""
    stated = re.search(MODERN_YEAR, str(fields.get("date") or fields.get("year")))
    of_venue = max((str(one.get("date") or "")[:4] for one in implied), default="")
    is_later = stated and of_venue.isdigit() and of_venue > stated[0]
    return of_venue if is_later and fields.get("venue") and not fields.get("cited_date") else ""


def _joined(slots: Sequence[Slot], plan: Mapping[str, Choice]) -> list[Slot]:
    """Make one slot of those that share a name, where the field takes only one value."""
    if len({slot.name for slot in slots}) == len(slots):
        return list(slots)
    by_name = defaultdict(list)
    for slot in slots:
        by_name[slot.name].append(slot)
    joined = []
    for name, alike in by_name.items():
        field = field_of_slot(alike[0], plan[name])
        if len(alike) == 1 or not (
            field in ("authors", "editors", "abstract", "organization") or field.startswith(OWN_KEY)
        ):
            joined += alike
            continue
        text = (" " if field == "abstract" else "; ").join(dict.fromkeys(slot.text for slot in alike))
        people = [name for slot in alike for name in _people(slot)] if field in ("authors", "editors") else None
        joined.append(
            alike[0]._replace(text=text, value=people, links=tuple(url for one in alike for url in one.links))
        )
    return joined


def _people(slot: Slot) -> list[object]:
    if slot.value is None:
        return [slot.text] if slot.is_labelled else _names_in(slot.text)
    return slot.value if isinstance(slot.value, list) else [slot.value]


def _names_in(text: str) -> list[object]:
    return [*people_in(AND_OTHERS.sub("", text)), *(["et al."] if AND_OTHERS.search(text) else [])]


def _identifier(text: str) -> dict[str, str]:
    if identifiers.arxiv_in(text)[0]:
        return {"arxiv": text}
    return {"doi": identifiers.doi_in(text), "pmid": identifiers.pmid_in(text) if "PMID" in text else ""}
