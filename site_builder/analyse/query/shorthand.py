"""What people type loosely, spelt out so that each part of a query is one token.

static/search/shorthand.js does the same.
"""

import re
from collections.abc import Callable

FILTERS = ("topic", "author", "venue", "tag", "year", "added", "category", "has")
_START = r"(?<![^ (])-?"
_NAMED_IDENTIFIER = re.compile(r"\b(pmid|doi|arxiv)(?: ?[:-]\**)? (?=\d)", re.IGNORECASE)  # PMID: 123
_WITHOUT_COLON = rf"({_START}(?:year|added)) ?(?=[<>=≥≤])"  # year>2024
_BRACKETED = rf'{_START}(?P<filter>{"|".join(FILTERS)}): ?\((?P<values>(?:"[^"]*"|[^()"])+)(?P<end>\)|$)'
_OPERATOR_OUTSIDE_QUOTES = re.compile(r' (OR|AND|or) (?=(?:[^"]*"[^"]*")*[^"]*$)')
_FIRST_DATE = r"\b(?:year|added): ?\[?(?:[<>=≥≤]+ ?)?[\d*][\d-]*"  # year: >= 2020
_FURTHER_DATE = r"(?: ?(?:,|\.\.+|–|—|to) ?| - | or )(?:\d{4}(?!\.?\d)[\d-]*|\*)"  # , 2022 - 2024
_NAME_WORD = r'(?!(?:OR|AND|NOT|or|\|+)(?: |$)|-)[^ "():]+(?=[ )]|$)'
_NAME = rf"(?P<filter>{_START}(?i:author|venue|tag):)(?P<gap> ?)(?P<words>{_NAME_WORD}(?: {_NAME_WORD})+)"
_WITHIN_A_NAME = re.compile(r"of|the|on|in|for|and|&|et|v[ao]n|de[lnr]?|d[aiu]|dos|l[ae]|te[nr]|bin|al")
_YEAR = re.compile(r"(?:19|20)\d\d")


def spelt_out(query: str) -> str:
    text = _NAMED_IDENTIFIER.sub(r"\1:", re.sub("[“”„]", '"', " ".join(query.split())))
    text = _outside_quotes(text, f"(?i:{_WITHOUT_COLON})", lambda found: f"{found[1]}:")
    text = _outside_quotes(text, f"(?i:{_BRACKETED})", _filter_on_each_value)
    text = _outside_quotes(text, f"(?i:{_FIRST_DATE}(?:{_FURTHER_DATE})*)", _dates_without_spaces)
    return _outside_quotes(text, _NAME, _name_in_quotes)


def _outside_quotes(text: str, pattern: str, replacement: Callable[[re.Match[str]], str]) -> str:
    return re.sub(f'"[^"]*"|{pattern}', lambda found: found[0] if found[0][0] == '"' else replacement(found), text)


def _filter_on_each_value(found: re.Match[str]) -> str:
    """`venue:(a OR b)` is `(venue:"a" OR venue:"b")`."""
    pieces = _OPERATOR_OUTSIDE_QUOTES.split(found["values"])
    values = (value.replace('"', "").strip() for value in pieces[::2])
    pieces[::2] = [f'{found["filter"]}:"{value}"' for value in values]
    minus = "-" if found[0].startswith("-") else ""
    return f"{minus}({' '.join(pieces)}{found['end']}"


def _dates_without_spaces(found: re.Match[str]) -> str:
    return found[0].lower().replace(" or ", ",").replace(" ", "")


def _name_in_quotes(found: re.Match[str]) -> str:
    """A name that starts with a capital lasts as long as the capitals do. After a space, any other takes all words."""
    typed = found["words"].split(" ")
    if typed[0][0].isupper():
        length = _length_in_capitals(typed, may_have_year="venue" in found["filter"].lower())
    else:
        length = len(typed) if found["gap"] else 1
    if length == 1:
        return found[0]
    return " ".join([f'{found["filter"]}"{" ".join(typed[:length])}"', *typed[length:]])


def _length_in_capitals(typed: list[str], *, may_have_year: bool) -> int:
    length = 0
    for count, word in enumerate(typed, 1):
        if word[0].isupper() or word == "al." or (may_have_year and _YEAR.fullmatch(word)):
            length = count
        elif not _WITHIN_A_NAME.fullmatch(word):
            break
    return length
