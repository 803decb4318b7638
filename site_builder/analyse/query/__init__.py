"""Queries, written as in the site's search. Here one may decide what is dropped, so nothing in it is guessed."""

from collections.abc import Sequence
from functools import partial

from site_builder.analyse.query.filters import Test, filter_test
from site_builder.analyse.query.syntax import All, Either, Node, Not, Part, QueryError, parse
from site_builder.analyse.query.text import has_identifier, has_phrase, has_words, identifier_in
from site_builder.analyse.stems import STOP_WORDS
from site_builder.model.errors import excerpt, refusal
from site_builder.model.paper import Paper, Topic
from site_builder.model.query import Query
from site_builder.runtime.runner import Runner
from site_builder.text.words import words

_EITHER_IF_REPEATED = ("topic", "year")


def compiled(query: Query, topics: Sequence[Topic]) -> Test:
    """The test that a paper must pass. Every paper passes that of an empty query."""
    try:
        return _test(parse(query.text), topics)
    except QueryError as error:
        cause = f"{error.cause} in the query {excerpt(query.text)}"
        raise refusal(cause, error.remedy, query.file, query.line) from None


def select(papers: Sequence[Paper], test: Test, runner: Runner) -> list[Paper]:
    return [
        paper for paper, passes in zip(papers, runner.each("Selecting papers", test, papers), strict=True) if passes
    ]


def _test(node: Node, topics: Sequence[Topic], is_negated: bool = False) -> Test:
    match node:
        case Not(inner):
            return partial(_fails, _test(inner, topics, is_negated=True))
        case Either(alternatives):
            return partial(_passes_any, [_test(one, topics, is_negated) for one in alternatives])
        case All(parts):
            return partial(_passes_all, [_test(one, topics, is_negated) for one in _as_meant(parts)])
        case Part(filter, text, is_quoted):
            if filter:
                return filter_test(filter, text, topics)
            if identifier := identifier_in(text):
                return partial(has_identifier, identifier)
            return partial(has_phrase if is_quoted or is_negated else has_words, words(text))


def _as_meant(parts: Sequence[Node]) -> list[Node]:
    """As on the site, two topics or two years mean either, and "of" or "the" beside other words means nothing."""
    repeated: dict[str, list[Node]] = {name: [] for name in _EITHER_IF_REPEATED}
    filters, texts, small_words = list[Node](), list[Node](), list[Node]()
    for part in parts:
        if isinstance(part, Part) and part.filter:
            repeated.get(part.filter, filters).append(part)
        elif isinstance(part, Part) and not part.is_quoted and STOP_WORDS.issuperset(words(part.text)):
            small_words.append(part)
        else:
            texts.append(part)
    has_other_words = any(isinstance(part, Part) for part in texts)
    # Filters are quick, so they go first.
    return [
        *(Either(same) for same in repeated.values() if same),
        *filters,
        *texts,
        *([] if has_other_words else small_words),
    ]


def _fails(test: Test, paper: Paper) -> bool:
    return not test(paper)


def _passes_any(tests: Sequence[Test], paper: Paper) -> bool:
    return any(test(paper) for test in tests)


def _passes_all(tests: Sequence[Test], paper: Paper) -> bool:
    return all(test(paper) for test in tests)
