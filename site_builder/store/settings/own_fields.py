"""Reads `fields:` in site.yml, and writes such lines for the owner to paste."""

import re
from collections.abc import Iterator, Mapping

from site_builder import limits
from site_builder.errors import excerpt
from site_builder.model import drafts
from site_builder.model.own_fields import OwnField, OwnType
from site_builder.store import yamlio
from site_builder.store.papers import own_values, paper_file
from site_builder.text.clean import clean

# Queries, orders and exports use these names, besides the keys of a paper's file.
_TAKEN = (*paper_file.KEYS, *"abstract slug topic author tag year category has notes skip published http https".split())
_NAME = re.compile(rf"[^\W_][\w-]{{0,{limits.OWN_KEY_CHARS - 1}}}")
_KEYS = tuple(key for key in OwnField._fields if key != "name")
_OF_A_SCHEDULE = ("time", "minutes", "time_zone")
_MOST_MINUTES = 7 * 24 * 60
_OTHER_WORDS = {"string": "text", "bool": "flag", "boolean": "flag", "url": "link", "int": "number", "tags": "list"}


def read(section: yamlio.Fields) -> tuple[OwnField, ...]:
    names = list(section)
    if len(names) > limits.OWN_KEYS:
        raise section.error(names[-1], f"There are more than {limits.OWN_KEYS} fields", "Remove some.")
    declared = tuple(_field(name, section) for name in names)
    if len(scheduled := [field.name for field in declared if field.schedule]) > 1:
        raise section.error(scheduled[1], f"`{scheduled[0]}` is the schedule already", "Keep one `schedule: true`.")
    return declared


def is_free(name: str) -> bool:
    return name not in _TAKEN and not drafts.is_unmistakable(name)


def _field(name: str, section: yamlio.Fields) -> OwnField:
    if not _NAME.fullmatch(name) or name != name.lower():
        like = "_".join(re.findall(r"[^\W_]+", name.lower()))[: limits.OWN_KEY_CHARS] or "read_by"
        remedy = f"Use its key in the papers' files, in lower case, like `{like}`; the rest goes under `label:`."
        raise section.error(name, f"{excerpt(name)} cannot be a field's name", remedy)
    if not is_free(name):
        remedy = (
            f"Call yours `my_{name}`, here and in the papers' files; `ingest --map COLUMN=extra.my_{name}` fills it."
        )
        raise section.error(name, f"`{name}` is a key or a filter of Papershelf's own", remedy)
    if isinstance(section[name], str):
        raise section.error(name, f"`{name}` needs its label and type", f"Write `{name}: {{label: …, type: text}}`.")
    keys = section.section(name)
    keys.allow_only(_KEYS, "key")
    field = OwnField(
        name,
        clean(keys.text("label")) or _label_for(name),
        _type(keys),
        card=keys.flag("card"),
        group=keys.flag("group"),
        schedule=keys.flag("schedule"),
        time=_time(keys),
        minutes=keys.number("minutes", 1) or OwnField._field_defaults["minutes"],
        time_zone=_time_zone(keys),
        date_order=keys.text("date_order").lower(),
    )
    if field.date_order not in ("", "dmy", "mdy"):
        raise keys.error("date_order", f"Unknown order {excerpt(field.date_order)}", "Write `dmy` or `mdy`.")
    if field.schedule and field.type is not OwnType.DATE:
        raise keys.error("schedule", "Only a date can be a schedule", "Give this field `type: date`.")
    if field.group and field.type is OwnType.LINK:
        raise keys.error("group", "Links have no pages", "Remove `group`.")
    if not field.schedule and (idle := next((key for key in _OF_A_SCHEDULE if key in keys), "")):
        raise keys.error(idle, f"`{idle}` is for a schedule", "Add `schedule: true`, or remove it.")
    if field.minutes > _MOST_MINUTES:
        raise keys.error("minutes", f"A meeting lasts {_MOST_MINUTES:,} minutes at most", "Give fewer.")
    return field


def _label_for(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _type(keys: yamlio.Fields) -> OwnType:
    name = keys.text("type").lower() or (OwnType.DATE if keys.flag("schedule") else OwnType.TEXT)
    if name not in list(OwnType):
        remedy = yamlio.suggestion(_OTHER_WORDS.get(name, name), list(OwnType))
        raise keys.error("type", f"Unknown type {excerpt(name)}", remedy)
    return OwnType(name)


def _time(keys: yamlio.Fields) -> str:
    text = keys.text("time")
    try:
        return text and own_values.time_of_day(text)
    except ValueError:
        remedy = 'Write it like "16:00", and give the length as `minutes: 90`.'
        raise keys.error("time", f"{excerpt(text)} is no time of day", remedy) from None


def _time_zone(keys: yamlio.Fields) -> str:
    name = keys.text("time_zone")
    if name:
        from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            remedy = "Name it like Europe/Berlin or America/New_York."
            raise keys.error("time_zone", f"Unknown time zone {excerpt(name)}", remedy) from None
    return name


def declarations(types: Mapping[str, str]) -> Iterator[str]:
    """Yield a line for each key, to stand below `fields:`."""
    for name, type in types.items():
        yield f"  {yamlio.scalar(name)}: {{label: {yamlio.scalar(_label_for(name))}, type: {type}}}"
