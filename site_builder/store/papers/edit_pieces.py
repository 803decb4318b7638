"""An owner's edits as a set of pieces: paragraphs, values, items and comments.

A piece keeps its name when a merge moves it to another file, or turns a value into a comment. So it can be told whether
the owner still has a piece somewhere, or has deleted it.
"""

import json
import re
from collections.abc import Callable, Collection
from typing import Any

from site_builder.model.paper import Comment
from site_builder.store.papers.edits import Edits, without_empty

_WHO_HAD_IT = re.compile(r'# [^"]* had (?=")')


def paragraphs(text: str) -> list[str]:
    return text.split("\n\n") if text else []


def as_comment(key: str, value: object, former_holder: str) -> Comment:
    return Comment(key, f"# {former_holder} had {_of_value(key, value)}")


def pieces_of(edits: Edits) -> set[str]:
    found: set[str] = set()

    def note(piece: str) -> bool:
        found.add(piece)
        return True

    _filtered(edits, note)
    return found


def without(edits: Edits, pieces: Collection[str]) -> Edits:
    return _filtered(edits, lambda piece: piece not in pieces)


def deleted(before: Edits, now: Edits) -> set[str]:
    """Return the pieces that are gone. A paragraph to which the owner has only added is not."""
    old, new = pieces_of(before), pieces_of(now)
    written_since = "\n".join(new - old)
    return {piece for piece in old - new if piece not in written_since}


def of_paragraph(text: str) -> str:
    """Name a paragraph by its words alone, since an editor may wrap its lines anew."""
    return " ".join(text.split())


def _of_value(key: str, value: object) -> str:
    return json.dumps({key: value}, ensure_ascii=False).removeprefix("{").removesuffix("}")


def _of_item(name: str, item: Any) -> str:
    if name == "comments":
        return _WHO_HAD_IT.sub("", item.text.strip(), count=1)
    return _of_value("title", item) if name == "former_titles" else _of_value(name, [item])


def _filtered(edits: Edits, stays: Callable[[str], bool]) -> Edits:
    def text_that_stays(text: str) -> str:
        return "\n\n".join(part for part in paragraphs(text) if not part.strip() or stays(of_paragraph(part))).strip(
            "\n"
        )

    values: dict[str, Any] = {}
    for key, value in edits.values.items():
        if key == "abstract" and value:
            values |= {key: left} if (left := text_that_stays(value)) else {}
        elif stays(_of_value(key, value)):
            values[key] = value
    added = {name: tuple(one for one in items if stays(_of_item(name, one))) for name, items in edits.added.items()}
    removed = {name: tuple(one for one in marks if stays(f"-{name} {one}")) for name, marks in edits.removed.items()}
    return Edits(values, without_empty(added), without_empty(removed), text_that_stays(edits.notes))
