"""A record's authors or editors, whether they came as one text, a list of names or a list of objects."""

from collections.abc import Iterator, Mapping

from site_builder.ingest.entries.values import UnreadableError, python_list, text_of
from site_builder.model import limits
from site_builder.text import name_lists, names
from site_builder.text.names import Name
from site_builder.text.repair import repair

_GIVEN = ("given", "first", "firstName", "first_name", "dropping-particle")
_FAMILY = ("non-dropping-particle", "family", "last", "lastName", "last_name")


def people_of(value: object) -> list[Name]:
    """A reader that knows a name's parts gives `{"family", "given", "suffix"}`, or `{"literal"}` for a whole one."""
    people = _people(value)
    if len(people) > limits.LIST_ITEMS:
        raise UnreadableError(f"its authors are over the limit of {limits.LIST_ITEMS:,} names")
    return names.tidy(name for person in people for name in _names_in(person))


def _people(value: object) -> list[object]:
    if isinstance(value, dict) and "author" in value:  # DBLP
        value = value["author"]
    if isinstance(value, str):
        text = text_of(value, "authors", limits.AUTHORS_CHARS)
        listed = python_list(text)
        return list(name_lists.split_authors(repair(text)) if listed is None else listed)
    if isinstance(value, list):
        return value
    return [value] if value else []


def _names_in(person: object) -> Iterator[str | Name]:
    if isinstance(person, list):  # The arXiv snapshot, in which any part may be missing.
        person = dict(zip(("family", "given", "suffix"), person, strict=False))
    if not isinstance(person, dict):
        text = repair(text_of(person, "authors", limits.AUTHORS_CHARS))
        yield from map(_checked, name_lists.split_authors(text) if name_lists.is_many_names(text) else [text])
    elif whole := _joined(person, "literal") or ("sequence" in person and _joined(person, "name")):  # CSL; Crossref
        yield Name(whole)
    else:
        given, family, suffix = _joined(person, *_GIVEN), _joined(person, *_FAMILY), _joined(person, "suffix")
        if given and family:
            yield Name(family, given, suffix)
        else:
            yield family or given or _text(person.get("author", person))


def _joined(person: Mapping[str, object], *keys: str) -> str:
    return " ".join(filter(None, (_text(person[key]) for key in keys if key in person)))


def _text(value: object) -> str:
    return repair(text_of(value, "authors", limits.TITLE_CHARS))


def _checked(name: str) -> str:
    return text_of(name, "authors", limits.TITLE_CHARS)
