"""content/maps/ has what `ingest --map` chose. Each shape has a file, so git branches seldom change the same one."""

from collections.abc import Iterable, Mapping

from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.git import conflicts
from site_builder.store.writing import front_matter

FOLDER = "content/maps"
NOW = ""
"""In the place of a shape, this holds what the command line says, for any shape."""
Maps = Mapping[str, Mapping[str, str]]
"""By shape, the field of each slot. It is "" where the owner has made no choice."""
AUTO = "auto"
"""This is how the owner writes that."""

_ENDING = ".yml"
_HEADING = "# Where the slots go in files that are shaped like {}: a field, an own key, `none` or `auto`.\n"
_ALIKE_FROM = 2 / 3  # The share of their labels that two shapes must have in common.


def read(content: Content) -> Maps:
    paths = (path for path in content.paths(FOLDER) if path.endswith(_ENDING))
    return {path.removeprefix(f"{FOLDER}/").removesuffix(_ENDING): _choices(content, path) for path in paths}


def _choices(content: Content, path: str) -> dict[str, str]:
    conflicts.refuse_markers(content.text(path), path)
    fields = yamlio.load(content.text(path), path)
    if empty := [slot for slot in fields if not fields.text(slot).strip()]:
        raise fields.error(empty[0], "This slot has no field", "Write a field, an own key or `none` behind it.")
    return {slot: field_meant(fields.text(slot)) for slot in fields}


def field_meant(text: str) -> str:
    """No field or own key has capitals, so `None` is `none`."""
    field = text.strip().lower()
    return "" if field == AUTO else field


def choices_for(maps: Maps, shape: str, labels: Iterable[str] = ()) -> dict[str, str]:
    """Return the field of each slot that the owner has mapped, by its name in lower case.

    A list that gains, loses or leaves empty a column has another shape. What was kept out must stay out, so shapes with
    much the same labels fill the gaps, the most alike first. A place such as "text 1" is no label.
    """
    ours = set(map(str.casefold, labels))
    folded = {name: {slot.casefold(): field for slot, field in choices.items()} for name, choices in maps.items()}
    own = folded.pop(shape, {}) | folded.pop(NOW, {})
    by_likeness = sorted((_likeness(ours, set(choices)), name) for name, choices in folded.items())
    alike = [folded[name] for likeness, name in by_likeness if likeness >= _ALIKE_FROM]
    borrowed = {slot: field for choices in alike for slot, field in choices.items() if field and slot in ours}
    return borrowed | {slot: field for slot, field in own.items() if field}


def _likeness(ours: set[str], theirs: set[str]) -> float:
    if not ours:
        return 0
    share = len(ours & theirs) / len(ours | theirs)
    return max(share, _ALIKE_FROM) if ours <= theirs else share


def add(content: Content, shape: str, choices: Mapping[str, str], all_slots: Iterable[str], example_file: str) -> str:
    """Store the choices beside the other slots, and return their file. What else the owner has typed there stays."""
    path = f"{FOLDER}/{shape}{_ENDING}"
    choices = {slot: field or AUTO for slot, field in choices.items()}
    text = (content.text(path) or _HEADING.format(example_file)).rstrip("\n") + "\n"
    known = {slot.casefold(): slot for slot in yamlio.load(text, path)}
    changed = {known[slot.casefold()]: field for slot, field in choices.items() if slot.casefold() in known}
    text = front_matter.edit(text, changed, list(known.values()), front_matter.comments_in(text)) if changed else text
    listed = dict.fromkeys(all_slots, AUTO) | choices
    added = (yamlio.field(slot, field) for slot, field in listed.items() if slot.casefold() not in known)
    content.write_text(path, text + "".join(added))
    return path
