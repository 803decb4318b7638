"""Papers are ranked by their likeness to some that are liked. static/search/similar.js does the same for a reader.

A paper scores by how far it goes in the direction from the average paper to the liked ones. After each choice, the
liked papers that it resembles count for less, so that each of several interests gets its turn.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.similarity.related import blended
from site_builder.analyse.similarity.vectors import Indexes, Space, unit_rows

Tastes = NDArray[np.int8]
"""Each paper has a row that says how it differs from the average one, in bytes that can be sent to a browser."""

_LARGEST_BYTE = 127
_OWN_WEIGHT = 6  # A related paper has 1.
_SATIETY = 1.0  # This says how fast a liked paper has had its share.
_WHOLLY_SERVED_FROM = 0.1  # It is so low that the papers of one interest are all served together.
_DECIMALS = 6  # Papers that are level stay so, however a machine adds up.
_TAKING_TURNS = 200  # So many places are filled one by one, and the rest in a single sort.


def tastes(space: Space, related: Indexes) -> Tastes:
    vectors = blended(space.broad, related, _OWN_WEIGHT)
    has_words = space.broad.any(axis=1)
    if len(vectors):
        vectors[has_words] -= vectors[space.sample].mean(axis=0)
    return np.asarray(np.rint(_LARGEST_BYTE * vectors.clip(-1, 1)), np.int8)


def most_like(all_tastes: Tastes, liked: Sequence[int], candidates: Sequence[int]) -> list[int]:
    """Return the candidates' numbers, best first. Of two that are level, the one that is given first."""
    liked_vectors, vectors = all_tastes[list(liked)].astype(float), all_tastes[list(candidates)].astype(float)
    liked_directions = unit_rows(liked_vectors)
    served = np.zeros(len(liked))
    is_left = np.ones(len(candidates), bool)

    def scores() -> NDArray[np.float64]:
        direction = liked_vectors.T @ (1 / (1 + _SATIETY * served))
        return np.asarray((vectors @ direction / (np.linalg.norm(direction) or 1)).round(_DECIMALS))

    order = []
    for _ in range(min(_TAKING_TURNS, len(candidates))):
        best = int(np.where(is_left, scores(), -np.inf).argmax())
        order.append(best)
        is_left[best] = False
        served += (liked_directions @ unit_rows(vectors[[best]])[0] / _WHOLLY_SERVED_FROM).clip(0, 1)
    rest = np.argsort(-scores(), kind="stable")
    return [candidates[at] for at in (*order, *rest[is_left[rest]].tolist())]
