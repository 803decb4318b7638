"""A query is parsed into words, "phrases", -not, filter:value, and alternatives with OR.

static/search/query.js does the same. Neither knows any filter by name; the caller says which there are.
"""

import re
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from site_builder import limits
from site_builder.analyse.query.identifiers import identifiers_in
from site_builder.store import yamlio
from site_builder.text.words import words

_BEFORE_FILTER = r'(?P<opening>(?:-?\()*)(?P<minus>-(?=[\w"]))?'
_VALUE = r'(?:"(?P<quoted>[^"]*)"(?P<after>\)*)|(?P<bare>[^\s"]+)|(?P<lone_quote>"))'
_LIKE_A_FILTER = re.compile(r"(?!https?:|arxiv:|doi:|pmid:)([a-z_]+):(?!:)", re.IGNORECASE)
_OTHER_SITES_FILTERS = ("autor", "title", "journal", "abstract", "keyword", "date")
_NO_OPERATORS = ("or", "Or", "|", "||")
_PUNCTUATION = ".,;:!?"
_OR, _OPEN_NOT, _CLOSE = "OR", "-(", ")"

# These patterns find what people type loosely.
_START = r"(?<![^ (])-?"
_QUOTATION_MARK = re.compile("[“”„‟«»‹›「」『』＂]")
_DASH_AS_MINUS = r"(?<![^ (])[\u2010-\u2015\u2212\uff0d](?! |\d{4})"  # –word, but not year:2020 –2022
_NAMED_IDENTIFIER = re.compile(r"\b(pmid|doi|arxiv)(?: ?[:-]\**)? (?=\d)", re.IGNORECASE)  # PMID: 123
_BRACKETED = r' ?\((?P<values>(?:"[^"]*"|[^()"])+)(?P<end>\)|$)'  # (a OR b)
_OPERATOR_OUTSIDE_QUOTES = re.compile(r' (OR|AND|or) (?=(?:[^"]*"[^"]*")*[^"]*$)')
_FIRST_DATE = r" ?\[?(?:[<>=≥≤]+ ?)?[\d*][\d-]*"  # >= 2020
_FURTHER_DATE = r"(?: ?(?:,|\.\.+|–|—|to) ?| - | or )(?:\d{4}(?!\.?\d)[\d-]*|\*)"  # , 2022 - 2024
_NAME_WORD = r'(?!(?:OR|AND|NOT|or|\|+)(?: |$)|-)[^ "():]+(?=[ )]|$)'
_NAME = rf"(?P<gap> ?)(?P<words>{_NAME_WORD}(?: {_NAME_WORD})+)"
_WITHIN_A_NAME = re.compile(r"of|the|on|in|for|and|&|et|v[ao]n|de[lnr]?|d[aiu]|dos|l[ae]|te[nr]|bin|al")
_YEAR = re.compile(r"(?:19|20)\d\d")


class QueryError(ValueError):
    def __init__(self, cause: str, remedy: str) -> None:
        self.cause, self.remedy = cause, remedy


class Takes(StrEnum):
    """The kind of value that a filter takes decides how far a value without quotes reaches."""

    WORD = "word"
    NAME = "name"  # author: Ada Example
    NAME_AND_YEAR = "name and year"  # venue:Shore Workshop 2021
    SPAN = "span"  # year: 2020 - 2022


class Part(NamedTuple):
    filter: str
    text: str
    is_quoted: bool


class Not(NamedTuple):
    inner: "Node"


class All(NamedTuple):
    parts: Sequence["Node"]


class Either(NamedTuple):
    alternatives: Sequence["Node"]


Node = Part | Not | All | Either


def parse(query: str, filters: Mapping[str, Takes]) -> Node:
    """`a b OR c` is read as `(a b) OR c`."""
    if not query.strip():
        return All([])
    if len(query) > limits.QUERY_CHARS:
        raise QueryError(f"There are more than {limits.QUERY_CHARS:,} characters", "Shorten it.")
    tokens = deque(_tokens(_spelt_out(query, filters), filters))
    node = _alternatives(tokens, depth=0)
    if tokens:
        raise QueryError("A bracket is closed that was never opened", "Remove it.")
    return node


class _Piece(NamedTuple):
    """A piece is what stands between spaces, or in quotation marks."""

    opening: list[str]
    has_minus: bool
    part: Part
    closing: int
    is_before_quote: bool


def _tokens(query: str, filters: Collection[str]) -> Iterator[Node | str]:
    token = rf"{_BEFORE_FILTER}(?:(?P<filter>{_any_of(filters)}): *(?=\S))?{_VALUE}"
    pieces = list(map(_piece, re.finditer(token, query)))
    is_reference = any(not piece.part.filter and identifiers_in(piece.part.text) for piece in pieces)
    for piece in pieces:
        _check(piece, filters, is_reference=is_reference)
        yield from [*piece.opening, *_operator_or_part(piece), *[_CLOSE] * piece.closing]


def _piece(found: re.Match[str]) -> _Piece:
    if found["lone_quote"]:
        raise QueryError("A quotation mark is never closed", "Close it.")
    text, closing = (
        _without_closing_brackets(found["bare"]) if found["bare"] else (found["quoted"], len(found["after"]))
    )
    part = Part((found["filter"] or "").lower(), text, is_quoted=not found["bare"])
    opening = re.findall(r"-?\(", found["opening"])
    return _Piece(opening, bool(found["minus"]), part, closing, found.string.startswith('"', found.end()))


def _check(piece: _Piece, filters: Collection[str], *, is_reference: bool) -> None:
    """Refuse what was meant as an operator or a filter, and is none. In a pasted reference it is only prose."""
    filter, text, is_quoted = piece.part
    if filter or is_quoted:
        return
    if text in _NO_OPERATORS and not is_reference:
        raise QueryError(f"`{text}` is no operator", "Write OR, in capitals, or put it in quotes to look for it.")
    if text == "NOT" and not piece.has_minus:
        raise QueryError("NOT is no operator", "Write -word to leave papers out.")
    name = _name_meant_as_filter(piece, filters, is_reference=is_reference)
    if name in filters:
        raise QueryError(f"Nothing follows {text}", "Give it a value.")
    if name:
        remedy = f"{yamlio.suggestion(name, list(filters))} To look for it, quote it."
        raise QueryError(f"Unknown filter `{name}:`", remedy)


def _name_meant_as_filter(piece: _Piece, filters: Collection[str], *, is_reference: bool) -> str:
    """Return the name in `writer:ada`, `writer: ada` or `Authors: Ada`, but not of the title "Weave: Quick Models"."""
    found = _LIKE_A_FILTER.match(piece.part.text)
    if not found or identifiers_in(piece.part.text):
        return ""
    has_value = found[0] != piece.part.text or piece.is_before_quote
    is_near_miss = re.fullmatch(f"{_any_of([*filters, *_OTHER_SITES_FILTERS])}[sS]?", found[1])
    is_no_title = found[1].islower() or is_near_miss
    return found[1].lower() if has_value or (is_no_title and not is_reference) else ""


def _operator_or_part(piece: _Piece) -> list[Node | str]:
    filter, text, is_quoted = piece.part
    if text in (_OR, "AND") and not (filter or is_quoted or piece.has_minus):
        return [_OR] if text == _OR else []
    if not (filter or words(text)):
        return []
    return [Not(piece.part) if piece.has_minus else piece.part]


def _without_closing_brackets(text: str) -> tuple[str, int]:
    """Take off the closing brackets, and count them. That of `O(n)` stays."""
    bare = text.rstrip(_PUNCTUATION)
    closing = min(len(bare) - len(bare.rstrip(")")), text.count(")") - text.count("("))
    return (bare[:-closing], closing) if closing > 0 else (text, 0)


def _alternatives(tokens: deque[Node | str], depth: int) -> Node:
    if depth > limits.NESTING:
        raise QueryError(f"Brackets nest deeper than {limits.NESTING} levels", "Remove some.")
    alternatives = [_parts(tokens, depth)]
    while tokens and tokens[0] == _OR:
        tokens.popleft()
        alternatives.append(_parts(tokens, depth))
    return Either(alternatives) if len(alternatives) > 1 else alternatives[0]


def _parts(tokens: deque[Node | str], depth: int) -> Node:
    parts: list[Node] = []
    while tokens and tokens[0] not in (_OR, _CLOSE):
        token = tokens.popleft()
        if isinstance(token, str):
            inner = _alternatives(tokens, depth + 1)
            if not tokens:
                raise QueryError("A bracket is never closed", "Close it.")
            tokens.popleft()
            token = Not(inner) if token == _OPEN_NOT else inner
        parts += token.parts if isinstance(token, All) else [token]  # Brackets without OR change nothing.
    if not parts:
        raise QueryError("There is nothing to look for", "Put words or a filter there, and on both sides of OR.")
    return All(parts)


def _any_of(names: Collection[str]) -> str:
    """Return a pattern for any of the names. Only ASCII's capitals count, so that `lower` gives the name back."""
    return f"(?ai:{'|'.join(map(re.escape, names))})"


def _spelt_out(query: str, filters: Mapping[str, Takes]) -> str:
    """Rewrite what people type loosely, so that each part of the query is one token."""
    of_spans = _any_of([name for name, takes in filters.items() if takes == Takes.SPAN])
    of_names = _any_of([name for name, takes in filters.items() if takes in (Takes.NAME, Takes.NAME_AND_YEAR)])
    text = _NAMED_IDENTIFIER.sub(r"\1:", _QUOTATION_MARK.sub('"', " ".join(query.split())))
    text = _outside_quotes(text, _DASH_AS_MINUS, lambda _: "-")
    text = _outside_quotes(text, f"({_START}{of_spans}) ?(?=[<>=≥≤])", lambda found: f"{found[1]}:")  # year>2024
    text = _outside_quotes(text, f"{_START}(?P<filter>{_any_of(filters)}):{_BRACKETED}", _filter_on_each_value)
    text = _outside_quotes(text, rf"\b{of_spans}:(?i:{_FIRST_DATE}(?:{_FURTHER_DATE})*)", _dates_without_spaces)
    name = f"(?P<start>{_START}(?P<filter>{of_names}):){_NAME}"
    return _outside_quotes(text, name, lambda found: _name_in_quotes(found, filters[found["filter"].lower()]))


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


def _name_in_quotes(found: re.Match[str], takes: Takes) -> str:
    """A name that starts with a capital lasts as long as the capitals do. After a space, any other takes all words."""
    typed = found["words"].split(" ")
    if typed[0][0].isupper():
        length = _length_in_capitals(typed, may_have_year=takes == Takes.NAME_AND_YEAR)
    else:
        length = len(typed) if found["gap"] else 1
    if length == 1:
        return found[0]
    return " ".join([f'{found["start"]}"{" ".join(typed[:length])}"', *typed[length:]])


def _length_in_capitals(typed: list[str], *, may_have_year: bool) -> int:
    length = 0
    for count, word in enumerate(typed, 1):
        if word[0].isupper() or word == "al." or (may_have_year and _YEAR.fullmatch(word)):
            length = count
        elif not _WITHIN_A_NAME.fullmatch(word):
            break
    return length
