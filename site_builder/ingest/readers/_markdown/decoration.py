"""What lists put around a title: emoji, "[Survey]", "(ICLR 2021)", dates, quotes and punctuation."""

import re

from site_builder.ingest.readers._markdown.spans import EMOJI
from site_builder.ingest.readers._markdown.venues import MODERN_YEAR, VENUE_TAG
from site_builder.ingest.readers.base import any_of

_ON_EITHER_SIDE = any_of(
    r"\s",
    EMOJI,
    "[-–—:|,]",
    r"\[[^\[\]]{0,40}\]",  # [Survey]
    rf"\({VENUE_TAG}\)",  # (ICLR 2021)
)
_BEFORE = any_of(
    _ON_EITHER_SIDE,
    "[.•]",
    "Title: ",
    "【[^【】]{0,40}】",
    r"\[[^\[\]]{41,100}\](?= ?\w)",  # A long tag, if a title follows.
    rf"\({MODERN_YEAR}[\d./-]*\)",  # (2021.03)
    rf"{MODERN_YEAR}[./-]\d\d?(?:[./-]\d\d?)?",  # 2021-03-14
)
_AFTER = any_of(
    _ON_EITHER_SIDE,
    r"[;(\[]",
    r"\(@[^()]*\)",  # (@Example Lab)
    rf"\((?:{MODERN_YEAR})?\)",  # (2021), ()
    rf"\([A-Z][^()]{{0,60}}[ ,]{MODERN_YEAR}\)",  # (Shell Letters, 2021)
)
_ALL_BEFORE = re.compile(f"{_BEFORE}*+")
_LAST_AFTER = re.compile(rf"{_AFTER}\Z")
_LONGEST_AFTER = 80
_IN_QUOTES = re.compile(r"[\"“]([^\"“”]*)[\"”]\.?")


def start_of_words(text: str) -> int:
    """Where the decoration ends with which a text opens."""
    found = _ALL_BEFORE.match(text)
    return found.end() if found else 0


def bare_title(text: str) -> str:
    text = text[start_of_words(text) :]
    while found := _LAST_AFTER.search(text[-_LONGEST_AFTER:]):
        text = text.removesuffix(found[0])
    quoted = _IN_QUOTES.fullmatch(text)
    return (quoted[1] if quoted else text).rstrip(",")
