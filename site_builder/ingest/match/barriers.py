"""The reasons for which two records stay two papers, however alike they are otherwise."""

from collections.abc import Iterator

from site_builder.ingest.match import genres, weights
from site_builder.ingest.match.profile import Profile
from site_builder.ingest.match.weights import Evidence

_SAME_PLACE = {weights.SAME_VOLUME_AND_PAGE_RUN, weights.SAME_VOLUME_AND_FIRST_PAGE}
_SAME_AUTHORS = {weights.SAME_AUTHORS, weights.SAME_AUTHORS_AS_LISTED}
_TELLING_TITLES = {weights.SAME_TITLE, weights.SAME_TITLE_MISSPELT}
_OTHER_YEAR = {weights.DIFFERENT_YEARS, weights.NEXT_YEAR_OF_SAME_ISSUE}
_OTHER_PAGES = {weights.DIFFERENT_PAGES, weights.DIFFERENT_PAGES_OF_LONG_TITLE}
_BOOK_AND_PAPER = ({"book", "article"}, {"book", "conference"})
_SMALLEST_TEAM = 3
_DATED_BY_ISSUER = ("book", "report", "thesis")  # Unlike an article, these have no earlier year of coming online.


def barriers(a: Profile, b: Profile, found: set[Evidence]) -> Iterator[Evidence]:
    """`found` is all the other evidence on the two."""
    yield from _other_identifiers(a, b)
    if a.facts.waiting or b.facts.waiting:
        return
    # One reason is enough, and each further one would only say it again.
    for rule in (_other_work, _other_part, _other_publication, _other_year, _other_kind, _other_people, _other_title):
        if barrier := rule(a, b, found):
            yield barrier
            return


def _other_identifiers(a: Profile, b: Profile) -> Iterator[Evidence]:
    for name, barrier in weights.DIFFERENT_IDENTIFIERS.items():
        is_listed_twice = name == "pmid" and a.is_preprint != b.is_preprint  # PubMed numbers preprints too.
        if getattr(a.facts, name) and getattr(b.facts, name) and not is_listed_twice:
            yield barrier


def _other_work(a: Profile, b: Profile, found: set[Evidence]) -> Evidence | None:
    """Parts I and II, a paper and its erratum, or two editions."""
    if weights.SAME_VOLUME_AND_PAGE_RUN in found and weights.SAME_AUTHORS in found:
        return None  # Then one database has added to the title.
    # Some databases list a review under the bare title of its book.
    is_one_review = {a.notice, b.notice} == {"review", ""} and weights.SAME_VENUE in found and found & _SAME_AUTHORS
    if a.notice != b.notice and not is_one_review:
        return weights.PAPER_AND_NOTICE
    if weights.TITLES_NUMBERED_APART in found:
        return weights.ANOTHER_OF_A_SERIES
    if a.edition and b.edition and a.edition != b.edition:
        return weights.DIFFERENT_EDITIONS
    return None


def _other_part(a: Profile, b: Profile, found: set[Evidence]) -> Evidence | None:
    """Of one book, volume or supplement, whose DOI and blurb its parts may all carry."""
    if _are_in_other_issues(a, b, found):
        return weights.DIFFERENT_ISSUES
    if found & _TELLING_TITLES:
        return None
    if a.chapter and b.chapter and a.chapter != b.chapter:
        return weights.DIFFERENT_PARTS
    is_one_whole = weights.SAME_DOI in found or weights.SAME_VENUE in found or bool(a.isbns & b.isbns)
    if is_one_whole and a.pages and b.pages and a.pages.are_apart_from(b.pages):
        return weights.DIFFERENT_PARTS
    if found & weights.OTHER_TITLES and found.isdisjoint(_SAME_PLACE):
        is_blurb = genres.is_blurb(a.facts.abstract) and genres.is_blurb(b.facts.abstract)
        if (a.is_in_a_book and b.is_in_a_book) or (is_blurb and not a.facts.kind == b.facts.kind == "book"):
            return weights.DIFFERENT_PARTS
    return None


def _are_in_other_issues(a: Profile, b: Profile, found: set[Evidence]) -> bool:
    if not a.issues.are_apart_from(b.issues):
        return False
    if weights.SAME_DOI in found and found & _TELLING_TITLES:
        return False  # A slip, or an article's number in the place of the issue.
    # A team's long title does not recur as a column's does. With a run of pages each it was printed twice, but on a
    # single page it is the paper's abstract or its correction.
    is_a_team = bool(found & _SAME_AUTHORS) and min(len(a.people), len(b.people)) >= _SMALLEST_TEAM
    is_telling = found.isdisjoint(weights.OTHER_TITLES) and not a.has_short_title and not b.has_short_title
    are_two_runs = bool(found & _OTHER_PAGES) and all(one.pages and one.pages.last > one.pages.first for one in (a, b))
    is_borne_out = bool(found & _TELLING_TITLES) or weights.SAME_ABSTRACT in found
    return are_two_runs or not (is_a_team and is_telling and is_borne_out)


def _is_one_printing(a: Profile, b: Profile, found: set[Evidence]) -> bool:
    """The same pages are not enough: a column has them in every issue, and letters share them."""
    is_telling = weights.SAME_ABSTRACT in found or not (a.has_short_title or b.has_short_title)
    return bool(found & _SAME_PLACE) and is_telling and found.isdisjoint(weights.OTHER_TITLES)


def _other_publication(a: Profile, b: Profile, found: set[Evidence]) -> Evidence | None:
    if weights.SAME_DOI in found:
        return None
    if a.published_doi and b.published_doi and not _is_one_printing(a, b, found):
        return weights.DIFFERENT_DOIS
    other_volume, other_year = weights.DIFFERENT_VOLUME in found, bool(found & _OTHER_YEAR)
    other_book = bool(a.isbns and b.isbns) and a.isbns.isdisjoint(b.isbns)
    if weights.DIFFERENT_VENUE in found and (other_volume or other_year or other_book):
        return weights.DIFFERENT_PLACES
    if other_volume and (other_year or found & _OTHER_PAGES or a.has_short_title or b.has_short_title):
        return weights.DIFFERENT_PLACES
    return None


def _other_year(a: Profile, b: Profile, found: set[Evidence]) -> Evidence | None:
    """A column, a yearly report or a new edition, as opposed to an article that came online a year before its issue."""
    is_one_publication = weights.SAME_DOI in found or found & _SAME_PLACE or a.isbns & b.isbns
    if not a.year or not b.year or a.year == b.year or is_one_publication:
        return None
    recurs = weights.SAME_RECURRING_TITLE in found or all(genres.is_yearly(one.facts.title) for one in (a, b))
    is_reissued = (a.isbns and b.isbns) or (a.facts.kind == b.facts.kind and a.facts.kind in _DATED_BY_ISSUER)
    may_be_a_column = a.has_short_title and b.has_short_title and weights.SAME_ABSTRACT not in found
    is_published_again = weights.DIFFERENT_YEARS in found and (may_be_a_column or abs(a.year - b.year) > 1)
    return weights.DIFFERENT_EDITIONS if recurs or is_reissued or is_published_again else None


def _other_kind(a: Profile, b: Profile, found: set[Evidence]) -> Evidence | None:
    if weights.SAME_DOI in found and found & _TELLING_TITLES:
        return None  # Then one source has the kind wrong.
    kinds = {a.facts.kind, b.facts.kind}
    if kinds in _BOOK_AND_PAPER or kinds == {"book", "chapter"}:
        return weights.BOOK_AND_PAPER
    if (a.is_thesis and b.has_a_publisher) or (b.is_thesis and a.has_a_publisher):
        return weights.THESIS_AND_PAPER
    return None


def _other_people(a: Profile, b: Profile, found: set[Evidence]) -> Evidence | None:
    """One paper may be credited to a team here and to its members there, so it takes more than other names."""
    if weights.NO_AUTHOR_SHARED not in found:
        return None
    shares_a_page = weights.SAME_VOLUME_AND_FIRST_PAGE in found and weights.SAME_ABSTRACT not in found
    if shares_a_page or found & weights.OTHER_TITLES or weights.SAME_RECURRING_TITLE in found:
        return weights.DIFFERENT_PEOPLE
    return None


def _other_title(a: Profile, b: Profile, found: set[Evidence]) -> Evidence | None:
    """A paper may be renamed or translated, but authors, a page and a DOI are also what a team's abstracts share."""
    if found.isdisjoint(weights.OTHER_TITLES) or weights.SAME_ABSTRACT in found:
        return None
    has_same_doi = weights.SAME_DOI in found
    if has_same_doi and not a.published_doi:
        return None  # A preprint server gives each paper its own.
    if weights.SAME_VOLUME_AND_PAGE_RUN in found and found & _SAME_AUTHORS:
        is_same_issue = bool(a.facts.issue) and a.facts.issue == b.facts.issue
        is_alike = weights.SIMILAR_ABSTRACT in found or weights.TITLES_DIFFER_IN_A_WORD in found
        if has_same_doi or is_same_issue or is_alike:
            return None
    if weights.SIMILAR_ABSTRACT in found and not (a.is_published and b.is_published):
        return None  # A revised version.
    return weights.NOTHING_BRIDGES_TITLES
