"""The filters of a query, such as `topic:` and `added:`."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from site_builder.analyse.labels import HAS, has
from site_builder.analyse.query.names import NameTest
from site_builder.analyse.query.spans import Span, spans_in
from site_builder.analyse.query.syntax import QueryError
from site_builder.model.errors import excerpt
from site_builder.model.paper import UNSORTED, Paper, Topic
from site_builder.store import yamlio
from site_builder.store.names_file import AUTHORS, TAGS, VENUES, NameRule
from site_builder.text.words import words

Test = Callable[[Paper], bool]


class Known(NamedTuple):
    """What the site's owner has given names to."""

    topics: Sequence[Topic]
    name_rules: Sequence[NameRule]


def filter_test(name: str, value: str, known: Known) -> Test:
    if not words(value):
        raise QueryError(f"Nothing follows {name}:", "Give it a value.")
    match name:
        case "topic":
            return partial(_is_in_topic, topic_named(value, known.topics))
        case "author":
            return NameTest(AUTHORS, value, known.name_rules).has_author
        case "venue":
            return NameTest(VENUES, value, known.name_rules).has_venue
        case "tag":
            return NameTest(TAGS, value, known.name_rules).has_whole_name
        case "year":
            return partial(_was_published_in, spans_in(value, of_years=True))
        case "added":
            return partial(_was_added_in, spans_in(value, of_years=False))
        case "category":
            return partial(_is_in_category, value.lower().split(","))
    if value.lower() not in HAS:
        raise QueryError(f"Unknown filter `has:{value[:40]}`", yamlio.suggestion(value.lower(), HAS))
    return partial(has, value.lower())


def topic_named(name: str, topics: Sequence[Topic]) -> str:
    """Its slug. It may be given by that or by its name."""
    slugs = [*(topic.slug for topic in topics), UNSORTED]
    by_words = {"".join(words(topic.name)): topic.slug for topic in topics} | {
        "".join(words(one)): one for one in slugs
    }
    if found := (name if name in slugs else by_words.get("".join(words(name)))):
        return found
    raise QueryError(f"Unknown topic {excerpt(name)}", yamlio.suggestion(name, slugs))


def _is_in_topic(slug: str, paper: Paper) -> bool:
    return slug in (paper.topic_slugs or [UNSORTED])


def _was_published_in(spans: Sequence[Span], paper: Paper) -> bool:
    return any(span.holds(paper.facts.date) for span in spans)


def _was_added_in(spans: Sequence[Span], paper: Paper) -> bool:
    return any(span.holds(paper.day_added) for span in spans)


def _is_in_category(patterns: Sequence[str], paper: Paper) -> bool:
    """`cs` is all of `cs.*`."""
    return any(
        fnmatchcase(category.lower(), pattern.replace("[", "[[]")) or category.lower().startswith(f"{pattern}.")
        for category in paper.facts.categories
        for pattern in patterns
    )
