"""Clean what an entry has beyond the field table. It becomes own keys of the paper's file, which is public."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from site_builder import limits
from site_builder.biblio import credentials, dates
from site_builder.biblio.placeholders import is_blank
from site_builder.ingest.clean.dating import date_or_nothing
from site_builder.ingest.clean.values import Mend
from site_builder.model import drafts
from site_builder.model.dump import Entry
from site_builder.model.fields import OwnKeys, OwnValue
from site_builder.store.papers import paper_file
from site_builder.text.clean import clean

_PREFIX = "dump_"  # It goes before a name that has a meaning in a paper's file.
_ORDINARY_COLUMNS = ("status", "state", "access")  # Only a few of their values hold a paper back.
_SECRET_NAME = re.compile(
    r"""(?:^|_) (?: e_?mails? | mail | pass(?:word|wd|code|phrase)s? | pwd | secrets? | cookies? | credentials?
                  | (?:api|access|auth|private|session|refresh)_?(?:key|token)s? | phone | telephone ) (?:_|$)
      | ^token$ | email | 邮箱""",
    re.VERBOSE,
)
_ADDRESS = re.compile(
    r"""(?: (?:electronic[ ]address|e-?mail(?:[ ]address)?) :[ ]? )? <? (?:mailto:)?
        (?: \{[^{}@]{1,200}+\} | (?<![\w.+/-]) [\w.+-]{1,64}+ )
        @ [\w-]{1,63}+ (?:\.[\w-]{1,63}+)* \.[^\W\d_]{2,}\b >?""",
    re.VERBOSE | re.IGNORECASE,
)
_LOCAL_PATH = re.compile(r"\bfile:/|(?<![\w/.])(?:[A-Za-z]\\?:[\\/](?!/)|~/|/(?:home|Users|Volumes|mnt)/)")
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{1,6})?", re.ASCII)
_YEAR_LAST = re.compile(r"(?P<day>\d\d?/\d\d?/\d{4})(?P<time>,? \d\d?:\d\d.{0,10})?")
_FLAGS = {"true": True, "false": False}


def own_keys_of(fields: Mapping[str, Any], mend: Mend) -> OwnKeys:
    kept: dict[str, OwnValue] = {}
    for name, value in _given(fields).items():
        if len(kept) < limits.OWN_KEYS and (safe := _value(value, mend)) != "" and (key := key_for(name, safe)):
            kept.setdefault(key, safe)
    return tuple(kept.items())


def settle_dates(entries: Iterable[dict[str, Any]], order: str) -> None:
    """Write a day such as 03/04/2026 as ISO, if the order is given or the key's other values prove it.

    Once the entries are apart, nothing can tell.
    """
    by_key = defaultdict(list)
    for extra in filter(None, (fields.get("extra") for fields in entries)):
        for key, value in extra.items():
            if isinstance(value, str) and (found := _YEAR_LAST.fullmatch(value)):
                by_key[key].append((extra, found))
    for key, values in by_key.items():
        if settled := order or dates.day_order(found["day"] for _, found in values):
            for extra, found in values:
                if day := date_or_nothing(found["day"], settled):
                    extra[key] = day + (found["time"] or "").lstrip(",")


def names_left_out(fields: Mapping[str, Any], kept: OwnKeys) -> list[str]:
    """Return the names that had a value, but were private or over a limit."""
    given, keys = fields.get("extra") or {}, dict(kept)
    if len(given) == len(keys):
        return []
    return [name for name, value in given.items() if not is_blank(value) and key_for(name, value) not in keys]


def key_for(name: str, value: object = "") -> str:
    """Return the key for a dump's label: "Reading time" is `reading_time`. One that names a secret has none."""
    key = _slug(name)
    return _PREFIX + key if drafts.is_mark(key, value) else key


def _words(name: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", clean(name).lower()))[: limits.OWN_KEY_CHARS].rstrip("_")


@lru_cache(maxsize=4096)
def _slug(name: str) -> str:
    key = _words(name)
    if _SECRET_NAME.search(key) or without_addresses(name) != name:
        return ""
    has_meaning = key in (*paper_file.KEYS, "abstract") or (drafts.is_key(key) and key not in _ORDINARY_COLUMNS)
    return _PREFIX + key if has_meaning else key


def keys_in(entries: Iterable[Entry]) -> list[str]:
    return list(dict.fromkeys(key for entry in entries for key, _ in entry.facts.extra))


def as_example(name: str, text: str) -> str:
    """An example may end up in a public log."""
    return "" if _SECRET_NAME.search(_words(name)) else without_addresses(credentials.out_of_text(clean(text)))


def without_addresses(text: str) -> str:
    if "@" not in text:
        return text
    rest = _ADDRESS.sub("", text)
    return text if rest == text else " ".join(rest.replace("()", "").replace(". .", ".").split()).strip(" ,;")


def _given(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """A backup says which of its own keys came from dumps. The others are the owner's, and are restored as edits."""
    if not (backup := fields.get("backup")):
        return fields.get("extra") or {}
    extra, names = backup.get("extra"), backup.get("extra_from_dumps")
    if not isinstance(extra, dict) or not isinstance(names, list):
        return {}
    return {name: extra[name] for name in names if isinstance(name, str) and name in extra}


def _as_text(item: object) -> str:
    """Of objects, only people are read, as CSL has them for translators and the like."""
    if isinstance(item, dict):
        return " ".join(part for key in ("given", "family", "literal") if isinstance(part := item.get(key), str))
    return str(item) if isinstance(item, str | int | float) else ""


def _value(value: object, mend: Mend) -> OwnValue:
    """Return "" for what cannot be kept. A number or a flag is read as it would be if the owner typed it."""
    if isinstance(value, bool):
        return value
    items = value if isinstance(value, list) else [value]
    text = "; ".join(filter(None, dict.fromkeys(map(_as_text, items))))
    if len(text) > limits.OWN_VALUE_CHARS or _LOCAL_PATH.search(text):
        return ""
    text = without_addresses(credentials.out_of_text(mend(text)))
    if _NUMBER.fullmatch(text) and str(number := float(text) if "." in text else int(text)) == text:
        return number
    return "" if is_blank(text) else _FLAGS.get(text, text)
