"""A verdict on two entries is a sum of named pieces of evidence, so that it can be explained."""

from collections.abc import Iterator
from typing import NamedTuple

from site_builder.biblio.name_likeness import are_one_person
from site_builder.biblio.pages import Pages
from site_builder.biblio.venues import are_one_venue
from site_builder.library.match import weights
from site_builder.library.match.barriers import Pair, barriers
from site_builder.library.match.profile import ABSTRACT_CHARS, SMALL_WORDS, Profile, title_words
from site_builder.library.match.titles import title_evidence
from site_builder.library.match.weights import Evidence
from site_builder.text.words import words

SAME_FROM = 4.0
DOUBTFUL_FROM = 1.5
_MOST_WITH_A_BARRIER = SAME_FROM - 1
_CONTRADICTS = -2.0

# These are shares of the pairs of neighbouring words in two abstracts.
_SAME_SHARE_OF_SHORTER = 0.7
_SAME_SHARE_OF_LONGER = 0.5
_SIMILAR_SHARE = 0.4
_DIFFERENT_SHARE = 0.12
_FEWEST_PAIRS_FOR_SAME = 20
_PAIRS_IN_A_SENTENCE = 25
_STEM_LETTERS = 5
_NAMED_SHARE = 0.6
_NAMED_SHARE_IN_ONE_LIST = 0.8  # The papers of one list have many words in common anyway.
_WORDS_OF_A_NICKNAME = 2

_ON_ABSTRACTS = {
    weights.SAME_ABSTRACT,
    weights.SIMILAR_ABSTRACT,
    weights.ABSTRACTS_SHARE_A_SENTENCE,
    weights.DIFFERENT_ABSTRACT,
}
_SAME_TITLES = {weights.SAME_TITLE, weights.SAME_TITLE_MISSPELT, weights.SAME_RECURRING_TITLE}
OTHER_TITLES = {
    weights.DIFFERENT_TITLE,
    weights.TITLES_DIFFER_IN_A_WORD,
    weights.TITLES_NUMBERED_APART,
    weights.TITLES_DIFFER_IN_MARKER,
    weights.TITLES_NAME_OTHER_COUNTRIES,
    weights.TITLE_OF_A_NOTE,
}
_REASONS = {
    *_SAME_TITLES,
    *weights.SAME_IDENTIFIER.values(),
    *weights.SAME_IDENTIFIER_RETITLED.values(),
    weights.SAME_DOI,
    weights.PREPRINT_OF_IT,
    weights.DOI_OF_WAITING,
    weights.LINK_OF_WAITING,
    weights.SAME_ENTRY,
}
_PLAINLY_TWO = {weights.DIFFERENT_ISSUES, weights.DIFFERENT_PARTS, weights.DIFFERENT_PEOPLE, weights.PAPER_AND_NOTICE}
_INSTALMENTS = {weights.DIFFERENT_VOLUMES, weights.DIFFERENT_DATES}  # These have one title and one author by nature.


# Shares of the shorter list that are also in the longer.
_SAME_SHARE = 0.75
_SOME_SHARE = 0.4
_COMPLETE_FROM = 0.7  # A list below this share of the other's length was cut short.


_MOST_YEARS_TO_PUBLISH = 4


class Verdict(NamedTuple):
    evidence: tuple[Evidence, ...]
    score: float

    @property
    def is_same(self) -> bool:
        return self.score >= SAME_FROM

    @property
    def conflicts(self) -> bool:
        """Whether there is evidence against, and not just too little for. No chain of matches may join such entries."""
        return not self.is_same and any(piece.weight <= _CONTRADICTS for piece in self.evidence)

    @property
    def rests_on_abstract(self) -> bool:
        """Whether all else, taken together, speaks against the match, or the titles do."""
        if weights.SAME_ABSTRACT in self.evidence and weights.DIFFERENT_TITLE in self.evidence:
            return True
        return self.score < sum(piece.weight for piece in self.evidence if piece in _ON_ABSTRACTS)

    @property
    def reason(self) -> str:
        if weights.SAME_ABSTRACT in self.evidence and _SAME_TITLES.isdisjoint(self.evidence):
            return "same abstract under another title"
        return next((piece.name for piece in self.evidence if piece in _REASONS), "similar title and details")


def compare(a: Profile, b: Profile) -> Verdict:
    """An identifier decides alone. Otherwise the evidence is added up, and a barrier caps the sum."""
    if verdict := _by_identifiers(a, b):
        return verdict
    evidence = _evidence(a, b)
    pair = Pair(a, b, frozenset(evidence))
    against = tuple(barriers(pair))
    score = sum(piece.weight for piece in evidence)
    for barrier in against:
        is_plain = barrier in _PLAINLY_TWO or barrier in _INSTALMENTS
        score = min(score + barrier.weight, 0 if is_plain else _MOST_WITH_A_BARRIER)
    if _is_for_the_owner(pair, against):
        score = max(score, DOUBTFUL_FROM)
    return Verdict(evidence + against, score)


def _by_identifiers(a: Profile, b: Profile) -> Verdict | None:
    for name in weights.SAME_IDENTIFIER:
        if getattr(a.facts, name) and getattr(a.facts, name) == getattr(b.facts, name):
            return _on_the_same_identifier(name, a, b)
    if (a.facts.preprint_doi or b.facts.preprint_doi) and a.facts.dois & b.facts.dois:
        return Verdict((weights.PREPRINT_OF_IT,), weights.PREPRINT_OF_IT.weight)
    return None


def _evidence(a: Profile, b: Profile) -> tuple[Evidence, ...]:
    titles, abstracts = tuple(title_evidence(a, b)), tuple(_abstract_evidence(a, b))
    seems_renamed = weights.SAME_ABSTRACT in abstracts and weights.DIFFERENT_TITLE in titles
    if seems_renamed and not _abstract_bears_on_title(a) and not _abstract_bears_on_title(b):
        abstracts = ()  # It is a publisher's standard text.
    evidence = (*titles, *abstracts, *author_evidence(a, b), *publication_evidence(a, b))
    if weights.SAME_DOI in evidence and (a.facts.waiting or b.facts.waiting):
        evidence = (weights.DOI_OF_WAITING,)
    elif (a.facts.waiting or b.facts.waiting) and not set(a.pages_linked).isdisjoint(b.pages_linked):
        evidence = _on_the_same_link(a, b) or evidence
    are_copies = a.facts == b.facts and (a.facts.abstract or a.pages or a.facts.links)
    return (*evidence, weights.SAME_ENTRY) if are_copies else evidence


def _on_the_same_link(a: Profile, b: Profile) -> tuple[Evidence, ...]:
    """A link is all that there is to go by only for an entry without an identifier."""
    is_bare = any(one.facts.waiting and not one.facts.identifiers() for one in (a, b))
    return (weights.LINK_OF_WAITING,) if is_bare else ()


def _is_for_the_owner(pair: Pair, against: tuple[Evidence, ...]) -> bool:
    """Whether it is worth a look whatever its score, as a conference paper and its journal version are."""
    is_one_work = pair.has(weights.SAME_TITLE) and pair.has(weights.SAME_AUTHORS) and pair.a.notice == pair.b.notice
    return is_one_work and _INSTALMENTS.isdisjoint(against)


def _on_the_same_identifier(name: str, a: Profile, b: Profile) -> Verdict:
    """An identifier is proof, unless the titles differ and nothing shows a renaming: then it was mistyped."""
    titles = set(title_evidence(a, b))
    if not titles.isdisjoint(OTHER_TITLES) and not _seems_renamed(a, b):
        return Verdict((weights.MISTYPED_IDENTIFIER,), DOUBTFUL_FROM)
    proof = (weights.SAME_IDENTIFIER_RETITLED if weights.DIFFERENT_TITLE in titles else weights.SAME_IDENTIFIER)[name]
    return Verdict((proof,), proof.weight)


def _seems_renamed(a: Profile, b: Profile) -> bool:
    pair = Pair(a, b, frozenset((*_abstract_evidence(a, b), *author_evidence(a, b), *publication_evidence(a, b))))
    if pair.same_abstract or pair.has(weights.SIMILAR_ABSTRACT, weights.ABSTRACTS_SHARE_A_SENTENCE):
        return True
    if pair.has(weights.NO_AUTHOR_SHARED):
        return False
    if a.version != b.version and max(a.version, b.version) > 1:
        return True
    if pair.has(weights.DIFFERENT_ABSTRACT):
        return False
    are_in_one_list = bool(a.dump) and a.dump == b.dump  # A team's list repeats its authors, but not its papers.
    has_a_word_left = pair.same_authors and not _stems(a.facts.title).isdisjoint(_stems(b.facts.title))
    share = _NAMED_SHARE_IN_ONE_LIST if are_in_one_list else _NAMED_SHARE
    is_named = _is_named_in(a, b, share) or _is_named_in(b, a, share)
    return (has_a_word_left and not are_in_one_list) or pair.same_place or is_named


def _is_named_in(one: Profile, other: Profile, share: float) -> bool:
    """Whether this title may be a name for the other paper: it is very short, or the other has a share of its words."""
    if len(_stems(one.facts.title)) <= _WORDS_OF_A_NICKNAME:
        return True
    name, _, _ = one.facts.title.partition(":")
    ours = _stems(name)
    shared = ours & _stems(f"{other.facts.title} {other.facts.abstract[:ABSTRACT_CHARS]}")
    return len(shared) >= share * len(ours)


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in title_words(text) if word not in SMALL_WORDS}


def _abstract_bears_on_title(one: Profile) -> bool:
    """Whether it has even one of the title's words, in any form."""
    stems = _stems(one.facts.abstract[:ABSTRACT_CHARS])
    return any(word[:_STEM_LETTERS] in stems for title in one.titles for word in title if word not in SMALL_WORDS)


def _abstract_evidence(a: Profile, b: Profile) -> Iterator[Evidence]:
    if not a.has_abstract or not b.has_abstract:
        return
    shared = len(a.abstract_pairs & b.abstract_pairs)
    shorter, longer = sorted((len(a.abstract_pairs), len(b.abstract_pairs)))
    share_of_shorter, share_of_longer = shared / max(1, shorter), shared / max(1, longer)
    is_mostly_shared = share_of_shorter >= _SAME_SHARE_OF_SHORTER and share_of_longer >= _SAME_SHARE_OF_LONGER
    if is_mostly_shared and shorter >= _FEWEST_PAIRS_FOR_SAME:
        yield weights.SAME_ABSTRACT
    elif share_of_shorter >= _SIMILAR_SHARE:
        yield weights.SIMILAR_ABSTRACT if shared > _PAIRS_IN_A_SENTENCE else weights.ABSTRACTS_SHARE_A_SENTENCE
    elif share_of_shorter < _DIFFERENT_SHARE:
        yield weights.DIFFERENT_ABSTRACT


def author_evidence(a: Profile, b: Profile) -> Iterator[Evidence]:
    if not a.people or not b.people:
        return
    if _are_namesakes(a, b):
        yield weights.NO_AUTHOR_SHARED
        return
    fewer, more = sorted((a.people, b.people), key=len)
    in_both = [person for person in fewer if any(are_one_person(person, other) for other in more)]
    share = len(in_both) / len(fewer)
    if share >= _SAME_SHARE:
        is_complete = len(fewer) >= _COMPLETE_FROM * len(more)
        yield weights.SAME_AUTHORS if is_complete else weights.SAME_AUTHORS_AS_LISTED
    elif share >= _SOME_SHARE:
        yield weights.SOME_AUTHORS_SHARED
    elif in_both:
        yield weights.FEW_AUTHORS_SHARED
    else:
        yield weights.NO_AUTHOR_SHARED


def _are_namesakes(a: Profile, b: Profile) -> bool:
    """Whether each has one author, and the two share a family name but no initial."""
    if len(a.facts.authors) != 1 or len(b.facts.authors) != 1 or a.people[0][-1] != b.people[0][-1]:
        return False
    family = a.people[0][-1]
    ours, theirs = ({word[0] for word in words(one.facts.authors[0]) if word != family} for one in (a, b))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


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
        yield weights.SAME_VENUE if are_one_venue(a.venue_words, b.venue_words) else weights.DIFFERENT_VENUE


def _are_apart(a: Pages, b: Pages) -> bool:
    """Pages from 1 say nothing: a paper is numbered so until it has its place in an issue."""
    return a.first != 1 and b.first != 1 and (a.last < b.first or b.last < a.first)
