"""Papers are ranked by what the owner has picked and skipped, with a ridge regression on their words and tastes."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import LinearOperator, cg

from site_builder.analyse.similarity.nearest import best_columns
from site_builder.analyse.similarity.recommend import Tastes
from site_builder.analyse.similarity.vectors import Floats, Space, unit_rows

_RIDGE = 3.0
_TASTES_WEIGHT = 0.3
_NAMED_PICKS = 2
_COMPARED_PICKS = 300
_RESEMBLES_FROM = 0.1


class Learner:
    def __init__(self, space: Space, tastes: Tastes) -> None:
        self._words = space.words
        self._features = csr_array(hstack([space.words, csr_array(_TASTES_WEIGHT**0.5 * unit_rows(tastes / 1))]))
        self._mean = self._features.sum(axis=0) / max(1, len(tastes))

    def scores(self, picks: Sequence[int], skips: Sequence[int]) -> Floats:
        judged, mean = self._features[[*picks, *skips]], self._mean

        def direction(weights: Floats) -> Floats:
            return np.asarray(weights @ judged - weights.sum() * mean)

        def with_ridge(weights: Floats) -> Floats:
            towards = direction(weights)
            return np.asarray(judged @ towards - mean @ towards + _RIDGE * weights)

        wanted = np.array([1] * len(picks) + [0] * len(skips), np.float32)
        weights, _ = cg(LinearOperator((len(wanted),) * 2, with_ridge, dtype=np.float32), wanted, maxiter=50)
        return np.asarray(self._features @ direction(weights))

    def resembled(self, numbers: Sequence[int], picks: Sequence[int]) -> list[tuple[int, ...]]:
        picks = picks[:_COMPARED_PICKS]
        likeness = (self._words[list(numbers)] @ self._words[list(picks)].T).toarray()
        best = best_columns(likeness.copy(), _NAMED_PICKS)
        best[np.take_along_axis(likeness, best, axis=1) < _RESEMBLES_FROM] = -1
        return [tuple(picks[at] for at in row if at >= 0) for row in best.tolist()]
