"""One rule says what means "not for publishing" in the front matter of a paper, a page, an edition or a dump."""

import re
from collections.abc import Mapping
from typing import Any

_YES = ("true", "yes", "y", "on", "1")
_NO = ("false", "no", "n", "off", "0", "never")
_STATES = ("draft", "private", "hidden", "unlisted", "unpublished", "confidential", "secret", "internal")
_ORDERS = ("hide", "nopublish", "donotpublish", "dontpublish", "notforpublishing", "notforpublication")
_OPPOSITES = ("publish", "published", "public", "share", "visible")

# These values hold a file back, each under its key.
_MARKS = {
    **dict.fromkeys((*_STATES, *_ORDERS), (*_YES, *_STATES)),
    **dict.fromkeys((*_OPPOSITES, "visibility"), (*_NO, *_STATES, *_ORDERS)),
    **dict.fromkeys(("status", "publishstatus", "state", "access", "privacy"), (*_STATES, *_ORDERS)),
}
_PREFIXES = ("is", "dg")  # `isDraft`, and `dg-publish` of Obsidian's Digital Garden.
_NOT_A_LETTER = re.compile(r"[\W_]+")
_SHORT_ANSWER = re.compile(rf"[^\W\d_]+|(?:{'|'.join(_YES[:2])})\b.*", re.DOTALL)  # "maybe", "yes, until May"


def marks_in(front_matter: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keys that hold its file back, with their values. One is enough, whatever the others say."""
    return {key: value for key, value in front_matter.items() if is_mark(key, value) or is_unclear(key, value)}


def is_mark(key: str, value: object) -> bool:
    values = _MARKS.get(_bare(key))
    return values is not None and _NOT_A_LETTER.sub("", _answer(value)) in values


def is_unclear(key: str, value: object) -> bool:
    """Whether it is like `draft: maybe`.

    A sentence, a number or an address under such a key is the owner's own data.
    """
    if _bare(key) not in ("draft", "private") or is_mark(key, value):
        return False
    return _answer(value) not in (*_NO, "none", "null") and bool(_SHORT_ANSWER.fullmatch(_answer(value)))


def is_unmistakable(key: str) -> bool:
    """Whether it speaks of publishing wherever it stands, unlike `Status` or `Published`."""
    return _bare(key) in ("draft", "private", "publish")


def is_key(key: str) -> bool:
    """Whether some value would make it a mark."""
    return _bare(key) in _MARKS


def _bare(key: str) -> str:
    bare = _NOT_A_LETTER.sub("", key.lower())
    return bare[2:] if bare.startswith(_PREFIXES) else bare


def _answer(value: object) -> str:
    """Obsidian writes a list of one item for a property that it takes for a list."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return "" if isinstance(value, (list, dict)) else str(value).strip().lower()
