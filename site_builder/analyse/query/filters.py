"""Each filter of a query is one row of `FILTERS` here, and one in static/search/filters.js.

A value of `has:` is one row of `HAS`, which the browser learns from the search index. Each field of the
owner's own adds a row to both.
"""

from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from site_builder.analyse.query.names import NameTest
from site_builder.analyse.query.spans import ranges_in, spans_in
from site_builder.analyse.query.syntax import QueryError, Takes
from site_builder.biblio.name_matching import Fit
from site_builder.biblio.venues import meetings_of, venue_key
from site_builder.errors import excerpt
from site_builder.model.fields import IDENTIFIERS
from site_builder.model.own_fields import NO, YES, OwnField, OwnType, day_in
from site_builder.model.paper import UNSORTED, Paper, Topic
from site_builder.store import yamlio
from site_builder.store.papers.cited_facts import cited_facts
from site_builder.store.papers.own_values import values_on
from site_builder.store.settings.names_file import AUTHORS, TAGS, VENUES, NameRule
from site_builder.text.markdown.signed import notes_in
from site_builder.text.words import words

Test = Callable[[Paper], bool]


class Known(NamedTuple):
    """The site's owner has defined these topics, names and fields."""

    topics: Sequence[Topic]
    name_rules: Sequence[NameRule]
    fields: Sequence[OwnField]
    least_fit: Fit = Fit.LIKE  # This is how well an author's name must fit.


class Filter(NamedTuple):
    """A filter selects papers by the value after its name and a colon.

    `test` turns the typed value into a test of papers, or raises a QueryError. `labels` gives the terms under which
    the search index lists a paper, such as `:has:code`; the browser's row looks them up.
    """

    test: Callable[[str, Known], Test]
    takes: Takes = Takes.WORD
    is_either_if_repeated: bool = False  # Two of it then mean either value, and not both.
    labels: Callable[[Paper], Iterable[str]] = lambda _: ()


def _topic(value: str, known: Known) -> Test:
    """A topic is asked for by its slug or its name, however the words of either are joined."""
    slugs = [*(topic.slug for topic in known.topics), UNSORTED]
    by_name = {"".join(words(topic.name)): topic.slug for topic in known.topics}
    by_slug = {"".join(words(slug)): slug for slug in slugs}
    wanted = value if value in slugs else (by_name | by_slug).get("".join(words(value)))
    if not wanted:
        raise QueryError(f"Unknown topic {excerpt(value)}", yamlio.suggestion(value, slugs))
    return lambda paper: wanted in (paper.topic_slugs or [UNSORTED])


def _author(value: str, known: Known) -> Test:
    return partial(NameTest(AUTHORS, value, known.name_rules).has_author, known.least_fit)


def _venue(value: str, known: Known) -> Test:
    return NameTest(VENUES, value, known.name_rules).has_venue


def _venue_labels(paper: Paper) -> Iterable[str]:
    return _labels_of_meeting(paper.facts.venue, cited_facts(paper).year) if paper.facts.venue else ()


@lru_cache(maxsize=4096)
def _labels_of_meeting(venue: str, year: str) -> tuple[str, ...]:
    """A venue is listed as it is written, as a series, and as one meeting of that series."""
    meetings = (f":meeting:{meeting}" for meeting in meetings_of(venue, year))
    return f":venue:{' '.join(words(venue))}", f":venue:{venue_key(venue)}", *meetings


def _tag(value: str, known: Known) -> Test:
    return NameTest(TAGS, value, known.name_rules).has_whole_name


def _tag_labels(paper: Paper) -> Iterable[str]:
    return map(_label_of_tag, paper.facts.tags)


@lru_cache(maxsize=4096)
def _label_of_tag(tag: str) -> str:
    return f":tag:{' '.join(words(tag))}"


def _year(value: str, _: Known) -> Test:
    spans = spans_in(value, of_years=True)
    return lambda paper: any(span.holds(paper.facts.date) for span in spans)


def _added(value: str, _: Known) -> Test:
    spans = spans_in(value, of_years=False)
    return lambda paper: any(span.holds(paper.day_added) for span in spans)


def _category(value: str, _: Known) -> Test:
    patterns = value.lower().split(",")
    return lambda paper: any(_fits(own.lower(), pattern) for own in paper.facts.categories for pattern in patterns)


def _fits(category: str, pattern: str) -> bool:
    """A pattern may have `*` and `?`, and `cs` stands for all of `cs.*`."""
    return fnmatchcase(category, pattern.replace("[", "[[]")) or category.startswith(f"{pattern}.")


def _category_labels(paper: Paper) -> Iterable[str]:
    return (f":category:{category.lower()}" for category in paper.facts.categories)


def _has(value: str, known: Known) -> Test:
    getters = HAS | {field.name: partial(_has_own, field) for field in known.fields}
    if value.lower() not in getters:
        raise QueryError(f"Unknown filter `has:{value[:40]}`", yamlio.suggestion(value.lower(), list(getters)))
    get = getters[value.lower()]
    return lambda paper: bool(get(paper))


def _has_labels(paper: Paper) -> Iterable[str]:
    return (f":has:{name}" for name, get in HAS.items() if get(paper))


def _has_own(field: OwnField, paper: Paper) -> bool:
    values = values_on(paper, field)
    return YES in values if field.type is OwnType.FLAG else bool(values)


def _own(field: OwnField, value: str, _: Known) -> Test:
    """A paper without the flag does not have it set, so `no` finds it too."""
    if field.type is OwnType.FLAG:
        if value.lower() not in _ANSWERS:
            raise QueryError(f"{excerpt(value)} is neither yes nor no", f"Write {field.name}:yes or {field.name}:no.")
        return lambda paper: _has_own(field, paper) == _ANSWERS[value.lower()]
    fits = _test_of_values(field.type, value)
    return lambda paper: any(map(fits, values_on(paper, field)))


def _test_of_values(type: OwnType, typed: str) -> Callable[[str], bool]:
    """A text must have the words side by side, and after `=` no others."""
    if type is OwnType.NUMBER:
        ranges = ranges_in(typed)
        return lambda value: any(least <= float(value) <= most for least, most in ranges)
    if type is OwnType.DATE:
        spans = spans_in(typed, of_years=False)
        return lambda value: any(span.holds(day_in(value)) for span in spans)
    wanted = " ".join(words(typed))
    if typed.startswith("="):
        return lambda value: wanted == " ".join(words(value))
    return lambda value: f" {wanted} " in f" {' '.join(words(value))} "


_ANSWERS = {"yes": True, YES: True, "no": False, NO: False}
_TAKES = {OwnType.NUMBER: Takes.SPAN, OwnType.DATE: Takes.SPAN, OwnType.FLAG: Takes.WORD, OwnType.LINK: Takes.WORD}

HAS: dict[str, Callable[[Paper], object]] = {
    "abstract": lambda paper: paper.facts.abstract,
    "code": lambda paper: paper.facts.code,
    "notes": lambda paper: paper.notes and notes_in(paper.notes),
    "pick": lambda paper: paper.pick,
    "skip": lambda paper: paper.skip,
    "edition": lambda paper: paper.edition_comments,
    **{name: attrgetter(f"facts.{name}") for name in IDENTIFIERS},
    "retracted": lambda paper: paper.facts.retracted,
    "withdrawn": lambda paper: paper.facts.withdrawn,
}

FILTERS = {
    "topic": Filter(_topic, is_either_if_repeated=True),
    "author": Filter(_author, Takes.NAME),
    "venue": Filter(_venue, Takes.NAME_AND_YEAR, labels=_venue_labels),
    "tag": Filter(_tag, Takes.NAME, labels=_tag_labels),
    "year": Filter(_year, Takes.SPAN, is_either_if_repeated=True),
    "added": Filter(_added, Takes.SPAN),
    "category": Filter(_category, labels=_category_labels),
    "has": Filter(_has, labels=_has_labels),
}


def filters_with(fields: Sequence[OwnField]) -> dict[str, Filter]:
    return FILTERS | {field.name: Filter(partial(_own, field), _TAKES.get(field.type, Takes.NAME)) for field in fields}


def filter_labels(paper: Paper) -> list[str]:
    return [label for row in FILTERS.values() for label in row.labels(paper)]
