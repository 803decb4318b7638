"""Ranking papers by their likeness to some that are liked. static/search/similar.js does the same for a reader.

A paper scores by how far it goes in the direction from the average paper to the liked ones. After each choice, the
liked papers that it resembles count for less, so that each of several interests gets its turn.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.similarity.related import blended
from site_builder.analyse.similarity.vectors import Indexes, Space, unit_rows

Tastes = NDArray[np.int8]
"""A row for each paper: how it differs from the average one, in bytes that can be sent to a browser."""

_LARGEST_BYTE = 127
_OWN_WEIGHT = 6  # A related paper has 1.
_SATIETY = 1.0  # How fast a liked paper has had its share.
_WHOLLY_SERVED_FROM = 0.1  # So little likeness that the papers of one interest are all served together.
_TAKING_TURNS = 200  # So many places are filled one by one, and the rest in a single sort.


def tastes(space: Space, related: Indexes) -> Tastes:
    vectors = blended(space.broad, related, _OWN_WEIGHT)
    has_words = space.broad.any(axis=1)
    if len(vectors):
        vectors[has_words] -= vectors[space.sample].mean(axis=0)
    return np.asarray(np.rint(_LARGEST_BYTE * vectors.clip(-1, 1)), np.int8)


def most_like(all_tastes: Tastes, liked: Sequence[int], candidates: Sequence[int]) -> list[int]:
    """The candidates' numbers, best first. Of two that are level, the one that is given first."""
    liked_vectors, vectors = all_tastes[list(liked)].astype(float), all_tastes[list(candidates)].astype(float)
    liked_directions = unit_rows(liked_vectors)
    served = np.zeros(len(liked))
    is_left = np.ones(len(candidates), bool)
    order = []
    for _ in range(min(_TAKING_TURNS, len(candidates))):
        scores = vectors @ (liked_vectors.T @ (1 / (1 + _SATIETY * served)))
        best = int(np.where(is_left, scores, -np.inf).argmax())
        order.append(best)
        is_left[best] = False
        served += (liked_directions @ unit_rows(vectors[[best]])[0] / _WHOLLY_SERVED_FROM).clip(0, 1)
    rest = np.argsort(-(vectors @ (liked_vectors.T @ (1 / (1 + _SATIETY * served)))), kind="stable")
    return [candidates[at] for at in (*order, *rest[is_left[rest]].tolist())]
