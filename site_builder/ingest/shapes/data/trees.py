"""Find the papers in nested objects and lists, as JSON, YAML and XML give them, however they are wrapped or grouped."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from site_builder.biblio import identifiers
from site_builder.ingest.formats._shared.columns import bare, meaning
from site_builder.ingest.shapes.data.values import PEOPLE, lists_other_works, shared_slots, slots_of, text_in, unboxed
from site_builder.ingest.shapes.labels import REFERENCE, field_of
from site_builder.ingest.shapes.looks import Look, look_of
from site_builder.ingest.shapes.slots import Item, Slot
from site_builder.ingest.shapes.venues import stated_venue

# Under these keys stand the papers, even of an object that has a title and authors of its own.
_SURE_KEYS = ("dailyPapers", "papers", "paper", "items")
_PARTS_OF_A_PAPER = (*PEOPLE, "links", "code", "keywords", "organization", "venue", "series", "publisher")
_IDENTIFIER = re.compile(r"\S*\d{4}[./]?\d{3}\S*")  # 2501.10000, hep-th/9901001, or a link to one.
_WRAPPER = re.compile(r"[^\d\s]{1,40}")  # A key such as "content", as against a title or an identifier.
_NUMBERED = re.compile(r"(?P<key>\D{1,40}?)[ _-]?(?P<number>\d{1,4})")
_KIND_OF_PAPERS = re.compile(  # "Journal articles" is no journal.
    r"(?i)^(?:[a-z-]+[ _])?(?:journal|conference|workshop)(?:s|[ _](?:article|paper|publication|proceeding)s)$"
)
_MOST_SHARED = 40
_LONGEST_GROUP = 200
# How surely an object is a paper.
_NO_PAPER, _TITLED, _WITH_FACTS, _WITH_IDENTIFIER, _WITH_AUTHORS = range(5)


class Record(NamedTuple):
    """An object that stands for one paper, or that stands in a list among papers."""

    line: int
    values: Any
    shared: Sequence[Slot] = ()

    def item(self) -> Item:
        return Item(self.line, slots_of(self.values.items()), self.shared)


def papers_in(value: object, line: int) -> list[Record]:
    """Return the papers that labels tell, and whatever stands in a list beside them."""
    line = getattr(value, "line", line)
    if isinstance(value, list):
        return _among([(member, papers_in(member, line)) for member in value], line)
    if isinstance(value, str):
        is_identifier = _IDENTIFIER.fullmatch(value) and (identifiers.arxiv_in(value)[0] or identifiers.doi_in(value))
        return [Record(line, {"arxiv" if identifiers.arxiv_in(value)[0] else "doi": value})] if is_identifier else []
    return _in_object(value, line) if isinstance(value, dict) else []


def _among(members: list[tuple[object, list[Record]]], line: int) -> list[Record]:
    if 2 * sum(any(one.shared for one in found) for _, found in members) > len(members):
        members = [(member, found) for member, found in members if not _is_heading(member, found)]
    has_papers = any(len(found) == 1 and not found[0].shared for _, found in members)
    return [
        record
        for member, found in members
        for record in found
        or ([_unwrapped(member, line)] if has_papers and member and not _is_empty_group(member) else [])
    ]


def _is_heading(member: object, found: list[Record]) -> bool:
    """Among sections, an object with a short title and no facts is a section without papers."""
    if not isinstance(member, dict) or _sureness(member) != _TITLED or any(one.values is not member for one in found):
        return False
    return all(look_of(text_in(member[key])) is not Look.TITLE for key in _fields_under(tuple(member))[1])


def _is_empty_group(value: object) -> bool:
    return isinstance(value, dict) and any(value.get(key) == [] for key in _SURE_KEYS)


def _in_object(node: dict[str, Any], line: int) -> list[Record]:
    sureness = _sureness(node)
    if not sureness and (rows := _rows_of_numbered_keys(node)):
        shared = shared_slots((key, value) for key, value in node.items() if not _NUMBERED.fullmatch(key))
        return [Record(line, row, shared) for row in rows]
    inner = {
        key: found
        for key, value in node.items()
        if isinstance(value, (dict, list))
        and _may_hold_papers(key, value, sureness)
        and (found := papers_in(value, line))
        if not sureness or _is_section(sureness, key, value, found)
    }
    if not inner:
        is_paper = sureness and (sureness > _WITH_FACTS or not _is_empty_group(node))
        return [Record(line, node)] if is_paper else []
    if "id" in node and isinstance(node.get("content"), dict) and len(inner.get("content", ())) == 1:
        inner = {"content": inner["content"]}  # What is listed beside a record's content is about that record.
    rest = {key: value for key, value in node.items() if key not in inner}
    (first, found), *others = inner.items()
    if not others and isinstance(node[first], dict) and len(found) == 1 and _WRAPPER.fullmatch(first):
        return [found[0]._replace(line=line, values=_with_wrapper(found[0].values, rest))]
    shared = [*_heading(rest), *shared_slots(rest.items())]
    records: list[Record] = []
    for key, found in inner.items():
        if len(found) == 1 and found[0].values is node[key] and identifiers.arxiv_in(key)[0]:
            found = [found[0]._replace(values={"arxiv": key} | node[key])]
        around = [*_group(key, is_one_of_many=bool(others) and isinstance(node[key], list)), *shared]
        records += (one._replace(shared=[*one.shared, *around][:_MOST_SHARED]) for one in found)
    return records


def _rows_of_numbered_keys(node: dict[str, Any]) -> list[dict[str, Any]]:
    """A list may be written as {"title1": …, "year1": …, "title2": …, "year2": …}."""
    rows: dict[str, dict[str, Any]] = {}
    for found in filter(None, map(_NUMBERED.fullmatch, node)):
        rows.setdefault(found["number"], {})[found["key"]] = node[found[0]]
    is_list = sum("title" in map(bare, row) for row in rows.values()) > 1
    return list(rows.values()) if is_list else []


def _may_hold_papers(key: str, value: object, sureness: int) -> bool:
    if isinstance(value, list) and not any(isinstance(one, (dict, list)) for one in value[:5]):
        return not sureness and key in _SURE_KEYS
    if not sureness or key in _SURE_KEYS:
        return field_of(key) not in PEOPLE
    return (
        sureness < _WITH_AUTHORS
        and not lists_other_works(key)
        and (isinstance(value, list) or field_of(key) not in _PARTS_OF_A_PAPER)
        and field_of(key) not in ("links", "code")
    )


def _is_section(sureness: int, key: str, value: object, found: list[Record]) -> bool:
    """Whether an object with a title is a section or a session, and what it holds are the papers."""
    surest = max(_sureness(one.values) for one in found if isinstance(one.values, dict))
    return key in _SURE_KEYS or surest > sureness or (sureness == _TITLED and isinstance(value, list))


def _sureness(node: dict[str, Any]) -> int:
    fields, title_keys = _fields_under(tuple(node))
    titles = [key for key in title_keys if _is_text(node[key])]
    has_name_only = all(bare(key) == "name" for key in titles)
    if not titles or (has_name_only and fields.isdisjoint(("authors", "doi", "venue"))):
        has_identifier = any(
            isinstance(value, str)
            and value
            and (field_of(key) in ("arxiv", "doi", "pmid") or "arxiv.org/" in value[:40])
            for key, value in node.items()
        )
        is_reference = REFERENCE in fields and any(field_of(key) == REFERENCE and _is_text(node[key]) for key in node)
        return _WITH_FACTS if has_identifier or is_reference else _NO_PAPER
    if "authors" in fields:
        return _WITH_AUTHORS
    if not fields.isdisjoint(("doi", "arxiv", "pmid")):
        return _WITH_IDENTIFIER
    return _TITLED if fields.isdisjoint(("venue", "year", "abstract")) else _WITH_FACTS


@lru_cache(maxsize=256)
def _fields_under(keys: tuple[str, ...]) -> tuple[frozenset[str], list[str]]:
    """Return the fields that these keys name, and the keys that may be the title's."""
    return frozenset(map(field_of, keys)), [key for key in keys if (found := meaning(key)) and found.field == "title"]


def _is_text(value: object) -> bool:
    value = unboxed(value)
    if isinstance(value, dict):
        return any(isinstance(value.get(key), str) for key in ("#text", "$", "text", "name", "rendered", "en"))
    return isinstance(value[0] if isinstance(value, list) and value else value, str)


def _with_wrapper(paper: dict[str, Any], wrapper: dict[str, Any]) -> dict[str, Any]:
    """What stands beside a wrapped paper is the paper's too, unless the paper has that itself."""
    fields = {field_of(key) for key, value in paper.items() if value}
    taken = fields & {"title", "abstract", "date"} | ({"title"} if REFERENCE in fields else set())
    return paper | {key: value for key, value in wrapper.items() if not paper.get(key) and field_of(key) not in taken}


def _heading(values: dict[str, Any]) -> list[Slot]:
    texts = {bare(key): value for key, value in values.items() if isinstance(value, str)}
    name = next((texts[key] for key in ("title", "name", "label", "heading", "value", "id") if key in texts), "")
    return _group(name, is_one_of_many=False)


def _group(name: str, is_one_of_many: bool) -> list[Slot]:
    """Papers may be grouped by year, by venue or by subject."""
    look = look_of(name) if 0 < len(name) <= _LONGEST_GROUP else None
    if look is Look.DATE:
        return [Slot("group.year", name, field="year")] if name.isdigit() else []
    if look is Look.VENUE and stated_venue(name).name and not _KIND_OF_PAPERS.search(name):
        return [Slot("group.venue", name, field="venue")]
    is_subject = is_one_of_many and look and not name.islower() and not field_of(name)
    return [Slot("group", name, value=[name], field="tags")] if is_subject else []


def likeliest_list(values: Sequence[tuple[int, object]]) -> list[Record]:
    """Where no label tells a paper, return the objects of the longest list, for the mapper to judge by their values."""
    if len(values) != 1:
        return [_unwrapped(value, line) for line, value in values]
    line, value = values[0]
    return max(_lists(value, line), key=len, default=[_unwrapped(value, line)])


def _lists(value: object, line: int) -> Iterator[list[Record]]:
    if isinstance(value, list) and any(isinstance(member, dict) for member in value):
        yield [_unwrapped(member, line) for member in value]
    if isinstance(value, dict) and len(value) > 1 and all(isinstance(member, dict) for member in value.values()):
        if rows := _rows_of_columns(value):
            yield [Record(line, row) for row in rows]
        else:
            yield [Record(getattr(one, "line", line), {"(name)": key} | one) for key, one in value.items()]
    if isinstance(value, (dict, list)):
        for key, member in value.items() if isinstance(value, dict) else (("", member) for member in value):
            if field_of(key) not in PEOPLE:
                yield from _lists(member, line)


def _rows_of_columns(columns: dict[str, Any]) -> list[dict[str, Any]]:
    """pandas writes a table column by column: {"title": {"0": …, "1": …}, "year": {"0": …}}."""
    if "title" not in map(field_of, columns) or not all(map(str.isdigit, next(iter(columns.values())))):
        return []
    rows: dict[str, dict[str, Any]] = {}
    for name, column in columns.items():
        for number, cell in column.items():
            rows.setdefault(number, {})[name] = cell
    return list(rows.values())


def _unwrapped(value: object, line: int) -> Record:
    """An object that is most of its parent is taken for the record, as in {"id": 1, "content": {…}}."""
    line = getattr(value, "line", line)
    if not isinstance(value, dict):
        return Record(line, value)
    inner = {
        key: one for key, one in value.items() if isinstance(unboxed(one), dict) and field_of(key) in ("", "title")
    }
    key = max(inner, key=lambda key: len(inner[key]), default="")
    if not key or len(inner[key]) < len(value) or not text_in(inner[key]):
        return Record(line, value)
    return Record(line, _with_wrapper(inner[key], {name: one for name, one in value.items() if name != key}))
