"""Whether two records are one paper: a sum of named pieces of evidence, so that every verdict can be explained."""

from collections.abc import Iterator
from typing import NamedTuple

from site_builder.ingest.match import weights
from site_builder.ingest.match.authors import author_evidence
from site_builder.ingest.match.barriers import barriers
from site_builder.ingest.match.pair import Pair
from site_builder.ingest.match.profile import ABSTRACT_CHARS, SMALL_WORDS, Profile, title_words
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
_PAIRS_IN_A_SENTENCE = 25
_STEM_LETTERS = 5

_ON_ABSTRACTS = {
    weights.SAME_ABSTRACT,
    weights.SIMILAR_ABSTRACT,
    weights.ABSTRACTS_SHARE_A_SENTENCE,
    weights.DIFFERENT_ABSTRACT,
}
_SAME_TITLES = {weights.SAME_TITLE, weights.SAME_TITLE_MISSPELT, weights.SAME_RECURRING_TITLE}
_REASONS = {
    *_SAME_TITLES,
    *weights.SAME_IDENTIFIER.values(),
    *weights.SAME_IDENTIFIER_RETITLED.values(),
    weights.SAME_DOI,
    weights.PREPRINT_OF_IT,
    weights.DOI_OF_WAITING,
    weights.SAME_RECORD,
}
_PLAINLY_TWO = {weights.DIFFERENT_ISSUES, weights.DIFFERENT_PARTS, weights.DIFFERENT_PEOPLE, weights.PAPER_AND_NOTICE}
_INSTALMENTS = {weights.DIFFERENT_VOLUMES, weights.DIFFERENT_DATES}  # These have one title and one author by nature.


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
        """Whether all else, taken together, speaks against the match, or the titles do."""
        if weights.SAME_ABSTRACT in self.evidence and weights.DIFFERENT_TITLE in self.evidence:
            return True
        return self.score < sum(piece.weight for piece in self.evidence if piece in _ON_ABSTRACTS)

    @property
    def reason(self) -> str:
        """For the report of a merge."""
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
        abstracts = ()  # A publisher's standard text.
    evidence = (*titles, *abstracts, *author_evidence(a, b), *publication_evidence(a, b))
    if weights.SAME_DOI in evidence and (a.facts.waiting or b.facts.waiting):
        evidence = (weights.DOI_OF_WAITING,)
    are_copies = a.facts == b.facts and (a.facts.abstract or a.pages or a.facts.links)
    return (*evidence, weights.SAME_RECORD) if are_copies else evidence


def _is_for_the_owner(pair: Pair, against: tuple[Evidence, ...]) -> bool:
    """Whether it is worth a look whatever its score, as a conference paper and its journal version are."""
    is_one_work = pair.has(weights.SAME_TITLE) and pair.has(weights.SAME_AUTHORS) and pair.a.notice == pair.b.notice
    return is_one_work and _INSTALMENTS.isdisjoint(against)


def _on_the_same_identifier(name: str, a: Profile, b: Profile) -> Verdict:
    """It is proof, unless all else says that someone pasted the wrong one."""
    if weights.DIFFERENT_TITLE not in title_evidence(a, b):
        proof = weights.SAME_IDENTIFIER[name]
    elif weights.NO_AUTHOR_SHARED in author_evidence(a, b) and not _may_have_one_abstract(a, b):
        return Verdict((weights.MISTYPED_IDENTIFIER,), DOUBTFUL_FROM)
    else:
        proof = weights.SAME_IDENTIFIER_RETITLED[name]
    return Verdict((proof,), proof.weight)


def _may_have_one_abstract(a: Profile, b: Profile) -> bool:
    return a.has_abstract and b.has_abstract and weights.DIFFERENT_ABSTRACT not in _abstract_evidence(a, b)


def _abstract_bears_on_title(record: Profile) -> bool:
    """Whether it has even one of the title's words, in any form."""
    stems = {word[:_STEM_LETTERS] for word in title_words(record.facts.abstract[:ABSTRACT_CHARS])}
    return any(word[:_STEM_LETTERS] in stems for title in record.titles for word in title if word not in SMALL_WORDS)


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
