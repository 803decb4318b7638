"""A barrier keeps two entries two papers, however alike they are otherwise.

Each rule says which pairs it keeps apart, and which it must let through.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from site_builder.biblio import dates
from site_builder.library.match import genres, weights
from site_builder.library.match.profile import Profile
from site_builder.library.match.weights import Evidence

_BOOK_AND_PAPER = ({"book", "article"}, {"book", "conference"}, {"book", "chapter"})
_DATED_BY_ISSUER = ({"book"}, {"report"}, {"thesis"})  # Unlike an article, these do not come online a year earlier.
_MOST_COLUMNISTS = 2
_PAGES_OF_A_MAGAZINE = 100  # Where pages run on through a volume, no column has the same one twice.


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
        return self.has(weights.SAME_TITLE, weights.SAME_TITLE_MISSPELT)

    @property
    def other_title(self) -> bool:
        return self.has(weights.DIFFERENT_TITLE, weights.TITLES_DIFFER_IN_A_WORD)

    @property
    def short_title(self) -> bool:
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
        return self.has(weights.SAME_VOLUME_AND_PAGE_RUN, weights.SAME_VOLUME_AND_FIRST_PAGE)

    @property
    def other_pages(self) -> bool:
        return self.has(weights.DIFFERENT_PAGES, weights.DIFFERENT_PAGES_OF_LONG_TITLE)

    @property
    def other_year(self) -> bool:
        return self.has(weights.DIFFERENT_YEARS, weights.NEXT_YEAR_OF_SAME_ISSUE)

    @property
    def other_date(self) -> bool:
        """Whether the dates differ as far as both go. 1844 and 1844-02-23 agree."""
        ours, theirs = self.a.date, self.b.date
        return not ours.startswith(theirs) and not theirs.startswith(ours)


def barriers(pair: Pair) -> Iterator[Evidence]:
    for name, barrier in weights.DIFFERENT_IDENTIFIERS.items():
        if _have_other_identifiers(pair, name):
            yield barrier
    if pair.either(lambda one: one.facts.waiting):
        return
    # One reason is enough, and each further one would only say it again.
    for holds, barrier in _RULES:
        if holds(pair):
            yield barrier
            return


def _have_other_identifiers(pair: Pair, name: str) -> bool:
    """This keeps apart two arXiv identifiers.

    It lets through the PMIDs of a preprint and its article, since PubMed numbers both.
    """
    if name == "pmid" and pair.a.is_preprint != pair.b.is_preprint:
        return False
    return pair.both(lambda one: getattr(one.facts, name))  # Equal ones decide before any barrier is asked.


def _is_one_printing_retitled(pair: Pair) -> bool:
    """With the same authors on the same run of pages, one database has only added to the title."""
    return pair.has(weights.SAME_VOLUME_AND_PAGE_RUN) and pair.has(weights.SAME_AUTHORS)


def _are_paper_and_notice(pair: Pair) -> bool:
    """This keeps apart "Tides" and "Erratum: Tides".

    It lets through one person's review, listed once under the bare title of its book.
    """
    if pair.a.notice == pair.b.notice or _is_one_printing_retitled(pair):
        return False
    is_review_and_bare_title = {pair.a.notice, pair.b.notice} == {"review", ""}
    return not (is_review_and_bare_title and pair.has(weights.SAME_VENUE) and pair.same_authors)


def _are_of_a_series(pair: Pair) -> bool:
    """This keeps apart "Tides, Part I" and "Tides, Part II"; "Tides in Niger" and "Tides in Nigeria"."""
    differ = pair.has(weights.TITLES_NUMBERED_APART, weights.TITLES_NAME_OTHER_COUNTRIES)
    return differ and not _is_one_printing_retitled(pair)


def _are_other_editions(pair: Pair) -> bool:
    """This keeps apart the second edition and the third."""
    differ = pair.both(lambda one: one.edition) and pair.a.edition != pair.b.edition
    return differ and not _is_one_printing_retitled(pair)


def _are_other_volumes(pair: Pair) -> bool:
    """This keeps apart volumes II and III of a book, or a column in two volumes of its journal."""
    if not pair.has(weights.DIFFERENT_VOLUME) or pair.has(weights.DIFFERENT_VENUE):
        return False
    return pair.short_title or "book" in pair.kinds or not pair.either(lambda one: one.venue_words)


def _are_in_other_issues(pair: Pair) -> bool:
    """This keeps apart a column in issues 1 and 2, but not a team's paper and its one-page abstract or correction."""
    if not pair.a.issues.are_apart_from(pair.b.issues):
        return False
    if pair.same_doi and pair.same_title:
        return False  # It is a slip, or an article's number in the place of the issue.
    if pair.other_pages and pair.both(lambda one: one.pages and one.pages.last > one.pages.first):
        return True  # It was printed twice.
    if pair.short_title or pair.other_title or not pair.same_team:
        return True
    return not (pair.same_title or pair.same_abstract)


def _are_other_parts(pair: Pair) -> bool:
    """This keeps apart chapters with other titles that all carry their book's DOI or blurb."""
    a, b = pair.a, pair.b
    if pair.same_title:
        return False
    if a.chapter and b.chapter and a.chapter != b.chapter:
        return True
    are_in_one_whole = pair.same_doi or pair.same_isbn or pair.has(weights.SAME_VENUE)
    if are_in_one_whole and a.pages and b.pages and a.pages.are_apart_from(b.pages):
        return True
    if not pair.other_title or pair.same_place:
        return False
    have_blurbs = pair.both(lambda one: genres.is_blurb(one.facts.abstract))
    return pair.both(lambda one: one.is_in_a_book) or (have_blurbs and pair.kinds != {"book"})


def _have_other_dois(pair: Pair) -> bool:
    """This keeps apart two publishers' DOIs, but not one printing that got a second DOI when its journal moved."""
    if pair.same_doi or not pair.both(lambda one: one.published_doi):
        return False
    if not pair.same_place or pair.other_title:
        return True
    return pair.short_title and not pair.same_abstract  # A column has the same pages in every issue.


def _are_in_other_books(pair: Pair) -> bool:
    """This keeps apart one author's "Tides" in two encyclopedias.

    It lets through a chapter listed once under its book's series.
    """
    if pair.kinds != {"chapter"} or not pair.has(weights.DIFFERENT_VENUE):
        return False
    series = {one.facts.series.casefold() for one in (pair.a, pair.b)}
    is_under_its_series = pair.either(lambda one: one.facts.venue.casefold() in series)
    return not (pair.same_isbn or pair.has(weights.SAME_PAGES) or is_under_its_series)


def _are_book_and_companion(pair: Pair) -> bool:
    """This keeps apart a textbook and its "Solutions Manual", but not the hardback and the paperback of one title."""
    return pair.kinds == {"book"} and pair.other_isbn and not (pair.same_title or pair.same_doi or pair.same_abstract)


def _are_in_other_places(pair: Pair) -> bool:
    """This keeps apart a conference paper and its journal version.

    It lets through two names for one venue, or a slip in the volume.
    """
    other_volume = pair.has(weights.DIFFERENT_VOLUME)
    if pair.has(weights.DIFFERENT_VENUE):
        return other_volume or pair.other_year or pair.other_isbn
    is_one_text = pair.same_abstract or pair.has(weights.SIMILAR_ABSTRACT, weights.SAME_PAGES)
    may_be_a_slip = is_one_text and not pair.other_year and not pair.other_pages
    return other_volume and not may_be_a_slip


def _are_of_other_years(pair: Pair) -> bool:
    """This keeps apart a column, a yearly report or a new edition.

    It lets through an article that came online a year before its issue.
    """
    a, b = pair.a, pair.b
    if not a.year or not b.year or a.year == b.year:
        return False
    if pair.same_doi or pair.same_place or pair.same_isbn:
        return False
    if pair.has(weights.SAME_RECURRING_TITLE) or pair.both(lambda one: genres.is_yearly(one.facts.title)):
        return True
    if pair.other_isbn or pair.kinds in _DATED_BY_ISSUER:
        return True
    may_be_a_column = pair.both(lambda one: one.has_short_title) and not pair.same_abstract
    return pair.has(weights.DIFFERENT_YEARS) and (may_be_a_column or abs(a.year - b.year) > 1)


def _are_of_other_dates(pair: Pair) -> bool:
    """This keeps apart letters of 11 January and 23 February; a column of March and of September.

    It lets through online and in print.
    """
    if not pair.other_date or pair.either(lambda one: one.facts.arxiv or one.is_preprint):
        return False
    if pair.same_doi or pair.same_isbn or pair.same_issue or pair.same_abstract or pair.has(weights.SIMILAR_ABSTRACT):
        return False
    return _are_known_by_their_dates(pair) or _are_instalments(pair)


def _are_known_by_their_dates(pair: Pair) -> bool:
    """Whether both are items of a series, such as a newspaper's columns or one person's letters."""
    if "newspaper" in pair.kinds:
        return True
    if pair.either(lambda one: one.is_published):
        return False
    have_days = pair.both(lambda one: dates.is_day(one.date))
    are_one_persons_notes = pair.both(lambda one: len(one.people) == 1 and not one.has_abstract)
    if are_one_persons_notes:
        return have_days or pair.short_title
    return have_days and "unpublished" in pair.kinds


def _are_instalments(pair: Pair) -> bool:
    """Whether both are instalments of a column, for which a month or a day is given but no issue."""
    a, b = pair.a, pair.b
    is_one_journal = pair.same_place or pair.has(weights.SAME_VENUE)
    if not is_one_journal or "conference" in pair.kinds or not pair.both(lambda one: "-" in one.date):
        return False
    if pair.either(lambda one: len(one.people) > _MOST_COLUMNISTS):
        return False
    if bool(a.volume) != bool(b.volume):
        return False  # One is not yet in an issue.
    if pair.same_place and a.pages:
        earlier, later = sorted((a.date, b.date))
        is_online_then_issue = dates.is_day(earlier) and not dates.is_day(later)
        if is_online_then_issue or a.pages.first > _PAGES_OF_A_MAGAZINE:
            return False
        return pair.short_title or not a.pages.is_run
    return pair.short_title and pair.both(lambda one: one.people or one.volume or dates.is_day(one.date))


def _has_a_kind_wrong(pair: Pair) -> bool:
    """With one DOI and one title, it is a database that took the work for another kind."""
    return pair.same_doi and pair.same_title


def _are_book_and_paper(pair: Pair) -> bool:
    """This keeps apart a book, and the chapter or article that has its title."""
    return pair.kinds in _BOOK_AND_PAPER and not _has_a_kind_wrong(pair)


def _are_thesis_and_paper(pair: Pair) -> bool:
    """This keeps apart a thesis, and the article that was made of it."""
    are_both = pair.either(lambda one: one.is_thesis) and pair.either(lambda one: one.has_a_publisher)
    return are_both and not _has_a_kind_wrong(pair)


def _are_by_other_people(pair: Pair) -> bool:
    """This keeps apart two people's letters on one page.

    It lets through a paper credited to a team here and to its members there.
    """
    if not pair.has(weights.NO_AUTHOR_SHARED):
        return False
    only_share_a_page = pair.has(weights.SAME_VOLUME_AND_FIRST_PAGE) and not pair.same_abstract
    return only_share_a_page or pair.other_title or pair.has(weights.SAME_RECURRING_TITLE)


def _have_unbridged_titles(pair: Pair) -> bool:
    """This keeps apart a team's abstracts that share a page and a DOI.

    It lets through a paper that was renamed or translated.
    """
    if not pair.other_title or pair.same_abstract:
        return False
    if pair.same_doi and not pair.a.published_doi:
        return False  # A preprint server gives each paper its own.
    if pair.has(weights.SIMILAR_ABSTRACT) and not pair.both(lambda one: one.is_published):
        return False  # It is a revised version.
    are_on_the_same_pages = pair.has(weights.SAME_VOLUME_AND_PAGE_RUN) and pair.same_authors
    are_alike = pair.has(weights.SIMILAR_ABSTRACT, weights.TITLES_DIFFER_IN_A_WORD)
    return not (are_on_the_same_pages and (pair.same_doi or pair.same_issue or are_alike))


_RULES = (
    (_are_paper_and_notice, weights.PAPER_AND_NOTICE),
    (_are_of_a_series, weights.ANOTHER_OF_A_SERIES),
    (_are_other_editions, weights.DIFFERENT_EDITIONS),
    (_are_other_volumes, weights.DIFFERENT_VOLUMES),
    (_are_in_other_issues, weights.DIFFERENT_ISSUES),
    (_are_other_parts, weights.DIFFERENT_PARTS),
    (_have_other_dois, weights.DIFFERENT_DOIS),
    (_are_in_other_books, weights.DIFFERENT_BOOKS),
    (_are_book_and_companion, weights.DIFFERENT_ISBNS),
    (_are_in_other_places, weights.DIFFERENT_PLACES),
    (_are_of_other_years, weights.DIFFERENT_EDITIONS),
    (_are_of_other_dates, weights.DIFFERENT_DATES),
    (_are_book_and_paper, weights.BOOK_AND_PAPER),
    (_are_thesis_and_paper, weights.THESIS_AND_PAPER),
    (_are_by_other_people, weights.DIFFERENT_PEOPLE),
    (_have_unbridged_titles, weights.NOTHING_BRIDGES_TITLES),
)
