"""Whether two records are one paper: a sum of named pieces of evidence, so that every verdict can be explained."""

from collections.abc import Iterator
from typing import NamedTuple

from site_builder.ingest.match import weights
from site_builder.ingest.match.authors import author_evidence
from site_builder.ingest.match.profile import Profile
from site_builder.ingest.match.publication import publication_evidence
from site_builder.ingest.match.titles import title_evidence
from site_builder.ingest.match.weights import Evidence

SAME_FROM = 4.0
DOUBTFUL_FROM = 1.5
_MOST_WITH_A_BARRIER = SAME_FROM - 1
_CONTRADICTS = -2.0

# Shares of the pairs of neighbouring words in two abstracts.
_SAME_SHARE_OF_SHORTER = 0.7
_SAME_SHARE_OF_LONGER = 0.5
_SIMILAR_SHARE = 0.4
_DIFFERENT_SHARE = 0.12
_FEWEST_PAIRS_FOR_SAME = 20

_ON_ABSTRACTS = {weights.SAME_ABSTRACT, weights.SIMILAR_ABSTRACT, weights.DIFFERENT_ABSTRACT}
_SAME_TITLES = {weights.SAME_TITLE, weights.SAME_TITLE_MISSPELT, weights.SAME_RECURRING_TITLE}
_REASONS = {
    *_SAME_TITLES,
    *weights.SAME_IDENTIFIER.values(),
    *weights.SAME_IDENTIFIER_RETITLED.values(),
    weights.SAME_DOI,
    weights.SAME_RECORD,
}
_SAME_PLACE = {weights.SAME_VOLUME_AND_PAGE_RUN, weights.SAME_VOLUME_AND_FIRST_PAGE}
_OTHER_VOLUME_OR_YEAR = {weights.DIFFERENT_VOLUME, weights.DIFFERENT_YEARS, weights.NEXT_YEAR_OF_SAME_ISSUE}
_BOOK_AND_PAPER = ({"book", "article"}, {"book", "conference"})


class Verdict(NamedTuple):
    evidence: tuple[Evidence, ...]
    score: float

    @property
    def is_same(self) -> bool:
        return self.score >= SAME_FROM

    @property
    def conflicts(self) -> bool:
        """Evidence against, as opposed to too little evidence for. No chain of matches may join such records."""
        return not self.is_same and any(piece.weight <= _CONTRADICTS for piece in self.evidence)

    @property
    def rests_on_abstract(self) -> bool:
        """Whether all else, taken together, speaks against the match."""
        return self.score < sum(piece.weight for piece in self.evidence if piece in _ON_ABSTRACTS)

    @property
    def reason(self) -> str:
        """For the report of a merge."""
        if weights.SAME_ABSTRACT in self.evidence and _SAME_TITLES.isdisjoint(self.evidence):
            return "same abstract under another title"
        return next((piece.name for piece in self.evidence if piece in _REASONS), "similar title and details")


def compare(a: Profile, b: Profile) -> Verdict:
    for name in weights.SAME_IDENTIFIER:
        if getattr(a.facts, name) and getattr(a.facts, name) == getattr(b.facts, name):
            is_retitled = weights.DIFFERENT_TITLE in title_evidence(a, b)
            proof = weights.SAME_IDENTIFIER_RETITLED[name] if is_retitled else weights.SAME_IDENTIFIER[name]
            return Verdict((proof,), proof.weight)
    evidence = (*title_evidence(a, b), *_abstract_evidence(a, b), *author_evidence(a, b), *publication_evidence(a, b))
    if a.facts == b.facts and (a.facts.abstract or a.pages or a.facts.links):
        evidence += (weights.SAME_RECORD,)
    score = sum(piece.weight for piece in evidence)
    found = set(evidence)
    for barrier in _barriers(a, b, found):
        evidence += (barrier,)
        score = min(score + barrier.weight, _MOST_WITH_A_BARRIER)
    if weights.SAME_TITLE in found and weights.SAME_AUTHORS in found:
        score = max(score, DOUBTFUL_FROM)  # Such as a conference paper and its journal version: the owner decides.
    return Verdict(evidence, score)


def _barriers(a: Profile, b: Profile, found: set[Evidence]) -> Iterator[Evidence]:
    for name, barrier in weights.DIFFERENT_IDENTIFIERS.items():
        if getattr(a.facts, name) and getattr(b.facts, name):
            yield barrier
    dois_differ = a.published_doi and b.published_doi and a.published_doi != b.published_doi
    if dois_differ and found.isdisjoint(_SAME_PLACE):
        yield weights.DIFFERENT_DOIS
    elif weights.DIFFERENT_VENUE in found and found & _OTHER_VOLUME_OR_YEAR:
        yield weights.DIFFERENT_PLACES
    elif {a.facts.kind, b.facts.kind} in _BOOK_AND_PAPER and weights.SAME_DOI not in found:
        yield weights.BOOK_AND_PAPER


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
        yield weights.SIMILAR_ABSTRACT
    elif share_of_shorter < _DIFFERENT_SHARE:
        yield weights.DIFFERENT_ABSTRACT
