"""Two records with the evidence on them, and the plain questions that the barriers ask of it."""

from collections.abc import Callable
from typing import NamedTuple

from site_builder.ingest.match import weights
from site_builder.ingest.match.profile import Profile
from site_builder.ingest.match.weights import Evidence

_SMALLEST_TEAM = 3


class Pair(NamedTuple):
    a: Profile
    b: Profile
    found: frozenset[Evidence]

    def has(self, *any_of: Evidence) -> bool:
        return not self.found.isdisjoint(any_of)

    def both(self, holds: Callable[[Profile], object]) -> bool:
        return bool(holds(self.a) and holds(self.b))

    def either(self, holds: Callable[[Profile], object]) -> bool:
        return bool(holds(self.a) or holds(self.b))

    @property
    def kinds(self) -> set[str]:
        return {self.a.facts.kind, self.b.facts.kind}

    @property
    def same_title(self) -> bool:
        """And not one like "Editorial"."""
        return self.has(weights.SAME_TITLE, weights.SAME_TITLE_MISSPELT)

    @property
    def other_title(self) -> bool:
        return self.has(weights.DIFFERENT_TITLE, weights.TITLES_DIFFER_IN_A_WORD)

    @property
    def short_title(self) -> bool:
        """Such a title may be a column's."""
        return self.a.has_short_title or self.b.has_short_title

    @property
    def same_abstract(self) -> bool:
        return self.has(weights.SAME_ABSTRACT)

    @property
    def same_authors(self) -> bool:
        return self.has(weights.SAME_AUTHORS, weights.SAME_AUTHORS_AS_LISTED)

    @property
    def same_team(self) -> bool:
        return self.same_authors and self.both(lambda one: len(one.people) >= _SMALLEST_TEAM)

    @property
    def same_doi(self) -> bool:
        return self.has(weights.SAME_DOI)

    @property
    def same_isbn(self) -> bool:
        return bool(self.a.isbns & self.b.isbns)

    @property
    def other_isbn(self) -> bool:
        return self.both(lambda one: one.isbns) and not self.same_isbn

    @property
    def same_issue(self) -> bool:
        return bool(self.a.facts.issue) and self.a.facts.issue == self.b.facts.issue

    @property
    def same_place(self) -> bool:
        """The same volume and first page."""
        return self.has(weights.SAME_VOLUME_AND_PAGE_RUN, weights.SAME_VOLUME_AND_FIRST_PAGE)

    @property
    def other_pages(self) -> bool:
        return self.has(weights.DIFFERENT_PAGES, weights.DIFFERENT_PAGES_OF_LONG_TITLE)

    @property
    def other_year(self) -> bool:
        return self.has(weights.DIFFERENT_YEARS, weights.NEXT_YEAR_OF_SAME_ISSUE)

    @property
    def other_date(self) -> bool:
        """As far as both go: 1844 and 1844-02-23 agree."""
        ours, theirs = self.a.date, self.b.date
        return not ours.startswith(theirs) and not theirs.startswith(ours)
