"""JSON and JSON Lines: our own export, Hugging Face's API, CSL JSON, the arXiv snapshot and the usual key names."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from site_builder.ingest.readers import columns
from site_builder.ingest.readers.base import LineCounter, Reading, service_error, too_deep
from site_builder.model import limits
from site_builder.text.repair import strip_inline_tags

# Numbers stay as written: 2501.10000 is an identifier.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False)
_SPACE = re.compile(r"(?:[\s,]+|(?://|#)[^\n]*)*+")
_TOKEN = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|[\[\]{}]')
_LIST_KEYS = (
    "dailyPapers papers items results data entries records articles references docs hits rows message"
).split()
_WRAPPER = re.compile(rf'"(?:{"|".join(_LIST_KEYS)})"\s*:\s*\[')


def recognises(text: str) -> bool:
    return bool(re.match(r'\{\s*["}]|\[\s*(?:\{|\]\s*\Z|")', text[_skip(text, 0) :][:2000]))


def _skip(text: str, offset: int) -> int:
    found = _SPACE.match(text, offset)
    return found.end() if found else offset


def read(text: str, reading: Reading) -> None:
    for line, value in _Scanner(text, reading).values():
        read_value(value, line, reading)


def decode(text: str, name: str, line: int) -> Any:
    """One JSON document; raises ValueError."""
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise too_deep(name, line) from None
    _check_depth(value, name, line)
    return value


def _decode_leniently(text: str, name: str, line: int) -> Any:
    """Forgives the comma that hand editing leaves before a closing bracket."""
    try:
        return decode(text, name, line)
    except json.JSONDecodeError:
        return decode(re.sub(r'("(?:[^"\\\n]++|\\.)*+"?)|,(?=\s*+[\]}])', r"\1", text), name, line)


def _check_depth(value: object, name: str, line: int) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        groups = [item.values() if isinstance(item, dict) else item for item in level if isinstance(item, (dict, list))]
        if not groups:
            return
        level = [member for group in groups for member in group]
    raise too_deep(name, line)


class _Scanner:
    """Yields values one at a time, also from within a list, so that a broken one costs only itself."""

    def __init__(self, text: str, reading: Reading) -> None:
        self.text = text
        self.reading = reading
        self.lines = LineCounter(text)
        self.in_list = False

    def values(self) -> Iterator[tuple[int, object]]:
        text, offset = self.text, 0
        while (offset := _skip(text, offset)) < len(text):
            if text[offset] == ("]" if self.in_list else "["):
                self.in_list = not self.in_list
                offset += 1
                continue
            line = self.lines.at(offset)
            end = self._end_of_value(offset, line)
            try:
                yield line, _decode_leniently(text[offset:end], self.reading.name, line)
            except json.JSONDecodeError as error:
                end = self._broken(offset, end, line, error)
            offset = end
        if self.in_list:
            self.reading.cut_off(self.lines.at(len(text.rstrip())))

    def _end_of_value(self, offset: int, line: int) -> int:
        text = self.text
        if not self.in_list and (text[offset] != "{" or not offset or text[offset - 1] == "\n"):
            line_end = text.find("\n", offset) % (len(text) + 1)
            stands_alone = text.startswith("{", line_end + 1) and text[line_end - 1] == "}"
            if text[offset] != "{" or (stands_alone and "}{" not in text[offset:line_end]):
                return line_end
        depth = 0
        for token in _TOKEN.finditer(text, offset):
            mark = text[token.start()]
            if (
                mark == "{"
                and depth
                and not self.in_list
                and text[token.start() - 1] == "\n"
                and self._is_json_lines(offset)
            ):
                return token.start()
            depth += (mark in "[{") - (mark in "]}")
            if depth > limits.NESTING:
                raise too_deep(self.reading.name, line)
            if depth <= 0:
                return (
                    token.end() if token.start() == offset or text[offset] in "[{" else max(token.start(), offset + 1)
                )
        return len(text)

    def _is_json_lines(self, offset: int) -> bool:
        return self.text.startswith('{"', offset) and not _WRAPPER.search(self.text, offset, offset + 500)

    def _broken(self, offset: int, end: int, line: int, error: json.JSONDecodeError) -> int:
        """Report a value that is not JSON; returns where to go on."""
        part = self.text[offset:end]
        wrapper = _WRAPPER.search(part, 0, 5000)
        if not self.in_list and wrapper and '"title"' not in part[: wrapper.start()]:
            return offset + wrapper.end() - 1
        if end >= len(self.text.rstrip()) and not part.rstrip().endswith(("}", "]")):
            self.reading.cut_within_entry(line)
            self.in_list = False
        elif part.strip(" \n}]"):
            self.reading.skip(line + error.lineno - 1, f"it is not valid JSON ({error.msg.removesuffix(' at')})")
        return end


def read_value(value: object, line: int, reading: Reading) -> None:
    """Add the papers in a value, which may be one paper or a wrapper around many."""
    if isinstance(value, list):
        for item in value:
            read_value(item, line, reading)
    elif isinstance(value, str) and re.fullmatch(r"\S*\d{4}[./]?\d{3}\S*", value):
        reading.add(line, {"id": value})
    elif not isinstance(value, dict):
        reading.skip(line, "it is not a JSON object")
    elif isinstance(inner := value.get("paper"), dict):  # Hugging Face: the outer date is not the paper's.
        reading.add(line, _fields({"organization": value.get("organization")} | inner))
    elif (listed := _wrapped(value)) is not None:
        read_value(listed, line, reading)
    elif columns.names_papers(value) or _has_arxiv_link(value):
        reading.add(line, _fields(value))
    elif (message := value.get("error") or value.get("errors") or value.get("message")) and not reading.records:
        raise service_error(reading.name, str(message), line)
    else:
        reading.skip(line, "it has no title")


def _has_arxiv_link(value: dict[str, Any]) -> bool:
    return any(isinstance(item, str) and "arxiv.org/" in item[:40] for item in value.values())


def _wrapped(value: dict[str, Any]) -> object:
    """The papers within an object that is not itself one."""
    is_paper = columns.names_papers(value)
    for key in _LIST_KEYS[: 3 if is_paper else None]:
        inner = value.get(key)
        if isinstance(inner, dict) or (isinstance(inner, list) and all(isinstance(item, dict) for item in inner[:1])):
            return inner
    if is_paper:
        return None
    nested = [item for item in value.values() if _holds_papers(item)]
    return nested or None


def _holds_papers(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and _holds_papers(value[0])
    return isinstance(value, dict) and (columns.names_papers(value) or any(map(_holds_papers, value.values())))


def _openalex(item: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    if isinstance(location := item.get("primary_location"), dict):
        yield "venue", location.get("source")
    if isinstance(index := item.get("abstract_inverted_index"), dict):
        places = ((str(at).zfill(9), word) for word, found in index.items() if isinstance(found, list) for at in found)
        yield "abstract", " ".join(word for _, word in islice(sorted(places), limits.FIELD_CHARS))


def _fields(item: dict[str, Any]) -> dict[str, Any]:
    pairs = list(item.items())
    for key in ("externalIds", "ids", "biblio", "custom"):
        if isinstance(item.get(key), dict):
            pairs += item[key].items()
    pairs += _openalex(item)
    versions = item.get("versions")
    if isinstance(versions, list) and versions and isinstance(versions[0], dict):  # The arXiv snapshot.
        pairs.append(("date", versions[0].get("created")))
    is_csl = "issued" in item or "container-title" in item or isinstance(item.get("author"), list)
    if is_csl:  # Its `number` is a report's or a preprint's, and its `id` a cite key.
        pairs = [("url" if key == "number" else key, value) for key, value in pairs if key != "id"]
        if "arxiv" in str(item.get("number", "")).lower():
            pairs.append(("arxiv", item["number"]))
    fields = columns.by_field(pairs)
    for key in ("title", "abstract"):
        if is_csl and isinstance(fields.get(key), str):
            fields[key] = strip_inline_tags(fields[key])
    return fields
