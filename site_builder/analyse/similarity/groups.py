"""Cutting a collection into groups of similar papers."""

import numpy as np

from site_builder.analyse.similarity.related import related
from site_builder.analyse.similarity.vectors import Floats, Indexes, Space, k_means, unit_rows

_STARTS = 16
_FIT_ON = 8000


def group(space: Space, count: int) -> Indexes:
    """Each paper's group; -1 for a paper with no usable word."""
    near = related(space)
    # Averaged with its neighbours, a paper's vector says more about its field and less about its wording.
    vectors = unit_rows(2 * space.dense + sum(space.dense[column] * (column >= 0)[:, None] for column in near.T))
    has_words = vectors.any(axis=1)
    if not has_words.any():
        return np.full(len(vectors), -1)
    random = np.random.default_rng(0)
    sample = random.permutation(vectors[has_words])[:_FIT_ON]
    tries = (k_means(sample, _spread_out(sample, count, random), rounds=60) for _ in range(_STARTS))
    centres = max(tries, key=lambda centres: float((sample @ centres.T).max(axis=1).sum()))
    return np.where(has_words, (vectors @ centres.T).argmax(axis=1), -1)


def _spread_out(vectors: Floats, count: int, random: np.random.Generator) -> Floats:
    """k-means++: each further centre is drawn from far away, the best of a few draws."""
    centres = [vectors[random.integers(len(vectors))]]
    distance = np.maximum(1 - vectors @ centres[0], 0).astype(np.float64)
    while len(centres) < count and distance.sum() > 1e-4:
        drawn = vectors[random.choice(len(vectors), 4, p=distance / distance.sum())]
        options = np.minimum(distance, np.maximum(1 - drawn @ vectors.T, 0))
        best = int(options.sum(axis=1).argmin())
        centres.append(drawn[best])
        distance = options[best]
    return np.array(centres)
