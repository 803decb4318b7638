"""Papers are ranked by what is learnt from picks and skips. static/search/similar.js does the same for a reader.

A ridge regression finds the direction among the tastes in which the picks lie at 1, and the skips a little below the
average paper, which is at 0. So a skip counts mostly against the words that would have brought it to the top.

Then interests take turns: after each choice, the picks that it resembles count for less, and the skips near them.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from site_builder.analyse.similarity.counts import Sparse
from site_builder.analyse.similarity.tastes import Tastes

Doubles = NDArray[np.float64]

_RIDGE = 3.0
_WEIGHT_A_DIMENSION = 0.005  # The words have 1, so a subject has 0.22, or 0.42 with sentence vectors.
_SKIPS_A_PICK = 20  # If there are more, they share the weight of so many.
_TOLERANCE = 1e-8
_MOST_STEPS = 100
_DECIMALS = 6  # Papers that are level stay so, however a machine adds up.

COMPARED_PICKS = 300  # All picks are learnt from, but only the latest are compared with each paper.
_WHOLLY_SERVED_FROM = 0.1  # It is so low that the papers of one interest are all served together.
_SATIETY = 0.5  # This says how fast a pick has had its share.
_TAKING_TURNS = 50  # So many places are filled one by one, and the rest in a single sort.


class Learner:
    """It holds what does not depend on the verdicts, so that each new one is learnt quickly."""

    def __init__(self, tastes: Tastes) -> None:
        from scipy.sparse import csr_array, hstack

        self._subjects = tastes.subjects.astype(np.float64)
        weighted = (_WEIGHT_A_DIMENSION * self._subjects.shape[1]) ** 0.5 * self._subjects
        self._tastes = csr_array(hstack([tastes.words, csr_array(weighted)], format="csr"))
        self._average = self._tastes.sum(axis=0) / max(1, len(self._subjects))
        self._has_taste = np.diff(self._tastes.indptr) > 0

    def usable(self, papers: Sequence[int]) -> list[int]:
        """Return those that share a word with another paper. Nothing can be learnt from the rest."""
        return [paper for paper in papers if self._has_taste[paper]]

    def ranked(self, picks: Sequence[int], skips: Sequence[int], *groups: Sequence[int]) -> list[int]:
        """Sort each group, the likeliest pick first, and join them. Papers that are level keep their order.

        The latest pick comes first in `picks`.
        """
        picks = self.usable(picks)
        if not picks:
            return [paper for group in groups for paper in group]
        skips = self.usable(skips)
        judged, weights = self._fitted(picks, skips)
        interests = self._subjects[picks[:COMPARED_PICKS]]
        interest_of_judged = (self._subjects[picks + skips] @ interests.T).round(_DECIMALS).argmax(axis=1)

        def in_turns(group: Sequence[int]) -> list[int]:
            tastes, served = self._tastes[list(group)], np.zeros(len(interests))

            def scores() -> Doubles:
                appetites = 1 / (1 + _SATIETY * served[interest_of_judged])
                return (tastes @ self._direction(judged, weights * appetites)).round(_DECIMALS)

            chosen: list[int] = []
            for _ in range(min(_TAKING_TURNS, len(group))):
                left = scores()
                left[chosen] = -np.inf
                chosen.append(int(left.argmax()))
                served += (interests @ self._subjects[group[chosen[-1]]] / _WHOLLY_SERVED_FROM).clip(0, 1)
            rest = np.argsort(-scores(), kind="stable")
            return [group[at] for at in (*chosen, *rest[~np.isin(rest, chosen)].tolist())]

        return [paper for group in groups for paper in in_turns(group)]

    def likeness_to(self, papers: Sequence[int]) -> Doubles:
        """Return a score for every paper. That of the average paper is 0."""
        direction = self._direction(self._tastes[list(papers)], np.ones(len(papers)))
        return (self._tastes @ direction - self._average @ direction).round(_DECIMALS)

    def _direction(self, judged: Sparse, weights: Doubles) -> Doubles:
        return np.asarray(weights @ judged - weights.sum() * self._average)

    def _fitted(self, picks: list[int], skips: list[int]) -> tuple[Sparse, Doubles]:
        """Return the tastes of the picks and then the skips, and the weight that each has in the direction."""
        from scipy.sparse.linalg import LinearOperator, cg

        judged, counts = self._tastes[picks + skips], [len(picks), len(skips)]
        wanted = np.repeat([1, -1 / (1 + len(skips))], counts)  # All skips together push less than one pick pulls.
        ridge = np.repeat([_RIDGE, _RIDGE * max(1, len(skips) / (_SKIPS_A_PICK * len(picks)))], counts)

        def with_ridge(weights: Doubles) -> Doubles:
            direction = self._direction(judged, weights)
            return np.asarray(judged @ direction - self._average @ direction + ridge * weights)

        # Conjugate gradients need no table of all pairs, so time and memory grow only with the number of verdicts.
        system = LinearOperator((len(ridge), len(ridge)), with_ridge, dtype=np.float64)
        weights, _ = cg(system, wanted, rtol=_TOLERANCE, maxiter=_MOST_STEPS)
        return judged, weights
