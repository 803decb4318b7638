"""A file repeats its layout, so each slot gets its field once, from its label and from its values in all items."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from site_builder.biblio import links
from site_builder.biblio.names import PARTICLES
from site_builder.biblio.references import read_reference
from site_builder.ingest.formats._shared.columns import PERSONAL_KINDS, bare
from site_builder.ingest.formats._shared.left_over import is_bookkeeping
from site_builder.ingest.formats.base import RawDump, SlotReport
from site_builder.ingest.shapes.labels import NONE, NOTES, REFERENCE, label_of, own_key
from site_builder.ingest.shapes.looks import EMAIL, Look, are_surnames, look_of, word_count
from site_builder.ingest.shapes.slots import Item, Slot
from site_builder.ingest.shapes.venues import possible_venue, stated_venue
from site_builder.model.fields import FIELDS
from site_builder.model.kinds import kind_named
from site_builder.model.own_fields import OwnField, OwnType
from site_builder.store.maps import choices_for
from site_builder.store.papers.record import OWN_KEY

IDENTIFIERS = "identifiers"  # A slot that holds DOIs, arXiv identifiers or PMIDs, whichever an item has.
_OTHER_FIELDS = {"short_title", "summary", "year", "month", "day", "subtitle", NONE, REFERENCE}
_SPARE_FIELDS = {"links", "code", "venue", "date", "address", "organization", "kind", "summary", "short_title"}
_VALUES_TO_JUDGE_BY = 60
_SHORTEST_ABSTRACT = 300
_BY_VALUES = 1000  # The rank of a field that no label tells.
_EXAMPLE_CHARS = 60

NO_TITLE = {*Look} - {Look.TITLE, Look.WORDS, Look.NAME, Look.PROSE, Look.INSTITUTION}
_FIELD_OF_LOOK = {
    Look.LINK: "links",
    Look.IDENTIFIER: IDENTIFIERS,
    Look.EMAIL: NONE,
    Look.DATE: "date",
    Look.NAMES: "authors",
    Look.VENUE: "venue",
    Look.INSTITUTION: "organization",
}
_NEVER = {  # A label is not believed if most of its values look like this.
    "title": NO_TITLE,
    "authors": {Look.LINK, Look.DATE, Look.NUMBER, Look.EMAIL},
    "venue": {Look.LINK, Look.DATE, Look.NUMBER, Look.IDENTIFIER},
    "date": {Look.VENUE, Look.LINK, Look.NAMES},
    "year": {Look.VENUE},
    "abstract": {Look.LINK},
    "address": {Look.VENUE},
    "short_title": {Look.LINK, Look.TITLE, Look.PROSE, Look.NUMBER},
    REFERENCE: {Look.LINK, Look.NUMBER, Look.WORDS, Look.IDENTIFIER},
}


class Choice(NamedTuple):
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


def plan_of(layout: str, items: Sequence[Item], raw: RawDump, dialect: Mapping[str, str]) -> dict[str, Choice]:
    """Choose each slot's field by the owner's word, or else the syntax, the dialect, the label or the values."""
    own, shared = _columns(item.slots for item in items), _columns(item.shared for item in items)
    shape = _shape(layout, {name: column for name, column in own.items() if 2 * column.count > len(items)})
    labels = [name for name, column in own.items() if column.first.is_labelled]
    wishes = {bare(name): field for name, field in choices_for(raw.maps, shape, labels).items()}
    columns = shared | own
    plan = {}
    for name, column in columns.items():
        if wish := wishes.get(bare(name)):
            plan[name] = Choice(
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
        example = without_addresses(column.texts[0] or " ".join(column.first.links))[:_EXAMPLE_CHARS]
        raw.slots.append(SlotReport(shape, name, example, plan[name].field))
    return plan


def _give_to_own_fields(plan: dict[str, Choice], columns: Mapping[str, _Column], declared: Sequence[OwnField]) -> None:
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
            plan[name] = Choice(OWN_KEY + field.name, choice.rank, takes_link=field.type is OwnType.LINK)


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


def _told(column: _Column, dialect: Mapping[str, str]) -> Choice | None:
    slot = column.first
    if slot.is_private:
        return Choice(NOTES)
    if field := slot.field or dialect.get(bare(slot.name)):
        return Choice(field)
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
    return Choice("own_remarks" if label.field == "remarks" else label.field, label.rank)


def _title_among(columns: Mapping[str, _Column], items: int) -> dict[str, Choice]:
    """Without a label, titles are the one slot whose values are several words long and all different."""
    for name, column in columns.items():
        if column.length > 40 and 2 * sum(1 for text in column.texts if read_reference(text)) > len(column.texts):
            return {name: Choice(REFERENCE)}
    fitting = [
        name
        for name, column in columns.items()
        if column.share(Look.TITLE) > 0.7 and column.distinct > 0.8 and 2 * column.count > items
    ]
    has_other_signs = any(column.share(Look.NAMES, Look.VENUE, Look.IDENTIFIER) > 0.5 for column in columns.values())
    return {fitting[0]: Choice("title")} if len(fitting) == 1 and has_other_signs else {}


def _guessed(column: _Column, taken: set[str], items: int) -> Choice:
    slot = column.first
    field = _field_by_values(column, taken, items)
    if not slot.is_labelled:
        return Choice(field or NOTES, _BY_VALUES, is_guess=True)
    if field in (NONE, "links", IDENTIFIERS) and not is_bookkeeping(slot.name):
        return Choice(field, _BY_VALUES)
    label = label_of(slot.name)
    is_source = field == "venue" and field not in taken and column.share(Look.VENUE) > 0.5
    if is_source or (field and label and field != NOTES):  # Such as "Published" above venues.
        return Choice(field, _BY_VALUES)
    is_kept = own_key(slot.name) and not is_bookkeeping(slot.name)
    return Choice(OWN_KEY + own_key(slot.name) if is_kept else NONE)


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


def _tell_summary_from_abstract(plan: dict[str, Choice], columns: Mapping[str, _Column]) -> None:
    abstracts = sorted((choice.rank, name) for name, choice in plan.items() if choice.field == "abstract")
    for _, name in abstracts[1:]:
        if bare(name).endswith("summary") and columns[name].count > 1:
            plan[name] = Choice("summary", _BY_VALUES)


def field_of_slot(slot: Slot, choice: Choice) -> str:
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


def without_addresses(text: str) -> str:
    return EMAIL.sub("", text).replace("<>", "").replace("()", "").strip(" ,;") if "@" in text else text
