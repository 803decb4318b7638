"""Cutting a collection into groups of similar papers.

k-means gives other groups from each random start, so papers are grouped once more by how often it put them together.
"""

import numpy as np

from site_builder.analyse.similarity.nearest import k_means
from site_builder.analyse.similarity.related import blended, related
from site_builder.analyse.similarity.vectors import Floats, Indexes, Space, unit_rows

_NO_GROUP = -1
_OWN_WEIGHT = 5  # A related paper has 1.
_LARGEST_SAMPLE = 8000
_STARTS = 24
_ROUNDS = 60
_DRAWS_A_CENTRE = 4
_NO_DISTANCE = 1e-4


def group(space: Space, count: int) -> Indexes:
    """Each paper's group; -1 for a paper with no usable word."""
    vectors = blended(space.dense, related(space), _OWN_WEIGHT)
    has_words = vectors.any(axis=1)
    if not has_words.any():
        return np.full(len(vectors), _NO_GROUP)
    random = np.random.default_rng(0)
    sample = random.permutation(np.flatnonzero(has_words))[:_LARGEST_SAMPLE]
    verdicts = [(vectors @ centres.T).argmax(axis=1) for centres in _tries(vectors[sample], count, random)]
    votes = unit_rows(np.hstack([np.eye(count, dtype=np.float32)[verdict] for verdict in verdicts]))

    def fit(centres: Floats) -> float:
        return float((votes[sample] @ centres.T).max(axis=1).sum())

    centres = max(_tries(votes[sample], count, random), key=fit)
    return np.where(has_words, (votes @ centres.T).argmax(axis=1), _NO_GROUP)


def _tries(vectors: Floats, count: int, random: np.random.Generator) -> list[Floats]:
    """The centres that k-means finds from each of several starts."""
    return [k_means(vectors, _first_centres(vectors, count, random), _ROUNDS) for _ in range(_STARTS)]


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
