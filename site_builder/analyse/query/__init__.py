"""Queries, written as in the site's search. Here one may decide what is dropped, so nothing in it is guessed.

static/search/matching.js must find the same papers; tests/test_exact_search.py tries both on one table.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from site_builder.analyse.query.filters import Known, Test, filter_test
from site_builder.analyse.query.identifiers import identifiers_in
from site_builder.analyse.query.syntax import All, Either, Node, Not, Part, QueryError, parse
from site_builder.analyse.query.text import has_identifier, has_phrase, has_word, plain_words
from site_builder.analyse.stems import STOP_WORDS
from site_builder.model.errors import excerpt, refusal
from site_builder.model.paper import Paper, Topic
from site_builder.model.query import Query
from site_builder.runtime.runner import Runner
from site_builder.store.names_file import NameRule

_EITHER_IF_REPEATED = ("topic", "year")
_COMPARISONS = ("<", ">", "≤", "≥", "=<", "=>")  # `year:>2020 year:<2023` means both.


def compiled(query: Query, topics: Sequence[Topic], name_rules: Sequence[NameRule] = ()) -> Test:
    """The test that a paper must pass. Every paper passes that of an empty query."""
    try:
        return _test(parse(query.text), Known(topics, name_rules))
    except QueryError as error:
        cause = f"{error.cause} in the query {excerpt(query.text)}"
        raise refusal(cause, error.remedy, query.file, query.line) from None


def select(papers: Sequence[Paper], test: Test, runner: Runner) -> list[Paper]:
    return [
        paper for paper, passes in zip(papers, runner.each("Selecting papers", test, papers), strict=True) if passes
    ]


def _test(node: Node, known: Known) -> Test:
    match node:
        case Not(inner):
            return partial(_fails, _test(_as_written(inner), known))
        case Either(alternatives):
            return partial(_passes_any, [_test(one, known) for one in alternatives])
        case All(parts):
            return partial(_passes_all, _tests_of_all(parts, known))
        case Part(filter, text, _):
            if filter:
                return filter_test(filter, text, known)
            if identifiers := identifiers_in(text):
                return partial(has_identifier, identifiers)
            return partial(has_phrase, text)


def _as_written(node: Node) -> Node:
    """After a minus, each word is taken as if it stood in quotes."""
    match node:
        case Either(alternatives):
            return Either(list(map(_as_written, alternatives)))
        case All(parts):
            return All(list(map(_as_written, parts)))
        case Part():
            return node._replace(is_quoted=True)
    return node


def _tests_of_all(parts: Sequence[Node], known: Known) -> list[Test]:
    """Two topics, years or identifiers mean either, and words beside an identifier are the rest of a reference."""
    repeated: dict[str, list[Node]] = {name: [] for name in (*_EITHER_IF_REPEATED, "identifier")}
    filters, others, phrases, plain = list[Node](), list[Node](), list[Node](), list[Part]()
    for part in parts:
        if not isinstance(part, Part):
            others.append(part)
        elif part.filter:
            is_either = part.filter in _EITHER_IF_REPEATED and not part.text.startswith(_COMPARISONS)
            (repeated[part.filter] if is_either else filters).append(part)
        elif identifiers_in(part.text):
            repeated["identifier"].append(part)
        elif part.is_quoted:
            phrases.append(part)
        else:
            plain.append(part)
    # Filters are quick, so they go first.
    tests = [_test(one, known) for one in (*(Either(same) for same in repeated.values() if same), *filters, *others)]
    if repeated["identifier"]:
        return tests
    return [*tests, *(_test(one, known) for one in phrases), *_word_tests(plain, has_phrase_too=bool(phrases))]


@dataclass
class _Word:
    text: str
    part: Part
    is_needed: bool
    joined: list[str]  # The longer words that it makes with its neighbours.


def _word_tests(parts: Sequence[Part], *, has_phrase_too: bool) -> list[Test]:
    """Beside other words, "of" or "the" means nothing. Neighbours may be one word in a paper: `data set`."""
    typed = [_Word(text, part, text not in STOP_WORDS, []) for part in parts for text in plain_words(part.text)]
    if not has_phrase_too and not any(word.is_needed for word in typed):
        for word in typed:
            word.is_needed = True
    for run in _joinable_runs(typed, parts):
        joined = "".join(word.text for word in run)
        if joined not in STOP_WORDS:
            for word in run:
                word.joined.append(joined)
    return [partial(has_word, [word.text, *word.joined]) for word in typed if word.is_needed]


def _joinable_runs(typed: Sequence[_Word], parts: Sequence[Part]) -> list[list[_Word]]:
    pairs = [[a, b] for a, b in pairwise(typed) if a.part is b.part or (a.is_needed and b.is_needed)]
    return pairs + [[word for word in typed if word.part is part] for part in parts]


def _fails(test: Test, paper: Paper) -> bool:
    return not test(paper)


def _passes_any(tests: Sequence[Test], paper: Paper) -> bool:
    return any(test(paper) for test in tests)


def _passes_all(tests: Sequence[Test], paper: Paper) -> bool:
    return all(test(paper) for test in tests)
