"""Markdown files that start with YAML."""

import re
from collections.abc import Mapping

from site_builder.model.errors import refusal
from site_builder.store import yamlio

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")


def split_front_matter(text: str, file: str) -> tuple[yamlio.Fields, str, str]:
    """The fields, their text, and the body. Without front matter the first two are empty."""
    opening = _OPENING.match(text)
    if not opening:
        return yamlio.Fields(file, 1), "", text
    line = opening[0].count("\n")
    closing = _CLOSING.search(text, opening.end() - 1)
    if not closing:
        raise refusal("The front matter never ends", "Close it with a line of `---`.", file, line)
    source = text[opening.end() : closing.start() + 1]
    return yamlio.load(source, file, line + 1), source, text[closing.end() :]


def blocks(source: str) -> dict[str, str]:
    """The text of each field as it was typed, up to the next field. What comes before the first is under ""."""
    if source.lstrip().startswith(("{", "? ")) or re.match(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]", source):
        source = _as_block_mapping(source)
    lines = source.split("\n")[:-1]
    starts = {"": 0, **yamlio.load(source, "", 0).lines}
    for key in list(starts)[2:]:  # A comment belongs to the field below it.
        while lines[starts[key] - 1].startswith("#"):
            starts[key] -= 1
    ends = [*list(starts.values())[1:], len(lines)]
    return {
        key: "".join(f"{line}\n" for line in lines[start:end])
        for (key, start), end in zip(starts.items(), ends, strict=True)
    }


def _as_block_mapping(source: str) -> str:
    """Front matter in braces, or indented as a whole, has no lines to which one more could be added."""
    return "".join(yamlio.field(key, value) for key, value in yamlio.load(source, "").items())


def edit(source: str, values: Mapping[str, object], order: tuple[str, ...]) -> str:
    """Set some fields, or remove those given as None. All else stays as typed, comments included."""
    parts = blocks(source)
    keys = list(parts)
    for key, value in values.items():
        comments = "".join(re.findall(r"(?m)^[ \t]*#.*\n", parts.get(key, "")))
        comments += "".join(re.findall(r"(?m)^[^#\"'\n]*[^#\s\"'] +(#.*\n)", parts.get(key, "")))
        parts[key] = comments + ("" if value is None else yamlio.field(key, value))
        if key not in keys:
            earlier = ("", *order[: order.index(key)])
            keys.insert(1 + max(keys.index(other) for other in earlier if other in keys), key)
    return "".join(parts[key] for key in keys)
