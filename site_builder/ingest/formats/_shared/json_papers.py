"""Read the papers in a JSON value, whether it came from a file, a saved page or a plugin."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from site_builder import limits
from site_builder.ingest.formats._shared import columns, csl, left_over
from site_builder.ingest.formats.base import RawDump, SlotReport, check_markup_size, service_error, too_deep
from site_builder.ingest.shapes.data import read_data, trees
from site_builder.ingest.shapes.data.values import Number, slots_of, text_in
from site_builder.ingest.shapes.slots import Item, Slot
from site_builder.model.fields import EXTRA, FIELDS

_DECODER = json.JSONDecoder(parse_float=Number, parse_int=Number, parse_constant=lambda _: None, strict=False)
# Keys under which a reply lists its papers.
LIST_KEYS = (
    "dailyPapers papers items results data entries records articles references docs hits rows message notes".split()
)
_MARKDOWN_ROW = re.compile(r"\|.*\]\(http")
_MOST_COLUMNS = 30
_LONGEST_NUMBER = 40
_EXAMPLE_CHARS = 60
# By these the entries of Mendeley, Paperpile and papis are known, whose `tags` and other keys are their user's.
_KEYS_OF_MANAGERS = frozenset(("profile_id", "folder_uuids", "labelsNamed", "foldersNamed", "papis_id", "time-added"))


def decode(text: str, name: str, line: int) -> Any:
    """Decode one JSON document, or raise ValueError."""
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise too_deep(name, line) from None
    if text.count("[") + text.count("{") > limits.NESTING:
        _check_depth(value, name, line)
    return value


def _check_depth(value: object, name: str, line: int) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        containers = [item for item in level if isinstance(item, (dict, list))]
        if not containers:
            return
        level = []
        for container in containers:
            level += container.values() if isinstance(container, dict) else container
    raise too_deep(name, line)


def add_papers(values: Iterable[tuple[int, object]], raw: RawDump, ready: Iterable[Item] = ()) -> None:
    """Each value, which comes with its line, may be one paper or a wrapper around many. `ready` items join them."""
    found = [(line, value, trees.papers_in(value, line)) for line, value in values if not _is_empty_reply(value)]
    items = list(ready)
    if items or raw.entries or any(records for _, _, records in found):
        records = [one for line, value, some in found for one in some or trees.likeliest_list([(line, value)])[:1]]
    else:
        for line, value, _ in found[:1]:
            if isinstance(value, dict) and (
                message := value.get("error") or value.get("errors") or value.get("message")
            ):
                raise service_error(raw.name, str(message), line)
            if len(found) == 1 and (table := list(_markdown_tables(value))):
                _add_tables(table, line, raw)
                return
        records = trees.likeliest_list([(line, value) for line, value, _ in found])
    add_records(records, raw, items)


def _markdown_tables(value: object, name: str = "") -> Iterator[str]:
    """Scripts that write a README keep its rows in JSON, as {"topic": {"key": "|date|title|authors|link|"}}."""
    members = value if isinstance(value, dict) else {}
    if rows := [row.strip() for row in members.values() if isinstance(row, str) and _MARKDOWN_ROW.match(row)]:
        columns = min(rows[0].count("|"), _MOST_COLUMNS)
        yield from ("", f"## {name}" * bool(name), "", "| " * (columns + 1), "|-" * columns + "|")
        yield from (" ".join(row.split()) for row in rows)
    for key, member in members.items():
        yield from _markdown_tables(member, " ".join(key.split()))


def _add_tables(lines: list[str], line: int, raw: RawDump) -> None:
    """The tables' own line numbers are not the file's, so everything is reported at the value's."""
    from site_builder.ingest.shapes.documents import read_markdown

    check_markup_size("\n".join(lines), raw.name)
    read_markdown(lines, raw)
    raw.entries[:] = [entry._replace(line=line) for entry in raw.entries]
    raw.warnings[:] = [warning._replace(line=line) for warning in raw.warnings]
    raw.outline.clear()


def _is_empty_reply(value: object) -> bool:
    if not isinstance(value, dict):
        return value == []
    has_empty_list = any(_is_empty_reply(value[key]) for key in value.keys() & LIST_KEYS)
    return has_empty_list and not columns.by_field(value.items()).keys() & {"title", "doi", "arxiv"}


def add_records(records: Iterable[trees.Record], raw: RawDump, ready: Iterable[Item] = ()) -> None:
    items = list(ready)
    for record in records:
        paper = record.values
        if not isinstance(paper, dict):
            raw.skip(record.line, "it is not an object with names and values")
        elif _is_backup(paper):
            _add_backup(paper, record.line, raw)
        elif csl.is_csl(paper) or not _KEYS_OF_MANAGERS.isdisjoint(paper):
            items.append(item_of(fields_of(paper), paper, record.line)._replace(shared=record.shared))
        else:
            items.append(record.item())
    read_data(items, raw)


def item_of(fields: dict[str, Any], paper: dict[str, Any], line: int) -> Item:
    """Make slots of the fields that a fixed schema has given, and of the paper's other keys, for the owner to map."""
    others = fields.get(EXTRA, {})
    name_of = {columns.field_under(key): key for key in reversed(paper) if key not in others}
    told = [
        Slot(name_of.get(name, name), text_in(value), value=value, field=name)
        for name, value in fields.items()
        if name in FIELDS and name != EXTRA
    ]
    marks = {name: value for name, value in fields.items() if name not in FIELDS and name != EXTRA}
    return Item(line, [*told, *slots_of(others.items())], layout="schema", marks=marks)


def fields_of(paper: dict[str, Any]) -> dict[str, Any]:
    """Read one paper by its keys alone."""
    if _is_backup(paper):
        return _backup_fields(paper)
    pairs = [pair for key, value in paper.items() for pair in _flat(key, value)]
    if csl.is_csl(paper):
        return csl.fields_of(paper, pairs)
    fields = columns.by_field(pairs)
    if not _KEYS_OF_MANAGERS.isdisjoint(paper):
        fields = columns.with_tags_as_own(fields)
    return fields | {"not_kept": left_over.names_among(pairs, fields)}


def _flat(key: str, value: object) -> Iterable[tuple[str, Any]]:
    if key in ("externalIds", "ids", "biblio", "custom") and isinstance(value, dict):
        return value.items()
    if key in ("urls", "links") and isinstance(value, (dict, list)):
        return [(slot.field or key, slot.value or slot.text) for slot in slots_of([(key, value)])]
    return [(key, value)]


def _is_backup(paper: dict[str, Any]) -> bool:
    return {"slug", "sources", "notes"} <= paper.keys()


def _add_backup(paper: dict[str, Any], line: int, raw: RawDump) -> None:
    """A backup is restored as it is, so its slots are shown but cannot be mapped."""
    if not raw.slots:
        shown = ((key, text_in(value)[:_EXAMPLE_CHARS]) for key, value in paper.items())
        raw.slots += (SlotReport("backup", key, text, key) for key, text in shown if text)
    raw.add(line, _backup_fields(paper))


def _backup_fields(paper: dict[str, Any]) -> dict[str, Any]:
    """Read a line of our own export. An older one does not say which topics were chosen, so all become tags."""
    left_out = {"notes", "extra", "comments", "topics", "history"} if "chosen_topics" in paper else {"notes"}
    history = paper.get("history")
    unedited = history.get("unedited") if isinstance(history, dict) else None
    as_dumps_had_it = paper | unedited if isinstance(unedited, dict) else paper
    fields = columns.by_field(pair for pair in as_dumps_had_it.items() if pair[0] not in left_out)
    fields["is_public"] = True
    return fields | {"backup": _with_numbers(paper), "is_replacement": paper.get("replacement") is True}


def _with_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_numbers, value))
    return json.loads(value) if isinstance(value, Number) and len(value) < _LONGEST_NUMBER else value
