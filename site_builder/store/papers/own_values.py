"""The values of the owner's own fields are read as people type them and as spreadsheets write them.

A paper's file keeps them as they came, so declaring a field, or changing its type, rewrites nothing.
"""

import datetime as dt
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from site_builder import limits
from site_builder.biblio import dates, links
from site_builder.biblio.placeholders import is_blank
from site_builder.errors import Problem, ShelfError, excerpt
from site_builder.model.own_fields import NO, TIMES_MOVED, YES, Filled, OwnField, OwnType
from site_builder.model.paper import Paper
from site_builder.store import yamlio
from site_builder.text.clean import clean
from site_builder.text.slips import nearest

_FLAGS = {
    **dict.fromkeys("true yes y on 1 x ja wahr oui vrai si sí sim 是 ✓ ✔ ✅ ☑ [x]".split(), YES),
    **dict.fromkeys((*"false no n off 0 nein falsch non faux não 否 ✗ ✘ ❌ ☐".split(), "[ ]"), NO),
}
_EMOJI_STYLE = "\ufe0f"
_NOT_YET = re.compile(r"tb[acd]|\?+", re.IGNORECASE)
_STARS = re.compile("([★⭐]*)☆*")
_PLAIN_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:[.,]\d{1,20})?|[.,]\d{1,20})", re.ASCII)
# A lone dot is a decimal point, and a comma before three digits is none: 1.250 is small, and 1,250 is large.
_IN_THOUSANDS = re.compile(
    r"""(?P<whole> [-+]?[1-9]\d{0,2} (?!\.\d{3}$) (?P<mark>[,. '’]) \d{3} (?:(?P=mark)\d{3}){0,3} )
        (?: (?!(?P=mark)) [.,] (?P<fraction>\d{1,20}) )?""",
    re.VERBOSE | re.ASCII,
)
_TIME = re.compile(
    r"""(?P<hour>\d\d?) (?= :\d\d | [ ]?(?:[ap]\.?m|uhr) | \.\d\d[ ]?(?:[ap]\.?m|uhr) ) (?: [:.] (?P<minute>\d\d) )?
        (?: :\d\d (?:\.\d+)? )? [ ]? (?: (?P<half>[ap])\.?m\.? | uhr | h )?
        [ ]? (?P<offset> Z | UTC | [-+]\d\d:?\d\d )?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_TWO_TIMES = re.compile(r"(?P<start>\d\d?:\d\d)[^:]*-(?P<end>\d\d:\d\d)")
_BEFORE_TIME = re.compile(r"(?:T|,? (?:at |um )?)(?=\d\d?(?::\d\d|(?:\.\d\d)? ?(?i:[ap]\.?m\b|uhr)))")
_LIKE_A_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d\d|\d{4}-\d\d$|\w+\.? \w+\.?,? \d{4}")
_HOST_AND_PATH = re.compile(r"www\.|[\w-]+\.[\w.-]+/")  # A bare "slides.pdf" is a file.
_BETWEEN_ITEMS = re.compile(r"[;|\n；、]")
_LIKENESS_OF_A_SLIP = 0.8
_MOST_MOVES = 2**31 - 1  # A calendar has no larger number.
_REMEDIES = {
    OwnType.TEXT: "Put it in double quotes, or give the field `type: list` in site.yml.",
    OwnType.LIST: 'Write it like ["one", "two"].',
    OwnType.NUMBER: "Write it like 4 or 4.5.",
    OwnType.DATE: "Write it like 2026-03-12 or 2026-03-12 16:00.",
    OwnType.FLAG: "Write `yes` or `no`.",
    OwnType.LINK: "Write it like https://example.org/slides.",
}


def read(field: OwnField, written: object) -> tuple[str, ...]:
    """Return no value for a blank one, and raise a ShelfError, without a place, for a wrong one."""
    try:
        values = _values(field.type, written, field.date_order)
    except ValueError:
        shown = excerpt(json.dumps(written, ensure_ascii=False) if isinstance(written, list | dict) else str(written))
        noun = "clear date" if field.type is OwnType.DATE else field.type
        raise ShelfError(Problem(f"`{field.name}` is {shown}, which is no {noun}", _remedy(field, written))) from None
    if sum(map(len, values)) > limits.OWN_VALUE_CHARS:
        raise ShelfError(Problem(f"`{field.name}` is over {limits.OWN_VALUE_CHARS:,} characters", "Shorten it."))
    if field.schedule and values and len(values[0]) < len("YYYY-MM-DD"):
        cause = f"`{field.name}` is {excerpt(str(written))}, but a meeting needs a day"
        raise ShelfError(Problem(cause, _REMEDIES[field.type]))
    return values


def _remedy(field: OwnField, written: object) -> str:
    if field.type is OwnType.DATE and not field.date_order:
        with suppress(ValueError):
            _values(field.type, written, "dmy")
            return "Write it like 2026-03-12, or give the field `date_order: dmy` or `mdy` in site.yml."
    return _REMEDIES[field.type]


def written_on(paper: Paper, field: OwnField) -> object:
    """A paper that a dump has only just brought has its own keys among its facts."""
    return (paper.extra or dict(paper.facts.extra)).get(field.name)


def values_on(paper: Paper, field: OwnField) -> tuple[str, ...]:
    """Read a field of any paper, even of one that is not on file. A wrong value counts as none."""
    with suppress(ShelfError):
        return read(field, written_on(paper, field))
    return ()


def times_moved(paper: Paper) -> int:
    (count,) = values_on(paper, TIMES_MOVED) or ("0",)
    return min(max(0, int(float(count))), _MOST_MOVES)


def filled_in(extra: Mapping[str, Any], declared: Sequence[OwnField], place: yamlio.Fields) -> tuple[Filled, ...]:
    """Return the fields that a paper's own keys fill. `place` is its front matter, which knows their lines."""
    filled, errors = [], list[Problem]()
    for field in declared:
        try:
            if values := read(field, extra.get(field.name)):
                filled.append(Filled(field, values))
        except ShelfError as error:
            errors += (place.problem(field.name, problem.cause, problem.remedy) for problem in error.problems)
    if errors:
        raise ShelfError(*errors)
    return tuple(filled)


def field_meant_by(key: str, declared: Sequence[OwnField], present: Mapping[str, Any]) -> str:
    """Return the field that an undeclared key is a slip for, or "". Beside `rating`, `rating2` is another key."""
    lacking = [field.name for field in declared if field.name not in present]
    return nearest(key.lower(), lacking, _LIKENESS_OF_A_SLIP) if lacking else ""


def as_line(field: OwnField, values: Sequence[str]) -> str:
    """Return a text for a cell or a box, which is read as these very values."""
    lines = ("; ".join(values), "; ".join(values) + ";", json.dumps(values, ensure_ascii=False))
    return next(line for line in lines if field.type is not OwnType.LIST or _values(field.type, line) == tuple(values))


def as_stored(field: OwnField, values: Sequence[str]) -> object:
    """Return what a paper's file holds for these values."""
    match field.type:
        case OwnType.LIST:
            return list(values)
        case OwnType.FLAG:
            return values[0] == YES
        case OwnType.NUMBER if str(number := json.loads(values[0])) == values[0]:
            return number
    return values[0]


def guessed_type(written: Sequence[object]) -> OwnType:
    """Return the type that all values of a column fit."""
    texts = [text for value in written if not _is_blank(text := _as_text(value))]
    for type in _types_to_try(texts):
        with suppress(ValueError):
            for text in texts:
                _values(type, text)
            return type
    return OwnType.TEXT


def _types_to_try(texts: Sequence[str]) -> Iterator[OwnType]:
    """A reader takes more than would pass for its type: `1` may be a flag, and "Room 2026" a date."""
    if texts:
        yield from (OwnType.NUMBER, OwnType.FLAG)
    if texts and all(map(_LIKE_A_DATE.search, texts)):
        yield OwnType.DATE
    if any("://" in text or text.startswith("www.") for text in texts):
        yield OwnType.LINK
    items = [item for text in texts for item in text.split(";")]
    if len(items) > len(texts) and all(len(item) <= limits.NAME_CHARS and item[-1:] != "." for item in items):
        yield OwnType.LIST


def _values(type: OwnType, written: object, date_order: str = "") -> tuple[str, ...]:
    """Raise ValueError for what is not of this type."""
    if written is None:
        return ()
    if type is OwnType.LIST:
        items = written if isinstance(written, list) else _items(_as_text(written))
        return tuple(dict.fromkeys(filter(None, (clean(_as_text(item)) for item in items if item is not None))))
    if isinstance(written, list) and len(written) <= 1:  # Obsidian writes a list of one item for some properties.
        return _values(type, next(iter(written), None), date_order)
    text = clean(_as_text(written))
    if type is OwnType.TEXT:
        return (text,) if text else ()
    if not text or _is_blank(text):
        return ()
    text = text.replace(_EMOJI_STYLE, "")
    value = _moment(text, date_order) if type is OwnType.DATE else _READERS[type](text)
    return (value,) if value else ()


def _as_text(value: object) -> str:
    if isinstance(value, list | dict):
        raise ValueError(value)
    return (YES if value else NO) if isinstance(value, bool) else str(value)


def _is_blank(text: str) -> bool:
    return is_blank(text) or bool(_NOT_YET.fullmatch(text))


def _items(text: str) -> list[str]:
    """Commas part the items only where nothing else does, so "Example, Ada;" is one."""
    if text.startswith('["'):
        with suppress(ValueError, RecursionError):
            return list(json.loads(text))
    return (_BETWEEN_ITEMS.split(text) if _BETWEEN_ITEMS.search(text) else re.split("[,，]", text)) if text else []


def _number(text: str) -> str:
    if stars := _STARS.fullmatch(text.replace(" ", "")):
        return str(len(stars[1]))
    text = text.replace("−", "-")
    if found := _IN_THOUSANDS.fullmatch(text):
        text = f"{found['whole'].replace(found['mark'], '')}.{found['fraction'] or 0}"
    if not _PLAIN_NUMBER.fullmatch(text):
        raise ValueError(text)
    return f"{Decimal(text.replace(',', '.')).normalize() + 0:f}"


def _flag(text: str) -> str:
    if text.lower() not in _FLAGS:
        raise ValueError(text)
    return _FLAGS[text.lower()]


def _link(text: str) -> str:
    """Return the address, which may lack its scheme, or stand in a sentence or a Markdown link."""
    url = f"https://{text}" if _HOST_AND_PATH.match(text) else text
    if links.is_web_url(url):
        return url
    if len(found := links.find_urls(text)) != 1:
        raise ValueError(text)
    return found[0]


def _moment(text: str, date_order: str) -> str:
    """Return a date with its time. Midnight is left out, since spreadsheets write it for a day that has no time."""
    date, *rest = _BEFORE_TIME.split(text, maxsplit=1)
    day, time = dates.parse(date, date_order), time_of_day(rest[0]) if rest else ""
    if time and not dates.is_day(day):
        raise ValueError(text)
    return f"{day} {time}" if time and time not in ("00:00", "00:00+00:00") else day


def time_of_day(text: str) -> str:
    """Return "HH:MM" with any offset, for "16:00", "4 pm" or "16:00:00Z". Raise ValueError for anything else."""
    found = _TIME.fullmatch(text)
    if not found or _is_span(text):
        raise ValueError(text)
    hour = int(found["hour"])
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    offset = (found["offset"] or "").upper().replace("UTC", "Z")
    time = dt.time.fromisoformat(f"{hour:02}:{found['minute'] or '00'}{offset}").isoformat("minutes")
    return "".join(time.rsplit(":", 1)) if _is_span(time) else time  # It must read the same when it is read again.


def _is_span(text: str) -> bool:
    """In "16:00-17:00" the second time is the end, whereas in "16:00-05:00" it is an offset from UTC."""
    found = _TWO_TIMES.fullmatch(text)
    return bool(found and found["start"].zfill(len("HH:MM")) < found["end"])


_READERS: dict[OwnType, Callable[[str], str]] = {
    OwnType.NUMBER: _number,
    OwnType.FLAG: _flag,
    OwnType.LINK: _link,
}
