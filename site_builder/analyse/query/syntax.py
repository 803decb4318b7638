"""The parts of a query: words, "phrases", -not, filter:value, and alternatives with OR."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.analyse.query.identifiers import identifiers_in
from site_builder.analyse.query.shorthand import FILTERS, spelt_out
from site_builder.model import limits
from site_builder.store import yamlio
from site_builder.text.words import words

_TOKEN = re.compile(
    rf"""
    (?P<opening>(?:-?\()*)  (?P<minus>-(?=[\w"]))?
    (?: (?P<filter>{"|".join(FILTERS)}) :\ * (?=\S) )?
    (?: "(?P<quoted>[^"]*)"(?P<after>\)*) | (?P<bare>[^\s"]+) | (?P<lone_quote>") )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIKE_A_FILTER = re.compile(r"(?!https?:|arxiv:|doi:|pmid:)([a-z_]+):(?!:)", re.IGNORECASE)
_NEAR_MISS = re.compile(rf"(?:{'|'.join(FILTERS)}|autor|title|journal|abstract|keyword|date)s?", re.IGNORECASE)
_NO_OPERATORS = ("or", "Or", "|", "||")
_PUNCTUATION = ".,;:!?"
_OR, _OPEN_NOT, _CLOSE = "OR", "-(", ")"


class QueryError(ValueError):
    def __init__(self, cause: str, remedy: str) -> None:
        self.cause, self.remedy = cause, remedy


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


def parse(query: str) -> Node:
    """`a b OR c` is `(a b) OR c`."""
    if not query.strip():
        return All([])
    if len(query) > limits.QUERY_CHARS:
        raise QueryError(f"There are more than {limits.QUERY_CHARS:,} characters", "Shorten it.")
    tokens = deque(_tokens(spelt_out(query)))
    node = _alternatives(tokens, depth=0)
    if tokens:
        raise QueryError("A bracket is closed that was never opened", "Remove it.")
    return node


class _Piece(NamedTuple):
    """What stands between spaces, or in quotation marks."""

    opening: list[str]
    has_minus: bool
    part: Part
    closing: int
    is_before_quote: bool


def _tokens(query: str) -> Iterator[Node | str]:
    pieces = list(map(_piece, _TOKEN.finditer(query)))
    is_reference = any(not piece.part.filter and identifiers_in(piece.part.text) for piece in pieces)
    for piece in pieces:
        _check(piece, is_reference=is_reference)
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


def _check(piece: _Piece, *, is_reference: bool) -> None:
    """Refuses what was meant as an operator or a filter, and is none. In a pasted reference it is only prose."""
    filter, text, is_quoted = piece.part
    if filter or is_quoted:
        return
    if text in _NO_OPERATORS and not is_reference:
        raise QueryError(f"`{text}` is no operator", "Write OR, in capitals, or put it in quotes to look for it.")
    if text == "NOT" and not piece.has_minus:
        raise QueryError("NOT is no operator", "Write -word to leave papers out.")
    name = _name_meant_as_filter(piece, is_reference=is_reference)
    if name in FILTERS:
        raise QueryError(f"Nothing follows {text}", "Give it a value.")
    if name:
        raise QueryError(f"Unknown filter `{name}:`", f"{yamlio.suggestion(name, FILTERS)} To look for it, quote it.")


def _name_meant_as_filter(piece: _Piece, *, is_reference: bool) -> str:
    """That of `writer:ada`, `writer: ada` or `Authors: Ada`, but not of the title "Weave: Quick Models"."""
    found = _LIKE_A_FILTER.match(piece.part.text)
    if not found or identifiers_in(piece.part.text):
        return ""
    has_value = found[0] != piece.part.text or piece.is_before_quote
    is_no_title = found[1].islower() or _NEAR_MISS.fullmatch(found[1])
    return found[1].lower() if has_value or (is_no_title and not is_reference) else ""


def _operator_or_part(piece: _Piece) -> list[Node | str]:
    filter, text, is_quoted = piece.part
    if text in (_OR, "AND") and not (filter or is_quoted or piece.has_minus):
        return [_OR] if text == _OR else []
    if not (filter or words(text)):
        return []
    return [Not(piece.part) if piece.has_minus else piece.part]


def _without_closing_brackets(text: str) -> tuple[str, int]:
    """Also says how many there were. That of `O(n)` stays."""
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
