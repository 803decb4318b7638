"""What the DOI, venue, volume, pages and year of two records say about their being one paper."""

from collections.abc import Iterator

from site_builder.ingest.match import weights
from site_builder.ingest.match.numbering import Pages
from site_builder.ingest.match.profile import Profile
from site_builder.ingest.match.weights import Evidence

_MOST_YEARS_TO_PUBLISH = 4
_SHORTEST_ACRONYM = 3
_VENUE_FILLER = frozenset(
    ("proceedings proc conference conf international int intl annual journal j acm ieee symposium").split()
)


def publication_evidence(a: Profile, b: Profile) -> Iterator[Evidence]:
    same_doi = bool(a.facts.doi) and a.facts.doi == b.facts.doi
    same_volume = a.volume is not None and a.volume == b.volume
    same_first_page = a.pages is not None and b.pages is not None and a.pages.first == b.pages.first
    same_place = same_volume and same_first_page
    if same_doi:
        yield weights.SAME_DOI
    if same_place:
        # Several abstracts may share one page of a supplement; a run of pages holds one paper.
        is_same_run = a.pages is not None and a.pages == b.pages and a.pages.is_run
        yield weights.SAME_VOLUME_AND_PAGE_RUN if is_same_run else weights.SAME_VOLUME_AND_FIRST_PAGE
    elif same_first_page:
        yield weights.SAME_PAGES

    is_one_publication = same_doi or same_place  # Then what else differs is a slip.
    if not is_one_publication:
        yield from _place_evidence(a, b)
    if a.year and a.year == b.year:
        yield weights.SAME_YEAR
    elif a.year and b.year and not is_one_publication:
        years_apart = abs(a.year - b.year)
        if a.is_published and b.is_published:
            may_be_a_column = a.has_short_title or b.has_short_title
            is_same_issue = years_apart == 1 and (same_volume or (same_first_page and not may_be_a_column))
            yield weights.NEXT_YEAR_OF_SAME_ISSUE if is_same_issue else weights.DIFFERENT_YEARS
        elif years_apart > _MOST_YEARS_TO_PUBLISH:
            yield weights.YEARS_FAR_APART


def _place_evidence(a: Profile, b: Profile) -> Iterator[Evidence]:
    if a.volume and b.volume and a.volume != b.volume:
        yield weights.DIFFERENT_VOLUME
    if a.pages and b.pages and _are_apart(a.pages, b.pages):
        # Short titles recur in a journal. A long one on other pages is a reprint, a meeting's abstract or a slip.
        may_be_reprint = a.year == b.year and not a.has_short_title and not b.has_short_title
        yield weights.DIFFERENT_PAGES_OF_LONG_TITLE if may_be_reprint else weights.DIFFERENT_PAGES
    if a.venue_words and b.venue_words:
        yield weights.SAME_VENUE if _same_venue(a.venue_words, b.venue_words) else weights.DIFFERENT_VENUE


def _are_apart(a: Pages, b: Pages) -> bool:
    """Pages from 1 say nothing: a paper is numbered so until it has its place in an issue."""
    return a.first != 1 and b.first != 1 and (a.last < b.first or b.last < a.first)


def _same_venue(a: list[str], b: list[str]) -> bool:
    """Whether one name is the other's acronym, as "VLDB" is, or its abbreviation, as "Mach. Learn." is."""
    fewer, more = sorted((_without_filler(a), _without_filler(b)), key=len)
    acronym = fewer[0]
    if len(acronym) >= _SHORTEST_ACRONYM:
        in_full = max(a, b, key=len)
        if acronym in _initials(more) or acronym in _initials(in_full):
            return True
    return all(any(other.startswith(word) or word.startswith(other) for other in more) for word in fewer)


def _without_filler(venue: list[str]) -> list[str]:
    return [word for word in venue if word not in _VENUE_FILLER] or venue


def _initials(venue: list[str]) -> str:
    return "".join(word[0] for word in venue)
