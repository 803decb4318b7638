"""YAML lists of papers, at the top of the file or under keys, with the key names that JSON may have."""

import re
from itertools import pairwise
from typing import Any

from site_builder import limits
from site_builder.errors import ShelfError
from site_builder.ingest.formats._shared import columns, json_papers, withheld
from site_builder.ingest.formats.base import LineCounter, RawDump, Reader, not_a_dump
from site_builder.ingest.shapes.data import trees
from site_builder.ingest.shapes.data.values import text_in
from site_builder.ingest.shapes.labels import REFERENCE, field_of
from site_builder.runtime.files import too_large
from site_builder.store import yamlio

_HEAD = 30_000
_KEY = r"""["']?\w[\w .-]{0,60}["']?:(?:\s|$)"""
_START = re.compile(rf"(?:[ \t]*+(?:[#%].*+|---[ \t]*+)?\n)*+ *(?:-\s++)?\{{?{_KEY}")  # After comments: `- title:`
_ITEM_START = re.compile(rf"(?m)^(?P<indent> *+)-(?: +|\n +)\{{?{_KEY}")
_KEY_WITHIN_KEY = re.compile(r"(?m)^( *+)(?:- +)?[a-z][\w-]*+: *+\n\1 ++(?:- +)?[a-z][\w-]*+:\s")
_TITLE_LINE = re.compile(r"(?mi)^[ \t]*+(?:- +)?title: +[^\s\[]")
_TITLE_WITH_HASH = re.compile(r"""(?mi)^ *+(?:- +)?title: ++[^"'\s].* #\S""")  # title: We are #1
_FRONT_MATTER = re.compile(r"\s*---")
_LINK_TO_PAPER = re.compile(r"arxiv\.org/(?:abs|pdf)/|doi\.org/10|\]\(http")
_NAME_OF_SETTING = re.compile(r"[a-z][\w-]*")
_FACTS_OF_PAPERS = {"authors", "year", "venue", "doi", "pmid", "abstract"}
_WORDS_OF_SURE_TITLE = 3
_WORDS_OF_SURE_NAME = 5


def recognises(text: str) -> bool:
    head = text if len(text) <= _HEAD else text[: text.rfind("\n", 0, _HEAD) + 1]
    if not _START.match(head):
        return False
    if _is_nested(head):
        return True
    try:
        documents = yamlio.load_all(head, "")
    except ShelfError:  # `read` says what is wrong, if this is a list of papers at all.
        return bool(_ITEM_START.search(head) and _TITLE_LINE.search(head)) and _is_mostly_keys(head)
    return _holds_papers(documents, head) or _is_settings(documents, head)


def is_nothing_else(text: str) -> bool:
    """Whether it is a YAML dump, and not a page whose text passes for one more document."""
    try:
        has_prose = any(isinstance(document, str) for document in yamlio.load_all(text, ""))
    except ShelfError:
        has_prose = False
    return not has_prose and recognises(text)


def _is_nested(text: str) -> bool:
    """No list that is typed as plain text or Markdown has keys within keys, again and again."""
    head = text[:_HEAD]
    is_page = _FRONT_MATTER.match(head) and "\n---" in head.lstrip()
    return not is_page and len(_KEY_WITHIN_KEY.findall(head)) > max(2, head.count("]("))


def _is_settings(documents: list[Any], text: str) -> bool:
    """These are ours to refuse, or a looser format would take their lines for papers."""
    if len(documents) != 1 or not isinstance(documents[0], dict) or _LINK_TO_PAPER.search(text):
        return False
    return len(documents[0]) > 1 and all(map(_NAME_OF_SETTING.fullmatch, documents[0]))


def _holds_papers(documents: list[Any], text: str) -> bool:
    records = trees.papers_in(documents, 1)
    rows = [one.values for one in records if isinstance(one.values, dict)]
    if len(rows) == 1 and rows[0] is documents[0]:  # Settings and front matter have a title too.
        fields = columns.by_field(documents[0].items())
        is_front_matter = _FRONT_MATTER.match(text) and len(documents) > 1
        return not is_front_matter and "authors" in fields and bool(fields.keys() & {"year", "doi", "venue"})
    if documents and not rows:
        rows = [one.values for one in trees.likeliest_list([(1, documents[0])]) if isinstance(one.values, dict)]
    return len(rows) > (0 if records else 1) and 2 * sum(map(_looks_like_paper, rows)) >= len(rows)


def _is_mostly_keys(head: str) -> bool:
    """As against Markdown, in which a few bullets may look like them."""
    lines = [line.lstrip(" \t-") for line in head.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    keys = [line for line in lines if re.match(_KEY, line) and "](" not in line]
    names = {columns.field_under(line.partition(":")[0]) for line in keys}
    return 4 * len(keys) > len(lines) > 4 * head.count("](") and bool(names & {*_FACTS_OF_PAPERS, "date", "arxiv"})


def _looks_like_paper(row: dict[str, Any]) -> bool:
    """As against an item of a menu, a topic, or a bullet of Markdown."""
    fields = columns.by_field(row.items())
    title = text_in(fields.get("title"))
    if "](" in title or "://" in title:
        return False
    if "arxiv" in fields or REFERENCE in map(field_of, row):
        return True
    if not title:  # The owner can map the titles of a list that has the other facts.
        return len(fields.keys() & _FACTS_OF_PAPERS) > 1
    has_only_name = "name" in map(columns.bare, row) and "title" not in map(columns.bare, row)
    has_facts = bool(fields.keys() & (_FACTS_OF_PAPERS - {"abstract"}))
    return has_facts or len(title.split()) >= (_WORDS_OF_SURE_NAME if has_only_name else _WORDS_OF_SURE_TITLE)


def read(text: str, raw: RawDump) -> None:
    if len(text) > limits.YAML_BYTES:
        raise too_large(raw.name, limits.YAML_BYTES, "This YAML file")
    try:
        documents = yamlio.load_all(text, raw.name)
    except yamlio.BrokenError:
        if not _read_item_by_item(text, raw):
            raise
    else:
        if (_is_settings(documents, text) or _is_nested(text)) and not _holds_papers(documents, text):
            cause = "This YAML is not a dump of papers"
            raise not_a_dump(raw.name, cause, "Give a list whose items have a `title`, and `authors` or a `year`.")
        json_papers.add_records(_records(documents, raw) or _untitled(documents, raw), raw)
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
    records = []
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
                records += _records(documents, raw)
    json_papers.add_records(records, raw)
    return True


def _indent_of_papers(text: str) -> int | None:
    """That of the dash before the first title that has no list of papers under it."""
    titles = [found.end() - found.start() for found in _TITLE_LINE.finditer(text, 0, _HEAD)]
    column = max(titles, default=0) - len("title: x")
    dashes = [len(found["indent"]) for found in _ITEM_START.finditer(text, 0, _HEAD)]
    return max((indent for indent in dashes if indent < column), default=min(dashes, default=None))


def _records(documents: list[Any], raw: RawDump) -> list[trees.Record]:
    """Return the papers, without those that are marked as drafts."""
    records = []
    has_list = any(isinstance(document, list) for document in documents)
    for document in documents:
        found = trees.papers_in(document, 1)
        is_paper = not has_list and len(found) == 1 and found[0].values is document
        if isinstance(document, dict) and not is_paper:  # It speaks for the whole file.
            withheld.refuse_if_marked(document.items(), "file", raw.name)
        records += found
    return [record for record in records if _is_taken(record, raw)]


def _untitled(documents: list[Any], raw: RawDump) -> list[trees.Record]:
    if raw.warnings or not documents:
        return []
    return [record for record in trees.likeliest_list([(1, documents[0])]) if _is_taken(record, raw)]


def _is_taken(record: trees.Record, raw: RawDump) -> bool:
    paper = record.values
    if not isinstance(paper, dict):
        return True
    if notice := withheld.notice(paper.items(), "entry", raw.name, record.line):
        raw.warnings.append(notice)
        return False
    for key, value in paper.items():
        if isinstance(value, list) and key != "authors_parsed" and columns.field_under(key) == "authors":
            value[:] = map(_person, value)
    return True


def _person(name: object) -> object:
    """A name in parts, as in `[Ada, Example]`, is in the order in which it is spoken."""
    if isinstance(name, list) and name:
        return {"given": " ".join(map(str, filter(None, name[:-1]))), "family": name[-1]}
    return name


READER = Reader("yaml", recognises, read, order=46, other_names=("yml", "csl-yaml"))
