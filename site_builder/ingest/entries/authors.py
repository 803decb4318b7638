"""A record's authors, whether they came as one text, a list of names or a list of objects."""

from site_builder.ingest.entries.values import UnreadableError, python_list, text_of
from site_builder.model import limits
from site_builder.text import names
from site_builder.text.repair import repair

_NAME_PARTS = (
    "literal given first firstName first_name dropping-particle"
    " non-dropping-particle family last lastName last_name suffix"
).split()


def authors_of(value: object) -> tuple[str, ...]:
    people = _people(value)
    if not people:
        return ()
    if len(people) > limits.LIST_ITEMS:
        raise UnreadableError(f"its authors are over the limit of {limits.LIST_ITEMS:,} names")
    return names.tidy_authors(repair(_name_of(person)) for person in people)


def _people(value: object) -> list[object]:
    if isinstance(value, dict) and "author" in value:  # DBLP
        value = value["author"]
    if isinstance(value, list) and len(value) == 1 and _is_many_names(value[0]):
        value = value[0]
    if isinstance(value, str):
        text = text_of(value, "authors", limits.AUTHORS_CHARS)
        listed = python_list(text)
        return list(names.split_authors(repair(text)) if listed is None else listed)
    if isinstance(value, list):
        return value
    return [value] if value else []


def _is_many_names(member: object) -> bool:
    """Whether a list's only member is itself a list of names, and not "Example, Ada, Jr." or "Salt and Sand Ltd"."""
    return isinstance(member, str) and " and " not in member and (member.count(",") > 2 or ";" in member)


def _name_of(person: object) -> str:
    parts: list[object] = [person]
    if isinstance(person, list):  # The arXiv snapshot, in which any part may be missing.
        given = dict(zip(("family", "given", "suffix"), person, strict=False))
        parts = [given[key] for key in ("given", "family", "suffix") if key in given]
    elif isinstance(person, dict):
        parts = [person[key] for key in _NAME_PARTS if key in person] or [person.get("author", person)]
    return " ".join(text_of(part, "authors", limits.TITLE_CHARS) for part in parts)
