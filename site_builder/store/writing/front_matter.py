"""Reads and edits the YAML with which a Markdown file starts."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from site_builder.errors import Problem, ShelfError, excerpt, refusal
from site_builder.model import drafts
from site_builder.model.paper import Comment
from site_builder.store import yamlio
from site_builder.store.git import conflicts
from site_builder.store.writing.stray_front_matter import refuse_strays
from site_builder.text.slips import nearest

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_INDENTED_AS_A_WHOLE = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]")
REMOVE = object()


def split_front_matter(text: str, file: str) -> tuple[yamlio.Fields, str, str]:
    """Return the fields, their text, and the body. Without front matter the first two are empty."""
    conflicts.refuse_markers(text, file)
    opening = _OPENING.match(text)
    if not opening:
        return yamlio.Fields(file, 1), "", text
    line = opening[0].count("\n")
    closing = _CLOSING.search(text, opening.end() - 1)
    if not closing:
        if opening[0].rpartition("---")[0].endswith((" ", "\t")):
            raise refusal("This front matter is indented", "Start each of its lines at the margin.", file, line)
        raise refusal("The front matter never ends", "Close it with a line of just `---`, not indented.", file, line)
    source = conflicts.without_repeated_lines(text[opening.end() : closing.start() + 1])
    return yamlio.load(source, file, line + 1), source, text[closing.end() :]


def body_of(text: str) -> str:
    """Return the body without reading the front matter, which may be broken."""
    opening = _OPENING.match(text)
    closing = _CLOSING.search(text, opening.end() - 1) if opening else None
    return text[closing.end() :] if closing else text


def split_page(text: str, file: str) -> tuple[yamlio.Fields, str]:
    """Return the fields and the body of a text that is to be published, in which no more front matter may stand."""
    fields, _, body = split_front_matter(text, file)
    refuse_strays(text, body, file)
    return fields, body


class _Line(NamedTuple):
    yaml: str
    comment: str = ""

    def __str__(self) -> str:
        return f"{self.yaml}{self.comment}\n"


def _blocks(source: str) -> dict[str, list[_Line]]:
    """Return the lines of each key, with the comments just above it. What comes before the first key is under ""."""
    columns = yamlio.comment_columns(source)
    lines = [
        _Line(line[: columns[number]], line[columns[number] :]) if number in columns else _Line(line)
        for number, line in enumerate(source.split("\n")[:-1])
    ]
    starts = {"": 0}
    for key, start in yamlio.load(source, "", 0).lines.items():
        while start > 0 and lines[start - 1].comment and not lines[start - 1].yaml:
            start -= 1
        starts[key] = start
    ends = [*list(starts.values())[1:], len(lines)]
    return {key: lines[start:end] for (key, start), end in zip(starts.items(), ends, strict=True)}


def comments_in(source: str) -> tuple[Comment, ...]:
    if "#" not in source:
        return ()
    found = (Comment(key, line.comment.rstrip()) for key, lines in _blocks(source).items() for line in lines)
    return tuple(dict.fromkeys(comment for comment in found if comment.text))


def edit(source: str, values: Mapping[str, object], order: Sequence[str], comments: Sequence[Comment]) -> str:
    """Set some keys, or REMOVE them, and have exactly these comments. All else stays as it was typed."""
    had = comments_in(source)
    if source.lstrip().startswith(("{", "? ")) or _INDENTED_AS_A_WHOLE.match(source):
        # In braces, or indented as a whole, it has no lines to which one more could be added.
        source, had, values = "", (), {**yamlio.load(source, "", typed=True), **values}
    unwanted = {comment.text for comment in had} - {comment.text for comment in comments}
    blocks = {key: _without_comments(lines, unwanted) for key, lines in _blocks(source).items()}
    keys = list(blocks)
    for key, value in values.items():
        if key not in blocks:
            keys.insert(_place_for(key, keys, order), key)
        blocks[key] = _with_value(blocks.get(key, []), key, value)
    present = {comment.text for comment in had}
    for key, text in reversed(comments):
        if text not in present:
            blocks[key if key in blocks else ""].insert(0, _Line("", text))
    return "".join(str(line) for key in keys for line in blocks[key])


def _without_comments(lines: Sequence[_Line], unwanted: Collection[str]) -> list[_Line]:
    kept = []
    for line in lines:
        if line.comment.rstrip() not in unwanted:
            kept.append(line)
        elif line.yaml.strip():
            kept.append(_Line(line.yaml.rstrip()))
    return kept


def _place_for(key: str, keys: list[str], order: Sequence[str]) -> int:
    """A key goes behind the last key that belongs before it. An owner's own key goes before the last in `order`."""
    if key not in order:
        return keys.index(order[-1]) if order[-1] in keys else len(keys)
    if key == order[-1]:
        return len(keys)
    return 1 + max(keys.index(earlier) for earlier in ("", *order[: order.index(key)]) if earlier in keys)


def _with_value(lines: Sequence[_Line], key: str, value: object) -> list[_Line]:
    """A comment on the key's own line stays there. The others move above the key."""
    key_line = next((line for line in lines if line.yaml.strip()), _Line(""))
    if not key_line.comment.startswith("# "):  # Behind a value without quotes, `#1` would look like a part of it.
        key_line = _Line("")
    if value is REMOVE:
        return [_Line("", line.comment) for line in lines if line.comment]
    above = [_Line("", line.comment) for line in lines if line.comment and line is not key_line]
    first, *rest = yamlio.field(key, value).removesuffix("\n").split("\n")
    on_key = _Line(f"{first} ", key_line.comment) if key_line.comment else _Line(first)
    return [*above, on_key, *map(_Line, rest)]


_USUAL_KEYS = ("draft", "private", "publish", "published")


def is_draft(fields: yamlio.Fields) -> bool:
    """Tell whether a page or an edition is a draft. A slip in its marks is an error."""
    if problems := list(slips_in(fields, fields)):
        raise ShelfError(*problems)
    return bool(drafts.marks_in(fields))


def slips_in(fields: yamlio.Fields, keys: Iterable[str]) -> Iterator[Problem]:
    for key in keys:
        value = fields[key]
        if drafts.is_unclear(key, value):
            cause = f"`{key}` is {excerpt(str(value))}, so this is not published"
            yield fields.problem(key, cause, "Write `true` or `false`.")
        elif not drafts.is_key(key):
            fitting = [usual for usual in _USUAL_KEYS if drafts.is_mark(usual, value)]
            if meant := fitting and nearest(key.lower(), fitting, 0.8):
                yield fields.problem(key, f"Unknown key {excerpt(key)}", f"Did you mean `{meant}`?")
