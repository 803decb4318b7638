"""Turn a labelled value, however nested, into slots."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from site_builder import limits
from site_builder.biblio import links
from site_builder.ingest.formats._shared.columns import bare, listed, meaning
from site_builder.ingest.formats._shared.left_over import is_bookkeeping
from site_builder.ingest.shapes.data.dialects import usual_field
from site_builder.ingest.shapes.data.elements import unescaped
from site_builder.ingest.shapes.labels import NONE, REFERENCE, field_of, own_key
from site_builder.ingest.shapes.looks import Look, look_of
from site_builder.ingest.shapes.slots import Slot
from site_builder.ingest.shapes.venues import stated_venue
from site_builder.model.kinds import kind_named
from site_builder.store.papers.record import OWN_KEY

PEOPLE = ("authors", "editors")
_KEYS_OF_TEXT = (
    "value",
    "#text",
    "$",
    "text",
    "fullname",
    "display_name",
    "displayName",
    "name",
    "title",
    "term",
    "label",
    "rendered",
    "en",
)
_KEYS_OF_LINK = ("url", "href", "link")
# Within another object, "name" and "description" are that object's. These are still the paper's.
_TRUE_AT_ANY_DEPTH = {*"doi arxiv pmid isbn volume issue pages first_page last_page keywords code venue".split()}
_OF_PUBLICATION = {*"venue year month volume issue series publisher address editors".split()}
_OTHER_WORKS = re.compile(
    r"ref(?:erence)?(?:s|list|dworks)?|citations|citedby|related\w*|similar\w*|recommend\w*|replies|reviews"
    r"|revisions|media|press|(?:media|press|news)?coverage"
)
_ABOUT_THE_LIST = {"meta", "metadata", "info", "event", "proceedings"}
_EMPHASIS = re.compile(r"\*\*|\[[*†‡#]\]|<sup>[^<]{0,20}</sup>|</?(?:b|br|i|u|em|strong|span|a)\b[^<>]*+>")
_STYLE = re.compile(r"</?(?:b|i|u|em|strong|span)\b[^<>]*+>|\*\*|(?<!\S)[*_](?=\w)|(?<=[\w.,])[*_](?![^\s.,])")
_GIVEN, _FAMILY = (
    {word + ending for word in words.split() for ending in ("", "name", "names")}
    for words in ("given first fore middle", "family last sur key")
)
_NAME_AND_NUMBERS = re.compile(r"[A-Z]\D{2,80} \d+ ?(?:\([\w-]+\))?[:,] ?\d+[-–]+\d")  # Exp. Math., 23(3):310-321
_MOST_SHARED = 20
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,11})(?:\.\d{0,5}[1-9])?")


class Number(str):
    """A number stays as it was written: 2501.10000 is an identifier."""


def slot_of(name: str, value: object, field: str = "") -> Slot:
    if type(value) is str:
        meant = _field_of_text(name)
        if meant in PEOPLE:
            value = _plain_names(value)
        elif meant == REFERENCE:
            value = _STYLE.sub("", unescaped(value))
        return Slot(name, value, (), value if meant == "venue" else None, True, field)
    if isinstance(value, Number) and not meaning(name) and _PLAIN_NUMBER.fullmatch(value):
        return Slot(name, value, value=float(value) if "." in value else int(value), field=field)
    return Slot(name, text_in(value), value=value, field=field)


@lru_cache(maxsize=4096)
def _field_of_text(name: str) -> str:
    """The text under "Journal" is a venue as written, whereas that under "Source" may hold a year or a remark too."""
    field = field_of(name)
    return "" if field == "venue" and not meaning(name.rpartition(".")[2]) else field


def _plain_names(text: str) -> str:
    """People mark their own name in their lists, and some escape the comma within a name."""
    if "\\, " in text:
        text = re.sub(r"(?<!\\), ", "; ", text).replace("\\, ", ", ")
    return _EMPHASIS.sub("", text)


def text_in(value: object) -> str:
    """Return a value as it reads: an object gives its name, and a list its members."""
    if type(value) is str:
        return value
    if isinstance(value, list):
        return "; ".join(filter(None, map(text_in, value)))
    if isinstance(value, dict):
        key = _key_of_text(value) or next((key for key in _KEYS_OF_LINK if key in value), "")
        return text_in(value[key]) if key else " ".join(filter(None, map(text_in, value.values())))
    return "" if value is None else str(value)


def _key_of_text(value: Mapping[str, object]) -> str:
    return next((key for key in _KEYS_OF_TEXT if key in value), "")


def unboxed(value: object) -> object:
    """Some services put each value into an object, as in {"value": "A title"}."""
    return value["value"] if isinstance(value, dict) and "value" in value else value


@lru_cache(maxsize=4096)
def lists_other_works(key: str) -> bool:
    return bool(_OTHER_WORKS.fullmatch(bare(key)))


def slots_of(values: Iterable[tuple[str, Any]]) -> list[Slot]:
    slots: list[Slot] = []
    for name, value in values:
        if isinstance(value, (dict, list)):
            slots += _nested(name, unboxed(value))
        else:
            slots.append(slot_of(name, value))
    return slots


def _nested(name: str, value: Any, field: str = "") -> Iterator[Slot]:
    key = name.rpartition(".")[2]
    meant = field or field_of(name)
    has_objects = isinstance(value, dict) or (isinstance(value, list) and any(isinstance(one, dict) for one in value))
    if meant in PEOPLE and isinstance(value, dict) and all(field_of(role) in PEOPLE for role in value):
        for role, people in value.items():  # {"Author": …, "Editor": …}
            yield slot_of(f"{name}.{role}" if len(value) > 1 else name, _people(people), field)
    elif meant in PEOPLE and isinstance(value, (dict, list)):
        yield slot_of(name, _people(value), field)
    elif not has_objects:
        is_other = isinstance(value, list) and lists_other_works(key)
        yield slot_of(name, value, NONE if is_other else field)
    elif key == "abstract_inverted_index":
        yield slot_of(name, _abstract_from(value), "abstract")
    elif key == "primary_location" and isinstance(value, dict):  # OpenAlex
        yield slot_of(f"{name}.source", value.get("source"), "venue")
    elif key == "versions" and isinstance(value, list) and isinstance(value[0], dict):  # The arXiv snapshot.
        yield slot_of(f"{name}.created", value[0].get("created"))
    elif lists_other_works(key) or (not meant and is_bookkeeping(key)):
        yield Slot(name, "…", field=NONE)
    elif meant in ("links", "code"):
        yield from _links(name, value, meant)
    elif isinstance(value, list):
        is_named = all(_key_of_text(one) for one in value if isinstance(one, dict))
        yield slot_of(name, list(map(text_in, value)), field if meant or is_named else NONE)
    else:
        yield from _object(name, value, field)


def _object(name: str, value: dict[str, Any], field: str) -> Iterator[Slot]:
    meant = field_of(name)
    is_date = "date-parts" in value or ("year" in value and "venue" not in map(field_of, value))
    if meant in ("date", "year") and is_date:
        yield slot_of(name, value, field)
        return
    if meant == "pages" and len(value) == 2 and not _key_of_text(value):  # The first and the last.
        yield slot_of(name, "-".join(sorted(map(text_in, value.values()), key=lambda page: (len(page), page))), field)
        return
    own = _key_of_text(value) or (next(iter(value)) if len(value) == 1 and meant else "")
    if own:
        yield from _nested(name, value[own], field)
    for key, inner in value.items():
        if key != own:
            path, found = f"{name}.{key}", meaning(key)
            is_papers = field_of(key) == "summary" or (found is not None and _is_of_the_paper(name, found.field))
            is_dropped = own not in ("", "en") or is_bookkeeping(key) or field_of(key) == "id"
            told = "" if is_papers else NONE if is_dropped else OWN_KEY + own_key(path)
            yield from _nested(path, unboxed(inner), told)


def _is_of_the_paper(name: str, field: str) -> bool:
    """Whether an object of this name gives the paper that field, as {"journal": {"year": 2020}} does."""
    if field in _TRUE_AT_ANY_DEPTH:
        return True
    key = bare(name.rpartition(".")[2])
    if kind_named(key) and field in ("school", "organization"):  # {"techreport": {"institution": …}}
        return True
    if key in (*_ABOUT_THE_LIST, "custom", "bib", "biblio", "details", "fields", "attributes", "properties"):
        return field != "title"
    if field == "links":
        return any(word in key for word in ("pdf", "access", "title", "preprint"))
    return field in (*_OF_PUBLICATION, "date") and bool(
        field_of(key) == "venue" or kind_named(key) or "pub" in key or "issue" in key
    )


def _people(value: object) -> list[object]:
    """XML may wrap the list several times: {"NameList": {"Person": [...]}}."""
    while isinstance(value, dict) and len(value) == 1 and not _key_of_text(value):
        (value,) = value.values()
    return list(map(_person, listed(value)))


def _person(value: object) -> object:
    if not isinstance(value, dict):
        return _plain_names(value) if isinstance(value, str) else value
    if "me" in value and not _key_of_text(value):
        return "me"
    parts = {bare(key): part for key, part in value.items()}
    given = " ".join([text_in(part) for key, part in parts.items() if part and key in _GIVEN])
    family = " ".join([text_in(part) for key, part in parts.items() if part and key in _FAMILY])
    if given and family and "suffix" not in parts:
        return {"given": given, "family": family}
    name = next((parts[key] for key in ("name", "fullname", "authorname", "namepart") if key in parts), None)
    return _person(name) if name and "sequence" not in parts else value


def _links(name: str, value: Any, field: str) -> Iterator[Slot]:
    """They come as {"pdf": "https://…", "code": "https://…"} or as [{"name": "PDF", "url": "https://…"}]."""
    for one in value if isinstance(value, list) else [value]:
        if not isinstance(one, dict):
            yield slot_of(name, one, field)
        elif all(map(links.is_web_url, one)):  # Each link has its caption as its value.
            yield slot_of(name, list(one), field)
        elif key := next((key for key in _KEYS_OF_LINK if key in one), ""):
            yield from _nested(name, one[key], field)
        else:
            for key, url in one.items():
                told = field_of(key) if field_of(key) in ("code", "doi", "arxiv") else field
                yield slot_of(f"{name}.{key}", text_in(url), told)


def _abstract_from(places_of_word: Any) -> str:
    """OpenAlex gives each word with its places."""
    placed = []
    for word, places in places_of_word.items() if isinstance(places_of_word, dict) else ():
        if isinstance(places, list):
            placed += [(str(place).zfill(9), word) for place in places]  # Padded, since numbers are texts here.
    return " ".join(word for _, word in sorted(placed)[: limits.FIELD_CHARS])


def starts_with_venue(text: str) -> bool:
    """A status such as "Preprint" has no name, and is none."""
    name = stated_venue(text).name.partition(",")[0]
    return bool(name) and (Look.VENUE in (look_of(name), look_of(text)) or bool(_NAME_AND_NUMBERS.match(text)))


def shared_slots(values: Iterable[tuple[str, Any]]) -> list[Slot]:
    """Of what is said once for a whole list, only the facts of a publication reach its papers.

    A date alone is that of the list. The owner can map the rest.
    """
    about = [
        pair
        for key, value in values
        if not isinstance(value, dict) or field_of(key) in _OF_PUBLICATION or bare(key) in _ABOUT_THE_LIST
        for pair in (value.items() if isinstance(value, dict) and bare(key) in _ABOUT_THE_LIST else [(key, value)])
    ]
    slots = [slot for slot in slots_of(about) if slot.text]
    venues = [slot for slot in slots if field_of(slot.name) == "venue"]
    places = [slot for slot in venues if not starts_with_venue(slot.text)]
    if len(places) < len(venues):  # Beside a conference, "venue" is the building in which that meets.
        slots = [slot._replace(field=NONE) if slot in places else slot for slot in slots]
    has_venue = any(field_of(slot.name) == "venue" and bare(slot.name) != "source" for slot in slots)
    wanted = _OF_PUBLICATION | {"date"} if has_venue else {"year"}
    slots = [
        slot._replace(
            name=f"list.{slot.name}",
            field=slot.field if (usual_field(bare(slot.name)) or field_of(slot.name)) in wanted else NONE,
        )
        for slot in slots
    ]
    return sorted(slots, key=lambda slot: slot.field == NONE)[:_MOST_SHARED]
