"""YAML lists of papers, at the top of the file or under keys, with the key names that JSON may have."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from site_builder.ingest.readers import _columns, _json
from site_builder.ingest.readers.base import LineCounter, RawDump, Reader, not_a_dump
from site_builder.model import limits
from site_builder.model.errors import ShelfError
from site_builder.runtime.files import too_large
from site_builder.store import yamlio
from site_builder.text import ids

_HEAD = 30_000
_KEY = r"""["']?\w[\w .-]{0,60}["']?:(?:\s|$)"""
_START = re.compile(rf"(?:[ \t]*+(?:[#%].*+|---[ \t]*+)?\n)*+ *(?:-\s++)?\{{?{_KEY}")  # After comments: `- title:`
_ITEM_START = re.compile(rf"(?m)^(?P<indent> *+)-(?: +|\n +)\{{?{_KEY}")
_TITLE_LINE = re.compile(r"(?mi)^[ \t]*+(?:- +)?title: +[^\s\[]")
_TITLE_WITH_HASH = re.compile(r"""(?mi)^ *+(?:- +)?title: ++[^"'\s].* #\S""")  # title: We are #1
_FRONT_MATTER = re.compile(r"\s*---")
_LINK_TO_PAPER = re.compile(r"arxiv\.org/(?:abs|pdf)/|doi\.org/10|\]\(http")
_NAME_OF_SETTING = re.compile(r"[a-z][\w-]*")
_FACTS_OF_PAPERS = {"authors", "year", "venue", "doi", "pmid", "abstract"}
_WORDS_OF_SURE_TITLE = 3


def recognises(text: str) -> bool:
    head = text if len(text) <= _HEAD else text[: text.rfind("\n", 0, _HEAD) + 1]
    if not _START.match(head):
        return False
    try:
        documents = yamlio.load_all(head, "")
    except ShelfError:  # `read` says what is wrong, if this is a list of papers at all.
        return bool(_ITEM_START.search(head) and _TITLE_LINE.search(head)) and _is_mostly_keys(head)
    return _holds_papers(documents, head) or _is_settings(documents, head)


def _is_settings(documents: list[Any], text: str) -> bool:
    """These are ours to refuse, or a looser format would take their lines for papers."""
    if len(documents) != 1 or not isinstance(documents[0], dict) or _LINK_TO_PAPER.search(text):
        return False
    return len(documents[0]) > 1 and all(map(_NAME_OF_SETTING.fullmatch, documents[0]))


def _holds_papers(documents: list[Any], text: str) -> bool:
    papers = [item for item in _items(documents) if _is_paper(item)]
    if len(papers) == 1 and papers[0] is documents[0]:  # Settings and front matter have a title too.
        fields = _fields(papers[0])
        is_front_matter = _FRONT_MATTER.match(text) and len(documents) > 1
        return not is_front_matter and "authors" in fields and bool(fields.keys() & {"year", "doi", "venue"})
    return bool(papers) and 2 * sum(_looks_like_paper(_fields(paper)) for paper in papers) >= len(papers)


def _is_mostly_keys(head: str) -> bool:
    """As against Markdown, in which a few bullets may look like them."""
    lines = [line.lstrip(" \t-") for line in head.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    keys = [line for line in lines if re.match(_KEY, line) and "](" not in line]
    names = {_columns.field_under(line.partition(":")[0]) for line in keys}
    return 4 * len(keys) > len(lines) > 4 * head.count("](") and bool(names & {*_FACTS_OF_PAPERS, "date", "arxiv"})


def _looks_like_paper(fields: dict[str, Any]) -> bool:
    """As against an item of a menu, a topic, or a bullet of Markdown."""
    title = str(fields.get("title", ""))
    if "](" in title or "://" in title:
        return False
    has_facts = bool(fields.keys() & (_FACTS_OF_PAPERS - {"abstract"})) or "arxiv" in fields
    return has_facts or len(title.split()) >= _WORDS_OF_SURE_TITLE


def read(text: str, raw: RawDump) -> None:
    if len(text) > limits.YAML_BYTES:
        raise too_large(raw.name, limits.YAML_BYTES, "This YAML file")
    try:
        documents = yamlio.load_all(text, raw.name)
    except yamlio.BrokenError:
        if not _read_item_by_item(text, raw):
            raise
    else:
        if _is_settings(documents, text) and not _holds_papers(documents, text):
            cause = "This YAML is not a dump of papers"
            raise not_a_dump(raw.name, cause, "Give a list whose items have a `title`, and `authors` or a `year`.")
        _add(documents, raw)
    warn_of_comments_in_titles(text, raw)


def warn_of_comments_in_titles(text: str, raw: RawDump) -> None:
    lines = LineCounter(text)
    for found in _TITLE_WITH_HASH.finditer(text):
        cause = "YAML takes the rest of this title, from ` #`, for a comment"
        raw.warn(lines.at(found.start()), cause, "Put the title in quotes.")


def _read_item_by_item(text: str, raw: RawDump) -> bool:
    """So that a broken item costs only itself. Returns whether the text has items."""
    indent = _indent_of_papers(text)
    if indent is None:
        return False
    # An item ends at the next line that is indented no further than its dash.
    starts = [found.start() for found in re.finditer(rf"(?m)^ {{0,{indent}}}[^\s#]", text)]
    lines = LineCounter(text)
    for start, end in pairwise([*starts, len(text)]):
        item, line = text[start:end], lines.at(start)
        try:
            documents = yamlio.load_all(item, raw.name, line)
        except yamlio.BrokenError as error:
            problem = error.problems[0]
            if end == len(text) and not text.endswith("\n"):
                raw.cut_within_entry(line)
            else:
                raw.skip(problem.line, f"{problem.cause}. {problem.remedy.removesuffix('.')}")
        else:
            if item.startswith(f"{' ' * indent}-") or _TITLE_LINE.match(item) is None:
                _add(documents, raw)
    return True


def _indent_of_papers(text: str) -> int | None:
    """That of the dash before the first title that has no list of papers under it."""
    titles = [found.end() - found.start() for found in _TITLE_LINE.finditer(text, 0, _HEAD)]
    column = max(titles, default=0) - len("title: x")
    dashes = [len(found["indent"]) for found in _ITEM_START.finditer(text, 0, _HEAD)]
    return max((indent for indent in dashes if indent < column), default=min(dashes, default=None))


def _add(documents: list[Any], raw: RawDump) -> None:
    for item in _items(documents):
        if _is_paper(item):
            raw.add(item.line, _fields(item))
        elif isinstance(item, yamlio.Fields):
            raw.skip(item.line, "it has no title")
        else:
            raw.skip(None, "it is not a set of `name: value` lines")


def _items(value: object) -> Iterator[Any]:
    """The papers, however they are grouped, and whatever else stands in a list beside them."""
    if isinstance(value, list):
        has_papers = any(map(_is_paper, value))
        for item in value:
            within = list(_items(item))
            yield from within or ([item] if has_papers and item else [])
    elif _is_paper(value):
        yield value
    elif isinstance(value, dict):
        for item in value.values():
            yield from _items(item)


def _is_paper(value: object) -> bool:
    if not isinstance(value, dict) or not _columns.names_papers(value):
        return False
    fields = _columns.by_field(value.items())
    if not isinstance(fields.get("title"), str):
        return isinstance(fields.get("arxiv"), str) and bool(ids.arxiv_in(fields["arxiv"])[0])
    is_section = not fields.keys() & {"authors", "doi", "arxiv"} and any(map(_lists_papers, value.items()))
    return not is_section


def _lists_papers(pair: tuple[str, object]) -> bool:
    key, value = pair
    if not isinstance(value, list) or _columns.field_under(key) in ("links", "code"):
        return False
    return any(isinstance(item, dict) and _columns.names_papers(item) for item in value)


def _fields(paper: dict[str, Any]) -> dict[str, Any]:
    fields = _json.fields_of(paper)
    if isinstance(fields.get("authors"), list) and "authors_parsed" not in paper:
        fields["authors"] = list(map(_person, fields["authors"]))
    return fields


def _person(name: object) -> object:
    """A name in parts, as in `[Ada, Example]`, is in the order in which it is spoken."""
    if isinstance(name, list) and name:
        return {"given": " ".join(map(str, filter(None, name[:-1]))), "family": name[-1]}
    return name


READER = Reader("yaml", recognises, read, order=46, other_names=("yml", "csl-yaml"))
