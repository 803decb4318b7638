"""Tells where a dump's slots went, and applies the owner's choices where no mapper has: in a format with a grammar."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from site_builder.errors import excerpt, refusal
from site_builder.ingest.clean import own_keys
from site_builder.ingest.formats._shared import columns
from site_builder.ingest.formats.base import RawDump, SlotReport
from site_builder.ingest.shapes.labels import NONE, REFERENCE
from site_builder.model.dump import Entry
from site_builder.model.fields import EXTRA, FIELDS
from site_builder.store import maps
from site_builder.store.papers.record import OWN_KEY
from site_builder.text.slips import nearest

FIELDS_TO_MAP_TO = (*FIELDS, "year", "month", "day", "subtitle", REFERENCE, NONE)
# What else a reader may call a slot's field, and how that is shown.
_WORDS_OF_READERS = {name: name for name in ("identifiers", *columns.EXTRA_FIELDS)} | {
    "own_tags": "tags (private)",
    "own_keywords": "keywords (private)",
    "machine_summary": "summary",
    "snippet": "abstract (excerpt)",
    "own_remarks": NONE,
    "remarks": NONE,
}
_EXAMPLE_CHARS = 60
_SLOTS_NAMED = 30
_SLIP_FROM = 0.8


def fault_in_field(field: str) -> str:
    """Return why nothing can be mapped to this, or ""."""
    key = field.removeprefix(OWN_KEY)
    if field in (*FIELDS_TO_MAP_TO, maps.AUTO):
        return ""
    if key == field and (meant := nearest(field.lower(), FIELDS_TO_MAP_TO, _SLIP_FROM)):
        return f"Did you mean `{meant}`? For an own key of that name, write `{OWN_KEY}{field}`."
    if not (usable := own_keys.key_for(key)):
        return "An own key needs a name, and none that stands for an address or a secret."
    return "" if usable == key else f"`{key}` cannot be an own key from a dump, but `{usable}` can."


def map_own_keys(raw: RawDump, format: str) -> None:
    """A grammar fixes the fields, so only what it leaves over is a slot. All files of the format have one shape."""
    wishes = {columns.bare(name): field for name, field in maps.choices_for(raw.maps, format).items()}
    by_mapper = {columns.bare(name) for slot in raw.slots for name in (slot.name, slot.field.removeprefix(OWN_KEY))}
    wishes = {name: field for name, field in wishes.items() if name not in by_mapper}
    examples: dict[str, object] = {}
    for number, entry in enumerate(raw.entries):
        extra = entry.fields.get(EXTRA) or {}
        for name, value in extra.items():
            if value:
                examples.setdefault(name, value)
        if wishes and extra:
            raw.entries[number] = entry._replace(fields=_mapped(entry.fields, wishes))
    for name, value in examples.items():
        if columns.bare(name) not in by_mapper:
            raw.slots.append(SlotReport(format, name, _text(value), wishes.get(columns.bare(name), OWN_KEY + name)))


def _mapped(fields: dict[str, Any], wishes: Mapping[str, str]) -> dict[str, Any]:
    chosen, extra = [], {}
    for name, value in fields[EXTRA].items():
        field = wishes.get(columns.bare(name), OWN_KEY + name)
        if field not in FIELDS_TO_MAP_TO:
            extra[field.removeprefix(OWN_KEY)] = value
        elif field != NONE:
            chosen.append({field: value})
    return columns.merged(*chosen, fields) | {EXTRA: extra}


def as_shown(slots: Iterable[SlotReport], entries: Sequence[Entry]) -> list[SlotReport]:
    """Name each own key as the export does, and show nothing of what is kept out as private."""
    shown, kept = [], own_keys.keys_in(entries)
    for slot in slots:
        field = _WORDS_OF_READERS.get(slot.field, slot.field)
        if field not in FIELDS_TO_MAP_TO and slot.field not in _WORDS_OF_READERS:
            key = own_keys.key_for(field.removeprefix(OWN_KEY))
            field = OWN_KEY + key if key and (key in kept or not entries) else NONE
        example = own_keys.as_example(slot.name, slot.example)[:_EXAMPLE_CHARS]
        shown.append(slot._replace(example=example, field=field))
    return shown


def fixed_by_grammar(entries: Sequence[Entry], format: str) -> list[SlotReport]:
    """Return a row for each field that the entries have, in the order of the field table."""
    examples: dict[str, object] = {}
    for entry in reversed(entries):
        examples |= (entry.with_private or entry.facts).known()
    return [
        SlotReport(format, name, _text(examples[name])[:_EXAMPLE_CHARS], name) for name in FIELDS if name in examples
    ]


def _text(value: object) -> str:
    return "; ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def choices_by_shape(wishes: Mapping[str, str], slots: Sequence[SlotReport], file: str) -> maps.Maps:
    """Return what to store of --map, under the names that the slots have. Refuse a slot that no file has."""
    choices: dict[str, dict[str, str]] = {}
    for name, field in wishes.items():
        meant = [slot for slot in slots if columns.bare(slot.name) == columns.bare(name)]
        if not meant:
            raise refusal(f"There is no slot {excerpt(name)} to map", _remedy(name, slots), file)
        for slot in meant:
            choices.setdefault(slot.shape, {})[slot.name] = field
    return choices


def names_in(shape: str, slots: Iterable[SlotReport]) -> list[str]:
    """Return the names of a shape's slots that may stand in a public file."""
    return [slot.name for slot in slots if slot.shape == shape and own_keys.key_for(slot.name)]


def is_mapped(raw: RawDump) -> bool:
    shapes = {slot.shape for slot in raw.slots}
    is_asked_now = bool(shapes and raw.maps.get(maps.NOW))
    return is_asked_now or any(maps.choices_for(raw.maps, shape, names_in(shape, raw.slots)) for shape in shapes)


def _remedy(name: str, slots: Sequence[SlotReport]) -> str:
    names = {slot.name.lower(): slot.name for slot in slots}
    if meant := nearest(name.lower(), names):
        return f"Did you mean `{names[meant]}`? --explain shows all slots."
    if not names:
        return "This format fixes its fields, and the file has no others. Edit the papers' files instead."
    return f"Name one of {', '.join(f'`{one}`' for one in list(names.values())[:_SLOTS_NAMED])}; --explain shows them."
