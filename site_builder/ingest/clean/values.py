"""Read texts, lists, numbers and links, from values of whatever shape a dump gave them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping

from site_builder import limits
from site_builder.biblio import links
from site_builder.biblio.placeholders import is_blank
from site_builder.biblio.repair import repair
from site_builder.ingest.formats._shared.columns import Joined
from site_builder.text.clean import clean

_KEYS_OF_TEXT = ("fullname", "display_name", "name", "text", "value", "term", "href", "url")
_PYTHON_LIST_START = re.compile(r"""\[(?:['"]|\]$)""")
_PYTHON_STRING = re.compile(r"""'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)["]""")  # 'a' or "a"
_NUMBER = re.compile(
    r"""( \d{1,3} (?:[, .’']\d{3}){1,2}  # 1,234
        | \d{1,9} )                      # 1234
        (?:[.,]0{1,2})?                  # .0""",
    re.VERBOSE,
)
_MISSING_SCHEME = re.compile(r"(?<![\w./])(?=www\.|arxiv\.org/|doi\.org/)")  # Just before "doi.org/10.1/a".

Mend = Callable[[str], str]  # This is one of the functions in biblio/repair.py.


class UnreadableError(ValueError):
    """One entry cannot be read. The rest of the file still is."""


def text_of(value: object, key: str, limit: int = limits.FIELD_CHARS) -> str:
    """Return a value as text. A list gives its first member or an abstract's paragraphs, and an object its name."""
    if isinstance(value, Joined):
        value = value.value
    if isinstance(value, list):
        parts = value if key == "abstract" else value[:1]
        value = " ".join(text_of(part, key, limit) for part in parts)
    elif isinstance(value, dict):
        named = next((value[name] for name in _KEYS_OF_TEXT if name in value), None)
        value = text_of(named, key, limit)
    text = "" if value is None else str(value)
    if len(text) > limit:
        raise UnreadableError(f"its {key} field is over the limit of {limit:,} characters")
    return text


def text_at(fields: Mapping[str, object], key: str, limit: int = limits.FIELD_CHARS) -> str:
    return text_of(fields[key], key, limit) if key in fields else ""


def texts_of(values: Iterable[object], key: str) -> list[str]:
    return [text_of(value, key) for value in values]


def labels_of(value: object, key: str, separators: str = ";|,", mend: Mend = repair) -> tuple[str, ...]:
    """Return the distinct members of a list.

    One that came as a single text is split at the first separator that it has.
    """
    if value is None:
        return ()
    return unique(map(mend, _members(value, key, separators)))


def _members(value: object, key: str, separators: str) -> Iterator[str]:
    items = value if isinstance(value, list) else [Joined(value)]
    if len(items) > limits.LIST_ITEMS:
        raise UnreadableError(f"its {key} are over the limit of {limits.LIST_ITEMS:,} items")
    for item in items:
        text = text_of(item, key)
        if not isinstance(item, Joined):
            yield text
        elif (listed := python_list(text)) is not None:
            yield from listed
        else:
            separator = next((mark for mark in separators if mark in text), "\n")
            yield from text.split(separator) if separators else [text]


def python_list(text: str) -> list[str] | None:
    """Read a list as pandas, or our own CSV export, writes it into one cell: `['a', 'b']`."""
    if not _PYTHON_LIST_START.match(text) or not text.endswith("]"):
        return None
    return [re.sub(r"\\([\"'\\])", r"\1", single or double) for single, double in _PYTHON_STRING.findall(text)]


def unique(texts: Iterable[str]) -> tuple[str, ...]:
    """Return the texts without blanks, and without repeats in whatever case."""
    kept: dict[str, str] = {}
    for text in texts:
        if not is_blank(text):
            kept.setdefault(text.casefold(), text)
    return tuple(kept.values())


def urls_of(values: Iterable[object]) -> tuple[str, ...]:
    found = []
    for text in texts_of(values, "links"):
        text = clean(text).replace("\\_", "_")
        if links.is_web_url(text):
            found.append(text)
        else:
            found += links.find_urls(_MISSING_SCHEME.sub("https://", text))
    return tuple(found)


def number_in(text: str) -> int | None:
    found = _NUMBER.fullmatch(clean(text)) if text else None
    return int(re.sub(r"\D", "", found[1])) if found else None


def plain_number(text: str) -> str:
    """pandas writes 12 as `12.0` in a column with gaps, and a Chinese keyboard as `１２`."""
    whole = text.removesuffix(".0")
    return unicodedata.normalize("NFKC", whole) if whole.isdecimal() else text
