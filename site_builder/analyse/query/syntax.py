"""The parts of a query: words, "phrases", -not, filter:value, and alternatives with OR."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.model import limits
from site_builder.text.words import words

_TOKEN = re.compile(
    r"""
    (?P<before>(?:-?\()*)  (?P<minus>-(?=[\w"]))?
    (?: (?P<filter>(?!https?:|arxiv:|doi:|pmid:)[a-z_]+) : (?P<gap>\ *) (?=[^\s]) )?    # author:
    (?: "(?P<quoted>[^"]*)"(?P<after>\)*) | (?P<bare>[^\s"]+) | (?P<lone_quote>") )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NAMED_IDENTIFIER = re.compile(r"\b(pmid|doi|arxiv):? (?=\d)", re.IGNORECASE)  # PMID: 123
_SPACED_DATES = re.compile(
    r"""\b(?:year|added):[ ]? (?:[<>=≥≤]+[ ]?)? \d[\d-]*                # year: >= 2020
        (?: (?:[ ]?(?:,|\.\.+|–|—|to)[ ]? | [ ]-[ ]) \d{4}[\d-]* )*     # , 2022 - 2024""",
    re.VERBOSE | re.IGNORECASE,
)
_PUNCTUATION = ".,;:!?"
FILTERS = ("topic", "author", "venue", "tag", "year", "added", "category", "has")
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
    text = _NAMED_IDENTIFIER.sub(r"\1:", re.sub("[“”„]", '"', " ".join(query.split())))
    tokens = deque(_tokens(_SPACED_DATES.sub(lambda found: found[0].replace(" ", ""), text)))
    node = _alternatives(tokens, depth=0)
    if tokens:
        raise QueryError("A bracket is closed that was never opened", "Remove it.")
    return node


def _tokens(query: str) -> Iterator[Node | str]:
    position = 0
    while found := _TOKEN.search(query, position):
        position = found.end()
        if found["lone_quote"]:
            raise QueryError("A quotation mark is never closed", "Close it.")
        yield from re.findall(r"-?\(", found["before"])
        filter, text = (found["filter"] or "").lower(), found["quoted"] or found["bare"] or ""
        if filter not in FILTERS and found["gap"]:  # No filter, but a title: "Weave: Quick Models".
            filter, text, position = "", filter, found.start("gap")
        closing = len(found["after"] or "") if position == found.end() else 0
        if found["bare"]:
            text, closing = _without_closing_brackets(text)
        is_quoted = found["quoted"] is not None and position == found.end()
        if text in ("or", "Or", "|", "||") and not (filter or is_quoted):
            raise QueryError(f"`{text}` is no operator", "Write OR, in capitals, or put it in quotes to look for it.")
        if text in (_OR, "AND", "NOT") and not (filter or is_quoted or found["minus"]):
            if text == "NOT":
                raise QueryError("NOT is no operator", "Write -word to leave papers out.")
            yield from [_OR] if text == _OR else []
        elif text.removesuffix(":").lower() in FILTERS and text.endswith(":") and not filter:
            raise QueryError(f"Nothing follows {text}", "Give it a value.")
        elif filter or words(text):
            part = Part(filter, text, is_quoted)
            yield Not(part) if found["minus"] else part
        yield from [_CLOSE] * closing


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
