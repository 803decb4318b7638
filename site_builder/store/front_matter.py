"""Markdown files that start with YAML."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from site_builder.model.errors import refusal
from site_builder.model.paper import Comment
from site_builder.store import conflicts, yamlio

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_INDENTED_AS_A_WHOLE = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]")
REMOVE = object()


def split_front_matter(text: str, file: str) -> tuple[yamlio.Fields, str, str]:
    """The fields, their text, and the body. Without front matter the first two are empty."""
    conflicts.refuse_markers(text, file)
    opening = _OPENING.match(text)
    if not opening:
        return yamlio.Fields(file, 1), "", text
    line = opening[0].count("\n")
    closing = _CLOSING.search(text, opening.end() - 1)
    if not closing:
        raise refusal("The front matter never ends", "Close it with a line of `---`.", file, line)
    source = text[opening.end() : closing.start() + 1]
    return yamlio.load(source, file, line + 1), source, text[closing.end() :]


class _Line(NamedTuple):
    yaml: str
    comment: str = ""

    def __str__(self) -> str:
        return f"{self.yaml}{self.comment}\n"


def _blocks(source: str) -> dict[str, list[_Line]]:
    """The lines of each key, with the comments just above it. What comes before the first key is under ""."""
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
    """Behind the last key that belongs before it. An owner's own key goes before the last in `order`."""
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
