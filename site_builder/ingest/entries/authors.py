"""A record's authors or editors, whether they came as one text, a list of names or a list of objects."""

from collections.abc import Iterator, Mapping

from site_builder.ingest.entries.values import UnreadableError, python_list, text_of
from site_builder.ingest.readers._columns import listed
from site_builder.model import limits
from site_builder.text import name_lists, names
from site_builder.text.names import Name
from site_builder.text.repair import repair

_END_OF_LIST = 200
_GIVEN = ("given", "first", "firstName", "first_name", "dropping-particle")
_FAMILY = ("non-dropping-particle", "family", "last", "lastName", "last_name")


def people_of(value: object) -> list[Name]:
    """A reader hands a name over as a text, unless it knows more, and text/names.py does the rest.

    `{"family", "given", "suffix"}` has its parts, `{"person"}` is "Example, Ada" or "Example AB", and `{"literal"}`
    stays whole.
    """
    people = _people(value)
    if len(people) > limits.LIST_ITEMS:
        raise UnreadableError(f"its authors are over the limit of {limits.LIST_ITEMS:,} names")
    return names.tidy(name for person in people for name in _names_in(person))


def is_cut_short(value: object) -> bool:
    """Whether the list says "et al." or the like. In BibTeX and CSL, that is a last name "others"."""
    last = value[-1] if isinstance(value, list) and value else value
    texts = last.values() if isinstance(last, dict) else [last]
    return any(isinstance(text, str) and names.AND_OTHERS.search(text.strip()[-_END_OF_LIST:]) for text in texts)


def _people(value: object) -> list[object]:
    if isinstance(value, dict) and "author" in value:  # DBLP
        value = value["author"]
    if isinstance(value, str):
        text = text_of(value, "authors", limits.AUTHORS_CHARS)
        members = python_list(text)
        return list(name_lists.split_authors(repair(text)) if members is None else members)
    return listed(value)


def _names_in(person: object) -> Iterator[str | Name]:
    if isinstance(person, list):  # The arXiv snapshot, in which any part may be missing.
        person = dict(zip(("family", "given", "suffix"), person, strict=False))
    if not isinstance(person, dict):
        text = repair(text_of(person, "authors", limits.AUTHORS_CHARS))
        yield from map(_checked, name_lists.split_authors(text) if name_lists.is_many_names(text) else [text])
    elif whole := _joined(person, "literal") or ("sequence" in person and _joined(person, "name")):  # CSL; Crossref
        yield "" if names.AND_OTHERS.fullmatch(whole) else Name(whole)
    elif "person" in person:
        text = _text(person["person"])
        yield name if (name := names.of_person(text)).given else name.family
    else:
        given, family, suffix = _joined(person, *_GIVEN), _joined(person, *_FAMILY), _joined(person, "suffix")
        if given and family:
            yield names.from_parts(family, given, suffix)
        else:
            yield family or given or _text(person.get("author", person))


def _joined(person: Mapping[str, object], *keys: str) -> str:
    return " ".join(filter(None, (_text(person[key]) for key in keys if key in person)))


def _text(value: object) -> str:
    return repair(text_of(value, "authors", limits.TITLE_CHARS))


def _checked(name: str) -> str:
    return text_of(name, "authors", limits.TITLE_CHARS)
