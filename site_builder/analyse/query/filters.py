"""The filters of a query, such as `topic:` and `added:`."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import partial

from site_builder.analyse.labels import HAS, has, venue_labels, venue_labels_asked_by
from site_builder.analyse.query.spans import Span, spans_in
from site_builder.analyse.query.syntax import FILTERS, QueryError
from site_builder.model.errors import excerpt
from site_builder.model.paper import UNSORTED, Paper, Topic
from site_builder.store import yamlio
from site_builder.text.words import words

Test = Callable[[Paper], bool]


def filter_test(name: str, value: str, topics: Sequence[Topic]) -> Test:
    if name not in FILTERS:
        raise QueryError(f"Unknown filter `{name}:`", f"{yamlio.suggestion(name, FILTERS)} To look for it, quote it.")
    if not words(value):
        raise QueryError(f"Nothing follows {name}:", "Give it a value.")
    match name:
        case "topic":
            return partial(_is_in_topic, topic_named(value, topics))
        case "author":
            return partial(_is_by, words(value))
        case "venue":
            return partial(_is_from_venue, venue_labels_asked_by(value))
        case "tag":
            return partial(_has_tag, words(value))
        case "year":
            return partial(_was_published_in, spans_in(value))
        case "added":
            return partial(_was_added_in, spans_in(value))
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


def _is_by(wanted: Sequence[str], paper: Paper) -> bool:
    return any(_is_name(wanted, words(author)) for author in paper.facts.authors)


def _is_name(wanted: Sequence[str], name: list[str]) -> bool:
    """Each wanted word takes one word of the name, in any order. An initial will do, if a whole word agrees too."""
    # "Yang Liu" may be "Y. Liu", but not "Yang L. Smith".
    has_surname = next((word for word in reversed(name) if len(word) > 1), "") in wanted
    without_a_whole_word = []
    for word in wanted:
        if word in name and len(word) > 1:
            name.remove(word)
        else:
            without_a_whole_word.append(word)
    if len(without_a_whole_word) == len(wanted) and not set(wanted) <= set(name):
        return False
    for word in without_a_whole_word:
        fitting = [own for own in name if own[0] == word or (has_surname and own == word[0])]
        if not fitting:
            return False
        name.remove(fitting[0])
    return True


def _is_from_venue(wanted: set[str], paper: Paper) -> bool:
    return not wanted.isdisjoint(venue_labels(paper.facts.venue, paper.facts.year))


def _has_tag(wanted: Sequence[str], paper: Paper) -> bool:
    return any(words(tag) == wanted for tag in paper.facts.tags)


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
