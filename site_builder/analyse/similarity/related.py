"""Each paper gets a few related papers.

The dense vectors give a few candidates, which are then ordered with the help of the words that they share with the
paper. In a large collection, candidates are sought only in the paper's own region, which keeps the work linear.

A settled paper's candidates are settled too, and a newcomer's came before it, so one more paper changes none of them.
It only joins the lists of those of its own candidates to which it is closer than what they have.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from site_builder.analyse.similarity.nearest import ROWS_AT_ONCE, best_columns, k_means, nearest
from site_builder.analyse.similarity.vectors import Floats, Indexes, Space, unit_rows

NO_PAPER = -1
_RELATED = 5
_CANDIDATES = 12
_OWN_WEIGHT = 4  # Each of a paper's candidates has 1.
_WORDS_WEIGHT = 0.5
_EXACT_UP_TO = 3000
_CLEARLY_ALIKE = 0.2

# These say when one paper may be called like another.
_LEAST_BY_WORDS = 0.05
_LEAST_RESEMBLANCE = 0.15
_DENSE_WEIGHT = 0.2  # The words have 1.
_PAPERS_AT_ONCE = 2000

_REGION_SIZE = 100
_REGIONS_A_PAPER = 12  # A paper may be a candidate in so many regions, those nearest to it.
_FEWEST_REGIONS = 4 * _REGIONS_A_PAPER
_K_MEANS_ROUNDS = 6

_SCALE = 2048  # It is small enough for a float32 to hold each product exactly.
_LOWEST_SCORE = -1e9


class _Region(NamedTuple):
    papers: Indexes
    around: Indexes  # This sorted list has them, and the others that are near enough to be their candidates.


class Candidates(NamedTuple):
    """Both have a row for each paper, best first."""

    papers: Indexes  # A row is filled up with NO_PAPER.
    likeness: Floats
    settled: int

    def lasting(self) -> Indexes:
        """Return each paper's related papers without those that came later, so that its row stays as it is."""
        return self.papers[:, :_RELATED]

    def with_newcomers(self) -> Indexes:
        """Return each paper's related papers."""
        papers, likeness = self.lasting().copy(), self.likeness[:, :_RELATED].copy()
        for newcomer in range(self.settled, len(papers)):
            others, offered = self.papers[newcomer], self.likeness[newcomer]
            is_closer = (others != NO_PAPER) & (offered > likeness[others].min(axis=1))
            rows = others[is_closer]
            weakest = likeness[rows].argmin(axis=1)
            papers[rows, weakest], likeness[rows, weakest] = newcomer, offered[is_closer]
        return _best_first(papers, likeness)[0]


def related(space: Space, exact_up_to: int = _EXACT_UP_TO) -> Indexes:
    """Return a row for each paper, best first; NO_PAPER where there are too few."""
    return candidates(space, exact_up_to).with_newcomers()


def candidates(space: Space, exact_up_to: int = _EXACT_UP_TO) -> Candidates:
    near = _near_papers(space, exact_up_to)
    space = space._replace(dense=blended(space.dense, near, _OWN_WEIGHT))
    likeness = np.column_stack([_likeness(space, column) for column in near.T]).clip(min=0)
    return Candidates(*_best_first(np.where(likeness > 0, near, NO_PAPER), likeness), space.settled)


def _best_first(papers: Indexes, likeness: Floats) -> tuple[Indexes, Floats]:
    order = np.argsort(-likeness, axis=1, kind="stable")
    return np.take_along_axis(papers, order, axis=1), np.take_along_axis(likeness, order, axis=1)


def most_resembled(space: Space, papers: Sequence[int], others: Sequence[int], count: int) -> list[tuple[int, ...]]:
    """Return, for each paper, up to `count` of the others that it clearly resembles, the closest first."""
    targets = np.array(others, np.int64)
    their_words, their_vectors = space.words[targets].T.tocsr(), _DENSE_WEIGHT * space.dense[targets].T
    found: list[tuple[int, ...]] = []
    for start in range(0, len(papers), _PAPERS_AT_ONCE):
        rows = np.array(papers[start : start + _PAPERS_AT_ONCE])
        by_words = (space.words[rows] @ their_words).toarray()
        likeness = (by_words + space.dense[rows] @ their_vectors) * (by_words >= _LEAST_BY_WORDS)
        sizes = np.count_nonzero(likeness >= _LEAST_RESEMBLANCE, axis=1).tolist()
        best = targets[best_columns(likeness, count)].tolist()
        found += (tuple(own[:size]) for own, size in zip(best, sizes, strict=True))
    return found


def blended(vectors: Floats, others: Indexes, own_weight: float) -> Floats:
    """Averaged with those of papers like it, a paper's vector says more about its field and less about its wording."""
    total = own_weight * vectors
    for column in others.T:
        likeness = (vectors * vectors[column]).sum(axis=1, keepdims=True)
        total += np.where((column[:, None] != NO_PAPER) & (likeness > _CLEARLY_ALIKE), vectors[column], 0)
    return unit_rows(total)


def _near_papers(space: Space, exact_up_to: int) -> Indexes:
    everyone = np.arange(len(space.dense))
    regions = _regions(space) if space.settled > exact_up_to else [_Region(everyone, everyone)]
    near = np.full((len(everyone), _CANDIDATES), NO_PAPER, np.int64)
    first_unseen = np.maximum(everyone, space.settled)[:, None]
    for region in regions:
        vectors_around = _in_whole_numbers(space.dense[region.around])
        for start in range(0, len(region.papers), ROWS_AT_ONCE):
            papers = region.papers[start : start + ROWS_AT_ONCE]
            scores = _in_whole_numbers(space.dense[papers]) @ vectors_around.T
            own_column = np.searchsorted(region.around, papers)
            scores[np.arange(len(papers)), own_column] = _LOWEST_SCORE
            scores[region.around >= first_unseen[papers]] = _LOWEST_SCORE
            best = best_columns(scores, _CANDIDATES)
            near[papers, : best.shape[1]] = region.around[best]
    return np.where(near < first_unseen, near, NO_PAPER)


def _in_whole_numbers(vectors: Floats) -> Floats:
    """Their products are exact, so the result cannot depend on how BLAS cuts up the work."""
    return np.rint(vectors * _SCALE)


def _likeness(space: Space, others: Indexes) -> Floats:
    """Return how alike each paper is to its own one of `others`; 0 if they are not related."""
    by_words: Floats = np.asarray(space.words.multiply(space.words[others]).sum(axis=1))
    likeness = (space.dense * space.dense[others]).sum(axis=1) + _WORDS_WEIGHT * by_words
    is_another_paper = (others != NO_PAPER) & (others != np.arange(len(others)))
    is_alike = (by_words > 0) | (likeness > _CLEARLY_ALIKE)
    return np.where(is_another_paper & is_alike, likeness, 0).astype(np.float32)


def _regions(space: Space) -> Iterator[_Region]:
    """A region holds the papers that are nearest to one centre."""
    sample = space.dense[space.sample]
    region_count = max(space.settled // _REGION_SIZE, _FEWEST_REGIONS)
    centres = k_means(sample, sample[:region_count], _K_MEANS_ROUNDS)
    near = nearest(space.dense, centres, _REGIONS_A_PAPER)
    inside = _papers_by_region(near[:, :1], len(centres))
    nearby = _papers_by_region(near, len(centres))
    # Papers with no usable word all fall into one region; there they are nobody's candidate.
    has_words = np.asarray(space.dense.any(axis=1))
    for papers, around in zip(inside, nearby, strict=True):
        is_remote = np.count_nonzero(around < space.settled) < _REGION_SIZE
        around = around[has_words[around]]
        if is_remote:  # It borrows papers from everywhere.
            around = np.union1d(around, space.sample[:_REGION_SIZE])
        yield _Region(papers[has_words[papers]], around)


def _papers_by_region(regions: Indexes, region_count: int) -> list[Indexes]:
    """Turn a row of regions for each paper into the papers of each region, in rising order."""
    regions_a_paper = regions.shape[1]
    flat = regions.ravel()
    order = np.argsort(flat, kind="stable")
    region_starts = np.searchsorted(flat[order], np.arange(1, region_count))
    return np.split(order // regions_a_paper, region_starts)
