"""BibTeX and biblatex."""

import logging
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from site_builder.ingest.readers import _columns
from site_builder.ingest.readers.base import RawDump, Reader, any_of, line_at, too_deep
from site_builder.model import limits
from site_builder.model.fields import FIELDS, Holds
from site_builder.text.repair import strip_inline_tags
from site_builder.text.tex import from_bibtex

_ENTRY_START = re.compile(r"(?m)^[ \t]*@[a-zA-Z]+[ \t]*[{(]")  # @article{
_MARKDOWN = re.compile(r"(?m)^ {0,3}(?:```|~~~)|\]\(http")  # A code fence or a link.
_COMMENTED_OUT = any_of(
    r" *@\w+ *[{(].*",  # % @article{key,
    r" *\w+ *=.*",  # % year = {2025},
    r"[^{}\n]*",  # % Words without braces.
    r" *\} *",  # % }
)
_COMMENT_LINE = re.compile(rf"(?m)^[ \t]*%{_COMMENTED_OUT}$")
_MISSING_KEY = re.compile(
    r"(?m)^([ \t]*@\w+[ \t]*\{)(?=\s*\w+\s*=)"  # @article{title =
    r"(?<![gG]\{)(?<![gG] \{)"  # But not @string{name =
)
_USUAL_FIELD = any_of(*"author title year journal booktitle doi url pages volume abstract".split())
_MISSING_COMMA = re.compile(rf'(?<=[}}"])(?=\s{{1,40}}{_USUAL_FIELD} *= *[{{"\d])')  # {A Title} year = 2025
_TEX_IN_URL = re.compile(r"\\url|\\(?=[_%&#])|[{}]")
_VERBATIM = {"url", "pdf", "ee", "date", "pages", "slug"} | {
    field.bibtex or name.replace("_", "")
    for name, field in FIELDS.items()
    if field.holds in (Holds.URLS, Holds.IDENTIFIER)
}
# In BibTeX these name a sponsor, a file or a kind of thesis, and not what they name in a spreadsheet.
_IGNORED = frozenset(("organization", "affiliation", "type", "id", "name", "comment", "abs", "created", "paper"))
_NOT_PAPERS = ("xdata", "set", "control")
_FROM_PARENT = ("booktitle", "year", "date", "month")
_NAME_PARTS = ("given", "prefix", "family", "suffix")


class _Item(NamedTuple):
    """One `@kind{key, ...}`."""

    line: int
    kind: str
    key: str
    values: dict[str, str]
    is_broken: bool = False


def recognises(text: str) -> bool:
    head = text[:100_000]
    found = _ENTRY_START.search(head)
    if not found or "=" not in head[found.end() :]:
        return False
    return not _MARKDOWN.search(head[: found.start()])  # A README's own citation.


def read(text: str, raw: RawDump) -> None:
    _check_nesting(text, raw.name)
    items = list(_items(_mended(text)))
    values_by_key = {item.key.lower(): item.values for item in items if item.key}
    for item in items:
        if item.is_broken:
            raw.skip(item.line, "a brace, quote or comma is missing in it")
        elif item.kind not in _NOT_PAPERS:
            parent = values_by_key.get(item.values.get("crossref", "").lower(), {})
            raw.add(
                item.line,
                _fields(item.kind, _inherited(parent) | item.values) | {"key": item.key, "cite_key": item.key},
            )
    raw.is_cut = bool(items) and items[-1].is_broken and not text.rstrip().endswith(("}", ")"))


def _check_nesting(text: str, name: str) -> None:
    depth = 0
    for mark in re.finditer(r"[{}]|\n@", text):
        if mark[0] == "{":
            depth += 1
        elif mark[0] == "}":
            depth -= 1
        else:
            depth = 0
        if depth > limits.NESTING:
            raise too_deep(name, line_at(text, mark.start()))


def _mended(text: str) -> str:
    """Without the slips of hand editing that would cost an entry."""
    text = _COMMENT_LINE.sub("", text)
    text = _MISSING_KEY.sub(r"\1,", text)
    return _MISSING_COMMA.sub(",", text)


def _items(text: str) -> Iterator[_Item]:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    macros: dict[str, str] = {}
    for found in parse_string(text, parse_stack=[]).blocks:
        line = (found.start_line or 0) + 1
        # A repeated cite key or field is no reason to lose the entry.
        block = getattr(found, "ignore_error_block", None) or found
        if isinstance(block, model.String):
            macros[block.key.lower()] = _expand(block.value, macros)
        elif isinstance(block, model.Entry):
            # Reversed, so that the first of a repeated field wins.
            values = {field.key.lower(): _expand(str(field.value), macros) for field in reversed(block.fields)}
            yield _Item(line, block.entry_type.lower(), block.key, values)
        elif isinstance(block, model.ParsingFailedBlock) and not re.match("(?i)@(?:comment|preamble)", block.raw or ""):
            yield _Item(line, kind="", key="", values={}, is_broken=True)


def _split_outside_braces(value: str, separator: str, *, quotes_protect: bool) -> list[str]:
    parts = []
    start, depth, is_quoted = 0, 0, False
    for found in re.finditer(rf'\\.|[{{}}"]|{separator}', value):
        mark = found[0]
        if mark == "{":
            depth += 1
        elif mark == "}":
            depth -= 1
        elif depth or mark.startswith("\\"):
            continue
        elif mark == '"':
            is_quoted = quotes_protect and not is_quoted
        elif not is_quoted:
            parts.append(value[start : found.start()])
            start = found.end()
    return [*parts, value[start:]]


def _expand(value: str, macros: dict[str, str]) -> str:
    """Join `"a" # macro # {b}`. The result is cut just past the limit, so that macros cannot multiply."""
    parts = _split_outside_braces(value, "#", quotes_protect=True) if "#" in value else [value]
    text = ""
    for part in map(str.strip, parts):
        ends = part[:1] + part[-1:]
        text += part[1:-1] if ends in ("{}", '""') else macros.get(part.lower(), part)
        if len(text) > limits.AUTHORS_CHARS:
            break
    return text[: limits.AUTHORS_CHARS + 1]


def _inherited(parent: dict[str, str]) -> dict[str, str]:
    """What an entry takes from the one that its `crossref` names."""
    values = {key: parent[key] for key in _FROM_PARENT if key in parent}
    if "title" in parent:
        values.setdefault("booktitle", parent["title"])
    return values


def _fields(kind: str, values: dict[str, str]) -> dict[str, Any]:
    archive = values.get("archiveprefix") or values.get("eprinttype") or "arxiv"
    pairs: list[tuple[str, Any]] = [("kind", kind)]
    for key, value in values.items():
        if key in _IGNORED or (key == "eprint" and "arxiv" not in archive.lower()):
            continue
        if key in ("author", "editor"):
            pairs.append((key, _authors(value)))
        elif key in ("primaryclass", "eprintclass"):
            pairs.append(("categories", value))
        elif key in _VERBATIM:
            pairs.append((key, _TEX_IN_URL.sub("", value)))
        elif _columns.meaning(key):
            pairs.append((key, _plain_text(value)))
    return _columns.by_field(pairs)


def _plain_text(value: str) -> str:
    if len(value) > 2 * limits.FIELD_CHARS:  # It will be refused, so the slow conversion is spared.
        return value
    return strip_inline_tags(from_bibtex(value))


def _authors(value: str) -> list[str] | str:
    """Without an `and` it stays one text, since it may be a list of names with commas."""
    names = _split_outside_braces(" ".join(value.split()), " (?:and|AND) ", quotes_protect=False)
    if len(names) > 1 or value.startswith(("{", "family=", "given=")):
        return [_name(name) for name in names]
    return from_bibtex(value)


def _name(value: str) -> str:
    """biblatex may spell out the parts: `family=Example, given=Ada`."""
    parts = dict(re.findall(r"\b(given|prefix|family|suffix) ?= ?([^,]*)", value))
    spelt_out = " ".join(parts[key] for key in _NAME_PARTS if key in parts)
    return from_bibtex(spelt_out or value)


READER = Reader("bibtex", recognises, read, order=60, other_names=("biblatex",))
