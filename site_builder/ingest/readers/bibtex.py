"""BibTeX and biblatex."""

import logging
import re
from typing import Any

from site_builder.ingest.readers import columns
from site_builder.ingest.readers.base import Reading, too_deep
from site_builder.model import limits
from site_builder.model.fields import FIELDS, Holds
from site_builder.text.repair import strip_inline_tags
from site_builder.text.tex import from_bibtex

_ENTRY_START = re.compile(r"(?m)^[ \t]*@[a-zA-Z]+[ \t]*[{(]")
_MISSING_COMMA = re.compile(
    r'(?<=[}"])(?=\s{1,40}(?:author|title|year|journal|booktitle|doi|url|pages|volume|abstract) *= *[{"\d])'
)
_VERBATIM = {"url", "pdf", "ee", "date", "pages", "slug"} | {
    field.bibtex or name.replace("_", "")
    for name, field in FIELDS.items()
    if field.holds in (Holds.URLS, Holds.IDENTIFIER)
}
# In BibTeX these name a sponsor, a file or a kind of thesis, and not what they name in a spreadsheet.
_IGNORED = frozenset(("organization", "affiliation", "type", "id", "name", "comment", "abs", "created", "paper"))
_FROM_PARENT = ("booktitle", "year", "date", "month")


def recognises(text: str) -> bool:
    head = text[:100_000]
    found = _ENTRY_START.search(head)
    if not found or "=" not in head[found.end() :]:
        return False
    return not re.search(r"(?m)^ {0,3}(?:```|~~~)|\]\(http", head[: found.start()])  # A README's own citation.


def _check_nesting(text: str, name: str) -> None:
    depth = 0
    for mark in re.finditer(r"[{}]|\n@", text):
        depth = depth + 1 if mark[0] == "{" else depth - 1 if mark[0] == "}" else 0
        if depth > limits.NESTING:
            raise too_deep(name, text.count("\n", 0, mark.start()) + 1)


def read(text: str, reading: Reading) -> None:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    _check_nesting(text, reading.name)
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    text = re.sub(r"(?m)^[ \t]*%(?: *@\w+ *[{(].*| *\w+ *=.*|[^{}\n]*| *\} *)$", "", text)
    text = re.sub(r"(?m)^([ \t]*@\w+[ \t]*\{)(?=\s*\w+\s*=)(?<![gG]\{)(?<![gG] \{)", r"\1,", text)  # No cite key.
    text = _MISSING_COMMA.sub(",", text)
    blocks = parse_string(text, parse_stack=[]).blocks
    macros: dict[str, str] = {}
    entries: list[tuple[int, Any]] = []
    for found in blocks:
        # A repeated cite key or field is no reason to lose the entry.
        block = getattr(found, "ignore_error_block", None) or found
        if isinstance(block, model.String):
            macros[block.key.lower()] = _expand(block.value, macros)
        elif isinstance(block, model.Entry):
            values = {field.key.lower(): _expand(str(field.value), macros) for field in reversed(block.fields)}
            entries.append((found.start_line or 0, {"@": block.entry_type.lower(), "@key": block.key} | values))
        elif isinstance(block, model.ParsingFailedBlock) and not re.match("(?i)@(?:comment|preamble)", block.raw or ""):
            entries.append((found.start_line or 0, None))
    by_key = {values["@key"].lower(): values for _, values in entries if values and values["@key"]}
    for line, values in entries:
        if values is None:
            reading.skip(line + 1, "a brace, quote or comma is missing in it")
        elif values["@"] not in ("xdata", "set", "control"):
            reading.add(line + 1, _fields(values, by_key.get(values.get("crossref", "").lower(), {})))


def _top_level(value: str, separator: str) -> list[str]:
    """Split where the separator stands outside braces and quotes."""
    parts, start, depth, quoted = [], 0, 0, False
    for mark in re.finditer(rf'\\.|[{{}}"]|{separator}', value):
        if mark[0] in "{}":
            depth += 1 if mark[0] == "{" else -1
        elif mark[0] == '"':
            quoted ^= separator == "#" and not depth
        elif mark[0][0] != "\\" and not depth and not quoted:
            parts.append(value[start : mark.start()])
            start = mark.end()
    return [*parts, value[start:]]


def _expand(value: str, macros: dict[str, str]) -> str:
    """Join `"a" # macro # {b}`. The result is cut just past the limit, so that macros cannot multiply."""
    text = ""
    for part in map(str.strip, _top_level(value, "#") if "#" in value else [value]):
        text += part[1:-1] if part[:1] + part[-1:] in ("{}", '""') else macros.get(part.lower(), part)
        if len(text) > limits.AUTHORS_CHARS:
            break
    return text[: limits.AUTHORS_CHARS + 1]


def _name(value: str) -> str:
    """biblatex may spell out the parts: `family=Example, given=Ada`."""
    parts = dict(re.findall(r"\b(given|prefix|family|suffix) ?= ?([^,]*)", value))
    return from_bibtex(" ".join(parts[key] for key in ("given", "prefix", "family", "suffix") if key in parts) or value)


def _fields(values: dict[str, str], parent: dict[str, str]) -> dict[str, Any]:
    inherited = {key: parent[key] for key in _FROM_PARENT if key in parent}
    if "title" in parent:
        inherited.setdefault("booktitle", parent["title"])
    values = inherited | values
    archive = values.get("archiveprefix") or values.get("eprinttype") or "arxiv"
    pairs: list[tuple[str, Any]] = [("kind", values["@"])]
    for key, value in values.items():
        if key in _IGNORED or (key == "eprint" and "arxiv" not in archive.lower()):
            continue
        if key == "author":
            names = _top_level(" ".join(value.split()), " (?:and|AND) ")
            pairs.append(
                (
                    key,
                    list(map(_name, names))
                    if len(names) > 1 or value.startswith(("{", "family=", "given="))
                    else from_bibtex(value),
                )
            )
        elif key in ("primaryclass", "eprintclass"):
            pairs.append(("categories", value))
        elif key in _VERBATIM:
            pairs.append((key, re.sub(r"\\url|\\(?=[_%&#])|[{}]", "", value)))
        elif columns.meaning(key):
            pairs.append(
                (key, strip_inline_tags(from_bibtex(value)) if len(value) <= 2 * limits.FIELD_CHARS else value)
            )
    return columns.by_field(pairs)
