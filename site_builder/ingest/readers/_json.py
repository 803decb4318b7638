"""The papers in a JSON value, whether it came from a file, a saved page or a plugin."""

import json
import re
from collections.abc import Iterator
from typing import Any

from site_builder.ingest.readers import _columns, _csl, _not_kept
from site_builder.ingest.readers.base import RawDump, service_error, too_deep
from site_builder.model import limits
from site_builder.model.fields import IDENTIFIERS


class _Number(str):
    """A number stays as it was written: 2501.10000 is an identifier."""


_DECODER = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=lambda _: None, strict=False)
# Keys under which a reply lists its papers. The first kind does so even in an object that has a title of its own.
_SURE_LIST_KEYS = ("dailyPapers", "papers", "items")
LIST_KEYS = (*_SURE_LIST_KEYS, *"results data entries records articles references docs hits rows message".split())
_LONGEST_NUMBER = 40
_KEYS_WITH_MORE_FIELDS = ("externalIds", "ids", "biblio", "custom")
_IDENTIFIER = re.compile(r"\S*\d{4}[./]?\d{3}\S*")  # 2501.10000, hep-th/9901001, or a link to one.


def decode(text: str, name: str, line: int) -> Any:
    """One JSON document; raises ValueError."""
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise too_deep(name, line) from None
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


def add_papers(value: object, line: int, raw: RawDump) -> None:
    """The value may be one paper or a wrapper around many."""
    if isinstance(value, list):
        for item in value:
            add_papers(item, line, raw)
    elif isinstance(value, dict):
        _add_object(value, line, raw)
    elif isinstance(value, str) and _IDENTIFIER.fullmatch(value):
        raw.add(line, {"id": value})
    else:
        raw.skip(line, "it is not a JSON object")


def _add_object(value: dict[str, Any], line: int, raw: RawDump) -> None:
    if isinstance(value.get("paper"), dict):  # Hugging Face: the outer date is not the paper's.
        raw.add(line, fields_of({"organization": value.get("organization")} | value["paper"]))
    elif (listed := _wrapped(value)) is not None:
        add_papers(listed, line, raw)
    elif (
        _columns.names_papers(value) or _has_arxiv_link(value) or _columns.by_field(value.items()).keys() & IDENTIFIERS
    ):
        raw.add(line, fields_of(value))
    else:
        message = value.get("error") or value.get("errors") or value.get("message")
        if message and not raw.records:
            raise service_error(raw.name, str(message), line)
        raw.skip(line, "it has no title")


def _has_arxiv_link(value: dict[str, Any]) -> bool:
    return any(isinstance(item, str) and "arxiv.org/" in item[:40] for item in value.values())


def _wrapped(value: dict[str, Any]) -> object:
    """The papers within an object that is not itself one, or None."""
    looks_like_paper = _columns.names_papers(value)
    for key in _SURE_LIST_KEYS if looks_like_paper else LIST_KEYS:
        inner = value.get(key)
        if isinstance(inner, dict):
            return inner
        if isinstance(inner, list) and (not inner or isinstance(inner[0], dict)):
            return inner
    if looks_like_paper:
        return None
    return [item for item in value.values() if _holds_papers(item)] or None


def _holds_papers(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and _holds_papers(value[0])
    return isinstance(value, dict) and (_columns.names_papers(value) or any(map(_holds_papers, value.values())))


def fields_of(paper: dict[str, Any]) -> dict[str, Any]:
    if {"slug", "sources", "notes"} <= paper.keys():
        return _backup_fields(paper)
    pairs = [*(pair for pair in paper.items() if not _is_nested(*pair)), *_nested_pairs(paper)]
    if _csl.is_csl(paper):
        return _csl.fields_of(paper, pairs)
    fields = _columns.by_field(pairs)
    return fields | {"not_kept": _not_kept.among(pairs, fields)}


def _is_nested(key: str, value: object) -> bool:
    return isinstance(value, dict) and key in (*_KEYS_WITH_MORE_FIELDS, "primary_location", "abstract_inverted_index")


def _backup_fields(paper: dict[str, Any]) -> dict[str, Any]:
    """A line of our own export. An older one does not say which topics were chosen, so all become tags."""
    left_out = {"notes", "extra", "comments", "topics"} if "chosen_topics" in paper else {"notes"}
    fields = _columns.by_field(pair for pair in paper.items() if pair[0] not in left_out)
    return fields | {"backup": _with_numbers(paper), "is_replacement": paper.get("replacement") is True}


def _with_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_numbers, value))
    return json.loads(value) if isinstance(value, _Number) and len(value) < _LONGEST_NUMBER else value


def _nested_pairs(paper: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The fields that services keep one level down."""
    for key in _KEYS_WITH_MORE_FIELDS:
        if isinstance(paper.get(key), dict):
            yield from paper[key].items()
    for key in ("urls", "links"):
        if isinstance(paper.get(key), dict):  # {"pdf": "https://...", "code": "https://..."}
            yield from (("code" if name == "code" else "url", url) for name, url in paper[key].items())
        elif isinstance(paper.get(key), list):  # [{"name": "PDF", "url": "https://..."}]
            yield from (("url", link.get("url")) for link in paper[key] if isinstance(link, dict))
    if isinstance(paper.get("primary_location"), dict):  # OpenAlex
        yield "venue", paper["primary_location"].get("source")
    if isinstance(paper.get("abstract_inverted_index"), dict):  # OpenAlex
        yield "abstract", _abstract_from(paper["abstract_inverted_index"])
    versions = paper.get("versions")
    if isinstance(versions, list) and versions and isinstance(versions[0], dict):  # The arXiv snapshot.
        yield "date", versions[0].get("created")


def _abstract_from(places_of_word: dict[str, Any]) -> str:
    placed = []
    for word, places in places_of_word.items():
        if isinstance(places, list):
            placed += [(str(place).zfill(9), word) for place in places]  # Padded, since numbers are texts here.
    return " ".join(word for _, word in sorted(placed)[: limits.FIELD_CHARS])
