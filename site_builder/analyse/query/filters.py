"""The filters of a query, such as `topic:` and `added:`."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import partial

from site_builder.analyse.query.spans import Span, spans_in
from site_builder.analyse.query.syntax import FILTERS, QueryError
from site_builder.model.errors import excerpt
from site_builder.model.fields import IDENTIFIERS
from site_builder.model.paper import UNSORTED, Paper, Topic
from site_builder.store import yamlio
from site_builder.text import markdown
from site_builder.text.words import words

Test = Callable[[Paper], bool]

_HAS = ("abstract", "code", "notes", "pick", *IDENTIFIERS)
_YEAR = re.compile(r"(?:19|20)\d\d")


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
            return partial(_is_from_venue, words(value))
        case "tag":
            return partial(_has_tag, words(value))
        case "year":
            return partial(_was_published_in, spans_in(value))
        case "added":
            return partial(_was_added_in, spans_in(value))
        case "category":
            return partial(_is_in_category, value.lower().split(","))
    if value.lower() not in _HAS:
        raise QueryError(f"Unknown filter `has:{value[:40]}`", yamlio.suggestion(value.lower(), _HAS))
    return partial(_has, value.lower())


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
    without_a_whole_word = []
    for word in wanted:
        if word in name and len(word) > 1:
            name.remove(word)
        else:
            without_a_whole_word.append(word)
    if len(without_a_whole_word) == len(wanted) and not set(wanted) <= set(name):
        return False
    for word in without_a_whole_word:
        fitting = [own for own in name if own == word[0] or own[0] == word]
        if not fitting:
            return False
        name.remove(fitting[0])
    return True


def _is_from_venue(wanted: Sequence[str], paper: Paper) -> bool:
    """By its whole name: `ICLR` is also "ICLR 2023"."""
    venue = words(paper.facts.venue)
    return wanted in (venue, [word for word in venue if not _YEAR.fullmatch(word)])


def _has_tag(wanted: Sequence[str], paper: Paper) -> bool:
    return any(words(tag) == wanted for tag in paper.facts.tags)


def _was_published_in(spans: Sequence[Span], paper: Paper) -> bool:
    return any(span.holds(paper.facts.date) for span in spans)


def _was_added_in(spans: Sequence[Span], paper: Paper) -> bool:
    return any(span.holds(paper.day_added) for span in spans)


def _is_in_category(patterns: Sequence[str], paper: Paper) -> bool:
    """`cs` is all of `cs.*`."""
    return any(
        fnmatchcase(category.lower(), pattern) or category.lower().startswith(f"{pattern}.")
        for category in paper.facts.categories
        for pattern in patterns
    )


def _has(what: str, paper: Paper) -> bool:
    if what == "notes":
        return bool(markdown.without_comments(paper.notes).strip())
    return paper.pick if what == "pick" else bool(getattr(paper.facts, what))
