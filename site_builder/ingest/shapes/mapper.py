"""The one place where slots become fields.

A file repeats its layout, so each slot gets its field once, from its label and from its values in all items.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from site_builder.biblio import identifiers, links
from site_builder.biblio.dates import MODERN_YEAR
from site_builder.biblio.names import PARTICLES
from site_builder.biblio.placeholders import is_blank
from site_builder.biblio.references import read_reference
from site_builder.biblio.references.sources import PUBLISHING_WORD
from site_builder.errors import excerpt
from site_builder.ingest.formats._shared.columns import PERSONAL_KINDS, Joined, bare, merged
from site_builder.ingest.formats._shared.left_over import is_bookkeeping
from site_builder.ingest.formats.base import RawDump, SlotReport, not_a_dump
from site_builder.ingest.shapes.labels import NONE, NOTES, REFERENCE, field_of, label_of, own_key
from site_builder.ingest.shapes.looks import AND_OTHERS, EMAIL, Look, are_surnames, look_of, people_in, word_count
from site_builder.ingest.shapes.slots import Item, Slot
from site_builder.ingest.shapes.venues import INSTITUTION, parted_source, possible_venue, stated_venue
from site_builder.model.fields import FIELDS
from site_builder.model.kinds import kind_named
from site_builder.model.own_fields import OwnField, OwnType
from site_builder.store.maps import choices_for
from site_builder.store.papers.record import OWN_KEY

_IDENTIFIERS = "identifiers"  # A slot that holds DOIs, arXiv identifiers or PMIDs, whichever an item has.
_SNIPPET = "snippet"  # A search engine's excerpt, which stands in for the abstract.
_OTHER_FIELDS = {"short_title", "summary", "year", "month", "day", "subtitle", NONE, REFERENCE}
_SPARE_FIELDS = {"links", "code", "venue", "date", "address", "organization", "kind", "summary", "short_title"}
_VALUES_TO_JUDGE_BY = 60
_SHORTEST_ABSTRACT = 300
_BY_VALUES = 1000  # The rank of a field that no label tells.
_EXAMPLE_CHARS = 60
_EMPHASIS = re.compile(
    r"(?<!\S)(__?|\*\*?)(?=[A-Za-z])([A-Za-z .-]{3,100})\1(?![\w*])"
)  # A site's data may be Markdown.
_IN_BRACKETS = re.compile(r"\(([^()@]{2,200})\)")

_NO_TITLE = {*Look} - {Look.TITLE, Look.WORDS, Look.NAME, Look.PROSE, Look.INSTITUTION}
_FIELD_OF_LOOK = {
    Look.LINK: "links",
    Look.IDENTIFIER: _IDENTIFIERS,
    Look.EMAIL: NONE,
    Look.DATE: "date",
    Look.NAMES: "authors",
    Look.VENUE: "venue",
    Look.INSTITUTION: "organization",
}
_NEVER = {  # A label is not believed if most of its values look like this.
    "title": _NO_TITLE,
    "authors": {Look.LINK, Look.DATE, Look.NUMBER, Look.EMAIL},
    "venue": {Look.LINK, Look.DATE, Look.NUMBER, Look.IDENTIFIER},
    "date": {Look.VENUE, Look.LINK, Look.NAMES},
    "year": {Look.VENUE},
    "abstract": {Look.LINK},
    "address": {Look.VENUE},
    "short_title": {Look.LINK, Look.TITLE, Look.PROSE, Look.NUMBER},
    REFERENCE: {Look.LINK, Look.NUMBER, Look.WORDS, Look.IDENTIFIER},
}


class _Choice(NamedTuple):
    field: str
    rank: int = 0
    is_guess: bool = False  # It rests on the values alone, so a value that is plainly something else overrules it.
    takes_link: bool = False  # The owner's field wants the address behind the text.
    has_surnames: bool = False  # Each comma parts two people.


class _Column:
    """The values of one slot in all items of a layout."""

    def __init__(self, slots: Sequence[Slot]) -> None:
        self.first = slots[0]
        self.count = len(slots)
        step = max(1, len(slots) // _VALUES_TO_JUDGE_BY)
        sample = [slot for slot in slots[::step] if slot.text] or slots[:1]
        self.texts = [slot.text for slot in sample]
        self.sample = sample
        self.distinct = len(set(self.texts)) / len(self.texts)
        self.length = sum(map(len, self.texts)) / len(self.texts)

    @cached_property
    def looks(self) -> Counter[Look]:
        return Counter(map(_look, self.sample))

    def share(self, *looks: Look) -> float:
        return sum(self.looks[look] for look in looks) / len(self.texts)


def _look(slot: Slot) -> Look:
    look = slot.look or (look_of(slot.text) if slot.text else Look.LINK)
    is_source = (
        look in (Look.TITLE, Look.PROSE) and not slot.look and look_of(slot.text.partition(",")[0]) is Look.VENUE
    )
    return Look.VENUE if is_source and re.search(r"\d\d", slot.text) else look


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
    plans = {layout: _plan(layout, alike, raw, dialect) for layout, alike in layouts.items()}
    if may_refuse and plans and not any(map(_finds_papers, plans.values())):
        raise _unclear(raw, items[0].line)
    for item in items:
        fields = _fields(item, plans[item.layout])
        urls = (str(url.value if isinstance(url, Joined) else url) for url in fields["links"])
        is_named = fields.keys() & {"title", "arxiv", "doi", "pmid"} or any(map(names_a_paper, urls))
        if is_named or bare(str(fields.get("kind"))) in PERSONAL_KINDS:  # A mail is counted, and never quoted.
            raw.add(item.line, merged(fields, dict(item.marks)) if item.marks else fields)
        elif item.slots:
            raw.skip(item.line, f"{excerpt(_without_addresses(item.slots[0].text))} has no title")
        else:  # It keeps its position, by which exports name the later entries.
            raw.skip(item.line, "it has no title")


def names_a_paper(url: str) -> bool:
    return links.repeats_identifier(url) or ("arxiv.org/" in url[:40] and bool(identifiers.arxiv_in(url)[0]))


def _filled(slots: Sequence[Slot]) -> list[Slot]:
    return [slot for slot in slots if slot.links or not is_blank(slot.text if slot.value is None else slot.value)]


def _finds_papers(plan: Mapping[str, _Choice]) -> bool:
    return any(choice.field in ("title", "arxiv", "doi", "pmid", REFERENCE, _IDENTIFIERS) for choice in plan.values())


def _unclear(raw: RawDump, line: int | None) -> Exception:
    slots = {slot.name: slot.example for slot in raw.slots}
    shown = "; ".join(f"`{name}` ({example})" for name, example in list(slots.items())[:12])
    may_be_titles = [name for name, example in slots.items() if example and look_of(example) not in _NO_TITLE]
    likeliest = max(may_be_titles, key=lambda name: word_count(slots[name]), default="SLOT")
    remedy = f"If one holds the titles, name it, as in --map '{likeliest}=title'."
    return not_a_dump(
        raw.name, f"None of this list's slots looks like the titles of papers: {shown}", remedy, line or 1
    )


def _plan(layout: str, items: Sequence[Item], raw: RawDump, dialect: Mapping[str, str]) -> dict[str, _Choice]:
    """Choose each slot's field by the owner's word, or else the syntax, the dialect, the label or the values."""
    own, shared = _columns(item.slots for item in items), _columns(item.shared for item in items)
    shape = _shape(layout, {name: column for name, column in own.items() if 2 * column.count > len(items)})
    labels = [name for name, column in own.items() if column.first.is_labelled]
    wishes = {bare(name): field for name, field in choices_for(raw.maps, shape, labels).items()}
    columns = shared | own
    plan = {}
    for name, column in columns.items():
        if wish := wishes.get(bare(name)):
            plan[name] = _Choice(
                wish if wish in FIELDS or wish in _OTHER_FIELDS else OWN_KEY + wish.removeprefix(OWN_KEY), -1
            )
        elif choice := _told(column, dialect):
            plan[name] = choice
    if not any(choice.field in ("title", REFERENCE) for name, choice in plan.items() if name in own):
        plan |= _title_among({name: column for name, column in own.items() if name not in plan}, len(items))
    others = [(name, column) for name, column in columns.items() if name not in plan]
    taken = {choice.field for choice in plan.values()}
    for name, column in sorted(others, key=lambda pair: -max(map(pair[1].share, _FIELD_OF_LOOK))):
        plan[name] = _guessed(column, taken, len(items))
        taken.add(plan[name].field)
    for name, column in own.items():
        if plan[name].field == "authors" and column.first.value is None and are_surnames(column.texts):
            plan[name] = plan[name]._replace(has_surnames=True)
    _tell_summary_from_abstract(plan, columns)
    _give_to_own_fields(plan, own, raw.own_fields)
    for name, column in (own | shared).items():
        example = _without_addresses(column.texts[0] or " ".join(column.first.links))[:_EXAMPLE_CHARS]
        raw.slots.append(SlotReport(shape, name, example, plan[name].field))
    return plan


def _give_to_own_fields(plan: dict[str, _Choice], columns: Mapping[str, _Column], declared: Sequence[OwnField]) -> None:
    """A column that has the name or label of a declared field fills it, unless it is private or tells the paper."""
    fields = {own_key(name): field for field in declared for name in (field.label, field.name)}
    for name, column in columns.items():
        field, choice = fields.get(own_key(name)), plan[name]
        if not field or not column.first.is_labelled or column.first.field:
            continue
        if field.type is OwnType.LINK and not any(slot.links or links.find_urls(slot.text) for slot in column.sample):
            continue
        is_chosen, is_spare = choice.rank < 0, choice.field in _SPARE_FIELDS or choice.field.startswith(OWN_KEY)
        if choice.field == OWN_KEY + field.name or (is_spare and not is_chosen):
            plan[name] = _Choice(OWN_KEY + field.name, choice.rank, takes_link=field.type is OwnType.LINK)


def _shape(layout: str, usual: Mapping[str, _Column]) -> str:
    """Later files share a shape by their labels or, without any, by how the values in each place look."""
    signs = [bare(name) for name, column in usual.items() if column.first.is_labelled]
    signs = signs or [f"{name} {column.looks.most_common(1)[0][0].name}" for name, column in usual.items()]
    return f"{zlib.crc32(' '.join([layout, *sorted(signs)]).encode(errors='replace')):08x}"


def _columns(rows: Iterable[Sequence[Slot]]) -> dict[str, _Column]:
    by_name = defaultdict(list)
    for slots in rows:
        for slot in slots:
            by_name[slot.name].append(slot)
    return {name: _Column(slots) for name, slots in by_name.items()}


def _told(column: _Column, dialect: Mapping[str, str]) -> _Choice | None:
    slot = column.first
    if slot.is_private:
        return _Choice(NOTES)
    if field := slot.field or dialect.get(bare(slot.name)):
        return _Choice(field)
    label = label_of(slot.name) if slot.is_labelled else None
    if not label or column.share(*_NEVER.get(label.field, ())) > 0.5:
        return None
    if label.field == "pages" and not any(re.search(r"\d", text) for text in column.texts if len(text) < 30):
        return None
    if (
        label.field == "kind"
        and label.rank
        and not any(kind_named(text) or bare(text) in PERSONAL_KINDS for text in column.texts)
    ):
        return None
    return _Choice("own_remarks" if label.field == "remarks" else label.field, label.rank)


def _title_among(columns: Mapping[str, _Column], items: int) -> dict[str, _Choice]:
    """Without a label, titles are the one slot whose values are several words long and all different."""
    for name, column in columns.items():
        if column.length > 40 and 2 * sum(1 for text in column.texts if read_reference(text)) > len(column.texts):
            return {name: _Choice(REFERENCE)}
    fitting = [
        name
        for name, column in columns.items()
        if column.share(Look.TITLE) > 0.7 and column.distinct > 0.8 and 2 * column.count > items
    ]
    has_other_signs = any(column.share(Look.NAMES, Look.VENUE, Look.IDENTIFIER) > 0.5 for column in columns.values())
    return {fitting[0]: _Choice("title")} if len(fitting) == 1 and has_other_signs else {}


def _guessed(column: _Column, taken: set[str], items: int) -> _Choice:
    slot = column.first
    field = _field_by_values(column, taken, items)
    if not slot.is_labelled:
        return _Choice(field or NOTES, _BY_VALUES, is_guess=True)
    if field in (NONE, "links", _IDENTIFIERS) and not is_bookkeeping(slot.name):
        return _Choice(field, _BY_VALUES)
    label = label_of(slot.name)
    is_source = field == "venue" and field not in taken and column.share(Look.VENUE) > 0.5
    if is_source or (field and label and field != NOTES):  # Such as "Published" above venues.
        return _Choice(field, _BY_VALUES)
    is_kept = own_key(slot.name) and not is_bookkeeping(slot.name)
    return _Choice(OWN_KEY + own_key(slot.name) if is_kept else NONE)


def _field_by_values(column: _Column, taken: set[str], items: int) -> str:
    for look, field in _FIELD_OF_LOOK.items():
        if column.share(look) > 0.5:
            return field
    is_tag = column.first.name.startswith(("tag", "badge"))
    is_tag |= column.first.name == "bold 1" and column.share(Look.WORDS) > 0.7 and column.distinct > 0.8
    if is_tag and not column.first.is_labelled:
        return OWN_KEY + "labels" if column.distinct < 0.8 or column.first.name.startswith("badge") else "short_title"
    if "authors" not in taken and column.share(Look.NAMES, Look.NAME) > 0.5 and column.share(Look.VENUE) < 0.15:
        return "authors"
    may_be_venues = sum(1 for text in column.texts if possible_venue(text)) > 0.7 * len(column.texts)
    is_placed = {"authors", "date"} <= taken or (
        column.first.name.startswith(("italic", "brackets")) and "authors" not in taken
    )
    is_placed |= all(stated_venue(text).date for text in column.texts)
    is_placed &= not column.first.name.startswith(("heading", "link"))
    if may_be_venues and (column.share(Look.VENUE) >= 0.15 or (is_placed and "venue" not in taken)):
        return "venue"
    is_usual = items < 2 * column.count <= 2.2 * items
    return "abstract" if is_usual and column.length > _SHORTEST_ABSTRACT and column.share(Look.PROSE) > 0.5 else ""


def _tell_summary_from_abstract(plan: dict[str, _Choice], columns: Mapping[str, _Column]) -> None:
    abstracts = sorted((choice.rank, name) for name, choice in plan.items() if choice.field == "abstract")
    for _, name in abstracts[1:]:
        if bare(name).endswith("summary") and columns[name].count > 1:
            plan[name] = _Choice("summary", _BY_VALUES)


def _fields(item: Item, plan: Mapping[str, _Choice]) -> dict[str, Any]:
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


def _gathered(slots: Sequence[Slot], plan: Mapping[str, _Choice]) -> dict[str, Any]:
    """Fill the fields from the slots. The date within a venue and the parts of a reference only fill gaps."""
    stated: list[dict[str, Any]] = []
    implied: list[dict[str, Any]] = []
    filled_by: dict[str, str] = {}
    extra: dict[str, object] = {}
    for slot in sorted(_joined(slots, plan), key=lambda slot: plan[slot.name].rank):
        field = _field_of(slot, plan[slot.name])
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
            kept = value if isinstance(value, int | float) else _without_addresses(slot.text)
            extra.setdefault(field.removeprefix(OWN_KEY), kept)
        elif field == REFERENCE:
            implied.append((read_reference(slot.text) or {}) | {"links": links.find_urls(slot.text)})
        elif field == "authors" and plan[slot.name].has_surnames and slot.value is None:
            stated.append({field: re.split(r",? (?:and|&) |, | (?=et al)", slot.text)})
        elif field == "authors" and not slot.is_labelled and slot.value is None:
            stated.append({field: _names_in(slot.text)})
        elif field == _SNIPPET:
            implied.append({"abstract": slot.text, "is_snippet": True})
        elif field == _IDENTIFIERS:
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


def _joined(slots: Sequence[Slot], plan: Mapping[str, _Choice]) -> list[Slot]:
    """Make one slot of those that share a name, where the field takes only one value."""
    if len({slot.name for slot in slots}) == len(slots):
        return list(slots)
    by_name = defaultdict(list)
    for slot in slots:
        by_name[slot.name].append(slot)
    joined = []
    for name, alike in by_name.items():
        field = _field_of(alike[0], plan[name])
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


def _field_of(slot: Slot, choice: _Choice) -> str:
    if not choice.is_guess or not slot.text:
        return choice.field
    look = _look(slot)
    if look in _FIELD_OF_LOOK and (look, choice.field) != (Look.INSTITUTION, "authors"):
        return _FIELD_OF_LOOK[look]
    if choice.field == "authors":
        fits = (
            not re.search(r"\d\d", slot.text)
            and sum(word.islower() and word not in PARTICLES for word in slot.text.split())
            <= 2 * slot.text.count(",") + 1
        )
    elif choice.field == "venue":
        fits = look not in (Look.PROSE, Look.NUMBER) and (
            bool(possible_venue(slot.text.replace(":", ""))) or word_count(slot.text) < 5
        )
    else:
        fits = choice.field not in _FIELD_OF_LOOK.values()
    return choice.field if fits else NOTES


def _identifier(text: str) -> dict[str, str]:
    if identifiers.arxiv_in(text)[0]:
        return {"arxiv": text}
    return {"doi": identifiers.doi_in(text), "pmid": identifiers.pmid_in(text) if "PMID" in text else ""}


def _without_addresses(text: str) -> str:
    return EMAIL.sub("", text).replace("<>", "").replace("()", "").strip(" ,;") if "@" in text else text
