"""A query is written as in the site's search. Here it may decide what is dropped, so nothing in it is guessed.

static/search/matching.js must find the same papers; one table tests both.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from site_builder.analyse.digest import Digest
from site_builder.analyse.query.filters import Known, Test, filters_with
from site_builder.analyse.query.identifiers import identifiers_in
from site_builder.analyse.query.syntax import All, Either, Node, Not, Part, QueryError, parse
from site_builder.analyse.query.text import has_identifier, has_phrase, has_word, plain_words
from site_builder.analyse.terms.stems import STOP_WORDS
from site_builder.biblio.name_matching import Fit
from site_builder.biblio.pasted_identifiers import slug_in
from site_builder.errors import excerpt, refusal
from site_builder.model.own_fields import OwnField
from site_builder.model.paper import Paper, Topic
from site_builder.model.query import Query
from site_builder.runtime.runner import Runner
from site_builder.store.settings.names_file import NameRule
from site_builder.text.words import words

_COMPARISONS = ("<", ">", "≤", "≥", "=<", "=>")  # `year:>2020 year:<2023` means both.


def compiled(
    query: Query, topics: Sequence[Topic], name_rules: Sequence[NameRule] = (), fields: Sequence[OwnField] = ()
) -> Test:
    """Return the test that a paper must pass. Every paper passes that of an empty query."""
    try:
        return _Compiled(query.text, Known(topics, name_rules, fields))
    except QueryError as error:
        cause = f"{error.cause} in the query {excerpt(query.text)}"
        raise refusal(cause, error.remedy, query.file, query.line) from None


def compiled_for(digest: Digest, query: Query) -> Test:
    return compiled(query, digest.topics, digest.name_rules, digest.settings.fields)


def exact_names_first(digest: Digest, query: Query, papers: Sequence[Paper]) -> list[Paper]:
    """Of the papers that match, put those last that have an author's name only by initials or in a like form."""
    if "author" not in query.text.lower():
        return list(papers)
    is_exact = _Compiled(query.text, Known(digest.topics, digest.name_rules, digest.settings.fields, Fit.EXACT))
    return sorted(papers, key=is_exact, reverse=True)


def select(papers: Sequence[Paper], test: Test, runner: Runner) -> list[Paper]:
    return [
        paper for paper, passes in zip(papers, runner.each("Selecting papers", test, papers), strict=True) if passes
    ]


class _Compiled:
    """A query reaches a worker process as its text, so a filter's test need not be fit for pickling."""

    def __init__(self, text: str, known: Known) -> None:
        self._text, self._known = text, known
        takes = {name: row.takes for name, row in filters_with(known.fields).items()}
        self._test = _test(parse(text, takes), known)

    def __call__(self, paper: Paper) -> bool:
        return self._test(paper)

    def __reduce__(self) -> tuple[type["_Compiled"], tuple[str, Known]]:
        return _Compiled, (self._text, self._known)


def _test(node: Node, known: Known) -> Test:
    match node:
        case Not(inner):
            unwanted = _test(_as_written(inner), known)
            return lambda paper: not unwanted(paper)
        case Either(alternatives):
            tests = [_test(one, known) for one in alternatives]
            return lambda paper: any(test(paper) for test in tests)
        case All(parts):
            tests = _tests_of_all(parts, known)
            return lambda paper: all(test(paper) for test in tests)
        case Part():
            return _test_of_part(node, known)


def _test_of_part(part: Part, known: Known) -> Test:
    if part.filter:
        if not words(part.text):
            raise QueryError(f"Nothing follows {part.filter}:", "Give it a value.")
        return filters_with(known.fields)[part.filter].test(part.text, known)
    if identifiers := identifiers_in(part.text):
        return partial(has_identifier, identifiers, slug_in(part.text))
    return partial(has_phrase, part.text)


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
    repeated: defaultdict[str, list[Node]] = defaultdict(list)
    filters, identifiers, others, phrases = list[Node](), list[Node](), list[Node](), list[Node]()
    plain = list[Part]()
    for part in parts:
        if not isinstance(part, Part):
            others.append(part)
        elif part.filter:
            row = filters_with(known.fields)[part.filter]
            is_either = row.is_either_if_repeated and not part.text.startswith(_COMPARISONS)
            (repeated[part.filter] if is_either else filters).append(part)
        elif identifiers_in(part.text):
            identifiers.append(part)
        elif part.is_quoted:
            phrases.append(part)
        else:
            plain.append(part)
    # Filters are quick, so they go first.
    tests = [_test(one, known) for one in (*map(Either, repeated.values()), *filters, *others)]
    if identifiers:
        return [_test(Either(identifiers), known), *tests]
    return [*tests, *(_test(one, known) for one in phrases), *_word_tests(plain, has_phrase_too=bool(phrases))]


@dataclass
class _Word:
    text: str
    part: Part
    is_needed: bool
    joined: list[str]  # It makes these longer words with its neighbours.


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
