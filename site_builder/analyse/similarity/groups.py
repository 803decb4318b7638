"""Cutting a collection into groups of similar papers: k-means from several random starts, of which the best is kept."""

import numpy as np

from site_builder.analyse.similarity.nearest import k_means
from site_builder.analyse.similarity.related import NO_PAPER, related
from site_builder.analyse.similarity.vectors import Floats, Indexes, Space, unit_rows

_NO_GROUP = -1
_OWN_WEIGHT = 2  # A related paper has 1.
_LARGEST_SAMPLE = 8000
_STARTS = 16
_ROUNDS = 60
_DRAWS_A_CENTRE = 4
_NO_DISTANCE = 1e-4


def group(space: Space, count: int) -> Indexes:
    """Each paper's group; -1 for a paper with no usable word."""
    vectors = _blended_with_related(space)
    has_words = vectors.any(axis=1)
    if not has_words.any():
        return np.full(len(vectors), _NO_GROUP)
    random = np.random.default_rng(0)
    sample = random.permutation(vectors[has_words])[:_LARGEST_SAMPLE]

    def fit(centres: Floats) -> float:
        return float((sample @ centres.T).max(axis=1).sum())

    tries = (k_means(sample, _first_centres(sample, count, random), _ROUNDS) for _ in range(_STARTS))
    centres = max(tries, key=fit)
    return np.where(has_words, (vectors @ centres.T).argmax(axis=1), _NO_GROUP)


def _blended_with_related(space: Space) -> Floats:
    """Averaged with its related papers, a paper's vector says more about its field and less about its wording."""
    sum_of_related = np.zeros_like(space.dense)
    for others in related(space).T:
        exists = others != NO_PAPER
        sum_of_related[exists] += space.dense[others[exists]]
    return unit_rows(_OWN_WEIGHT * space.dense + sum_of_related)


def _first_centres(vectors: Floats, count: int, random: np.random.Generator) -> Floats:
    """k-means++: each further centre is drawn from far away, and is the best of a few draws."""
    centres = [vectors[random.integers(len(vectors))]]
    distance = np.maximum(1 - vectors @ centres[0], 0).astype(np.float64)  # From each vector to its nearest centre.
    while len(centres) < count and distance.sum() > _NO_DISTANCE:
        drawn = vectors[random.choice(len(vectors), _DRAWS_A_CENTRE, p=distance / distance.sum())]
        distance_with = np.minimum(distance, np.maximum(1 - drawn @ vectors.T, 0))
        best = int(distance_with.sum(axis=1).argmin())
        centres.append(drawn[best])
        distance = distance_with[best]
    return np.array(centres)
